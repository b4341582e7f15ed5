"""Gurobi's GENCONS and PWLOBJ sections of MPS, and CPLEX's PWLNAM and PWLCON."""

from collections.abc import Callable

from referee.linear.formats.builder import Builder
from referee.linear.formats.statements import Statement, add_statements
from referee.linear.numbers import looks_numeric, quoted


class General:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.statements: list[Statement] = []
        self._curves: dict[str, Statement] = {}
        self._open: Statement | None = None

    def handler(self, section: str) -> Callable[[list[str]], None]:
        handlers = {"GENCONS": self.constraint, "PWLOBJ": self.cost, "PWLNAM": self.curve}
        return handlers.get(section, self.corner)

    def finish(self) -> None:
        add_statements(self.builder, self.statements)

    def constraint(self, fields: list[str]) -> None:
        """A kind and a name, and then a line for the result, for each operand and each point."""
        builder, statement = self.builder, self._open
        places = builder.places
        is_pair = statement is not None and statement.kind == "PWL" and not statement.columns
        if len(fields) > 1 and not is_pair and not looks_numeric(fields[0]):
            self._open = self._start(fields[0], fields[-1])
            self._open.order = fields[1]
            return
        if statement is None:
            raise builder.error("expected a general constraint's kind and name")
        statement.last_line = builder.line
        if statement.kind != "PWL":
            if len(fields) > 1:
                raise builder.error("expected one operand")
            if looks_numeric(fields[0]) and fields[0] not in places:
                statement.numbers.append(builder.number(fields[0]))
            else:
                statement.columns.append(builder.known_column(fields[0]))
        elif is_pair:
            statement.columns += [builder.known_column(name) for name in reversed(fields)]
        else:
            self._point(statement, fields)

    def cost(self, fields: list[str]) -> None:
        name = f"pwl({fields[0]})"
        if name not in self._curves:
            self._curves[name] = self._start("PWLOBJ", name)
            self._curves[name].columns.append(self.builder.known_column(fields[0]))
        self._point(self._curves[name], fields[1:])

    def curve(self, fields: list[str]) -> None:
        builder = self.builder
        if len(fields) != 5 or fields[0] in self._curves:
            raise builder.error("expected a new name, two columns and two slopes")
        statement = self._curves[fields[0]] = self._start("PWL", fields[0])
        statement.columns += [builder.known_column(name) for name in fields[1:3]]
        statement.slopes = builder.number(fields[3]), builder.number(fields[4])

    def corner(self, fields: list[str]) -> None:
        if fields[0] not in self._curves:
            raise self.builder.error(f"PWLNAM has no function {quoted(fields[0])}")
        statement = self._curves[fields[0]]
        if not statement.numbers:
            statement.first_line = self.builder.line
        self._point(statement, fields[1:])

    def _start(self, kind: str, name: str) -> Statement:
        self.statements.append(Statement(self.builder, kind, name, self.builder.line))
        return self.statements[-1]

    def _point(self, statement: Statement, fields: list[str]) -> None:
        if len(fields) != 2:
            raise self.builder.error("expected the x and y of a point")
        statement.numbers += [self.builder.number(text) for text in fields]
        statement.last_line = self.builder.line
