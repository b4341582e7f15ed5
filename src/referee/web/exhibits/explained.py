"""What `referee explain` finds, as a card."""

from collections.abc import Mapping
from typing import Final

from gmpy2 import mpq

from referee.judge.explanation import Explanation, Part
from referee.judge.linear.tables import Cell
from referee.web.exhibits.cards import (
    MOST_LINES,
    MOST_SOUND,
    Block,
    Card,
    Figure,
    Line,
    Table,
    figure,
    table,
    with_short_numbers,
)

_TITLES: Final = {
    "infeasible": "Why no plan exists",
    "unbounded": "Why there is no best plan",
    "optimal": "Prices and ranges at the optimum",
    "broken-plan": "How to mend the plan",
}
_NAMES: Final = ("name", "row", "column")
_RELATIONS: Final = {">=": "≥", "<=": "≤"}
# The verdict's own card shows a better plan.
_SHOWN_ELSEWHERE: Final = ("better",)


def explanation_card(explanation: Explanation) -> Card:
    if explanation.status not in _TITLES:
        cause = explanation.summary.partition(": ")[2]
        advice = (
            f"Nothing was explained: {cause}. The command referee explain can search for longer."
        )
        return Card("explanation", "Explanation", cautions=[advice])
    blocks = [
        Block(with_short_numbers(part.summary), _table(part), part.notes, part.is_complete)
        for part in explanation.parts
        if part.kind not in _SHOWN_ELSEWHERE
    ]
    own = () if explanation.verdict is None else explanation.verdict.warnings
    cautions = [warning for warning in explanation.warnings if warning not in own]
    text = with_short_numbers(explanation.summary) if explanation.status == "optimal" else ""
    return Card("explanation", _TITLES[explanation.status], text, blocks, cautions=cautions)


def _table(part: Part) -> Table | None:
    if not part.table:
        return None
    name = next(key for key in _NAMES if key in part.table[0])
    in_aside = {name, "kind", "binds"}
    in_aside |= {"terms", "relation", "limit"} if "relation" in part.table[0] else set()
    keys = [key for key in part.headings if key not in in_aside and not key.startswith("highest_")]

    def line(row: Mapping[str, Cell]) -> Line:
        return Line(str(row[name]), _aside(row), [_cell(row, key) for key in keys])

    headings = [*map(_heading, [name, *keys])]
    most = MOST_SOUND if part.kind in ("prices", "costs") else MOST_LINES
    return table(headings, map(line, part.table), len(part.table), most=most)


def _heading(key: str) -> str:
    words = f"{key.removeprefix('lowest_')} range" if key.startswith("lowest_") else key
    return words[0].upper() + words[1:].replace("_", " ")


def _aside(row: Mapping[str, Cell]) -> str:
    if "relation" in row:
        relation = _RELATIONS.get(str(row["relation"]), row["relation"])
        limit = _figure(row["limit"])
        terms = None if row.get("kind") == "bound" else row.get("terms")
        return " ".join(map(str, filter(None, [terms, relation, limit and limit.text])))
    if row.get("binds") == "yes":
        return "binds"
    return "bound" if row.get("kind") == "bound" else ""


def _cell(row: Mapping[str, Cell], key: str) -> Figure | None:
    """The two ends of a range share a cell."""
    low = _figure(row[key])
    if not key.startswith("lowest_"):
        return low
    high = _figure(row[key.replace("lowest_", "highest_")])
    if low is None and high is None:
        return None
    ends = [end or Figure("?") for end in (low, high)]
    exact = " to ".join(end.exact or end.text for end in ends)
    return Figure(" to ".join(end.text for end in ends), exact * any(end.exact for end in ends))


def _figure(cell: Cell) -> Figure | None:
    if isinstance(cell, mpq):
        return figure(cell)
    if isinstance(cell, float):
        return Figure("∞" if cell > 0 else "-∞")
    return None if cell is None else Figure(str(cell))
