"""Yices prints an algebraic number to six decimals, so such a value stands for an interval."""

import re
from typing import Final

from referee.smt.dialects.get_value import PrintedValue
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.values import is_exact
from referee.smt.syntax.lexer import Tokens, name_of
from referee.smt.syntax.numbers import normal, quotient
from referee.smt.syntax.sorts import REAL
from referee.smt.syntax.terms import TRUE, literal
from referee.smt.theories.arithmetic import OPERATORS

_ROUNDED: Final = re.compile(r"-?\d+\.\d{6}")
_LAST_DIGIT: Final = quotient(1, 10**6)


def with_intervals(
    model: Model, tokens: Tokens, entries: list[int]
) -> tuple[Model, list[PrintedValue]] | None:
    """The model without its rounded constants, and their intervals. None if a function has one."""
    names: set[str] = set()
    for entry in entries:
        tokens.seek(entry)
        words = tokens.expression()
        if any(map(_ROUNDED.fullmatch, words)):
            names.add(name_of(words[2]))
    evaluator, loose = Evaluator(model), model.over(model.domains)
    rounded = [each for each in model.definitions if each.name in names]
    if len(rounded) != len(names) or any(f.domain or f.result is not REAL for f in rounded):
        return None
    loose.definitions = {key: it for key, it in model.definitions.items() if key not in rounded}
    intervals = []
    for symbol in rounded:
        value = evaluator.value(term := symbol.make([]))
        if not is_exact(value):
            return None
        low, high = (literal(normal(value + step), REAL) for step in (-_LAST_DIGIT, _LAST_DIGIT))
        within = OPERATORS["<="].make([low, term, high])
        intervals.append(PrintedValue(symbol.name, within, TRUE, True))
    return loose, intervals
