"""Sparse sums of exact numbers."""

from typing import Final

from gmpy2 import lcm, mpq, mpz

from referee.linear.problem import ONE, ZERO, Products, Terms

# Below this, reducing each partial sum costs less than finding a common denominator.
_LONG_DENOMINATOR: Final = mpz(2) ** 256


def value_at(terms: Terms, point: list[mpq]) -> mpq:
    total = ZERO
    for column, coefficient in terms.items():
        value = point[column]
        if value:
            total += coefficient * value
    return total


def form_at(products: Products, point: list[mpq]) -> mpq:
    """The value of a quadratic form."""
    terms = [a * point[i] * point[j] for (i, j), a in products.items() if point[i] and point[j]]
    return sum(terms, ZERO)


def slopes_at(products: Products, point: list[mpq]) -> Terms:
    """The gradient of a quadratic form, without its zeros."""
    slopes: Terms = {}
    for (i, j), value in products.items():
        if point[j]:
            slopes[i] = slopes.get(i, ZERO) + value * point[j]
        if point[i]:
            slopes[j] = slopes.get(j, ZERO) + value * point[i]
    return {j: slope for j, slope in slopes.items() if slope}


def add_multiple(total: Terms, multiplier: mpq, terms: Terms) -> None:
    """`total += multiplier * terms`, dropping the entries that cancel."""
    for column, coefficient in terms.items():
        value = multiplier if coefficient is ONE else multiplier * coefficient
        earlier = total.get(column)
        if earlier is not None:
            value += earlier
            if not value:
                del total[column]
                continue
        total[column] = value


def without_long_denominators(values: list[mpq]) -> tuple[list[mpq], mpq]:
    """The values times a positive scale, and that scale, which is `ONE` if they are unchanged.

    An LP's solution can have thousands of digits over nearly one denominator. With that taken
    out, a sum needs one long gcd at its end, and not one for each term.
    """
    denominators = {value.denominator for value in values}
    largest = max(denominators) if denominators else 1
    if largest < _LONG_DENOMINATOR:
        return values, ONE
    common = mpz(largest)
    for denominator in denominators:
        if common % denominator:
            common = lcm(common, denominator)
            if common.bit_length() > 8 * largest.bit_length():
                return values, ONE
    factors = {denominator: mpq(common // denominator) for denominator in denominators}
    return [factors[value.denominator] * value.numerator for value in values], mpq(common)
