"""Which definitions in a model fill in the results that the standard leaves open."""

from typing import Final

from referee.smt.evaluation.model import instantiates
from referee.smt.syntax.builtins import builtin
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.scopes import Scope
from referee.smt.syntax.terms import Function, Op
from referee.smt.theories.datatypes import Selector

_PARTIAL: Final = ("div", "mod", "/", "fp.min", "fp.max", "fp.to_ubv", "fp.to_sbv", "fp.to_real")
_BY_ZERO: Final = {"div0": "div", "mod0": "mod", "/0": "/"}


def overridden(function: Function, problem: Scope) -> str | Op | None:
    """The selector, or the name of the builtin, that `function` completes."""
    rank = [*function.domain, function.result]
    selectors = [op for op in problem.ranked(function.name) if isinstance(op, Selector)]
    for selector in selectors:
        if instantiates([*selector.domain, selector.result], rank):
            return selector
    if selectors:
        raise IllFormed(f"the model gives the selector {function.name} other sorts")
    name = _BY_ZERO.get(function.name, function.name)
    op = builtin(name) if function.name not in problem.symbols and name in _PARTIAL else None
    if not isinstance(op, Builtin):
        return None
    args = list(function.variables)
    if function.name in _BY_ZERO and len(args) == 1:
        args *= 2
    term = (op.at((function.result.width,)) if op.index_count else op).make(args)
    if [*[arg.sort for arg in term.args[: len(function.domain)]], term.sort] != rank:
        raise IllFormed(f"the model gives {function.name} other sorts than the standard does")
    return name
