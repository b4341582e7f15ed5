"""The quadratic, SOS and INDICATORS sections of MPS."""

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder, add_product
from referee.linear.formats.mps_matrix import Declared, Matrix
from referee.linear.numbers import looks_numeric, quoted
from referee.linear.problem import Products, Row, Sos


class Extensions:
    def __init__(self, builder: Builder, matrix: Matrix) -> None:
        self.builder = builder
        self.matrix = matrix
        self._section = ""
        self._products: Products = {}
        self._owner: Declared | None = None

    def open_quadratic(self, section: str, name: str) -> None:
        self._section = section
        self._owner = self.matrix.rows.get(name or self.matrix.objective)
        if section != "QCMATRIX" and name in ("", self.matrix.objective):
            self._products = self.builder.problem.products
            return
        row = self._constraint(name)
        self._products = row.products or {}
        row.products = self._products

    def product(self, fields: list[str]) -> None:
        """QCMATRIX lists Q of x'Qx, QMATRIX lists Q of x'Qx/2, and the others half of that Q."""
        builder = self.builder
        if len(fields) not in (3, 5):
            raise builder.error("expected two columns and a value")
        if self._owner is not None:
            self.matrix.mark(self._owner)
        i = builder.known_column(fields[0])
        for k in range(1, len(fields), 2):
            j, value = builder.known_column(fields[k]), builder.number(fields[k + 1])
            triangle = self._section in ("QUADOBJ", "QSECTION")
            if triangle and (min(i, j), max(i, j)) in self._products:
                builder.meet(Corner.REPEATED_TERM)
            halved = self._section == "QMATRIX" or (triangle and i == j)
            add_product(self._products, i, j, value / 2 if halved else value)

    def sos(self, fields: list[str]) -> None:
        builder = self.builder
        sets = builder.problem.sos
        is_member = len(fields) == 2 and fields[0] in builder.places and looks_numeric(fields[1])
        if fields[0].upper() in ("S1", "S2") and not (sets and is_member):
            names = fields[2:] if len(fields) > 2 and fields[1].upper() == "SOS" else fields[1:]
            name = names[0] if names else f"s{len(sets) + 1}"
            sets.append(Sos(name, int(fields[0][1]), {}, builder.line))
            return
        if not sets:
            raise builder.error("expected S1 or S2 to open a set")
        members = sets[-1].weights
        if len(fields) == 3 and fields[0] == sets[-1].name:
            fields = fields[1:]
        elif len(fields) == 1 and fields[0] not in builder.places:
            fields = fields[0].rsplit(":", 1)
        if len(fields) > 2:
            raise builder.error("expected a set's member and its weight")
        weight = builder.number(fields[1]) if len(fields) == 2 else mpq(len(members) + 1)
        builder.add_member(sets[-1], builder.known_column(fields[0]), weight)

    def indicator(self, fields: list[str]) -> None:
        builder = self.builder
        if len(fields) != 4 or fields[0].upper() not in ("IF", "FF"):
            raise builder.error("expected IF or FF, a row, a column and 0 or 1")
        row, column = self._constraint(fields[1]), builder.known_column(fields[2])
        builder.set_indicator(row, column, builder.number(fields[3]))
        if fields[0].upper() == "FF":
            builder.equivalences.append(row)
        self.matrix.mark(self.matrix.declared(fields[1]))

    def _constraint(self, name: str) -> Row:
        declared = self.matrix.rows.get(name)
        if declared is None or declared.kind == "N":
            raise self.builder.error(f"there is no constraint {quoted(name)}")
        return declared.row
