"""CDCL(T): CaDiCaL searches, the theories object, and new atoms arrive between rounds.

A round ends with an assignment that the congruence closure and the simplex accept. If an integer
has a fractional value, a function two values at one place, or a theory's law is broken, the next
round gets the atoms and the clauses that rule that out.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Hashable
from itertools import islice
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from referee.provers.smt import sat
from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.integers import Splitter
from referee.provers.smt.propagator import Propagator
from referee.provers.smt.steps import Step
from referee.smt.refutation.graph import TRUE, Kind, Node, is_numeric
from referee.smt.refutation.polynomials import TIMES
from referee.smt.syntax.sorts import BOOL, UNINTERPRETED
from referee.smt.syntax.terms import Function

if TYPE_CHECKING:
    from referee.provers.smt.theories.laws import Laws


_PATIENCE: Final = 10


class Accepted(NamedTuple):
    """An assignment that no theory objects to."""

    values: dict[int, Any]
    """Of each application and argument."""
    gaps: list[str]


def _is_interpreted(node: Node) -> bool:
    """Whether the congruence closure, the simplex and the circuits know too little of it."""
    sort, label = node.sort, node.label
    if not (sort is BOOL or sort.width or is_numeric(sort) or sort.symbol.kind == UNINTERPRETED):
        return True
    if node.kind is not Kind.APPLY or isinstance(label, tuple):
        return False
    return not isinstance(label, Function) or label.recursive


class Rounds:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.graph = encoding.graph
        self.theories = Propagator(self.graph)
        self.laws: Laws | None = None
        self._turns: deque[str] = deque(maxlen=20)
        self._closure, self._simplex = self.theories.closure, self.theories.simplex
        self._splitter = Splitter(self._simplex)
        self._registered = 0
        self._applications: list[int] = []
        self._atoms: dict[int, bool] = {}
        """What the theories must hear of, and whether CaDiCaL knows that."""
        self._unshared: dict[int, None] = {}
        """The equations of numbers and words that the congruence closure has had no use for."""
        self._ladders: dict[int, list[tuple[Any, int]]] = {}
        """The inequalities on each variable, from the tightest up."""
        self._bits: dict[int, set[int]] = {}

    @property
    def busy_with(self) -> str:
        """What has most often had something to add of late."""
        return max(self._turns, key=self._turns.count, default="")

    def start(self) -> bool:
        """Whether there is work for any theory."""
        numbers = list(dict.fromkeys(map(abs, self.encoding.needed)))
        if any(_is_interpreted(self.graph.nodes[number]) for number in numbers):
            from referee.provers.smt.theories.laws import Laws

            self.laws = Laws(self.encoding)
            self.laws.introduce(numbers)
        self._register()
        return bool(self._atoms or self._applications or self.laws)

    def _register(self) -> None:
        """Tell the theories of what has become needed."""
        nodes, needed = self.graph.nodes, self.encoding.needed
        while fresh := list(islice(needed, self._registered, None)):
            self._registered = len(needed)
            numbers = dict.fromkeys(map(abs, fresh))
            if self.laws is not None:
                self.laws.introduce_ground(numbers)
            for number in numbers:
                kind = nodes[number].kind
                if kind is Kind.APPLY and nodes[number].args:
                    self._add_application(number)
                elif kind is Kind.BIT:
                    self._bits.setdefault(nodes[number].args[0], set()).add(number)
                elif kind is Kind.EQUAL:
                    self._unshared[number] = None
            for number in list(self._unshared):
                self._add_equation(number)
            for literal in fresh:
                if nodes[abs(literal)].kind is Kind.BOUND:
                    self._add_inequality(literal)

    def _add_application(self, number: int) -> None:
        graph = self.graph
        is_defined = number in graph.definitions and graph.sort(number) is not BOOL
        if is_defined or self._closure.has(number) or self.encoding.is_language(number):
            return
        self._applications.append(number)
        self._closure.add(number)
        label = graph.nodes[number].label
        spread = isinstance(label, Function) or getattr(label, "name", "") in ("select", "store")
        for node in (number, *graph.nodes[number].args):
            if graph.sort(node) is BOOL:
                self._atoms.setdefault(abs(node), False)
            elif is_numeric(graph.sort(node)):
                # Values that differ from the start need no equation to tell them apart.
                self._simplex.add_variable(node, len(self._simplex.leaves) if spread else 0)

    def _add_equation(self, number: int) -> None:
        shared = all(side in self._closure.root for side in self.graph.nodes[number].args)
        if shared or number not in self.graph.definitions:
            del self._unshared[number]
            if not self._closure.has(number):
                self._closure.add(number)
                self._atoms.setdefault(number, False)
                self.encoding.require([number, -number])

    def _add_inequality(self, literal: int) -> None:
        self._simplex.add_literal(literal)
        atom = abs(literal)
        self._atoms.setdefault(atom, False)
        node, limit, strict = self.graph.bound(atom)
        ladder = self._ladders.setdefault(node, [])
        rung = ((limit, not strict), atom)
        index = bisect_left(ladder, rung)
        if ladder[index : index + 1] == [rung]:
            return
        ladder.insert(index, rung)
        for low in range(max(index - 1, 0), min(index + 1, len(ladder) - 1)):
            clause = [-ladder[low][1], ladder[low + 1][1]]
            self.encoding.steps.append(Step("farkas", clause, (1, 1)))

    def run(self) -> Accepted | None:
        """One that the clauses and the theories accept, if there is one."""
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
                assignment, size = self.assignment(solver.model()), self.encoding.size
                preferred = self._refine(assignment)
                if self.encoding.size == size:
                    # CaDiCaL takes the assignment back when it is closed.
                    return self.accepted(assignment)
                theories.on_backtrack(0)
                theories.revisit()
                self._register()
                solver.prefer(preferred)

    def assignment(self, true: set[int]) -> Assignment:
        return Assignment(self.encoding, self.theories, true, self._bits)

    def _refine(self, assignment: Assignment) -> list[int]:
        """Add what the assignment calls for, and return literals for the next round to try."""
        encoding, laws, size = self.encoding, self.laws, self.encoding.size
        if laws is not None:
            laws.introduce(map(abs, assignment.relevant))
            if encoding.size > size:
                return []
        split = self._splitter.split()
        if split is not None:
            self._turns.append("linear integer arithmetic")
            if laws is not None and self._turns.count(self._turns[-1]) > _PATIENCE:
                self._turns.extend(laws.hasten(assignment))
            literal = encoding.bound(*split)
            return [literal if split[1] >= 0 else -literal]
        applications = self._applications if laws is None else assignment.applications
        known = len(self.graph.nodes)
        preferred = [encoding.equal(*pair) for pair in self._undivided(assignment, applications)]
        if laws is None:
            return preferred
        self._turns.extend(laws.refine(assignment, is_congruent=encoding.size == size))
        # An equation that holds already moves no value, so it upsets the least.
        fresh = enumerate(self.graph.nodes[known:], known)
        sides = [(n, node.args) for n, node in fresh if node.kind is Kind.EQUAL]
        return [n for n, (a, b) in sides if b < known and assignment.key(a) == assignment.key(b)]

    def _undivided(self, assignment: Assignment, applications: list[int]) -> list[tuple[int, int]]:
        """Pairs to have an equation, because a function has two values at one place."""
        nodes, root, key = self.graph.nodes, assignment.root, assignment.key
        places: dict[Hashable, int] = {}
        pairs: dict[tuple[int, int], None] = {}
        for number in filter(self._closure.has, applications):
            _, label, args, sort = nodes[number]
            if label is TIMES and (0, 0) in map(key, args):
                continue
            place = (label, sort, *[(nodes[abs(arg)].sort, key(arg)) for arg in args])
            twin = places.setdefault(place, number)
            if twin != number and key(twin) != key(number):
                both = zip(args, nodes[twin].args, strict=True)
                apart = [(a, b) for a, b in both if root(a) != root(b)]
                pairs.update(dict.fromkeys([*apart, (number, twin)] if self.laws else apart))
                if not apart:
                    pairs[number, twin] = None
        return list(pairs)

    def accepted(self, assignment: Assignment) -> Accepted:
        numbers = self.encoding.needed if self.laws is None else assignment.relevant
        values = {}
        for number in dict.fromkeys(map(abs, numbers)):
            if self.graph.nodes[number].kind is Kind.APPLY:
                for node in (number, *self.graph.nodes[number].args):
                    values[node] = assignment.value(node)
        return Accepted(values, self.laws.gaps(assignment) if self.laws else [])
