"""Judge what an analyst has in hand: a PuLP problem, a `highspy.Highs`, or scipy's result."""

import os
from collections.abc import Mapping

from referee.judge.linear.answer import judge_parsed
from referee.judge.options import Family, Options, family_of
from referee.linear.answer import Answer
from referee.linear.conventions import Corner
from referee.linear.formats.builder import INFINITY
from referee.linear.matrices import (
    as_list,
)
from referee.linear.modellers.highs import from_highs
from referee.linear.modellers.pulp import from_pulp
from referee.linear.modellers.scipy import from_scipy
from referee.linear.modellers.values import vector
from referee.linear.problem import Column, Problem, Row
from referee.linear.read import read_answer, read_problem
from referee.source import Source
from referee.verdict import UsageError, Verdict


def judge_objects(problem: object, answer: object, options: Options) -> Verdict:
    parsed, said = linear_input(problem, answer, options)
    return judge_parsed(parsed, said or Answer(), options)


def linear_input(
    problem: object, answer: object, options: Options
) -> tuple[Problem, Answer | None]:
    """Whatever the API takes as a linear problem, and the answer that is given or that it holds."""
    if isinstance(problem, str | os.PathLike):
        problem = Source.of(problem, options.limits, options.deadline)
    if isinstance(problem, Source):
        if family_of(problem) is not Family.LINEAR:
            raise UsageError("an SMT problem needs the path of the solver's answer")
        problem = read_problem(problem)
    if isinstance(problem, Problem):
        return problem, None if answer is None else _given_answer(problem, answer, options)
    parsed, said = _from_solved(problem, answer)
    _open_huge_limits(parsed)
    return parsed, said


def _from_solved(problem: object, answer: object) -> tuple[Problem, Answer]:
    if isinstance(problem, Mapping):
        return from_scipy(problem, answer)
    classes = {cls.__name__ for cls in type(problem).__mro__}
    if not classes & {"LpProblem", "Highs", "_Highs"}:
        raise UsageError(
            f"cannot check a {type(problem).__name__}: give two paths, a solved PuLP problem, "
            "a highspy.Highs, or scipy's keyword arguments as a dict with its result"
        )
    if answer is not None:
        raise UsageError(f"a solved {type(problem).__name__} holds its own answer")
    convert = from_pulp if "LpProblem" in classes else from_highs
    return convert(problem)


def _open_huge_limits(problem: Problem) -> None:
    """Solvers take 1e20 as infinite from Python just as they do from a file."""
    limited: list[Row | Column] = [*problem.columns, *problem.rows]
    for each in limited:
        lower = None if each.lower is None or each.lower <= -INFINITY else each.lower
        upper = None if each.upper is None or each.upper >= INFINITY else each.upper
        if (lower, upper) != (each.lower, each.upper):
            each.lower, each.upper = lower, upper
            problem.warnings = [Corner.HUGE_LIMIT.readings.ours]


def _given_answer(problem: Problem, answer: object, options: Options) -> Answer:
    """A file, or values by name or in order. With none, only `claim` says anything."""
    if isinstance(answer, Source):
        return read_answer(answer, problem)
    if isinstance(answer, str | os.PathLike):
        return read_answer(Source.of(answer, options.limits, options.deadline), problem)
    if not hasattr(answer, "items"):
        values = as_list(answer, "the answer")
        return Answer(point=vector(values, len(problem.columns)))
    named = dict(answer.items())
    listed = len(named)
    values = [named.pop(column.name, 0) for column in problem.columns]
    if named:
        raise UsageError(f"the problem has no column {next(iter(named))!r}")
    return Answer(point=vector(values, len(values)), omitted=len(values) - listed)
