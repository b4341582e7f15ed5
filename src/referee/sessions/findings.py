"""One finding for each session that failed, shrunk as a session."""

import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Final

from referee.fuzz.shrinking import SmtShrinking
from referee.limits import Deadline
from referee.runs.findings import Finding
from referee.runs.folder import RunFolder
from referee.runs.rows import Row
from referee.runs.worker import Worker
from referee.solvers.script import SplitScript, text_of
from referee.source import Source
from referee.trials.command import command_for
from referee.trials.expectations import Expectation
from referee.trials.shrinking import Runner
from referee.trials.trial import Trial
from referee.verdict import Reason

DEFAULT_SECONDS: Final = 20.0
_SHRUNK: Final = "shrunk.smt2"
_SHRUNK_FOR_EACH_REASON: Final = 3


def findings(trial: Trial, seconds: float, run: RunFolder) -> Iterator[Finding]:
    """The first few sessions that fail for one reason share `seconds` of shrinking."""
    seen, left = Counter[Reason | None](), dict[Reason | None, float]()
    with closing(Worker()) as worker:
        for entry in run.entries():
            if not (failed := [row for row in entry.rows if row.is_finding]):
                continue
            row, finding = failed[0], None
            seen[row.reason] += 1
            deadline = Deadline(left.get(row.reason, seconds))
            if seen[row.reason] <= _SHRUNK_FOR_EACH_REASON and not deadline.expired():
                finding = _shrunk(trial, worker.run, run, row, deadline)
                left[row.reason] = deadline.remaining()
            yield (finding or run.finding_of(row))._replace(title=row.title, cases=len(failed))


def _shrunk(
    trial: Trial, runner: Runner, run: RunFolder, row: Row, deadline: Deadline
) -> Finding | None:
    """None if the session alone does not fail again in that way."""
    limits, problem = trial.judging.limits, f"{row.folder}/{_SHRUNK}"
    script = SplitScript.of(Source(str(run.file(run.problem_of(row))), None, limits))
    text = text_of(script.prefix(trial.prefix).commands())
    trial = trial.with_arguments(*shlex.split(row.options))
    trial = trial._replace(expectation=Expectation(), prefix=None)
    record = runner(trial, Source(_SHRUNK, text, limits))
    if record.reason is not row.reason:
        return None
    shrinking = SmtShrinking(trial, ".smt2", text, record, runner)
    shrinking.run(deadline)
    run.file(problem).write_text(shrinking.text, "utf-8", "surrogateescape")
    record = shrinking.record
    small = Row.of(record, lambda: command_for("session", trial, [f"{run.home}/{problem}"]))
    small = replace(small, input=row.input, folder=row.folder, options=row.options)
    evidence = f"{record.evidence.rstrip()}\n\nThe session, shrunk:\n{shrinking.text}"
    return Finding.of(small, run.settings["solver"], problem, evidence)._replace(shrunk=True)
