"""Groups the failures of a fuzzing run by kind, and gives each kind a small bug report."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Final

from referee.fuzz.campaign import Campaign
from referee.fuzz.shrinking import shrinking_of
from referee.limits import Deadline
from referee.runs.findings import Finding, moved
from referee.runs.folder import FORMAT, RunFolder
from referee.runs.remarks import solver_title
from referee.runs.rows import Row
from referee.runs.worker import Worker
from referee.source import Source
from referee.trials.command import shrink_command
from referee.trials.failure import Category
from referee.trials.record import EVIDENCE_FILE, WITNESS_FILE
from referee.trials.shrinking import Runner, Shrinking
from referee.trials.trial import Trial
from referee.verdict.words import plural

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
    trials = {each.name: trial.with_arguments(*each.arguments) for each in campaign.variants}
    shutil.rmtree(run.path / "findings", ignore_errors=True)
    with closing(Worker()) as worker:
        for kind, rows in sorted(groups.items(), key=lambda group: _gravity(group[1][0])):
            by_size = sorted(rows, key=lambda row: run.file(run.problem_of(row)).stat().st_size)
            results = list(_shrunk(trials, worker.run, run, by_size, Deadline(seconds)))
            row, best = min(results, key=lambda it: len(it[1].text), default=(by_size[0], None))
            yield _reported(run, kind, rows, row, best, trials[row.extra["variant"]])


def _gravity(row: Row) -> int:
    return list(Category).index(Category(row.extra["category"] or Category.DEFECT))


def _shrunk(
    trials: dict[str, Trial], runner: Runner, run: RunFolder, rows: list[Row], deadline: Deadline
) -> Iterator[tuple[Row, Shrinking]]:
    """For the first rows whose failure comes back."""
    for row in rows[:_STARTS]:
        if deadline.expired():
            return
        trial, witness = trials[row.extra["variant"]], run.file(row.folder, WITNESS_FILE)
        trial = trial._replace(witnesses=(Source.of(witness).read(),) if witness.exists() else ())
        path = run.file(run.problem_of(row))
        text = Source.of(path).read()
        record = runner(trial, Source(path.name, text, trial.judging.limits))
        if record.failure is not None and record.failure.kind == row.extra["kind"]:
            shrinking = shrinking_of(trial, path.suffix, text, record, runner)
            shrinking.run(deadline)
            yield row, shrinking
            if len(shrinking.text) <= _SHORT_ENOUGH:
                return


def _reported(
    run: RunFolder, kind: str, rows: list[Row], row: Row, shrunk: Shrinking | None, trial: Trial
) -> Finding:
    """The folder's name holds the row's number, so that the findings of shards can be merged."""
    folder = f"findings/{kind}-{row.index:06}"
    path, name = run.path / folder, run.problem_of(row).rpartition("/")[2]
    files: dict[str, str] = {}
    if shrunk is None:
        shutil.copytree(run.file(row.folder), path)
        finding = run.finding_of(row)
    else:
        path.mkdir(parents=True)
        record, home = shrunk.record, f"{run.home}/{folder}"
        files = record.files() | {name: shrunk.text}
        witness = None if record.witness is None else f"{home}/{WITNESS_FILE}"
        small = Row.of(record, lambda: shrink_command(trial, f"{home}/{name}", witness))
        finding = Finding.of(
            replace(small, input=row.input), run.settings["solver"], "", record.evidence
        )
    finding = finding._replace(
        title=f"{folder} ({plural(len(rows), 'problem')})",
        folder=folder,
        cases=len(rows),
        problem=f"{folder}/{name}",
        shrunk=shrunk is not None,
        inputs=[each.input for each in rows],
        options=trial.solver.arguments,
    )
    described = {
        "format": FORMAT,
        "kind": kind,
        "category": row.extra["category"],
        "solver": run.settings["solver"],
        "command": finding.command,
        "shrunk_from": row.input if finding.shrunk else None,
        "cases": finding.inputs,
    }
    files |= {
        EVIDENCE_FILE: finding.evidence,
        "version.txt": f"{solver_title(run)}\n",
        "reproduce.sh": _script(finding),
        "finding.json": json.dumps(described, indent=2) + "\n",
    }
    for file, text in files.items():
        (path / file).write_text(text, "utf-8", "surrogateescape")
    (path / "reproduce.sh").chmod(0o755)
    return finding


def _script(finding: Finding) -> str:
    """It names its files from where it lies, so that the folder can be sent on."""
    command = moved(finding.command, finding.folder, "").replace(f"/{finding.folder}/", '"$here"/')
    return f'#!/bin/sh\nhere=$(cd "$(dirname "$0")" && pwd)\n{command}\n'
