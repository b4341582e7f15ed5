"""Judges what an SMT solver printed, query by query."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Final

from referee.limits import claim_at_limit
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.solvers.context import Context, logic_of
from referee.solvers.output import Output
from referee.solvers.script import Command, SplitScript, text_of
from referee.source import Source
from referee.trials.judging import Watch
from referee.trials.queries import joined
from referee.trials.record import Record
from referee.trials.reference import SecondOpinion
from referee.trials.settings import Settings
from referee.trials.validators import Question, Validators
from referee.verdict import Claim, InputError, Outcome, Reason, Undecided

AFTER_PREFIX: Final = "queries-after-prefix"


def judge_output(
    trial: Settings, name: str, script: SplitScript, output: Output, watch: Watch
) -> Record:
    records = list(_recorded(script, output, trial.timing))
    if not trial.timing:
        watch.keep(joined(records, output))
        for record in _judged(trial, name, script, output, records, watch):
            records[(record.query or 1) - 1] = record
            if records[1:]:
                watch.keep(record)
    records = [trial.expectation.applied(record) for record in records]
    if script.omitted:
        records = [replace(r, not_checked=(*r.not_checked, AFTER_PREFIX)) for r in records]
    return replace(joined(records, output), omitted=script.omitted)


def _recorded(script: SplitScript, output: Output, timing: bool) -> Iterator[Record]:
    """A breakdown goes to the query that it spoiled and to all later ones, or else to the last."""
    breakdown, logic = output.breakdown, ""
    for place, turn in enumerate(script.turns):
        logic = next(filter(None, map(logic_of, reversed(turn.commands))), logic)
        record = Record(
            Reason.NO_CLAIM,
            "timed only" if timing else "not judged",
            query=place + 1,
            declared_status=turn.declared_status,
            logic=logic,
        )
        for reply in output.replies[place : place + 1]:
            record = replace(record, answer=reply.status, seconds=reply.seconds or 0.0)
        if breakdown is not None and place >= min(breakdown.spoils, len(script.turns) - 1):
            record = record.broken_by(breakdown)
            if place > breakdown.spoils:
                record = replace(record, detail=f"not reached: {record.detail}")
        elif record.answer == "unknown":
            record = record.because(Reason.SOLVER_UNKNOWN, "the solver gave no decision")
        elif timing:
            record = replace(record, not_checked=("model" if record.answer == "sat" else "unsat",))
        yield record


def _judged(
    trial: Settings,
    name: str,
    script: SplitScript,
    output: Output,
    records: list[Record],
    watch: Watch,
) -> Iterator[Record]:
    """The new record of each query that has one."""
    judging, context = trial.judging, Context()
    validators = Validators(judging, watch, certifies=trial.live)
    commands = _widened(script.commands(), judging.widen_logic)
    problem = Source(name, text_of(commands), judging.limits, validators.allowance)
    opinion = SecondOpinion(trial.solver, trial.reference, trial.witnesses, problem, validators)
    queries, replies = _queries(problem), iter(output.replies)
    for record, turn in zip(records, script.turns, strict=True):
        if trial.live:
            validators.renew()
        with validators.allowance:
            query = next(queries, Claim("answer", Reason.UNREADABLE_INPUT, "it has fewer queries"))
        for command in turn.commands:
            context.apply(command)
        reply = next(replies, None)
        if isinstance(query, Claim) and query.reason is Reason.UNREADABLE_INPUT:
            # A solver is not to blame for refusing a script that we refuse too.
            yield record.because(Reason.UNREADABLE_INPUT, query.summary)
        elif reply is not None and (reply.status == "unsat" or reply.model):
            flattened = partial(context.flattened, turn.commands[-1], judging.widen_logic)
            judged = opinion.judge(Question(record, reply, query, flattened))
            yield _ranked(record, replace(judged, widened_logic=judging.widen_logic))
    with validators.allowance:
        rest = next(queries, None)
    if isinstance(rest, Query):
        rest = Claim("answer", Reason.UNREADABLE_INPUT, "it has a query that was not sent")
    is_unreadable = rest is not None and rest.reason is Reason.UNREADABLE_INPUT
    if rest is not None and is_unreadable and records[-1].outcome is not Outcome.REFUTED:
        yield records[-1].because(Reason.UNREADABLE_INPUT, rest.summary)


def _queries(problem: Source) -> Iterator[Query | Claim]:
    """Past a command that our reader cannot follow, the cause stands for every query."""
    try:
        yield from Script(problem).queries()
    except InputError as error:
        yield from repeat(Claim("answer", Reason.UNREADABLE_INPUT, str(error)))
    except Undecided as error:
        yield from repeat(Claim("answer", error.reason or Reason.UNSUPPORTED, str(error)))
    except MemoryError as error:
        yield from repeat(claim_at_limit("answer", error))


def _widened(commands: list[Command], logic: str) -> list[Command]:
    if not logic:
        return commands
    wide = Command("set-logic", f"(set-logic {logic})", "")
    if all(command.name != wide.name for command in commands):
        return [wide, *commands]
    return [each._replace(text=wide.text) if each.name == wide.name else each for each in commands]


def _ranked(recorded: Record, judged: Record) -> Record:
    """A breakdown outranks any judgement but a refutation, and a clean refusal hides no defect."""
    is_graver = recorded.reason is Reason.SOLVER_UNSUPPORTED and judged.failure is not None
    if recorded.reason is Reason.NO_CLAIM or judged.outcome is Outcome.REFUTED or is_graver:
        return judged
    return replace(judged, grounds=recorded.grounds, detail=f"{recorded.detail}; {judged.detail}")
