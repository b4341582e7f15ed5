"""Copies a query for a prover, so that nothing it does can change what the checker trusts."""

from referee.smt.syntax.applications import Overloaded
from referee.smt.syntax.scopes import Alias, Declaration, Query, Scope, SymbolMeaning
from referee.smt.syntax.sorts import HOLE, THEORY, Sort, SortSymbol
from referee.smt.syntax.terms import (
    FALSE,
    LITERAL,
    TRUE,
    Binder,
    Function,
    Op,
    Term,
    Variable,
)
from referee.smt.theories.datatypes import (
    Constructor,
    Datatype,
    Selector,
    Tester,
    add_constructor,
    tester_of,
)


def copy_of(query: Query) -> Query:
    """The same query in the same order. It shares only the theories' own sorts and operators."""
    copier, old, scope = _Copier(), query.scope, Scope()
    scope.set_logic(query.logic)
    scope.numeral_sort = old.numeral_sort
    scope.declarations = [copier.declaration(each) for each in old.declarations]
    scope.symbols = {name: copier.meaning(meaning) for name, meaning in old.symbols.items()}
    for name, sort in old.sorts.items():
        if isinstance(sort, Alias):
            sort = Alias([copier.sort(each) for each in sort.parameters], copier.sort(sort.sort))
        scope.sorts[name] = copier.symbol(sort) if isinstance(sort, SortSymbol) else sort
    assertions = [each.with_term(copier.term(each.term)) for each in query.assertions]
    asserted = min(len(old.assertions), len(assertions))
    scope.assertions = assertions[:asserted]
    copier.fill_bodies()
    return Query(query.number, scope, assertions[asserted:])


class _Copier:
    def __init__(self) -> None:
        self._symbols: dict[SortSymbol, SortSymbol] = {HOLE.symbol: HOLE.symbol}
        self._sorts: dict[Sort, Sort] = {}
        self._ops: dict[Op, Op] = {}
        self._terms: dict[Term, Term] = {TRUE: TRUE, FALSE: FALSE}
        self._unfilled: list[tuple[Function, Function]] = []

    def declaration(self, declaration: Declaration) -> Declaration:
        if isinstance(declaration, SortSymbol):
            return self.symbol(declaration)
        if isinstance(declaration, Function):
            return self._function(declaration)
        functions = [self._function(each) for each in declaration if isinstance(each, Function)]
        return functions or self._datatypes([d for d in declaration if isinstance(d, Datatype)])

    def meaning(self, meaning: SymbolMeaning) -> SymbolMeaning:
        return self._either(meaning) if isinstance(meaning, Term | Op) else meaning

    def _either(self, meaning: Term | Op) -> Term | Op:
        return self.term(meaning) if isinstance(meaning, Term) else self._op(meaning)

    def symbol(self, symbol: SortSymbol) -> SortSymbol:
        if symbol.kind != THEORY and symbol not in self._symbols:
            self._symbols[symbol] = SortSymbol(symbol.name, symbol.kind, symbol.arity)
        return self._symbols.get(symbol, symbol)

    def sort(self, sort: Sort) -> Sort:
        if sort not in self._sorts:
            args = tuple([self.sort(arg) for arg in sort.args])
            self._sorts[sort] = self.symbol(sort.symbol).of(args, sort.indices)
        return self._sorts[sort]

    def _datatypes(self, group: list[Datatype]) -> list[Datatype]:
        copies = [Datatype(each.name, each.arity) for each in group]
        self._symbols.update(zip(group, copies, strict=True))
        for datatype, copy in zip(group, copies, strict=True):
            copy.parameters = [self.sort(each) for each in datatype.parameters]
            for old in datatype.constructors:
                fields = [(each.name, self.sort(each.result)) for each in old.selectors]
                new = add_constructor(copy, old.name, fields)
                for op, op_copy in zip(_operators(old), _operators(new), strict=True):
                    op_copy.overloaded = op.overloaded
                    self._ops[op] = op_copy
        return copies

    def _function(self, function: Function) -> Function:
        copy = self._ops.get(function)
        if not isinstance(copy, Function):
            domain = [self.sort(each) for each in function.domain]
            copy = self._ops[function] = Function(function.name, domain, self.sort(function.result))
            copy.recursive, copy.overloaded = function.recursive, function.overloaded
            self._unfilled.append((function, copy))
        return copy

    def fill_bodies(self) -> None:
        while self._unfilled:
            function, copy = self._unfilled.pop()
            copy.variables = [self.term(each) for each in function.variables]
            copy.body = None if function.body is None else self.term(function.body)

    def _op(self, op: Op) -> Op:
        if isinstance(op, Function):
            return self._function(op)
        if isinstance(op, Variable):
            return Variable(op.name)
        if isinstance(op, Overloaded):
            return Overloaded(op.name, [self._either(each) for each in op.meanings], op.builtin)
        if not isinstance(op, Binder):
            return self._ops.get(op, op)
        variables, free = ([self.term(each) for each in part] for part in (op.variables, op.free))
        copy = Binder(op.name, variables, free)
        copy.qid = op.qid
        copy.patterns = [[self.term(each) for each in pattern] for pattern in op.patterns]
        return copy

    def term(self, root: Term) -> Term:
        copies = self._terms
        pending = [root]
        while pending:
            term = pending.pop()
            if term in copies:
                continue
            missing = [arg for arg in term.args if arg not in copies]
            if missing:
                pending += [term, *missing]
                continue
            args = [copies[arg] for arg in term.args]
            copy = copies[term] = Term(self._op(term.op), args, self.sort(term.sort))
            copy.closed = term.closed
            copy.value = term.value if term.op is LITERAL else None
        return copies[root]


def _operators(constructor: Constructor) -> list[Constructor | Selector | Tester]:
    return [constructor, tester_of(constructor), *constructor.selectors]
