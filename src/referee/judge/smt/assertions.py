"""Evaluates the assertions under a model. What only a failure needs is loaded late."""

from typing import NamedTuple

from referee.limits import TimeLimit
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import Open
from referee.smt.syntax.scopes import Assertion
from referee.smt.theories.core import AND
from referee.verdict import Undecided


class Evaluation(NamedTuple):
    """The assertions that are not true."""

    false: list[Assertion]
    stopped: dict[Assertion, Undecided]
    unsettled: dict[Assertion, Open]


def evaluate(assertions: list[Assertion], evaluator: Evaluator) -> Evaluation:
    result = Evaluation([], {}, {})
    for assertion in assertions:
        try:
            value = evaluator.value(assertion.term)
        except Undecided as undecided:
            if isinstance(undecided, TimeLimit) and not result.false:
                raise
            result.stopped[assertion] = undecided
            if isinstance(undecided, TimeLimit):
                break
        else:
            if value is False:
                result.false.append(assertion)
            elif value is not True:
                result.unsettled[assertion] = value
    return result


class Cases(NamedTuple):
    conflict: list[Assertion]
    """Assertions that are not all true in any case."""
    remaining: list[Assertion]
    """Those that are not shown to be true in every case."""


def by_cases(unsettled: list[Assertion], evaluator: Evaluator) -> Cases:
    from referee.smt.evaluation.completions import Completions

    completions = Completions(evaluator)
    remaining: list[Assertion] = []
    for assertion in unsettled:
        truth = completions.settle(assertion.term)
        if truth is False:
            return Cases([assertion], [])
        if truth is None:
            remaining.append(assertion)
    together = AND.make([assertion.term for assertion in remaining])
    is_conflict = len(remaining) > 1 and completions.settle(together) is False
    return Cases(remaining if is_conflict else [], remaining)
