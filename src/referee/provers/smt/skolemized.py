"""The query as a script in which every instance that a solver makes is one that we can repeat.

Each quantified formula becomes a predicate of its free variables, as it does in the checker. Flat
axioms then say what the predicate implies, each under a `:qid` and with our own Skolem functions.
"""

from collections.abc import Sequence
from typing import Any, Final

from referee.smt.refutation.quantifiers import Quantifier, quantifiers_of
from referee.smt.refutation.translation import expansion
from referee.smt.syntax.printer import Printer, script_text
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

_CHECK: Final = "(check-sat)\n"


class Skolemized:
    def __init__(self, query: Query, positions: list[int]) -> None:
        """`positions` are those of the assertions that can be printed."""
        self._query = query
        self._positions = positions
        self.quantifiers = quantifiers_of(query)
        self._atoms: dict[Op, Term] = {}
        for each in self.quantifiers:
            predicate = Function(f"q!{each.number}", [v.sort for v in each.outer], BOOL)
            self._atoms[each.binder] = Term(predicate, each.outer, BOOL)
        self._roots = [query.assertions[position - 1].term for position in positions]
        self._polarities = _polarities(self._roots) if self.quantifiers else set()
        self.has_universals = any((q.binder, q.sign) in self._polarities for q in self.quantifiers)
        self._universals: dict[str, tuple[Quantifier, list[Term]]] = {}
        """By `:qid`, with the variables that the axiom binds."""

    def request(self) -> dict[str, Any]:
        """What `reference_child` needs.

        In `ground`, assertion N holds if `a!N` does, and `i!qN` is an instance of the axiom qN.
        """
        query, declarations = self._query, self._declarations()
        guards = [Function(f"a!{position}", [], BOOL) for position in self._positions]
        pairs = zip(guards, self._flattened(self._roots, {}), strict=True)
        terms = [IMPLIES.make([guard.make([]), root]) for guard, root in pairs]
        declarations += guards
        polarities, axioms = self._polarities, []
        for each in self.quantifiers:
            if (each.binder, each.sign) in polarities:
                axioms.append(self._universal(each, declarations))
            if (each.binder, -each.sign) in polarities:
                terms.append(self._existential(each))
        logic = _with_functions(query.logic) if self.quantifiers else query.logic
        printer = Printer(query.scope.symbols)
        return {
            "ground": script_text(query.scope, declarations, terms, logic).removesuffix(_CHECK),
            "guards": [guard.name for guard in guards],
            "axioms": "".join(f"(assert {printer.text(axiom)})\n" for axiom in axioms),
            "sorts": {
                q: [str(v.sort) for v in bound] for q, (_, bound) in self._universals.items()
            },
        }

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

    def _universal(self, source: Quantifier, declarations: list[Declaration]) -> Term:
        body = self._implication(source, source.sign, {})
        used = set(free_variables(body))
        bound = source.outer + [v for v in source.binder.variables if v in used]
        bound = bound or source.binder.variables[:1]
        guard = [self._atoms[source.binder]] if source.outer else []
        patterns = source.binder.patterns if used.issuperset(source.binder.variables) else []
        self._universals[f"q{source.number}"] = source, bound
        instance = Function(f"i!q{source.number}", [variable.sort for variable in bound], BOOL)
        instance.variables, instance.body = bound, body
        declarations.append(instance)
        call = Term(instance, bound, BOOL)
        return _axiom(bound, call, f"q{source.number}", [each + guard for each in patterns])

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


def _polarities(roots: list[Term]) -> set[tuple[Op, int]]:
    """Each binder with 1 if it may help the assertions by being true, and -1 by being false."""
    seen: set[tuple[Term, int]] = set()
    pending = [(root, 1) for root in roots]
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
