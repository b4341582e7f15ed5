"""Holds the answers to `get-value` against the model."""

from referee.smt.dialects.get_value import PrintedValue
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import Open, is_exact
from referee.smt.syntax.printer import sketch, value_text
from referee.smt.syntax.terms import Binder, Variable
from referee.smt.theories.core import EQUALS
from referee.verdict import Claim, Reason


def adopt_values(printed: list[PrintedValue], evaluator: Evaluator) -> None:
    """Let printed values fill in what the model leaves open, where any value would be legal."""
    for pair in sorted(printed, key=lambda pair: bool(pair.term.args)):
        unknown = evaluator.value(pair.term)
        if pair.is_ground and isinstance(unknown, Open) and _is_free_choice(unknown):
            value = evaluator.value(pair.value)
            allowed = unknown.choices is None or value in unknown.choices
            if allowed and not isinstance(value, Open):
                evaluator.assume(unknown, value)


def _is_free_choice(unknown: Open) -> bool:
    # Inexact operands might name one point in two ways, which could then get two values.
    return (
        unknown.cause is unknown
        and not unknown.unsupported
        and not isinstance(unknown.term.op, Binder | Variable)
        and all(map(is_exact, unknown.operands))
    )


def wrong_value(printed: list[PrintedValue], evaluator: Evaluator) -> Claim | None:
    for pair in printed:
        if evaluator.value(EQUALS.make([pair.term, pair.value])) is False:
            term, given = sketch(pair.term), sketch(pair.value)
            actual = value_text(evaluator.value(pair.term), pair.term.sort, 100)
            summary = f"{term} is printed as {given}, but the model makes it {actual}"
            facts = {"term": term, "printed": given, "value": actual}
            return Claim("model", Reason.WRONG_VALUE, summary, facts=facts)
    return None
