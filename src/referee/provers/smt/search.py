"""CDCL(T): CaDiCaL searches, the theories object, and new atoms arrive between rounds.

A round ends with an assignment that each theory accepts. If an integer has a fractional value, or
a function two values at one place, the next round gets an atom that tells the cases apart.
"""

from bisect import bisect_left
from collections.abc import Hashable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from referee.limits import Deadline, Limits
from referee.provers.smt import sat
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.integers import Splitter
from referee.provers.smt.models import model_text
from referee.provers.smt.propagator import Propagator
from referee.provers.smt.steps import Step
from referee.provers.smt.transitivity import add_chords
from referee.smt.refutation.checker import MAGIC, VERSION
from referee.smt.refutation.graph import TRUE, Kind, is_numeric
from referee.smt.refutation.statement import fingerprint
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.sorts import BOOL


class Certificate(NamedTuple):
    text: str


class Candidate(NamedTuple):
    """A model of what the encoding knows of the query, which may be less than all of it."""

    text: str


def search(
    query: Query, instances: Iterable[str], limits: Limits, deadline: Deadline
) -> Certificate | Candidate:
    encoding = Encoding(query, instances, limits, deadline)
    add_chords(encoding)
    rounds = _Rounds(encoding)
    if rounds.register() and (values := rounds.run()) is not None:
        return Candidate(model_text(query, encoding.graph, values))
    steps = encoding.steps + list(rounds.theories.lemmas.values())
    result = sat.refute(steps, deadline)
    if isinstance(result, set):
        rounds.true = result
        return Candidate(model_text(query, encoding.graph, rounds.values()))
    header = f"{MAGIC} {VERSION} query {query.number} {fingerprint(query)}"
    return Certificate("\n".join([header, *encoding.preamble, *result, ""]))


class _Rounds:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.graph = encoding.graph
        self.theories = Propagator(self.graph)
        self.true: set[int] = set()
        self._closure, self._simplex = self.theories.closure, self.theories.simplex
        self._splitter = Splitter(self._simplex)
        self._registered = 0
        self._applications: list[int] = []
        self._atoms: dict[int, bool] = {}
        """What the theories must hear of, and whether CaDiCaL knows that."""
        self._ladders: dict[int, list[tuple[Any, int]]] = {}
        """The inequalities on each variable, from the tightest up."""
        self._bits: dict[int, set[int]] = {}

    def register(self) -> bool:
        """Tell the theories of what has become needed, and say whether they have any work."""
        nodes, needed = self.graph.nodes, self.encoding.needed
        while fresh := list(islice(needed, self._registered, None)):
            self._registered = len(needed)
            numbers = dict.fromkeys(map(abs, fresh))
            for number in numbers:
                if nodes[number].kind is Kind.APPLY and nodes[number].args:
                    self._add_application(number)
                elif nodes[number].kind is Kind.BIT:
                    self._bits.setdefault(nodes[number].args[0], set()).add(number)
            for number in numbers:
                if nodes[number].kind is Kind.EQUAL:
                    self._add_equation(number)
            for literal in fresh:
                if nodes[abs(literal)].kind is Kind.BOUND:
                    self._add_inequality(literal)
        return bool(self._atoms or self._applications)

    def _add_application(self, number: int) -> None:
        graph = self.graph
        is_defined = number in graph.definitions and graph.sort(number) is not BOOL
        if is_defined or self._closure.has(number):
            return
        self._applications.append(number)
        self._closure.add(number)
        for node in (number, *graph.nodes[number].args):
            if graph.sort(node) is BOOL:
                self._atoms.setdefault(abs(node), False)
            elif is_numeric(graph.sort(node)):
                # Values that differ from the start need no equation to tell them apart.
                self._simplex.add_variable(node, len(self._simplex.leaves))

    def _add_equation(self, number: int) -> None:
        shared = all(side in self._closure.root for side in self.graph.nodes[number].args)
        if (shared or number not in self.graph.definitions) and not self._closure.has(number):
            self._closure.add(number)
            self._atoms.setdefault(number, False)
            self.encoding.require([number, -number])

    def _add_inequality(self, literal: int) -> None:
        self._simplex.add_literal(literal)
        atom = abs(literal)
        self._atoms.setdefault(atom, False)
        if -literal in self._simplex.limits:
            return
        node, limit, strict = self.graph.bound(atom)
        ladder = self._ladders.setdefault(node, [])
        rung = ((limit, not strict), atom)
        index = bisect_left(ladder, rung)
        ladder.insert(index, rung)
        for low in range(max(index - 1, 0), min(index + 1, len(ladder) - 1)):
            clause = [-ladder[low][1], ladder[low + 1][1]]
            self.encoding.steps.append(Step("farkas", clause, (1, 1)))

    def run(self) -> dict[int, Any] | None:
        """The values of a model of the clauses and the theories, if there is one."""
        graph, steps, theories = self.graph, self.encoding.steps, self.theories
        given, variables = 0, TRUE
        with sat.with_propagator(theories, graph.deadline) as solver:
            solver.observe(TRUE)
            while True:
                # CaDiCaL would otherwise spend decisions on the numbers of terms.
                for number in range(variables, len(graph.nodes)):
                    if graph.nodes[number].sort is not BOOL:
                        solver.add([number])
                for atom in [atom for atom, observed in self._atoms.items() if not observed]:
                    self._atoms[atom] = True
                    solver.observe(atom)
                for step in steps[given:]:
                    solver.add(step.clause)
                given, variables = len(steps), len(graph.nodes)
                satisfiable = solver.solve()
                if theories.failure is not None:
                    raise theories.failure
                if not satisfiable:
                    return None
                self.true = solver.model()
                preferred = self._refine()
                if not preferred:
                    return self.values()
                theories.on_backtrack(0)
                theories.revisit()
                self.register()
                solver.prefer(preferred)

    def _refine(self) -> list[int]:
        """New literals, which the next round should try first."""
        split = self._splitter.split()
        if split is not None:
            literal = self.encoding.bound(*split)
            return [literal if split[1] >= 0 else -literal]
        nodes, root = self.graph.nodes, self._closure.root
        places: dict[Hashable, int] = {}
        pairs: dict[tuple[int, int], None] = {}
        for number in self._applications:
            node = nodes[number]
            twin = places.setdefault((node.label, node.sort, *map(self._key, node.args)), number)
            if self._key(twin) != self._key(number):
                args = zip(node.args, nodes[twin].args, strict=True)
                apart = [(a, b) for a, b in args if root[a] != root[b]]
                pairs.update(dict.fromkeys(apart or [(number, twin)]))
        return [self.encoding.equal(*pair) for pair in pairs]

    def _key(self, number: int) -> Hashable:
        """Equal for two nodes exactly if they have one value in the present assignment."""
        sort = self.graph.sort(number)
        return sort, self._simplex.value(number) if is_numeric(sort) else self._value(number)

    def _value(self, number: int) -> Any:
        node = self.graph.nodes[abs(number)]
        if node.sort is BOOL:
            return number in self.true
        if node.kind is Kind.WORD:
            return sum(1 << index for index, bit in enumerate(node.args) if bit in self.true)
        if node.sort.width:
            ones = [bit for bit in self._bits.get(number, ()) if bit in self.true]
            return sum(1 << self.graph.nodes[bit].label for bit in ones)
        return self._closure.root.get(number, number)

    def values(self) -> dict[int, Any]:
        """The value of each application and argument. That of any other sort names its class."""
        graph = self.graph
        shared = [node for node in self._closure.root if is_numeric(graph.sort(node))]
        numbers = self._simplex.concrete(shared)
        values = {}
        for number in dict.fromkeys(map(abs, self.encoding.needed)):
            if graph.nodes[number].kind is Kind.APPLY:
                for node in (number, *graph.nodes[number].args):
                    numeric = is_numeric(graph.sort(node))
                    values[node] = numbers.get(node, 0) if numeric else self._value(node)
        return values
