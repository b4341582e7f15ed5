"""Draws problems with what lies beyond rows and bounds: squares, sets, indicators and gaps."""

from itertools import combinations_with_replacement

from gmpy2 import mpq

from referee.fuzz.linear.sketch import Sketch
from referee.linear.problem import ZERO, Sos


def convex_qp(sketch: Sketch) -> None:
    """The objective is a sum of squares. With fewer of them than columns, it is flat somewhere."""
    random, problem = sketch.random, sketch.problem
    for _ in range(count := random.randint(2, 8)):
        lower = random.choice((None, 0, random.randint(-5, 2)))
        upper = random.choice((None, (lower or 0) + random.randint(1, 9)))
        sketch.add_column(lower, upper, integer=False)
    sign = -1 if problem.maximize else 1
    for _ in range(random.randint(1, count + 1)):
        terms = sketch.terms(most=3)
        for i, j in combinations_with_replacement(terms, 2):
            product = sign * terms[i] * terms[j] * (1 if i == j else 2)
            problem.products[i, j] = problem.products.get((i, j), ZERO) + product
    problem.products = {pair: value for pair, value in sorted(problem.products.items()) if value}
    _add_rows(sketch)


def special_ordered_sets(kind: int, sketch: Sketch) -> None:
    random = sketch.random
    for number in range(random.randint(1, 3)):
        members = [
            _add_boxed(sketch, random.choice((0, 0, -random.randint(1, 5))))
            for _ in range(random.randint(kind + 1, 4))
        ]
        random.shuffle(members)
        first = random.randrange(len(members))
        for member in (*members[:first], *members[first + kind :]):
            sketch.point[member] = 0
        weights = {member: mpq(place) for place, member in enumerate(members, 1)}
        sketch.problem.sos.append(Sos(f"s{number}", kind, weights))
    _add_rows(sketch)


def indicators(sketch: Sketch) -> None:
    """The planted point need not meet a row that it switches off."""
    random = sketch.random
    for _ in range(random.randint(2, 7)):
        _add_boxed(sketch, random.randint(-5, 2))
    for terms in [sketch.terms(most=3) for _ in range(random.randint(1, 4))]:
        switch, trigger = sketch.add_switch(), random.randint(0, 1)
        binds = sketch.point[switch] == trigger
        sketch.add_around(terms, equalities=0.2, slack=(0, 6) if binds else (-20, 2))
        sketch.problem.rows[-1].indicator = switch, trigger
    _add_rows(sketch)


def semi_continuous(sketch: Sketch) -> None:
    random = sketch.random
    for _ in range(random.randint(3, 9)):
        is_gapped = not sketch.point or random.random() < 0.5
        column = _add_boxed(sketch, random.randint(1, 5) if is_gapped else random.randint(-5, 2))
        sketch.problem.columns[column].semicontinuous = is_gapped
        if is_gapped and random.random() < 0.4:
            sketch.point[column] = 0
    _add_rows(sketch)


def _add_boxed(sketch: Sketch, lower: int) -> int:
    upper = max(lower, 0) + sketch.random.randint(1, 9)
    return sketch.add_column(lower, upper, integer=sketch.random.random() < 0.3)


def _add_rows(sketch: Sketch) -> None:
    for _ in range(sketch.random.randint(1, max(2, len(sketch.point) - 2))):
        sketch.add_around(sketch.terms(most=4), equalities=0.2)
