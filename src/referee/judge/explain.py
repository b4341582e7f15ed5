"""`referee.explain`: why a linear problem or a plan is as it is, and what to change."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from referee.judge.check import options_of
from referee.judge.explanation import Explanation
from referee.judge.linear.answer import judge_parsed
from referee.judge.linear.explain.choice import explain_problem
from referee.judge.linear.objects import linear_input
from referee.judge.options import Family, Options, family_of
from referee.limits import DEFAULT_LIMITS, Limits, TimeLimit
from referee.source import Source
from referee.verdict import UsageError

if TYPE_CHECKING:
    from fractions import Fraction

__all__ = ["Explanation", "explain", "explain_input"]


def explain(
    problem: object,
    answer: object = None,
    *,
    move: str | Sequence[str] = (),
    claim: str | None = None,
    time_limit: float | None = None,
    tolerance: "float | str | Fraction | None" = None,
    gap: "float | str | Fraction | None" = None,
    column: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Explanation:
    """Explain an infeasible, unbounded or optimal problem, or a plan that breaks it.

    `problem`, `answer` and the keywords that they share are as for `check`; the answer may be
    left out. `move` names the rows and columns whose limits a mend may change, with `*` for any
    text. Without `time_limit`, the search gets 10 seconds. Unreadable input raises `InputError`.
    """
    options = options_of(
        claim=claim,
        time_limit=time_limit,
        tolerance=tolerance,
        gap=gap,
        column=column,
        limits=limits,
    )
    return explain_input(problem, answer, options, [move] if isinstance(move, str) else move)


def explain_input(
    problem: object, answer: object, options: Options, move: Sequence[str] = ()
) -> Explanation:
    try:
        if isinstance(problem, str | os.PathLike):
            problem = Source.of(problem, options.limits, options.deadline)
        if isinstance(problem, Source) and family_of(problem) is not Family.LINEAR:
            raise UsageError("explain takes a linear problem, not an SMT script")
        parsed, said = linear_input(problem, answer, options)
        if said is None:
            return explain_problem(parsed, None, None, options, move)
        # The verdict only chooses what to explain, so it gets the smaller part of the time.
        seconds = options.search_deadline().remaining() / 3
        source = problem if isinstance(problem, Source) else None
        verdict = judge_parsed(parsed, said, options._replace(search_seconds=seconds), source)
        plan = None if said.point is None else said.point.values
        return explain_problem(parsed, plan, verdict, options, move)
    except TimeLimit as error:
        return Explanation("undecided", f"{error.reason}: {error}")
