"""What `referee explain` found."""

from collections.abc import Iterable, Sequence
from typing import Any, Final, NamedTuple

from referee.judge.linear.tables import Cell, aligned
from referee.judge.solution import displayed
from referee.verdict import JSON_FORMAT, Outcome, Record, Verdict

_MOST_ROWS: Final = 50
# A denominator that no printed float has.
_TOO_LONG: Final = 10**18


class Part(NamedTuple):
    """One finding: a sentence, and a table with the same keys in each row.

    All that it says is proved. `is_complete` is False where a limit cut it short, and the
    summary then says what is missing. `facts` are its own numbers, such as a mend's total.
    """

    kind: str
    summary: str
    table: Sequence[dict[str, Cell]] = ()
    is_complete: bool = True
    facts: dict[str, Cell] | None = None
    notes: Sequence[str] = ()

    @property
    def headings(self) -> list[str]:
        """The keys that some row has a value for."""
        keys = self.table[0] if self.table else ()
        return [key for key in keys if any(row[key] is not None for row in self.table)]

    def __str__(self) -> str:
        keys = self.headings
        # A conflict that could not be narrowed may be the whole problem.
        shown = (
            self.table if self.is_complete or self.kind != "conflict" else self.table[:_MOST_ROWS]
        )
        rows = ([row[key] for key in keys] for row in shown)
        table = aligned([key.replace("_", " ") for key in keys], rows, _TOO_LONG)
        rest = len(self.table) - len(shown)
        more = f"  and {rest:,} more, which --json lists" if rest else ""
        return "\n".join(filter(None, [self.summary, table, more, *self.notes]))


class Explanation:
    """Why a linear problem or a plan is as it is, and what to change. `str()` is the printed form.

    `status` is "infeasible", "unbounded", "optimal", "broken-plan" or "undecided", and `complete`
    is False where a limit stopped the work. `verdict` is that of the answer, if there was one.
    """

    def __init__(
        self,
        status: str,
        summary: str,
        parts: Iterable[Part] = (),
        verdict: Verdict | None = None,
        warnings: Iterable[str] = (),
    ) -> None:
        self.status = status
        self.summary = summary
        self.parts = tuple(parts)
        self.verdict = verdict
        self.warnings = tuple(warnings)

    @property
    def complete(self) -> bool:
        return self.status != Outcome.UNDECIDED and all(part.is_complete for part in self.parts)

    @property
    def headline(self) -> str:
        return f"{self.status.upper().replace('-', ' ')}  {self.summary}"

    def records(self, kind: str) -> list[Record]:
        """The table of one part, such as "conflict", for `pandas.DataFrame`; empty without one."""
        rows = (row for part in self.parts if part.kind == kind for row in part.table)
        return [{key: displayed(value) for key, value in row.items()} for row in rows]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "status": self.status,
            "headline": self.headline,
            "complete": self.complete,
            "parts": {
                part.kind: {
                    "summary": part.summary,
                    "complete": part.is_complete,
                    **_texts(part.facts or {}),
                    "table": [_texts(row) for row in part.table],
                    "notes": list(part.notes),
                }
                for part in self.parts
            },
            "verdict": None if self.verdict is None else self.verdict.to_json(),
            "warnings": list(self.warnings),
        }

    def _answer_line(self) -> str:
        return "" if self.verdict is None else f"the answer: {self.verdict.headline}"

    def __str__(self) -> str:
        notes = "\n".join(f"note: {warning}" for warning in self.warnings)
        blocks = [self._answer_line(), self.headline, *map(str, self.parts), notes]
        return "\n\n".join(filter(None, blocks))

    def __repr__(self) -> str:
        return f"<Explanation {self.headline}>"

    def _repr_html_(self) -> str:
        from referee.verdict.notebook import page, text_html

        outcome = Outcome.VERIFIED if self.status == "optimal" else Outcome.REFUTED
        blocks = map(text_html, [self._answer_line(), *map(str, self.parts)])
        return page(
            self.headline, outcome if self.complete else Outcome.UNDECIDED, blocks, self.warnings
        )


def _texts(row: dict[str, Cell]) -> dict[str, object]:
    """Exact numbers and infinities go as strings; a line number stays a number."""
    return {k: v if v is None or isinstance(v, int) else str(v) for k, v in row.items()}
