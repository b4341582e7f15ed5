"""Instances and Skolem terms.

A quantified formula is an atom: a predicate of its free variables. Each clause made here has that
atom as its guard, so an instance binds only where the quantifier acts as a universal, and a Skolem
term only where it acts as an existential, whatever connectives stand above it.
"""

from collections import Counter
from typing import NamedTuple

from referee.limits import Limits
from referee.smt.refutation.graph import Kind
from referee.smt.refutation.translation import Translator, expansion
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens, brief
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Query, SymbolMeaning
from referee.smt.syntax.sorts import BOOL, Sort
from referee.smt.syntax.terms import Binder, Function, Term, coerce


class Quantifier(NamedTuple):
    number: int
    binder: Binder
    body: Term
    outer: list[Term]
    """Its free variables, outermost first."""
    skolems: list[Function]
    """A fresh function of `outer` for each of its own variables."""

    @property
    def sign(self) -> int:
        """Times the atom, the literal which says that the body times the sign always holds."""
        return 1 if self.binder.name == "forall" else -1


class Instance(NamedTuple):
    quantifier: Quantifier
    terms: list[Term]
    """For its outer variables, then for its own."""


def quantifiers_of(query: Query) -> list[Quantifier]:
    """From left to right and outside in. A definition is entered at its first use."""
    found: list[Quantifier] = []
    rank: dict[Term, int] = {}
    seen: set[Term] = set()
    pending = [assertion.term for assertion in reversed(query.assertions)]
    while pending:
        term = pending.pop()
        if term in seen:
            continue
        seen.add(term)
        op, function = term.op, expansion(term)
        if function is not None and function.body is not None:
            pending.append(function.body)
        for variable in op.variables if isinstance(op, Binder | Function) else []:
            rank.setdefault(variable, len(rank))
        if isinstance(op, Binder) and term.sort is BOOL:
            number, outer = len(found) + 1, sorted(op.free, key=rank.__getitem__)
            domain = [variable.sort for variable in outer]
            skolems = [
                Function(f"sk!{number}!{index}", domain, variable.sort)
                for index, variable in enumerate(op.variables, 1)
            ]
            found.append(Quantifier(number, op, term.args[0], outer, skolems))
        pending.extend(reversed(term.args))
    return found


def instantiate(translator: Translator, instance: Instance) -> None:
    """Add to the atom's definition: if the body always holds, it holds of these terms."""
    quantifier, graph = instance.quantifier, translator.graph
    binder, sign = quantifier.binder, quantifier.sign
    nodes = [translator.node(term) for term in instance.terms]
    values = dict(zip(quantifier.outer + binder.variables, nodes, strict=True))
    atom = graph.add(Kind.APPLY, binder, [values[variable] for variable in binder.free], BOOL)
    body = translator.node(quantifier.body, values.items())
    graph.definitions.setdefault(atom, []).append([-sign * atom, sign * body])


def skolemize(translator: Translator, quantifier: Quantifier, atom: int) -> None:
    """Add to the atom's definition: if the body does not always hold, it fails at the Skolem terms.

    Each Skolem function is free to pick such a place for every value of the outer variables.
    """
    graph, binder, sign = translator.graph, quantifier.binder, quantifier.sign
    values = dict(zip(binder.free, graph.nodes[atom].args, strict=True))
    outer = [values[variable] for variable in quantifier.outer]
    for variable, skolem in zip(binder.variables, quantifier.skolems, strict=True):
        values[variable] = graph.add(Kind.APPLY, skolem, outer, variable.sort)
    body = translator.node(quantifier.body, values.items())
    graph.definitions.setdefault(atom, []).append([sign * atom, -sign * body])


class InstanceReader(Reader):
    """Reads `(instance QUANTIFIER TERM ...)`. Any closed terms of the right sorts are sound."""

    def __init__(self, query: Query, quantifiers: list[Quantifier], limits: Limits) -> None:
        super().__init__(Tokens(""), query.scope, limits)
        uses = Counter([each.binder.qid for each in quantifiers])
        self._quantifiers = {q.binder.qid: q for q in quantifiers if uses[q.binder.qid] == 1}
        self._quantifiers.update({str(each.number): each for each in quantifiers})
        self._skolems = {skolem.name: skolem for each in quantifiers for skolem in each.skolems}
        self._arbitrary: dict[tuple[str, Sort], Function] = {}

    def lookup(self, name: str) -> SymbolMeaning | None:
        return super().lookup(name) or self._skolems.get(name)

    def ascribe(self, name: str, sort: Sort) -> Term:
        if not name.startswith("@") or self.lookup(name) is not None:
            return super().ascribe(name, sort)
        # No sort is empty, so a new constant can stand for a solver's abstract value.
        fresh = Function(f"(as {name} {sort})", [], sort)
        return Term(self._arbitrary.setdefault((name, sort), fresh), [], sort)

    def define_name(self, name: str, term: Term) -> None:
        raise IllFormed("an instance cannot name a term")

    def instance(self) -> Instance:
        tokens = self.tokens
        tokens.expect("(")
        tokens.expect("instance")
        name = tokens.take()
        quantifier = self._quantifiers.get(name)
        if quantifier is None:
            raise IllFormed(f"no single quantifier has the number or :qid {brief(name)}")
        terms = []
        while not tokens.closes():
            terms.append(self.term())
        variables = quantifier.outer + quantifier.binder.variables
        if len(terms) != len(variables):
            names = " ".join([variable.op.name for variable in variables])
            raise IllFormed(f"quantifier {name} needs one term for each of: {names}")
        pairs = zip(terms, variables, strict=True)
        return Instance(quantifier, [coerce(t, v.sort, f"the term for {v.op}") for t, v in pairs])
