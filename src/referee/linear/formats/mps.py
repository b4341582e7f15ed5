"""The reader of free and fixed MPS."""

import re
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder
from referee.linear.formats.headings import (
    GENERAL_SECTIONS,
    MPS_SECTIONS,
    PREAMBLE,
    QUADRATIC_SECTIONS,
    ROW_SECTIONS,
)
from referee.linear.formats.mps_bounds import Bounds
from referee.linear.formats.mps_extensions import Extensions
from referee.linear.formats.mps_matrix import Matrix
from referee.linear.numbers import quoted
from referee.linear.problem import ZERO, Row
from referee.verdict import InputError

if TYPE_CHECKING:
    from referee.linear.bulk import Bulk
    from referee.linear.formats.mps_general import General

_SENSES: Final = {
    **dict.fromkeys(("MAX", "MAXIMIZE", "MAXIMISE"), True),
    **dict.fromkeys(("MIN", "MINIMIZE", "MINIMISE"), False),
}
_BLANKS: Final = re.compile(r"  ++")
_NEVER_FIXED: Final = GENERAL_SECTIONS | {"OBJSENSE", "OBJNAME", "SOS"}
_FIXED_FIELDS: Final = ((1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61))
_FIXED_GAPS: Final = ((0, 1), (3, 4), (12, 14), (22, 24), (36, 39), (47, 49))


class _Fields(Enum):
    FREE = "separated by blanks"
    FIXED = "in the fixed columns"
    WIDE = "separated by two blanks or more, as CPLEX writes long names that hold a space"


def read_mps(new_builder: Callable[[], Builder]) -> Builder:
    """Tries each way to tell the fields apart. The error is that of the one that got furthest."""
    errors: list[InputError] = []
    for fields in _Fields:
        builder = new_builder()
        try:
            if not _Reader(builder, fields).read(builder.positions is None):
                builder = new_builder()
                _Reader(builder, fields).read(False)
        except InputError as error:
            if error.line is None:
                raise
            errors.append(error.with_traceback(None))
        else:
            return builder
        if fields is _Fields.FIXED and Corner.CPLEX_MPS not in builder.problem.corners:
            break
    raise max(errors, key=lambda error: error.line or 0)


class _Reader:
    def __init__(self, builder: Builder, fields: _Fields) -> None:
        self.builder = builder
        self.fields = fields
        self.matrix = Matrix(builder)
        self.bounds = Bounds(builder)
        self.extensions = Extensions(builder, self.matrix)
        self.general: General | None = None
        self.bulk: Bulk | None = None
        self.section = ""
        self.in_free_columns = False
        self.in_free_bounds = False
        self.sense_given = False
        self.sense_comment = 0
        self.first_sets: dict[str, str] = {}
        self.sides: dict[str, mpq | float] = {}
        self.ranges: dict[str, mpq | float] = {}

    def read(self, in_bulk: bool) -> bool:
        """False if reading in bulk met what only the reading line by line handles."""
        builder = self.builder
        for block in builder.source.blocks():
            if in_bulk and self.in_free_columns and builder.line >= builder.bulk_from:
                block = self._after_bulk(block)
            for line in block.removesuffix("\n").split("\n") if block else []:
                builder.line += 1
                self._line(line)
            if self.bulk is not None and self.matrix.packed is None:
                return False
        if self.section not in ("ENDATA", "TRAILER"):
            raise builder.error("the file ends without ENDATA: it is truncated")
        return self.bulk is None or self.bulk.finish()

    def _after_bulk(self, block: str) -> str:
        from referee.linear.bulk import Bulk

        builder, matrix, above = self.builder, self.matrix, self.builder.line
        if matrix.packed is None:
            return block
        if self.bulk is None:
            self.bulk = Bulk({name: row.place for name, row in matrix.rows.items()}, matrix.packed)

        def read_line(place: int, line: str) -> int:
            builder.line = above + place + 1
            matrix.entries(line.split())
            return matrix.column

        count, length = self.bulk.read(block, read_line)
        builder.line = above + count
        return block[length:]

    def _line(self, line: str) -> None:
        fields = line.split()
        if not fields:
            return
        indented = line[0].isspace()
        if self.in_free_columns and indented and len(fields) > 2:
            self.matrix.entries(fields)
        elif self.in_free_bounds and indented and len(fields) > 2:
            self.bounds.card(fields)
        elif line.startswith("*"):
            self._comment(line)
        elif self._is_heading(fields, indented):
            self._heading(fields[0].upper(), line.strip()[len(fields[0]) :].strip())
        elif self.section in ("ENDATA", "TRAILER"):
            if self.section == "ENDATA":
                self.builder.warn("the text after ENDATA is not part of the problem")
            self.section = "TRAILER"
        elif len(fields) == 1 and not indented and not self.section.startswith("OBJ"):
            raise self.builder.error(f"{quoted(fields[0])} is not a section that can be read")
        else:
            if self.fields is _Fields.WIDE:
                # A type stands in the second column, and one blank may follow it.
                typed = line.split(None, 1) if line[1:2] != " " else [line.strip()]
                fields = [*typed[:-1], *_BLANKS.split(typed[-1].rstrip())]
            elif self.fields is _Fields.FIXED and self.section not in _NEVER_FIXED:
                fields = self._fixed_fields(line)
            self._card(fields, indented)

    def _is_heading(self, fields: list[str], indented: bool) -> bool:
        word = fields[0].upper()
        if word not in MPS_SECTIONS:
            return False
        if word == "NAME" and not self.section:
            return True
        if indented:
            return (
                len(fields) == 1
                and self.section != "OBJNAME"
                and fields[0] not in self.builder.places
            )
        # An unindented entry may well belong to a set that is called RHS.
        return len(fields) < 3 or word not in ("RHS", "RANGES")

    def _comment(self, line: str) -> None:
        if line.upper().startswith("*SENSE:") and not self.section:
            self.builder.meet(Corner.PULP_FILE)
            if line.upper().startswith("*SENSE:MAX"):
                self.sense_comment = self.builder.line
        elif line.startswith("* ENCODING=") and not self.section:
            self.builder.meet(Corner.CPLEX_MPS)

    def _fixed_fields(self, line: str) -> list[str]:
        for start in (14, 39):
            if line[start : start + 1] == "$":
                line = line[:start]
        if any(line[start:end].strip() for start, end in _FIXED_GAPS) or line[61:72].strip():
            raise self.builder.error("the fields are not in the columns of fixed MPS")
        fields = [line[start:end].strip() for start, end in _FIXED_FIELDS]
        if self.section == "COLUMNS" and not fields[1]:
            fields[1] = self.matrix.column_name
        return [field for field in fields if field]

    def _heading(self, word: str, rest: str) -> None:
        builder = self.builder
        if self.section in ("ENDATA", "TRAILER"):
            raise builder.error(f"a section {word} follows ENDATA")
        if word not in PREAMBLE:
            self.matrix.close_rows()
        elif self.matrix.closed and (word in ROW_SECTIONS or word == "OBJNAME"):
            raise builder.error(f"{word} must come before COLUMNS")
        if word == "NAME" and self.section == "OBJSENSE":
            builder.meet(Corner.PULP_FILE)
        self.section = "OBJSENSE" if word == "OBJSENS" else word
        self.in_free_columns = word == "COLUMNS" and self.fields is _Fields.FREE
        self.in_free_bounds = word == "BOUNDS" and self.fields is _Fields.FREE
        if word == "NAME":
            builder.problem.name = rest
        elif word in QUADRATIC_SECTIONS:
            self.extensions.open_quadratic(word, rest)
        elif word == "ENDATA":
            self._finish()
        elif rest and self.section == "OBJSENSE":
            self._set_sense(rest, Corner.INLINE_OBJSENSE)
        elif rest and word == "OBJNAME":
            self.matrix.name_objective([rest])

    def _card(self, fields: list[str], indented: bool) -> None:
        handler = self._handler()
        try:
            handler(fields)
        except InputError:
            if indented or not (fields[0].isalpha() and fields[0].isupper() and fields[0][4:]):
                raise
            raise self.builder.error(
                f"{quoted(fields[0])} is not a section that can be read"
            ) from None

    def _handler(self) -> Callable[[list[str]], None]:
        section = self.section
        if section in ROW_SECTIONS:
            return self.matrix.declare_row
        if section == "COLUMNS":
            return self.matrix.entries
        if section in ("RHS", "RANGES"):
            return self._sides
        if section == "BOUNDS":
            return self.bounds.card
        if section in QUADRATIC_SECTIONS:
            return self.extensions.product
        if section == "SOS":
            return self.extensions.sos
        if section == "INDICATORS":
            return self.extensions.indicator
        if section in GENERAL_SECTIONS:
            from referee.linear.formats import mps_general

            if self.general is None:
                self.general = mps_general.General(self.builder)
            return self.general.handler(section)
        if section == "OBJSENSE":
            return self._sense
        if section == "OBJNAME":
            return self.matrix.name_objective
        raise self.builder.error("expected a section such as ROWS: this is not an MPS file")

    def _sense(self, fields: list[str]) -> None:
        self._set_sense(" ".join(fields), Corner.OBJSENSE)

    def _set_sense(self, word: str, corner: Corner) -> None:
        maximize = _SENSES.get(word.upper())
        if maximize is None or self.sense_given:
            raise self.builder.error("OBJSENSE takes one word, MAX or MIN")
        self.sense_given = True
        self.builder.problem.maximize = maximize and not self.builder.meet(corner)

    def _sides(self, fields: list[str]) -> None:
        builder = self.builder
        fields = self.matrix.without_comment(fields)
        if not 2 <= len(fields) <= 5:
            raise builder.error("expected a set's name, then one or two pairs of row and value")
        named = len(fields) % 2
        group = fields[0] if named else ""
        counts = self.first_sets.setdefault(self.section, group) == group
        counts = counts or builder.meet(Corner.SECOND_SET)
        values = self.sides if self.section == "RHS" else self.ranges
        for k in range(named, len(fields), 2):
            declared = self.matrix.declared(fields[k])
            name = declared.row.name
            is_constant = name == self.matrix.objective
            value = builder.number(fields[k + 1]) if is_constant else builder.limit(fields[k + 1])
            if not counts or (name in values and builder.meet(Corner.REPEATED_VALUE)):
                continue
            values[name] = value
            self.matrix.mark(declared)
            if is_constant and self.section == "RHS":
                added = value != 0 and builder.meet(Corner.OBJECTIVE_RHS)
                builder.problem.constant = value if added else -value

    def _finish(self) -> None:
        builder = self.builder
        end = builder.line
        if self.sense_comment and not self.sense_given:
            builder.line = self.sense_comment
            builder.problem.maximize = builder.meet(Corner.SENSE_COMMENT)
        for declared in self.matrix.rows.values():
            if declared.kind != "N":
                builder.line = declared.row.line
                self._set_sides(declared.row, declared.kind)
        self.bounds.finish(self.matrix.marked)
        self.matrix.set_objectives(self.sides)
        builder.add_converses()
        if self.general is not None:
            self.general.finish()
        builder.line = end

    def _set_sides(self, row: Row, kind: str) -> None:
        builder = self.builder
        side = self.sides.get(row.name, ZERO)
        if kind != "L":
            row.lower = builder.lower(side)
        if kind != "G":
            row.upper = builder.upper(side)
        width = self.ranges.get(row.name)
        if width is None or isinstance(side, float):
            return
        if kind == "G" or (kind == "E" and width > 0):
            row.upper = None if isinstance(width, float) else side + abs(width)
        else:
            row.lower = None if isinstance(width, float) else side - abs(width)
