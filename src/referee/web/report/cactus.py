"""A cactus plot: how many inputs each run answers within a time for each."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil, floor, log10
from typing import Final, NamedTuple

from referee.web.report.comparison import is_answered, seconds_of
from referee.web.report.reading import Run

_SHORTEST: Final = 0.001
_MOST_POINTS: Final = 400
_MOST_STEPS: Final = 5


class Curve(NamedTuple):
    run: Run
    answered: int
    seconds: float
    points: list[tuple[float, float]]
    """In percent of the plot, from its top left, like the ticks."""


class Cactus(NamedTuple):
    curves: list[Curve]
    count_ticks: list[tuple[float, str]]
    time_ticks: list[tuple[float, str]]


def cactus(runs: Sequence[Run]) -> Cactus | None:
    """None where no input was answered."""
    times = [sorted(_times(run)) for run in runs]
    if not any(times):
        return None
    low = floor(_decade(min(each[0] for each in times if each)))
    high = max(low + 1, ceil(_decade(max(each[-1] for each in times if each))))
    most = max(map(len, times))
    step = _round_step(most)
    width = step * ceil(most / step)

    def across(count: int) -> float:
        return round(100 * count / width, 2)

    def down(decade: float) -> float:
        return round(100 * (high - decade) / (high - low), 2)

    curves = [
        Curve(run, len(each), sum(each), [(across(n), down(_decade(t))) for n, t in _thinned(each)])
        for run, each in zip(runs, times, strict=True)
    ]
    return Cactus(
        curves,
        [(across(count), f"{count:,}") for count in range(0, width + 1, step)],
        [(down(decade), f"{10.0**decade:g} s") for decade in range(low, high + 1)],
    )


def _times(run: Run) -> Iterator[float]:
    for _, group in groupby(run.rows, key=lambda row: row.index):
        rows = list(group)
        measured = [seconds for row in rows if (seconds := seconds_of(row)) is not None]
        if measured and all(map(is_answered, rows)):
            yield sum(measured)


def _decade(seconds: float) -> float:
    return log10(max(seconds, _SHORTEST))


def _round_step(most: int) -> int:
    steps = (digit * 10**power for power in range(len(str(most)) + 1) for digit in (1, 2, 5))
    return int(next(step for step in steps if step * _MOST_STEPS >= most))


def _thinned(times: list[float]) -> list[tuple[int, float]]:
    """Counted from the slowest, which is thus always kept."""
    return list(enumerate(times, 1))[:: -(len(times) // _MOST_POINTS + 1)][::-1]
