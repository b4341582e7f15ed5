"""Guesses, in floating point, which few rows make a large problem infeasible."""

from collections import defaultdict
from time import monotonic
from typing import Final

from referee.limits import Deadline, TimeLimit
from referee.linear.problem import Problem
from referee.provers.linear.explain.sketch import Sketch
from referee.provers.linear.highs import STATUS

# Below this, exact deletion is quick enough by itself.
_FEW_ROWS: Final = 30
_LEAST_SECONDS: Final = 0.05
_NOISE: Final = 1e-11


def linear_suspects(problem: Problem, deadline: Deadline) -> list[int] | None:
    """The owners that seem to conflict even in real numbers; None if HiGHS cannot tell."""
    sketch = Sketch(problem)
    highs = sketch.highs(range(len(sketch.terms)))
    highs.setOptionValue("solve_relaxation", True)
    highs.setOptionValue("presolve", "off")
    highs.setOptionValue("time_limit", deadline.remaining())
    highs.run()
    if highs.getModelStatus() != STATUS.kInfeasible:
        return [] if highs.getModelStatus() == STATUS.kOptimal else None
    _, has_ray, ray = highs.getDualRay()
    least = _NOISE * max(map(abs, ray), default=0)
    pairs = zip(sketch.owners, ray, strict=False)
    return [owner for owner, weight in pairs if abs(weight) > least] if has_ray else None


def suspects(problem: Problem, deadline: Deadline) -> list[int]:
    """Owners that seem infeasible under the columns' bounds; none if all of them do not.

    The last row of the shortest infeasible prefix is in a conflict. The rest of that conflict is
    near it, so the other rows are sorted by their distance, and later trials are small.
    """
    if len(problem.rows) <= _FEW_ROWS:
        return []
    sketch = Sketch(problem)
    trial, rows = _Trial(sketch, deadline), list(range(len(sketch.terms)))
    found: list[int] = []
    try:
        if not trial.fails(rows):
            return []
        while len(rows) > _FEW_ROWS and not (found and trial.fails(found)):
            length = _shortest_prefix(trial, found, rows)
            found.append(rows[length - 1])
            rows = _by_distance(sketch, found, rows[: length - 1])
        rows = rows if len(rows) <= _FEW_ROWS else []
    except TimeLimit:
        rows = rows if found else []
    return [sketch.owners[i] for i in found + rows]


def _shortest_prefix(trial: "_Trial", found: list[int], rows: list[int]) -> int:
    low, high = 0, len(rows)
    while high - low > 1:
        # Once rows are sorted by distance, short prefixes are both likely and cheap.
        middle = min((low + high) // 2, 2 * low + _FEW_ROWS if found else high)
        low, high = (low, middle) if trial.fails(found + rows[:middle]) else (middle, high)
    return high


def _by_distance(sketch: Sketch, found: list[int], rows: list[int]) -> list[int]:
    holders = defaultdict(list)
    for i in rows:
        for j in sketch.terms[i]:
            holders[j].append(i)
    reached, seen = list(found), set(found)
    for i in reached:
        for j in sketch.terms[i]:
            fresh = [k for k in holders.pop(j, []) if k not in seen]
            seen.update(fresh)
            reached += fresh
    return reached[len(found) :]


class _Trial:
    """A trial that takes much longer than the first is counted as feasible."""

    def __init__(self, sketch: Sketch, deadline: Deadline) -> None:
        self._sketch = sketch
        self._deadline = deadline
        self._seconds = deadline.remaining() / 2

    def fails(self, rows: list[int]) -> bool:
        self._deadline.check()
        started = monotonic()
        highs = self._sketch.highs(rows)
        highs.setOptionValue("time_limit", min(self._seconds, self._deadline.remaining()))
        highs.run()
        if highs.getModelStatus() != STATUS.kInfeasible:
            return False
        self._seconds = min(self._seconds, 2 * (monotonic() - started) + _LEAST_SECONDS)
        return True
