"""Find the names and the plan in a table. Where two columns could be the plan, it is refused."""

import re
from typing import Final, NamedTuple

from referee.linear.answers.records import NUMBER_LIKE, IsName, Record
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import quoted

_NAME_WORDS: Final = frozenset({"name", "names", "variable", "variables", "var", "column", "col"})
_PLAN_WORDS: Final = frozenset(
    {"value", "values", "val", "varvalue", "solution", "primal", "activity", "level", "result"}
    | {"optimal", "optimum", "final", "plan", "planned", "answer", "decision", "x", "new"}
    | {"quantity", "qty", "amount", "units", "count", "volume", "make", "produce", "production"}
    | {"buy", "order", "ship", "flow", "output", "wert", "menge", "valeur", "valor", "cantidad"}
    | {"anzahl", "quantité", "quantità", "quantidade", "valore", "aantal", "waarde"}
)
_OTHER_WORDS: Final = frozenset(
    {"cost", "costs", "price", "profit", "objective", "coefficient", "dual", "reduced", "marginal"}
    | {"lower", "upper", "bound", "limit", "min", "max", "minimum", "maximum", "allowable", "slack"}
    | {"original", "initial", "start", "previous", "old", "per", "lb", "ub", "type", "index"}
)
_MONEY_WORDS: Final = frozenset({"value", "amount", "wert", "valeur", "valor", "valore", "waarde"})
_WORD: Final = re.compile(r"[^\W_]+")
_WHOLE: Final = re.compile(r"[-+]?[0-9]+")
_REST_OF_NUMBER: Final = re.compile(r"[0-9]+(?:\.[0-9]*)?")
_NO_NUMBER: Final = re.compile(r"|[-+]?inf\w*|nan?|n/a|none|null|-|#.*", re.IGNORECASE)
_SAMPLE: Final = 200


class Layout(NamedTuple):
    """Which cell of a record holds the name, and which the value."""

    name: int
    value: int


def is_header(record: Record, is_name: IsName) -> bool:
    """Whether it has no number, and a cell such as `name` or `Final Value` that is no column."""
    if len(record.cells) < 2 or record.has_number():
        return False
    words = {word for cell in record.cells if not is_name(cell) for word in _words(cell)}
    if len(record.cells) == 2 and record.cells[0]:
        words -= {"optimal", "optimum"}  # It may be a status after a mistyped label.
    return bool(words & (_NAME_WORDS | _PLAN_WORDS))


def _words(title: str) -> set[str]:
    return set(_WORD.findall(title.lower()))


def find_layout(
    sheet: Sheet, titles: list[str], records: list[Record], is_name: IsName, chosen: str | None
) -> Layout:
    """`titles` are the header's cells, if any. `chosen` is the user's word on the value."""
    sheet.line = records[0].line
    width = max(len(titles), max(len(record.cells) for record in records))
    titles = titles + [""] * (width - len(titles))
    sample = records[:_SAMPLE]
    used = _used_places(records)
    name = max(
        used,
        key=lambda k: (
            sum(is_name(record.cell(k)) for record in sample),
            titles[k].lower() in _NAME_WORDS,
        ),
    )
    if chosen is None:
        value = _plan_column(sheet, titles, records, [k for k in used if k != name], name)
    else:
        value = _chosen_column(sheet, titles, chosen)
    if chosen is not None or len(used) > 2 or any(titles):
        sheet.warn(f"the values are read from {_described(titles, value)}")
    return Layout(name, value)


def _used_places(records: list[Record]) -> list[int]:
    used: set[int] = set()
    for record in records:
        for k, cell in enumerate(record.cells):
            if cell:
                used.add(k)
    return sorted(used)


def _described(titles: list[str], place: int) -> str:
    title = "".join(titles[place : place + 1])
    return f"column {place + 1}, {quoted(title)}" if title else f"column {place + 1}"


def _chosen_column(sheet: Sheet, titles: list[str], chosen: str) -> int:
    wanted = chosen.strip().casefold()
    places = [k for k, title in enumerate(titles) if title.casefold() == wanted]
    places = places or [k for k in range(len(titles)) if str(k + 1) == wanted]
    if len(places) != 1:
        known = "; ".join(_described(titles, k) for k in range(min(len(titles), 20)))
        count = "several columns" if places else "no column"
        raise sheet.error(f"--column {quoted(chosen)} names {count} of this table: {known}")
    return places[0]


def _plan_column(
    sheet: Sheet, titles: list[str], records: list[Record], others: list[int], name: int
) -> int:
    numeric = []
    for k in others:
        sheet.source.deadline.check()
        if any(NUMBER_LIKE.fullmatch(record.cell(k)) for record in records):
            numeric.append(k)
    titled = [k for k, title in enumerate(titles) if k != name and _names_a_plan(title)]
    candidates = [k for k in titled if k in numeric] or titled or numeric
    if len(candidates) == 1 and _words(titles[candidates[0]]) & _MONEY_WORDS:
        # What a plan is worth stands after the plan, under the same heading that a plan may have.
        before = [k for k in numeric if name < k < candidates[0]]
        candidates[:0] = [k for k in before if not _words(titles[k]) & _OTHER_WORDS]
    elif not titled:
        if len(candidates) == 1 and _words(titles[candidates[0]]) & _OTHER_WORDS:
            only = _described(titles, candidates[0])
            raise sheet.error(f"the only numbers are in {only}: if that is the plan, use --column")
        plans = [k for k in candidates if k > name or not _counts_rows(records, k)]
        candidates = plans or candidates
    if len(candidates) > 1:
        listed = " or ".join(_described(titles, k) for k in candidates[:5])
        raise sheet.error(
            f"there are several numbers after a name, and the plan may be {listed}: "
            "choose one with --column, and quote any number that holds a comma"
        )
    return (candidates or [k for k in others if k > name] or [name + 1])[0]


def _names_a_plan(title: str) -> bool:
    words = _words(title)
    return bool(words & _PLAN_WORDS) and not words & (_OTHER_WORDS | {"name"})


def _counts_rows(records: list[Record], place: int) -> bool:
    first = 0 if records[0].cell(place) == "0" else 1
    return all(record.cell(place) == str(k) for k, record in enumerate(records, first))


def refuse_split_numbers(
    sheet: Sheet, records: list[Record], layout: Layout, width: int, separator: str
) -> None:
    """An unquoted 1,300 makes two cells. `width` is that of the header, or 0."""
    last = max(layout)
    shortest = min(len(record.cells) for record in records)
    if shortest == max(len(record.cells) for record in records) == last + 1:
        return
    has_notes = not all(_is_amount(record.cell(layout.value + 1)) for record in records)
    for record in records:
        cells = record.cells
        extra = cells[max(width, last + 1) :] if width else []
        suspects = [layout.value] if has_notes else []
        if len(cells) > shortest or (width and len(cells) > width):
            suspects = list(range(layout.value + 1))
        is_split = separator in (",", "blanks") and any(
            _WHOLE.fullmatch(record.cell(k)) and _REST_OF_NUMBER.fullmatch(record.cell(k + 1))
            for k in suspects
            if layout.name not in (k, k + 1)
        )
        if is_split or any(map(NUMBER_LIKE.fullmatch, extra)):
            sheet.line = record.line
            raise sheet.error(
                "this line has too many cells, or a number in place of a note: "
                "quote any number that holds a comma"
            )


def _is_amount(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell) or _NO_NUMBER.fullmatch(cell))
