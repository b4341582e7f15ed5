"""Operators of z3 that no standard theory has, and that its users and verifiers write."""

from typing import Any, Final

from referee.smt.evaluation.values import Context
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.operators import Aware, Builtin, common_sort, count, table, variadic
from referee.smt.syntax.sorts import BOOL, INT, Sort
from referee.smt.syntax.terms import Op, Term, literal
from referee.smt.theories.arithmetic import OPERATORS as ARITHMETIC
from referee.smt.theories.core import EQUALS, IMPLIES, ITE

_ORDERS: Final = ("partial-order", "linear-order", "tree-order", "piecewise-linear-order")


class _PseudoBoolean(Builtin):
    """`((_ pble LIMIT WEIGHT ...) p ...)` is read as a comparison of a sum of `ite` terms."""

    def __init__(self, name: str, comparison: Op, weighted: bool) -> None:
        super().__init__(name, variadic(BOOL, BOOL, 0), -1)
        self.comparison = comparison
        self.weighted = weighted

    def copy(self) -> Builtin:
        return _PseudoBoolean(self.name, self.comparison, self.weighted)

    def make(self, args: list[Term]) -> Term:
        self.rule(self, args)
        numbers = [*self.indices, *([] if self.weighted else [1] * len(args))]
        if len(numbers) != len(args) + 1:
            weights = ", and a weight for each argument" if self.weighted else ""
            raise IllFormed(f"the indices of {self.name} are a limit{weights}")
        limit, *weighing = [literal(number, INT) for number in numbers]
        zero = literal(0, INT)
        parts = [ITE.make([arg, weight, zero]) for arg, weight in zip(args, weighing, strict=True)]
        return self.comparison.make([ARITHMETIC["+"].make([zero, *parts]), limit])


def _relation(op: Op, args: list[Term]) -> Sort:
    count(op, args, 2, 2)
    common_sort(op, args)
    return BOOL


def _order(term: Term, values: list[Any], context: Context) -> Any:
    return context.unsupported(term, values, f"the relation {term.op}")


OPERATORS: Final[dict[str, Op]] = {
    "implies": IMPLIES,
    "iff": EQUALS,
    "if": ITE,
    **table(
        _PseudoBoolean("at-most", ARITHMETIC["<="], False),
        _PseudoBoolean("at-least", ARITHMETIC[">="], False),
        _PseudoBoolean("pble", ARITHMETIC["<="], True),
        _PseudoBoolean("pbge", ARITHMETIC[">="], True),
        _PseudoBoolean("pbeq", EQUALS, True),
        *[Aware(name, _relation, _order, 1) for name in _ORDERS],
    ),
}
