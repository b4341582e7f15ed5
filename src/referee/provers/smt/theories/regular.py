"""Bounds each class of strings by a regular language, and objects if that has no word to offer.

The languages are first worked out as values. Only a bound that refutes the assignment is then
derived step by step, from as few of its sources as will do.
"""

from collections.abc import Hashable
from typing import Final

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.automata import Automata
from referee.provers.smt.theories.evaluation import compare
from referee.provers.smt.theories.languages import Bound, Bounds
from referee.smt.syntax.sorts import STRING

_MOST_DROPPED: Final = 30


class Regular:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._automata = Automata(encoding.statement.values.evaluator)

    def refute(self, assignment: Assignment, known: dict[int, int], exact: bool) -> None:
        """With `exact`, the assigned lengths and codes are sources too."""
        bounds = Bounds(self._encoding, self._automata, assignment, known, exact)
        size, roots = self._encoding.size, list(assignment.classes[STRING])
        for root in roots:
            if self._automata.is_empty(bounds.of(root).language):
                self._object(bounds, root, None)
                return
        for root in [] if exact else roots:
            bound = bounds.of(root)
            if root not in known and any(source in bounds.stated for source in bound.sources):
                lengths = self._automata.lengths(bound.language)
                if lengths is not None and not lengths.has(bounds.length(root)):
                    self._object(bounds, root, bounds.missing(root, lengths))
            if self._encoding.size > size:
                return

    def _object(self, bounds: Bounds, root: int, extra: Bound | None) -> None:
        def without(dropped: set[Hashable]) -> Bound:
            bounds.drop(dropped)
            return bounds.meet(root, [bounds.of(root), *([extra] if extra else [])])

        dropped: set[Hashable] = set()
        bound = without(dropped)
        for source in bound.sources[::-1][:_MOST_DROPPED]:
            if source in bound.sources:
                weaker = without(dropped | {source})
                if self._automata.is_empty(weaker.language):
                    dropped.add(source)
                    bound = weaker
        bounds.drop(set())
        language = bound.prove()
        self._encoding.law("in-none", bounds.members[root], language)
        compare(self._encoding, language, self._encoding.term("re.none"))
