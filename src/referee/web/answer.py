"""One answer, judged and then set out for `check --html` and the local page."""

import os
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial
from typing import Final, NamedTuple

from referee.judge.check import judge
from referee.judge.options import Family, Options, family_of
from referee.limits import Deadline, TimeLimit, claim_at_limit
from referee.source import Source
from referee.verdict import Verdict
from referee.web.exhibits.cards import Card
from referee.web.exhibits.ruling import banner_of, claim_lines
from referee.web.pages import page
from referee.web.words import without_flags

_SECONDS_TO_EXPLAIN: Final = 3.0
_SECONDS_TO_MARK: Final = 1.0


class Optimality(StrEnum):
    """Whether to check that a linear plan is optimal. It has no effect on any other answer."""

    AS_CLAIMED = ""
    CHECK = "check"
    SKIP = "skip"


class Checked(NamedTuple):
    """`options` are those of the verdict. `cards` takes the ones that limit its own search."""

    verdict: Verdict
    options: Options
    cards: Callable[[Options], Iterator[Card]]


def checked(
    problem: Source,
    answer: Source,
    options: Options,
    optimality: Optimality = Optimality.AS_CLAIMED,
) -> Checked:
    """The verdict of `judge`. A linear problem is kept as it was read, since that takes longest."""
    try:
        if family_of(problem) is Family.SMT:
            from referee.web.exhibits import smt

            verdict = judge(problem, answer, options)
            return Checked(verdict, options, lambda _: smt.answer_cards(problem, answer, verdict))
        return _linear(problem, answer, options, optimality)
    except (TimeLimit, MemoryError) as limit:
        return Checked(Verdict([claim_at_limit("answer", limit)]), options, lambda _: iter(()))


def _linear(problem: Source, answer: Source, options: Options, optimality: Optimality) -> Checked:
    from referee.judge.linear.answer import judge_read, read_both
    from referee.linear.answer import Status
    from referee.web.exhibits.linear import answer_cards

    parsed, said = read_both(problem, answer, options)
    if said.point is not None and optimality is Optimality.SKIP:
        options = options._replace(prove=False)
    if said.point is not None and optimality is Optimality.CHECK and said.status != Status.OPTIMAL:
        note = "the answer does not say that its plan is optimal; you asked whether it is"
        said = said._replace(status=Status.OPTIMAL, gap=None, warnings=(*said.warnings, note))
    verdict = judge_read(problem, parsed, said, options)
    return Checked(verdict, options, partial(answer_cards, problem, parsed, said, verdict))


def result_of(it: Checked, options: Options) -> dict[str, object]:
    """What the template `checked.html` needs."""

    cards = []
    try:
        for card in it.cards(options):
            cards.append(card)
    except (TimeLimit, MemoryError) as limit:
        cause = claim_at_limit("page", limit).summary
        cards.append(Card("limit", "The rest", cautions=[f"It is not shown: {cause}."]))
    return {
        "banner": banner_of(it.verdict),
        "claims": list(claim_lines(it.verdict, options.prove)),
        "cautions": [f"Note: {without_flags(warning)}" for warning in it.verdict.warnings],
        "cards": cards,
    }


def answer_html(problem: Source, answer: Source, it: Checked) -> str:
    """The explanation gets a few seconds of what the check has left of the time limit."""

    options = it.options
    left = options.deadline.remaining()
    if options.deadline.seconds is not None:
        # A proof that used up the time must not cost the page its marks.
        problem.deadline = answer.deadline = Deadline(left + _SECONDS_TO_MARK)
    options = options._replace(search_seconds=_SECONDS_TO_EXPLAIN, progress=None)
    return page(
        "answer.html",
        styles=["listing.css", "verdict.css"],
        problem=os.path.basename(problem.name),
        answer=os.path.basename(answer.name),
        time=datetime.now(UTC),
        result=result_of(it, options),
    )
