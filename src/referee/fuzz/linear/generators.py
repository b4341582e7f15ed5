"""The profiles of LP and MILP problems. An LP profile draws no integer columns."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Final, NamedTuple

from referee.fuzz.linear import extensions
from referee.fuzz.linear.sketch import Sketch, small
from referee.fuzz.profile import Generated, Profile
from referee.linear.write import lp_text

# Small enough to enumerate in a few hundredths of a second.
_SMALL_BOX: Final = 20_000
_WIDE_BOUNDS: Final = (10**6, 10**7, 10**9, 2**31 - 1)


def _classic(sketch: Sketch) -> None:
    random = sketch.random
    sketch.problem.maximize = True
    columns = [
        sketch.add_column(0, None, cost=random.randint(1, 9)) for _ in range(random.randint(2, 4))
    ]
    for _ in range(random.randint(1, 4)):
        sketch.add_row({j: random.randint(1, 9) for j in columns}, None, random.randint(5, 30))


def _add_box(sketch: Sketch, most: int = 12) -> None:
    """Integer columns whose box can be enumerated."""
    random, count = sketch.random, sketch.random.randint(3, most)
    room = _SMALL_BOX >> count
    for _ in range(count):
        width = min(random.choice((1, 1, 2, 3, 5, 7)), 2 * room - 1)
        room = 2 * room // (width + 1)
        lower = random.choice((0, 0, random.randint(-5, 2)))
        sketch.add_column(lower, lower + width)


def _small_box(sketch: Sketch) -> None:
    _add_box(sketch)
    for _ in range(sketch.random.randint(2, 8)):
        sketch.add_around(sketch.terms())


def _parallel(sketch: Sketch) -> None:
    random = sketch.random
    _add_box(sketch)
    first, second = random.sample(range(len(sketch.point)), 2)
    ratio = random.choice((1, 1, -1, 2, -3))
    for _ in range(random.randint(2, 4)):
        terms = sketch.terms(most=5)
        if first in terms or second in terms:
            terms[second] = ratio * terms.setdefault(first, small(random))
        for factor in (1, *random.sample((1, -1, 2, -2, 3), random.randint(0, 2))):
            sketch.add_around({j: factor * terms[j] for j in sorted(terms)})


def _wide_coefficient(random: Random) -> int:
    return random.choice((-1, 1)) * random.randint(1, 10 ** random.randint(0, 7))


def _wide_coefficients(sketch: Sketch) -> None:
    _add_box(sketch)
    for _ in range(sketch.random.randint(2, 8)):
        sketch.add_around(sketch.terms(_wide_coefficient))


def _add_mixed(sketch: Sketch, count: int, open_sides: float = 0.0) -> None:
    random = sketch.random
    for _ in range(count):
        lower = random.randint(-5, 2)
        bounds = (0, 1) if random.random() < 0.1 else (lower, lower + random.randint(1, 7))
        low, high = (None if random.random() < open_sides else bound for bound in bounds)
        sketch.add_column(low, high, integer=random.random() < 0.6)


def _add_sparse_rows(sketch: Sketch, coefficient: Callable[[Random], int] = small) -> None:
    most = sketch.random.randint(3, 4)
    for _ in range(sketch.random.randint(2, max(3, len(sketch.point) - 1))):
        sketch.add_around(sketch.terms(coefficient, most), equalities=0.3)


def _mixed(sketch: Sketch, open_sides: float = 0.0) -> None:
    _add_mixed(sketch, sketch.random.randint(3, 12), open_sides)
    _add_sparse_rows(sketch)


def _loose(sketch: Sketch) -> None:
    """Most columns stand in one row or none, which is where presolve does the most."""
    count = sketch.random.randint(6, 12)
    _add_mixed(sketch, count)
    for _ in range(sketch.random.randint(count // 3, 2 * count // 3)):
        sketch.add_around(sketch.terms(most=3))


def _big_m(sketch: Sketch) -> None:
    random = sketch.random
    _add_mixed(sketch, random.randint(2, 9))
    count = random.randint(1, min(3, len(sketch.point)))
    for amount in random.sample(range(len(sketch.point)), count):
        switch = sketch.add_column(0, 1, cost=random.randint(1, 9))
        sketch.point[switch] |= sketch.point[amount] > 0
        sketch.add_row({amount: 1, switch: -(10 ** random.randint(5, 8))}, None, 0)
    _add_sparse_rows(sketch)


def _sometimes_scaled(random: Random) -> int:
    return small(random) * random.choice((1, 1, 10, 100, 1000))


def _add_wide(sketch: Sketch, count: int) -> None:
    random = sketch.random
    for _ in range(count):
        lower = random.randint(-5, 2)
        upper = lower + random.randint(1, 6)
        if random.random() < 0.7:
            upper = random.choice(_WIDE_BOUNDS)
            lower = -random.choice(_WIDE_BOUNDS) if random.random() < 0.4 else lower
        sketch.add_column(lower, upper, integer=random.random() < 0.7)


def _wide_bounds(sketch: Sketch) -> None:
    _add_wide(sketch, sketch.random.randint(3, 12))
    _add_sparse_rows(sketch, _sometimes_scaled)


def _wide_equations(sketch: Sketch) -> None:
    count = sketch.random.randint(5, 9)
    _add_wide(sketch, count)
    for _ in range(sketch.random.randint(count // 2, count - 1)):
        sketch.add_around(sketch.terms(_sometimes_scaled, most=4), equalities=0.6)


def _near_tie(sketch: Sketch) -> None:
    """A knapsack whose best loads differ from each other, and from its capacity, by a hair."""
    random = sketch.random
    sketch.problem.maximize = True
    unit = 10 ** random.randint(4, 7)
    weights = {}
    for _ in range(random.randint(3, 12)):
        weight = unit * random.randint(1, 5) + random.randint(0, 9)
        weights[sketch.add_column(0, 1, cost=weight + random.randint(0, 9))] = weight
    sketch.add_row(weights, None, max(0, sketch.activity(weights) + random.randint(-3, 1)))


def _negative_rhs(sketch: Sketch) -> None:
    """The origin is cut off, so that a simplex needs its phase one."""
    random = sketch.random
    for _ in range(random.randint(3, 5)):
        column = sketch.add_column(0, 6)
        sketch.point[column] = random.randint(1, 6)
    for _ in range(random.randint(2, 6)):
        terms = sketch.terms()
        if sketch.activity(terms) > 0:
            terms = {j: -value for j, value in terms.items()}
        sketch.add_row(terms, None, min(-1, sketch.activity(terms) + random.randint(0, 6)))


def _degenerate(sketch: Sketch) -> None:
    """More rows meet at the planted point than it has dimensions, and costs tie."""
    random = sketch.random
    _add_box(sketch, most=8)
    for column in sketch.problem.columns:
        column.cost //= 5
    for _ in range(len(sketch.point) + random.randint(1, 6)):
        sketch.add_around(sketch.terms(lambda r: r.choice((-2, -1, 1, 2))), slack=(0, 0))


def _infeasible(sketch: Sketch) -> None:
    """A few rows add up to a contradiction, or an equation in integers fails by parity."""
    random = sketch.random
    _add_box(sketch)
    for _ in range(random.randint(0, 3)):
        sketch.add_around(sketch.terms(), slack=(0, 6))
    if sketch.problem.has_integers() and random.random() < 0.4:
        even = {j: 2 * value for j, value in sketch.terms().items()}
        sketch.add_row(even, sketch.activity(even) + 1, sketch.activity(even) + 1)
        return
    total: Counter[int] = Counter()
    limit = 0
    for _ in range(random.randint(1, 4)):
        terms, factor = sketch.terms(most=5), random.randint(1, 3)
        upper = sketch.activity(terms) + random.randint(0, 3)
        sketch.add_row(terms, None, upper)
        total.update({j: factor * value for j, value in terms.items()})
        limit += factor * upper
    sketch.add_row({j: total[j] for j in sorted(total) if total[j]}, limit + 1, None)


def _unbounded(sketch: Sketch) -> None:
    """The planted point is feasible, and stays so along a ray that improves the objective."""
    random, problem = sketch.random, sketch.problem
    ray = [1, *(random.choice((0, 0, 1, 2, -1)) for _ in range(random.randint(2, 11)))]
    for rate in ray:
        lower, upper = (None if rate < 0 else -3), (None if rate > 0 else 9)
        sketch.add_column(lower, upper, integer=random.random() < 0.6)
    slope = sum(column.cost * rate for column, rate in zip(problem.columns, ray, strict=True))
    problem.columns[0].cost += (1 if problem.maximize else -1) * random.randint(1, 5) - slope
    for _ in range(random.randint(2, 8)):
        terms = sketch.terms(most=4)
        drift = sum(value * ray[j] for j, value in terms.items())
        if drift == 0:
            sketch.add_around(terms, equalities=0.3, slack=(0, 6))
        elif drift < 0:
            sketch.add_row(terms, None, sketch.activity(terms) + random.randint(0, 6))
        else:
            sketch.add_row(terms, sketch.activity(terms) - random.randint(0, 6), None)


class _Recipe(NamedTuple):
    name: str
    description: str
    draw: Callable[[Sketch], None]
    enumerable: bool
    weight: int = 1


# The mixed profiles weigh most, since they are where real solvers fail.
_RECIPES: Final = (
    _Recipe("classic", "2 to 4 variables, coefficients 1 to 9", _classic, True),
    _Recipe("small-box", "3 to 12 variables in a small box, small coefficients", _small_box, True),
    _Recipe("parallel", "3 to 12 variables, parallel rows and columns", _parallel, True),
    _Recipe(
        "wide-coefficients", "3 to 12 variables, coefficients 1 to 1e7", _wide_coefficients, True
    ),
    _Recipe("mixed", "3 to 12 variables, sparse rows, 30% equalities", _mixed, False, 3),
    _Recipe(
        "free",
        "3 to 12 variables, some free or one-sided, sparse rows",
        partial(_mixed, open_sides=0.25),
        False,
        4,
    ),
    _Recipe("loose", "6 to 12 variables, few rows of up to 3 terms", _loose, False, 5),
    _Recipe("big-m", "3 to 12 variables, big-M from 1e5 to 1e8", _big_m, False, 3),
    _Recipe("wide-bounds", "3 to 12 variables, bounds from 1e6 to 2^31", _wide_bounds, False, 2),
    _Recipe(
        "wide-equations", "5 to 9 variables, wide bounds, 60% equalities", _wide_equations, False, 3
    ),
    _Recipe("near-tie", "knapsacks of 3 to 12 items with nearly tied loads", _near_tie, True),
    _Recipe("negative-rhs", "3 to 5 variables, negative right-hand sides", _negative_rhs, True),
    _Recipe("degenerate", "3 to 8 variables, all rows tight at one point", _degenerate, True),
    _Recipe("infeasible", "3 to 12 variables, no feasible point", _infeasible, True),
    _Recipe("unbounded", "3 to 12 variables, a planted ray", _unbounded, False),
    # Not every solver takes these, so they are drawn only by name.
    *(
        _Recipe(name, description, draw, False, 0)
        for name, description, draw in (
            ("convex-qp", "2 to 8 variables, a convex quadratic objective", extensions.convex_qp),
            ("sos1", "1 to 3 sets of type 1", partial(extensions.special_ordered_sets, 1)),
            ("sos2", "1 to 3 sets of type 2", partial(extensions.special_ordered_sets, 2)),
            ("indicators", "2 to 7 variables, 1 to 4 indicator rows", extensions.indicators),
            ("semi-continuous", "3 to 9 variables, half with a gap", extensions.semi_continuous),
        )
    ),
)


def _build(recipe: _Recipe, integers: bool, random: Random) -> Generated:
    sketch = Sketch(random, integers)
    recipe.draw(sketch)
    return Generated(lp_text(sketch.problem))


def _profiles(integers: bool) -> dict[str, Profile]:
    return {
        r.name: Profile(r.name, r.description, partial(_build, r, integers), r.weight)
        for r in _RECIPES
    }


MILP_PROFILES: Final = _profiles(integers=True)
LP_PROFILES: Final = _profiles(integers=False)
ENUMERABLE: Final = tuple(recipe.name for recipe in _RECIPES if recipe.enumerable)
