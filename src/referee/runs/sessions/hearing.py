"""Drives one session, and then judges what was recorded, query by query.

The two never overlap, so our own time is not counted against the solver's limit.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from itertools import repeat
from time import monotonic
from typing import Final, NamedTuple

from referee.fuzz.sessions.faults import FAULTS
from referee.runs.examination import KEPT_OF_A_FLOOD, evidence_files
from referee.runs.expectations import held_to
from referee.runs.rows import Row
from referee.runs.sessions.judging import Question, rule_on
from referee.runs.validation import Judgement, Judging, widened
from referee.runs.work import Checkpoint, Result
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.solvers.answer import Failure
from referee.solvers.context import Context, logic_of
from referee.solvers.dialogue import Tamper
from referee.solvers.script import QUERIES, Command, commands, declared_status
from referee.solvers.session import Recording, Turn, record
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import Claim, InputError, Outcome, Reason, Undecided, Verdict

COLUMNS: Final = ("session", "queries", "logic", "checked", "reference")
AFTER_PREFIX: Final = "queries-after-prefix"
NOT_REACHED: Final = "not reached: "
_CHECKPOINT_SECONDS: Final = 2.0


class Standing(StrEnum):
    """What became of a whole session."""

    PASSED = "passed"
    PREFIX = "prefix"
    FAILED = "failed"
    REJECTED = "logic-rejected"
    UNDECIDED = "undecided"


class Heard(NamedTuple):
    rows: list[Row]
    files: dict[str, str]
    recording: Recording

    @property
    def first_finding(self) -> Reason | None:
        return next((row.reason for row in self.rows if row.is_finding), None)


class Hearing(NamedTuple):
    solver: Solver
    judging: Judging
    timing: bool = False
    expect_sat: bool = False
    reference: Solver | None = None
    prefix: int | None = None
    plant: str | None = None

    @property
    def tamper(self) -> Tamper | None:
        return None if self.plant is None else FAULTS[self.plant].tamper

    def hear(
        self, problem: Source, earlier: Sequence[str] = (), checkpoint: Checkpoint = lambda _: None
    ) -> Heard:
        """A row for each query that was to be sent. `earlier` has an earlier run's answers."""
        script, total = self.sent_part(problem)
        recording = record(self.solver, script, not self.timing, self.tamper)
        rows = list(_recorded_rows(script, recording, total))
        files = _recorded_files(recording)
        checkpoint(Result(rows, files))
        if not self.timing:
            self._judge(problem, script, Heard(rows, files, recording), checkpoint)
        for place, row in enumerate(rows):
            before = earlier[place] if place < len(earlier) else ""
            row = held_to(row, row.declared_status, before, self.expect_sat)
            left_out = ("model" if row.answer == "sat" else row.answer,) * (
                self.timing and row.reason is Reason.NO_CLAIM
            )
            left_out += (AFTER_PREFIX,) * (len(rows) < total)
            rows[place] = replace(row, not_checked=row.not_checked + left_out)
        return Heard(rows, files, recording)

    def sent_part(self, problem: Source) -> tuple[list[Command], int]:
        """The commands to send, and how many queries the whole script has."""
        script = list(commands(problem.read()))
        places = [place for place, command in enumerate(script) if command.name in QUERIES]
        if not places:
            raise problem.error(None, "it has no check-sat, so there is nothing to answer")
        if self.prefix is not None and self.prefix < len(places):
            end = places[self.prefix - 1] + 1
            while script[end].is_request:
                end += 1
            del script[end:]
        return script, len(places)

    def _judge(
        self, problem: Source, script: list[Command], heard: Heard, checkpoint: Checkpoint
    ) -> None:
        rows, files, recording = heard
        logic = self.judging.widen_logic
        text = "".join(command.before + command.text for command in script)
        queries = _queries(
            Source(problem.name, widened(text, logic) if logic else text, problem.limits)
        )
        claims: list[Claim] = []
        logs, saved = [], monotonic()
        for place, question in enumerate(_questions(script, queries, logic)):
            row = rows[place]
            turn = recording.turns[place] if place < len(recording.turns) else None
            if isinstance(question.query, Failure) and _is_our_refusal(question.query, row):
                rows[place] = replace(
                    row, reason=question.query.reason, detail=question.query.detail
                )
            elif turn is not None and (turn.model or turn.status == "unsat"):
                judgement, said = rule_on(question, turn, self.judging, self.reference)
                rows[place] = _judged_row(row, turn, judgement, said, logic)
                claims += judgement.verdict.claims
                logs.append(judgement.log)
            if monotonic() - saved > _CHECKPOINT_SECONDS:
                checkpoint(Result(rows, files))
                saved = monotonic()
        if isinstance(rest := next(queries, None), Failure) and _is_our_refusal(rest, rows[-1]):
            rows[-1] = replace(rows[-1], reason=rest.reason, detail=rest.detail)
        verdict = Verdict(claims)
        files |= evidence_files(Judgement(verdict, verdict.reason, "", "".join(logs)))
        if wrong := [claim for claim in claims if claim.outcome is Outcome.REFUTED]:
            files["evidence.txt"] = f"{Verdict(wrong)}\n"


def standing_of(rows: Sequence[Row], rejected: bool) -> Standing:
    if any(row.is_finding for row in rows):
        return Standing.FAILED
    if rejected:
        return Standing.REJECTED
    if AFTER_PREFIX in rows[0].not_checked:
        return Standing.PREFIX
    return Standing.PASSED if all(row.reason is None for row in rows) else Standing.UNDECIDED


def _recorded_rows(script: list[Command], recording: Recording, total: int) -> Iterator[Row]:
    """A failure goes to the query that it spoiled and to all later ones, or else to the last."""
    turns, execution, failure = recording.turns, recording.execution, recording.failure
    count = sum(command.name in QUERIES for command in script)
    spoiled = min(recording.unspoiled, count - 1)
    place, declared, logic, clock = 0, "", "", 0.0
    for command in script:
        declared = declared_status(command) or declared
        logic = logic_of(command) or logic
        if command.name not in QUERIES:
            continue
        extra = {"queries": str(total), "logic": logic}
        row = Row(
            Reason.NO_CLAIM,
            detail="not judged",
            query=place + 1,
            declared_status=declared,
            extra=extra,
        )
        if place < len(turns):
            row = replace(row, answer=turns[place].status, wall_s=turns[place].answered_at - clock)
            clock = turns[place].answered_at
        if row.answer == "unknown":
            row = replace(row, reason=Reason.SOLVER_UNKNOWN, detail="the solver gave no decision")
        if failure is not None and place >= spoiled:
            detail = NOT_REACHED * (place > spoiled) + failure.detail
            row = replace(row, reason=failure.reason, detail=detail)
        if place == count - 1:
            row = replace(row, cpu_s=execution.cpu, peak_mb=execution.peak_mb)
        yield row
        place, declared = place + 1, ""


def _recorded_files(recording: Recording) -> dict[str, str]:
    execution = recording.execution
    kept = None if execution.stop is None else KEPT_OF_A_FLOOD
    return {
        "response.rsmt2": recording.response,
        "transcript.smt2": recording.transcript,
        "stdout.txt": execution.stdout[:kept],
        "stderr.txt": execution.stderr[:kept],
    }


def _queries(problem: Source) -> Iterator[Query | Failure]:
    """Past a command that our reader cannot follow, the cause stands for every query."""
    try:
        yield from Script(problem).queries()
    except InputError as error:
        yield from repeat(Failure(Reason.UNREADABLE_INPUT, str(error)))
    except Undecided as error:
        yield from repeat(Failure(error.reason or Reason.UNSUPPORTED, str(error)))


def _questions(
    script: list[Command], queries: Iterator[Query | Failure], logic: str
) -> Iterator[Question]:
    context, number = Context(), 0
    for command in script:
        context.apply(command)
        if command.name in QUERIES:
            number += 1
            yield Question(number, next(queries), partial(context.flattened, command, logic))


def _is_our_refusal(failure: Failure, row: Row) -> bool:
    """A solver is not to blame for refusing a script that we refuse too."""
    return failure.reason is Reason.UNREADABLE_INPUT and row.outcome is not Outcome.REFUTED


def _judged_row(row: Row, turn: Turn, judgement: Judgement, reference: str, logic: str) -> Row:
    """A failure of the process outranks any judgement but a refutation."""
    verdict = judgement.verdict
    detail = "; ".join(f"{claim.claim}: {claim.summary}" for claim in verdict.claims)
    reason = judgement.reason
    if row.reason is not Reason.NO_CLAIM:
        detail = f"{row.detail}; {verdict.outcome} {detail}"
        reason = reason if verdict.outcome is Outcome.REFUTED else row.reason
    checked = "model values" if turn.values else "model" if turn.model else "unsat"
    is_decided = verdict.outcome is not Outcome.UNDECIDED
    return replace(
        row,
        reason=reason,
        detail=detail or "no claim was checked",
        validator=judgement.validator,
        widened_logic=logic,
        not_checked=verdict.not_checked,
        extra={**row.extra, "checked": checked * is_decided, "reference": reference},
    )
