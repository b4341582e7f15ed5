"""Where the parts of a problem stand in its file. Only `read.locate` collects this."""

from enum import StrEnum


class Part(StrEnum):
    ROW = "row"
    """Every line of the row: in MPS, its declaration, entries, side, range and indicator."""
    LOWER = "lower"
    UPPER = "upper"
    INTEGER = "integer"
    SEMICONTINUOUS = "semicontinuous"
    SET = "set"
    OBJECTIVE = "objective"


class Positions:
    def __init__(self) -> None:
        self._lines: dict[tuple[Part, int], list[int]] = {}

    def add(self, part: Part, index: int, line: int) -> None:
        self._lines.setdefault((part, index), []).append(line)

    def lines(self, part: Part, index: int = 0) -> list[int]:
        """The lines, from 1, of the row, column or set with that index. A default has none."""
        return sorted(set(self._lines.get((part, index), [])))
