"""The laws of the theories: named, universally quantified formulas, in a file for each theory.

A law may hold at many sorts, and the sort of its first variable says which is meant. `Number`,
`Word` and `Float` stand for that sort, `Index` and `Element` for the parts of an array sort, and
the words in capitals for its sizes. `Source` is the sort of the last variable. The text is read
afresh each time, so a sort that the operators do not take is refused like any ill-sorted term.
"""

import re
from functools import cache
from importlib.resources import files

from referee.limits import Limits
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens, brief
from referee.smt.syntax.numbers import integer_text
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Scope
from referee.smt.syntax.sorts import ARRAY, FLOATING_POINT, Sort, has_hole
from referee.smt.syntax.terms import Term


@cache
def laws() -> dict[str, str]:
    """The formula of each `(assert (! FORMULA :named NAME))`."""
    texts = [f.read_text("ascii") for f in files(__name__).iterdir() if f.name.endswith(".smt2")]
    found = re.findall(r"(?ms)^\(assert \(! (.*?)\s:named (\S+)\)\)$", "\n".join(texts))
    return {name: formula for formula, name in found}


def law_text(name: str, sort: Sort) -> str:
    """With the sizes of `sort` written in."""
    if name not in laws() or has_hole(sort):
        raise IllFormed(f"there is no law {brief(name)} at the sort {sort}")
    text = laws()[name]
    sizes = {"WIDTH": sum(sort.indices), "MODULUS": 1 << sort.width}
    if sort.symbol is FLOATING_POINT:
        exponent, precision = sort.indices
        sizes.update(EXPONENT=exponent, PRECISION=precision, FRACTION=precision - 1)
    for word, size in sizes.items():
        if word in text:
            text = text.replace(word, integer_text(size))
    return text


def sort_names(first: Sort, last: Sort) -> dict[str, Sort]:
    if first.symbol is ARRAY:
        return {"Index": first.args[0], "Element": first.args[1]}
    return {"Number": first, "Word": first, "Float": first, "Source": last}


def read_law(name: str, first: Sort, last: Sort, limits: Limits) -> Term:
    """In a scope of its own, where no script can have given an operator another meaning."""
    reader = Reader(Tokens(law_text(name, first)), Scope(), limits)
    reader.parameters = sort_names(first, last)
    return reader.term()
