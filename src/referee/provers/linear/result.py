"""What a search found, before anything has checked it; and the search for an LP."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.answer import Status
from referee.linear.problem import ZERO, Problem, Terms
from referee.linear.vipr.checker import RAY_SOLUTION
from referee.provers.linear.model import Model, common_unit
from referee.provers.linear.proof import Step
from referee.provers.linear.propagation import bound_by_single_terms
from referee.provers.linear.relaxation import Relaxation, proven
from referee.provers.linear.simplex import Infeasible, Optimal, Unbounded
from referee.provers.linear.writing import certificate_lines


class Result:
    """`conclusion` is an absurdity or a bound on the objective.

    `outline` is a weaker one that takes far fewer steps to prove.
    """

    def __init__(
        self,
        model: Model,
        conclusion: Step | None,
        point: list[mpq] | None = None,
        ray: Terms | None = None,
        outline: Step | None = None,
    ) -> None:
        self._model = model
        self._conclusion = conclusion
        self._outline = outline
        self.point = point
        self.ray: list[mpq] | None = None
        if ray is not None and point is not None:
            unit = common_unit({j: rate for j, rate in ray.items() if j < model.size})
            self.ray = [ray.get(j, ZERO) / unit for j in range(model.size)]
        self.concave: list[mpq] | None = None
        """A direction in which the cost bends downwards."""

    @property
    def status(self) -> Status:
        conclusion, model = self._conclusion, self._model
        if self.ray is not None:
            return Status.UNBOUNDED
        if conclusion is None:
            return Status.STOPPED
        if self.point is None:
            return Status.STOPPED if conclusion.terms is model.objective else Status.INFEASIBLE
        is_optimal = model.level(conclusion) >= model.value(self.point)
        return Status.OPTIMAL if is_optimal else Status.STOPPED

    def about(self, other: Model) -> "Result":
        """Its proof of infeasibility, if any, for the same constraints under another objective."""
        other.given = self._model.given
        return Result(other, self._conclusion if self.status is Status.INFEASIBLE else None)

    def certificate(
        self, deadline: Deadline, witness: Sequence[mpq] | None = None, in_outline: bool = False
    ) -> Iterator[str]:
        """Its lines. `witness` is listed as the first solution."""
        conclusion = self._outline if in_outline else self._conclusion
        solutions = {}
        if witness is not None and self.ray is None and list(witness) != self.point:
            solutions["witness"] = list(witness)
        if self.point is not None:
            solutions["best"] = self.point
        if self.point is not None and self.ray is not None:
            solutions[RAY_SOLUTION] = [
                x + rate for x, rate in zip(self.point, self.ray, strict=True)
            ]
        return certificate_lines(self._model, conclusion, solutions, deadline)


def priced_result(problem: Problem, point: list[mpq] | None, duals: Terms | None) -> Result:
    """For duals by row, which may leave out the rows that have one term."""
    model = Model(problem)
    bound_by_single_terms(model)
    bound = (
        None if duals is None else model.priced({model.size + i: y for i, y in duals.items()}, None)
    )
    return Result(model, bound, point)


def solve_lp(model: Model, deadline: Deadline) -> Result:
    """Solve the model, ignoring integrality. Raises `TimeLimit`."""
    for variable in range(len(model.terms)):
        if (conflict := model.crossing(variable)) is not None:
            return Result(model, conflict)
    simplex, outcome = Relaxation(model, deadline).solve_once()
    point = simplex.values[: model.size]
    match outcome:
        case Optimal():
            return Result(model, proven(model.cost_bound(outcome.reduced)), point)
        case Infeasible():
            return Result(model, proven(model.farkas(outcome.farkas)))
        case Unbounded():
            return Result(model, None, point, outcome.ray)
        case unexpected:
            assert_never(unexpected)
