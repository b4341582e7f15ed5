"""Reads the terms of a model, which may use abstract values and the model's own functions."""

from typing import Any, Final

from referee.limits import Limits
from referee.smt.evaluation.domains import Domains
from referee.smt.syntax.builtins import builtin
from referee.smt.syntax.errors import Unsupported
from referee.smt.syntax.lexer import Tokens, brief, symbol_for
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Scope, SymbolMeaning
from referee.smt.syntax.sorts import BOOL, INT, REAL, UNINTERPRETED, Sort, SortSymbol
from referee.smt.syntax.terms import Function, Term, coerce, literal
from referee.smt.theories.arrays import function_as_array

_YICES_SORTS: Final = {"int": INT, "real": REAL, "bool": BOOL}
_ROUNDED_DIGITS: Final = 6


class ValueReader(Reader):
    """The problem's names hide the model's own, which live in a scope of their own."""

    def __init__(self, tokens: Tokens, problem: Scope, domains: Domains, limits: Limits) -> None:
        super().__init__(tokens, Scope(), limits)
        self.scope.sorts = problem.sorts
        self.problem = problem
        self.domains = domains
        self.uses_functions = False
        """Whether a name that may have a definition was used since this was last cleared."""
        self.rounded_decimal = ""
        """A number that looks like the rounded form of an irrational."""
        self.legacy_strings = False
        self._expected: Sort | None = None
        self._abstract: dict[tuple[str, Sort], Term] = {}
        self._sort_of_abstract: dict[str, Sort] = {}

    def value(self, sort: Sort, role: str, variables: list[Term] | None = None) -> Term:
        self._expected = None if self.tokens.peek() == "(" else sort
        return coerce(self.term(variables), sort, role)

    def lookup(self, name: str) -> SymbolMeaning | None:
        meaning = self.problem.symbols.get(name)
        if meaning is None:
            meaning = self.scope.symbols.get(name)
        if isinstance(meaning, Term | Function):
            self.uses_functions = True
        return meaning

    def atom(self, token: str) -> Term:
        if token.startswith("@fun_"):
            meaning = self.lookup(token)
            if isinstance(meaning, Function) and meaning.domain:
                return function_as_array(meaning)
        return super().atom(token)

    def undeclared(self, token: str) -> Term:
        name = token.strip("|")
        if token in self._sort_of_abstract:
            return self.abstract_value(token, self._sort_of_abstract[token])
        if name.startswith("@fun_") or not (name.startswith("@") or "!val!" in name):
            return super().undeclared(token)
        sort = self._expected or self._sort_in_name(name)
        if sort is None:
            raise Unsupported(f"the abstract value {brief(token)}, whose sort is not given")
        return self.abstract_value(token, sort)

    def _sort_in_name(self, name: str) -> Sort | None:
        """As in z3's `U!val!0`, CVC4's `@uc_U_0` and cvc5's `@U_0`."""
        stem = name.rpartition("!val!")[0] or name.rpartition("_")[0][1:].removeprefix("uc_")
        symbol = self.problem.sorts.get(symbol_for(stem))
        return symbol.of() if isinstance(symbol, SortSymbol) and not symbol.arity else None

    def ascribe(self, name: str, sort: Sort) -> Term:
        is_abstract = name.strip("|").startswith("@") or sort.symbol.kind == UNINTERPRETED
        if is_abstract and name not in self.bound and self.lookup(name) is None:
            return self.abstract_value(name, sort)
        return super().ascribe(name, sort)

    def abstract_value(self, name: str, sort: Sort) -> Term:
        """A member of an uninterpreted sort or, in any other sort, an open value."""
        term = self._abstract.get((name, sort))
        if term is None:
            if sort.symbol.kind == UNINTERPRETED:
                term = literal(self.domains.element(name, sort), sort)
            else:
                term = Term(Function(name, [], sort), [], sort)
            self._abstract[name, sort] = term
            self._sort_of_abstract.setdefault(name, sort)
        return term

    def is_free(self, name: str) -> bool:
        """Whether neither the problem nor a theory gives `name` a meaning."""
        taken = name in self.problem.symbols or name in ("true", "false")
        return not taken and builtin(name) is None

    def string(self, token: str) -> str:
        if not self.legacy_strings:
            return super().string(token)
        from referee.smt.theories.strings import parse_legacy_literal

        return parse_legacy_literal(token)

    def fraction(self, text: str) -> Any:
        if text.endswith("?"):
            raise Unsupported(f"the rounded number {brief(text)}")
        if len(text.partition(".")[2]) == _ROUNDED_DIGITS:
            self.rounded_decimal = text
        return super().fraction(text)

    def builtin_sort(self, name: str, args: list[Sort]) -> Sort:
        if not args and name in _YICES_SORTS:
            return _YICES_SORTS[name]
        return super().builtin_sort(name, args)
