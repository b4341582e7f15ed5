"""One finding for each session that failed, shrunk as a session."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from referee.fuzz.shrinking import Attempts
from referee.limits import Deadline
from referee.runs.examination import rerun_command
from referee.runs.folder import RunFolder
from referee.runs.rows import Row
from referee.runs.sessions.hearing import Heard, Hearing
from referee.runs.work import Finding, Unit
from referee.source import Source
from referee.verdict import InputError, Outcome, Reason

DEFAULT_SHRINK_SECONDS: Final = 20.0
_SHRUNK: Final = "shrunk.smt2"
_SHRUNK_FOR_EACH_REASON: Final = 3
_NEED_A_SEARCH: Final = (Reason.MODEL_EXISTS, Reason.PROVEN_UNSAT, Reason.REFERENCE_DISAGREES)


def command_for(hearing: Hearing, *selection: str) -> str:
    flags = [*hearing.judging.validator_flags(), *hearing.judging.check_flags()]
    flags += ["--expect-sat"] * hearing.expect_sat
    flags += hearing.reference.flags("ref") if hearing.reference else []
    flags += [f"--prefix={hearing.prefix}"] if hearing.prefix else []
    flags += [f"--plant={hearing.plant}"] if hearing.plant else []
    return rerun_command("session", hearing.solver, selection[0], [*selection[1:], *flags])


def findings_of(hearing: Hearing, seconds: float, run: RunFolder) -> Iterator[Finding]:
    """The first few sessions that fail for one reason share `seconds` of shrinking."""
    seen = Counter[Reason]()
    left: dict[Reason, float] = {}
    for entry in run.entries():
        failed = [row for row in entry.rows if row.is_finding]
        if not failed:
            continue
        row = failed[0]
        assert row.reason is not None
        file = run.file(row.folder, "evidence.txt")
        refuted = row.outcome is Outcome.REFUTED and file.is_file()
        evidence = file.read_text("utf-8", "surrogateescape") if refuted else row.detail
        command = row.command
        seen[row.reason] += 1
        deadline = Deadline(left.get(row.reason, seconds))
        if seen[row.reason] <= _SHRUNK_FOR_EACH_REASON and not deadline.expired():
            if (shrunk := _shrink(hearing, run, row, deadline)) is not None:
                run.file(row.folder, _SHRUNK).write_text(shrunk, "utf-8", "surrogateescape")
                command = command_for(hearing._replace(prefix=None), f"{row.folder}/{_SHRUNK}")
                evidence = f"{evidence.rstrip()}\n\nThe session, shrunk:\n{shrunk}"
            left[row.reason] = deadline.remaining()
        title = f"{row.input}, query {row.query}"
        yield Finding(title, row.reason, row.input, row.folder, command, evidence, len(failed))


def _shrink(hearing: Hearing, run: RunFolder, row: Row, deadline: Deadline) -> str | None:
    """None if the session alone does not fail again in that way."""
    from referee.fuzz.smt.shrinker import shrink

    if row.reason is Reason.ANSWER_CHANGED:
        return None
    path = run.file(row.folder, Unit(row.index, row.input).problem_file)
    script, _ = hearing.sent_part(Source(str(path), None, hearing.judging.limits))
    text = "".join(f"{command.text}\n" for command in script)
    searches = row.reason in _NEED_A_SEARCH
    trial = hearing._replace(
        judging=hearing.judging._replace(prove=hearing.judging.prove and searches),
        reference=hearing.reference if searches else None,
        expect_sat=False,
        prefix=None,
    )

    def failure_of(candidate: str) -> tuple[str, ...] | None:
        budget = trial.solver.budget
        budget = budget._replace(timeout=min(budget.timeout, 1 + deadline.remaining()))
        limited = trial._replace(solver=trial.solver._replace(budget=budget))
        try:
            return _identity(limited.hear(Source(_SHRUNK, candidate, trial.judging.limits)))
        except InputError:
            return None

    failure = failure_of(text)
    if failure is None or failure[0] != row.reason:
        return None
    return Attempts(text, lambda it: failure_of(it) == failure, deadline=deadline).run(shrink)


def _identity(heard: Heard) -> tuple[str, ...] | None:
    """What makes two failures the same. It holds no query number, since queries get removed."""
    reason, breach = heard.first_finding, heard.recording.breach
    if reason is None:
        return None
    if breach is None or not reason.is_defect:
        return (reason,)
    return reason, breach.command.name, *re.findall("[a-z]{3,}", breach.response or "")[:5]
