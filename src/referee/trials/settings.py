"""One solver, and how it is asked and judged."""

from typing import NamedTuple

from referee.solvers.solver import Solver
from referee.trials.expectations import Expectation
from referee.trials.fault import Fault
from referee.trials.judging import Judging
from referee.verdict import Reason


class Settings(NamedTuple):
    solver: Solver
    judging: Judging = Judging()
    timing: bool = False
    """Whether the answer is only recorded. The solver is then asked for no evidence."""
    expectation: Expectation = Expectation()
    fault: Fault | None = None
    allowed: tuple[Reason, ...] = ()
    """What the gate lets pass. A row that stands for several answers prefers another reason."""

    live: bool = False
    """Whether an SMT script is a session: sent in lockstep, with fresh limits for each query."""
    prefix: int | None = None
    """How many queries of it are sent."""
    reference: Solver | None = None
    witnesses: tuple[str, ...] = ()
    """SMT answers with models. A model that is verified refutes `unsat` with no search."""

    oracle: bool = False
    """Whether a linear answer is also set against enumeration."""
    in_process: bool = False
    """Whether `builtin` solves a linear problem here, which spares a tiny one its start-up."""
