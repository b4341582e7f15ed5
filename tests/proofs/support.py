"""Tiny integer programs whose optimum plain looping finds."""

import random
from itertools import product

from gmpy2 import mpq

from referee.judge.linear.solve import solve_problem
from referee.judge.options import Options
from referee.linear.problem import Column, Problem, Row


def tiny_problem(seed):
    rng = random.Random(seed)
    columns = [
        Column(f"v{j}", mpq(rng.randint(-3, 0)), mpq(rng.randint(1, 4)), mpq(cost), True)
        for j, cost in enumerate(rng.sample(range(-9, 10), rng.randint(2, 4)))
    ]
    rows = []
    for i in range(rng.randint(1, 4)):
        terms = {j: mpq(rng.choice((-1, 1)) * rng.randint(1, 19), 2) for j in range(len(columns))}
        side = mpq(rng.randint(-15, 15))
        sides = rng.choice([(side, None), (None, side), (side, side + 3), (side, side)])
        rows.append(Row(f"r{i}", terms, *sides))
    return Problem(columns, rows, maximize=rng.random() < 0.5)


def feasible_points(problem):
    """Each with its value, the best first."""
    found = []
    for point in product(*(range(int(c.lower), int(c.upper) + 1) for c in problem.columns)):
        if all(holds(row, point) for row in problem.rows):
            value = sum(c.cost * x for c, x in zip(problem.columns, point, strict=True))
            found.append((value, point))
    return sorted(found, reverse=problem.maximize)


def holds(row, point):
    value = sum(a * point[j] for j, a in row.terms.items())
    return (row.lower is None or row.lower <= value) and (row.upper is None or value <= row.upper)


def optimum(problem):
    points = feasible_points(problem)
    return points[0][0] if points else None


def solve(problem, seconds=60):
    return solve_problem(problem, Options(search_seconds=seconds))


def point_text(problem, point):
    lines = [f"{column.name} {x}" for column, x in zip(problem.columns, point, strict=True)]
    return "\n".join(["status: optimal", *lines, ""])
