"""A constraint that a point misses, and how to say so."""

from enum import Enum, StrEnum, auto
from typing import Any, assert_never

from gmpy2 import mpq

from referee.linear.numbers import exact_text, magnitude, short_text


class Kind(StrEnum):
    ROW = "row"
    ROUNDED_ROW = "rounded-row"
    BOUND = "bound"
    INTEGRALITY = "integrality"
    SEMICONTINUOUS = "semi-continuous"
    SOS = "sos"


class Grade(Enum):
    """What a miss means for the point."""

    BROKEN = auto()
    LEAK = auto()
    """A big M hides a large miss from the tolerance."""
    UNCLEAR = auto()
    """Digits that were not printed could account for it, but it is too large to excuse."""
    TRICKLE = auto()
    """A leak that is small enough to be only a warning."""
    NOTABLE = auto()
    """Within the tolerance only because the row's terms are very large, or very small."""
    FORGIVEN = auto()

    @property
    def passes(self) -> bool:
        return self in (Grade.TRICKLE, Grade.NOTABLE, Grade.FORGIVEN)


def digits_apart(one: mpq, other: mpq, least: int) -> int:
    """Enough significant digits to show where two different numbers part."""
    larger = max(abs(one), abs(other))
    return min(40, max(least, magnitude(larger) - magnitude(one - other) + 2))


class Violation:
    """`value` should have reached `limit`. `index` counts rows, columns or sets, by `kind`."""

    def __init__(
        self, kind: Kind, index: int, name: str, line: int, value: mpq, limit: mpq, scale: mpq
    ) -> None:
        self.kind = kind
        self.index = index
        self.name = name
        self.line = line
        self.value = value
        self.limit = limit
        self.absolute = abs(value - limit)
        self.scaled = self.absolute / scale
        self.grade = Grade.BROKEN
        self.explained = False
        """Whether digits that were not printed could account for the miss."""
        self.leaking: tuple[int, mpq] | None = None
        """The column whose printed value hides a leak, and the value that it passes for."""

    def describe(self) -> str:
        return f"{self.statement()} ({self.size()})"

    def size(self) -> str:
        return f"off by {short_text(self.absolute, 3)}, scaled {short_text(self.scaled, 2)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "name": self.name,
            "line": self.line or None,
            "value": exact_text(self.value),
            "limit": exact_text(self.limit),
            "absolute": exact_text(self.absolute),
            "scaled": exact_text(self.scaled),
            "grade": self.grade.name.lower(),
            "within_printed_digits": self.explained,
        }

    def statement(self) -> str:
        digits = digits_apart(self.value, self.limit, 10)
        value, limit = short_text(self.value, digits), short_text(self.limit, digits)
        demand = f"needs at least {limit}" if self.value < self.limit else f"allows at most {limit}"
        match self.kind:
            case Kind.ROW:
                return f"row {self.name} is {value}, but {demand}"
            case Kind.ROUNDED_ROW:
                return f"row {self.name} is {value} with the values made whole, but {demand}"
            case Kind.BOUND:
                return f"column {self.name} is {value}, but its bound {demand}"
            case Kind.INTEGRALITY:
                return f"column {self.name} is {value}, but must be an integer"
            case Kind.SEMICONTINUOUS:
                return f"column {self.name} is {value}, neither 0 nor within its bounds"
            case Kind.SOS:
                return f"set {self.name} has a member of size {value} that must be 0"
            case unexpected:
                assert_never(unexpected)
