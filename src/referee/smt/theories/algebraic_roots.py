"""Isolates real roots by bisection and Descartes' rule of signs (Collins and Akritas, 1976).

FLINT's own search cannot be interrupted, and takes minutes where two roots lie close together.
"""

from fractions import Fraction
from itertools import pairwise
from typing import Any, Final

from flint import fmpz_poly

from referee.verdict import Reason, Undecided

# Bits of all the polynomials that one search may make, which take about a second.
_MOST_WORK: Final = 1 << 27
_WORK_PER_STEP: Final = 10_000
_SHIFT: Final[Any] = fmpz_poly([1, 1])

Interval = tuple[Fraction, Fraction]


def isolating_intervals(coefficients: tuple[int, ...]) -> list[Interval]:
    """An open interval around each real root, in order. No root is rational or repeated."""
    mirrored = [-each if power % 2 else each for power, each in enumerate(coefficients)]
    negative = [(-high, -low) for low, high in _positive_roots(mirrored)]
    return sorted(negative + _positive_roots(list(coefficients)))


def _positive_roots(coefficients: list[int]) -> list[Interval]:
    degree, leading = len(coefficients) - 1, coefficients[-1].bit_length()
    # Fujiwara's bound: every root is less than 2 ** scale.
    excess = [
        (each.bit_length() - leading) // (degree - power)
        for power, each in enumerate(coefficients[:-1])
    ]
    scale = max(0, *excess) + 2
    scaled: Any = fmpz_poly([each << scale * power for power, each in enumerate(coefficients)])
    found: list[Interval] = []
    work = 0
    # The roots of each polynomial between 0 and 1 stand for ours in its interval.
    pending = [(scaled, Fraction(0), Fraction(1 << scale))]
    while pending:
        polynomial, low, high = pending.pop()
        work += degree * polynomial.height_bits() + _WORK_PER_STEP
        if work > _MOST_WORK:
            raise Undecided(
                "the roots of a polynomial take too long to tell apart", Reason.UNSUPPORTED
            )
        changes = _sign_changes(fmpz_poly(polynomial.coeffs()[::-1])(_SHIFT))
        if changes == 1:
            found.append((low, high))
        elif changes:
            middle = (low + high) / 2
            left: Any = fmpz_poly(
                [each << degree - power for power, each in enumerate(polynomial.coeffs())]
            )
            pending += [(left, low, middle), (left(_SHIFT), middle, high)]
    return found


def _sign_changes(polynomial: Any) -> int:
    signs = [each > 0 for each in polynomial.coeffs() if each]
    return sum(first != second for first, second in pairwise(signs))
