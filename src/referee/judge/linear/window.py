"""Where an answer's value lies against a proven range for the optimum."""

from enum import Enum, auto
from math import inf
from typing import NamedTuple

from gmpy2 import mpq

from referee.judge.linear.allowances import Gap
from referee.judge.linear.evidence import Proof
from referee.linear.point import NOISE
from referee.linear.problem import Problem


class Place(Enum):
    WITHIN_GAP = auto()
    BEATEN = auto()
    UNATTAINABLE = auto()
    OPEN = auto()


def cost_of(problem: Problem, value: mpq) -> mpq:
    """An objective value as the provers see it: minimised, and without the constant."""
    return problem.constant - value if problem.maximize else value - problem.constant


def value_of(problem: Problem, cost: mpq) -> mpq:
    return problem.constant - cost if problem.maximize else problem.constant + cost


class Window(NamedTuple):
    """A `value` and its `cost`, which the printed digits fix only to within `radius`.

    The optimum may be better than the value by `below`, and worse by `above`.
    """

    value: mpq
    cost: mpq
    radius: mpq
    below: mpq
    above: mpq

    @classmethod
    def around(cls, problem: Problem, value: mpq, radius: mpq, gap: Gap) -> "Window":
        return cls(value, cost_of(problem, value), radius, gap.claimed(value), gap.allowance(value))

    @property
    def beaten_below(self) -> mpq:
        return self.cost - self.radius - self.below

    @property
    def attained_at(self) -> mpq:
        """A point with this cost, or less, shows that the value is no leak."""
        return self.cost - self.radius + self.above

    def place(self, problem: Problem, proof: Proof) -> Place:
        """The place that every cost in the window has."""
        facts = proof.facts
        bound: mpq | float = inf if facts.infeasible else -inf
        if facts.bound is not None:
            bound = cost_of(problem, facts.bound)
        best = inf if facts.value is None else cost_of(problem, facts.value)
        if best < self.beaten_below or facts.ray is not None:
            return Place.BEATEN
        if bound > self.cost + self.radius + self.above:
            return Place.UNATTAINABLE
        if bound >= self.cost + self.radius - self.below and best <= self.attained_at:
            return Place.WITHIN_GAP
        return Place.OPEN

    def goal(self, best: mpq | None) -> mpq | float:
        """The bound that would settle the place, given the best cost that has been found."""
        high = self.cost + self.radius
        if best is None or best > high + self.above:
            return high + self.above + (self.above or NOISE)
        if best < self.beaten_below:
            return -inf
        return high - self.below if best <= self.attained_at else inf
