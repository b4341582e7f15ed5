"""Groups the failures of a fuzzing run by kind, and gives each kind a small bug report."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from referee.fuzz.campaign import Campaign
from referee.fuzz.failure import Category
from referee.fuzz.shrinking import DEFAULT_CALLS
from referee.limits import Deadline
from referee.runs.folder import FORMAT, RunFolder
from referee.runs.fuzz_shrink import Shrinking, reproduction
from referee.runs.fuzz_trial import WITNESS, Trial
from referee.runs.remarks import solver_title
from referee.runs.rows import Row
from referee.runs.summary import plural
from referee.runs.work import Finding, Unit
from referee.source import Source

DEFAULT_SECONDS: Final = 60.0
# Shrinking ends in a local minimum, so a result that is still long earns another start.
_STARTS: Final = 4
_SHORT_ENOUGH: Final = 230


def findings(campaign: Campaign, trial: Trial, seconds: float, run: RunFolder) -> Iterator[Finding]:
    """Each kind gets `seconds` of shrinking."""
    groups: dict[str, list[Row]] = {}
    for row in run.rows():
        if row.is_finding:
            groups.setdefault(row.extra["kind"] or str(row.reason), []).append(row)
    shutil.rmtree(run.path / "findings", ignore_errors=True)
    for kind, rows in sorted(groups.items(), key=lambda group: _gravity(group[1][0])):
        rows.sort(key=lambda row: _problem_path(run, row).stat().st_size)
        row, shrunk = _smallest(campaign, trial, seconds, run, rows)
        yield _reported(run, kind, rows, row, shrunk)


def _gravity(row: Row) -> int:
    return list(Category).index(Category(row.extra["category"] or Category.DEFECT))


def _problem_path(run: RunFolder, row: Row) -> Path:
    return run.file(row.folder, Unit(row.index, row.input).problem_file)


def _smallest(
    campaign: Campaign, trial: Trial, seconds: float, run: RunFolder, rows: list[Row]
) -> tuple[Row, Shrinking | None]:
    """The best result, with the row that it came from; none if no failure came back."""
    deadline = Deadline(seconds)
    results: list[tuple[Row, Shrinking]] = []
    for row in rows[:_STARTS]:
        if (shrinking := _failing_again(campaign, trial, run, row)) is not None:
            shrinking.run(DEFAULT_CALLS, deadline)
            results.append((row, shrinking))
            if len(shrinking.text) <= _SHORT_ENOUGH or deadline.expired():
                break
    return min(results, key=lambda result: len(result[1].text)) if results else (rows[0], None)


def _failing_again(campaign: Campaign, trial: Trial, run: RunFolder, row: Row) -> Shrinking | None:
    variant = next(each for each in campaign.variants if each.name == row.extra["variant"])
    path, witness = _problem_path(run, row), run.file(row.folder, WITNESS)
    trial = trial.with_arguments(variant.arguments)
    trial = trial._replace(witness=Source.of(witness).read() if witness.exists() else None)
    text = Source.of(path).read()
    hearing = trial.hold(Source(path.name, text, trial.judging.limits))
    if hearing.failure is None or hearing.failure.kind != row.extra["kind"]:
        return None
    return Shrinking(trial, path.suffix, text, hearing)


def _reported(
    run: RunFolder, kind: str, rows: list[Row], row: Row, shrunk: Shrinking | None
) -> Finding:
    """The folder's name holds the row's number, so that the findings of shards can be merged."""
    assert row.reason is not None
    folder = f"findings/{kind}-{row.index:06}"
    path, problem = run.path / folder, _problem_path(run, row).name
    if shrunk is None:
        shutil.copytree(run.file(row.folder), path)
        files, command = {}, row.command
        evidence = f"{row.detail}\nIt did not fail so when it was asked again, and is not shrunk.\n"
    else:
        path.mkdir(parents=True)
        files, evidence = (
            shrunk.hearing.examined.files | {problem: shrunk.text},
            shrunk.hearing.evidence,
        )
        witness = f"{folder}/{WITNESS}" if WITNESS in files else None
        command = reproduction(shrunk.trial, f"{folder}/{problem}", witness)
    record = {
        "format": FORMAT,
        "kind": kind,
        "category": row.extra["category"],
        "solver": run.settings["solver"],
        "command": command,
        "shrunk_from": None if shrunk is None else row.input,
        "cases": [each.input for each in sorted(rows, key=lambda each: each.index)],
    }
    files |= {
        "evidence.txt": evidence,
        "version.txt": f"{solver_title(run)}\n",
        "reproduce.sh": f'#!/bin/sh\ncd "$(dirname "$0")/../.." && {command}\n',
        "finding.json": json.dumps(record, indent=2) + "\n",
    }
    for name, text in files.items():
        (path / name).write_text(text, "utf-8", "surrogateescape")
    (path / "reproduce.sh").chmod(0o755)
    title = f"{folder} ({plural(len(rows), 'problem')})"
    return Finding(title, row.reason, row.input, folder, command, evidence, len(rows))
