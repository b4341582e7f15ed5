"""`referee.check`: judge an answer of either family."""

import os
from typing import TYPE_CHECKING, Any, assert_never

from referee.judge.options import Family, Options, family_of
from referee.limits import DEFAULT_LIMITS, Deadline, Limits, TimeLimit, claim_at_limit
from referee.source import Source
from referee.verdict import Verdict

if TYPE_CHECKING:
    from fractions import Fraction


def check(
    problem: object,
    answer: object = None,
    *,
    claim: str | None = None,
    prove: bool = True,
    time_limit: float | None = None,
    tolerance: "float | str | Fraction | None" = None,
    gap: "float | str | Fraction | None" = None,
    hints: str | os.PathLike[str] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    column: str | None = None,
    jobs: int = 1,
) -> Verdict:
    """Judge what a solver said about a problem.

    `problem` is a path, the model of a modelling tool, or scipy's keyword arguments. `answer` is
    a path, the tool's result, or values by name; a solved model needs none. `claim` supplies a
    status that the answer lacks, and `prove=False` leaves out the claims that need a search.
    Without `time_limit`, that search gets 10 seconds and reading and evaluation take what they
    need. An unreadable file raises `InputError`.
    """
    options = options_of(
        claim=claim,
        prove=prove,
        time_limit=time_limit,
        tolerance=tolerance,
        gap=gap,
        hints=hints,
        limits=limits,
        column=column,
        jobs=jobs,
    )
    if isinstance(problem, str | os.PathLike) and isinstance(answer, str | os.PathLike):
        return judge_files(problem, answer, options)
    from referee.judge.linear.objects import judge_objects

    return judge_objects(problem, answer, options)


def options_of(
    *,
    time_limit: float | None = None,
    tolerance: "float | str | Fraction | None" = None,
    gap: "float | str | Fraction | None" = None,
    hints: str | os.PathLike[str] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    **plain: Any,
) -> Options:
    """The options that the API's keywords ask for. The time limit runs from now."""
    return Options(
        tolerance=None if tolerance is None else str(tolerance),
        gap=None if gap is None else str(gap),
        hints=None if hints is None else Source.of(hints, limits),
        limits=limits,
        deadline=Deadline(time_limit),
        **plain,
    )


def judge_files(
    problem: str | os.PathLike[str], answer: str | os.PathLike[str], options: Options
) -> Verdict:
    try:
        sources = [Source.of(path, options.limits, options.deadline) for path in (problem, answer)]
    except (TimeLimit, MemoryError) as limit:
        return Verdict([claim_at_limit("answer", limit)])
    return judge(sources[0], sources[1], options)


def judge(problem: Source, answer: Source, options: Options) -> Verdict:
    """The verdict on `answer`. Each family keeps the claims that it judged before a limit."""
    try:
        match family_of(problem):
            case Family.SMT:
                from referee.judge.smt.answer import judge_answer as judge_smt

                return judge_smt(problem, answer, options)
            case Family.LINEAR:
                from referee.judge.linear.answer import judge_answer as judge_linear

                return judge_linear(problem, answer, options)
            case unexpected:
                assert_never(unexpected)
    except (TimeLimit, MemoryError) as limit:
        return Verdict([claim_at_limit("answer", limit)])
