"""A finding with its problem, and as a report for the solver's tracker."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from referee.runs.findings import Finding
from referee.runs.rows import Row
from referee.source import Source
from referee.verdict import InputError
from referee.web.exhibits.listing import Listing, whole_listing
from referee.web.report.reading import Run
from referee.web.words import reason_words

_LARGEST_PROBLEM: Final = 60_000
_ALL_PROBLEMS: Final = 3_000_000
_LONGEST_EVIDENCE: Final = 20_000


class Shown(NamedTuple):
    """Without a `listing`, `absence` says why."""

    finding: Finding
    evidence: str
    listing: Listing | None
    absence: str
    report: str


def shown_findings(run: Run) -> Iterator[Shown]:
    rows = {row.input: row for row in reversed(run.rows) if row.is_finding}
    room = _ALL_PROBLEMS
    for recorded in run.findings:
        finding = _filled(recorded, run, rows.get(recorded.input))
        text, absence = _problem(run, finding, min(room, _LARGEST_PROBLEM))
        room -= len(text)
        evidence = finding.evidence.rstrip()
        if len(evidence) > _LONGEST_EVIDENCE:
            evidence = f"{evidence[:_LONGEST_EVIDENCE]}\n… the rest is in {finding.folder}"
        listing = whole_listing(Source(finding.problem, text)) if text else None
        yield Shown(finding, evidence, listing, absence, _report(run, finding, evidence, text))


def _filled(finding: Finding, run: Run, row: Row | None) -> Finding:
    """In a folder of revision 1, the row has the rest, and the command names the problem."""
    if finding.solver or row is None:
        return finding
    home = f"{run.folder.home}/"
    inside = (w.removeprefix(home) for w in shlex.split(finding.command) if w.startswith(home))
    problem = next(inside, run.folder.problem_of(row))
    full = Finding.of(row, run.folder.settings["solver"], problem, finding.evidence)
    kept = full._replace(title=finding.title, command=finding.command, cases=finding.cases)
    if problem == run.folder.problem_of(row):
        return kept
    # The row tells of the problem before it was shrunk.
    return kept._replace(shrunk=True, expected="a right answer", got=reason_words(finding.reason))


def _problem(run: Run, finding: Finding, room: int) -> tuple[str, str]:
    """Its text, or else why the report does not hold it."""
    file = run.folder.file(finding.problem)
    if not file.is_file():
        return "", f"The run folder does not hold the problem, {finding.input}."
    try:
        text = ""
        for block in Source(str(file)).blocks():
            text += block
            if len(text) > room:
                return "", f"The problem does not fit in this report. It is {finding.problem}."
    except InputError as error:
        return "", f"The problem cannot be shown: {error.cause}."
    return text, "" if text else "The problem is an empty file."


def _report(run: Run, finding: Finding, evidence: str, problem: str) -> str:
    """Markdown, which the trackers of most solvers take."""
    solver = " ".join(filter(None, [finding.solver, finding.version or "(version unknown)"]))
    name = Path(finding.problem).name
    planted = run.folder.settings.get("plant")
    parts = [
        f"## {finding.solver}: {reason_words(finding.reason)}",
        _fenced(
            [
                f"Version:  {solver}",
                f"Options:  {shlex.join(finding.options) or 'none'}",
                f"Expected: {finding.expected}",
                f"Got:      {finding.got}",
                *[f"Note:     the fault {planted} was planted on purpose"] * bool(planted),
            ]
        ),
        f"### Input{', shrunk' * finding.shrunk}",
        _fenced([problem.rstrip()]) if problem else _fenced([f"attached: {name}"]),
        f"### Evidence, from Referee {run.folder.metadata.get('referee', '')}".rstrip(),
        _fenced([evidence]),
    ]
    return "\n\n".join(parts) + "\n"


def _fenced(lines: Sequence[str]) -> str:
    """No text inside can end the block."""
    text = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"
