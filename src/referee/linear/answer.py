"""What a solver said about a linear problem, in the problem's own indices."""

from enum import StrEnum
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.problem import ZERO


class Status(StrEnum):
    OPTIMAL = "optimal"
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"
    INFEASIBLE_OR_UNBOUNDED = "infeasible-or-unbounded"
    STOPPED = "stopped"
    """The run ended early, at a limit for instance. It claims its point, if it has one."""
    UNKNOWN = "unknown"
    """The solver gave up or said "undefined". It claims nothing."""

    @property
    def needs_proof(self) -> bool:
        return self not in (Status.STOPPED, Status.UNKNOWN)


WITH_POINT: Final = (None, Status.OPTIMAL, Status.STOPPED)
"""The statuses under which a printed point is a claim. None is an answer with no status."""


class Printed(NamedTuple):
    """A number as printed. The one that the solver held lies within `radius` of it."""

    value: mpq
    radius: mpq = ZERO


class Vector(NamedTuple):
    """Printed numbers, one for each column or row, with their radii."""

    values: list[mpq]
    radii: list[mpq]

    @classmethod
    def exact(cls, values: list[mpq]) -> "Vector":
        return cls(values, [ZERO] * len(values))


class Answer(NamedTuple):
    status: Status | None = None
    """None where the answer prints no status."""
    point: Vector | None = None
    objective: Printed | None = None
    duals: Vector | None = None
    """d(objective)/d(side) for each row, in the problem's own sense."""
    reduced_costs: Vector | None = None
    gap: mpq | None = None
    """The relative gap that the solver states, as a fraction and not a percentage."""
    bound: Printed | None = None
    """The bound on the optimum that the solver states."""
    solver: str = ""
    """"highs", "scip", "cbc", "glpk", "lp_solve", "gurobi", "cplex" and so on, or empty."""
    digits: int | None = None
    """The significant digits to which the point was rounded; None if nothing says."""
    status_text: str = ""
    """The status in the solver's own words."""
    warnings: tuple[str, ...] = ()
    omitted: int = 0
    """How many columns the answer does not list, which are read as 0."""
    maximize: bool | None = None
    """The sense in which the solver says that it optimised."""
    at_gap: bool = False
    """The solver stopped at the gap that its user allowed, and does not say what that was."""
    doubt: str = ""
    """Why the point may not be one that the solver calls feasible. It follows the solver's name."""
