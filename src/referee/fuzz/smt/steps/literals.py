"""The literals that the shrinker tries in the place of a term."""

from collections.abc import Iterator
from typing import Final

from referee.limits import Limits
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.values import is_exact
from referee.smt.syntax import sorts
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Term
from referee.smt.theories.datatypes import constructors_of
from referee.smt.theories.strings_literals import parse_literal, quote
from referee.solvers.child.framing import tokens
from referee.verdict import Undecided

_SIMPLEST: Final = {
    sorts.BOOL: ("true", "false"),
    sorts.INT: ("0", "1"),
    sorts.REAL: ("0.0", "1.0"),
    sorts.STRING: ('""', '"a"'),
    sorts.REGLAN: ("re.none", "re.allchar"),
    sorts.ROUNDING_MODE: ("RNE",),
}
_LONGEST_SPELLED_OUT: Final = 64
_FOLDING_LIMITS: Final = Limits(max_size=100_000, max_digits=1000, max_steps=1000)


def simplest(sort: Sort | None) -> list[list[str]]:
    """Up to two literals, each as its tokens."""
    return [] if sort is None else [list(tokens(text)) for text in _simplest(sort)]


def _simplest(sort: Sort) -> tuple[str, ...]:
    if sort.width > _LONGEST_SPELLED_OUT:
        return f"(_ bv0 {sort.width})", f"(_ bv1 {sort.width})"
    if sort.width:
        return value_text(0, sort), value_text(1, sort)
    if sort.symbol is sorts.FLOATING_POINT:
        return tuple(f"(_ {name} {sort.indices[0]} {sort.indices[1]})" for name in ("+zero", "NaN"))
    plain = (each.name for each in constructors_of(sort) if not each.domain and not sort.args)
    return _SIMPLEST.get(sort) or tuple(plain)[:2]


def folded(term: Term) -> list[list[str]]:
    """The value of a term without names, if it has a plain one that is soon found."""
    try:
        value = Evaluator(Model(), _FOLDING_LIMITS).value(term) if term.closed else None
    except Undecided:
        return []
    if value is None or not is_exact(value):
        return []
    return [list(tokens(value_text(value, term.sort)))]


def shorter(literal: str) -> Iterator[str]:
    """Literals of the same sort that lack some of the digits or characters, shortest first."""
    if literal[0] == '"':
        yield from map(quote, _pieces(parse_literal(literal)))
    elif literal.isdecimal():
        yield from (piece.lstrip("0") or "0" for piece in _pieces(literal) if piece)
    elif literal[0].isdecimal() and "." in literal:
        whole, _, fraction = literal.partition(".")
        yield from (f"{piece}.{fraction}" for piece in shorter(whole))
        yield from (f"{whole}.{piece or 0}" for piece in _pieces(fraction))


def _pieces(text: str) -> list[str]:
    half = len(text) // 2
    return [text[:half], text[half:], text[:-1], text[1:]] if half else [""]
