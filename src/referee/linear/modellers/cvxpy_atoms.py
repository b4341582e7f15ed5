"""CVXPY's expressions as sums over columns.

CVXPY itself multiplies out what is affine. Each other atom is first replaced by a stand-in
variable, whose entries are sums that are worked out here.
"""

from bisect import bisect
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from operator import is_
from typing import Any, Final, NamedTuple

from gmpy2 import mpq

from referee.linear.answer import Printed, Vector
from referee.linear.modellers.draft import Draft, Sum, refusal
from referee.linear.problem import ONE, ZERO, Row, Terms
from referee.verdict import UsageError

_SHORT: Final = 4
_PIECEWISE: Final = ("abs", "maximum", "minimum", "max", "min", "norm1", "norm_inf")


class _Greatest(NamedTuple):
    """A column that equals its one operand, or is at least each of several.

    That is as good as their maximum, because in a convex problem nothing gains by more.
    """

    first: int
    operands: list[tuple[Terms, mpq]]

    def values(self, point: Vector) -> list[Printed]:
        def at(terms: Terms, constant: mpq) -> Printed:
            value = sum((a * point.values[j] for j, a in terms.items()), constant)
            return Printed(value, sum((abs(a) * point.radii[j] for j, a in terms.items()), ZERO))

        return [max(at(*operand) for operand in self.operands)]


class Expander:
    """`starts` has the first column of each variable, by its id."""

    def __init__(self, draft: Draft, starts: dict[int, int], is_convex: bool) -> None:
        self._draft = draft
        self._starts = starts
        self._is_convex = is_convex
        self._stand_ins: dict[int, list[Sum]] = {}

    def sums(self, expression: Any, name: str) -> list[Sum]:
        """One for each entry, in CVXPY's order. `name` is that of the row or the objective."""
        from cvxpy import Minimize, Problem
        from cvxpy.reductions.inverse_data import InverseData
        from cvxpy.utilities.coeff_extractor import CoeffExtractor

        affine = self._affine(expression, name)
        if not affine.variables():
            return [Sum((), self._draft.number(x, name)) for x in flat(affine, affine.shape)]
        layout = InverseData(Problem(Minimize(0), [affine == 0]))
        blocks: list[tuple[int, int]] = sorted(
            (offset, key) for key, offset in layout.var_offsets.items()
        )

        def entry(place: int) -> Sum:
            if place == layout.x_length:
                return Sum((), ONE)
            offset, key = blocks[bisect(blocks, (place, inf)) - 1]
            if key in self._stand_ins:
                return self._stand_ins[key][place - offset]
            return Sum([(self._starts[key] + place - offset, ONE)], ZERO)

        matrix = CoeffExtractor(layout, "SCIPY").affine(affine).tocoo()
        parts: list[list[tuple[mpq, Sum]]] = [[] for _ in range(affine.size)]
        for place, value in zip(matrix.row.tolist(), matrix.data.tolist(), strict=True):
            column, row = divmod(place, len(parts))
            parts[row].append((self._draft.number(value, name), entry(column)))
        return [_combined(each) for each in parts]

    def _affine(self, expression: Any, name: str) -> Any:
        from cvxpy import Constant, Variable
        from cvxpy.atoms.affine.affine_atom import AffAtom

        if isinstance(expression, Variable | Constant) and not expression.is_complex():
            return expression
        if expression.is_complex():
            raise refusal(f"complex numbers in {name}")
        if not expression.variables():
            if expression.value is None:
                raise UsageError(f"a parameter in {name} has no value")
            return Constant(expression.value)
        kind = type(expression).__name__
        if isinstance(expression, AffAtom) and kind != "cumsum":
            arguments = [self._affine(each, name) for each in expression.args]
            is_same = all(map(is_, arguments, expression.args))
            rebuilt = expression if is_same else expression.copy(arguments)
            if not rebuilt.is_affine():
                raise refusal(f"a product of variables in {name}")
            return rebuilt
        stand_in = Variable(expression.shape)
        self._stand_ins[stand_in.id] = self._atom(expression, kind, name)
        return stand_in

    def _atom(self, atom: Any, kind: str, name: str) -> list[Sum]:
        if kind in _PIECEWISE and self._is_convex:
            return self._piecewise(atom, kind, name)
        if kind == "cumsum":
            return self._running_totals(atom, name)
        first, *rest = atom.args
        if kind.lower() in ("power", "powerapprox") and atom.p.value in (1, 2):
            if atom.p.value == 1:
                return self.sums(first, name)
            return [_times(x, x) for x in self._factors(first, name)]
        if kind == "quad_over_lin" and not rest[0].variables() and rest[0].value > 0:
            share = 1 / self._draft.number(flat(rest[0], ())[0], name)
            groups = _groups(atom, self._factors(first, name))
            return [_combined((share, _times(x, x)) for x in group) for group in groups]
        if kind == "QuadForm" and not rest[0].variables():
            x = self._factors(first, name)
            weights = (self._draft.number(w, name) for w in flat(rest[0], rest[0].shape))
            pairs = ((left, right) for left in x for right in x)
            return [_combined((w, _times(*p)) for w, p in zip(weights, pairs, strict=True) if w)]
        raise refusal(f"the atom {kind} in {name}")

    def _linear(self, expression: Any, name: str) -> list[Sum]:
        sums = self.sums(expression, name)
        if any(each.triples for each in sums):
            raise refusal(f"a function of a quadratic term in {name}")
        return sums

    def _factors(self, expression: Any, name: str) -> list[Sum]:
        """A long sum gets a column, since its square would have too many terms."""
        sums = self._linear(expression, name)
        return [x if len(list(x.pairs)) <= _SHORT else self._greatest([x], name) for x in sums]

    def _running_totals(self, atom: Any, name: str) -> list[Sum]:
        totals = self.sums(atom.args[0], name)
        for line in _lines(atom.args[0].shape, atom.axis):
            for before, here in pairwise(line):
                totals[here] = _combined([(ONE, totals[before]), (ONE, totals[here])])
        return totals

    def _piecewise(self, atom: Any, kind: str, name: str) -> list[Sum]:
        from cvxpy import broadcast_to

        if kind in ("maximum", "minimum"):
            sides = [self._linear(broadcast_to(each, atom.shape), name) for each in atom.args]
            groups = [list(group) for group in zip(*sides, strict=True)]
        else:
            entries = self._linear(atom.args[0], name)
            if kind in ("abs", "norm1", "norm_inf"):
                entries = [self._greatest([x, _combined([(-ONE, x)])], name) for x in entries]
            groups = [[x] for x in entries] if kind == "abs" else _groups(atom, entries)
        if kind in ("abs", "norm1"):
            return [_combined((ONE, x) for x in group) for group in groups]
        sign = -ONE if kind.startswith("min") else ONE
        signed = ([_combined([(sign, x)]) for x in group] for group in groups)
        return [_combined([(sign, self._greatest(group, name))]) for group in signed]

    def _greatest(self, operands: list[Sum], name: str) -> Sum:
        draft, problem = self._draft, self._draft.problem
        j = len(problem.columns)
        label = f"{name}.term{len(problem.additions)}"
        exact = [(draft.terms(each.pairs, name), each.constant) for each in operands]
        problem.additions.append(_Greatest(j, exact))
        draft.add_column(j, label, None, None)
        for k, (terms, constant) in enumerate(exact, 1):
            excess = {j: ONE} | {i: -a for i, a in terms.items()}
            upper = constant if len(exact) == 1 else None
            problem.rows.append(Row(f"{label}.{k}", excess, constant, upper))
        return Sum([(j, ONE)], ZERO)


def flat(value: Any, shape: tuple[int, ...]) -> list[Any]:
    """A number, an array or a constant expression, spread over `shape` in CVXPY's order."""
    import numpy

    value = getattr(value, "value", value)
    value = value.toarray() if hasattr(value, "toarray") else value
    return list(numpy.broadcast_to(value, shape or (1,)).ravel(order="F").tolist())


def _lines(shape: tuple[int, ...], axis: Any) -> list[list[int]]:
    """The places of the entries along the axes, for each choice of the other indices."""
    import numpy

    places = numpy.arange(numpy.prod(shape, dtype=int)).reshape(shape, order="F")
    if axis is None:
        return [places.ravel().tolist()]
    axes = numpy.atleast_1d(axis)
    moved = numpy.moveaxis(places, axes, range(len(axes)))
    length = numpy.prod(moved.shape[: len(axes)])
    return list(moved.reshape((length, -1), order="F").T.tolist())


def _groups(atom: Any, entries: list[Sum]) -> list[list[Sum]]:
    lines = _lines(atom.args[0].shape, getattr(atom, "axis", None))
    return [[entries[place] for place in line] for line in lines]


def _combined(parts: Iterable[tuple[mpq, Sum]]) -> Sum:
    pairs, constant, triples = [], ZERO, []
    for factor, each in parts:
        pairs += [(j, factor * a) for j, a in each.pairs]
        constant += factor * each.constant
        triples += [(i, j, factor * a) for i, j, a in each.triples]
    return Sum(pairs, constant, triples)


def _times(left: Sum, right: Sum) -> Sum:
    pairs = [(j, a * right.constant) for j, a in left.pairs]
    pairs += [(j, a * left.constant) for j, a in right.pairs]
    triples = [(i, j, a * b) for i, a in left.pairs for j, b in right.pairs]
    return Sum(pairs, left.constant * right.constant, triples)
