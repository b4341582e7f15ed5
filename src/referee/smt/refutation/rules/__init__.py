"""Every rule of a certificate, by name.

A rule gets the statement and one step, and returns the literals that it establishes, or raises
`InvalidCertificate`. The step is accepted if those are the literals that it lists. No rule
searches.
"""

from collections.abc import Callable
from typing import Final

from referee.smt.refutation.rules import (
    arithmetic,
    bitvectors,
    core,
    datatypes,
    evaluation,
    instances,
)
from referee.smt.refutation.statement import Statement, Step

Rule = Callable[[Statement, Step], list[int]]

NODE_RULES: Final[dict[str, Rule]] = {
    "translate": core.translate,
    "term": core.term,
    "equal": core.equal,
    "bound": arithmetic.bound,
    "instance": instances.instance,
    "skolem": instances.skolem,
}
"""These only make nodes, or add to the definition of one."""

CLAUSE_RULES: Final[dict[str, Rule]] = {
    "assert": core.assertion,
    "define": core.define,
    "lrat": core.lrat,
    "congruence": core.congruence,
    "farkas": arithmetic.farkas,
    "product": arithmetic.product,
    "expand": arithmetic.expand,
    "ring": bitvectors.ring,
    "digits": bitvectors.digits,
    "fields": datatypes.fields,
    "clash": datatypes.clash,
    "tester": datatypes.tester,
    "cases": datatypes.cases,
    "height": datatypes.height,
    "evaluate": evaluation.evaluate,
    "unfold": evaluation.unfold,
    "law": instances.law,
}
"""The literals of each of these are a clause that follows from the assertions."""
