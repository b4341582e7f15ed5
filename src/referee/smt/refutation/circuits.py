"""Bit-vector operators as Boolean circuits. A vector is a list of literals, lowest bit first."""

from collections.abc import Callable
from functools import reduce
from typing import Final

from referee.smt.refutation.graph import FALSE, TRUE, Graph

Bits = list[int]
Binary = Callable[[Graph, Bits, Bits], Bits]


def _not(a: Bits) -> Bits:
    return [-bit for bit in a]


def _and(g: Graph, a: Bits, b: Bits) -> Bits:
    return [g.all_of(pair) for pair in zip(a, b, strict=True)]


def _xor(g: Graph, a: Bits, b: Bits) -> Bits:
    return [g.xor(x, y) for x, y in zip(a, b, strict=True)]


def _choose(g: Graph, condition: int, a: Bits, b: Bits) -> Bits:
    return [g.ite(condition, x, y) for x, y in zip(a, b, strict=True)]


def _add(g: Graph, a: Bits, b: Bits, carry: int = FALSE) -> Bits:
    """The sum, with the last carry as one more bit."""
    total = []
    for x, y in zip(a, b, strict=True):
        differ = g.xor(x, y)
        total.append(g.xor(differ, carry))
        carry = g.ite(differ, carry, min(x, y, key=abs))
    return [*total, carry]


def _subtract(g: Graph, a: Bits, b: Bits) -> Bits:
    """The difference, with one more bit that says a >= b."""
    return _add(g, a, _not(b), TRUE)


def _negate(g: Graph, a: Bits) -> Bits:
    return _subtract(g, [FALSE] * len(a), a)[:-1]


def _negate_if(g: Graph, condition: int, a: Bits) -> Bits:
    return _choose(g, condition, _negate(g, a), a)


def _multiply(g: Graph, a: Bits, b: Bits) -> Bits:
    # One order makes a * b and b * a one circuit, and each zero in `b` saves an adder.
    a, b = sorted([a, b], key=lambda bits: (bits.count(FALSE) + bits.count(TRUE), bits))
    if b.count(TRUE) + b.count(FALSE) == len(b) and b.count(TRUE) > b.count(FALSE) + 2:
        a, b = _negate(g, a), _negate(g, b)
    total = [FALSE] * len(a)
    for shift, bit in enumerate(b):
        if bit != FALSE:
            g.deadline.check()
            row = [g.all_of([bit, x]) for x in a[: len(a) - shift]]
            total[shift:] = _add(g, total[shift:], row)[:-1]
    return total


def _divide(g: Graph, a: Bits, b: Bits) -> tuple[Bits, Bits]:
    """Long division. By zero it gives all ones and `a`, as the standard asks."""
    quotient: Bits = []
    remainder: Bits = []
    for bit in reversed(a):
        g.deadline.check()
        remainder = [bit, *remainder]
        *difference, covers = _subtract(g, remainder, b[: len(remainder)])
        fits = g.all_of([covers, *_not(b[len(remainder) :])])
        quotient.append(fits)
        remainder = _choose(g, fits, difference, remainder)
    return quotient[::-1], remainder


def _divide_signed(g: Graph, a: Bits, b: Bits) -> tuple[Bits, Bits]:
    quotient, remainder = _divide(g, _negate_if(g, a[-1], a), _negate_if(g, b[-1], b))
    return _negate_if(g, g.xor(a[-1], b[-1]), quotient), _negate_if(g, a[-1], remainder)


def _modulo_signed(g: Graph, a: Bits, b: Bits) -> Bits:
    remainder = _divide_signed(g, a, b)[1]
    wrong_sign = g.all_of([g.xor(a[-1], b[-1]), g.any_of(remainder)])
    return _choose(g, wrong_sign, _add(g, remainder, b)[:-1], remainder)


def _shift_right(g: Graph, a: Bits, distance: Bits, fill: int) -> Bits:
    stages = (len(a) - 1).bit_length()
    for stage, bit in enumerate(distance[:stages]):
        a = _choose(g, bit, a[1 << stage :] + [fill] * (1 << stage), a)
    return _choose(g, g.any_of(distance[stages:]), [fill] * len(a), a)


def _less(g: Graph, a: Bits, b: Bits) -> int:
    less = FALSE
    for x, y in zip(a, b, strict=True):
        less = g.ite(g.xor(x, y), y if abs(y) < abs(x) else -x, less)
    return less


def _less_signed(g: Graph, a: Bits, b: Bits) -> int:
    return _less(g, [*a[:-1], -a[-1]], [*b[:-1], -b[-1]])


def _is_least(g: Graph, a: Bits) -> int:
    return g.all_of([*_not(a[:-1]), a[-1]])


def _overflows_signed(g: Graph, name: str, a: Bits, b: Bits, extra: int) -> int:
    """Whether the result on operands with `extra` more bits needs any of those."""
    wide = _LEFT_ASSOCIATIVE[name](g, a + a[-1:] * extra, b + b[-1:] * extra)
    return g.any_of([g.xor(bit, wide[len(a) - 1]) for bit in wide[len(a) :]])


def _product_overflows(g: Graph, a: Bits, b: Bits) -> int:
    zeros = [FALSE] * len(a)
    return g.any_of(_multiply(g, a + zeros, b + zeros)[len(a) :])


def _rotate_right(a: Bits, distance: int) -> Bits:
    return a[distance % len(a) :] + a[: distance % len(a)]


_LEFT_ASSOCIATIVE: Final[dict[str, Binary]] = {
    "concat": lambda g, a, b: b + a,
    "bvand": _and,
    "bvnand": lambda g, a, b: _not(_and(g, a, b)),
    "bvor": lambda g, a, b: _not(_and(g, _not(a), _not(b))),
    "bvnor": lambda g, a, b: _and(g, _not(a), _not(b)),
    "bvxor": _xor,
    "bvxnor": lambda g, a, b: _not(_xor(g, a, b)),
    "bvcomp": lambda g, a, b: [-g.any_of(_xor(g, a, b))],
    "bvadd": lambda g, a, b: _add(g, a, b)[:-1],
    "bvsub": lambda g, a, b: _subtract(g, a, b)[:-1],
    "bvmul": _multiply,
    "bvudiv": lambda g, a, b: _divide(g, a, b)[0],
    "bvurem": lambda g, a, b: _divide(g, a, b)[1],
    "bvsdiv": lambda g, a, b: _divide_signed(g, a, b)[0],
    "bvsrem": lambda g, a, b: _divide_signed(g, a, b)[1],
    "bvsmod": _modulo_signed,
    "bvshl": lambda g, a, b: _shift_right(g, a[::-1], b, FALSE)[::-1],
    "bvlshr": lambda g, a, b: _shift_right(g, a, b, FALSE),
    "bvashr": lambda g, a, b: _shift_right(g, a, b, a[-1]),
}
_UNARY: Final[dict[str, Callable[[Graph, Bits, tuple[int, ...]], Bits]]] = {
    "bvnot": lambda g, a, _: _not(a),
    "bvneg": lambda g, a, _: _negate(g, a),
    "bvredor": lambda g, a, _: [g.any_of(a)],
    "bvredand": lambda g, a, _: [g.all_of(a)],
    "extract": lambda g, a, indices: a[indices[1] : indices[0] + 1],
    "repeat": lambda g, a, indices: a * indices[0],
    "zero_extend": lambda g, a, indices: a + [FALSE] * indices[0],
    "sign_extend": lambda g, a, indices: a + a[-1:] * indices[0],
    "rotate_left": lambda g, a, indices: _rotate_right(a, -indices[0]),
    "rotate_right": lambda g, a, indices: _rotate_right(a, indices[0]),
}
# Of the first and the last operand, which are the same for `bvnego`.
_PREDICATES: Final[dict[str, Callable[[Graph, Bits, Bits], int]]] = {
    "bvult": _less,
    "bvugt": lambda g, a, b: _less(g, b, a),
    "bvule": lambda g, a, b: -_less(g, b, a),
    "bvuge": lambda g, a, b: -_less(g, a, b),
    "bvslt": _less_signed,
    "bvsgt": lambda g, a, b: _less_signed(g, b, a),
    "bvsle": lambda g, a, b: -_less_signed(g, b, a),
    "bvsge": lambda g, a, b: -_less_signed(g, a, b),
    "bvnego": lambda g, a, _: _is_least(g, a),
    "bvuaddo": lambda g, a, b: _add(g, a, b)[-1],
    "bvusubo": _less,
    "bvumulo": _product_overflows,
    "bvsaddo": lambda g, a, b: _overflows_signed(g, "bvadd", a, b, 1),
    "bvssubo": lambda g, a, b: _overflows_signed(g, "bvsub", a, b, 1),
    "bvsmulo": lambda g, a, b: _overflows_signed(g, "bvmul", a, b, len(a)),
    "bvsdivo": lambda g, a, b: g.all_of([_is_least(g, a), *b]),
}
BLASTED: Final = frozenset([*_LEFT_ASSOCIATIVE, *_UNARY, *_PREDICATES])


def blast(graph: Graph, name: str, indices: tuple[int, ...], args: list[int]) -> int:
    """The node of an operator in `BLASTED`, applied to bit-vector nodes."""
    graph.deadline.check()
    operands = [graph.bits(arg) for arg in args]
    if name in _PREDICATES:
        return _PREDICATES[name](graph, operands[0], operands[-1])
    if name in _UNARY:
        return graph.word(_UNARY[name](graph, operands[0], indices))
    return graph.word(reduce(lambda a, b: _LEFT_ASSOCIATIVE[name](graph, a, b), operands))
