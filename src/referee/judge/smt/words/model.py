"""Says what a model makes of the assertions."""

from typing import Any, Final

from referee.judge.smt.words import Words
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.explanation import Explanation, open_term_text
from referee.smt.evaluation.values import Open
from referee.smt.syntax.printer import sketch, value_text
from referee.smt.syntax.scopes import Assertion
from referee.smt.syntax.terms import Function, Term, Variable
from referee.verdict import Undecided

_MOST_SHOWN: Final = 10
_WIDTH: Final = 100


def false_assertions(false: list[Assertion], evaluator: Evaluator) -> Words:
    why = Explanation(evaluator, false[0].term)
    place = f" in {why.call}" if why.call else ""
    details = [f"{why.part} is {why.truth}{place}" + ", with" * bool(why.values)]
    details += [f"  {term} = {value}" for term, value in why.values.items()]
    return _false(false, "is false", details, term=why.part, values=why.values)


def false_at(false: list[Assertion], witnesses: dict[Term, Term], evaluator: Evaluator) -> Words:
    """The first assertion is false at `witnesses` or, with none, by a certificate."""
    values = {each.op.name: _witness(term, evaluator) for each, term in witnesses.items()}
    details = ["at these values of its variables" if values else "a checked certificate shows it"]
    details += [f"  {name} = {value}" for name, value in values.items()]
    return _false(false, "is false", details, values=values)


def _witness(term: Term, evaluator: Evaluator) -> str:
    value = evaluator.value(term)
    text = "anything" if isinstance(value, Open) else value_text(value, term.sort, _WIDTH)
    return sketch(term, _WIDTH) if "?" in text else text


def false_however_filled(conflict: list[Assertion]) -> Words:
    if len(conflict) == 1:
        return _false(conflict, "is false however the model's open values are filled in", [])
    text = f"and {_others(conflict)} cannot all hold, however open values are filled in"
    return _about(conflict[0], text, [], conflicting_assertions=[place_of(a) for a in conflict])


def stopped(assertion: Assertion, obstacle: Undecided) -> Words:
    cause, *details = str(obstacle).split("\n")
    return _about(assertion, f"is not decided: {cause}", details)


def depends_on(assertion: Assertion, cause: Open) -> Words:
    if cause.unsupported:
        return _about(assertion, f"depends on {cause.unsupported}, which is not supported", [])
    term = open_term_text(cause)
    if isinstance(cause.term.op, Variable):
        sort = cause.term.sort
        text = f"depends on whether {sort} has members that the model does not name"
        return _about(assertion, text, [], term=str(sort))
    if isinstance(cause.term.op, Function):
        why = "for which the model gives no value"
    else:
        why = "which both the standard and the model leave open"
    return _about(assertion, f"depends on {term}, {why}", [], term=term)


def with_choices(words: Words, chosen: dict[Open, Any]) -> Words:
    if not chosen:
        return words
    texts = {open_term_text(o): value_text(v, o.term.sort, _WIDTH) for o, v in chosen.items()}
    details = ["with these choices for results that the standard leaves open"]
    details += [f"  {term} = {value}" for term, value in texts.items()][:_MOST_SHOWN]
    if len(texts) > _MOST_SHOWN:
        details.append(f"  and {len(texts) - _MOST_SHOWN:,} more; --json lists them all")
    return Words(words.summary, details, {**words.facts, "chosen": texts})


def _false(false: list[Assertion], text: str, details: list[str], **facts: Any) -> Words:
    if len(false) > 1:
        details = [*details, f"also false: {_others(false)}"]
    return _about(false[0], text, details, false_assertions=[place_of(a) for a in false], **facts)


def _others(assertions: list[Assertion]) -> str:
    lines = ", ".join(str(each.line) for each in assertions[1:_MOST_SHOWN])
    if len(assertions) == 2:
        return f"the one on line {lines}"
    hidden = len(assertions) - _MOST_SHOWN
    return f"those on lines {lines}" + (f" and {hidden:,} more" if hidden > 0 else "")


def place_of(assertion: Assertion) -> dict[str, Any]:
    line, last_line = assertion.lines
    named = {"name": assertion.name} if assertion.name else {}
    return {"line": line, "last_line": last_line, **named}


def _about(assertion: Assertion, text: str, details: list[str], **facts: Any) -> Words:
    place = place_of(assertion)
    subject = " ".join(filter(None, ["the assertion", assertion.name, f"on line {place['line']}"]))
    return Words(f"{subject} {text}", details, {**place, **facts})
