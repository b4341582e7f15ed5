"""The Core theory, in three-valued logic.

The evaluator stops at the operand that settles an `and`, `or`, `=>` or `ite`, so these meanings
may get fewer values than the term has arguments.
"""

from typing import Any, Final

from referee.smt.evaluation.equality import equal
from referee.smt.evaluation.values import Context, Open, first_open, is_exact
from referee.smt.syntax.operators import (
    ANY_NUMBER,
    Aware,
    Strict,
    common_sort,
    count,
    signature,
    table,
    variadic,
)
from referee.smt.syntax.sorts import BOOL, Sort
from referee.smt.syntax.terms import FALSE, TRUE, Op, Term, coerce


def _comparison(op: Op, args: list[Term]) -> Sort:
    count(op, args, 2, ANY_NUMBER)
    common_sort(op, args)
    return BOOL


def _choice(op: Op, args: list[Term]) -> Sort:
    count(op, args, 3, 3)
    args[0] = coerce(args[0], BOOL, "the condition of ite")
    return common_sort(op, args, 1)


def _unless_open(result: bool, term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    return result if cause is None else context.unknown(term, values, cause)


def _and(term: Term, values: list[Any], context: Context) -> Any:
    if values and values[-1] is False:
        return False
    return _unless_open(True, term, values, context)


def _or(term: Term, values: list[Any], context: Context) -> Any:
    if values and values[-1] is True:
        return True
    return _unless_open(False, term, values, context)


def _implies(term: Term, values: list[Any], context: Context) -> Any:
    if len(values) < len(term.args) or values[-1] is True:
        return True
    return _unless_open(False, term, values, context)


def _ite(term: Term, values: list[Any], context: Context) -> Any:
    condition = values[0]
    if not isinstance(condition, Open) or equal(values[1], values[2], term, context) is True:
        return values[1]
    return context.unknown(term, values, condition)


def _equals(term: Term, values: list[Any], context: Context) -> Any:
    if len(values) == 2 and is_exact(values[0]) and is_exact(values[1]):
        return values[0] == values[1]
    cause: Open | None = None
    known = [value for value in values if not isinstance(value, Open)] if len(values) > 2 else []
    for row in (values, known):
        for index in range(1, len(row)):
            same = equal(row[index - 1], row[index], term, context)
            if isinstance(same, Open):
                cause = same
            elif not same:
                return False
    return True if cause is None else context.unknown(term, values, cause)


def _distinct(term: Term, values: list[Any], context: Context) -> Any:
    seen: set[Any] = set()
    for value in values:
        if value in seen:
            return False
        seen.add(value)
    cause: Open | None = None
    for index, value in enumerate(values):
        if is_exact(value):
            continue
        context.deadline.check()
        for other in values[:index] + values[index + 1 :]:
            same = equal(value, other, term, context)
            if isinstance(same, Open):
                cause = same
            elif same:
                return False
    return True if cause is None else context.unknown(term, values, cause)


class _Distinct(Aware):
    def make(self, args: list[Term]) -> Term:
        # Verifiers list all the constants of a kind, and there may be only one.
        return TRUE if len(args) == 1 else super().make(args)


NOT: Final = Strict("not", signature(BOOL, BOOL), lambda _, values: not values[0])
AND: Final = Aware("and", variadic(BOOL, BOOL, 0), _and)
OR: Final = Aware("or", variadic(BOOL, BOOL, 0), _or)
XOR: Final = Strict("xor", variadic(BOOL, BOOL), lambda _, values: values.count(True) % 2 == 1)
IMPLIES: Final = Aware("=>", variadic(BOOL, BOOL), _implies)
ITE: Final = Aware("ite", _choice, _ite)
EQUALS: Final = Aware("=", _comparison, _equals)
DISTINCT: Final = _Distinct("distinct", _comparison, _distinct)

OPERATORS: Final[dict[str, Op]] = table(NOT, AND, OR, XOR, IMPLIES, ITE, EQUALS, DISTINCT)
CONSTANTS: Final = {"true": TRUE, "false": FALSE}
