"""Rounds of cuts at the root: which sums of rows to round, and which cuts to keep."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf, lcm, sqrt
from typing import Final

from gmpy2 import f2q, mpq

from referee.limits import Deadline
from referee.linear.problem import ONE, Terms
from referee.linear.vipr.rules import LESS
from referee.linear.vipr.sums import add_multiple
from referee.provers.linear.guide import Guess, Guide
from referee.provers.linear.mir import Recipe, best_recipe, prove_cut, with_small_integers
from referee.provers.linear.model import Model
from referee.provers.linear.probing import Prober
from referee.provers.linear.proof import Step

_MOST_ROUNDS: Final = 40
_CUTS_PER_ROUND: Final = 100
_TABLEAU_ROWS: Final = 50
_ROWS_IN_A_SUM: Final = 5
_LARGEST_DENOMINATOR: Final = 10**9
# Recipes of one kind are given up for a round after this many in a row that give no cut.
_MOST_FAILURES: Final = 6
# Once rounds have proved dear, two of them must close this share of the gap that is left.
_SLOW: Final = 0.01
_TINY: Final = 1e-6


def add_cuts(model: Model, guide: Guide, enough: float, deadline: Deadline) -> None:
    """Add cuts to the model while they raise its bound, up to `enough`, and `deadline` allows."""
    first_cut = len(model.terms)
    history: list[float] = []
    prober = Prober(model)
    patience = Deadline(deadline.remaining() / 4)
    while guide.solve() is Guess.OPTIMAL:
        history.append(guide.estimate())
        values = guide.values()
        slack = [
            row
            for row in range(first_cut, len(model.terms))
            if model.high[row] - values[row] > _TINY * max(1.0, abs(values[row]))
        ]
        is_over = history[-1] > enough or _has_stalled(history) or deadline.expired()
        if patience.expired() and len(history) > 2 and enough < inf:
            is_over |= history[-1] - history[-3] < _SLOW * (enough - history[-1])
        cuts = []
        if not is_over:
            prober.probe(list(guide.fractional(_TINY)), Deadline(deadline.remaining() / 8))
            cuts = _Round(model, guide, values, first_cut, deadline).cuts(prober.cuts(values))
        if not cuts and history[-1] - history[0] < _TINY * max(1.0, abs(history[0])):
            slack = list(range(first_cut, len(model.terms)))
        if slack:
            guide.drop_rows(slack)
            model.drop_rows(slack)
        if not cuts:
            return
        first_new = len(model.terms)
        for cut in cuts:
            model.set_bound(model.add_row(cut.terms), LESS, cut)
        guide.add_rows(first_new)


def _has_stalled(history: list[float]) -> bool:
    if len(history) < 4:
        return False
    recent, total = history[-1] - history[-4], history[-1] - history[0]
    return len(history) > _MOST_ROUNDS or recent <= 0.005 * total + _TINY


class _Round:
    def __init__(
        self, model: Model, guide: Guide, values: list[float], first_cut: int, deadline: Deadline
    ) -> None:
        self._model = model
        self._guide = guide
        self._values = values
        self._first_cut = first_cut
        self._deadline = deadline
        self._variable_bounds: dict[int, int | None] = {}

    def cuts(self, implied: Iterator[Step]) -> list[Step]:
        """The deepest cuts that are sparse and not nearly parallel."""
        model = self._model
        longest = 60 + model.size // 10
        found: list[tuple[float, Step, dict[int, float]]] = []
        proved: list[Step | None] = list(islice(implied, _CUTS_PER_ROUND))
        ranked = sorted(filter(None, self._from_rows()), key=lambda recipe: -recipe.score)
        for recipes in (ranked[:_CUTS_PER_ROUND], filter(None, self._from_tableau())):
            failures = 0
            for recipe in recipes:
                if failures == _MOST_FAILURES or self._deadline.expired():
                    break
                proved.append(prove_cut(model, recipe, longest))
                failures = 0 if proved[-1] else failures + 1
        for cut in proved:
            if cut is not None and len(cut.terms) <= longest:
                cut = with_small_integers(model, cut, self._values)
            if cut is not None and 0 < len(cut.terms) <= longest:
                norm = sqrt(sum(float(value) ** 2 for value in cut.terms.values()))
                normal = {j: float(value) / norm for j, value in cut.terms.items()}
                depth = _dot(normal, self._values) - float(cut.rhs) / norm
                found.append((depth, cut, normal))
        chosen: list[tuple[Step, dict[int, float]]] = []
        for depth, cut, normal in sorted(found, key=lambda entry: -entry[0]):
            if depth > 1e-5 and all(_cosine(normal, other) < 0.95 for _, other in chosen):
                chosen.append((cut, normal))
        return [cut for cut, _ in chosen[:_CUTS_PER_ROUND]]

    def _room(self, variable: int) -> float:
        """The distance to the nearer bound."""
        value = self._values[variable]
        return min(value - self._model.low[variable], self._model.high[variable] - value)

    def _from_tableau(self) -> Iterator[Recipe | None]:
        """Gomory's cuts."""
        model, values = self._model, self._values
        fractional = [
            (abs(values[variable] % 1 - 0.5), place)
            for place, variable in enumerate(self._guide.basic_variables())
            if variable < model.size and model.integer[variable]
        ]
        for distance, place in sorted(fractional)[:_TABLEAU_ROWS]:
            if distance > 0.49 or self._deadline.expired():
                return
            weights = self._guide.inverse_row(place)
            if sum(len(model.terms[row]) for row in weights) < 3000 + model.size:
                rows = _simplest(weights)
                zero_sum = model.expand(rows) | {row: -weight for row, weight in rows.items()}
                yield best_recipe(model, zero_sum, values, try_divisors=False)

    def _from_rows(self) -> Iterator[Recipe | None]:
        """Each tight row, joined by others that cancel its continuous columns until it cuts."""
        model = self._model
        for row in range(model.size, self._first_cut):
            if self._deadline.expired():
                return
            terms = model.terms[row]
            if self._room(row) > 0.1 or all(self._room(j) < _TINY for j in terms):
                continue
            zero_sum = terms | {row: -ONE}
            for _ in range(_ROWS_IN_A_SUM):
                recipe = self._either_way(self._with_variable_bounds(zero_sum))
                if recipe is not None or not self._cancel_a_column(zero_sum):
                    yield recipe
                    break

    def _either_way(self, zero_sum: Terms) -> Recipe | None:
        negated = {variable: -value for variable, value in zero_sum.items()}
        recipes = [best_recipe(self._model, s, self._values, True) for s in (zero_sum, negated)]
        return max(filter(None, recipes), key=lambda recipe: recipe.score, default=None)

    def _continuous(self, zero_sum: Terms) -> list[int]:
        model = self._model
        return [j for j in zero_sum if j < model.size and not model.integer[j]]

    def _with_variable_bounds(self, zero_sum: Terms) -> Terms:
        total = dict(zero_sum)
        for column in self._continuous(zero_sum):
            row = self._variable_bound(column)
            if row is not None and row not in zero_sum:
                self._cancel(total, column, row)
        return total

    def _variable_bound(self, column: int) -> int | None:
        """A row that ties the column to one integer, and is as near as its own bounds."""
        if column not in self._variable_bounds:
            model = self._model
            rooms = [
                (self._room(row) / abs(float(value)), row)
                for row, value in model.entries[column].items()
                if len(model.terms[row]) == 2 and any(model.integer[j] for j in model.terms[row])
            ]
            room, row = min(rooms, default=(inf, 0))
            is_near = room < inf and room <= self._room(column) + _TINY
            self._variable_bounds[column] = row if is_near else None
        return self._variable_bounds[column]

    def _cancel_a_column(self, zero_sum: Terms) -> bool:
        """Remove the continuous column that is farthest from its bounds, by a tight row."""
        model = self._model
        loose = [j for j in self._continuous(zero_sum) if self._variable_bound(j) is None]
        for column in sorted(loose, key=self._room, reverse=True):
            if self._room(column) < _TINY:
                break
            rows = [
                row
                for row in model.entries[column]
                if row < self._first_cut and row not in zero_sum and self._room(row) < _TINY
            ]
            if rows:
                self._cancel(zero_sum, column, min(rows, key=lambda row: len(model.terms[row])))
                return True
        return False

    def _cancel(self, zero_sum: Terms, column: int, row: int) -> None:
        terms = self._model.terms[row]
        add_multiple(zero_sum, -zero_sum[column] / terms[column], terms | {row: -ONE})


def _simplest(weights: dict[int, float]) -> Terms:
    """The small fractions that floats stand for, if they all do: with those, columns cancel."""
    fractions, denominator = {}, 1
    for row, weight in weights.items():
        fractions[row] = mpq(f2q(weight, 1e-12 * abs(weight)))
        denominator = lcm(denominator, fractions[row].denominator)
        if denominator > _LARGEST_DENOMINATOR:
            return {row: mpq(weight) for row, weight in weights.items()}
    return fractions


def _dot(terms: dict[int, float], values: Sequence[float]) -> float:
    return sum(value * values[j] for j, value in terms.items())


def _cosine(one: dict[int, float], other: dict[int, float]) -> float:
    return sum(one[j] * other[j] for j in one.keys() & other.keys())
