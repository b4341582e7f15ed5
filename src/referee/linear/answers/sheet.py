"""What the readers of answers share: a cursor over lines, and values matched to the problem."""

import re
from collections.abc import Iterator
from typing import Final
from unicodedata import normalize

from gmpy2 import mpq

from referee.linear.answer import Answer, Printed, Status, Vector
from referee.linear.numbers import parse_number, quoted, scaled, split_decimal, why_no_number
from referee.linear.packed import POWERS
from referee.linear.problem import ZERO, Problem
from referee.source import Source
from referee.verdict import InputError

_CACHE_SIZE: Final = 1 << 12
# Each solver numbers the rows that an LP file leaves unnamed in its own way.
_MADE_UP_ROW: Final = re.compile(r"(?:[rRcC]|r\.|cons|HiGHS_R)\d+")
_UNDECODED: Final = re.compile(r"[\udc80-\udcff]")
_WITH_POINT: Final = (None, Status.OPTIMAL, Status.STOPPED)


class Names:
    """Finds a name also as solvers respell it: with its spaces as "_", or deleted.

    An accented letter matches whether it is stored as one character or as two.
    """

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._places: dict[str, int] = {}

    def find(self, name: str, likely: int = 0) -> int | None:
        if likely < len(self.names) and self.names[likely] == name:
            return likely
        if not self._places:
            self._index()
        index = self._places.get(name)
        return self._places.get(normalize("NFC", name)) if index is None else index

    def _index(self) -> None:
        self._places = {name: index for index, name in enumerate(self.names)}
        respelled: dict[str, set[int]] = {}
        for index, name in enumerate(self.names):
            if " " in name:
                for filler in ("_", ""):
                    respelled.setdefault(name.replace(" ", filler), set()).add(index)
            if not name.isascii():
                respelled.setdefault(normalize("NFC", name), set()).add(index)
        for name, indices in respelled.items():
            if len(indices) == 1:
                self._places.setdefault(name, min(indices))


class Sheet:
    """An answer being read. A reader fills it in, and ends with `answer`."""

    def __init__(self, source: Source, problem: Problem) -> None:
        self.source = source
        self.problem = problem
        self.columns = Names([column.name for column in problem.columns])
        self.rows = Names([row.name for row in problem.rows])
        self.line = 0
        self.ends_mid_line = False
        self.solver = ""
        self.digits: int | None = None
        self.status: Status | None = None
        self.status_text = ""
        self.objective: Printed | None = None
        self.gap: mpq | None = None
        self.bound: Printed | None = None
        self.maximize: bool | None = None
        self.warnings: list[str] = []
        self.values: list[Printed | None] = [None] * len(problem.columns)
        self._reduced_costs: list[Printed | None] = [None] * len(problem.columns)
        self._duals: list[Printed | None] = [None] * len(problem.rows)
        self._has_prices = problem.is_plain_lp()
        self._last_column = -1
        self._cache: dict[str, Printed] = {}
        self._radii: dict[int, mpq] = {}
        self._lines = self._numbered_lines()
        self._ahead: tuple[int, str] | None = None
        self._last_line = 0

    def _numbered_lines(self) -> Iterator[tuple[int, str]]:
        number = 0
        for block in self.source.blocks():
            self.ends_mid_line = not block.endswith("\n")
            for line in block.removesuffix("\n").split("\n"):
                number += 1
                if line and not line.isspace():
                    self._last_line = number
                    yield number, line

    def peek(self) -> str:
        """The next line that is not blank, stripped; empty at the end of the file."""
        if self._ahead is None:
            self._ahead = next(self._lines, (self.line, ""))
        return self._ahead[1].strip()

    def take_raw(self) -> str:
        self.line, text = self._ahead or next(self._lines, (self.line, ""))
        self._ahead = None
        return text

    def take(self) -> str:
        text = self.take_raw().strip()
        if not text:
            raise self.truncated()
        return text

    def rest(self) -> Iterator[str]:
        while text := self.take_raw().strip():
            yield text

    def expect(self, start: str) -> str:
        """What follows `start` on the next line."""
        text = " ".join(self.take().split())
        if not text.lower().startswith(start.lower()):
            raise self.malformed(f"expected {start!r}, but found {quoted(text)}")
        return text[len(start) :].strip()

    def error(self, cause: str) -> InputError:
        return self.source.error(self.line or 1, cause)

    def truncated(self) -> InputError:
        return self.error("the file ends too soon: it is truncated")

    def malformed(self, cause: str) -> InputError:
        is_last = not self.peek() and self.line == self._last_line
        return self.error(f"{cause}; the file may be truncated" if is_last else cause)

    def warn(self, warning: str) -> None:
        self.warnings.append(f"{self.source.name}: {warning}")

    def set_status(self, text: str, status: Status | None) -> None:
        if status is None:
            raise self.malformed(f"{quoted(text)} is not a known status")
        self.status, self.status_text = status, text

    def number(self, text: str, digits: int | None) -> Printed:
        """A number that was rounded to at least `digits` significant digits; None is exact."""
        max_exponent = self.source.limits.max_exponent
        parts = split_decimal(text, max_exponent)
        if parts is None:
            value = parse_number(text, max_exponent)
            if value is None:
                raise self.malformed(why_no_number(text, max_exponent))
            return Printed(value)
        mantissa, exponent = parts
        value = scaled(mantissa, exponent)
        if digits is None or mantissa == 0:
            return Printed(value)
        # Trailing zeros were left out if there are fewer digits than that.
        if abs(mantissa) < POWERS[digits - 1]:
            exponent -= digits - len(str(abs(mantissa)))
        radius = self._radii.get(exponent)
        if radius is None:
            radius = self._radii[exponent] = scaled(5, exponent - 1)
        return Printed(value, radius)

    def _value(self, text: str) -> Printed:
        printed = self._cache.get(text)
        if printed is None:
            printed = self.number(text, self.digits)
            if len(self._cache) < _CACHE_SIZE:
                self._cache[text] = printed
        return printed

    def find_column(self, name: str) -> int | None:
        return self.columns.find(name, self._last_column + 1)

    def column(self, name: str) -> int:
        index = self.find_column(name)
        if index is None:
            raise self.unknown("column", name, self.columns)
        self._last_column = index
        return index

    def row(self, name: str, place: int) -> int | None:
        """The row that is listed at `place`; None for one that constrains nothing."""
        index = self.rows.find(name, place)
        made_up = place < len(self.rows.names) and _MADE_UP_ROW.fullmatch(self.rows.names[place])
        if made_up and index is None and _MADE_UP_ROW.fullmatch(name):
            return place
        problem = self.problem
        if index is None and name != problem.objective_name and name not in problem.free_rows:
            raise self.unknown("row", name, self.rows)
        return index

    def unknown(self, what: str, name: str, known: Names) -> InputError:
        similar = [other for other in known.names if other.casefold() == name.casefold()]
        hint = "is this the answer to another problem?"
        if similar:
            hint = f"letter case counts, and it has {quoted(similar[0])}"
        elif _UNDECODED.search(name) or any(map(_UNDECODED.search, known.names)):
            hint = "save both files as UTF-8"
        return self.error(f"the problem has no {what} {quoted(name)}: {hint}")

    def require_size(self, what: str, count: str, expected: int) -> None:
        if count != str(expected):
            raise self.error(
                f"the answer has {count[:20]} {what}, but the problem has {expected}: "
                "is this the answer to another problem?"
            )

    def put(self, index: int, text: str) -> None:
        if self.status not in _WITH_POINT:
            return
        self.put_printed(index, self._value(text))

    def put_printed(self, index: int, printed: Printed) -> None:
        if self.values[index] is not None:
            raise self.error(f"column {quoted(self.columns.names[index])} is given twice")
        self.values[index] = printed

    def put_objective(self, text: str, digits: int | None) -> None:
        if self.status in _WITH_POINT:
            self.objective = self.number(text, digits)

    def put_dual(self, index: int | None, text: str) -> None:
        if index is not None and self._has_prices and self.status in _WITH_POINT:
            self._duals[index] = self._value(text)

    def put_reduced_cost(self, index: int, text: str) -> None:
        if self._has_prices and self.status in _WITH_POINT:
            self._reduced_costs[index] = self._value(text)

    def require_all_columns(self) -> None:
        """For the formats that list every column."""
        if self.status in _WITH_POINT and None in self.values:
            name = self.columns.names[self.values.index(None)]
            raise self.error(
                f"column {quoted(name)} has no value: "
                "the file is truncated, or is the answer to another problem"
            )

    def answer(self, has_point: bool = True) -> Answer:
        answer = Answer(
            self.status,
            solver=self.solver,
            status_text=self.status_text,
            warnings=tuple(self.warnings),
            maximize=self.maximize,
        )
        if self.status is Status.OPTIMAL and not has_point:
            raise self.error("the answer says optimal, but gives no point")
        if not has_point or self.status not in _WITH_POINT:
            return answer
        zero = Printed(ZERO)
        priced = self._has_prices and self.status is not Status.STOPPED
        return answer._replace(
            point=_vector([value or zero for value in self.values]),
            objective=self.objective,
            duals=_vector(self._duals) if priced and self._duals else None,
            reduced_costs=_vector(self._reduced_costs) if priced else None,
            gap=self.gap,
            bound=self.bound,
            digits=self.digits,
            omitted=self.values.count(None),
        )


def _vector(numbers: list[Printed | None]) -> Vector | None:
    """None unless every number is there."""
    present = [number for number in numbers if number is not None]
    if len(present) < len(numbers):
        return None
    return Vector([number.value for number in present], [number.radius for number in present])
