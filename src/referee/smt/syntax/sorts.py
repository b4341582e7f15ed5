"""Sorts. Each is made once, so two sorts are equal exactly when they are the same object."""

from typing import Final

from referee.smt.syntax.errors import IllFormed, PastLimit

# Sorts are walked by recursion, and `define-sort` can double their size with every line.
MAX_SORT_SIZE: Final = 200

THEORY: Final = 0
UNINTERPRETED: Final = 1
DATATYPE: Final = 2
PARAMETER: Final = 3


class SortSymbol:
    """A sort constructor. A name that is declared again after a `pop` is another symbol."""

    def __init__(self, name: str, kind: int, arity: int = 0) -> None:
        self.name = name
        self.kind = kind
        self.arity = arity
        self._instances: dict[tuple[tuple[Sort, ...], tuple[int, ...]], Sort] = {}

    def of(self, args: "tuple[Sort, ...]" = (), indices: tuple[int, ...] = ()) -> "Sort":
        sort = self._instances.get((args, indices))
        if sort is None:
            if len(args) != self.arity:
                raise IllFormed(f"the sort {self.name} takes {self.arity} arguments")
            sort = self._instances[args, indices] = Sort(self, args, indices)
        return sort


class Sort:
    def __init__(
        self, symbol: SortSymbol, args: "tuple[Sort, ...]", indices: tuple[int, ...]
    ) -> None:
        self.symbol = symbol
        self.args = args
        self.indices = indices
        self.width: int = indices[0] if len(indices) == 1 else 0
        """The bits of a bit-vector sort, and 0 for any other."""
        self.bits: int = sum(indices)
        """The same, or those of a floating-point sort."""
        self.generic: bool = symbol.kind == PARAMETER or any(arg.generic for arg in args)
        self.size: int = 1 + sum(arg.size for arg in args)
        if self.size > MAX_SORT_SIZE:
            raise PastLimit(f"a sort has more than {MAX_SORT_SIZE} parts")

    def __repr__(self) -> str:
        if self.indices:
            return f"(_ {self.symbol.name} {' '.join([str(index) for index in self.indices])})"
        if self.args:
            return f"({self.symbol.name} {' '.join([repr(arg) for arg in self.args])})"
        return self.symbol.name


BOOL: Final = SortSymbol("Bool", THEORY).of()
INT: Final = SortSymbol("Int", THEORY).of()
REAL: Final = SortSymbol("Real", THEORY).of()
STRING: Final = SortSymbol("String", THEORY).of()
REGLAN: Final = SortSymbol("RegLan", THEORY).of()
ROUNDING_MODE: Final = SortSymbol("RoundingMode", THEORY).of()
ARRAY: Final = SortSymbol("Array", THEORY, 2)
BIT_VECTOR: Final = SortSymbol("BitVec", THEORY)
FLOATING_POINT: Final = SortSymbol("FloatingPoint", THEORY)
HOLE: Final = SortSymbol("?", PARAMETER).of()
"""The part of a sort that only the context can tell, as in a bare `nil`."""

_BY_WIDTH: Final[dict[int, Sort]] = {}


def bit_vector(width: int) -> Sort:
    sort = _BY_WIDTH.get(width)
    if sort is None:
        if width < 1:
            raise IllFormed("a bit-vector needs at least one bit")
        sort = _BY_WIDTH[width] = BIT_VECTOR.of((), (width,))
    return sort


def floating_point(exponent_bits: int, significand_bits: int) -> Sort:
    if exponent_bits < 2 or significand_bits < 2:
        raise IllFormed("a floating-point sort needs two exponent and two significand bits")
    return FLOATING_POINT.of((), (exponent_bits, significand_bits))


def array(index: Sort, element: Sort) -> Sort:
    return ARRAY.of((index, element))


def substitute(sort: Sort, bindings: dict[Sort, Sort]) -> Sort:
    """`sort` with its parameters replaced; one that is not bound becomes a hole."""
    if not sort.generic:
        return sort
    if sort.symbol.kind == PARAMETER:
        return bindings.get(sort, HOLE)
    return sort.symbol.of(tuple([substitute(arg, bindings) for arg in sort.args]))


def bind(pattern: Sort, actual: Sort, bindings: dict[Sort, Sort]) -> None:
    """Learn what `actual` says about the parameters of `pattern`. It checks nothing."""
    if pattern.symbol.kind == PARAMETER:
        known = bindings.get(pattern, HOLE)
        bindings[pattern] = join(known, actual) or known
    elif pattern.generic and pattern.symbol is actual.symbol:
        for inner_pattern, inner_actual in zip(pattern.args, actual.args, strict=True):
            bind(inner_pattern, inner_actual, bindings)


def join(first: Sort, second: Sort) -> Sort | None:
    """The sort that terms of both sorts can take, if there is one."""
    if (first is INT and second is REAL) or (first is REAL and second is INT):
        return REAL
    return fill_holes(first, second)


def fill_holes(first: Sort, second: Sort) -> Sort | None:
    if first is second or second is HOLE:
        return first
    if first is HOLE:
        return second
    if first.symbol is not second.symbol or not first.args:
        return None
    args: list[Sort] = []
    for left, right in zip(first.args, second.args, strict=True):
        filled = fill_holes(left, right)
        if filled is None:
            return None
        args.append(filled)
    return first.symbol.of(tuple(args))


def has_hole(sort: Sort) -> bool:
    return sort is HOLE or (sort.generic and any(has_hole(arg) for arg in sort.args))
