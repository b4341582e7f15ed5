"""The ROWS and COLUMNS sections of MPS, where nearly all of a large file is."""

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import TINY_PLACES, Builder
from referee.linear.numbers import looks_numeric, quoted, scaled, short_decimal, split_decimal
from referee.linear.packed import PLACES, POWERS, PackedMatrix
from referee.linear.positions import Part
from referee.linear.problem import ZERO, Objective, Row


class Declared:
    """A line of ROWS. `place` is its row in the matrix, or -1 for an N row."""

    __slots__ = ("kind", "last_column", "place", "row")

    def __init__(self, kind: str, row: Row, place: int) -> None:
        self.kind = kind
        self.row = row
        self.place = place
        self.last_column = -1


class Matrix:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.rows: dict[str, Declared] = {}
        self.objective = ""
        self.closed = False
        self.column_name = ""
        self.marked: list[int] = []
        self._named_objective = ""
        self._free_rows: dict[str, int] = {}
        self._objectives: dict[str, Objective] = {}
        """The N rows that have a priority and a weight."""
        self.column = -1
        self._marker_line = 0
        self._in_integers = False
        # None once the file has shown something that the packed form cannot hold.
        self.packed: PackedMatrix | None = PackedMatrix()

    def name_objective(self, fields: list[str]) -> None:
        self._named_objective = " ".join(fields)
        if self.builder.meet(Corner.OBJNAME):
            self._named_objective = ""

    def declare_row(self, fields: list[str]) -> None:
        builder = self.builder
        kind = fields[0].upper()
        if kind == "N" and len(fields) == 6 and all(map(looks_numeric, fields[2:])):
            priority, weight = builder.number(fields[2]), builder.number(fields[3])
            self._objectives[fields[1]] = Objective(fields[1], {}, ZERO, priority, weight)
        elif len(fields) < 2 or (len(fields) > 2 and not fields[2].startswith("$")):
            raise builder.error("expected a row's type and its name")
        if kind not in ("N", "L", "G", "E"):
            raise builder.error(f"{quoted(fields[0])} is not a row type: N, L, G or E")
        name = fields[1]
        if name in self.rows:
            raise builder.error(f"row {quoted(name)} is declared twice")
        row = Row(name, {}, line=builder.line)
        if kind == "N":
            self._free_rows[name] = len(builder.problem.rows)
        else:
            assert self.packed is not None
            row.packed, row.place = self.packed, self.packed.add_row()
            builder.problem.rows.append(row)
            builder.mark(Part.ROW, row.place)
        self.rows[name] = Declared(kind, row, -1 if kind == "N" else row.place)

    def close_rows(self) -> None:
        """Choose the objective, now that all rows are known."""
        if self.closed:
            return
        self.closed = True
        problem = self.builder.problem
        if not self.rows:
            raise self.builder.error("no ROWS section declares a row before this line")
        self.objective = self._named_objective or next(iter(self._free_rows), "")
        if not self.objective:
            return
        if self.objective not in self._free_rows:
            raise self.builder.error(f"OBJNAME {quoted(self.objective)} is not an N row")
        problem.objective_name = self.objective
        problem.objective_place = self._free_rows[self.objective]
        problem.free_rows = [name for name in self._free_rows if name != self.objective]

    def set_objectives(self, sides: dict[str, mpq | float]) -> None:
        objectives = []
        for name, objective in self._objectives.items():
            side = sides.get(name, ZERO)
            if isinstance(side, float):
                raise self.builder.error(f"the constant of {quoted(name)} is infinite")
            objectives.append(objective._replace(constant=-side))
        if objectives:
            from referee.linear.general import set_objectives

            problem = self.builder.problem
            set_objectives(problem, objectives)
            # Where CPLEX maximises, it negates the first objective and not the others.
            if Corner.CPLEX_MPS in problem.corners and not problem.later_objectives:
                problem.later_objectives = list(self._objectives)[1:]

    def mark(self, declared: Declared) -> None:
        if declared.place >= 0:
            self.builder.mark(Part.ROW, declared.place)
        elif declared.row.name == self.objective or declared.row.name in self._objectives:
            self.builder.mark(Part.OBJECTIVE, 0)

    def declared(self, name: str) -> Declared:
        declared = self.rows.get(name)
        if declared is None:
            raise self.builder.error(f"there is no row {quoted(name)}")
        return declared

    def without_comment(self, fields: list[str]) -> list[str]:
        """A dollar sign where a row's name is due starts a comment."""
        for k in range(2, len(fields)):
            if fields[k].startswith("$") and fields[k] not in self.rows:
                return fields[:k]
        return fields

    def entries(self, fields: list[str]) -> None:
        if len(fields) != 3:
            fields = self.without_comment(fields)
            if len(fields) != 3 and len(fields) != 5:
                raise self.builder.error("expected a column, then one or two rows with values")
        declared = self.rows.get(fields[1])
        if declared is None and self._marker(fields):
            return
        if fields[0] != self.column_name:
            self._open_column(fields[0])
        self._entry(self.declared(fields[1]) if declared is None else declared, fields[2])
        if len(fields) == 5:
            self._entry(self.declared(fields[3]), fields[4])

    def _marker(self, fields: list[str]) -> bool:
        if fields[1].strip("'\"").upper() != "MARKER":
            return False
        kind = fields[2].strip("'\"").upper()
        if kind not in ("INTORG", "INTEND") or len(fields) != 3:
            raise self.builder.error(f"the marker {quoted(kind)} cannot be read")
        self._in_integers = kind == "INTORG"
        self._marker_line = self.builder.line
        return True

    def _open_column(self, name: str) -> None:
        builder = self.builder
        count = len(builder.places)
        self.column_name = name
        self.column = builder.declare_column(name)
        if self.column < count:
            builder.meet(Corner.SPLIT_COLUMN)
            self.packed = None
        if self._in_integers:
            builder.problem.columns[self.column].integer = True
            self.marked.append(self.column)
            builder.mark_lines(Part.INTEGER, self.column, self._marker_line, self._marker_line)
            builder.mark(Part.INTEGER, self.column)

    def _entry(self, declared: Declared, text: str) -> None:
        if self.builder.positions is not None:
            self.mark(declared)
        if declared.place < 0:
            self._add_cost(declared.row.name, self.builder.number(text))
            return
        if self.packed is not None and declared.last_column < self.column:
            declared.last_column = self.column
            mantissa, places = short_decimal(text)
            if places < 0:
                mantissa, places = self._long_decimal(text)
            if places >= 0 and not self._drops(mantissa, places):
                self.packed.append(declared.place, self.column, mantissa, places)
                return
        self.packed = None
        self._add_term(declared.row, self.builder.number(text))

    def _long_decimal(self, text: str) -> tuple[int, int]:
        """As `short_decimal`, for the other numbers that the packed form holds."""
        parts = split_decimal(text, self.builder.max_exponent)
        if parts is None or "D" in text or "d" in text or abs(parts[1]) >= PLACES:
            return 0, -1
        mantissa, exponent = parts
        return (mantissa * POWERS[exponent], 0) if exponent > 0 else (mantissa, -exponent)

    def _drops(self, mantissa: int, places: int) -> bool:
        if places < TINY_PLACES or abs(mantissa) > POWERS[places - TINY_PLACES]:
            return False
        return self.builder.drops(scaled(mantissa, -places))

    def _add_cost(self, row: str, value: mpq) -> None:
        if row in self._objectives:
            terms = self._objectives[row].terms
            terms[self.column] = terms.get(self.column, ZERO) + value
        if row != self.objective:
            return
        column = self.builder.problem.columns[self.column]
        if not column.cost:
            column.cost = value
        elif not self.builder.meet(Corner.REPEATED_COEFFICIENT):
            column.cost = value if self.builder.meet(Corner.REPEATED_COST) else column.cost + value

    def _add_term(self, row: Row, value: mpq) -> None:
        terms = row.terms
        if self.column in terms and self.builder.meet(Corner.REPEATED_COEFFICIENT):
            return
        if not self.builder.drops(value):
            terms[self.column] = terms.get(self.column, ZERO) + value
