"""What the MPS and LP readers share: the problem so far, numbers, and disputed corners."""

from typing import Final

from gmpy2 import mpq

from referee.linear.conventions import UNREMARKED, Corner
from referee.linear.numbers import parse_number, quoted, scaled, short_decimal, why_no_number
from referee.linear.positions import Part, Positions
from referee.linear.problem import ZERO, Column, Problem, Products, Row, Sos
from referee.source import Source
from referee.verdict import InputError

INFINITY: Final = mpq(10**20)
_VAST: Final = mpq(10**30)
TINY_PLACES: Final = 9
_TINY: Final = scaled(1, -TINY_PLACES)
_CACHE_SIZE: Final = 1 << 14
_INFINITY_WORDS: Final = frozenset({"inf", "infinity"})


def is_infinity(text: str) -> bool:
    return text[-1].isalpha() and text.lstrip("+-").lower() in _INFINITY_WORDS


class Builder:
    """Reads each corner our way, except those in `departures`, which it reads the other way."""

    def __init__(
        self, source: Source, departures: frozenset[Corner], positions: Positions | None = None
    ) -> None:
        self.source = source
        self.max_exponent = source.limits.max_exponent
        self.departures = departures
        self.positions = positions
        self.problem = Problem()
        self.places: dict[str, int] = {}
        self.equivalences: list[Row] = []
        self.line = 0
        self.bulk_from = 50_000
        """The line of an MPS file from which it pays to load numpy."""
        self._last_known = -1
        self._numbers: dict[str, mpq] = {}

    def error(self, cause: str) -> InputError:
        return self.source.error(self.line, cause)

    def warn(self, warning: str) -> None:
        self.problem.warnings.append(f"{self.source.name}:{self.line}: {warning}")

    def mark(self, part: Part, index: int) -> None:
        """Note that this line states that part of the problem, if positions are wanted."""
        if self.positions is not None:
            self.positions.add(part, index, self.line)

    def mark_lines(self, part: Part, index: int, first: int, last: int) -> None:
        if self.positions is not None:
            for line in range(first, last + 1):
                self.positions.add(part, index, line)

    def meet(self, corner: Corner) -> bool:
        """Note that the file has this corner, and tell whether to take the other reading."""
        if corner not in self.problem.corners:
            self.problem.corners.append(corner)
            if corner not in UNREMARKED:
                self.warn(f"readers disagree here; we read that {corner.readings.ours}")
        return corner in self.departures

    def number(self, text: str) -> mpq:
        value = self._numbers.get(text)
        if value is None:
            value = parse_number(text, self.max_exponent)
            if value is None:
                raise self.error(why_no_number(text, self.max_exponent))
            if ("D" in text or "d" in text) and self.meet(Corner.D_EXPONENT):
                value = self.number(text.lower().partition("d")[0])
            if len(self._numbers) < _CACHE_SIZE:
                self._numbers[text] = value
        return value

    def limit(self, text: str) -> mpq | float:
        """A bound or a side. The only floats are the two infinities."""
        if is_infinity(text):
            return float("-inf" if text.startswith("-") else "inf")
        value = self.number(text)
        if short_decimal(text)[1] >= 0 or abs(value) < INFINITY:
            return value
        if self.meet(Corner.HUGE_LIMIT if abs(value) < _VAST else Corner.VAST_LIMIT):
            return value
        return float("-inf" if value < 0 else "inf")

    def lower(self, limit: mpq | float) -> mpq | None:
        if not isinstance(limit, float):
            return limit
        if limit > 0:
            raise self.error("nothing can be at least +infinity (1e20 or more is infinite)")
        return None

    def upper(self, limit: mpq | float) -> mpq | None:
        if not isinstance(limit, float):
            return limit
        if limit < 0:
            raise self.error("nothing can be at most -infinity (-1e20 or less is infinite)")
        return None

    def declare_column(self, name: str) -> int:
        """The index of the column, which is new unless the name is known."""
        index = self.places.get(name)
        if index is None:
            index = self.problem.add_column(Column(name, line=self.line))
            self.places[name] = index
        return index

    def known_column(self, name: str) -> int:
        """Bounds mostly come in the order of the columns, which saves a search of the names."""
        columns, following = self.problem.columns, self._last_known + 1
        is_next = following < len(columns) and columns[following].name == name
        index = following if is_next else self.places.get(name)
        if index is None:
            raise self.error(f"there is no column {quoted(name)}")
        self._last_known = index
        return index

    def drops(self, coefficient: mpq) -> bool:
        return bool(ZERO < abs(coefficient) <= _TINY) and self.meet(Corner.TINY_COEFFICIENT)

    def add_member(self, sos: Sos, column: int, weight: mpq) -> None:
        if column in sos.weights:
            raise self.error(f"set {quoted(sos.name)} lists a column twice")
        sos.weights[column] = weight
        self.mark_lines(Part.SET, len(self.problem.sos) - 1, sos.line, sos.line)
        self.mark(Part.SET, len(self.problem.sos) - 1)

    def set_indicator(self, row: Row, column: int, value: mpq) -> None:
        if value not in (0, 1):
            raise self.error("an indicator's value must be 0 or 1")
        if row.indicator is not None:
            raise self.error(f"row {quoted(row.name)} already has an indicator")
        row.indicator = (column, int(value))

    def add_converses(self) -> None:
        for row in self.equivalences:
            from referee.linear.equivalence import add_converse

            try:
                add_converse(self.problem, row)
            except ValueError as error:
                cause = f"the equivalence {quoted(row.name)} cannot be checked: {error}"
                raise self.source.error(row.line, cause) from None


def add_product(products: Products, i: int, j: int, value: mpq) -> None:
    pair = (min(i, j), max(i, j))
    products[pair] = products.get(pair, ZERO) + value
