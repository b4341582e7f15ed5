"""Says what is wrong with an answer to `get-value` or `get-assignment`."""

from referee.judge.smt.words import Words
from referee.judge.smt.words.model import place_of
from referee.smt.dialects.get_value import PrintedValue
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.printer import sketch, value_text
from referee.smt.syntax.scopes import Assertion


def wrong_value(pair: PrintedValue, evaluator: Evaluator) -> Words:
    term, given = brief(pair.text, 100), sketch(pair.value)
    actual = value_text(evaluator.value(pair.term), pair.term.sort, 100)
    summary = f"{term} is printed as {given}, but the model makes it {actual}"
    return Words(summary, facts={"term": term, "printed": given, "value": actual})


def inconsistent(values: list[PrintedValue], assertions: list[Assertion]) -> Words:
    term, given = brief(values[0].text, 100), sketch(values[0].value)
    others = [f"{brief(each.text)} = {sketch(each.value)}" for each in values[1:]]
    others += [f"the assertion on line {each.line}" for each in assertions]
    cause = "which cannot hold together with" if others else "which it cannot be"
    places = [place_of(each) for each in assertions]
    facts = {"term": term, "printed": given, "conflicting_assertions": places}
    return Words(f"{term} is printed as {given}, {cause}", [f"  {each}" for each in others], facts)


def wrong_count(asked: int, printed: int) -> Words:
    noun = "term" if asked == 1 else "terms"
    return Words(f"get-value asks for {asked:,} {noun}, but its reply has {printed:,}")


def other_term(asked: str, printed: str) -> Words:
    summary = f"get-value asks for {brief(asked)}, but its reply is about {brief(printed)}"
    return Words(summary, facts={"term": asked})


def unknown_name(name: str) -> Words:
    return Words(f"get-assignment gives a value to {brief(name)}, which names nothing")


def missing_name(name: str) -> Words:
    return Words(f"get-assignment gives no value to {name}", facts={"term": name})
