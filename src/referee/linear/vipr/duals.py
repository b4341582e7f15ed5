"""The bound on an LP that any multipliers of its rows give, in one exact pass.

This is the `lin` rule, applied to the problem itself: a large one needs no certificate text.
"""

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.flat import Flat
from referee.linear.problem import ONE, ZERO, Terms


def least_cost(flat: Flat, duals: Terms, deadline: Deadline) -> mpq | None:
    """No point costs less. None if the multipliers, by row of `flat`, need an infinite limit."""
    starts, columns, values = flat.starts, flat.columns, flat.values
    reduced = list(flat.costs)
    total = ZERO
    for i, dual in duals.items():
        if i % 1024 == 0:
            deadline.check()
        side = flat.row_lower[i] if dual > ZERO else flat.row_upper[i]
        if side is None or i < 0:
            return None
        total += dual * side
        for k in range(starts[i], starts[i + 1]):
            value = values[k]
            reduced[columns[k]] -= dual if value is ONE else dual * value
    for j, cost in enumerate(reduced):
        if cost:
            bound = flat.lower[j] if cost > ZERO else flat.upper[j]
            if bound is None:
                return None
            if bound:
                total += cost * bound
    return total
