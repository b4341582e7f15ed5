"""The progress bar and the last words of `run`, `session`, `fuzz` and `merge`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Final, assert_never

from referee.cli.output import Exit, print_json, printable
from referee.runs.engine import Progress
from referee.runs.folder import RunFolder
from referee.runs.summary import GateStatus, Summary
from referee.verdict import JSON_FORMAT, Reason

_FINDINGS_SHOWN: Final = 5
_LINES_SHOWN: Final = 20


def print_run(run: RunFolder, as_json: bool) -> Exit:
    summary = Summary.of(run)
    if as_json:
        print_json({"format": JSON_FORMAT, "folder": str(run.path), **summary.to_json()})
    else:
        print(printable("\n\n".join([str(summary), *_first_findings(run), *_first_undecided(run)])))
        print(printable(f"\nThe results are in {run.path}"))
    if not run.complete:
        print_how_to_resume(str(run.path))
    if any(count.reason == Reason.VALIDATOR_CRASH for count in summary.counts):
        print("referee: internal error; see the validator-crash rows", file=sys.stderr)
        return Exit.INTERNAL_ERROR
    match summary.gate:
        case GateStatus.PASSED:
            return Exit.VERIFIED
        case GateStatus.FAILED | GateStatus.INVALID:
            return Exit.REFUTED
        case GateStatus.UNDECIDED | GateStatus.INCOMPLETE:
            return Exit.UNDECIDED
        case unexpected:
            assert_never(unexpected)


def print_how_to_resume(out: str) -> None:
    hint = f"referee: the finished rows are kept in {out}; --resume does the rest"
    print(printable(hint), file=sys.stderr)


def _first_findings(run: RunFolder) -> Iterator[str]:
    findings = run.findings()
    for finding in islice(findings, _FINDINGS_SHOWN):
        lines = [line for line in finding.evidence.splitlines() if line.strip()]
        lines[_LINES_SHOWN:] = [f"... more in {finding.folder}"] * (len(lines) > _LINES_SHOWN)
        lines += [f"reproduce: {finding.command}"] if finding.command else []
        yield "\n  ".join([f"{finding.title}: {finding.reason}", *lines])
    if rest := sum(1 for _ in findings):
        yield f"... and {rest:,} more, in findings.jsonl"


def _first_undecided(run: RunFolder) -> Iterator[str]:
    passing = (None, Reason.NO_CLAIM, *run.gate.allow)
    barred = (
        [row for row in entry.rows if row.reason not in passing and not row.is_finding]
        for entry in run.entries()
    )
    rows = (of_one_input[0] for of_one_input in barred if of_one_input)
    for row in islice(rows, _FINDINGS_SHOWN):
        yield f"{row.title}: {row.reason}\n  {row.detail}"
    if rest := sum(1 for _ in rows):
        yield f"... and {rest:,} more undecided inputs, in results.csv"


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}"),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda now: bar.update(
            task, completed=now.done, total=now.total, description=f"{now.findings:,} failed"
        )
