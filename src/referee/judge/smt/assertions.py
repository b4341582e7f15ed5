"""Turns the values of the assertions into a claim. What only a failure needs is loaded late."""

from typing import Any

from referee.limits import TimeLimit
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import Open
from referee.smt.syntax.scopes import Assertion
from referee.smt.syntax.terms import Function, Variable
from referee.smt.theories.core import AND
from referee.verdict import VERIFIED, Claim, Reason, Undecided


def judge_assertions(assertions: list[Assertion], evaluator: Evaluator) -> Claim:
    unsettled: list[tuple[Assertion, Open]] = []
    stopped: Claim | None = None
    for assertion in assertions:
        try:
            value = evaluator.value(assertion.term)
        except TimeLimit:
            raise
        except Undecided as undecided:
            # A later assertion may still be false.
            if stopped is None:
                stopped = _claim(
                    assertion,
                    undecided.reason or Reason.NO_EVIDENCE,
                    f"is not decided: {undecided}",
                )
            continue
        if value is False:
            return _false(assertion, evaluator)
        if value is not True:
            unsettled.append((assertion, value))
    if stopped is not None:
        return stopped
    claim = _by_cases(unsettled, evaluator) if unsettled else None
    if claim is not None:
        return claim
    count = len(assertions)
    summary = "the assertion is true" if count == 1 else f"all {count:,} assertions are true"
    return Claim("model", VERIFIED, f"{summary} under the model", facts={"assertions": count})


def _by_cases(unsettled: list[tuple[Assertion, Open]], evaluator: Evaluator) -> Claim | None:
    from referee.smt.evaluation.completions import Completions

    completions = Completions(evaluator)
    remaining: list[tuple[Assertion, Open]] = []
    for assertion, value in unsettled:
        truth = completions.settle(assertion.term)
        if truth is False:
            text = "is false however the model's open values are filled in"
            return _claim(assertion, Reason.INVALID_MODEL, text)
        if truth is None:
            remaining.append((assertion, value))
    if not remaining:
        return None
    first, value = remaining[0]
    together = AND.make([assertion.term for assertion, _ in remaining])
    if len(remaining) > 1 and completions.settle(together) is False:
        lines = ", ".join(str(assertion.line) for assertion, _ in remaining[1:10])
        text = f"and those on lines {lines} cannot all hold, however open values are filled in"
        return _claim(first, Reason.INVALID_MODEL, text)
    return _open(first, value.cause)


def _false(assertion: Assertion, evaluator: Evaluator) -> Claim:
    from referee.smt.evaluation.explanation import Explanation

    why = Explanation(evaluator, assertion.term)
    claim = _claim(assertion, Reason.INVALID_MODEL, "is false", term=why.part, values=why.values)
    values = (f"  {term} = {value}" for term, value in why.values.items())
    place = f" in {why.call}" if why.call else ""
    claim.details = (f"{why.part} is {why.truth}{place}" + ", with" * bool(why.values), *values)
    return claim


def _open(assertion: Assertion, cause: Open) -> Claim:
    from referee.smt.evaluation.explanation import open_term_text

    if cause.unsupported:
        text = f"depends on {cause.unsupported}, which is not supported"
        return _claim(assertion, Reason.UNSUPPORTED, text)
    term = open_term_text(cause)
    if isinstance(cause.term.op, Variable):
        term, why = str(cause.term.sort), "of which the model names no member"
    elif isinstance(cause.term.op, Function):
        why = "for which the model gives no value"
    else:
        why = "which both the standard and the model leave open"
    return _claim(assertion, Reason.PARTIAL_MODEL, f"depends on {term}, {why}", term=term)


def _claim(assertion: Assertion, reason: Reason, text: str, **facts: Any) -> Claim:
    line, name = assertion.line, assertion.name
    subject = f"the assertion {name} on line {line}" if name else f"the assertion on line {line}"
    named = {"name": name} if name else {}
    return Claim("model", reason, f"{subject} {text}", facts={"line": line, **named, **facts})
