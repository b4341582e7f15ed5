"""Resolves the atoms and identifiers of terms: literals, bound names, symbols and operators."""

from typing import Any, Final

from referee.limits import Limits
from referee.smt.syntax.applications import (
    APPLY,
    Applied,
    Ascribed,
    ConstantArray,
    Instantiated,
    Overloaded,
)
from referee.smt.syntax.builtins import builtin, is_foreign
from referee.smt.syntax.errors import IllFormed, Malformed, UnknownFunction, Unsupported
from referee.smt.syntax.lexer import Tokens, brief, is_symbol, name_of, symbol_for
from referee.smt.syntax.numbers import parse_decimal, quotient
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.scopes import Foreign, Scope, SymbolMeaning
from referee.smt.syntax.sort_reader import SortReader, is_numeral
from referee.smt.syntax.sorts import ARRAY, REAL, STRING, Sort, bit_vector
from referee.smt.syntax.terms import Op, Ranked, Term, coerce, literal
from referee.smt.theories import arrays, core
from referee.smt.theories.datatypes import Constructor, tester_of

ALGEBRAIC: Final = ("root-obj", "root-of-with-ordering", "root-of-with-interval")


class Names(SortReader):
    """Bound names hide the script's symbols, which hide the theories' operators."""

    def __init__(self, tokens: Tokens, scope: Scope, limits: Limits) -> None:
        super().__init__(tokens, scope, limits)
        self.bound: dict[str, Term] = {}

    def lookup(self, name: str) -> SymbolMeaning | None:
        return self.scope.symbols.get(name)

    def knows(self, name: str) -> bool:
        return name in self.bound or self.lookup(name) is not None

    def atom(self, token: str) -> Term:
        if self.bound:
            term = self.bound.get(token)
            if term is not None:
                return term
        meaning = self.lookup(token)
        if isinstance(meaning, Term):
            return meaning
        if meaning is not None:
            return self._op_of(token, meaning).make([])
        term = self.literals.get(token)
        if term is not None:
            return term
        if is_symbol(token) and name_of(token) != token and self.knows(name_of(token)):
            return self.atom(name_of(token))
        term = self.literal(token)
        if term is None:
            return self.undeclared(token)
        # `-1` is a symbol too, and may yet be declared.
        if token[0] != "-":
            self.literals[token] = term
        return term

    def undeclared(self, token: str) -> Term:
        op = builtin(token)
        if op is not None and op is not core.AND and op is not core.OR:
            return op.make([])
        if is_foreign(token):
            raise Unsupported(f"the constant {token}")
        raise IllFormed(f"unknown symbol {brief(token)}")

    def operator(self, name: str) -> Op:
        if self.bound and name in self.bound:
            return self._op_of(name, self.bound[name])
        meaning = self.lookup(name)
        if meaning is None:
            op = APPLY if name == "@" else builtin(name)
            return self._undeclared_operator(name) if op is None else op
        if isinstance(meaning, Ranked) and not meaning.domain and meaning.result.symbol is ARRAY:
            return Instantiated(meaning)
        return self._op_of(name, meaning)

    def _op_of(self, name: str, meaning: SymbolMeaning) -> Op:
        if isinstance(meaning, Foreign):
            raise Unsupported(meaning.what)
        if not isinstance(meaning, Term):
            return meaning
        if meaning.sort.symbol is ARRAY:
            return Applied(name, meaning)
        # Solvers let a constant share its name with an operator, as in (let ((abs 1)) (abs abs)).
        for other in (self.lookup(name), builtin(name)):
            if isinstance(other, Op):
                return other
        raise IllFormed(f"{brief(name)} is a constant and takes no arguments")

    def _undeclared_operator(self, token: str) -> Op:
        if not is_symbol(token):
            raise Malformed(f"expected a function but found {brief(token)}")
        name = name_of(token)
        if name != token and self.knows(name):
            return self.operator(name)
        characters = name.strip("|")
        tester = self._tester(characters[3:]) if characters.startswith("is-") else None
        if tester is not None:
            return tester
        if is_foreign(name):
            raise Unsupported(f"the operator {name}")
        raise UnknownFunction(f"unknown function {brief(name)}")

    def _tester(self, characters: str) -> Op | None:
        meaning = self.lookup(symbol_for(characters))
        if isinstance(meaning, Foreign):
            raise Unsupported(meaning.what)
        if not isinstance(meaning, Overloaded):
            return tester_of(meaning) if isinstance(meaning, Constructor) else None
        testers: list[Term | Op] = [
            tester_of(each) for each in meaning.meanings if isinstance(each, Constructor)
        ]
        return Overloaded(f"(_ is {meaning.name})", testers) if testers else None

    def literal(self, token: str) -> Term | None:
        if token.startswith(("#b", "#x")):
            base, bits = (2, 1) if token[1] == "b" else (16, 4)
            value = self.based(token, base)
            return literal(value, self.admit(bit_vector(bits * (len(token) - 2))))
        if token[0] == '"':
            return literal(self.string(token), STRING)
        # The standard has no -1, but solvers read and print it.
        sign, digits = (-1, token[1:]) if token[0] == "-" else (1, token)
        if is_numeral(digits):
            return literal(sign * self.integer(digits), self.numeral_sort())
        if is_numeral(digits[:1]):
            return literal(sign * self.fraction(digits), REAL)
        return core.CONSTANTS.get(token)

    def numeral_sort(self) -> Sort:
        return self.scope.numeral_sort

    def string(self, token: str) -> str:
        from referee.smt.theories.strings import parse_literal

        return parse_literal(token)

    def fraction(self, text: str) -> Any:
        self.admit_digits(text)
        if is_numeral(text.replace(".", "", 1)):
            return parse_decimal(text)
        numerator, _, denominator = text.partition("/")
        if is_numeral(numerator) and is_numeral(denominator) and denominator.strip("0"):
            return quotient(self.integer(numerator), self.integer(denominator))
        raise Malformed(f"{brief(text)} is not an SMT-LIB number")

    def indexed_constant(self) -> Term:
        """The rest of a term that starts with `(_`."""
        tokens = self.tokens
        name = tokens.peek()
        if name.startswith("bv") and is_numeral(name[2:]):
            tokens.take()
            sort = self.admit(bit_vector(self.numeral()))
            tokens.expect(")")
            value = self.integer(name[2:])
            fits = value.bit_length() <= sort.width
            return literal(value if fits else value & ((1 << sort.width) - 1), sort)
        if name == "real_algebraic_number":
            return self.algebraic("_")
        if name == "as-array":
            tokens.take()
            op = self.operator(tokens.symbol())
            tokens.expect(")")
            return arrays.function_as_array(op)
        term = self.indexed_operator().make([])
        self.admit(term.sort)
        return term

    def algebraic(self, head: str) -> Term:
        from referee.smt.theories.algebraic import read_number

        return literal(read_number(["(", head, *self.tokens.rest_of_list()]), REAL)

    def indexed_operator(self) -> Op:
        """The rest of an identifier that starts with `(_`."""
        tokens = self.tokens
        name = tokens.take()
        if name == "is":
            # z3 may follow the constructor's name with its rank.
            parts = tokens.rest_of_list()
            tester = self._tester((parts[1] if parts[0] == "(" else parts[0]).strip("|"))
            if tester is None:
                raise IllFormed("`is` needs the name of a constructor")
            return tester
        op = builtin(name)
        if not isinstance(op, Builtin):
            if is_foreign(name):
                raise Unsupported(f"the operator {name}")
            raise UnknownFunction(f"unknown indexed function {brief(name)}")
        indices = [self.index(op.index_count < 0)]
        while not tokens.closes():
            indices.append(self.index(op.index_count < 0))
        return op.at(tuple(indices))

    def ascribed_constant(self) -> Term:
        """The rest of a term that starts with `(as`."""
        tokens = self.tokens
        if tokens.peek() == "(":
            tokens.take()
            tokens.expect("_")
            term = coerce(self.indexed_constant(), self.sort())
        else:
            name = tokens.symbol()
            term = self.ascribe(name, self.sort())
        tokens.expect(")")
        return term

    def ascribe(self, name: str, sort: Sort) -> Term:
        meaning = None if name in self.bound else self.lookup(name)
        if isinstance(meaning, Op):
            return Ascribed(meaning, sort).make([])
        return coerce(self.atom(name), sort, name)

    def compound_operator(self) -> Op:
        """The rest of an operator that starts with `(`."""
        tokens = self.tokens
        head = tokens.take()
        if head == "_":
            return self.indexed_operator()
        if head != "as":
            if head in ("(", "lambda") or self.knows(name_of(head)):
                raise Unsupported("a term in the place of a function")
            raise Malformed(f"expected _ or as after (( but found {brief(head)}")
        if tokens.peek() == "(":
            tokens.take()
            tokens.expect("_")
            op = self.indexed_operator()
            op = Ascribed(op, self.sort())
        else:
            name = tokens.symbol()
            op = self._ascribed(name, self.sort())
        tokens.expect(")")
        return op

    def _ascribed(self, name: str, sort: Sort) -> Op:
        if name != "const":
            return Ascribed(self.operator(name), sort)
        array = ConstantArray(sort, self.scope.index_counts.get(sort, 1))
        own = self.lookup(name)
        if not isinstance(own, Op):
            return array
        return Ascribed(Overloaded(name, [own], array), sort)
