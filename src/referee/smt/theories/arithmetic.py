"""Ints, Reals and their mix."""

import math
import operator
from collections.abc import Callable
from typing import Any, Final

from referee.smt.evaluation.values import Context, Open, Unspecified, first_open
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.numbers import LONG_BITS, bit_size, normal, operate, quotient
from referee.smt.syntax.operators import (
    ANY_NUMBER,
    Aware,
    AwareMeaning,
    Strict,
    common_sort,
    count,
    signature,
    table,
)
from referee.smt.syntax.sorts import BOOL, INT, REAL, Sort
from referee.smt.syntax.terms import LITERAL, TO_REAL, Op, Term, literal
from referee.verdict import Reason, Undecided

_WORD: Final = 1 << 60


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
    """Refuse to compute a number of up to `bits`, if that is past a limit."""
    if bits > LONG_BITS:
        if bits * 3 > context.limits.max_digits * 10:
            limit = context.limits.max_digits
            message = f"a number grows past {limit:,} digits; --max-digits raises this"
            raise Undecided(message, Reason.MEMORY_LIMIT)
        context.reserve(bits // 8)


def _admit_both(left: Any, right: Any, context: Context) -> None:
    if not (isinstance(left, int) and isinstance(right, int)):
        # Work on an irrational takes long whatever its size.
        context.deadline.check()
    admit(bit_size(left) + bit_size(right), context)


def _add(left: Any, right: Any, context: Context) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        if not (-_WORD < left < _WORD and -_WORD < right < _WORD):
            admit(max(left.bit_length(), right.bit_length()) + 1, context)
        return left + right
    _admit_both(left, right, context)
    return normal(operate(operator.add, left, right))


def _sum(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    total = values[0]
    for index in range(1, len(values)):
        total = _add(total, values[index], context)
    return total


def _difference(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        cancels = len(values) == 2 and values[0] is values[1]
        return 0 if cancels else context.unknown(term, values, cause)
    total = values[0]
    if len(values) == 1:
        admit(bit_size(total), context)
        return -total
    for index in range(1, len(values)):
        total = _add(total, -values[index], context)
    return total


def _product(term: Term, values: list[Any], context: Context) -> Any:
    if 0 in values:
        return 0
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    total = values[0]
    for index in range(1, len(values)):
        _admit_both(total, values[index], context)
        total = operate(operator.mul, total, values[index])
    return normal(total)


def _ratio(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    if values[1] == 0:
        return Unspecified()
    _admit_both(values[0], values[1], context)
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


def _division(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    dividend, divisor = values
    if divisor == 0:
        return Unspecified()
    admit(bit_size(dividend), context)
    floor = operate(operator.floordiv, dividend, abs(divisor))
    return floor if divisor > 0 else -floor


def _modulus(term: Term, values: list[Any], context: Context) -> Any:
    dividend, divisor = values
    cause = first_open(values)
    if cause is not None:
        return 0 if divisor in (1, -1) else context.unknown(term, values, cause)
    if divisor == 0:
        return Unspecified()
    admit(bit_size(dividend), context)
    return operate(operator.mod, dividend, abs(divisor))


def _magnitude(term: Term, values: list[Any], context: Context) -> Any:
    number = values[0]
    if isinstance(number, Open):
        return context.unknown(term, values, number)
    admit(bit_size(number), context)
    return abs(number)


def _floor(term: Term, values: list[Any], context: Context) -> Any:
    number = values[0]
    if isinstance(number, Open):
        return context.unknown(term, values, number)
    if not hasattr(number, "denominator"):
        return math.floor(number)
    admit(bit_size(number), context)
    return operate(operator.floordiv, number.numerator, number.denominator)


def _chained(holds: Callable[[Any, Any], Any]) -> AwareMeaning:
    def meaning(term: Term, values: list[Any], context: Context) -> Any:
        cause = first_open(values)
        if cause is not None:
            same = len(values) == 2 and values[0] is values[1]
            return holds(0, 0) if same else context.unknown(term, values, cause)
        for index in range(1, len(values)):
            left, right = values[index - 1], values[index]
            if isinstance(left, int) and isinstance(right, int):
                if not holds(left, right):
                    return False
                continue
            context.deadline.check()
            if not operate(holds, left, right):
                return False
        return True

    return meaning


class _Minus(Aware):
    def make(self, args: list[Term]) -> Term:
        term = super().make(args)
        if len(args) == 1 and _is_small_numeral(args[0]):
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
    return is_number and bit_size(term.value) <= LONG_BITS


class _IntegerDivide(Aware):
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
    _IntegerDivide("div", signature(INT, INT, INT), _division),
    Aware("mod", signature(INT, INT, INT), _modulus),
    Aware("^", _two_numbers, _power),
    Aware("**", signature(INT, INT, INT), _power),
    Aware("abs", _one_number, _magnitude),
    Aware("<", _ordering, _chained(operator.lt)),
    Aware("<=", _ordering, _chained(operator.le)),
    Aware(">", _ordering, _chained(operator.gt)),
    Aware(">=", _ordering, _chained(operator.ge)),
    TO_REAL,
    Aware("to_int", signature(REAL, INT), _floor),
    Strict("is_int", signature(REAL, BOOL), lambda _, values: isinstance(normal(values[0]), int)),
    Strict("divisible", _divisibility, lambda term, values: values[0] % term.op.indices[0] == 0, 1),
)
