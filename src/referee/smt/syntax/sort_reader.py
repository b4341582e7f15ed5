"""Reads sorts."""

from typing import Final

from referee.limits import Limits
from referee.smt.syntax import sorts
from referee.smt.syntax.builtins import FOREIGN_SORTS
from referee.smt.syntax.errors import IllFormed, Malformed, PastLimit, Unsupported
from referee.smt.syntax.lexer import Tokens, brief
from referee.smt.syntax.numbers import parse_integer
from referee.smt.syntax.scopes import Alias, Foreign, Scope
from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Term
from referee.verdict.words import plural

_MOST_INDEX_DIGITS: Final = 500
_NAMED: Final = {
    "Bool": sorts.BOOL,
    "Int": sorts.INT,
    "Real": sorts.REAL,
    "String": sorts.STRING,
    "RegLan": sorts.REGLAN,
    "RoundingMode": sorts.ROUNDING_MODE,
    "Float16": sorts.floating_point(5, 11),
    "Float32": sorts.floating_point(8, 24),
    "Float64": sorts.floating_point(11, 53),
    "Float128": sorts.floating_point(15, 113),
}


def is_numeral(token: str) -> bool:
    return token.isdigit() and token.isascii()


class SortReader:
    def __init__(self, tokens: Tokens, scope: Scope, limits: Limits) -> None:
        self.tokens = tokens
        self.scope = scope
        self.limits = limits
        self.max_bit_width: int = limits.max_bit_width
        self.parameters: dict[str, Sort] = {}
        """The sort parameters of the declaration that is being read."""
        self.literals: dict[str, Term] = {}

    def sort(self, depth: int = 0) -> Sort:
        tokens = self.tokens
        if tokens.peek() != "(":
            return self._applied(tokens.take() if tokens.peek() in _NAMED else tokens.symbol(), [])
        tokens.take()
        if tokens.peek() == "_":
            tokens.take()
            return self._indexed()
        if depth > sorts.MAX_SORT_SIZE:
            raise PastLimit(f"a sort has more than {sorts.MAX_SORT_SIZE} parts")
        name = tokens.symbol()
        args: list[Sort] = []
        while not tokens.closes():
            args.append(self.sort(depth + 1))
        return self._applied(name, args)

    def numeral(self) -> int:
        token = self.tokens.take()
        if not is_numeral(token):
            raise Malformed(f"expected a numeral but found {brief(token)}")
        return self._count(token)

    def index(self, signed: bool) -> int:
        token = self.tokens.peek()
        if signed and token.startswith("-") and is_numeral(token[1:]):
            return -self._count(self.tokens.take()[1:])
        return self._count(self.tokens.take()) if token.startswith("#x") else self.numeral()

    def _count(self, token: str) -> int:
        if len(token) > _MOST_INDEX_DIGITS:
            raise PastLimit(f"the count {brief(token)} is too large")
        return self.based(token, 16) if token[0] == "#" else int(token)

    def integer(self, digits: str) -> int:
        self.admit_digits(digits)
        return parse_integer(digits)

    def based(self, token: str, base: int) -> int:
        digits = token[2:]
        if not digits or digits.strip("01" if base == 2 else "0123456789abcdefABCDEF"):
            raise Malformed(f"{brief(token)} is not a number")
        return int(digits, base)

    def admit_digits(self, number: str) -> None:
        if len(number) > self.limits.max_digits:
            limit = self.limits.max_digits
            raise PastLimit(f"a number has more than {limit:,} digits; --max-digits raises this")

    def admit(self, sort: Sort) -> Sort:
        for bits in sort.indices:
            if bits > self.max_bit_width:
                limit = self.max_bit_width
                raise PastLimit(f"{sort} is wider than {limit:,} bits; --max-bit-width raises this")
        return sort

    def _indexed(self) -> Sort:
        name = self.tokens.symbol()
        if name == "BitVec":
            sort = sorts.bit_vector(self.numeral())
        elif name == "FloatingPoint":
            exponent_bits = self.numeral()
            sort = sorts.floating_point(exponent_bits, self.numeral())
        else:
            raise self._unknown(name)
        self.tokens.expect(")")
        return self.admit(sort)

    def _applied(self, name: str, args: list[Sort]) -> Sort:
        if not args and name in self.parameters:
            return self.parameters[name]
        meaning = self.scope.sorts.get(name)
        if meaning is None:
            return self.builtin_sort(name, args)
        if isinstance(meaning, Foreign):
            raise Unsupported(meaning.what)
        if not isinstance(meaning, Alias):
            return meaning.of(tuple(args))
        if len(args) != len(meaning.parameters):
            raise IllFormed(f"the sort {name} takes {plural(len(meaning.parameters), 'argument')}")
        bindings = dict(zip(meaning.parameters, args, strict=True))
        return sorts.substitute(meaning.sort, bindings) if args else meaning.sort

    def builtin_sort(self, name: str, args: list[Sort]) -> Sort:
        if name in ("Array", "->", "=>") and len(args) >= 2:
            sort = args[-1]
            for index in reversed(args[:-1]):
                sort = sorts.array(index, sort)
            if len(args) > 2:
                self.scope.index_counts[sort] = len(args) - 1
            return sort
        if name == "RegEx" and args == [sorts.STRING]:
            return sorts.REGLAN
        if args or name not in _NAMED:
            raise self._unknown(name)
        if name == "Int" and self.scope.numeral_sort is not sorts.INT:
            # A script that uses integers against its own logic still means 1 as an integer.
            self.scope.numeral_sort = sorts.INT
            self.literals.clear()
        return _NAMED[name]

    def _unknown(self, name: str) -> Exception:
        if name in FOREIGN_SORTS:
            return Unsupported(f"the sort {name}")
        return IllFormed(f"unknown sort {brief(name)}")
