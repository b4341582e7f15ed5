"""Fixed-size bit-vectors. A value is the unsigned number, and the width is in the sort."""

import operator
from collections.abc import Callable
from typing import Any, Final

from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.numbers import LONG_BITS, operate
from referee.smt.syntax.operators import ANY_NUMBER, Meaning, Rule, Strict, count, signature, table
from referee.smt.syntax.sorts import BOOL, INT, Sort, bit_vector
from referee.smt.syntax.terms import Op, Term

Binary = Callable[[int, int, int], Any]
"""A function of two unsigned values and their width."""


def _width(op: Op, args: list[Term], least: int, most: int) -> int:
    """The width that all the arguments share."""
    count(op, args, least, most)
    sort = args[0].sort
    if not sort.width:
        raise IllFormed(f"{op} needs bit-vectors, not {sort}")
    for arg in args:
        if arg.sort is not sort:
            raise IllFormed(f"the arguments of {op} have the sorts {sort} and {arg.sort}")
    return sort.width


def _uniform(least: int, most: int, result: Sort | None = None) -> Rule:
    def rule(op: Op, args: list[Term]) -> Sort:
        _width(op, args, least, most)
        return args[0].sort if result is None else result

    return rule


def _concat_sort(op: Op, args: list[Term]) -> Sort:
    count(op, args, 1, ANY_NUMBER)
    return bit_vector(sum([_width(op, [arg], 1, 1) for arg in args]))


def _extract_sort(op: Op, args: list[Term]) -> Sort:
    high, low = op.indices
    if high >= _width(op, args, 1, 1) or low > high:
        raise IllFormed(f"{op} does not fit in {args[0].sort}")
    return bit_vector(high - low + 1)


def _extend_sort(op: Op, args: list[Term]) -> Sort:
    return bit_vector(_width(op, args, 1, 1) + op.indices[0])


def _repeat_sort(op: Op, args: list[Term]) -> Sort:
    return bit_vector(_width(op, args, 1, 1) * op.indices[0])


def _from_int_sort(op: Op, args: list[Term]) -> Sort:
    return signature(INT, bit_vector(op.indices[0]))(op, args)


def _ones(width: int) -> int:
    return (1 << width) - 1


def signed(value: int, width: int) -> int:
    return value - (1 << width) if value >> (width - 1) else value


def _fits_signed(number: int, width: int) -> bool:
    return signed(number & _ones(width), width) == number


def _product(left: int, right: int, width: int) -> Any:
    return left * right if width <= LONG_BITS else operate(operator.mul, left, right)


def _quotient(left: int, right: int, width: int) -> Any:
    return operate(operator.floordiv, left, right) if right else _ones(width)


def _remainder(left: int, right: int, width: int) -> Any:
    return operate(operator.mod, left, right) if right else left


def _sdiv(left: int, right: int, width: int) -> int:
    dividend, divisor = signed(left, width), signed(right, width)
    magnitude: int = _quotient(abs(dividend), abs(divisor), width)
    return magnitude if (dividend < 0) == (divisor < 0) else -magnitude


def _srem(left: int, right: int, width: int) -> int:
    dividend, divisor = signed(left, width), signed(right, width)
    magnitude: int = _remainder(abs(dividend), abs(divisor), width)
    return -magnitude if dividend < 0 else magnitude


def _smod(left: int, right: int, width: int) -> Any:
    return _remainder(signed(left, width), signed(right, width), width)


def _rotate_left(value: int, distance: int, width: int) -> int:
    distance %= width
    return (value << distance | value >> (width - distance)) & _ones(width)


def _concat(term: Term, values: list[Any]) -> Any:
    return _joined(term.args, values, 0, len(values))[0]


def _joined(args: list[Term], values: list[Any], start: int, stop: int) -> tuple[int, int]:
    """The value and the width. Joining by halves keeps many parts from taking quadratic time."""
    if stop - start == 1:
        return values[start], args[start].sort.width
    high, high_width = _joined(args, values, start, (start + stop) // 2)
    low, low_width = _joined(args, values, (start + stop) // 2, stop)
    return high << low_width | low, high_width + low_width


def _repeat(term: Term, values: list[Any]) -> Any:
    return int(format(values[0], f"0{term.args[0].sort.width}b") * term.op.indices[0], 2)


class _Associative(Strict):
    def make(self, args: list[Term]) -> Term:
        if len(args) <= 2 or args[0].sort.width <= LONG_BITS:
            return super().make(args)
        # The clock is read between terms, so no term may take long.
        term = args[0]
        for arg in args[1:]:
            term = super().make([term, arg])
        return term


def _wrapping(name: str, function: Binary, most: int = 2, absorbs: Meaning | None = None) -> Op:
    """A left-associative operator whose result is taken modulo 2 to the width."""

    def meaning(term: Term, values: list[Any]) -> Any:
        width = term.sort.width
        result: int = values[0]
        for index in range(1, len(values)):
            result = function(result, values[index], width) & _ones(width)
        return result

    if most == 2:
        return Strict(name, _uniform(2, 2), meaning)
    return _Associative(name, _uniform(1, most), meaning, despite_open=absorbs)


def _relation(name: str, holds: Binary) -> Op:
    def meaning(term: Term, values: list[Any]) -> Any:
        return holds(values[0], values[1], term.args[0].sort.width)

    return Strict(name, _uniform(2, 2, BOOL), meaning)


def _unary(name: str, rule: Rule, function: Callable[[int, int], Any], index_count: int = 0) -> Op:
    """An operator of one argument, given as a function of its value and its width."""

    def meaning(term: Term, values: list[Any]) -> Any:
        result = function(values[0], term.args[0].sort.width)
        return result & _ones(term.sort.width) if term.sort.width else result

    return Strict(name, rule, meaning, index_count)


def _indexed(name: str, rule: Rule, function: Binary, index_count: int = 1) -> Op:
    """Like `_unary`, with the last index between the value and the width."""

    def meaning(term: Term, values: list[Any]) -> Any:
        result = function(values[0], term.op.indices[-1], term.args[0].sort.width)
        return result & _ones(term.sort.width)

    return Strict(name, rule, meaning, index_count)


def _zero_absorbs(term: Term, values: list[Any]) -> Any:
    return 0 if 0 in values else None


def _ones_absorb(term: Term, values: list[Any]) -> Any:
    ones = _ones(term.sort.width)
    return ones if ones in values else None


_SAME: Final = _uniform(1, 1)
_BIT: Final = bit_vector(1)

OPERATORS: Final[dict[str, Op]] = table(
    Strict("concat", _concat_sort, _concat),
    Strict("repeat", _repeat_sort, _repeat, 1),
    _indexed("extract", _extract_sort, lambda a, low, _: a >> low, 2),
    _indexed("zero_extend", _extend_sort, lambda a, _, w: a),
    _indexed("sign_extend", _extend_sort, lambda a, _, w: signed(a, w)),
    _indexed("rotate_left", _SAME, _rotate_left),
    _indexed("rotate_right", _SAME, lambda a, by, w: _rotate_left(a, -by, w)),
    _unary("bvnot", _SAME, lambda a, _: ~a),
    _unary("bvneg", _SAME, lambda a, _: -a),
    _wrapping("bvand", lambda a, b, _: a & b, ANY_NUMBER, _zero_absorbs),
    _wrapping("bvor", lambda a, b, _: a | b, ANY_NUMBER, _ones_absorb),
    _wrapping("bvxor", lambda a, b, _: a ^ b, ANY_NUMBER),
    _wrapping("bvnand", lambda a, b, _: ~(a & b)),
    _wrapping("bvnor", lambda a, b, _: ~(a | b)),
    _wrapping("bvxnor", lambda a, b, _: ~(a ^ b), ANY_NUMBER),
    _wrapping("bvadd", lambda a, b, _: a + b, ANY_NUMBER),
    _wrapping("bvsub", lambda a, b, _: a - b, ANY_NUMBER),
    _wrapping("bvmul", _product, ANY_NUMBER, _zero_absorbs),
    _wrapping("bvudiv", _quotient),
    _wrapping("bvurem", _remainder),
    _wrapping("bvsdiv", _sdiv),
    _wrapping("bvsrem", _srem),
    _wrapping("bvsmod", _smod),
    _wrapping("bvshl", lambda a, b, w: a << min(b, w)),
    _wrapping("bvlshr", lambda a, b, w: a >> min(b, w)),
    _wrapping("bvashr", lambda a, b, w: signed(a, w) >> min(b, w)),
    Strict("bvcomp", _uniform(2, 2, _BIT), lambda _, values: 1 if values[0] == values[1] else 0),
    _unary("bvredor", _uniform(1, 1, _BIT), lambda a, _: 1 if a else 0),
    _unary("bvredand", _uniform(1, 1, _BIT), lambda a, w: 1 if a == _ones(w) else 0),
    _relation("bvult", lambda a, b, _: a < b),
    _relation("bvule", lambda a, b, _: a <= b),
    _relation("bvugt", lambda a, b, _: a > b),
    _relation("bvuge", lambda a, b, _: a >= b),
    _relation("bvslt", lambda a, b, w: signed(a, w) < signed(b, w)),
    _relation("bvsle", lambda a, b, w: signed(a, w) <= signed(b, w)),
    _relation("bvsgt", lambda a, b, w: signed(a, w) > signed(b, w)),
    _relation("bvsge", lambda a, b, w: signed(a, w) >= signed(b, w)),
    _unary("bvnego", _uniform(1, 1, BOOL), lambda a, w: not _fits_signed(-signed(a, w), w)),
    _relation("bvuaddo", lambda a, b, w: a + b > _ones(w)),
    _relation("bvusubo", lambda a, b, _: a < b),
    _relation("bvumulo", lambda a, b, w: _product(a, b, w) > _ones(w)),
    _relation("bvsaddo", lambda a, b, w: not _fits_signed(signed(a, w) + signed(b, w), w)),
    _relation("bvssubo", lambda a, b, w: not _fits_signed(signed(a, w) - signed(b, w), w)),
    _relation(
        "bvsmulo", lambda a, b, w: not _fits_signed(_product(signed(a, w), signed(b, w), w), w)
    ),
    _relation("bvsdivo", lambda a, b, w: a == 1 << (w - 1) and b == _ones(w)),
    _unary("ubv_to_int", _uniform(1, 1, INT), lambda a, _: a),
    _unary("sbv_to_int", _uniform(1, 1, INT), signed),
    _unary("int_to_bv", _from_int_sort, lambda a, _: a, 1),
)
# The names from before the conversions were standard.
OPERATORS.update(
    {
        "bv2nat": OPERATORS["ubv_to_int"],
        "bv2int": OPERATORS["ubv_to_int"],
        "int2bv": OPERATORS["int_to_bv"],
        "nat2bv": OPERATORS["int_to_bv"],
    }
)
