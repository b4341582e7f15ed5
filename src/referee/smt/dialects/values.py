"""Reads the terms of a model, which may use abstract values and the model's own functions."""

from typing import Any, Final

from referee.limits import Limits
from referee.smt.evaluation.domains import Domains
from referee.smt.syntax.applications import Overloaded
from referee.smt.syntax.builtins import builtin
from referee.smt.syntax.errors import Unsupported
from referee.smt.syntax.lexer import Tokens, brief, name_of, symbol_for
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Scope, SymbolMeaning
from referee.smt.syntax.sorts import BOOL, INT, REAL, UNINTERPRETED, Sort, SortSymbol
from referee.smt.syntax.terms import Function, Op, Term, Variable, coerce, literal, unsorted
from referee.smt.theories.arrays import function_as_array

_YICES_SORTS: Final = {"int": INT, "real": REAL, "bool": BOOL}
_ROUNDED_DIGITS: Final = 6


def is_solver_name(name: str) -> bool:
    """Whether solvers name their values so. A script may use such a name too."""
    return name.startswith(("@", "|@")) or "!val!" in name


def _may_be_defined(meaning: SymbolMeaning) -> bool:
    if isinstance(meaning, Overloaded):
        return any(_may_be_defined(each) for each in meaning.meanings)
    return isinstance(meaning, Term | Function)


class ValueReader(Reader):
    """The problem's names hide the model's own, which live in a scope of their own.

    A solver does not avoid the problem's names when it makes its own. Its name counts where the
    problem's cannot be meant: in a bare value, or as a member of a universe that it has printed.
    """

    def __init__(self, tokens: Tokens, problem: Scope, domains: Domains, limits: Limits) -> None:
        super().__init__(tokens, Scope(), limits)
        self.scope.sorts = problem.sorts
        self.scope.index_counts = dict(problem.index_counts)
        self.problem = problem
        self.domains = domains
        self.uses_functions = False
        """Whether a name that may have a definition was used since this was last cleared."""
        self.rounded_decimal = ""
        """The first number that looks like the rounded form of an irrational."""
        self.legacy_strings = False
        self._expected: Sort | None = None
        """The sort of the value that is being read."""
        self._parameters: list[Term] | None = None
        self.abstract_values: dict[tuple[str, Sort], Term] = {}
        self._member_sorts: dict[str, list[Sort]] = {}

    def value(self, sort: Sort, role: str, parameters: list[Term] | None = None) -> Term:
        """The body of a definition with these `parameters` or, with None, a bare value."""
        self._expected, self._parameters = sort, parameters
        try:
            return coerce(self.term(parameters), sort, role)
        finally:
            self._expected = None

    def add_member(self, name: str, sort: Sort) -> None:
        """`name` is listed in the printed universe of `sort`."""
        self.abstract_value(name, sort)
        self.domains.printed.add(sort)
        sorts = self._member_sorts.setdefault(name, [])
        if sort not in sorts:
            sorts.append(sort)

    def lookup(self, name: str) -> SymbolMeaning | None:
        meaning = self.problem.symbols.get(name)
        if meaning is None:
            meaning = self.scope.symbols.get(name)
        if meaning is not None and _may_be_defined(meaning):
            self.uses_functions = True
        return meaning

    def atom(self, token: str) -> Term:
        known = None if self.bound else self.literals.get(token)
        if known is not None:
            return known
        if self._expected is None or token in self.bound:
            return super().atom(token)
        is_taken = token in self.problem.symbols
        helper = self.helper(token) if self._parameters is None or not is_taken else None
        if helper is not None:
            return function_as_array(helper)
        if is_taken and self._may_be_abstract(token):
            return unsorted(token, [], lambda sort: self.ascribe(token, sort), self._expected)
        return super().atom(token)

    def operator(self, name: str) -> Op:
        helper = None if self._expected is None or name in self.bound else self.helper(name)
        return super().operator(name) if helper is None else helper

    def helper(self, name: str) -> Function | None:
        """A function that only the model has."""
        helper = self.scope.symbols.get(name)
        if not isinstance(helper, Function) or not helper.domain:
            return None
        self.uses_functions = True
        return helper

    def _may_be_abstract(self, name: str) -> bool:
        if self._expected is None:
            return False
        return name in self._member_sorts or (self._parameters is None and is_solver_name(name))

    def undeclared(self, token: str) -> Term:
        name = name_of(token)
        if name in self._member_sorts and len(self._member_sorts[name]) == 1:
            return self.abstract_value(name, self._member_sorts[name][0])
        if token == "#unspecified":
            # z3's mark for the results that a partial model leaves open.
            args = [term for term in self.bound.values() if isinstance(term.op, Variable)]
            domain = [arg.sort for arg in args]
            return unsorted(token, args, lambda sort: Function(token, domain, sort).make(args))
        if name.startswith("@fun_"):
            raise Unsupported(f"the function {brief(name)}, whose table is not printed")
        if name not in self._member_sorts and not is_solver_name(name):
            return super().undeclared(token)
        guess = self._sort_in_name(name.strip("|")) or self._expected
        return unsorted(name, [], lambda sort: self.abstract_value(name, sort), guess)

    def _sort_in_name(self, name: str) -> Sort | None:
        """As in z3's `U!val!0`, CVC4's `@uc_U_0` and cvc5's `@U_0`."""
        stem = name.rpartition("!val!")[0] or name.rpartition("_")[0][1:].removeprefix("uc_")
        symbol = self.problem.sorts.get(symbol_for(stem))
        return symbol.of() if isinstance(symbol, SortSymbol) and not symbol.arity else None

    def ascribe(self, name: str, sort: Sort) -> Term:
        if name in self.bound:
            return super().ascribe(name, sort)
        is_uninterpreted = sort.symbol.kind == UNINTERPRETED
        if is_uninterpreted and self._may_be_abstract(name):
            return self.abstract_value(name, sort)
        meaning = self.lookup(name)
        if meaning is None and (is_uninterpreted or is_solver_name(name)):
            return self.abstract_value(name, sort)
        if isinstance(meaning, Op):
            return super().ascribe(name, sort)
        return coerce(super().atom(name), sort, name)

    def abstract_value(self, name: str, sort: Sort) -> Term:
        """A member of an uninterpreted sort or, in any other sort, an open value."""
        term = self.abstract_values.get((name, sort))
        if term is None:
            if sort.symbol.kind == UNINTERPRETED:
                term = literal(self.domains.element(name, sort), sort)
            else:
                term = Term(Function(name, [], sort), [], sort)
            self.abstract_values[name, sort] = term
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
        if len(text.partition(".")[2]) == _ROUNDED_DIGITS and self._may_be_irrational():
            self.rounded_decimal = self.rounded_decimal or text
        return super().fraction(text)

    def _may_be_irrational(self) -> bool:
        """Yices prints no other decimal, and solves for irrationals only in a nonlinear logic."""
        logic = self.problem.logic
        return "NRA" in logic or "NIRA" in logic or logic in ("", "ALL")

    def builtin_sort(self, name: str, args: list[Sort]) -> Sort:
        if not args and name in _YICES_SORTS:
            return _YICES_SORTS[name]
        return super().builtin_sort(name, args)
