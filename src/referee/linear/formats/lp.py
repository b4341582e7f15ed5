"""The reader of the CPLEX LP format."""

from typing import Final

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder, add_product
from referee.linear.formats.lp_tokens import Kind, Tokens
from referee.linear.numbers import quoted
from referee.linear.problem import ONE, ZERO, Problem, Products, Row, Sos, Terms
from referee.source import Source

_MIRRORED: Final = {"<=": ">=", ">=": "<=", "=": "="}


def read_lp(source: Source, departures: frozenset[Corner]) -> Problem:
    return _Reader(Builder(source, departures)).read()


class _Expression:
    def __init__(self) -> None:
        self.terms: Terms = {}
        self.products: Products = {}
        self.constant = ZERO


class _Reader:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.problem = builder.problem
        self.tokens = Tokens(builder)
        self.warned_of_unused = False
        # The line that set each column's bound, or declared it binary.
        self.lower_lines: dict[int, int] = {}
        self.upper_lines: dict[int, int] = {}
        self.binary_lines: dict[int, int] = {}

    def read(self) -> Problem:
        tokens, builder = self.tokens, self.builder
        first = tokens.take()
        if first.kind is not Kind.HEADING or first.text not in ("minimize", "maximize"):
            raise builder.error("expected Minimize or Maximize, as the CPLEX LP format begins")
        self.problem.maximize = first.text == "maximize"
        self._objective()
        while (heading := tokens.expect(Kind.HEADING)) != "end":
            while not tokens.at_section_end():
                self._statement(heading)
        if tokens.take().kind is not Kind.END:
            raise builder.error("the problem goes on after End")
        self._settle_bounds()
        self._name_rows()
        return self.problem

    def _statement(self, heading: str) -> None:
        if heading == "rows":
            self._row()
        elif heading == "bounds":
            self._bound()
        elif heading == "sos":
            self._sos()
        else:
            self._declaration(heading)

    def _label(self) -> str:
        if not self.tokens.at_label():
            return ""
        name = self.tokens.take().text
        self.tokens.take()
        return name

    def _column(self) -> int:
        return self.builder.declare_column(self.tokens.expect(Kind.NAME))

    def _number(self) -> mpq:
        return self.builder.number(self.tokens.expect(Kind.NUMBER))

    def _negative(self) -> bool:
        """Take any signs, and tell whether they make a minus."""
        negative = False
        while self.tokens.peek().text in ("+", "-"):
            negative ^= self.tokens.take().text == "-"
        return negative

    def _limit(self) -> mpq | float:
        sign = "-" if self._negative() else ""
        tokens = self.tokens
        text = tokens.take().text if tokens.at_limit() else tokens.expect(Kind.NUMBER)
        return self.builder.limit(sign + text)

    def _objective(self) -> None:
        problem = self.problem
        problem.objective_name = self._label() or problem.objective_name
        objective = self._expression(True)
        for index, cost in objective.terms.items():
            problem.columns[index].cost = cost
        problem.products = objective.products
        if objective.constant and not self.builder.meet(Corner.OBJECTIVE_CONSTANT):
            problem.constant = objective.constant

    def _expression(self, is_objective: bool) -> _Expression:
        tokens = self.tokens
        expression = _Expression()
        if tokens.at_section_end() or tokens.peek().kind is Kind.RELATION:
            return expression
        while True:
            sign = -ONE if self._negative() else ONE
            if tokens.skip("["):
                self._bracket(expression.products, sign, is_objective)
            else:
                self._term(expression, sign)
            if tokens.peek().text not in ("+", "-", "["):
                return expression

    def _term(self, expression: _Expression, coefficient: mpq) -> None:
        tokens = self.tokens
        if tokens.peek().kind is Kind.NUMBER:
            number = self._number()
            coefficient = number if coefficient > 0 else -number
            if not tokens.skip("*") and (tokens.peek().kind is not Kind.NAME or tokens.at_label()):
                expression.constant += coefficient
                return
        index = self._column()
        if tokens.peek().text in ("*", "^"):
            raise self.builder.error("a quadratic term must stand between [ and ]")
        if index in expression.terms:
            self.builder.meet(Corner.REPEATED_TERM)
            coefficient += expression.terms[index]
        expression.terms[index] = coefficient

    def _bracket(self, products: Products, factor: mpq, is_objective: bool) -> None:
        tokens = self.tokens
        inside: Products = {}
        while not tokens.skip("]"):
            if inside and tokens.peek().text not in ("+", "-"):
                tokens.expect(Kind.SYMBOL, "]")
            value = -ONE if self._negative() else ONE
            if tokens.peek().kind is Kind.NUMBER:
                value *= self._number()
                tokens.skip("*")
            i = j = self._column()
            if tokens.skip("^"):
                tokens.expect(Kind.NUMBER, "2")
            else:
                tokens.expect(Kind.SYMBOL, "*")
                j = self._column()
            add_product(inside, i, j, value)
        if tokens.skip("/"):
            tokens.expect(Kind.NUMBER, "2")
            factor /= 2
        elif is_objective:
            raise self.builder.error("the objective's quadratic part must end with ] / 2")
        for (i, j), value in inside.items():
            add_product(products, i, j, factor * value)

    def _row(self) -> None:
        tokens, builder = self.tokens, self.builder
        line = tokens.peek().line
        row = Row(self._label(), {}, line=line)
        if tokens.peek(1).text == "=" and tokens.peek(3).text == "->":
            column = self._column()
            tokens.take()
            builder.set_indicator(row, column, self._number())
            tokens.take()
        sides = self._leading_side()
        body = self._expression(False)
        if not sides or tokens.peek().kind is Kind.RELATION:
            sides.append((tokens.expect(Kind.RELATION), self._limit()))
        following = tokens.peek()
        if following.line == builder.line and not (tokens.at_label() or tokens.at_section_end()):
            raise builder.error(f"expected the row to end, but found {quoted(following.text)}")
        self._set_sides(row, sides, body.constant)
        row.terms = {j: value for j, value in body.terms.items() if not builder.drops(value)}
        row.products = body.products or None
        self.problem.rows.append(row)

    def _leading_side(self) -> list[tuple[str, mpq | float]]:
        """The `2 <=` of `2 <= x + y`, turned round. In `0 <= 2`, the 0 is the body."""
        tokens = self.tokens
        limit = int(tokens.peek().text in ("+", "-"))
        if not (tokens.at_limit(limit) and tokens.peek(limit + 1).kind is Kind.RELATION):
            return []
        other = limit + 2 + int(tokens.peek(limit + 2).text in ("+", "-"))
        if tokens.at_limit(other) and tokens.peek(other + 1).line != tokens.peek(other).line:
            return []
        if tokens.peek(limit).kind is Kind.NAME and tokens.peek(limit).text in self.builder.places:
            return []
        value = self._limit()
        return [(_MIRRORED[tokens.take().text], value)]

    def _set_sides(self, row: Row, sides: list[tuple[str, mpq | float]], constant: mpq) -> None:
        builder = self.builder
        if len(sides) == 2:
            if {sides[0][0], sides[1][0]} != {"<=", ">="}:
                raise builder.error("the two relations of a row must point the same way")
            builder.meet(Corner.TWO_SIDED_ROW)
        if constant and builder.meet(Corner.LEFT_CONSTANT):
            constant = ZERO
        for relation, side in sides:
            moved = side if isinstance(side, float) else side - constant
            if relation != "<=":
                row.lower = builder.lower(moved)
            if relation != ">=":
                row.upper = builder.upper(moved)

    def _bound(self) -> None:
        tokens = self.tokens
        sides: list[tuple[str, mpq | float]] = []
        first = tokens.peek()
        if first.kind is not Kind.NAME or (tokens.at_limit() and not tokens.at_limit(2)):
            value = self._limit()
            sides.append((_MIRRORED[tokens.expect(Kind.RELATION)], value))
        index = self._column()
        if not sides and tokens.peek().text.lower() == "free":
            tokens.take()
            sides = [(">=", self.builder.limit("-inf")), ("<=", self.builder.limit("inf"))]
        elif not sides or tokens.peek().kind is Kind.RELATION:
            sides.append((tokens.expect(Kind.RELATION), self._limit()))
        for relation, value in sides:
            self._set_bound(index, relation, value)

    def _set_bound(self, index: int, relation: str, value: mpq | float) -> None:
        builder = self.builder
        column = self.problem.columns[index]
        if relation != "<=":
            column.lower = builder.lower(value)
            self._record(self.lower_lines, index)
        if relation != ">=":
            column.upper = builder.upper(value)
            self._record(self.upper_lines, index)

    def _record(self, lines: dict[int, int], index: int) -> None:
        if index in lines:
            self.builder.meet(Corner.LP_REPEATED_BOUND)
        lines[index] = self.builder.line

    def _declaration(self, heading: str) -> None:
        builder = self.builder
        known = len(builder.places)
        index = self._column()
        column = self.problem.columns[index]
        if index >= known and not self.warned_of_unused:
            self.warned_of_unused = True
            builder.warn(f"{quoted(column.name)} is read as a column, but no row or bound uses it")
        if heading == "semi":
            column.semicontinuous = True
        elif heading in ("general", "binary") or not builder.meet(Corner.SHORT_KEYWORD):
            column.integer = True
            if heading in ("binary", "bin"):
                self.binary_lines[index] = builder.line

    def _sos(self) -> None:
        tokens, builder = self.tokens, self.builder
        sets = self.problem.sos
        if tokens.at_label() and tokens.at_label(2) and tokens.peek(4).text == ":":
            name = self._label()
        elif tokens.at_label() and tokens.peek(2).text == ":":
            name = f"s{len(sets) + 1}"
        elif sets:
            column = self._column()
            tokens.expect(Kind.SYMBOL, ":")
            sign = -1 if self._negative() else 1
            builder.add_member(sets[-1], column, sign * self._number())
            return
        else:
            name = ""
        kind = tokens.take().text.upper()
        if kind not in ("S1", "S2") or not (tokens.skip(":") and tokens.skip(":")):
            raise builder.error("expected S1:: or S2:: to open a set")
        sets.append(Sos(name, int(kind[1]), {}, builder.line))

    def _settle_bounds(self) -> None:
        builder, columns = self.builder, self.problem.columns
        for index, line in self.upper_lines.items():
            builder.line = line
            upper = columns[index].upper
            if index not in self.lower_lines and upper is not None and upper < 0:
                builder.meet(Corner.LP_NEGATIVE_UPPER)
        for index, line in self.binary_lines.items():
            builder.line = line
            column = columns[index]
            if index not in self.upper_lines:
                column.upper = ONE
            lower = ZERO if column.lower is None else max(ZERO, column.lower)
            upper = ONE if column.upper is None else min(ONE, column.upper)
            narrowed = column.lower != lower or column.upper != upper
            if narrowed and not builder.meet(Corner.BINARY_BOUNDS):
                column.lower, column.upper = lower, upper

    def _name_rows(self) -> None:
        """A row without a label is called c1, c2, ... by its place."""
        taken: set[str] = set()
        for row in self.problem.rows:
            if row.name in taken:
                raise self.builder.source.error(row.line, f"two rows are named {quoted(row.name)}")
            if row.name:
                taken.add(row.name)
        for place, row in enumerate(self.problem.rows, 1):
            if not row.name:
                row.name = f"c{place}"
                while row.name in taken:
                    row.name += "_"
