"""The FloatingPoint theory: its operators, their sorts, and the results that it leaves open."""

import operator
from collections.abc import Callable
from typing import Any, Final

from referee.smt.evaluation.values import Context, Unspecified, first_open
from referee.smt.syntax.errors import IllFormed, Unsupported
from referee.smt.syntax.numbers import quotient
from referee.smt.syntax.operators import (
    ANY_NUMBER,
    Aware,
    Meaning,
    Rule,
    Strict,
    chain,
    count,
    signature,
    table,
)
from referee.smt.syntax.sorts import (
    BOOL,
    FLOATING_POINT,
    INT,
    REAL,
    ROUNDING_MODE,
    Sort,
    bit_vector,
    floating_point,
)
from referee.smt.syntax.terms import Op, Term, coerce
from referee.smt.theories import floats_arithmetic as ieee
from referee.smt.theories.arithmetic import admit
from referee.smt.theories.floats_values import Float, Format, RoundingMode


def all_values(sort: Sort) -> list[Any]:
    """Every rounding mode, or every value of a small FloatingPoint sort."""
    if sort is ROUNDING_MODE:
        return list(RoundingMode)
    layout = Format(*sort.indices)
    return list(dict.fromkeys(layout.from_bits(bits) for bits in range(1 << sum(layout))))


def _shared_sort(op: Op, args: list[Term]) -> Sort:
    sort = args[0].sort
    if sort.symbol is not FLOATING_POINT:
        raise IllFormed(f"{op} needs floating-point numbers, not {sort}")
    for arg in args:
        if arg.sort is not sort:
            raise IllFormed(f"the arguments of {op} have the sorts {sort} and {arg.sort}")
    return sort


def _after_mode(op: Op, args: list[Term], operands: int) -> list[Term]:
    count(op, args, operands + 1, operands + 1)
    coerce(args[0], ROUNDING_MODE, f"the first argument of {op}")
    return args[1:]


def _unrounded(least: int, most: int, result: Sort | None = None) -> Rule:
    def rule(op: Op, args: list[Term]) -> Sort:
        count(op, args, least, most)
        sort = _shared_sort(op, args)
        return sort if result is None else result

    return rule


def _rounded(operands: int) -> Rule:
    return lambda op, args: _shared_sort(op, _after_mode(op, args, operands))


def _fields_sort(op: Op, args: list[Term]) -> Sort:
    count(op, args, 3, 3)
    sign, exponent, significand = (arg.sort.width for arg in args)
    if sign != 1 or not exponent or not significand:
        raise IllFormed("fp needs three bit-vectors, the first of one bit")
    return floating_point(exponent, significand + 1)


def _to_fp_sort(op: Op, args: list[Term]) -> Sort:
    sort = floating_point(*op.indices)
    if len(args) == 1:
        return signature(bit_vector(sum(op.indices)), sort)(op, args)
    if len(args) == 3 and (args[1].sort is INT or args[2].sort is INT):
        raise Unsupported("to_fp of a significand and an exponent")
    source = _after_mode(op, args, 1)[0].sort
    if source.symbol is not FLOATING_POINT and not source.width:
        args[1] = coerce(args[1], REAL, f"the second argument of {op}")
    return sort


def _from_unsigned_sort(op: Op, args: list[Term]) -> Sort:
    source = _after_mode(op, args, 1)[0].sort
    if not source.width:
        raise IllFormed(f"{op} needs a bit-vector, not {source}")
    return floating_point(*op.indices)


def _to_bit_vector_sort(op: Op, args: list[Term]) -> Sort:
    _shared_sort(op, _after_mode(op, args, 1))
    return bit_vector(op.indices[0])


def _encoding_sort(op: Op, args: list[Term]) -> Sort:
    return bit_vector(sum(_unrounded(1, 1)(op, args).indices))


def _from_fields(term: Term, values: list[Any]) -> Any:
    layout = Format(*term.sort.indices)
    sign, exponent, significand = values
    head = sign << layout.exponent_bits | exponent
    return layout.from_bits(head << (layout.precision - 1) | significand)


def _to_fp(term: Term, values: list[Any]) -> Any:
    target = Format(*term.sort.indices)
    if len(values) == 1:
        return target.from_bits(values[0])
    mode, source = values
    if isinstance(source, Float):
        return ieee.convert(target, mode, source)
    width = term.args[1].sort.width
    if width and source >> (width - 1):
        source -= 1 << width
    return ieee.from_real(target, mode, source)


def _from_unsigned(term: Term, values: list[Any]) -> Any:
    return ieee.from_real(Format(*term.sort.indices), *values)


def _to_bit_vector(signed: bool) -> Meaning:
    def meaning(term: Term, values: list[Any]) -> Any:
        size = 1 << term.sort.width
        least = -size // 2 if signed else 0
        integer = ieee.to_integer(values[0], values[1], least, least + size - 1)
        return Unspecified() if integer is None else integer & (size - 1)

    return meaning


def _to_real(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    if not values[0].is_finite:
        return Unspecified()
    if values[0].is_zero:
        return 0
    mantissa, exponent = values[0].exact()
    admit(abs(exponent) + mantissa.bit_length(), context)
    return mantissa << exponent if exponent >= 0 else quotient(mantissa, 1 << -exponent)


def _encoding(term: Term, values: list[Any], context: Context) -> Any:
    cause = first_open(values)
    if cause is not None:
        return context.unknown(term, values, cause)
    if values[0].is_nan:
        return context.unsupported(term, values, "the bits of NaN")
    return values[0].bits


def _extremum(prefers: Callable[[int, int], bool]) -> Meaning:
    def meaning(term: Term, values: list[Any]) -> Any:
        x, y = values
        if x.is_nan or y.is_nan:
            return y if x.is_nan else x
        if x.rank == y.rank and x != y:
            return Unspecified([x, y])
        return x if prefers(x.rank, y.rank) else y

    return meaning


def _function(name: str, rule: Rule, function: Callable[..., Any]) -> Op:
    return Strict(name, rule, lambda _, values: function(*values))


def _comparison(name: str, holds: Callable[[int, int], bool]) -> Op:
    def ordered(x: Float, y: Float) -> bool:
        return not x.is_nan and not y.is_nan and holds(x.rank, y.rank)

    return Strict(name, _unrounded(2, ANY_NUMBER, BOOL), chain(ordered))


def _classifier(name: str, holds: Callable[[Float], bool]) -> Op:
    return _function(name, _unrounded(1, 1, BOOL), holds)


def _special(name: str, value: Callable[[Format], Float]) -> Op:
    def rule(op: Op, args: list[Term]) -> Sort:
        return signature(floating_point(*op.indices))(op, args)

    return Strict(name, rule, lambda term, _: value(Format(*term.sort.indices)), 2)


def _mode(name: str, mode: RoundingMode) -> Op:
    return _function(name, signature(ROUNDING_MODE), lambda: mode)


OPERATORS: Final = table(
    *(_mode(name, mode) for mode in RoundingMode for name in (mode.name, mode.value)),
    _special("+zero", lambda layout: layout.zero(False)),
    _special("-zero", lambda layout: layout.zero(True)),
    _special("+oo", lambda layout: layout.infinity(False)),
    _special("-oo", lambda layout: layout.infinity(True)),
    _special("NaN", Format.nan),
    Strict("fp", _fields_sort, _from_fields),
    _function("fp.abs", _unrounded(1, 1), lambda x: x.with_sign(False)),
    _function("fp.neg", _unrounded(1, 1), lambda x: x.with_sign(not x.negative)),
    _function("fp.add", _rounded(2), ieee.add),
    _function("fp.sub", _rounded(2), ieee.subtract),
    _function("fp.mul", _rounded(2), ieee.multiply),
    _function("fp.div", _rounded(2), ieee.divide),
    _function("fp.fma", _rounded(3), ieee.fused_multiply_add),
    _function("fp.sqrt", _rounded(1), ieee.square_root),
    _function("fp.rem", _unrounded(2, 2), ieee.remainder),
    _function("fp.roundToIntegral", _rounded(1), ieee.round_to_integral),
    Strict("fp.min", _unrounded(2, 2), _extremum(operator.lt)),
    Strict("fp.max", _unrounded(2, 2), _extremum(operator.gt)),
    _comparison("fp.leq", operator.le),
    _comparison("fp.lt", operator.lt),
    _comparison("fp.geq", operator.ge),
    _comparison("fp.gt", operator.gt),
    _comparison("fp.eq", operator.eq),
    _classifier("fp.isNormal", lambda x: x.is_normal),
    _classifier("fp.isSubnormal", lambda x: x.is_subnormal),
    _classifier("fp.isZero", lambda x: x.is_zero),
    _classifier("fp.isInfinite", lambda x: x.is_infinite),
    _classifier("fp.isNaN", lambda x: x.is_nan),
    _classifier("fp.isNegative", lambda x: x.negative),
    _classifier("fp.isPositive", lambda x: not x.negative and not x.is_nan),
    Strict("to_fp", _to_fp_sort, _to_fp, 2),
    Strict("to_fp_unsigned", _from_unsigned_sort, _from_unsigned, 2),
    Strict("fp.to_ubv", _to_bit_vector_sort, _to_bit_vector(signed=False), 1),
    Strict("fp.to_sbv", _to_bit_vector_sort, _to_bit_vector(signed=True), 1),
    Aware("fp.to_real", _unrounded(1, 1, REAL), _to_real),
    # An extension of z3's.
    Aware("fp.to_ieee_bv", _encoding_sort, _encoding),
)
