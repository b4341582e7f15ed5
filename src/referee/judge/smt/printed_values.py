"""Holds the answers to `get-value` and `get-assignment` against the commands and the model."""

from typing import NamedTuple

from referee.judge.smt.replies import Answered
from referee.judge.smt.words import Words
from referee.judge.smt.words import values as words
from referee.smt.dialects.get_value import Pair, PrintedValue, read_pairs
from referee.smt.dialects.values import ValueReader
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import Open, is_exact
from referee.smt.syntax.lexer import is_symbol, joined, name_of
from referee.smt.syntax.requests import Request
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.terms import Binder, Function, Op, Opaque, Term, Variable, subterms
from referee.smt.theories.core import EQUALS


class Printed(NamedTuple):
    values: list[PrintedValue]
    unread: int
    """How many pairs we cannot judge."""
    misanswer: Words | None
    """How a list fails to answer its command."""


def read_printed(query: Query, lists: list[Answered], reader: ValueReader) -> Printed:
    values: list[PrintedValue] = []
    unread, misanswer = 0, None
    for reply, request in lists:
        pairs = read_pairs(reader, reply.position, request.terms if request else [])
        if request is not None:
            misanswer = misanswer or _misanswer(query, request, pairs)
        for pair in pairs:
            value, term = pair.value, pair.term
            unread += value is None
            if value is not None:
                values.append(value)
            if value and term and term is not value.term and term.sort is value.term.sort:
                values.append(PrintedValue(joined(pair.words), term, value.value, value.is_ground))
    return Printed(values, unread, misanswer)


def _misanswer(query: Query, request: Request, pairs: list[Pair]) -> Words | None:
    if request.command == "get-assignment":
        return _misassignment(query, pairs)
    if len(pairs) != len(request.terms):
        return words.wrong_count(len(request.terms), len(pairs))
    for asked, pair in zip(request.terms, pairs, strict=True):
        if pair.asked is not None and pair.asked is not pair.term and _is_another(pair, pair.asked):
            return words.other_term(joined(asked), joined(pair.words))
    return None


def _is_another(pair: Pair, asked: Term) -> bool:
    """A solver may write a term in its own way, but not with a symbol that the term lacks."""
    if pair.term is None:
        return len(pair.words) == 1
    added = _operators(pair.term) - _operators(asked)
    return any(isinstance(op, Function) and op.body is None for op in added)


def _operators(root: Term) -> set[Op]:
    """Those in the term, and in the definitions that it calls."""
    found: set[Op] = set()
    pending = [root]
    while pending:
        fresh = {part.op for part in subterms([pending.pop()])} - found
        found |= fresh
        pending += [op.body for op in fresh if isinstance(op, Function) and op.body is not None]
    return found


def _misassignment(query: Query, pairs: list[Pair]) -> Words | None:
    names = {name_of(pair.words[0]) for pair in pairs if is_symbol(pair.words[0])}
    for pair in pairs:
        if len(pair.words) == 1 and name_of(pair.words[0]) not in query.scope.symbols:
            return words.unknown_name(pair.words[0])
    for assertion in query.scope.assertions:
        # Solvers give no value to a quantified formula.
        if assertion.name and assertion.name not in names and _is_plain(assertion.term):
            return words.missing_name(assertion.name)
    return None


def _is_plain(term: Term) -> bool:
    return not any(isinstance(op, Binder | Opaque) for op in _operators(term))


def adopt_values(printed: list[PrintedValue], evaluator: Evaluator) -> list[PrintedValue]:
    """Let printed values fill in what the model leaves open, where any value would be legal."""
    adopted = []
    for pair in sorted(printed, key=lambda pair: bool(pair.term.args)):
        unknown = evaluator.value(pair.term)
        if pair.is_ground and isinstance(unknown, Open) and is_free_choice(unknown):
            value = evaluator.value(pair.value)
            allowed = unknown.choices is None or value in unknown.choices
            # `to_real` hands on an open integer as it is, and that must not become a fraction.
            if allowed and unknown.term.sort is pair.term.sort and not isinstance(value, Open):
                evaluator.assume(unknown, value)
                adopted.append(pair)
    return adopted


def is_free_choice(unknown: Open) -> bool:
    # Inexact operands might name one point in two ways, which could then get two values.
    return (
        unknown.cause is unknown
        and not unknown.unsupported
        and not isinstance(unknown.term.op, Binder | Variable)
        and all(map(is_exact, unknown.operands))
    )


def compare_values(
    printed: list[PrintedValue], evaluator: Evaluator
) -> tuple[list[PrintedValue], list[PrintedValue]]:
    """Those that the model contradicts, and those that it leaves open."""
    truths = {pair: evaluator.value(EQUALS.make([pair.term, pair.value])) for pair in printed}
    wrong = [pair for pair, truth in truths.items() if truth is False]
    return wrong, [pair for pair, truth in truths.items() if isinstance(truth, Open)]
