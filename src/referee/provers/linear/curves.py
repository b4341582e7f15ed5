"""A convex quadratic cost for HiGHS's simplex method: each square lies above its tangents.

The greatest of a square's tangents is a chain of segments, and each segment is a column whose
cost is its slope. Tangents are added where the solution needs them. None of them is part of a
proof: that takes the one tangent plane that the duals point to.
"""

from bisect import bisect
from itertools import pairwise
from math import inf, sqrt
from typing import Any, Final

import numpy as np

from referee.linear.vipr.convexity import Square
from referee.provers.linear.perspective import Switch
from referee.provers.linear.proof import approximate
from referee.provers.linear.system import Floats

# Around the anchor, tangents start at these multiples of the spacing that the gap calls for.
_FIRST_OFFSETS: Final = (1.0, 30.0, 1e3, 3e4)
_STEEPEST: Final = 1e6
_NEGLIGIBLE: Final = 1e-9


class Curves:
    """Adds a row for each square, and columns, after those that HiGHS has."""

    def __init__(
        self, highs: Any, squares: list[Square], scale: float, anchor: Floats, error: float
    ) -> None:
        """HiGHS's cost is `scale` times the model's. `error` is what the model's may be off by."""
        self._highs = highs
        self._size, self._first_row = highs.getNumCol(), highs.getNumRow()
        self._forms: list[tuple[Any, Floats]] = []
        for weight, terms in squares:
            values = [approximate(value) for value in terms.values()]
            form = sqrt(approximate(weight) * scale) * np.array(values)
            self._forms.append((np.array(list(terms), dtype=np.int32), form))
        self._norms = [float(np.abs(form).max()) or 1.0 for _, form in self._forms]
        for (columns, form), norm in zip(self._forms, self._norms, strict=True):
            kept = np.abs(form) > _NEGLIGIBLE * norm
            highs.addRow(0.0, 0.0, int(kept.sum()), columns[kept], form[kept] / norm)
        self._anchors = self._roots(anchor)
        self.constant = -sum(root * root for root in self._anchors)
        self._touches: list[list[float]] = [[] for _ in squares]
        self._columns: list[list[int]] = [[] for _ in squares]
        self._reach = sqrt(scale * error / max(len(squares), 1))
        offsets = [0.0, *(way * self._reach * far for far in _FIRST_OFFSETS for way in (-1, 1))]
        self._add({k: [root + o for o in offsets] for k, root in enumerate(self._anchors)})
        self._reach *= _FIRST_OFFSETS[-1]

    def _roots(self, point: Floats) -> list[float]:
        return [float(form @ point[columns]) for columns, form in self._forms]

    def _add(self, touches: dict[int, list[float]]) -> None:
        """The anchor's segment holds its own stretch; the others add to it, left or right."""
        highs, count = self._highs, self._highs.getNumCol()
        rows: list[int] = []
        costs, changed, low, high = [], [], [], []
        for k, new in touches.items():
            known, columns, norm = self._touches[k], self._columns[k], self._norms[k]
            for touch in set(new).difference(known):
                place = bisect(known, touch)
                known.insert(place, touch)
                columns.insert(place, count + len(rows))
                rows.append(self._first_row + k)
                costs.append(2 * touch * norm)
            ends = [-inf, *((left + right) / 2 / norm for left, right in pairwise(known)), inf]
            anchor = self._anchors[k]
            for touch, (left, right) in zip(known, pairwise(ends), strict=True):
                start = 0.0 if touch == anchor else left if touch > anchor else right
                low.append(left - start)
                high.append(right - start)
            changed += columns
        zeros, starts = np.zeros(len(rows)), np.arange(len(rows), dtype=np.int32)
        indices = np.array(rows, dtype=np.int32)
        highs.addCols(
            len(rows), np.array(costs), zeros, zeros, len(rows), starts, indices, zeros - 1
        )
        order = np.argsort(changed)
        bounds = np.array(low)[order], np.array(high)[order]
        highs.changeColsBounds(len(changed), np.array(changed, dtype=np.int32)[order], *bounds)

    def reach_out(self) -> bool:
        """Add steeper tangents, for an LP that seems unbounded, unless they are steep enough."""
        if self._reach > _STEEPEST:
            return False
        self._reach *= 1e2
        self._add({k: [a - self._reach, a + self._reach] for k, a in enumerate(self._anchors)})
        return True

    def error(self, point: Floats) -> float:
        return sum(error for error, _ in self._errors(point))

    def _errors(self, point: Floats) -> list[tuple[float, float]]:
        """For each square: how far its tangents lie below it at the point, and its root there."""
        errors = []
        for known, root in zip(self._touches, self._roots(point), strict=True):
            place = bisect(known, root)
            distance = min(abs(root - touch) for touch in known[max(place - 1, 0) : place + 1])
            errors.append((distance * distance, root))
        return errors

    def refine(self, point: Floats) -> None:
        """Touch the worst squares at the solution, and where their duals would have them."""
        errors = self._errors(point)
        least = sum(error for error, _ in errors) / (4 * len(errors))
        priced = self._priced_roots()
        touches = {}
        for k, (error, root) in enumerate(errors):
            if error > least:
                is_apart = 0.01 * error < (priced[k] - root) ** 2 < 0.8 * error
                touches[k] = [root, priced[k]] if is_apart else [root]
        self._add(touches)

    def _priced_roots(self) -> list[float]:
        duals = self._highs.getSolution().row_dual[self._first_row :][: len(self._norms)]
        return [-dual / (2 * norm) for dual, norm in zip(duals, self._norms, strict=True)]

    def touching_point(self, near: Floats) -> Floats:
        """Where the cost has the gradient that the duals ask for."""
        point = near.copy()
        largest = max(self._norms, default=0.0)
        for (columns, form), root in zip(
            self._forms[::-1], self._priced_roots()[::-1], strict=True
        ):
            if abs(form[0]) > 1e-4 * float(np.abs(form).max()) and abs(form[0]) > 1e-12 * largest:
                point[columns[0]] += (root - form @ point[columns]) / form[0]
        return point


class Perspectives:
    """Adds a column for each switched square, and rows that hold it up."""

    def __init__(self, highs: Any, switches: list[Switch], scale: float, anchor: Floats) -> None:
        self._highs = highs
        self._switches = switches
        self._weights = [scale * float(switch.weight) for switch in switches]
        self._first_column, self._first_row = highs.getNumCol(), highs.getNumRow()
        self._rows: list[tuple[int, float]] = []
        ones, none = np.ones(len(switches)), np.zeros(0, dtype=np.int32)
        highs.addCols(len(switches), ones, 0 * ones, inf * ones, 0, none, none, np.zeros(0))
        largest = float(np.abs(anchor).max()) or 1.0
        for k, switch in enumerate(switches):
            self._add(k, float(anchor[switch.column]) or min(switch.reach, largest))

    def _add(self, k: int, touch: float) -> None:
        switch, weight = self._switches[k], self._weights[k]
        columns = np.array([switch.column, switch.binary, self._first_column + k], dtype=np.int32)
        entries = np.array([-2 * touch * weight, touch * touch * weight, 1.0])
        self._highs.addRow(0.0, inf, 3, columns, entries)
        self._rows += [(k, touch)] * (self._highs.getNumRow() - self._first_row - len(self._rows))

    def errors(self, values: list[float]) -> list[tuple[float, float]]:
        """For each square: how much its rows lack at HiGHS's values, and where to touch it."""
        errors = []
        for k, switch in enumerate(self._switches):
            x, z = values[switch.column], values[switch.binary]
            touch = min(max(x / max(z, 1e-9), 0.0), switch.reach)
            wanted = self._weights[k] * (2 * touch * x - touch * touch * z)
            errors.append((max(wanted - values[self._first_column + k], 0.0), touch))
        return errors

    def refine(self, errors: list[tuple[float, float]], least: float) -> None:
        for k, (error, touch) in enumerate(errors):
            if error > least:
                self._add(k, touch)

    def touches(self, duals: list[float]) -> list[dict[float, float]]:
        """For each square, the share of it that the duals give to the tangent at each value."""
        touches: list[dict[float, float]] = [{} for _ in self._switches]
        for (k, touch), dual in zip(self._rows, duals[self._first_row :], strict=False):
            if dual > 0:
                touches[k][touch] = touches[k].get(touch, 0.0) + dual
        return touches
