"""The cards of an SMT answer: the assertions at fault, and the values of each model."""

from collections.abc import Iterator, Mapping
from typing import Final

from referee.judge.smt.model_text import answer_values
from referee.source import Source
from referee.verdict import Claim, InputError, Outcome, Undecided, Verdict
from referee.verdict.words import plural
from referee.web.exhibits.cards import MOST_LINES, Block, Card, Figure, Line, table
from referee.web.exhibits.listing import Mark, listing_of

_LONGEST_VALUE: Final = 2000


def answer_cards(problem: Source, answer: Source, verdict: Verdict) -> Iterator[Card]:
    failed = [claim for claim in verdict.claims if claim.reason is not None]
    marks = list(dict.fromkeys(mark for claim in failed for mark in _assertions(claim)))
    in_answer = [Mark([c.facts["answer_line"]]) for c in failed if "answer_line" in c.facts]
    try:
        if listing := listing_of(problem, marks):
            yield Card("file", "In the problem", plural(len(marks), "assertion"), listing=listing)
        if listing := listing_of(answer, in_answer):
            yield Card("file", "In the answer", listing=listing)
        for claim in failed:
            if "found_by" in claim.facts:
                yield _values_card(f"A model{_of_query(claim, verdict)}", claim.facts["values"])
        yield from _printed_models(problem, answer, verdict)
    except (Undecided, InputError) as stop:
        yield Card("values", "The files", cautions=[f"They are not shown in full: {stop}."])


def _values_card(title: str, values: Mapping[str, object]) -> Card:
    lines = (Line(name, "", [_value(str(value))]) for name, value in values.items())
    return Card(
        "values", title, blocks=[Block(table=table(["Symbol", "Value"], lines, len(values)))]
    )


def _assertions(claim: Claim) -> Iterator[Mark]:
    facts = claim.facts
    label = "" if claim.outcome is Outcome.REFUTED else "not decided"
    listed = facts.get("false_assertions") or facts.get("conflicting_assertions")
    for place in listed or [facts] * ("line" in facts):
        yield Mark(range(place["line"], place.get("last_line", place["line"]) + 1), label)


def _of_query(claim: Claim, verdict: Verdict) -> str:
    return f" of query {claim.query}" if " " in verdict.answer else ""


def _printed_models(problem: Source, answer: Source, verdict: Verdict) -> Iterator[Card]:
    judged = [claim for claim in verdict.claims if claim.claim == "model"]
    models = answer_values(problem, answer) if judged else {}
    judged, room = [claim for claim in judged if claim.query in models], MOST_LINES
    for done, claim in enumerate(judged):
        if room < 0:
            left = f"{plural(len(judged) - done, 'later model')} did not fit on the page."
            yield Card("values", "Later models", cautions=[left])
            return
        values = models[claim.query or 1]
        room -= len(values)
        yield _values_card(f"The answer's model{_of_query(claim, verdict)}", values)


def _value(text: str) -> Figure:
    cut = len(text) - _LONGEST_VALUE
    return Figure(f"{text[:_LONGEST_VALUE]}… ({cut:,} more characters)" if cut > 0 else text)
