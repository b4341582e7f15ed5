"""Judge what an analyst has in hand: a model in memory, or values for a problem."""

import os

from referee.judge.linear.answer import judge_parsed
from referee.judge.options import Family, Options, family_of
from referee.limits import TimeLimit, claim_at_limit
from referee.linear.answer import Answer
from referee.linear.conventions import Corner
from referee.linear.formats.builder import INFINITY
from referee.linear.modellers import read_held
from referee.linear.modellers.named import read_values
from referee.linear.problem import Column, Problem, Row
from referee.linear.read import read_answer, read_problem
from referee.source import Source
from referee.verdict import UsageError, Verdict


def judge_objects(problem: object, answer: object, options: Options) -> Verdict:
    try:
        opened = _opened(problem, options)
        parsed, said = linear_input(opened, answer, options)
    except (TimeLimit, MemoryError) as limit:
        return Verdict([claim_at_limit("answer", limit)])
    if said is None and options.claim in (None, "optimal") and not isinstance(problem, Problem):
        if isinstance(problem, str | os.PathLike):
            raise UsageError("a problem file needs an answer: a path, or values by name")
        raise UsageError(
            "the model has not been run through a solver as it now stands, or does not keep "
            "the result: solve it, or give the result or the values as the answer"
        )
    source = opened if isinstance(opened, Source) else None
    return judge_parsed(parsed, said or Answer(), options, source)


def linear_input(
    problem: object, answer: object, options: Options
) -> tuple[Problem, Answer | None]:
    """Whatever the API takes as a linear problem, and the answer that is given or that it holds."""
    problem, answer = _opened(problem, options), _opened(answer, options)
    draft = None
    if isinstance(problem, Source):
        if family_of(problem) is not Family.LINEAR:
            raise UsageError("an SMT problem needs the path of the solver's answer")
        problem = read_problem(problem)
    elif not isinstance(problem, Problem):
        draft, held = read_held(problem, answer)
        problem = _without_huge_limits(draft.problem)
        if held is not None:
            return problem, held
    if answer is None:
        return problem, None
    if isinstance(answer, Source):
        return problem, read_answer(answer, problem, options.column)
    return problem, read_values(problem, answer, draft)


def problem_of(model: object) -> Problem:
    """The problem alone, whatever the state of the answer that the model holds."""
    if isinstance(model, Problem):
        return model
    draft, _ = read_held(model, answer=())
    return _without_huge_limits(draft.problem)


def _opened(given: object, options: Options) -> object:
    if isinstance(given, str | os.PathLike):
        return Source.of(given, options.limits, options.deadline)
    return given


def _without_huge_limits(problem: Problem) -> Problem:
    """Solvers take 1e20 as infinite from Python just as they do from a file."""
    limited: list[Row | Column] = [*problem.columns, *problem.rows]
    note = Corner.HUGE_LIMIT.readings.ours
    for each in limited:
        lower = None if each.lower is None or each.lower <= -INFINITY else each.lower
        upper = None if each.upper is None or each.upper >= INFINITY else each.upper
        if (lower, upper) != (each.lower, each.upper):
            each.lower, each.upper = lower, upper
            problem.warnings += [note] * (note not in problem.warnings)
    return problem
