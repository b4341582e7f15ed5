"""Guesses, in floating point, which few rows make a large integer problem infeasible."""

from collections import defaultdict
from math import inf
from time import monotonic
from typing import Any, Final

import highspy
import numpy as np

from referee.limits import Deadline, TimeLimit
from referee.linear.problem import Problem
from referee.provers.linear.proof import approximate

# Below this, exact deletion is quick enough by itself.
_FEW_ROWS: Final = 30
_LEAST_SECONDS: Final = 0.05


def suspect_rows(problem: Problem, deadline: Deadline) -> list[int]:
    """Rows that seem infeasible under the columns' bounds; none if all the rows do not.

    The last row of the shortest infeasible prefix is in a conflict. The rest of that conflict is
    near it, so the other rows are sorted by their distance, and later trials are small.
    """
    rows = [i for i, row in enumerate(problem.rows) if not row.products and not row.indicator]
    if len(rows) <= _FEW_ROWS:
        return []
    trial = _Trial(problem, deadline)
    suspects: list[int] = []
    try:
        if not trial.fails(rows):
            return []
        while len(rows) > _FEW_ROWS and not (suspects and trial.fails(suspects)):
            length = _shortest_prefix(trial, suspects, rows)
            suspects.append(rows[length - 1])
            rows = _by_distance(problem, suspects, rows[: length - 1])
    except TimeLimit:
        return suspects + rows if suspects else []
    return suspects + (rows if len(rows) <= _FEW_ROWS else [])


def _shortest_prefix(trial: "_Trial", suspects: list[int], rows: list[int]) -> int:
    low, high = 0, len(rows)
    while high - low > 1:
        # Once rows are sorted by distance, short prefixes are both likely and cheap.
        middle = min((low + high) // 2, 2 * low + _FEW_ROWS if suspects else high)
        low, high = (low, middle) if trial.fails(suspects + rows[:middle]) else (middle, high)
    return high


def _by_distance(problem: Problem, suspects: list[int], rows: list[int]) -> list[int]:
    holders = defaultdict(list)
    for i in rows:
        for j in problem.rows[i].terms:
            holders[j].append(i)
    reached, seen = list(suspects), set(suspects)
    for i in reached:
        for j in problem.rows[i].terms:
            fresh = [k for k in holders.pop(j, []) if k not in seen]
            seen.update(fresh)
            reached += fresh
    return reached[len(suspects) :]


class _Trial:
    """A trial that takes much longer than the first is counted as feasible."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._deadline = deadline
        self._seconds = deadline.remaining() / 2
        columns = problem.columns
        self._low = np.array([_float(c.lower, -inf) for c in columns])
        self._high = np.array([_float(c.upper, inf) for c in columns])
        switched = [j for j, column in enumerate(columns) if column.semicontinuous]
        self._low[switched] = np.minimum(self._low[switched], 0)
        self._high[switched] = np.maximum(self._high[switched], 0)
        self._integer = np.array([c.integer for c in columns], dtype=np.uint8)
        self._sides = np.array(
            [(_float(r.lower, -inf), _float(r.upper, inf)) for r in problem.rows]
        )
        self._indices = [list(row.terms) for row in problem.rows]
        self._values = [list(map(approximate, row.terms.values())) for row in problem.rows]

    def fails(self, rows: list[int]) -> bool:
        self._deadline.check()
        started = monotonic()
        highs = self._highs(rows)
        highs.setOptionValue("time_limit", min(self._seconds, self._deadline.remaining()))
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kInfeasible:
            return False
        self._seconds = min(self._seconds, 2 * (monotonic() - started) + _LEAST_SECONDS)
        return True

    def _highs(self, rows: list[int]) -> Any:
        used, indices = np.unique([j for i in rows for j in self._indices[i]], return_inverse=True)
        used = used.astype(np.int32)
        values = np.array([value for i in rows for value in self._values[i]])
        starts = np.cumsum([0, *(len(self._indices[i]) for i in rows[:-1])], dtype=np.int32)
        highs_class: Any = highspy.Highs
        highs = highs_class()
        highs.setOptionValue("output_flag", False)
        highs.addVars(len(used), self._low[used], self._high[used])
        highs.changeColsIntegrality(
            len(used), np.arange(len(used), dtype=np.int32), self._integer[used]
        )
        low, high = self._sides[rows].T
        highs.addRows(len(rows), low, high, len(values), starts, indices.astype(np.int32), values)
        return highs


def _float(limit: Any, otherwise: float) -> float:
    return otherwise if limit is None else approximate(limit)
