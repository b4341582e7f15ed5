"""Reads z3's answer to `get-objectives`: `(objectives (TERM VALUE) ...)`."""

from typing import Any, NamedTuple

from referee.limits import Limits
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.values import is_exact
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Scope
from referee.smt.syntax.sorts import INT, REAL
from referee.smt.syntax.transcript import members


class Optimum(NamedTuple):
    value: Any
    """A number, or None for an objective without bound."""
    is_attained: bool
    """False also for a value with `epsilon`, which models only approach."""
    label: str = ""
    """The first token of the term that it is printed for."""


def read_optima(words: list[str], limits: Limits) -> list[Optimum] | None:
    """None unless each is a value. After a timeout z3 prints intervals."""
    optima: list[Optimum] = []
    for entry in members(words)[1:]:
        # Soft assertions without an `:id` have no name before their value.
        parts = members(entry)
        value = parts[-1] if parts and "interval" not in parts[-1] else []
        number = _number(["0" if word in ("epsilon", "oo") else word for word in value], limits)
        if number is None:
            return None
        is_infinite = "oo" in value
        is_attained = not is_infinite and "epsilon" not in value
        optima.append(Optimum(None if is_infinite else number, is_attained, parts[0][0]))
    return optima


def _number(words: list[str], limits: Limits) -> Any:
    try:
        term = Reader(Tokens(" ".join(words)), Scope(), limits).term()
    except (Malformed, Unsupported):
        return None
    value = Evaluator(Model(), limits).value(term)
    return value if is_exact(value) and (term.sort in (INT, REAL) or term.sort.width) else None
