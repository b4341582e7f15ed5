"""The reader of the CPLEX LP format."""

from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder, add_product
from referee.linear.formats.lp_bounds import Bounds
from referee.linear.formats.lp_plain import read_ranges, read_rows, read_terms
from referee.linear.formats.lp_tokens import MIRRORED, Kind, Tokens
from referee.linear.numbers import quoted
from referee.linear.positions import Part
from referee.linear.problem import ONE, ZERO, Objective, Products, Row, Sos, Terms

if TYPE_CHECKING:
    from referee.linear.formats.statements import Statement

_SETTINGS: Final = ("priority", "weight", "abstol", "reltol")
# Gurobi's objective holds this in place of a cost that the section PWLObj gives.
_PIECEWISE: Final = "__pwl("


def read_lp(builder: Builder) -> Builder:
    _Reader(builder).read()
    return builder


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
        self.bounds = Bounds(builder, self.tokens)
        self.statements: list[Statement] = []
        self.piecewise_costs: set[int] = set()

    def read(self) -> None:
        tokens, builder = self.tokens, self.builder
        first = tokens.take()
        if first.kind is not Kind.HEADING or first.text not in ("minimize", "maximize"):
            raise builder.error("expected Minimize or Maximize, as the CPLEX LP format begins")
        self.problem.maximize = first.text == "maximize"
        if [tokens.peek(k).text.lower() for k in range(3)] == ["multi", "-", "objectives"]:
            self._objectives()
        else:
            self._objective()
        builder.mark_lines(Part.OBJECTIVE, 0, first.line, builder.line)
        while (heading := tokens.expect(Kind.HEADING)) != "end":
            while not tokens.at_section_end():
                self._statement(heading)
                if heading == "rows":
                    read_rows(tokens)
                elif heading == "bounds":
                    read_ranges(tokens, self.bounds)
        if tokens.take().kind is not Kind.END:
            raise builder.error("the problem goes on after End")
        if self.piecewise_costs - {s.columns[0] for s in self.statements if s.kind == "PWLOBJ"}:
            raise builder.error("the objective has a __pwl term that PWLObj does not define")
        self.bounds.finish()
        self._name_rows()
        builder.add_converses()
        if self.statements:
            from referee.linear.formats.statements import add_statements

            add_statements(builder, self.statements)
        self.bounds.warn_of_unused()

    def _statement(self, heading: str) -> None:
        if heading == "rows" or (heading == "functions" and not self._at_function()):
            self._row()
        elif heading in ("functions", "costs", "curves"):
            self._general(heading)
        elif heading == "bounds":
            self.bounds.bound()
        elif heading == "sos":
            self._sos()
        else:
            self.bounds.declaration(heading)

    def _at_function(self) -> bool:
        """Whether `y = MAX ( ...` is next, where Gurobi may also write an indicator."""
        tokens = self.tokens
        start = 2 if tokens.at_label() else 0
        return tokens.peek(start + 1).text == "=" and tokens.peek(start + 2).kind is Kind.NAME

    def _general(self, heading: str) -> None:
        from referee.linear.formats import lp_general

        tokens, builder = self.tokens, self.builder
        line = tokens.peek().line
        name = self._label() or f"GC{len(self.statements)}"
        if heading == "functions":
            statement = lp_general.function(tokens, builder, name, line)
        elif heading == "costs":
            statement = lp_general.cost(tokens, builder, name, line)
        else:
            statement = lp_general.sloped(tokens, builder, name, line)
        statement.last_line = builder.line
        self.statements.append(statement)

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

    def _objective(self) -> None:
        problem = self.problem
        problem.objective_name = self._label() or problem.objective_name
        objective = self._expression(True)
        for index, cost in objective.terms.items():
            problem.columns[index].cost = cost
        problem.products = objective.products
        if objective.constant and not self.builder.meet(Corner.OBJECTIVE_CONSTANT):
            problem.constant = objective.constant

    def _objectives(self) -> None:
        """Each is like `cost: Priority=2 Weight=1 AbsTol=0 RelTol=0`, and then its terms."""
        from referee.linear.general import set_objectives

        tokens = self.tokens
        for _ in range(3):
            tokens.take()
        objectives: list[Objective] = []
        while not objectives or tokens.at_label():
            name = self._label() or f"OBJ{len(objectives)}"
            settings = {"priority": ZERO, "weight": ONE}
            while tokens.peek().text.lower() in _SETTINGS and tokens.peek(1).text == "=":
                key = tokens.take().text.lower()
                tokens.take()
                settings[key] = -self._number() if tokens.negative() else self._number()
            body = _Expression() if tokens.at_label() else self._expression(True)
            if body.products:
                raise self.builder.error("each of several objectives must be linear")
            priority, weight = settings["priority"], settings["weight"]
            objectives.append(Objective(name, body.terms, body.constant, priority, weight))
        set_objectives(self.problem, objectives)

    def _expression(self, is_objective: bool) -> _Expression:
        tokens = self.tokens
        expression = _Expression()
        if tokens.at_section_end() or tokens.peek().kind is Kind.RELATION:
            return expression
        while True:
            sign = -ONE if self.tokens.negative() else ONE
            if tokens.skip("["):
                self._bracket(expression.products, sign, is_objective)
            elif is_objective and tokens.peek().text.startswith(_PIECEWISE):
                name = tokens.take().text[len(_PIECEWISE) : -1]
                self.piecewise_costs.add(self.builder.declare_column(name))
            else:
                self._term(expression, sign)
            if tokens.peek().text not in ("+", "-", "["):
                return expression
            if is_objective:
                read_terms(tokens, expression.terms)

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
            value = -ONE if self.tokens.negative() else ONE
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
        if tokens.peek(1).text == "=" and tokens.peek(3).text in ("->", "<->"):
            column = self._column()
            tokens.take()
            builder.set_indicator(row, column, self._number())
            if tokens.take().text == "<->":
                builder.equivalences.append(row)
        sides = self._leading_side()
        body = self._expression(False)
        if not sides or tokens.peek().kind is Kind.RELATION:
            sides.append((tokens.expect(Kind.RELATION), self.tokens.limit()))
        following = tokens.peek()
        if following.line == builder.line and not (tokens.at_label() or tokens.at_section_end()):
            raise builder.error(f"expected the row to end, but found {quoted(following.text)}")
        self._set_sides(row, sides, body.constant)
        row.terms = {j: value for j, value in body.terms.items() if not builder.drops(value)}
        row.products = body.products or None
        builder.mark_lines(Part.ROW, len(self.problem.rows), line, builder.line)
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
        value = self.tokens.limit()
        return [(MIRRORED[tokens.take().text], value)]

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
            sign = -1 if self.tokens.negative() else 1
            builder.add_member(sets[-1], column, sign * self._number())
            return
        else:
            name = ""
        kind = tokens.take().text.upper()
        if kind not in ("S1", "S2") or not (tokens.skip(":") and tokens.skip(":")):
            raise builder.error("expected S1:: or S2:: to open a set")
        sets.append(Sos(name, int(kind[1]), {}, builder.line))

    def _name_rows(self) -> None:
        """A row without a label is called c1, c2, ... by its place. A second `r` is `r#2`."""
        taken = {row.name for row in self.problem.rows}
        counts: dict[str, int] = {}
        for row in self.problem.rows if len(taken) < len(self.problem.rows) else ():
            counts[row.name] = count = counts.get(row.name, 0) + 1
            if row.name and count > 1:
                row.name += f"#{count}"
                while row.name in taken:
                    row.name += "_"
                taken.add(row.name)
        for place, row in enumerate(self.problem.rows, 1):
            if not row.name:
                row.name = f"c{place}"
                while row.name in taken:
                    row.name += "_"
