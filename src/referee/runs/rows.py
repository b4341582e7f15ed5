"""A row of results.csv."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, Self

from referee.trials.record import Record
from referee.verdict import Outcome, Reason

COLUMNS: Final = (
    "input",
    "query",
    "answer",
    "verdict",
    "reason",
    "validator",
    "direct",
    "widened_logic",
    "not_checked",
    "declared_status",
    "cpu_s",
    "wall_s",
    "peak_mb",
    "detail",
    "folder",
    "command",
    "sha256",
    "index",
    "rows",
)
LAST_COLUMNS: Final = ("objective", "bound", "options")
"""They follow a plan's own columns. A folder of revision 1 lacks them."""
# A spreadsheet would run a cell that starts so, unless it is a plain number.
_NEEDS_QUOTE: Final = re.compile(r"(?!-[\d.]+(?:e[-+]?\d+)?\Z)(?:\s*[=+@-]|['\t\r])")
_LONGEST_DETAIL: Final = 2000


@dataclass(frozen=True, slots=True)
class Row:
    """What became of one input, or of one query of a session. No reason means verified."""

    reason: Reason | None
    answer: str = ""
    detail: str = ""
    validator: str = ""
    widened_logic: str = ""
    not_checked: tuple[str, ...] = ()
    declared_status: str = ""
    cpu_s: float | None = None
    wall_s: float | None = None
    peak_mb: float | None = None
    query: int | None = None
    command: str = ""
    """Reproduces a finding."""
    objective: str = ""
    bound: str = ""
    extra: Mapping[str, str] = field(default_factory=dict)
    """The cells of the plan's own columns."""

    # The run folder fills in the rest.
    input: str = ""
    folder: str = ""
    sha256: str = ""
    options: str = ""
    """The solver's arguments for this input alone, as a shell would take them."""
    index: int = 0
    """The input's place in the whole selection, before sharding."""
    rows: int = 1
    """How many rows the input has. With fewer in the file, it did not finish."""

    @classmethod
    def of(cls, record: Record, command: Callable[[], str], **extra: str) -> Self:
        execution = None if record.output is None else record.output.execution
        return cls(
            record.reason,
            answer=record.answer,
            detail=record.detail,
            validator=record.validator,
            widened_logic=record.widened_logic,
            not_checked=record.not_checked,
            declared_status=record.declared_status,
            cpu_s=execution and execution.cpu,
            wall_s=execution.wall if execution else (record.query and record.seconds) or None,
            peak_mb=execution and execution.peak_mb,
            query=record.query,
            command="" if record.failure is None else command(),
            objective=record.objective,
            bound=record.bound,
            extra=extra,
        )

    @property
    def title(self) -> str:
        options = f" with {self.options}" if self.options else ""
        return self.input + options + ("" if self.query is None else f", query {self.query}")

    @property
    def outcome(self) -> Outcome:
        return Outcome.VERIFIED if self.reason is None else self.reason.outcome

    @property
    def is_finding(self) -> bool:
        return self.outcome is Outcome.REFUTED or bool(self.reason and self.reason.is_defect)

    @property
    def direct(self) -> bool:
        """Whether the first validator passed it, under the original logic."""
        return self.reason is None and not self.widened_logic and self.validator != "z3-fallback"

    def cells(self) -> dict[str, str]:
        return {
            "input": self.input,
            "query": "" if self.query is None else str(self.query),
            "answer": self.answer,
            "verdict": self.outcome,
            "reason": self.reason or "",
            "validator": self.validator,
            "direct": "yes" if self.direct else "no",
            "widened_logic": self.widened_logic,
            "not_checked": " ".join(self.not_checked),
            "declared_status": self.declared_status,
            "cpu_s": "" if self.cpu_s is None else f"{self.cpu_s:.3f}",
            "wall_s": "" if self.wall_s is None else f"{self.wall_s:.3f}",
            "peak_mb": "" if self.peak_mb is None else f"{self.peak_mb:.1f}",
            "detail": " ".join(self.detail[:_LONGEST_DETAIL].replace("\0", " ").split()),
            "folder": self.folder,
            "command": self.command,
            "sha256": self.sha256,
            "index": str(self.index),
            "rows": str(self.rows),
            **self.extra,
            "objective": self.objective,
            "bound": self.bound,
            "options": self.options,
        }

    @classmethod
    def parse(cls, header: Sequence[str], record: Sequence[str]) -> Self:
        """Raises `ValueError` or `KeyError` for a record that we did not write."""
        cells = {name: cell.removeprefix("'") for name, cell in zip(header, record, strict=True)}
        cpu, wall, peak = (
            float(cells[name]) if cells[name] else None for name in ("cpu_s", "wall_s", "peak_mb")
        )
        objective, bound, options = (cells.pop(name, "") for name in LAST_COLUMNS)
        row = cls(
            objective=objective,
            bound=bound,
            options=options,
            reason=Reason(cells["reason"]) if cells["reason"] else None,
            answer=cells["answer"],
            detail=cells["detail"],
            validator=cells["validator"],
            widened_logic=cells["widened_logic"],
            not_checked=tuple(cells["not_checked"].split()),
            declared_status=cells["declared_status"],
            cpu_s=cpu,
            wall_s=wall,
            peak_mb=peak,
            query=int(cells["query"]) if cells["query"] else None,
            command=cells["command"],
            extra={name: cell for name, cell in cells.items() if name not in COLUMNS},
            input=cells["input"],
            folder=cells["folder"],
            sha256=cells["sha256"],
            index=int(cells["index"]),
            rows=int(cells["rows"]),
        )
        if row.outcome != cells["verdict"]:
            raise ValueError("its verdict and its reason disagree")
        return row


def csv_bytes(records: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        ["'" + cell if _NEEDS_QUOTE.match(cell) else cell for cell in record] for record in records
    )
    return text.getvalue().encode(errors="surrogateescape")
