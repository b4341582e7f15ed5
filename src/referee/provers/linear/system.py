"""Linear constraints in compressed rows: exact numbers, with a mirror in floating point."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from referee.limits import Deadline
from referee.linear.flat import Flat
from referee.linear.problem import ZERO, Terms
from referee.provers.linear.proof import approximate

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Limits = Sequence[mpq | None]


def floats(values: Limits, missing: float = 0.0) -> Floats:
    numbers = [missing if value is None else value for value in values]
    try:
        return np.fromiter(map(float, numbers), np.float64, len(numbers))
    except OverflowError:
        return np.array([approximate(number) for number in numbers], dtype=np.float64)


def watched(indices: Iterable[int], deadline: Deadline) -> Iterator[int]:
    for index in indices:
        deadline.check()
        yield index


class System:
    """Variables with bounds, then rows with sides: `lower` and `upper` list both, in that order."""

    def __init__(
        self,
        lower: Limits,
        upper: Limits,
        starts: Sequence[int],
        columns: Sequence[int],
        values: Sequence[mpq],
    ) -> None:
        self.height = len(starts) - 1
        self.size = len(lower) - self.height
        self.lower, self.upper = lower, upper
        self.starts, self.columns, self.values = starts, columns, values
        self.low, self.high = floats(lower, -inf), floats(upper, inf)
        self.entry_rows: Indices = np.repeat(np.arange(self.height), np.diff(starts))
        self.entry_columns: Indices = np.array(columns, dtype=np.intp)
        self.entries = floats(values)

    @classmethod
    def of_rows(cls, lower: Limits, upper: Limits, rows: Sequence[Terms]) -> "System":
        starts = [0]
        columns: list[int] = []
        values: list[mpq] = []
        for terms in rows:
            columns += terms
            values += terms.values()
            starts.append(len(columns))
        return cls(lower, upper, starts, columns, values)

    @classmethod
    def of_flat(cls, flat: Flat) -> "System":
        lower, upper = flat.lower + flat.row_lower, flat.upper + flat.row_upper
        return cls(lower, upper, flat.starts, flat.columns, flat.values)

    def terms(self, row: int) -> Terms:
        start, end = self.starts[row], self.starts[row + 1]
        pairs = zip(self.columns[start:end], self.values[start:end], strict=True)
        return {j: value for j, value in pairs if value}

    def exactly(self, variable: int, point: Sequence[mpq]) -> mpq:
        """The value of a variable or a row."""
        if variable < self.size:
            return point[variable]
        row, columns, values = variable - self.size, self.columns, self.values
        entries = range(self.starts[row], self.starts[row + 1])
        return sum([values[k] * x for k in entries if (x := point[columns[k]])], ZERO)

    def roughly(self, point: Floats) -> Floats:
        """The values of all variables and rows."""
        return self._with_rows(point, self.entries)

    def sizes(self, point: Floats) -> Floats:
        """The same, with every term taken to be positive."""
        return self._with_rows(np.abs(point), np.abs(self.entries))

    def _with_rows(self, point: Floats, entries: Floats) -> Floats:
        terms = entries * point[self.entry_columns]
        return np.concatenate([point, np.bincount(self.entry_rows, terms, self.height)])

    def combined(self, weights: Floats) -> Floats:
        """A sum of the rows."""
        terms = self.entries * weights[self.entry_rows]
        return np.bincount(self.entry_columns, terms, self.size).astype(np.float64)

    def columns_of(self, wanted: Indices) -> tuple[list[int], list[int], list[mpq]]:
        """Some columns, given in ascending order, as the compressed rows of the transpose."""
        kept = np.flatnonzero(np.isin(self.entry_columns, wanted))
        kept = kept[np.argsort(self.entry_columns[kept], kind="stable")]
        starts = [*np.searchsorted(self.entry_columns[kept], wanted).tolist(), len(kept)]
        return starts, self.entry_rows[kept].tolist(), [self.values[k] for k in kept.tolist()]
