"""Sets, indicators and semi-continuous columns: branching on them, and what follows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.model import Model
from referee.provers.linear.proof import (
    Step,
    absurdity,
    approximate,
    assumption,
    combination,
    either,
)

if TYPE_CHECKING:
    from referee.linear.vipr.conditions import Case, Condition

# A row that would need a larger factor on its indicator is too weak to be worth having.
_LARGEST_SPAN: Final = 10**7


class Limit(NamedTuple):
    """One side of one of the model's variables."""

    variable: int
    sense: int
    side: mpq


class Choice(NamedTuple):
    """Two cases of the condition `number`; `place` says where a set is cut."""

    number: int
    place: int
    cases: tuple[list[Limit], list[Limit]]


class Conditions:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._sets: dict[int, Condition] = {}
        self._choices: list[Choice] = []
        self._watching: dict[int, list[Choice]] = {}
        for number, condition in enumerate(model.statement.conditions):
            if condition.kind:
                self._sets[number] = condition
                continue
            choice = self._choice(number, 0)
            self._choices.append(choice)
            for variable in {limit.variable for case in choice.cases for limit in case}:
                self._watching.setdefault(variable, []).append(choice)

    def _choice(self, number: int, place: int) -> Choice:
        condition = self._model.statement.conditions[number]
        first, second = (self._limits(case, condition.owner) for case in condition.cases(place))
        return Choice(number, place, (first, second))

    def _limits(self, case: Case, owner: int) -> list[Limit]:
        limits = []
        for constraint in case:
            is_column = list(constraint.terms.values()) == [ONE]
            variable = min(constraint.terms) if is_column else owner
            senses = [constraint.sense] if constraint.sense else [GREATER, LESS]
            limits += [Limit(variable, sense, constraint.rhs) for sense in senses]
        return limits

    def most_broken(self, values: Sequence[Any], noise: float) -> Choice | None:
        """A choice whose cases both exclude the values: floats, or fractions if `noise` is 0."""
        worst, chosen = noise, None
        for choice in self._choices:
            miss = min(_miss(case, values, noise) for case in choice.cases)
            if miss > worst:
                worst, chosen = miss, choice
        for number, condition in self._sets.items():
            sizes = [abs(values[j]) for j in condition.members]
            used = [place for place, size in enumerate(sizes) if size > noise]
            if used and used[-1] - used[0] >= condition.kind:
                miss = sum(sizes) - max(sizes) if noise else inf
                if miss > worst:
                    middle = sum(place * sizes[place] for place in used) / sum(sizes)
                    place = max(min(int(middle) + 1, used[-1] + 1 - condition.kind), used[0] + 1)
                    worst, chosen = miss, self._choice(number, place)
        return chosen

    def implied(self, variable: int) -> Iterator[tuple[int, Step]]:
        """New bounds from conditions that this variable's bounds leave with one case."""
        model = self._model
        for choice in self._watching.get(variable, ()):
            for ruled_out in (0, 1):
                refuted = self._refuted(choice.cases[ruled_out])
                for limit in choice.cases[1 - ruled_out] if refuted else ():
                    if refuted and model.is_tighter(*limit):
                        step = self._assumed(limit)
                        branches = [refuted, (step, [step])]
                        yield limit.variable, _either(step, choice, branches[:: 1 - 2 * ruled_out])

    def _refuted(self, case: list[Limit]) -> tuple[Step, list[Step]] | None:
        for limit in case:
            other = self._model.bound(limit.variable, -limit.sense)
            if other is not None and limit.sense * (limit.side - other.rhs) > ZERO:
                step = self._assumed(limit)
                return absurdity([step, other], [mpq(limit.sense), mpq(-limit.sense)]), [step]
        return None

    def _assumed(self, limit: Limit) -> Step:
        return assumption(self._model.terms[limit.variable], limit.sense, limit.side, 0)

    def add_switched_rows(self) -> None:
        """Where bounds limit an indicator's row, one linear row holds in both of its cases."""
        model = self._model
        for choice in self._choices:
            if model.statement.conditions[choice.number].owner < model.size:
                continue
            (off,), (_, *sides) = choice.cases
            for limit in sides:
                if (step := self._switched(choice, off, limit)) is not None and step.terms:
                    model.set_bound(model.add_row(step.terms), limit.sense, step)

    def _switched(self, choice: Choice, off: Limit, limit: Limit) -> Step | None:
        model, sense = self._model, limit.sense
        terms = model.terms[limit.variable]
        least = model.least({j: sense * value for j, value in terms.items()})
        on = model.bound(off.variable, off.sense)
        if least is None or on is None or on.rhs == off.side:
            return None
        span = sense * limit.side - least[0]
        if not ZERO < span < _LARGEST_SPAN * max(map(abs, terms.values()), default=ONE):
            return None
        factor = sense * off.sense * span
        switched_off, holding = self._assumed(off), self._assumed(limit)
        by_bounds = [*zip(least[1], terms.values(), strict=True), (switched_off, factor)]
        first = combination(sense, by_bounds)
        second = combination(sense, [(holding, ONE), (on, factor)])
        return _either(first, choice, [(first, [switched_off]), (second, [holding])])


def _either(conclusion: Step, choice: Choice, branches: list[tuple[Step, list[Step]]]) -> Step:
    return either(conclusion, choice.number, choice.place, branches, 0)


def _miss(case: list[Limit], values: Sequence[Any], noise: float) -> Any:
    """How far the values are from a case. In floating point, that is relative to a large side."""
    if not noise:
        return max([sense * (side - values[v]) for v, sense, side in case], default=ZERO)
    sides = [(values[v], sense, approximate(side)) for v, sense, side in case]
    return max([s * (side - x) / (1 + abs(side) / 100) for x, s, side in sides], default=0.0)
