"""The query as a script in which every instance that a solver makes is one that we can repeat.

Each quantified formula becomes a predicate of its free variables, as it does in the checker. Flat
axioms then say what the predicate implies, each under a `:qid` and with our own Skolem functions.
"""

from collections.abc import Sequence
from typing import Any

from referee.smt.refutation.quantifiers import Quantifier, quantifiers_of
from referee.smt.refutation.translation import expansion
from referee.smt.syntax.printer import script_text
from referee.smt.syntax.scopes import Declaration, Query
from referee.smt.syntax.sorts import BOOL
from referee.smt.syntax.terms import (
    Binder,
    Function,
    Op,
    Term,
    free_variables,
    quantifier,
    subterms,
)
from referee.smt.theories.core import AND, IMPLIES, ITE, NOT, OR


class Skolemized:
    def __init__(self, query: Query) -> None:
        self._query = query
        self.quantifiers = quantifiers_of(query)
        self._atoms: dict[Op, Term] = {}
        for each in self.quantifiers:
            predicate = Function(f"q!{each.number}", [v.sort for v in each.outer], BOOL)
            self._atoms[each.binder] = Term(predicate, each.outer, BOOL)
        self._universals: dict[str, tuple[Quantifier, list[Term]]] = {}
        """By `:qid`, with the variables that the axiom binds."""

    def text(self) -> str:
        query, declarations = self._query, self._declarations()
        polarities = _polarities(query)
        terms = self._flattened([assertion.term for assertion in query.assertions], {})
        for each in self.quantifiers:
            if (each.binder, each.sign) in polarities:
                terms.append(self._universal(each))
            if (each.binder, -each.sign) in polarities:
                terms.append(self._existential(each))
        return script_text(query.scope, declarations, terms, _with_functions(query.logic))

    def instance(self, qid: str, terms: Sequence[str | None]) -> str | None:
        """The step for a solver's tuple, in which None is a variable that it had dropped."""
        if qid not in self._universals or len(terms) != len(self._universals[qid][1]):
            return None
        source, bound = self._universals[qid]
        given = dict(zip(bound, terms, strict=True))
        variables = source.outer + source.binder.variables
        words = [given.get(variable) or f"(as @any {variable.sort})" for variable in variables]
        return f"(instance {source.number} {' '.join(words)})"

    def _declarations(self) -> list[Declaration]:
        sorts: list[Declaration] = []
        functions: list[Declaration] = []
        for each in self._query.scope.declarations:
            if isinstance(each, Function) and each.body is not None:
                flat = Function(each.name, each.domain, each.result)
                flat.variables, flat.recursive = each.variables, each.recursive
                [flat.body] = self._flattened([each.body], {})
                each = flat
            is_function = isinstance(each[0] if isinstance(each, list) else each, Function)
            (functions if is_function else sorts).append(each)
        predicates = [atom.op for atom in self._atoms.values() if isinstance(atom.op, Function)]
        skolems = [skolem for each in self.quantifiers for skolem in each.skolems]
        return [*sorts, *predicates, *skolems, *functions]

    def _flattened(self, roots: list[Term], replaced: dict[Term, Term]) -> list[Term]:
        for term in subterms(roots):
            shape = self._atoms.get(term.op, term)
            args = [replaced.get(arg, arg) for arg in shape.args]
            if shape is not term or args != term.args:
                replaced[term] = Term(shape.op, args, term.sort)
        return [replaced.get(root, root) for root in roots]

    def _implication(self, source: Quantifier, sign: int, replaced: dict[Term, Term]) -> Term:
        pair = [self._atoms[source.binder], *self._flattened([source.body], replaced)]
        return IMPLIES.make(pair[::sign])

    def _universal(self, source: Quantifier) -> Term:
        body = self._implication(source, source.sign, {})
        used = set(free_variables(body))
        bound = source.outer + [v for v in source.binder.variables if v in used]
        bound = bound or source.binder.variables[:1]
        guard = [self._atoms[source.binder]] if source.outer else []
        patterns = source.binder.patterns if used.issuperset(source.binder.variables) else []
        self._universals[f"q{source.number}"] = source, bound
        return _axiom(bound, body, f"q{source.number}", [each + guard for each in patterns])

    def _existential(self, source: Quantifier) -> Term:
        witnesses = [Term(skolem, source.outer, skolem.result) for skolem in source.skolems]
        replaced = dict(zip(source.binder.variables, witnesses, strict=True))
        body = self._implication(source, -source.sign, replaced)
        if not source.outer:
            return body
        return _axiom(source.outer, body, f"sk{source.number}", [[self._atoms[source.binder]]])

    def trivial_instances(self) -> list[str]:
        """A solver needs no instance of a formula that ignores its variables, but we need one."""
        return [
            f"(instance {each.number}"
            + "".join(f" (as @any {variable.sort})" for variable in each.binder.variables)
            + ")"
            for each in self.quantifiers
            if not each.outer
        ]


def _axiom(variables: list[Term], body: Term, qid: str, patterns: list[list[Term]]) -> Term:
    term = quantifier("forall", variables, body)
    binder: Any = term.op
    binder.qid, binder.patterns = qid, patterns
    return term


def _polarities(query: Query) -> set[tuple[Op, int]]:
    """Each binder with 1 if it may help the assertions by being true, and -1 by being false."""
    seen: set[tuple[Term, int]] = set()
    pending = [(assertion.term, 1) for assertion in query.assertions]
    while pending:
        term, sign = pair = pending.pop()
        if pair in seen:
            continue
        seen.add(pair)
        op, function = term.op, expansion(term)
        if function is not None and function.body is not None:
            pending.append((function.body, sign))
        for index, arg in enumerate(term.args):
            if op is NOT or (op is IMPLIES and index < len(term.args) - 1):
                pending.append((arg, -sign))
            elif term.sort is BOOL and (
                op in (AND, OR, IMPLIES) or isinstance(op, Binder) or (op is ITE and index)
            ):
                pending.append((arg, sign))
            else:
                pending += [(arg, 1), (arg, -1)]
    return {(term.op, sign) for term, sign in seen if isinstance(term.op, Binder)}


def _with_functions(logic: str) -> str:
    if "UF" in logic or logic in ("", "ALL"):
        return logic
    return f"AUF{logic[1:]}" if logic.startswith("A") else f"UF{logic}"
