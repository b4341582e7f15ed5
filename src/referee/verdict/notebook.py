"""Results as HTML for a notebook. Every text is escaped, since names come from the user."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Final

from referee.verdict.attachments import Record

if TYPE_CHECKING:
    from referee.verdict.judgement import Verdict

_MOST_LINES: Final = 30
# These can be read on a light theme and on a dark one.
_COLOURS: Final = {"verified": "#2e9e4f", "refuted": "#e5484d", "undecided": "#b8860b"}
_CELL: Final = 'style="text-align:left;vertical-align:top;white-space:pre-wrap"'


def verdict_html(verdict: "Verdict") -> str:
    several = any((claim.query or 1) > 1 for claim in verdict.claims)
    lines = [
        [
            _text(f"query {claim.query}: {claim.claim}" if several else claim.claim),
            _coloured(claim.outcome, claim.outcome),
            _text("\n".join([claim.summary, *claim.details])),
        ]
        for claim in verdict.claims
    ]
    return page(verdict.headline, verdict.outcome, [_table([], lines)], verdict.warnings)


def page(headline: str, outcome: str, parts: Iterable[str], notes: Iterable[str]) -> str:
    """`parts` are HTML already. The classes stop MathJax from reading "$" in a name."""
    below = "".join(f"<p>note: {_text(note)}</p>" for note in notes)
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{_coloured(headline, outcome)}</b></p>{''.join(parts)}{below}</div>"
    )


def records_html(title: str, records: Sequence[Record]) -> str:
    if not records:
        return ""
    headings = [title, *(key.replace("_", " ") for key in list(records[0])[1:])]
    lines = [[_cell(value) for value in record.values()] for record in records[:_MOST_LINES]]
    return _table(headings, lines) + _more(len(records))


def text_html(text: str) -> str:
    lines = text.splitlines()
    shown = _text("\n".join(lines[:_MOST_LINES]))
    return f"<pre>{shown}</pre>{_more(len(lines))}" if lines else ""


def _table(headings: list[str], lines: list[list[str]]) -> str:
    head = "".join(f"<th {_CELL}>{_text(heading)}</th>" for heading in headings)
    rows = [head, *("".join(f"<td {_CELL}>{cell}</td>" for cell in line) for line in lines)]
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows if row)}</table>"


def _more(count: int) -> str:
    return f"<p>and {count - _MOST_LINES:,} more</p>" if count > _MOST_LINES else ""


def _cell(value: str | float | None) -> str:
    return "" if value is None else _text(value) if isinstance(value, str) else f"{value:.10g}"


def _coloured(text: str, outcome: str) -> str:
    return f'<span style="color:{_COLOURS[outcome]}">{_text(text)}</span>'


def _text(text: str) -> str:
    """A name that was not UTF-8 holds surrogates, which a notebook cannot save."""
    return escape(text.encode("utf-8", "replace").decode())
