"""Judges a linear solver's answer by the rules of `referee check`, and adds none of its own."""

from dataclasses import replace
from typing import Final

from gmpy2 import mpq

from referee.judge.linear.answer import judge_read, read_both
from referee.judge.options import Family, Options
from referee.limits import TimeLimit, claim_at_limit
from referee.linear.answer import Answer, Status
from referee.linear.numbers import short_text
from referee.linear.point import objective_value
from referee.linear.problem import Problem
from referee.linear.read import read_problem
from referee.solvers.output import Breakdown, Output
from referee.source import Source
from referee.trials.judging import Watch
from referee.trials.record import RESPONSE_FILES, Record
from referee.trials.settings import Settings
from referee.verdict import InputError, Outcome, Reason, Verdict

_DIGITS: Final = 15
_OWN_LIMITS: Final = {"time": Reason.SOLVER_TIMEOUT, "memory": Reason.SOLVER_MEMORY}


def judge_solution(trial: Settings, source: Source, output: Output, watch: Watch) -> Record:
    record = Record(Reason.NO_CLAIM, "not judged", Family.LINEAR, output=output)
    if output.breakdown is not None:
        record = record.broken_by(output.breakdown)
    watch.keep(record)
    with trial.judging.allowance(watch) as allowance:
        options = trial.judging.options(allowance)
        options = options._replace(claim=output.status)
        source = Source(source.name, source.read(), options.limits, allowance)
        try:
            if output.breakdown is None:
                record = _judged(trial, record, source, output.text, options)
            elif record.failure is not None and not trial.timing:
                # A solver is not to blame for refusing a file that we refuse too.
                read_problem(source)
        except InputError as error:
            if error.file == source.name:
                return record.because(Reason.UNREADABLE_INPUT, str(error))
            return record.broken_by(Breakdown(Reason.PROTOCOL_ERROR, str(error)))
        except (TimeLimit, MemoryError) as limit:
            if output.breakdown is None:
                record = record.judged(Verdict([claim_at_limit("answer", limit)]), "referee")
        return trial.expectation.applied(trial.judging.at_limit(record, allowance))


def _judged(trial: Settings, record: Record, source: Source, text: str, options: Options) -> Record:
    response = Source(RESPONSE_FILES[Family.LINEAR], text, options.limits, options.deadline)
    problem, said = read_both(source, response, options)
    if trial.judging.claim and said.status is None and said.point is not None:
        said = said._replace(status=Status(trial.judging.claim))
    record = replace(
        record,
        answer=said.status or ("feasible" if trial.timing else ""),
        objective=_figure(_objective(problem, said)),
        bound=_figure(said.bound and said.bound.value),
    )
    if trial.timing:
        record = replace(record, detail="timed only", not_checked=(record.answer,))
    else:
        # Enumeration finds the very optimum, so the answer is held to that.
        strictest = options._replace(gap="0") if trial.oracle else options
        record = _with_verdict(record, judge_read(source, problem, said, strictest))
    if trial.oracle:
        from referee.trials.oracle import against_oracle

        if record.reason is Reason.BETTER_POINT:
            allowed = judge_read(source, problem, said, options).outcome is Outcome.VERIFIED
            record = replace(record, within_gap=allowed)
        record = against_oracle(
            record, problem, said, options, trial.fault and trial.fault.box_rule
        )
    if said.status is None or said.status.needs_proof or record.outcome is Outcome.REFUTED:
        return record
    return _given_up(record, said)


def _objective(problem: Problem, said: Answer) -> mpq | None:
    """The printed figure comes first, since the point may be printed to fewer digits."""
    if said.objective is not None:
        return said.objective.value
    return None if said.point is None else objective_value(problem, said.point.values)


def _figure(value: mpq | None) -> str:
    return "" if value is None else short_text(value, _DIGITS)


def _with_verdict(record: Record, verdict: Verdict) -> Record:
    record = record.judged(verdict, "referee")
    for claim in verdict.claims:
        if claim.claim == Status.OPTIMAL and claim.facts.get("bound") is not None:
            record = replace(record, bound=_figure(mpq(claim.facts["bound"])))
        if claim.facts.get("improvable") and record.reason is None:
            record = replace(record, within_gap=True)
    return record


def _given_up(record: Record, said: Answer) -> Record:
    """Whatever else holds of it, an answer that settles nothing is no pass."""
    for word, reason in _OWN_LIMITS.items():
        if word in said.status_text.lower():
            return record.because(reason, f"the solver stopped at a {word} limit of its own")
    words = said.status_text or said.status
    return record.because(Reason.SOLVER_UNKNOWN, f"the solver gave no decision: {words}")
