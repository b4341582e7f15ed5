"""The BOUNDS section of MPS, and the bounds that a column has by default."""

from typing import Final

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder
from referee.linear.numbers import quoted
from referee.linear.positions import Part
from referee.linear.problem import ONE, ZERO, Column

_SETS_LOWER: Final = frozenset({"LO", "LI", "MI", "FX", "FR", "BV"})
_SETS_UPPER: Final = frozenset({"UP", "UI", "PL", "FX", "FR", "BV", "SC", "SI"})
_MAKES_INTEGER: Final = frozenset({"BV", "LI", "UI", "SI"})
_NEEDS_VALUE: Final = frozenset({"LO", "LI", "UP", "UI", "FX"})


class Bounds:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._first_set: str | None = None
        # The line that set each column's bound.
        self._lower_lines: dict[int, int] = {}
        self._upper_lines: dict[int, int] = {}
        self._binaries: set[int] = set()

    def card(self, fields: list[str]) -> None:
        builder = self.builder
        kind = fields[0].upper()
        if kind not in _SETS_LOWER and kind not in _SETS_UPPER:
            raise builder.error(f"{quoted(fields[0])} is not a type of bound")
        group, name, text = self._parts(kind, fields)
        index = builder.known_column(name)
        value = builder.limit(text) if text else None
        if self._first_set is None:
            self._first_set = group
        if group != self._first_set and not builder.meet(Corner.SECOND_SET):
            return
        column = builder.problem.columns[index]
        sets_lower, sets_upper = kind in _SETS_LOWER, kind in _SETS_UPPER
        has_lower, has_upper = index in self._lower_lines, index in self._upper_lines
        if kind == "BV" and (has_lower or has_upper) and builder.meet(Corner.BINARY_AFTER_BOUND):
            column.lower = max(ZERO, ZERO if column.lower is None else column.lower)
            column.upper = min(ONE, ONE if column.upper is None else column.upper)
        elif ((sets_lower and has_lower) or (sets_upper and has_upper)) and builder.meet(
            Corner.REPEATED_VALUE
        ):
            return
        else:
            if kind == "LO" and index in self._binaries and builder.meet(Corner.LOWER_AFTER_BINARY):
                column.upper = None
            self._apply(kind, column, value)
        self._record(kind, index)

    def _record(self, kind: str, index: int) -> None:
        builder = self.builder
        if kind in _SETS_LOWER:
            self._lower_lines[index] = builder.line
            builder.mark(Part.LOWER, index)
        if kind in _SETS_UPPER:
            self._upper_lines[index] = builder.line
            builder.mark(Part.UPPER, index)
        if kind in _MAKES_INTEGER:
            builder.problem.columns[index].integer = True
            builder.mark(Part.INTEGER, index)
        if kind == "BV":
            self._binaries.add(index)
        elif kind in ("SC", "SI"):
            builder.mark(Part.SEMICONTINUOUS, index)

    def _parts(self, kind: str, fields: list[str]) -> tuple[str, str, str]:
        """The set, the column and the value, of which the first and the last may be missing."""
        places = self.builder.places
        if len(fields) == 4 or (len(fields) > 4 and fields[4].startswith("$")):
            return fields[1], fields[2], fields[3]
        if len(fields) == 3:
            if kind not in _NEEDS_VALUE and (fields[2] in places or fields[1] not in places):
                return fields[1], fields[2], ""
            if fields[1] in places:
                return "", fields[1], fields[2]
        if len(fields) == 2 and kind not in _NEEDS_VALUE:
            return "", fields[1], ""
        raise self.builder.error("expected a bound's type, set, column and value")

    def _apply(self, kind: str, column: Column, value: mpq | float | None) -> None:
        builder = self.builder
        if kind == "BV":
            column.lower, column.upper = ZERO, ONE
        elif kind in ("SC", "SI"):
            column.semicontinuous = True
            if value:
                column.upper = builder.upper(value)
            else:
                column.upper = ZERO if builder.meet(Corner.ZERO_SEMICONTINUOUS) else None
            if kind == "SC" and column.integer and builder.meet(Corner.MARKER_SEMICONTINUOUS):
                column.integer = False
        else:
            given = value if kind in _NEEDS_VALUE else None
            if kind in _SETS_LOWER:
                column.lower = None if given is None else builder.lower(given)
            if kind in _SETS_UPPER:
                column.upper = None if given is None else builder.upper(given)

    def finish(self, marked: list[int]) -> None:
        """Settle the bounds that no card set. The `marked` columns stood between markers."""
        builder = self.builder
        columns = builder.problem.columns
        for index, line in self._upper_lines.items():
            column = columns[index]
            if index not in self._lower_lines and column.upper is not None and column.upper < 0:
                builder.line = line
                if builder.meet(Corner.NEGATIVE_UPPER):
                    column.lower = None
        for index in marked:
            if index in self._upper_lines:
                continue
            if index in self._lower_lines:
                builder.line = self._lower_lines[index]
                binary = builder.meet(Corner.MARKER_LOWER_ONLY)
            else:
                binary = not builder.meet(Corner.MARKER_NO_BOUNDS)
            if binary:
                columns[index].upper = ONE
