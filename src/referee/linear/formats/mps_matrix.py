"""The ROWS and COLUMNS sections of MPS, where nearly all of a large file is."""

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import CACHE_SIZE, Builder
from referee.linear.numbers import quoted, split_decimal
from referee.linear.problem import ZERO, PackedTerms, Row, pack


class Matrix:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.kinds: dict[str, str] = {}
        self.rows: dict[str, Row] = {}
        self.objective = ""
        self.closed = False
        self.column_name = ""
        self.marked: set[int] = set()
        self._named_objective = ""
        self._free_rows: dict[str, int] = {}
        self._column = -1
        self._revisited = False
        self._in_integers = False
        self._costed: set[int] = set()
        self._packed: dict[str, int] = {}

    def name_objective(self, fields: list[str]) -> None:
        self._named_objective = " ".join(fields)
        if self.builder.meet(Corner.OBJNAME):
            self._named_objective = ""

    def declare_row(self, fields: list[str]) -> None:
        builder = self.builder
        kind = fields[0].upper()
        if len(fields) < 2 or (len(fields) > 2 and not fields[2].startswith("$")):
            raise builder.error("expected a row's type and its name")
        if kind not in ("N", "L", "G", "E"):
            raise builder.error(f"{quoted(fields[0])} is not a row type: N, L, G or E")
        name = fields[1]
        if name in self.kinds:
            raise builder.error(f"row {quoted(name)} is declared twice")
        self.kinds[name] = kind
        if kind == "N":
            self._free_rows[name] = len(self.rows)
            return
        row = Row(name, {}, line=builder.line)
        row.packed = PackedTerms()
        self.rows[name] = row
        builder.problem.rows.append(row)

    def close_rows(self) -> None:
        """Choose the objective, now that all rows are known."""
        if self.closed:
            return
        self.closed = True
        problem = self.builder.problem
        if not self.kinds:
            raise self.builder.error("no ROWS section declares a row before this line")
        self.objective = self._named_objective or next(iter(self._free_rows), "")
        if not self.objective:
            return
        if self.objective not in self._free_rows:
            raise self.builder.error(f"OBJNAME {quoted(self.objective)} is not an N row")
        problem.objective_name = self.objective
        problem.objective_place = self._free_rows[self.objective]
        problem.free_rows = [name for name in self._free_rows if name != self.objective]

    def require_row(self, name: str) -> None:
        if name not in self.kinds:
            raise self.builder.error(f"there is no row {quoted(name)}")

    def without_comment(self, fields: list[str]) -> list[str]:
        """A dollar sign where a row's name is due starts a comment."""
        for k in range(2, len(fields)):
            if fields[k].startswith("$") and fields[k] not in self.kinds:
                return fields[:k]
        return fields

    def entries(self, fields: list[str]) -> None:
        if len(fields) != 3:
            fields = self.without_comment(fields)
            if len(fields) != 3 and len(fields) != 5:
                raise self.builder.error("expected a column, then one or two rows with values")
        row = self.rows.get(fields[1])
        if row is None and fields[1] not in self.kinds and self._marker(fields):
            return
        if fields[0] != self.column_name:
            self._open_column(fields[0])
        self._entry(row, fields[1], fields[2])
        if len(fields) == 5:
            self._entry(self.rows.get(fields[3]), fields[3], fields[4])

    def _marker(self, fields: list[str]) -> bool:
        if fields[1].strip("'\"").upper() != "MARKER":
            return False
        kind = fields[2].strip("'\"").upper()
        if kind not in ("INTORG", "INTEND") or len(fields) != 3:
            raise self.builder.error(f"the marker {quoted(kind)} cannot be read")
        self._in_integers = kind == "INTORG"
        return True

    def _open_column(self, name: str) -> None:
        builder = self.builder
        count = len(builder.places)
        self.column_name = name
        self._column = builder.declare_column(name)
        self._revisited = self._column < count
        if self._revisited:
            builder.meet(Corner.SPLIT_COLUMN)
        if self._in_integers:
            builder.problem.columns[self._column].integer = True
            self.marked.add(self._column)

    def _entry(self, row: Row | None, name: str, text: str) -> None:
        if row is None:
            self.require_row(name)
            value = self.builder.number(text)
            if name == self.objective:
                self._add_cost(value)
            return
        terms = row.packed
        if terms is not None and not self._revisited and terms.last_column < self._column:
            packed = self._packed.get(text)
            if packed is None:
                packed = self._pack(text)
            if packed is not None:
                terms.append(self._column, packed)
                return
        self._add_term(row, self.builder.number(text))

    def _pack(self, text: str) -> int | None:
        """None for any number that needs a closer look."""
        parts = split_decimal(text, self.builder.max_exponent)
        if parts is None or "D" in text or "d" in text:
            return None
        packed = pack(parts[0], parts[1])
        if packed is None or (parts[1] <= -9 and 0 < abs(parts[0]) <= 10 ** (-9 - parts[1])):
            return None
        if len(self._packed) < CACHE_SIZE:
            self._packed[text] = packed
        return packed

    def _add_cost(self, value: mpq) -> None:
        column = self.builder.problem.columns[self._column]
        if self._column not in self._costed:
            self._costed.add(self._column)
            column.cost = value
        elif not self.builder.meet(Corner.REPEATED_COEFFICIENT):
            column.cost += value

    def _add_term(self, row: Row, value: mpq) -> None:
        terms = row.terms
        if self._column in terms and self.builder.meet(Corner.REPEATED_COEFFICIENT):
            return
        if not self.builder.drops(value):
            terms[self._column] = terms.get(self._column, ZERO) + value
