"""`referee.solve`: solve a problem of either family, with a checked proof."""

import os
from typing import assert_never

from referee.judge.options import Family, Options, family_of
from referee.judge.solution import Solution
from referee.limits import DEFAULT_LIMITS, Deadline, Limits
from referee.source import Source
from referee.verdict import Reason, Undecided

__all__ = ["Solution", "solve", "solve_source"]


def solve(
    problem: object,
    *,
    time_limit: float | None = None,
    limits: Limits = DEFAULT_LIMITS,
    jobs: int = 1,
) -> Solution:
    """Solve a problem exactly, or raise `Undecided` with what was proved so far.

    `problem` is the path of an MPS, LP or SMT-LIB file, or any model that `check` takes.
    Without `time_limit`, the search gets 10 seconds. Unreadable input raises `InputError`.
    """
    options = Options(limits=limits, deadline=Deadline(time_limit), jobs=jobs)
    try:
        if isinstance(problem, str | os.PathLike):
            return solve_source(Source.of(problem, limits, options.deadline), options)
        from referee.judge.linear.objects import problem_of
        from referee.judge.linear.solve import solve_problem

        return solve_problem(problem_of(problem), options)
    except MemoryError as error:
        raise Undecided("the memory ran out", Reason.MEMORY_LIMIT) from error


def solve_source(problem: Source, options: Options) -> Solution:
    match family_of(problem):
        case Family.SMT:
            from referee.judge.smt.solve import solve_smt

            return solve_smt(problem, options)
        case Family.LINEAR:
            from referee.judge.linear.solve import solve_problem
            from referee.linear.read import read_problem

            return solve_problem(read_problem(problem), options)
        case unexpected:
            assert_never(unexpected)
