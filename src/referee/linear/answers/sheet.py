"""What the readers of answers share: a cursor over lines, and values matched to the problem."""

import re
from collections.abc import Iterator
from typing import Final

from gmpy2 import mpq

from referee.linear.answer import WITH_POINT, Answer, Printed, Status, Vector
from referee.linear.answers.implied import fill_implied
from referee.linear.answers.names import Names
from referee.linear.numbers import parse_number, quoted, scaled, split_decimal, why_no_number
from referee.linear.packed import POWERS
from referee.linear.problem import ZERO, Problem
from referee.source import Source
from referee.verdict import InputError

_CACHE_SIZE: Final = 1 << 12
# Each solver numbers the rows that an LP file leaves unnamed in its own way.
_MADE_UP_ROW: Final = re.compile(r"(?:[rRcC]|r\.|cons|HiGHS_R)\d+")
# These read the file that they solve, so a column that they leave out is 0, whatever its name.
_READING_FILES: Final = ("cbc", "glpk", "highs", "lp_solve", "scip")


class Sheet:
    """An answer being read. A reader fills it in, and ends with `answer`."""

    def __init__(self, source: Source, problem: Problem) -> None:
        self.source = source
        self.problem = problem
        self.columns = Names([column.name for column in problem.columns[: problem.own_columns()]])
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
        self.at_gap = False
        self.doubt = ""
        self.warnings: list[str] = []
        self.values: list[Printed | None] = [None] * problem.own_columns()
        self._reduced_costs: list[Printed | None] = [None] * len(problem.columns)
        self._duals: list[Printed | None] = [None] * len(problem.rows)
        self._has_prices = problem.is_plain_lp() and not problem.has_several_objectives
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
        return self.decimal(parts[0], parts[1], digits)

    def decimal(self, mantissa: int, exponent: int, digits: int | None) -> Printed:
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
        hint = known.why_unknown(name)
        if known is self.columns and self.rows.find(name) is not None:
            hint = "that is a row, and only the values of columns are read"
        return self.error(f"the problem has no {what} {quoted(name)}: {hint}")

    def require_size(self, what: str, count: str, expected: int) -> None:
        if count != str(expected):
            raise self.error(
                f"the answer has {count[:20]} {what}, but the problem has {expected}: "
                "is this the answer to another problem?"
            )

    def put(self, index: int, text: str) -> None:
        if self.status not in WITH_POINT:
            return
        self.put_printed(index, self._value(text))

    def put_printed(self, index: int, printed: Printed) -> None:
        if self.values[index] is not None:
            raise self.error(f"column {quoted(self.columns.names[index])} is given twice")
        self.values[index] = printed
        if index % 4096 == 0:
            self.source.deadline.check()

    def put_objective(self, text: str, digits: int | None) -> None:
        if self.status in WITH_POINT:
            self.objective = self.number(text, digits)

    def put_dual(self, index: int | None, text: str) -> None:
        if index is not None and self._has_prices and self.status in WITH_POINT:
            self._duals[index] = self._value(text)

    def put_reduced_cost(self, index: int, text: str) -> None:
        if self._has_prices and self.status in WITH_POINT:
            self._reduced_costs[index] = self._value(text)

    def claims_point(self) -> bool:
        return self.status in WITH_POINT

    def fill_implied(self) -> None:
        if self.solver in _READING_FILES or all(self.values):
            return
        if filled := fill_implied(self.problem, self.values):
            more = f" and {len(filled) - 1:,} more" if filled[1:] else ""
            self.warn(
                f"it lacks {quoted(filled[0])}{more}, which the writer of the problem added for "
                "a constant or a range; each takes the only value that it can"
            )

    def require_all_columns(self) -> None:
        """For the formats that list every column."""
        if not self.claims_point():
            return
        self.fill_implied()
        if not all(self.values):
            name = self.columns.names[self.values.index(None)]
            raise self.error(
                f"column {quoted(name)} has no value: "
                "the file is truncated, or is the answer to another problem"
            )

    def answer(self, has_point: bool = True, notes_omissions: bool = False) -> Answer:
        if self.status is Status.OPTIMAL and not has_point:
            raise self.error("the answer says optimal, but gives no point")
        answer = Answer(
            self.status, solver=self.solver, status_text=self.status_text, maximize=self.maximize
        )
        if has_point and self.claims_point():
            answer = self._with_point(answer, notes_omissions)
        return answer._replace(warnings=tuple(self.warnings))

    def _with_point(self, answer: Answer, notes_omissions: bool) -> Answer:
        self.fill_implied()
        listed = [value for value in self.values if value is not None]
        omitted, size = len(self.values) - len(listed), len(self.values)
        if omitted and notes_omissions:
            self.warn(f"{omitted:,} of the {size:,} columns are not listed, so are 0")
        if self.columns.respelled is not None:
            given, own = map(quoted, self.columns.respelled)
            self.warn(f"names that a writer changed are matched, such as {given} with {own}")
        if self.objective is not None and self.problem.has_several_objectives:
            self.objective = None
            self.warn("the printed objective is not checked: the problem has several")
        zero = Printed(ZERO)
        point = _vector([value or zero for value in self.values])
        assert point is not None
        if self.problem.additions:
            from referee.linear.general import completed

            point = completed(self.problem, point)
        priced = self._has_prices and self.status is not Status.STOPPED
        return answer._replace(
            point=point,
            objective=self.objective,
            duals=_vector(self._duals) if priced and self._duals else None,
            reduced_costs=_vector(self._reduced_costs) if priced else None,
            gap=self.gap,
            bound=self.bound,
            digits=self.digits,
            omitted=omitted,
            at_gap=self.at_gap,
            doubt=self.doubt,
        )


def _vector(numbers: list[Printed | None]) -> Vector | None:
    """None unless every number is there."""
    present = [number for number in numbers if number is not None]
    if len(present) < len(numbers):
        return None
    return Vector([number.value for number in present], [number.radius for number in present])
