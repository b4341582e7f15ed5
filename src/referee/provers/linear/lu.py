"""Sparse LU factors in exact arithmetic: over the rationals, or modulo a prime."""

from heapq import heapify, heappop, heappush
from typing import Any, Final, NamedTuple

from gmpy2 import invert, mpz

from referee.limits import Deadline
from referee.linear.vipr.sums import add_multiple

Entries = dict[int, Any]
"""Rationals, or residues."""

_LONG_BITS: Final = 400
# Bits of long fractions that factoring may work through: about what lifting costs to set up.
_LONG_WORK: Final = 10_000_000
_HASTY_WORK: Final = 500_000
_HASTY_BITS: Final = 4000


class SwellingFractions(Exception):
    """Factoring over the rationals would be slow."""


class _Pivot(NamedTuple):
    row: int
    column: int
    inverse: Any
    rest: Entries
    """The other entries of the pivot's row."""
    factors: Entries
    """The multiple of that row that was added to each later one."""


class Factors:
    """Of the largest regular part of a matrix, which is given by rows and is used up."""

    def __init__(
        self,
        rows: dict[int, Entries],
        deadline: Deadline,
        prime: mpz | None = None,
        is_hasty: bool = False,
    ) -> None:
        """`is_hasty` gives up on long fractions sooner, and in `solve` too."""
        self._is_hasty = is_hasty
        self._deadline = deadline
        self._prime = prime
        self._long_work = 0
        self._rows = rows
        self._columns: dict[int, set[int]] = {}
        for i, row in rows.items():
            for j in row:
                self._columns.setdefault(j, set()).add(i)
        self._pivots: list[_Pivot] = []
        self._peel_row_singletons()
        self._eliminate_rest()
        self.rows = {pivot.row for pivot in self._pivots}
        self.columns = {pivot.column for pivot in self._pivots}

    def _peel_row_singletons(self) -> None:
        rows = self._rows
        pending = [i for i, row in rows.items() if len(row) == 1]
        while pending:
            i = pending.pop()
            if len(rows[i]) == 1:
                pivot = self._eliminate(i, next(iter(rows[i])))
                pending += [k for k in pivot.factors if len(rows[k]) == 1]

    def _eliminate_rest(self) -> None:
        """The shortest column first, in its shortest row, to keep the factors sparse.

        Of equals, one that was short from the start goes first: its value feeds into few others.
        """
        rows, columns = self._rows, self._columns
        first = {j: len(members) for j, members in columns.items()}
        queue = [(count, count, j) for j, count in first.items()]
        heapify(queue)
        while queue:
            count, _, j = heappop(queue)
            if count == 0 or j not in columns or len(columns[j]) != count:
                continue
            pivot = self._eliminate(min(columns[j], key=lambda i: len(rows[i])), j)
            for other in pivot.rest:
                heappush(queue, (len(columns[other]), first[other], other))

    def _eliminate(self, i: int, j: int) -> _Pivot:
        rows, columns, prime = self._rows, self._columns, self._prime
        rest = rows.pop(i)
        value = rest.pop(j)
        if not prime and (bits := value.denominator.bit_length()) > _LONG_BITS:
            self._long_work += bits * len(rest) * (len(columns[j]) - 1)
            if self._long_work > (_HASTY_WORK if self._is_hasty else _LONG_WORK):
                raise SwellingFractions
        pivot = _Pivot(i, j, invert(value, prime) if prime else 1 / value, rest, {})
        for other in rest:
            columns[other].discard(i)
        for k in columns.pop(j):
            if k != i:
                factor = -rows[k].pop(j) * pivot.inverse
                pivot.factors[k] = factor % prime if prime else factor
                if rest:
                    self._add_to_row(k, pivot.factors[k], rest)
        self._pivots.append(pivot)
        return pivot

    def _add_to_row(self, i: int, factor: Any, entries: Entries) -> None:
        self._deadline.check()
        row, columns, prime = self._rows[i], self._columns, self._prime
        for j, entry in entries.items():
            if j in row:
                value = row[j] + factor * entry
            else:
                value = factor * entry
                columns[j].add(i)
            if prime:
                value %= prime
            if value:
                row[j] = value
            else:
                del row[j]
                columns[j].discard(i)

    def solve(self, sides: Entries) -> Entries:
        """The x, by column, with A x = `sides`, which is used up."""
        prime = self._prime
        for row, _, _, _, factors in self._pivots:
            if factors and row in sides:
                self._watch(sides[row])
                add_multiple(sides, sides[row] % prime if prime else sides[row], factors)
        self._deadline.check()
        solution: Entries = {}
        for row, column, inverse, rest, _ in reversed(self._pivots):
            total = sides.get(row, 0)
            for j, entry in rest.items():
                if j in solution:
                    total -= entry * solution[j]
            if total:
                self._watch(total)
                solution[column] = total * inverse % prime if prime else total * inverse
        return solution

    def _watch(self, value: Any) -> None:
        if not self._prime and value.denominator.bit_length() > _HASTY_BITS:
            if self._is_hasty:
                raise SwellingFractions
            self._deadline.check()

    def solve_transposed(self, sides: Entries) -> Entries:
        """The y, by row, with y A = `sides`, which is used up."""
        prime = self._prime
        solution: Entries = {}
        for row, column, inverse, rest, _ in self._pivots:
            if column in sides:
                value = sides[column] * inverse
                solution[row] = value % prime if prime else value
                add_multiple(sides, -solution[row], rest)
        self._deadline.check()
        for row, _, _, _, factors in reversed(self._pivots):
            if factors:
                self._deadline.check()
                total = solution.pop(row, 0)
                for i, factor in factors.items():
                    if i in solution:
                        total += factor * solution[i]
                if total:
                    solution[row] = total % prime if prime else total
        return solution
