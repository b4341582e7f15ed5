"""Instances that need no other solver: every one, where the variables have few values."""

from itertools import product
from math import prod
from typing import Final

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding, reference
from referee.provers.smt.theories.theory import Theory
from referee.smt.evaluation.domains import Domains
from referee.smt.syntax.printer import value_text

_MOST_VALUES: Final = 256
_MOST_INSTANCES: Final = 5000


class Quantifiers(Theory):
    subject = "instances of the quantifiers"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._domains = Domains()
        self._done: set[int] = set()
        self._count = 0

    def persist(self, assignment: Assignment) -> None:
        statement = self.encoding.statement
        for atom in assignment.applications:
            node = self.nodes[atom]
            source = statement.quantifiers.get(node.label)
            if source is None or atom in self._done or source.sign * atom not in assignment.true:
                continue
            self._done.add(atom)
            sorts = [variable.sort for variable in source.binder.variables]
            count = prod(self._domains.size_of(sort) for sort in sorts)
            if not 0 < count <= min(_MOST_VALUES, _MOST_INSTANCES - self._count):
                continue
            if source not in statement.numbered[source.number - 1 : source.number]:
                continue
            self._count += count
            given = dict(zip(source.binder.free, node.args, strict=True))
            outer = [reference(given[variable]) for variable in source.outer]
            texts = [[value_text(v, sort) for v in self._domains.values_of(sort)] for sort in sorts]
            for own in product(*texts):
                self.encoding.instance(
                    f"(instance {source.number} {' '.join([*outer, *own])})", atom
                )
