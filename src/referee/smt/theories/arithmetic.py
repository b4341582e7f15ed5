"""Ints, Reals and their mix."""

import math
import operator
from typing import Any, Final

from referee.smt.evaluation.values import Context, Open, Unspecified, first_open
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.numbers import bit_size, normal, quotient
from referee.smt.syntax.operators import (
    ANY_NUMBER,
    Aware,
    Strict,
    chain,
    common_sort,
    count,
    signature,
    table,
)
from referee.smt.syntax.sorts import BOOL, INT, REAL, Sort
from referee.smt.syntax.terms import LITERAL, TO_REAL, Op, Term, literal
from referee.verdict import Reason, Undecided

# Work on numbers this long takes long enough to look at the clock.
_LONG_BITS: Final = 4096


def _numeric(op: Op, args: list[Term]) -> Sort:
    count(op, args, 1, ANY_NUMBER)
    sort = common_sort(op, args)
    if sort is not INT and sort is not REAL:
        raise IllFormed(f"{op} needs numbers, not {sort}")
    return sort


def _one_number(op: Op, args: list[Term]) -> Sort:
    count(op, args, 1, 1)
    return _numeric(op, args)


def _two_numbers(op: Op, args: list[Term]) -> Sort:
    count(op, args, 2, 2)
    return _numeric(op, args)


def _ordering(op: Op, args: list[Term]) -> Sort:
    count(op, args, 2, ANY_NUMBER)
    _numeric(op, args)
    return BOOL


def _divisibility(op: Op, args: list[Term]) -> Sort:
    if op.indices[0] < 1:
        raise IllFormed("divisible needs a positive index")
    return signature(INT, BOOL)(op, args)


def admit(bits: int, context: Context) -> None:
    if bits > _LONG_BITS:
        context.deadline.check()
        if bits * 3 > context.limits.max_digits * 10:
            limit = context.limits.max_digits
            message = f"a number grows past {limit:,} digits; --max-digits raises this"
            raise Undecided(message, Reason.MEMORY_LIMIT)


def _sum(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    total = normal(sum(values))
    admit(bit_size(total), context)
    return total


def _difference(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        cancels = len(values) == 2 and values[0] is values[1]
        return 0 if cancels else context.unknown(term, values, cause)
    total = -values[0] if len(values) == 1 else normal(values[0] - sum(values[1:]))
    admit(bit_size(total), context)
    return total


def _product(term: Term, values: list[Any], context: Context) -> Any:
    if 0 in values:
        return 0
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    total = values[0]
    for index in range(1, len(values)):
        admit(bit_size(total) + bit_size(values[index]), context)
        total = total * values[index]
    return normal(total)


def _ratio(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    if values[1] == 0:
        return Unspecified()
    admit(bit_size(values[0]) + bit_size(values[1]), context)
    return quotient(values[0], values[1])


def _power(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    base, exponent = values
    # Solvers disagree on the other cases, and the standard has no such operator for reals.
    if not isinstance(exponent, int) or exponent < 0 or (exponent == 0 and base == 0):
        return context.unsupported(term, values, "a power whose exponent is not a positive integer")
    if base not in (0, 1, -1):
        admit(max(bit_size(base), 1) * exponent, context)
    return normal(base**exponent)


def _div(term: Term, values: list[Any]) -> Any:
    dividend, divisor = values
    if divisor == 0:
        return Unspecified()
    return dividend // divisor if divisor > 0 else -(dividend // -divisor)


def _mod(term: Term, values: list[Any]) -> Any:
    return Unspecified() if values[1] == 0 else values[0] % abs(values[1])


def _mod_by_unit(term: Term, values: list[Any]) -> Any:
    return 0 if values[1] in (1, -1) else None


def _reflexive(term: Term, values: list[Any]) -> Any:
    same = len(values) == 2 and isinstance(values[0], Open) and values[0] is values[1]
    return term.op.name in ("<=", ">=") if same else None


class _Minus(Aware):
    def make(self, args: list[Term]) -> Term:
        term = super().make(args)
        if len(args) == 1 and args[0].op is LITERAL:
            return literal(-args[0].value, term.sort)
        return term


class _Divide(Aware):
    def make(self, args: list[Term]) -> Term:
        count(self, args, 2, ANY_NUMBER)
        left = args[0]
        for right in args[1:]:
            if _is_small_numeral(left) and _is_small_numeral(right) and right.value != 0:
                left = literal(quotient(left.value, right.value), REAL)
            else:
                left = super().make([left, right])
        return left


def _is_small_numeral(term: Term) -> bool:
    is_number = term.op is LITERAL and (term.sort is INT or term.sort is REAL)
    return is_number and bit_size(term.value) <= _LONG_BITS


class _IntegerDivide(Strict):
    def make(self, args: list[Term]) -> Term:
        count(self, args, 2, ANY_NUMBER)
        left = args[0]
        for right in args[1:]:
            left = super().make([left, right])
        return left


# Negative numbers and fractions become literals, and a division always has two arguments.
OPERATORS: Final[dict[str, Op]] = table(
    Aware("+", _numeric, _sum),
    _Minus("-", _numeric, _difference),
    Aware("*", _numeric, _product),
    _Divide("/", signature(REAL, REAL, REAL), _ratio),
    _IntegerDivide("div", signature(INT, INT, INT), _div),
    Strict("mod", signature(INT, INT, INT), _mod, despite_open=_mod_by_unit),
    Aware("^", _two_numbers, _power),
    Aware("**", signature(INT, INT, INT), _power),
    Strict("abs", _one_number, lambda _, values: abs(values[0])),
    Strict("<", _ordering, chain(operator.lt), despite_open=_reflexive),
    Strict("<=", _ordering, chain(operator.le), despite_open=_reflexive),
    Strict(">", _ordering, chain(operator.gt), despite_open=_reflexive),
    Strict(">=", _ordering, chain(operator.ge), despite_open=_reflexive),
    TO_REAL,
    Strict("to_int", signature(REAL, INT), lambda _, values: math.floor(values[0])),
    Strict("is_int", signature(REAL, BOOL), lambda _, values: isinstance(normal(values[0]), int)),
    Strict("divisible", _divisibility, lambda term, values: values[0] % term.op.indices[0] == 0, 1),
)
