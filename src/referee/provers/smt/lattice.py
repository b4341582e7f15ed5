"""The integer directions in which the bounded sums leave the least room (Lenstra, 1983).

Remainders of large moduli make long, thin, slanted regions. Splitting on variables walks along
such a region for ever, and one split across it ends the matter.
"""

from functools import lru_cache
from typing import Any, Final

from flint import fmpz_mat

from referee.provers.smt.simplex import Simplex
from referee.smt.refutation.graph import Form
from referee.smt.syntax.sorts import INT

_MOST_VARIABLES: Final = 60
_SPARE_BITS: Final = 24

_Strip = tuple[tuple[tuple[int, int], ...], int]
"""The coefficient of each variable in a sum, and the distance between its bounds."""


def thin_directions(simplex: Simplex, start: int) -> list[Form]:
    """The thinnest first, among the variables that strips connect with `start`."""
    strips: list[_Strip] = []
    for node in sorted(simplex.lower.keys() & simplex.upper.keys()):
        if simplex.graph.sort(node) is INT:
            form = simplex.sums.get(node) or {node: 1}
            width = simplex.upper[node][0][0] - simplex.lower[node][0][0]
            strips.append((tuple((leaf, int(c)) for leaf, c in form.items()), int(width)))
    variables, chosen = {start}, dict[_Strip, None]()
    while len(variables) < _MOST_VARIABLES:
        near = [s for s in strips if s not in chosen and not variables.isdisjoint(dict(s[0]))]
        if not near:
            break
        for strip in near:
            if len(variables) < _MOST_VARIABLES:
                chosen[strip] = None
                variables.update(dict(strip[0]))
    if not chosen or len(variables) > 2 * _MOST_VARIABLES:
        return []
    return _reduced(tuple(sorted(variables)), tuple(sorted(chosen)))


@lru_cache(16)
def _reduced(variables: tuple[int, ...], strips: tuple[_Strip, ...]) -> list[Form]:
    """Reduces a basis of steps, measured in widths of strips. Its dual gives the directions."""
    scale = (max(width for _, width in strips) + 1) << _SPARE_BITS
    weights = [(dict(f), scale // width if width else scale << _SPARE_BITS) for f, width in strips]
    steps = [
        [form.get(variable, 0) * weight for form, weight in weights]
        + [int(variable == other) for other in variables]
        for variable in variables
    ]
    reduced: Any = fmpz_mat(steps).lll()
    basis: Any = fmpz_mat([row[len(strips) :] for row in reduced.tolist()])
    rows = basis.inv().transpose().tolist()[::-1]
    return [{v: int(c) for v, c in zip(variables, row, strict=True) if c} for row in rows]
