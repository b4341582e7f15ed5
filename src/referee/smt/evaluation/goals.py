"""Turns formulas about a model into a query of their own, for the provers."""

from referee.smt.evaluation.domains import Domains
from referee.smt.evaluation.substitution import rebuilt
from referee.smt.evaluation.values import Element
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.printer import Printer
from referee.smt.syntax.scopes import Assertion, Declaration, Query, Scope
from referee.smt.syntax.sorts import UNINTERPRETED, Sort
from referee.smt.syntax.terms import (
    LITERAL,
    Binder,
    Function,
    Opaque,
    Term,
    quantifier,
    subterms,
    variable,
)
from referee.smt.theories.core import DISTINCT, EQUALS, OR
from referee.verdict import Reason, Undecided


def constant(sort: Sort, name: str = "") -> Term:
    """A symbol that no model defines."""
    return Term(Function(name, [], sort), [], sort)


class Goal:
    """`query` asserts `formulas`, in order, and then what the model says of its universes.

    Whatever satisfies the formulas in the model satisfies the query, so if the query is
    unsatisfiable, nothing does. The converse is not promised.
    """

    def __init__(self, origin: Query, formulas: list[Term], domains: Domains) -> None:
        self.renamed: dict[Term, Term] = {}
        """The term of the query for each part of the formulas."""
        self.members: dict[Element, Term] = {}
        """The constant of the query for each member of a universe."""
        self._scope = _sorts_of(origin.scope)
        self._names = Printer(self._scope.symbols)
        self._functions: dict[Function, Function] = {}
        parts = subterms(formulas)
        for part in parts:
            self.renamed[part] = self._rename(part)
        terms = [self.renamed[formula] for formula in formulas]
        for sort in dict.fromkeys(part.sort for part in parts):
            if sort.symbol.kind == UNINTERPRETED:
                terms += self._universe(sort, parts, domains)
        self._scope.assertions = [Assertion(term, "", Tokens(""), 0) for term in terms]
        self.query = Query(origin.number, self._scope, [])

    def _rename(self, term: Term) -> Term:
        op, args = term.op, [self.renamed[arg] for arg in term.args]
        if isinstance(op, Opaque):
            raise Undecided(f"{op.name} is not supported", Reason.UNSUPPORTED)
        if term.sort.generic or (isinstance(op, Function) and op.generic):
            raise Undecided(f"the polymorphic {op.name} is not supported", Reason.UNSUPPORTED)
        if op is LITERAL and isinstance(term.value, Element):
            return self._member(term.value)
        if not isinstance(op, Function):
            return rebuilt(term, args)
        if op not in self._functions:
            self._functions[op] = self._declare(op.domain, op.result)
        return Term(self._functions[op], args, term.sort)

    def _declare(self, domain: list[Sort], result: Sort) -> Function:
        function = Function(self._names.fresh("goal"), domain, result)
        self._scope.declarations.append(function)
        self._scope.add_symbol(function.name, function if domain else Term(function, [], result))
        return function

    def _member(self, element: Element) -> Term:
        if element not in self.members:
            self.members[element] = Term(self._declare([], element.sort), [], element.sort)
        return self.members[element]

    def _universe(self, sort: Sort, parts: list[Term], domains: Domains) -> list[Term]:
        """Its members differ and, unless it may have more, there are no others."""
        for element in domains.values_of(sort):
            self._member(element)
        members = [term for term in self.members.values() if term.sort is sort]
        facts = [DISTINCT.make(list(members))] if len(members) > 1 else []
        if domains.may_grow(sort) or not domains.values_of(sort):
            return facts

        def is_member(term: Term) -> Term:
            return OR.make([EQUALS.make([term, member]) for member in members])

        for part in parts:
            if part.sort is sort and part.closed and part.op is not LITERAL:
                facts.append(is_member(self.renamed[part]))
        binders = [part.op for part in parts if isinstance(part.op, Binder)]
        if any(each.sort is sort for binder in binders for each in binder.variables):
            anyone = variable("member", sort)
            facts.append(quantifier("forall", [anyone], is_member(anyone)))
        return facts


def _sorts_of(origin: Scope) -> Scope:
    """A scope with the same sorts and datatypes, and no function."""
    scope = Scope()
    scope.sorts = dict(origin.sorts)
    scope.declarations = [each for each in origin.declarations if _is_sort(each)]
    for name, meaning in origin.symbols.items():
        if not isinstance(meaning, Function | Term):
            scope.symbols[name] = meaning
    return scope


def _is_sort(declaration: Declaration) -> bool:
    group = declaration if isinstance(declaration, list) else [declaration]
    return not any(isinstance(each, Function) for each in group)
