"""Chooses an integer combination whose value is fractional, for the search to split on.

Splitting on single variables need not end. So every other split comes from the Hermite normal
form of the bounds that hold with equality, as in Dillig, Dillig and Aiken's "Cuts from proofs".
Where one side of such a split is infeasible at once, the other is a cut.
"""

from typing import Any, Final

from gmpy2 import lcm, mpq

from referee.provers.smt.simplex import Simplex, Value
from referee.smt.refutation.graph import Form
from referee.smt.syntax.sorts import INT

_MAX_COEFFICIENT: Final = 1 << 12
_PLAIN_SPLITS: Final = 24


def _is_integer(value: Value) -> bool:
    return bool(value[0].denominator == 1 and not value[1])


def _floor(value: Value) -> Any:
    real, margin = value
    return real // 1 - (1 if real.denominator == 1 and margin < 0 else 0)


def _add_multiple(target: Form, factor: Any, source: Form) -> None:
    for node, coefficient in source.items():
        if total := target.get(node, 0) + factor * coefficient:
            target[node] = total
        else:
            del target[node]


class Splitter:
    def __init__(self, simplex: Simplex) -> None:
        self._simplex = simplex
        self._splits: dict[int, int] = {}
        self._count = 0

    def split(self) -> tuple[Form, Any] | None:
        """A form and the floor of its value, or None if every integer variable has such a value."""
        simplex = self._simplex
        fractional = [
            leaf
            for leaf in simplex.leaves
            if not _is_integer(simplex.values[leaf]) and simplex.graph.sort(leaf) is INT
        ]
        if not fractional:
            return None
        self._count += 1
        form = self._from_tight_bounds(fractional) if self._count % 2 == 0 else None
        if form is None and self._count > _PLAIN_SPLITS and self._count % 4:
            form = self._thinnest(fractional[self._count % len(fractional)])
        if form is None:
            leaf = min(fractional, key=self._preference)
            self._splits[leaf] = self._splits.get(leaf, 0) + 1
            form = {leaf: mpq(1)}
        return form, _floor(simplex.evaluate(form))

    def _thinnest(self, leaf: int) -> Form | None:
        from referee.provers.smt.lattice import thin_directions

        forms = thin_directions(self._simplex, leaf)
        return next((f for f in forms if not _is_integer(self._simplex.evaluate(f))), None)

    def _preference(self, leaf: int) -> tuple[bool, Any]:
        lower, upper = self._simplex.lower.get(leaf), self._simplex.upper.get(leaf)
        if lower is None or upper is None:
            return True, self._splits.get(leaf, 0)
        return False, upper[0][0] - lower[0][0]

    def _from_tight_bounds(self, fractional: list[int]) -> Form | None:
        simplex = self._simplex
        lattice = _Lattice(simplex)
        for node, is_equation in self._tight_bounds(fractional):
            simplex.graph.deadline.check()
            form = lattice.fix(simplex.sums.get(node) or {node: mpq(1)})
            if form is None or _is_integer(simplex.evaluate(form)):
                continue
            if is_equation or max(map(abs, form.values())) <= _MAX_COEFFICIENT:
                return form
        return None

    def _tight_bounds(self, fractional: list[int]) -> list[tuple[int, bool]]:
        """The variables at a bound that the fractional ones depend on, equations first."""
        simplex = self._simplex
        tight = []
        for node in {node for leaf in fractional for node in simplex.rows.get(leaf, ())}:
            bounds = (simplex.lower.get(node), simplex.upper.get(node))
            sides = sum(bound is not None and bound[0] == simplex.values[node] for bound in bounds)
            if sides:
                tight.append((-sides, len(simplex.sums.get(node, ())), node))
        return [(node, sides == -2) for sides, _, node in sorted(tight)]


class _Lattice:
    """A unimodular change of the integer variables, in which fixed forms are triangular."""

    def __init__(self, simplex: Simplex) -> None:
        self._graph = simplex.graph
        self._meaning: dict[int, Form] = {}
        """Each new variable in terms of the old ones, where they differ."""
        self._substitutions: list[tuple[int, Form]] = []
        """In order: a variable, and what to add to a row for each unit of it."""

    def fix(self, form: Form) -> Form | None:
        """The integer combination whose value is settled once that of `form` is too, if any."""
        row = {node: mpq(coefficient) for node, coefficient in form.items()}
        for node, change in self._substitutions:
            if node in row:
                _add_multiple(row, row[node], change)
        real = next((node for node in row if self._graph.sort(node) is not INT), 0)
        if real:
            self._substitutions.append((real, {n: -c / row[real] for n, c in row.items()}))
        if real or not row:
            return None
        scale = lcm(*[coefficient.denominator for coefficient in row.values()])
        row = {node: coefficient * scale for node, coefficient in row.items()}
        while len(row) > 1:
            self._reduce(row)
        [node] = row
        self._substitutions.append((node, {node: mpq(-1)}))
        return self._meaning.get(node) or {node: mpq(1)}

    def _reduce(self, row: Form) -> None:
        """One round of Euclid's algorithm on the coefficients."""
        pivot = min(row, key=lambda node: abs(row[node]))
        change = {n: mpq(-round(c / row[pivot])) for n, c in row.items() if n != pivot}
        meaning = self._meaning.setdefault(pivot, {pivot: mpq(1)})
        for node, factor in change.items():
            _add_multiple(meaning, -factor, self._meaning.get(node) or {node: mpq(1)})
        self._substitutions.append((pivot, change))
        _add_multiple(row, row[pivot], change)
