"""Reads a real algebraic number in the notation of z3, of cvc5 or of SMT-COMP."""

import math
import re
from fractions import Fraction
from typing import Any, Final

from flint import fmpq, fmpq_poly

from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.numbers import parse_decimal, parse_integer
from referee.smt.theories.algebraic_numbers import Real, admit_polynomial, real_roots

_NUMBER: Final = re.compile(r"(-?)([0-9]+(?:\.[0-9]*)?)")
_CVC5_NUMBER: Final = re.compile(r"_real_algebraic_number<([^,]+),[(\[]([^,]+),([^,]+)[)\]]>")
_CVC5_MONOMIAL: Final = re.compile(r"(-?)([0-9]*)\*?([a-z]+(?:\^([0-9]+))?)?")
_VARIABLE: Final[Any] = fmpq_poly([0, 1])


def read_number(tokens: list[str]) -> Real:
    """The value of a whole list, given as flat tokens. Raises `IllFormed` if it has none."""
    notation = tokens[1]
    if notation == "_":
        return _read_cvc5("".join(tokens[1:-1]))
    match notation, _read_polynomials(tokens[2:-1]):
        case "root-obj", [polynomial, place]:
            return _root_at(list(dict.fromkeys(_roots(polynomial))), _integer(place) - 1)
        # SMT-COMP has published two names for each of its forms.
        case "root-of-with-ordering" | "root-of-with-order", [polynomial, place]:
            return _root_at(_roots(polynomial), _integer(place))
        case "root-of-with-interval" | "root-of-with-enclosure", [polynomial, low, high]:
            return _root_between(polynomial, _constant(low), _constant(high))
        case _:
            raise IllFormed(f"{notation} has the wrong number of arguments")


def _roots(polynomial: Any) -> list[Real]:
    if polynomial.degree() < 1:
        raise IllFormed("the polynomial of an algebraic number is constant")
    return real_roots(polynomial.numer())


def _root_at(roots: list[Real], index: int) -> Real:
    if not 0 <= index < len(roots):
        raise IllFormed(f"the polynomial has {len(roots)} real roots, and none at this place")
    return roots[index]


def _root_between(polynomial: Any, low: Fraction, high: Fraction) -> Real:
    """Writers differ on whether the ends belong to it, so they count if nothing else does."""
    closed = {root for root in _roots(polynomial) if low <= root <= high}
    roots = closed - {low, high} or closed
    if len(roots) != 1:
        raise IllFormed(f"the interval of an algebraic number holds {len(roots)} roots, not one")
    return roots.pop()


def _read_cvc5(text: str) -> Real:
    """As in `_real_algebraic_number<4*x^2+(-3),(-1,-3/4)>`."""
    parts = _CVC5_NUMBER.fullmatch(text)
    if parts is None:
        raise IllFormed("expected (_ real_algebraic_number <POLYNOMIAL, (LOW, HIGH)>)")
    monomials = [_cvc5_monomial(piece.strip("()")) for piece in parts[1].split("+")]
    return _root_between(sum(monomials), _cvc5_ratio(parts[2]), _cvc5_ratio(parts[3]))


def _cvc5_monomial(text: str) -> Any:
    parts = _CVC5_MONOMIAL.fullmatch(text)
    if parts is None or not (parts[2] or parts[3]):
        raise IllFormed(f"expected a monomial but found {brief(text)}")
    power = parse_integer(parts[4] or "1") if parts[3] else 0
    return _number(parts[1] + (parts[2] or "1")) * _power(_VARIABLE, power)


def _cvc5_ratio(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return _constant(_apply("/", [_number(numerator), _number(denominator or "1")]))


def _read_polynomials(tokens: list[str]) -> list[Any]:
    """The terms in `tokens`, as polynomials in the one symbol that they use."""
    frames: list[tuple[str, list[Any]]] = [("", [])]
    symbols: set[str] = set()
    for before, token in zip(["", *tokens], tokens, strict=False):
        if before == "(":
            if token in ("(", ")"):
                raise IllFormed("expected an operator in an algebraic number")
            frames.append((token, []))
        elif token == ")":
            name, operands = frames.pop()
            frames[-1][1].append(_apply(name, operands))
        elif _NUMBER.fullmatch(token):
            frames[-1][1].append(_number(token))
        elif token != "(":
            symbols.add(token)
            frames[-1][1].append(_VARIABLE)
    if len(symbols) > 1:
        raise IllFormed("the polynomial of an algebraic number has more than one variable")
    return frames[0][1]


def _apply(name: str, operands: list[Any]) -> Any:
    match name, operands:
        case "+", [_, *_]:
            return sum(operands)
        case "-", [first, *others]:
            return first - sum(others) if others else -first
        case "*", [_, *_]:
            admit_polynomial(sum(part.degree() for part in operands), sum(map(_bits, operands)))
            return math.prod(operands)
        case "/", [dividend, divisor] if divisor.degree() == 0:
            return dividend / divisor[0]
        case "^", [base, exponent] if _integer(exponent) >= 0:
            return _power(base, _integer(exponent))
        case "coeffs", _:
            return fmpq_poly([_rational(_constant(operand)) for operand in operands])
        case _:
            raise IllFormed(f"this {brief(name)} has no meaning in an algebraic number")


def _power(base: Any, exponent: int) -> Any:
    admit_polynomial(base.degree() * exponent, _bits(base) * exponent)
    return base**exponent


def _bits(polynomial: Any) -> int:
    return int(polynomial.numer().height_bits() + polynomial.denom().bit_length())


def _number(token: str) -> Any:
    parts = _NUMBER.fullmatch(token)
    if parts is None:
        raise IllFormed(f"expected a number but found {brief(token)}")
    magnitude = _rational(parse_decimal(parts[2]))
    return fmpq_poly([-magnitude if parts[1] else magnitude])


def _rational(number: Fraction | int) -> Any:
    return fmpq(number.numerator, number.denominator)


def _constant(polynomial: Any) -> Fraction:
    if polynomial.degree() > 0:
        raise IllFormed("expected a constant in an algebraic number")
    return Fraction(int(polynomial[0].p), int(polynomial[0].q))


def _integer(polynomial: Any) -> int:
    constant = _constant(polynomial)
    if constant.denominator != 1:
        raise IllFormed("expected an integer in an algebraic number")
    return constant.numerator
