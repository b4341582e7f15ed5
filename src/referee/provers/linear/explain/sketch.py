"""A problem in floating point, with each of its conditions written as big-M rows."""

from collections.abc import Sequence
from math import inf
from typing import Any, Final

import numpy as np
from gmpy2 import mpq

from referee.linear.problem import Problem, Row, Sos
from referee.provers.linear.highs import quiet_highs
from referee.provers.linear.proof import approximate

# This stands in for a missing bound. A wrong guess costs only time.
_BIG: Final = 1e5


class Sketch:
    """The problem's columns and rows keep their places, and the added ones follow.

    `owners[i]` is the column, row or set that row i stands for, counted in that order.
    A row with products is left empty.
    """

    def __init__(self, problem: Problem) -> None:
        columns, size = problem.columns, len(problem.columns)
        self.low = [_float(column.lower, -inf) for column in columns]
        self.high = [_float(column.upper, inf) for column in columns]
        self.integer = [column.integer for column in columns]
        self.terms: list[dict[int, float]] = []
        self.sides: list[tuple[float, float]] = []
        self.owners: list[int] = []
        for owner, row in enumerate(problem.rows, size):
            if row.products:
                self.add_row(owner, {}, -inf, inf)
            else:
                terms = {j: approximate(a) for j, a in row.terms.items()}
                self.add_row(owner, terms, _float(row.lower, -inf), _float(row.upper, inf))
        for j in (j for j, column in enumerate(columns) if column.semicontinuous):
            self._switch(j, j, [self.add_column(0, 1, True)], self.low[j], self.high[j])
            self.low[j], self.high[j] = min(self.low[j], 0), max(self.high[j], 0)
        for i, row in enumerate(problem.rows):
            self._add_indicator(i, row)
        for owner, sos in enumerate(problem.sos, size + len(problem.rows)):
            self._add_set(owner, sos)

    def add_column(self, low: float, high: float, integer: bool = False) -> int:
        self.low.append(low)
        self.high.append(high)
        self.integer.append(integer)
        return len(self.low) - 1

    def add_row(self, owner: int, terms: dict[int, float], low: float, high: float) -> int:
        self.owners.append(owner)
        self.terms.append(terms)
        self.sides.append((low, high))
        return len(self.terms) - 1

    def _switch(self, owner: int, j: int, switches: list[int], low: float, high: float) -> None:
        """Column j is 0 unless a switch is on."""
        self.add_row(owner, {j: 1.0} | dict.fromkeys(switches, -max(low, -_BIG)), 0, inf)
        self.add_row(owner, {j: 1.0} | dict.fromkeys(switches, -min(high, _BIG)), -inf, 0)

    def _add_indicator(self, i: int, row: Row) -> None:
        """The row gets a free column, which is 0 while the indicator holds."""
        if row.indicator is None:
            return
        (switch, value), owner, terms = row.indicator, self.owners[i], self.terms[i]
        reach = sum(abs(a) * max(-self.low[j], self.high[j]) for j, a in terms.items() if a)
        reach += max((abs(side) for side in self.sides[i] if abs(side) < inf), default=0)
        size, gap = min(reach, _BIG), self.add_column(-inf, inf)
        terms[gap] = 1
        for sign in (1.0, -1.0):
            self.add_row(owner, {gap: sign, switch: size if value else -size}, -inf, size * value)

    def _add_set(self, owner: int, sos: Sos) -> None:
        """One switch for each run of members that may be nonzero together."""
        members = sos.members()
        runs = [self.add_column(0, 1, True) for _ in members]
        self.add_row(owner, dict.fromkeys(runs, 1.0), -inf, 1)
        for k, j in enumerate(members):
            switches = runs[max(0, k + 1 - sos.kind) : k + 1]
            self._switch(owner, j, switches, min(self.low[j], 0), max(self.high[j], 0))

    def highs(self, rows: Sequence[int], columns: Sequence[int] | None = None) -> Any:
        """With no objective. `columns` are sorted, and by default those that the rows use."""
        entries = np.array([j for i in rows for j in self.terms[i]], dtype=np.int32)
        used = np.unique(entries) if columns is None else np.array(columns, dtype=np.int32)
        indices = np.searchsorted(used, entries).astype(np.int32)
        values = np.array([a for i in rows for a in self.terms[i].values()], dtype=float)
        starts = np.cumsum([0, *(len(self.terms[i]) for i in rows[:-1])], dtype=np.int32)
        highs = quiet_highs()
        highs.addVars(len(used), np.array(self.low)[used], np.array(self.high)[used])
        kinds = np.array(self.integer, dtype=np.uint8)[used]
        highs.changeColsIntegrality(len(used), np.arange(len(used), dtype=np.int32), kinds)
        low, high = np.array([self.sides[i] for i in rows], dtype=float).reshape(-1, 2).T
        highs.addRows(len(rows), low, high, len(values), starts, indices, values)
        return highs


def _float(limit: mpq | None, otherwise: float) -> float:
    return otherwise if limit is None else approximate(limit)
