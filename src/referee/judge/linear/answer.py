"""Judge a solver's answer to a linear problem."""

from collections.abc import Callable
from functools import partial
from typing import assert_never

from referee.judge.linear.allowances import tolerance_of
from referee.judge.linear.point import rule_on_objective, rule_on_point
from referee.judge.linear.wording.point import feasible_claim, objective_claim, trickle_notes
from referee.judge.options import Options
from referee.limits import TimeLimit, claim_at_limit
from referee.linear.answer import WITH_POINT, Answer, Printed, Status, Vector
from referee.linear.numbers import parse_number, quoted
from referee.linear.problem import Problem
from referee.linear.read import read_answer, read_problem
from referee.source import Source
from referee.verdict import Claim, Outcome, Records, UsageError, Verdict


def judge_answer(problem: Source, answer: Source, options: Options) -> Verdict:
    return judge_read(problem, *read_both(problem, answer, options), options)


def read_both(problem: Source, answer: Source, options: Options) -> tuple[Problem, Answer]:
    """The answer comes with just what it claims."""
    check_options(options)
    parsed = read_problem(problem)
    said = _claimed(read_answer(answer, parsed, options.column), options)
    if said.status is Status.OPTIMAL and said.point is None:
        raise answer.error(None, "there is no point that could be optimal")
    return parsed, said


def judge_read(source: Source, problem: Problem, answer: Answer, options: Options) -> Verdict:
    """Judge what `read_both` gave. The solver's own reading of `source` may excuse it."""
    return _verdict(problem, answer, options, source)


def judge_parsed(
    problem: Problem, answer: Answer, options: Options, source: Source | None = None
) -> Verdict:
    """The same for an answer that may be in no file. `source` is the problem's, if it has one."""
    check_options(options)
    said = _claimed(answer, options)
    if said.status is Status.OPTIMAL and said.point is None:
        raise UsageError("there is no point that could be optimal")
    return _verdict(problem, said, options, source)


def check_options(options: Options) -> None:
    claims = [status.value for status in Status if status.needs_proof]
    if options.claim is not None and options.claim not in claims:
        raise UsageError(f"the claim about a linear problem is one of: {', '.join(claims)}")
    for name, text in (("tolerance", options.tolerance), ("gap", options.gap)):
        value = 0 if text is None else parse_number(text.strip())
        if value is None or value < 0:
            raise UsageError(f"the {name} must be a number, 0 or more, and not {quoted(str(text))}")


def _claimed(answer: Answer, options: Options) -> Answer:
    """A point that is printed after "infeasible", "unbounded" or "undefined" claims nothing."""
    if answer.at_gap and options.gap is not None:
        answer = answer._replace(status=Status.OPTIMAL, at_gap=False)
    answer = _with_claim(answer, options)
    if answer.status in WITH_POINT:
        return answer
    return answer._replace(point=None, objective=None, duals=None, reduced_costs=None)


def _with_claim(answer: Answer, options: Options) -> Answer:
    if options.claim is None or options.claim == answer.status:
        return answer
    # GLPK's file says "undefined" of a problem that only its log calls infeasible.
    is_open = answer.status is Status.UNKNOWN and options.claim != Status.OPTIMAL
    # Of a stopped run's plan, the user may well ask how good it is.
    is_asked = answer.status is Status.STOPPED and options.claim == Status.OPTIMAL and answer.point
    if answer.status is not None and not is_open and not is_asked:
        note = f"the answer has its own status, {answer.status}, so {options.claim} is not claimed"
        return answer._replace(warnings=(*answer.warnings, note))
    # The gap at which a run was stopped is no part of a claim that the user makes.
    return answer._replace(status=Status(options.claim), gap=None if is_asked else answer.gap)


def _verdict(problem: Problem, answer: Answer, options: Options, source: Source | None) -> Verdict:
    claims = _claims(problem, answer, options)
    if source is not None and _refutations(claims):
        claims = _reconsidered(claims, source, problem, answer, options)
    has_status = answer.status is not None and answer.status.needs_proof
    not_checked = [str(answer.status)] if has_status and not options.prove else []
    return Verdict(
        claims,
        answer=answer.status or "",
        not_checked=[*not_checked, *problem.later_objectives],
        warnings=[*problem.warnings, *answer.warnings, *trickle_notes(claims), *_scope(answer)],
        scope="" if has_status else _unclaimed(answer),
        records=partial(_records, problem, answer),
    )


def _records(problem: Problem, answer: Answer) -> Records:
    """They are made on demand, and no verdict rests on them."""
    from referee.judge.records import records_of

    return records_of(problem, answer)


def _claims(problem: Problem, answer: Answer, options: Options) -> list[Claim]:
    claims = []
    if (point := answer.point) is not None:
        claims += _limited("feasible", lambda: [_feasible(problem, answer, point, options)])
        if (printed := answer.objective) is not None:
            claims += _limited(
                "objective", lambda: [_objective(problem, answer, point, printed, options)]
            )
    feasible = bool(claims) and claims[0].outcome is Outcome.VERIFIED
    if options.prove and answer.status is not None and answer.status.needs_proof:
        from referee.judge.linear.status import judge_status

        claims += _limited(answer.status, lambda: judge_status(problem, answer, options, feasible))
    return claims


def _feasible(problem: Problem, answer: Answer, point: Vector, options: Options) -> Claim:
    ruling = rule_on_point(problem, point, tolerance_of(options), options.deadline)
    return feasible_claim(problem, answer, point, options, ruling)


def _objective(
    problem: Problem, answer: Answer, point: Vector, printed: Printed, options: Options
) -> Claim:
    grounds, value = rule_on_objective(problem, point, printed, tolerance_of(options))
    return objective_claim(problem, answer, point, printed, grounds, value)


def _limited(name: str, judge: Callable[[], list[Claim]]) -> list[Claim]:
    try:
        return judge()
    except (TimeLimit, MemoryError) as limit:
        return [claim_at_limit(str(name), limit)]


def _reconsidered(
    claims: list[Claim], source: Source, problem: Problem, answer: Answer, options: Options
) -> list[Claim]:
    """The claims under the reading that excuses the most."""
    from referee.judge.linear.conventions import excused, other_readings

    best = claims
    try:
        for reading in other_readings(source, problem, answer):
            theirs = _claims(reading.problem, reading.answer, options)
            best = min(best, excused(claims, theirs, reading), key=_refutations)
            if not _refutations(best):
                break
    except (TimeLimit, MemoryError) as limit:
        # A refutation stands only once the solver's own reading has been tried.
        return [
            claim_at_limit(claim.claim, limit) if claim.outcome is Outcome.REFUTED else claim
            for claim in claims
        ]
    return best


def _refutations(claims: list[Claim]) -> int:
    return sum(claim.outcome is Outcome.REFUTED for claim in claims)


def _unclaimed(answer: Answer) -> str:
    """For the headline of an answer whose status needs no proof."""
    if answer.point is None:
        return "the answer has no plan, and no status that could be proved"
    at_gap = ": the solver stopped at a gap that it does not state" if answer.at_gap else ""
    return f"feasible; optimality was not claimed{at_gap}"


def _scope(answer: Answer) -> list[str]:
    """Says so where the answer claims less than a reader may expect."""
    stated = "its point" if answer.objective is None else "its point and objective"
    claimed = "nothing" if answer.point is None else f"only {stated}"
    match answer.status:
        case None:
            flag = "--claim" if answer.point is None else "--claim optimal"
            return [f"the answer prints no status, so it claims {claimed}; {flag} supplies one"]
        case Status.STOPPED | Status.UNKNOWN:
            note = f"the solver says {quoted(answer.status_text)}, so it claims {claimed}"
            if answer.at_gap:
                return [f"{note}; --gap states the gap that it was given"]
            return [note if answer.point is None else f"{note}; --claim optimal asks for more"]
        case Status.OPTIMAL | Status.INFEASIBLE | Status.UNBOUNDED | Status.INFEASIBLE_OR_UNBOUNDED:
            return []
        case unexpected:
            assert_never(unexpected)
