"""An optimum of an LP with its prices, and how far a limit or a cost can move before they change.

A plan and prices are optimal together exactly when the plan is feasible, the priced rows and
bounds add up to the costs, and each price leans on a limit that the plan reaches. A range is the
stretch of a line along which those three things stay true.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import Final, NamedTuple, TypeAlias

from gmpy2 import mpq

from referee.judge.linear.explain.members import terms_of
from referee.judge.linear.explain.variants import attempt, is_optimum, with_objective
from referee.judge.options import Options
from referee.linear.problem import ONE, ZERO, Column, Problem, Row, Terms, costs_of
from referee.linear.vipr.sums import add_multiple, value_at
from referee.verdict import Reason, Undecided

End: TypeAlias = mpq | float
"""An exact number, or an infinity."""
_FAULT: Final = "the checker rejected Referee's own prices; please report this"


class Span(NamedTuple):
    low: End
    high: End


class Optimum:
    """A checked optimum. An owner is a column, or the column count plus a row."""

    def __init__(self, problem: Problem, point: list[mpq], prices: Terms) -> None:
        self._problem = problem
        self._size = len(problem.columns)
        self._sign = -1 if problem.maximize else 1
        self.items: list[Column | Row] = [*problem.columns, *problem.rows]
        self._terms = [terms_of(problem, owner) for owner in range(len(self.items))]
        self._entries: list[Terms] = [{} for _ in range(self._size)]
        for owner, terms in enumerate(self._terms):
            for j, coefficient in terms.items():
                self._entries[j][owner] = coefficient
        self.values = [value_at(terms, point) for terms in self._terms]
        self.prices = {owner: price for owner, price in prices.items() if price}
        _require(all(_holds(v, self._limits(k)) for k, v in enumerate(self.values)))
        _require(all(_holds(price, self._allowed(owner)) for owner, price in self.prices.items()))
        _require(self._sum(self.prices) == costs_of(problem))

    def _limits(self, owner: int) -> Span:
        item = self.items[owner]
        return Span(
            -inf if item.lower is None else item.lower, inf if item.upper is None else item.upper
        )

    def _allowed(self, owner: int) -> Span:
        """The signs that a price may have, given the limits that the plan reaches."""
        below, above = (self.values[owner] == limit for limit in self._limits(owner))
        falls, rises = (above, below) if self._sign > 0 else (below, above)
        return Span(-inf if falls else ZERO, inf if rises else ZERO)

    def _sum(self, weights: Terms) -> Terms:
        total: Terms = {}
        for owner, weight in weights.items():
            if weight:
                add_multiple(total, weight, self._terms[owner])
        return total

    def binds(self, owner: int) -> bool:
        return self.values[owner] in self._limits(owner)

    def limit(self, owner: int) -> End:
        """The limit that is nearest to the plan. This is the one that a range moves."""
        return min(self._limits(owner), key=lambda limit: abs(limit - self.values[owner]))

    def limit_shifts(self, row: int, rates: Terms) -> Span:
        """Shifts of the row's limit under which the prices hold, as the plan follows `rates`."""
        changes: Terms = {}
        for j, rate in rates.items():
            if rate:
                add_multiple(changes, rate, self._entries[j])
        (lower, upper), limit = self._limits(row), self.limit(row)
        moving = Span(lower if lower == limit else -inf, upper if upper == limit else inf)
        resting = Span(-inf if lower == limit else lower, inf if upper == limit else upper)
        own = changes.pop(row, ZERO)
        _require(self.prices.keys().isdisjoint(changes) and (row not in self.prices or own == 1))
        lines = [(self.values[k], rate, self._limits(k)) for k, rate in changes.items()]
        return _stretch(
            [*lines, (self.values[row], own - 1, moving), (self.values[row], own, resting)]
        )

    def cost_shifts(self, column: int, rates: Terms) -> Span:
        """Shifts of the column's cost under which the plan is optimal, as prices follow `rates`."""
        _require(self._sum(rates) == {column: ONE})
        return _stretch((self.prices.get(k, ZERO), r, self._allowed(k)) for k, r in rates.items())

    def widest_limit_shifts(self, row: int, options: Options) -> Span | None:
        """Every shift for which some plan reaches all of the priced limits."""
        face = Problem([Column(f"x{j}", None) for j in range(self._size + 1)])
        for owner, terms in enumerate(self._terms):
            item, limit = self.items[owner], self.limit(owner)
            for lower, upper in ((item.lower, None), (None, item.upper)):
                is_nearest = limit in (lower, upper)
                shift = {self._size: -ONE} if is_nearest and owner == row else {}
                sides = (limit, limit) if is_nearest and owner in self.prices else (lower, upper)
                if sides != (None, None):
                    face.rows.append(Row("", terms | shift, *sides))
        return _extremes(face, self._size, options)

    def widest_cost_shifts(self, column: int, options: Options) -> Span | None:
        """Every shift for which some prices prove the plan optimal."""
        face, _ = self._price_face()
        shift = face.add_column(Column("shift", None))
        face.rows[column].terms[shift] = -ONE
        return _extremes(face, shift, options)

    def all_prices(self, row: int, options: Options) -> Span | None:
        """The least and the greatest price that this binding row has at any optimum."""
        face, place = self._price_face()
        return _extremes(face, place[row], options)

    def _price_face(self) -> tuple[Problem, dict[int, int]]:
        """A column for each price that may be nonzero, and a row for each cost."""
        face, place = Problem(), {}
        sums: dict[int, Terms] = defaultdict(dict)
        for owner in filter(self.binds, range(len(self.items))):
            low, high = (ZERO if end == 0 else None for end in self._allowed(owner))
            place[owner] = face.add_column(Column(f"y{owner}", low, high))
            for j, coefficient in self._terms[owner].items():
                sums[j][place[owner]] = coefficient
        face.rows = [Row("", sums[j], c.cost, c.cost) for j, c in enumerate(self._problem.columns)]
        return face, place


def _require(holds: bool) -> None:
    if not holds:
        raise Undecided(_FAULT, Reason.NO_EVIDENCE)


def _holds(value: mpq, span: Span) -> bool:
    return bool(span.low <= value <= span.high)


def _stretch(lines: Iterable[tuple[mpq, mpq, Span]]) -> Span:
    """The t for which each `start + t * rate` stays within its span."""
    low: End = -inf
    high: End = inf
    for start, rate, span in lines:
        if rate:
            first, last = span if rate > 0 else reversed(span)
            low = max(low, (first - start) / rate) if isinstance(first, mpq) else low
            high = min(high, (last - start) / rate) if isinstance(last, mpq) else high
    return Span(low, high)


def _extremes(face: Problem, column: int, options: Options) -> Span | None:
    ends: list[End] = []
    for infinity in (-inf, inf):
        facts = attempt(with_objective(face, {column: ONE}, infinity > 0), options)
        if facts is not None and facts.ray is not None:
            ends.append(infinity)
        elif facts is not None and facts.value is not None and is_optimum(facts):
            ends.append(facts.value)
        else:
            return None
    return Span(*ends)
