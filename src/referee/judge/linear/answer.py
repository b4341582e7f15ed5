"""Judge a solver's answer to a linear problem."""

from collections.abc import Callable, Iterable
from typing import assert_never

from gmpy2 import mpq

from referee.judge.linear.conventions import Reading, excused, other_readings
from referee.judge.linear.point import judge_feasible, judge_objective
from referee.judge.options import Options
from referee.limits import TimeLimit, claim_at_limit
from referee.linear.answer import Answer, Status
from referee.linear.numbers import parse_number, quoted
from referee.linear.point import DEFAULT_TOLERANCE
from referee.linear.problem import Problem
from referee.linear.read import read_answer, read_problem
from referee.source import Source
from referee.verdict import Claim, Outcome, UsageError, Verdict


def judge_answer(problem: Source, answer: Source, options: Options) -> Verdict:
    check_options(options)
    parsed = read_problem(problem)
    said = _with_claim(read_answer(answer, parsed), options)
    if said.status is Status.OPTIMAL and said.point is None:
        raise answer.error(None, "there is no point that could be optimal")
    return _verdict(parsed, said, options, other_readings(problem, parsed, said))


def judge_parsed(problem: Problem, answer: Answer, options: Options) -> Verdict:
    """The same for a problem and an answer that no file stands behind."""
    check_options(options)
    said = _with_claim(answer, options)
    if said.status is Status.OPTIMAL and said.point is None:
        raise UsageError("there is no point that could be optimal")
    return _verdict(problem, said, options, ())


def check_options(options: Options) -> None:
    claims = [status.value for status in Status if status.needs_proof]
    if options.claim is not None and options.claim not in claims:
        raise UsageError(f"the claim about a linear problem is one of: {', '.join(claims)}")
    for name, text in (("tolerance", options.tolerance), ("gap", options.gap)):
        value = 0 if text is None else parse_number(text.strip())
        if value is None or value < 0:
            raise UsageError(f"the {name} must be a number, 0 or more, and not {quoted(str(text))}")


def _tolerance(options: Options) -> mpq:
    given = None if options.tolerance is None else parse_number(options.tolerance.strip())
    return DEFAULT_TOLERANCE if given is None else given


def _with_claim(answer: Answer, options: Options) -> Answer:
    if options.claim is None or options.claim == answer.status:
        return answer
    # GLPK's file says "undefined" of a problem that only its log calls infeasible.
    is_open = answer.status is Status.UNKNOWN and options.claim != Status.OPTIMAL
    if answer.status is not None and not is_open:
        note = f"the answer has its own status, {answer.status}, so {options.claim} is not claimed"
        return answer._replace(warnings=(*answer.warnings, note))
    status = Status(options.claim)
    if status is Status.OPTIMAL:
        return answer._replace(status=status)
    return Answer(status, solver=answer.solver, warnings=answer.warnings, maximize=answer.maximize)


def _verdict(
    problem: Problem, answer: Answer, options: Options, readings: Iterable[Reading]
) -> Verdict:
    claims = _claims(problem, answer, options)
    if _refutations(claims):
        claims = _reconsidered(claims, readings, options)
    unproved = answer.status is not None and answer.status.needs_proof and not options.prove
    return Verdict(
        claims,
        answer=answer.status or "",
        not_checked=[str(answer.status)] if unproved else [],
        warnings=[*problem.warnings, *answer.warnings, *_scope(answer)],
    )


def _claims(problem: Problem, answer: Answer, options: Options) -> list[Claim]:
    point, printed, tolerance = answer.point, answer.objective, _tolerance(options)
    claims = []
    if point is not None:
        claims += _limited(
            "feasible",
            lambda: [judge_feasible(problem, answer, point, tolerance, options.deadline)],
        )
    feasible = bool(claims) and claims[0].outcome is Outcome.VERIFIED
    if point is not None and printed is not None:
        claims += _limited(
            "objective", lambda: [judge_objective(problem, answer, point, printed, tolerance)]
        )
    if options.prove and answer.status is not None and answer.status.needs_proof:
        from referee.judge.linear.status import judge_status

        claims += _limited(answer.status, lambda: judge_status(problem, answer, options, feasible))
    return claims


def _limited(name: str, judge: Callable[[], list[Claim]]) -> list[Claim]:
    try:
        return judge()
    except (TimeLimit, MemoryError) as limit:
        return [claim_at_limit(str(name), limit)]


def _reconsidered(
    claims: list[Claim], readings: Iterable[Reading], options: Options
) -> list[Claim]:
    """The claims under the reading that excuses the most."""
    best = claims
    try:
        for reading in readings:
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


def _scope(answer: Answer) -> list[str]:
    """Says so where the answer claims less than a reader may expect."""
    stated = "its point" if answer.objective is None else "its point and objective"
    claimed = "nothing" if answer.point is None else f"only {stated}"
    match answer.status:
        case None:
            flag = "--claim" if answer.point is None else "--claim optimal"
            return [f"the answer prints no status, so it claims {claimed}; {flag} supplies one"]
        case Status.STOPPED | Status.UNKNOWN:
            return [f"the solver says {quoted(answer.status_text)}, so it claims {claimed}"]
        case Status.OPTIMAL | Status.INFEASIBLE | Status.UNBOUNDED | Status.INFEASIBLE_OR_UNBOUNDED:
            return []
        case unexpected:
            assert_never(unexpected)
