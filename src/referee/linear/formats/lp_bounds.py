"""The sections of an LP file that give columns their bounds and types."""

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder
from referee.linear.formats.lp_tokens import MIRRORED, Kind, Tokens
from referee.linear.numbers import quoted
from referee.linear.positions import Part
from referee.linear.problem import ONE, ZERO


class Bounds:
    def __init__(self, builder: Builder, tokens: Tokens) -> None:
        self.builder = builder
        self.tokens = tokens
        self._first_seen: list[int] = []
        """The columns that these sections were the first to name."""
        # The line that set each column's bound, or declared it binary.
        self._lower_lines: dict[int, int] = {}
        self._upper_lines: dict[int, int] = {}
        self._binary_lines: dict[int, int] = {}

    def _column(self) -> int:
        return self.column(self.tokens.expect(Kind.NAME))

    def column(self, name: str) -> int:
        known = len(self.builder.places)
        index = self.builder.declare_column(name)
        if index >= known:
            self._first_seen.append(index)
        return index

    def bound(self) -> None:
        tokens, builder = self.tokens, self.builder
        sides: list[tuple[str, mpq | float]] = []
        first = tokens.peek()
        if first.kind is not Kind.NAME or (tokens.at_limit() and not tokens.at_limit(2)):
            value = tokens.limit()
            sides.append((MIRRORED[tokens.expect(Kind.RELATION)], value))
        index = self._column()
        if not sides and tokens.peek().text.lower() == "free":
            tokens.take()
            if index in self._upper_lines and not builder.meet(Corner.FREE_AFTER_UPPER):
                del self._upper_lines[index]
            sides = [(">=", builder.limit("-inf"))]
            if index not in self._upper_lines:
                sides.append(("<=", builder.limit("inf")))
        elif not sides or tokens.peek().kind is Kind.RELATION:
            sides.append((tokens.expect(Kind.RELATION), tokens.limit()))
        self.set_sides(index, sides, first.line)

    def set_sides(self, index: int, sides: list[tuple[str, mpq | float]], first_line: int) -> None:
        builder = self.builder
        column = builder.problem.columns[index]
        for relation, value in sides:
            if relation != "<=":
                column.lower = builder.lower(value)
                self._record(self._lower_lines, Part.LOWER, index, first_line)
            if relation != ">=":
                column.upper = builder.upper(value)
                self._record(self._upper_lines, Part.UPPER, index, first_line)

    def _record(self, lines: dict[int, int], part: Part, index: int, first_line: int) -> None:
        builder = self.builder
        if index in lines:
            builder.meet(Corner.LP_REPEATED_BOUND)
        lines[index] = builder.line
        builder.mark_lines(part, index, first_line, builder.line)

    def declaration(self, heading: str) -> None:
        builder = self.builder
        known = len(builder.places)
        index = self._column()
        column = builder.problem.columns[index]
        if index >= known and column.name.isalpha():
            from referee.linear.diagnosis import mistyped_heading

            # Read as a column, it would give the next section's columns the type of this one.
            if cause := mistyped_heading(column.name):
                raise builder.error(cause)
        if heading == "semi":
            column.semicontinuous = True
            builder.mark(Part.SEMICONTINUOUS, index)
        elif heading in ("general", "binary") or not builder.meet(Corner.SHORT_KEYWORD):
            column.integer = True
            builder.mark(Part.INTEGER, index)
            if heading in ("binary", "bin"):
                self._binary_lines[index] = builder.line
                builder.mark(Part.LOWER, index)
                builder.mark(Part.UPPER, index)

    def finish(self) -> None:
        builder, columns = self.builder, self.builder.problem.columns
        for index, line in self._upper_lines.items():
            builder.line = line
            upper = columns[index].upper
            if index not in self._lower_lines and upper is not None and upper < 0:
                builder.meet(Corner.LP_NEGATIVE_UPPER)
        for index, line in self._binary_lines.items():
            builder.line = line
            column = columns[index]
            if index not in self._upper_lines:
                column.upper = ONE
            lower = ZERO if column.lower is None else max(ZERO, column.lower)
            upper = ONE if column.upper is None else min(ONE, column.upper)
            narrowed = column.lower != lower or column.upper != upper
            if narrowed and not builder.meet(Corner.BINARY_BOUNDS):
                column.lower, column.upper = lower, upper

    def warn_of_unused(self) -> None:
        """Call this once the problem has all its rows."""
        problem = self.builder.problem
        unused = set(self._first_seen)
        for row in problem.rows if unused else []:
            unused.difference_update(row.terms, (row.indicator or ())[:1], *(row.products or ()))
        for sos in problem.sos:
            unused.difference_update(sos.weights)
        if unused:
            column = problem.columns[min(unused)]
            more = f" (nor {len(unused) - 1:,} more)" if len(unused) > 1 else ""
            self.builder.line = column.line
            self.builder.warn(
                f"{quoted(column.name)} is read as a column, but no row or objective uses it"
                f"{more}: is it mistyped?"
            )
