"""An optimal basis of an LP, and the directions in which its plan and its prices move."""

from typing import Self

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, Problem, Terms
from referee.provers.linear.model import Model
from referee.provers.linear.relaxation import Relaxation
from referee.provers.linear.simplex import Optimal, Simplex


class Vertex:
    """An owner is a column, or the column count plus a row."""

    def __init__(self, model: Model, simplex: Simplex, reduced: Terms) -> None:
        self._size = model.size
        self._basis = simplex.basis
        self.point: list[mpq] = simplex.values[: model.size]
        self.prices = {owner: model.sign * value for owner, value in reduced.items()}

    @classmethod
    def of(cls, problem: Problem, deadline: Deadline) -> Self | None:
        """None unless the problem has an optimum."""
        model = Model(problem)
        if any(model.crossing(owner) for owner in range(len(model.terms))):
            return None
        simplex, outcome = Relaxation(model, deadline).solve_once()
        return cls(model, simplex, outcome.reduced) if isinstance(outcome, Optimal) else None

    def plan_rates(self, owner: int) -> Terms:
        """How the columns follow when this row's limit rises by one."""
        if owner in self._basis.basic:
            return {}
        return {j: rate for j, rate in self._basis.move({owner: ONE}).items() if j < self._size}

    def price_rates(self, column: int) -> Terms:
        """How the owners' prices follow when this column's cost rises by one."""
        return self._basis.express({column: ONE})
