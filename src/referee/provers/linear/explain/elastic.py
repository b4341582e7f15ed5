"""Guesses, in floating point, the least change of limits that makes a large problem feasible."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf, isfinite
from typing import Any, Final, NamedTuple

import numpy as np
from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import Problem
from referee.provers.linear.explain.sketch import Sketch
from referee.provers.linear.highs import STATUS

_NOISE: Final = 1e-7
Limit = tuple[int, int]
"""An owner, with 1 for its lower limit or -1 for its upper one."""


class Guess(NamedTuple):
    """`misses` says how far `point` is past each limit; `priced` owners show that it must be."""

    point: list[mpq]
    misses: dict[Limit, float]
    priced: set[int]


def guess_mend(
    problem: Problem, free: Sequence[Limit], enough: float, deadline: Deadline
) -> Guess | None:
    """The search for integers ends once the misses add up to `enough`."""
    sketch, size = Sketch(problem), len(problem.columns)
    first = len(sketch.low)
    holders = defaultdict(list)
    for terms in sketch.terms:
        for j in terms:
            holders[j].append(terms)
    for owner, sign in free:
        # The miss of a bound is a twin of its column, which is quicker to solve than a row.
        miss = sketch.add_column(0, inf, owner < size and sketch.integer[owner])
        if owner < size:
            for terms in holders[owner]:
                terms[miss] = -sign * terms[owner]
        else:
            sketch.terms[owner - size][miss] = sign
    highs = sketch.highs(range(len(sketch.terms)), range(len(sketch.low)))
    # HiGHS refuses rows with huge coefficients.
    if (highs.getNumRow(), highs.getNumCol()) != (len(sketch.terms), len(sketch.low)):
        return None
    paid = np.arange(first, len(sketch.low), dtype=np.int32)
    highs.changeColsCost(len(paid), paid, np.ones(len(paid)))
    if (relaxed := _solution(highs, True, deadline)) is None:
        return None
    priced = {k for k, y in zip(sketch.owners, relaxed.row_dual, strict=True) if abs(y) > _NOISE}
    values = relaxed.col_value
    if any(abs(x - round(x)) > _NOISE for x, i in zip(values, sketch.integer, strict=True) if i):
        highs.setOptionValue("objective_target", enough + _NOISE * (1 + enough))
        if (whole := _solution(highs, False, deadline)) is None:
            return None
        values = whole.col_value
    misses = {limit: x for limit, x in zip(free, values[first:], strict=True) if x > _NOISE}
    for (owner, sign), amount in misses.items():
        if owner < size:
            values[owner] -= sign * amount
    return Guess([mpq(x) for x in values[:size]], misses, priced)


def _solution(highs: Any, is_relaxed: bool, deadline: Deadline) -> Any | None:
    highs.setOptionValue("solve_relaxation", is_relaxed)
    highs.setOptionValue("time_limit", deadline.remaining())
    highs.run()
    solution = highs.getSolution()
    is_done = not is_relaxed or highs.getModelStatus() == STATUS.kOptimal
    is_valid = is_done and solution.value_valid and all(map(isfinite, solution.col_value))
    return solution if is_valid else None
