"""Chooses the column to branch on, by what branching on each has gained before."""

from math import ceil, floor, inf
from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.linear.problem import ONE, Terms
from referee.provers.linear.model import Model
from referee.provers.linear.relaxation import Fractional

if TYPE_CHECKING:
    from referee.provers.linear.guide import Guide

# A column is probed until it has this many observations each way. A probe costs far less than
# the exact proof of a node that it saves.
_RELIABLE: Final = 8
_PROBES_WITHOUT_GAIN: Final = 6
_LEAST_GAIN: Final = 1e-6
_MOST_COUNTS: Final = 4


class Pseudocosts:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._gains: dict[tuple[int, bool], tuple[float, int]] = {}
        """By column and direction: the sum of the gains per unit moved, and their number."""
        self._total = 0.0
        self._count = 0

    def observe(self, column: int, is_up: bool, distance: float, gain: float) -> None:
        if distance > _LEAST_GAIN and -inf < gain < inf:
            rate = max(gain, 0.0) / distance
            total, count = self._gains.get((column, is_up), (0.0, 0))
            self._gains[column, is_up] = (total + rate, count + 1)
            self._total += rate
            self._count += 1

    def _expected(self, column: int, is_up: bool) -> float:
        total, count = self._gains.get((column, is_up), (self._total or 1.0, self._count or 1))
        return total / count

    def _is_reliable(self, column: int) -> bool:
        counts = (self._gains.get((column, is_up), (0.0, 0))[1] for is_up in (False, True))
        return min(counts) >= _RELIABLE

    def choose(self, relaxed: Fractional, guide: "Guide | None", room: float) -> int:
        """`room` is the gain that would close a child. Probing needs a guide."""
        parts = {j: float(value % 1) for j, value in relaxed.columns.items()}
        scores = {
            j: _score(part * self._expected(j, False), (1 - part) * self._expected(j, True))
            for j, part in parts.items()
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        if guide is None or len(ranked) == 1:
            return ranked[0]
        best, best_score, failures = ranked[0], -inf, 0
        for column in ranked:
            score = scores[column]
            if not self._is_reliable(column):
                down, up = self._probe(guide, column, relaxed, room)
                if max(down, up) > room or max(down, up) == inf:
                    return column
                score = _score(down, up)
            if score > best_score:
                best, best_score, failures = column, score, 0
            elif (failures := failures + 1) == _PROBES_WITHOUT_GAIN:
                break
        return best

    def _probe(
        self, guide: "Guide", column: int, relaxed: Fractional, room: float
    ) -> tuple[float, float]:
        value = float(relaxed.columns[column])
        down = guide.probe(column, self._model.low[column], floor(value)) - relaxed.estimate
        up = guide.probe(column, ceil(value), self._model.high[column]) - relaxed.estimate
        self.observe(column, False, value % 1, min(down, room))
        self.observe(column, True, 1 - value % 1, min(up, room))
        return down, up


def counts(model: Model) -> list[Terms]:
    """Sums of integer columns that cost the same, such as the vehicles at all depots.

    A fraction moves freely among such columns, so a branch on one of them gains little.
    """
    groups: dict[mpq, Terms] = {}
    for j in model.integers:
        if j in model.cost and model.low[j] < model.high[j]:
            groups.setdefault(model.cost[j], {})[j] = ONE
    largest = sorted(groups.values(), key=len, reverse=True)[:_MOST_COUNTS]
    # One that is the whole objective is rounded anyway.
    return [terms for terms in largest if 2 < len(terms) < len(model.cost)]


def _score(down: float, up: float) -> float:
    return max(down, _LEAST_GAIN) * max(up, _LEAST_GAIN)
