"""Mixed-integer rounding cuts, each proved by a split.

A sum of rows, less the variables that stand for them, is zero. With each variable replaced by
its distance t >= 0 from a bound, that reads `sum(a t) = b`. Rounding the coefficients of the
integer distances gives a sum that is either at most floor(b) or at least floor(b) + 1, and the
cut holds in both cases.
"""

from collections.abc import Sequence
from math import floor, inf, sqrt
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.model import Model, common_unit, round_to_unit
from referee.provers.linear.proof import Step, approximate, assumption, multiplier_text, unsplit

_TINY: Final = 1e-6
_LEAST_FRACTION: Final = 0.01
_LARGEST_COEFFICIENT: Final = 1 << 20
_DIVISORS_TRIED: Final = 6


class Recipe(NamedTuple):
    """`score` estimates the depth of the cut from `zero_sum / divisor`."""

    score: float
    zero_sum: Terms
    divisor: mpq
    from_upper: set[int]


class _Distance(NamedTuple):
    variable: int
    coefficient: float
    value: float
    is_integer: bool


def best_recipe(
    model: Model, zero_sum: Terms, values: Sequence[float], try_divisors: bool
) -> Recipe | None:
    """Choose bounds and a divisor, in floating point, for a cut that `values` violate."""
    from_upper = set()
    side = 0.0
    loose = []
    for variable, exact in zero_sum.items():
        low, high, value = model.low[variable], model.high[variable], values[variable]
        coefficient = approximate(exact)
        if high - value < value - low:
            from_upper.add(variable)
            side -= coefficient * high
            coefficient, distance = -coefficient, high - value
        elif low == -inf:
            return None
        else:
            side -= coefficient * low
            distance = value - low
        if distance > _TINY:
            loose.append(_Distance(variable, coefficient, distance, model.integer[variable]))
    divisors = [ONE]
    if try_divisors:
        sizes = [
            abs(zero_sum[d.variable]) for d in loose if d.is_integer and d.variable < model.size
        ]
        divisors = list(dict.fromkeys(sizes))[:_DIVISORS_TRIED]
    scored = [(_score(loose, side, approximate(divisor)), divisor) for divisor in divisors]
    score, divisor = max(scored, default=(0.0, ONE))
    if try_divisors and score > 0:
        halved = [divisor / share for share in (2, 4, 8)]
        score, divisor = max(
            (score, divisor), *((_score(loose, side, float(d)), d) for d in halved)
        )
    if try_divisors and divisors:
        score = _flip_bounds(model, loose, side, approximate(divisor), score, from_upper)
    return Recipe(score, zero_sum, divisor, from_upper) if score > 1e-4 else None


def _flip_bounds(
    model: Model,
    loose: list[_Distance],
    side: float,
    divisor: float,
    score: float,
    from_upper: set[int],
) -> float:
    """Measure an integer from its farther bound wherever that deepens the cut."""
    for place, old in enumerate(loose[: 2 * _DIVISORS_TRIED]):
        span = model.high[old.variable] - model.low[old.variable]
        if old.is_integer and span < inf:
            loose[place] = _Distance(old.variable, -old.coefficient, span - old.value, True)
            flipped = _score(loose, side - old.coefficient * span, divisor)
            if flipped > score:
                score, side = flipped, side - old.coefficient * span
                from_upper ^= {old.variable}
            else:
                loose[place] = old
    return score


def _score(loose: list[_Distance], side: float, divisor: float) -> float:
    if not _TINY < divisor < inf or not abs(side / divisor) < 1e9:
        return 0.0
    fraction = side / divisor % 1
    if not _LEAST_FRACTION < fraction < 1 - _LEAST_FRACTION:
        return 0.0
    excess, norm = -float(floor(side / divisor)), _TINY
    for _, coefficient, value, is_integer in loose:
        coefficient /= divisor
        if is_integer:
            part = coefficient % 1
            weight = coefficient - part + max(part - fraction, 0.0) / (1 - fraction)
        else:
            weight = min(coefficient, 0.0) / (1 - fraction)
        excess += weight * value
        norm += weight * weight
    return excess / sqrt(norm)


def prove_cut(model: Model, recipe: Recipe, longest: float = inf) -> Step | None:
    """The cut, as `terms <= rhs`, unless it is too long. It holds under the present bounds."""
    bounds: dict[int, Step] = {}
    signs: dict[int, int] = {}
    side = ZERO
    for variable, value in recipe.zero_sum.items():
        signs[variable] = LESS if variable in recipe.from_upper else GREATER
        step = model.bound(variable, signs[variable])
        if step is None:
            return None
        bounds[variable] = step
        side -= value * step.rhs
    side /= recipe.divisor
    fraction = side % 1
    if not fraction:
        return None
    split: Terms = {}
    cut: Terms = {}
    below: list[tuple[Step, mpq]] = []
    above: list[tuple[Step, mpq]] = []
    split_side = cut_side = side - fraction
    for variable, step in bounds.items():
        sign = signs[variable]
        coefficient = sign * recipe.zero_sum[variable] / recipe.divisor
        whole = ZERO
        if model.integer[variable] and step.rhs.is_integer():
            part = coefficient % 1
            whole = coefficient - part + (1 if part > fraction else 0)
        # The distance is needed in just one of the two cases, as its remainder is signed.
        remainder = (coefficient - whole) / (1 - fraction)
        weight = whole + min(remainder, ZERO)
        if remainder:
            (above if remainder > ZERO else below).append((step, -sign * abs(remainder)))
        if whole:
            split[variable] = sign * whole
            split_side += sign * whole * step.rhs
        if weight:
            cut[variable] = sign * weight
            cut_side += sign * weight * step.rhs
    if len(terms := model.expand(cut)) > longest:
        return None
    split = model.expand(split)
    down, up = assumption(split, LESS, split_side, 0), assumption(split, GREATER, split_side + 1, 0)
    first = _combination(terms, cut_side, [(down, ONE), *below])
    second = _combination(terms, cut_side, [(up, -fraction / (1 - fraction)), *above])
    return unsplit(first, (first, down), (second, up)) if terms and split else None


def _combination(terms: Terms, rhs: mpq, parts: list[tuple[Step, mpq]]) -> Step:
    text = multiplier_text(multiplier for _, multiplier in parts)
    return Step(terms, LESS, rhs, "lin", [step for step, _ in parts], text)


def with_small_integers(model: Model, cut: Step, values: Sequence[float]) -> Step | None:
    """The cut scaled to integer coefficients, and weakened by bounds if they would be large."""
    largest = max(map(abs, cut.terms.values()))
    scale = max(common_unit(cut.terms), largest / _LARGEST_COEFFICIENT)
    terms: Terms = {}
    rhs = cut.rhs / scale
    parts = [(cut, 1 / scale)]
    for j, value in cut.terms.items():
        value /= scale
        part = value % 1
        if part:
            below, above = values[j] - model.low[j], model.high[j] - values[j]
            share = float(part)
            downwards = share * (below + 1) < (1 - share) * (above + 1)
            step = model.lower[j] if downwards else model.upper[j]
            if step is None:
                return None
            change = -part if downwards else 1 - part
            parts.append((step, change))
            rhs += change * step.rhs
            value += change
        if value:
            terms[j] = value
    if rhs.denominator > _LARGEST_COEFFICIENT:
        rhs = mpq((rhs * 1024).__ceil__(), 1024)
    step = _combination(terms, rhs, parts)
    unit = model.unit_of(terms)
    return step if unit is None else round_to_unit(step, unit)
