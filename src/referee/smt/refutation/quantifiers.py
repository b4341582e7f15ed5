"""Instances and Skolem terms.

A quantified formula is an atom: a predicate of its free variables. Each clause made here has that
atom as its guard, so an instance binds only where the quantifier acts as a universal, and a Skolem
term only where it acts as an existential, whatever connectives stand above it.
"""

from collections import Counter
from typing import NamedTuple, Self

from referee.limits import Limits
from referee.smt.refutation.graph import Graph, Kind
from referee.smt.refutation.translation import Translator, expansion
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens, brief
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Query, Scope, SymbolMeaning
from referee.smt.syntax.sort_reader import is_numeral
from referee.smt.syntax.sorts import BOOL, Sort
from referee.smt.syntax.terms import Binder, Function, Term, coerce, variable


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
    """Those of the assertions, and then those of the recursive definitions."""
    roots = [assertion.term for assertion in query.assertions]
    for function in query.recursive:
        if function.body is not None and not function.generic:
            roots += [Term(function, function.variables, function.result), function.body]
    return quantifiers_in(roots)


def quantifiers_in(roots: list[Term]) -> list[Quantifier]:
    """From left to right and outside in. A definition is entered at its first use."""
    found: list[Quantifier] = []
    rank: dict[Term, int] = {}
    seen: set[Term] = set()
    pending = roots[::-1]
    while pending:
        term = pending.pop()
        if term in seen:
            continue
        seen.add(term)
        op, function = term.op, expansion(term)
        if function is not None and function.body is not None:
            pending.append(function.body)
        for bound in op.variables if isinstance(op, Binder | Function) else []:
            rank.setdefault(bound, len(rank))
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


def instantiate(translator: Translator, quantifier: Quantifier, nodes: list[int]) -> None:
    """Add to the atom's definition: if the body always holds, it holds of these nodes."""
    graph, binder, sign = translator.graph, quantifier.binder, quantifier.sign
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
    for bound, skolem in zip(binder.variables, quantifier.skolems, strict=True):
        values[bound] = graph.add(Kind.APPLY, skolem, outer, bound.sort)
    body = translator.node(quantifier.body, values.items())
    graph.definitions.setdefault(atom, []).append([sign * atom, -sign * body])


class NodeReader(Reader):
    """Reads terms in which `#12` stands for node 12."""

    def __init__(self, scope: Scope, limits: Limits, graph: Graph | None) -> None:
        super().__init__(Tokens(""), scope, limits)
        self._graph = graph
        self.nodes: dict[Term, int] = {}
        """The node of each variable that stands for one in the present text."""

    def start(self, text: str) -> Self:
        self.tokens, self.nodes = Tokens(text), {}
        return self

    def lookup(self, name: str) -> SymbolMeaning | None:
        if self._graph is None or name[:1] != "#" or not is_numeral(name[1:]):
            return super().lookup(name)
        if len(name) > 18 or not 0 < int(name[1:]) < len(self._graph.nodes):
            raise IllFormed(f"there is no node {brief(name)}")
        term = variable(name, self._graph.sort(int(name[1:])))
        self.nodes[term] = int(name[1:])
        return term

    def define_name(self, name: str, term: Term) -> None:
        raise IllFormed("a step cannot name a term")


class InstanceReader(NodeReader):
    """Reads `(instance QUANTIFIER TERM ...)`. Any closed terms of the right sorts are sound."""

    def __init__(
        self, scope: Scope, quantifiers: list[Quantifier], limits: Limits, graph: Graph | None
    ) -> None:
        super().__init__(scope, limits, graph)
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
