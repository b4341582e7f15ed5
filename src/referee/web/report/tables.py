"""The tables that a reader filters and sorts. They are data, drawn a page at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from referee.linear.numbers import parse_number, short_text
from referee.runs.rows import Row
from referee.verdict import Outcome
from referee.web.report.comparison import Comparison, seconds_of
from referee.web.report.reading import Run

Cell = str | float | None


def results_table(runs: Sequence[Run]) -> dict[str, Any]:
    columns = [
        _column("Run", "word", has_menu=True),
        _column("Input", "name"),
        _column("Query", "count"),
        _column("Answer", "text"),
        _column("Verdict", "tag", has_menu=True),
        _column("Reason", "word", has_menu=True),
        _column("Objective", "figure"),
        _column("Bound", "figure"),
        _column("CPU s", "seconds"),
        _column("Wall s", "seconds"),
        _column("Peak MB", "count"),
        _column("Detail", "detail"),
    ]
    rows = [(run, row) for run in runs for row in run.rows]
    rows.sort(key=lambda pair: (not pair[1].is_finding, pair[1].outcome is Outcome.VERIFIED))
    cells: list[list[Cell]] = [
        [
            run.label if len(runs) > 1 else None,
            *(replace(row, query=None).title, row.query, row.answer, row.outcome, row.reason),
            *(_figure(row.objective), _figure(row.bound)),
            *(row.cpu_s, row.wall_s, row.peak_mb or None, _detail(row)),
        ]
        for run, row in rows
    ]
    return _table(columns, cells)


def changes_table(comparison: Comparison) -> dict[str, Any]:
    columns = [
        _column("Input", "name"),
        _column("Change", "tag", has_menu=True),
        _column("Before", "text"),
        _column("After", "text"),
        _column("Objective", "shift"),
        _column("Bound", "shift"),
        _column("Before s", "seconds"),
        _column("After s", "seconds"),
    ]
    cells: list[list[Cell]] = [
        [
            next(row.title for row in reversed(pair) if row),
            kind,
            *(None if row is None else _standing(row) for row in pair),
            _shift(*(row.objective for row in pair if row)),
            _shift(*(row.bound for row in pair if row)),
            *(None if row is None else seconds_of(row) for row in pair),
        ]
        for kind, pair in ((kind, (old, new)) for kind, old, new in comparison.changes)
    ]
    return _table(columns, cells)


def _column(title: str, style: str, has_menu: bool = False) -> dict[str, Any]:
    return {"title": title, "style": style, "hasMenu": has_menu}


def _table(columns: list[dict[str, Any]], rows: list[list[Cell]]) -> dict[str, Any]:
    """Without the columns that are empty."""
    used = [at for at in range(len(columns)) if any(row[at] not in (None, "") for row in rows)]
    return {
        "columns": [columns[at] for at in used],
        "rows": [[row[at] for at in used] for row in rows],
    }


def _figure(text: str) -> str | None:
    value = parse_number(text)
    return text or None if value is None else short_text(value)


def _shift(*texts: str) -> str | None:
    """A figure before and after, or just once where it is the same."""
    figures = dict.fromkeys(_figure(text) or "none" for text in texts)
    return " → ".join(figures) if any(texts) else None


def _detail(row: Row) -> str:
    return "; ".join(filter(None, [row.detail, *_qualifications(row)]))


def _standing(row: Row) -> str:
    return ", ".join(filter(None, [row.answer, row.reason or row.outcome, *_qualifications(row)]))


def _qualifications(row: Row) -> list[str]:
    return [
        *([f"not checked: {', '.join(row.not_checked)}"] if row.not_checked else []),
        *([f"by {row.validator}"] if row.validator not in ("", "referee") else []),
        *([f"under the logic {row.widened_logic}"] if row.widened_logic else []),
    ]
