"""Sparse LU factors in exact arithmetic."""

from heapq import heapify, heappop, heappush
from typing import NamedTuple

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import Terms


class _Pivot(NamedTuple):
    row: int
    column: int
    value: mpq
    rest: Terms
    """The other entries of the pivot's row."""
    factors: Terms
    """The multiple of that row that was taken from each later one."""


def subtract(total: Terms, factor: mpq, terms: Terms) -> None:
    """`total -= factor * terms`, keeping no zero."""
    negated = -factor
    for key, value in terms.items():
        if key not in total:
            total[key] = negated * value
        elif result := total[key] + negated * value:
            total[key] = result
        else:
            del total[key]


class Factors:
    """Of the largest regular part of a matrix, which is given by rows and is used up."""

    def __init__(self, rows: dict[int, Terms], deadline: Deadline) -> None:
        self._deadline = deadline
        self._rows = rows
        self._columns: dict[int, set[int]] = {}
        for i, row in rows.items():
            for j in row:
                self._columns.setdefault(j, set()).add(i)
        self.pivots: list[_Pivot] = []
        self._peel_row_singletons()
        self._eliminate_rest()

    def _peel_row_singletons(self) -> None:
        rows = self._rows
        pending = [i for i, row in rows.items() if len(row) == 1]
        while pending:
            i = pending.pop()
            if len(rows[i]) == 1:
                pivot = self._eliminate(i, next(iter(rows[i])))
                pending += [k for k in pivot.factors if len(rows[k]) == 1]

    def _eliminate_rest(self) -> None:
        """The shortest column first, in its shortest row, to keep the factors sparse."""
        rows, columns = self._rows, self._columns
        queue = [(len(members), j) for j, members in columns.items()]
        heapify(queue)
        while queue:
            count, j = heappop(queue)
            if count == 0 or j not in columns or len(columns[j]) != count:
                continue
            pivot = self._eliminate(min(columns[j], key=lambda i: len(rows[i])), j)
            for other in pivot.rest:
                heappush(queue, (len(columns[other]), other))

    def _eliminate(self, i: int, j: int) -> _Pivot:
        rows, columns = self._rows, self._columns
        rest = rows.pop(i)
        pivot = _Pivot(i, j, rest.pop(j), rest, {})
        for other in rest:
            columns[other].discard(i)
        for k in columns.pop(j):
            if k == i:
                continue
            row = rows[k]
            factor = pivot.factors[k] = row.pop(j) / pivot.value
            if rest:
                self._deadline.check()
                subtract(row, factor, rest)
                for other in rest:
                    if other in row:
                        columns[other].add(k)
                    else:
                        columns[other].discard(k)
        self.pivots.append(pivot)
        return pivot

    def solve(self, sides: Terms) -> Terms:
        """The x, by column, with A x = `sides`, which is used up."""
        for row, _, _, _, factors in self.pivots:
            if factors and row in sides:
                subtract(sides, sides[row], factors)
        self._deadline.check()
        solution: Terms = {}
        for row, column, value, rest, _ in reversed(self.pivots):
            total = sides.get(row, 0)
            for j, entry in rest.items():
                if j in solution:
                    total -= entry * solution[j]
            if total:
                solution[column] = total / value
        return solution

    def solve_transposed(self, sides: Terms) -> Terms:
        """The y, by row, with y A = `sides`, which is used up."""
        solution: Terms = {}
        for row, column, value, rest, _ in self.pivots:
            if column in sides:
                solution[row] = sides[column] / value
                subtract(sides, solution[row], rest)
        self._deadline.check()
        for row, _, _, _, factors in reversed(self.pivots):
            if factors:
                total = solution.pop(row, 0)
                for i, factor in factors.items():
                    if i in solution:
                        total -= factor * solution[i]
                if total:
                    solution[row] = total
        return solution
