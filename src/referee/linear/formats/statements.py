"""General constraints as either file format states them, until the problem is ready for them."""

from typing import Final

from gmpy2 import mpq

from referee.linear import general
from referee.linear.formats.builder import Builder
from referee.linear.numbers import quoted
from referee.linear.positions import Part
from referee.linear.problem import ZERO, Problem

KINDS: Final = ("MAX", "MIN", "ABS", "AND", "OR", "NORM", "PWL", "PWLOBJ")


class Statement:
    def __init__(self, builder: Builder, kind: str, name: str, line: int) -> None:
        self.kind = kind.upper()
        if self.kind not in KINDS:
            raise builder.error(
                f"the general constraint {quoted(name)} is of the kind {quoted(kind)}, which "
                f"cannot be checked exactly; those that can are {', '.join(KINDS[:-1])}"
            )
        self.name = name
        self.first_line = self.last_line = line
        self.columns: list[int] = []
        """The result, unless this is a cost, and then the operands."""
        self.numbers: list[mpq] = []
        """Constant operands, or the x and y of each point."""
        self.order = ""
        self.slopes: tuple[mpq, mpq] | None = None


def add_statements(builder: Builder, statements: list[Statement]) -> None:
    problem = builder.problem
    for statement in statements:
        rows, sets = len(problem.rows), len(problem.sos)
        try:
            _add(problem, statement)
        except ValueError as error:
            cause = f"{quoted(statement.name)} cannot be read: {error}"
            raise builder.source.error(statement.first_line, cause) from None
        for index in range(rows, len(problem.rows)):
            builder.mark_lines(Part.ROW, index, statement.first_line, statement.last_line)
        for index in range(sets, len(problem.sos)):
            builder.mark_lines(Part.SET, index, statement.first_line, statement.last_line)


def _add(problem: Problem, statement: Statement) -> None:
    kind, name, line = statement.kind, statement.name, statement.first_line
    if not statement.columns:
        raise ValueError("it names no column")
    (first, *operands), numbers = statement.columns, statement.numbers
    if kind in ("MAX", "MIN"):
        constant = (max if kind == "MAX" else min)(numbers) if numbers else None
        general.add_extreme(problem, name, first, operands, constant, kind == "MAX", line)
    elif kind == "PWLOBJ":
        problem.columns[first].cost = ZERO
        general.add_curve(problem, name, first, None, _corners(statement), line)
    elif kind == "PWL" and len(operands) == 1:
        general.add_curve(problem, name, operands[0], first, _corners(statement), line)
    elif kind == "ABS" and len(operands) == 1 and not numbers:
        general.add_abs(problem, name, first, operands[0], line)
    elif kind in ("AND", "OR") and not numbers:
        general.add_logical(problem, name, first, operands, kind == "AND", line)
    elif kind == "NORM" and not numbers:
        general.add_norm(problem, name, first, operands, statement.order.lower(), line)
    else:
        raise ValueError(f"these are not the operands of {kind}")


def _corners(statement: Statement) -> list[general.Point]:
    corners = list(zip(statement.numbers[::2], statement.numbers[1::2], strict=True))
    if statement.slopes is None or not corners:
        return corners
    (x0, y0), (x1, y1), (before, after) = corners[0], corners[-1], statement.slopes
    return [(x0 - 1, y0 - before), *corners, (x1 + 1, y1 + after)]
