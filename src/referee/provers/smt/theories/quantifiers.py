"""Instances that need no other solver.

Variables with few values get them all. Any other gets the terms that stand where it stands, as an
argument or in a comparison, and the Skolem terms of other quantifiers.
"""

from collections.abc import Hashable, Iterator
from itertools import islice, product
from math import prod
from typing import Final

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding, reference
from referee.provers.smt.theories.theory import Theory
from referee.smt.evaluation.domains import Domains
from referee.smt.refutation.graph import is_numeric
from referee.smt.refutation.quantifiers import Quantifier
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.sorts import BOOL, Sort
from referee.smt.syntax.terms import Function, Term, subterms

_MOST_VALUES: Final = 256
_MOST_INSTANCES: Final = 5000
_MOST_ROUNDS: Final = 8
_GUESSES_A_ROUND: Final = 150
_MOST_CANDIDATES: Final = 40

_Row = dict[Term, str]
"""Terms for some of the variables."""


class Quantifiers(Theory):
    subject = "instances of the quantifiers"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._domains = Domains()
        self._exhausted: set[int] = set()
        self._made: set[tuple[int, tuple[str, ...]]] = set()
        self._rounds = 0

    def _universals(self, assignment: Assignment) -> Iterator[tuple[int, Quantifier]]:
        statement = self.encoding.statement
        for atom in assignment.applications:
            source = statement.quantifiers.get(self.nodes[atom].label)
            if source is None or atom in self._exhausted:
                continue
            is_own = source in statement.numbered[source.number - 1 : source.number]
            if is_own and source.sign * atom in assignment.true:
                yield atom, source

    def _add(self, atom: int, source: Quantifier, own: tuple[str, ...]) -> None:
        self._made.add((atom, own))
        given = dict(zip(source.binder.free, self.nodes[atom].args, strict=True))
        words = [*[reference(given[variable]) for variable in source.outer], *own]
        self.encoding.instance(f"(instance {source.number} {' '.join(words)})", atom)

    def persist(self, assignment: Assignment) -> None:
        for atom, source in self._universals(assignment):
            sorts = [variable.sort for variable in source.binder.variables]
            count = prod(self._domains.size_of(sort) for sort in sorts)
            if 0 < count <= min(_MOST_VALUES, _MOST_INSTANCES - len(self._made)):
                self._exhausted.add(atom)
                values = [[value_text(v, s) for v in self._domains.values_of(s)] for s in sorts]
                for own in product(*values):
                    self._add(atom, source, own)

    def guess(self, assignment: Assignment) -> None:
        """Add the likeliest instances that are new."""
        universals = list(self._universals(assignment))
        self._rounds += bool(universals)
        if not universals or self._rounds > _MOST_ROUNDS:
            return
        ground = _Ground(self.encoding, assignment)
        share = max(2, min(4 * self._rounds, _GUESSES_A_ROUND // len(universals)))
        for atom, source in universals[:_GUESSES_A_ROUND]:
            self.graph.deadline.check()
            outer = dict(zip(source.binder.free, self.nodes[atom].args, strict=True))
            fresh = (own for own in ground.tuples(source, outer) if (atom, own) not in self._made)
            for own in islice(fresh, share):
                self._add(atom, source, own)


class _Ground:
    """The terms that matter to an assignment. The oldest of each value stands for all."""

    def __init__(self, encoding: Encoding, assignment: Assignment) -> None:
        self._translator = encoding.statement.translator
        nodes, oldest = encoding.graph.nodes, dict[Hashable, int]()
        self._by_sort: dict[Sort, dict[str, None]] = {}
        self._arguments: dict[object, list[list[str]]] = {}

        def name(number: int) -> str:
            sort = nodes[abs(number)].sort
            if sort is BOOL:
                return "true" if number in assignment.true else "false"
            return reference(oldest.setdefault((sort, assignment.root(number)), number))

        for number in sorted(assignment.applications):
            _, label, args, sort = nodes[number]
            self._by_sort.setdefault(sort, {})[name(number)] = None
            key = (label, *[nodes[abs(arg)].sort for arg in args])
            self._arguments.setdefault(key, []).append([*map(name, args), name(number)])
        self._witnesses = [
            [(skolem.result, self._newest(skolem)) for skolem in each.skolems]
            for each in encoding.statement.numbered
        ]

    def _node(self, term: Term, outer: dict[Term, int]) -> int:
        """That of an outer variable, or of a closed term once any instance has used it."""
        return self._translator.known(term, outer)

    def _newest(self, skolem: Function) -> str:
        return self._arguments.get((skolem, *skolem.domain), [[""]])[-1][-1]

    def tuples(self, source: Quantifier, outer: dict[Term, int]) -> Iterator[tuple[str, ...]]:
        variables, terms = source.binder.variables, subterms([source.body])
        rows = [*self._witness_rows(variables), *self._matches(terms, variables)]
        pools = [self._pool(variable, rows, terms, outer) for variable in variables]
        for row in rows:
            yield tuple(row.get(v, pool[0]) for v, pool in zip(variables, pools, strict=True))
        for depth in range(max(map(len, pools))):
            yield from islice(product(*[pool[: depth + 1] for pool in pools]), _MOST_VALUES)

    def _witness_rows(self, variables: list[Term]) -> Iterator[_Row]:
        """A formula is often denied in much the words in which it is asserted."""
        for witnesses in self._witnesses:
            left, row = [(sort, name) for sort, name in witnesses if name], {}
            for variable in variables:
                if fitting := [pair for pair in left if pair[0] is variable.sort]:
                    left.remove(fitting[0])
                    row[variable] = fitting[0][1]
            if row and len(row) == min(len(variables), len(witnesses)):
                yield row

    def _matches(self, terms: list[Term], variables: list[Term]) -> list[_Row]:
        """Those that bind the most variables first."""
        rows = []
        for term in terms:
            places = [(k, arg) for k, arg in enumerate(term.args) if arg in variables]
            found = self._arguments.get((term.op, *[arg.sort for arg in term.args]), [])
            rows += [{v: args[k] for k, v in places} for args in found[:_MOST_CANDIDATES] if places]
        return sorted(rows, key=len, reverse=True)

    def _pool(
        self, variable: Term, rows: list[_Row], terms: list[Term], outer: dict[Term, int]
    ) -> list[str]:
        sort = variable.sort
        pool = [row[variable] for row in rows if variable in row]
        if is_numeric(sort) or sort.width:
            pool.append(value_text(0, sort))
        for term in terms:
            if term.sort is BOOL and isinstance(term.op, Builtin) and variable in term.args:
                others = [self._node(arg, outer) for arg in term.args if arg.sort is sort]
                shapes = ("{}", "(+ {} 1)", "(- {} 1)") if is_numeric(sort) else ("{}",)
                pool += [shape.format(reference(n)) for shape in shapes for n in others if n]
        pool += [*self._by_sort.get(sort, ()), f"(as @any {sort})"]
        return list(dict.fromkeys(pool))[:_MOST_CANDIDATES]
