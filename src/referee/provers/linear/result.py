"""What a search found, before anything has checked it; and the search for an LP."""

from typing import assert_never

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.answer import Status
from referee.linear.problem import ZERO, Terms
from referee.linear.vipr.sums import value_at
from referee.provers.linear.model import Model, common_unit
from referee.provers.linear.proof import Step, certificate_text
from referee.provers.linear.relaxation import Relaxation, proven
from referee.provers.linear.simplex import Infeasible, Optimal, Unbounded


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

    @property
    def status(self) -> Status:
        conclusion = self._conclusion
        if self.ray is not None:
            return Status.UNBOUNDED
        if conclusion is None:
            return Status.STOPPED
        if conclusion.terms is not self._model.objective:
            return Status.INFEASIBLE if self.point is None else Status.OPTIMAL
        if self.point is None:
            return Status.STOPPED
        cost = value_at(self._model.cost, self.point)
        return Status.OPTIMAL if self._model.level(conclusion) >= cost else Status.STOPPED

    def certificate(self, deadline: Deadline, in_outline: bool = False) -> str:
        model = self._model
        conclusion = self._outline if in_outline else self._conclusion
        return certificate_text(
            model.statement, model.given, conclusion, self.point, self.ray, deadline
        )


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
