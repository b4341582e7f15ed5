"""Connects the theories to CaDiCaL, which calls these methods as it searches."""

from referee.provers.smt.congruence import Closure
from referee.provers.smt.simplex import Simplex
from referee.provers.smt.steps import Step
from referee.smt.refutation.graph import FALSE, Graph


class Propagator:
    def __init__(self, graph: Graph) -> None:
        self.closure = Closure(graph)
        self.simplex = Simplex(graph)
        self.lemmas: dict[frozenset[int], Step] = {}
        """Every clause that CaDiCaL was given."""
        self.trail: list[int] = []
        self.failure: BaseException | None = None
        """What stopped the search. CaDiCaL cannot unwind, so it is told that false holds."""
        self._deadline = graph.deadline
        self._head = 0
        self._levels: list[tuple[int, int, int]] = []
        self._outbox: list[list[int]] = []

    def on_assignment(self, literal: int, fixed: bool) -> None:
        self.trail.append(literal)

    def on_new_level(self) -> None:
        if self._head < len(self.trail):
            self._catch_up()
        self._levels.append((len(self.trail), self.closure.mark(), self.simplex.mark()))

    def on_backtrack(self, level: int) -> None:
        if level < len(self._levels):
            self._head, closure_mark, simplex_mark = self._levels[level]
            del self._levels[level:]
            del self.trail[self._head :]
            self.closure.backtrack(closure_mark)
            self.simplex.backtrack(simplex_mark)

    def revisit(self) -> None:
        """Show the theories the settled literals again, because they have new atoms."""
        self._head = 0

    def decide(self) -> int:
        return 0

    def propagate(self) -> list[int]:
        if self._head == len(self.trail):
            return []
        self._catch_up()
        implied, self.closure.implied = self.closure.implied, []
        if self._outbox:
            return []
        if self._levels:
            return implied
        # CaDiCaL need not ask why a literal is settled for good, but the proof must say.
        self._outbox += map(self.provide_reason, implied)
        return []

    def provide_reason(self, literal: int) -> list[int]:
        return self._record(self.closure.reason(literal))

    def add_clause(self) -> list[int]:
        return self._outbox.pop() if self._outbox else []

    def check_model(self, model: list[int]) -> bool:
        self._catch_up()
        return not self._outbox

    def _record(self, step: Step) -> list[int]:
        self.lemmas[frozenset(step.clause)] = step
        return step.clause

    def _catch_up(self) -> None:
        try:
            self._deadline.check()
            conflict = self._first_conflict()
        except BaseException as failure:  # noqa: BLE001 - the search raises it again
            self.failure = failure
            self._outbox.append([FALSE])
        else:
            if conflict is not None:
                self._outbox.append(self._record(conflict))

    def _first_conflict(self) -> Step | None:
        closure, simplex = self.closure, self.simplex
        limits, known = simplex.limits, closure.root
        fresh = self.trail[self._head :]
        self._head = len(self.trail)
        conflict = closure.close()
        for literal in fresh:
            if conflict is None and literal in limits:
                conflict = simplex.assign(literal)
            if conflict is None and (literal in known or -literal in known):
                conflict = closure.assign(literal)
        return conflict or simplex.check()
