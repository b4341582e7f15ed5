"""Small random problems, and HiGHS as a judge that shares no code with the explanations."""

import random
from fractions import Fraction
from math import inf

import numpy as np
from gmpy2 import mpq
from scipy.optimize import Bounds, LinearConstraint, milp

import referee
from referee.linear.problem import Column, Problem, Row
from tests.linear.support import problem_of


def explained(text, answer=None, **keywords):
    return referee.explain(problem_of(text), answer, time_limit=120, **keywords)


def part(explanation, kind):
    return explanation.to_json()["parts"][kind]


def number(text):
    return float(text) if "inf" in text else Fraction(text)


def random_problem(seed, integers=False):
    rng = random.Random(seed)
    size = rng.randint(2, 5)
    columns = [
        Column(
            f"x{j}",
            mpq(rng.choice([0, 0, -2, 1])),
            rng.choice([mpq(3), mpq(6), None]),
            mpq(rng.randint(-5, 5)),
            integers and rng.random() < 0.7,
        )
        for j in range(size)
    ]
    rows = []
    for i in range(rng.randint(2, 6)):
        chosen = rng.sample(range(size), rng.randint(1, min(size, 3)))
        terms = {j: mpq(rng.choice([-3, -2, -1, 1, 2, 2, 4])) for j in chosen}
        side = mpq(rng.randint(-3, 9))
        sides = rng.choice(
            [(side, None), (None, side), (None, side), (side, side + 1), (side, side)]
        )
        rows.append(Row(f"r{i}", terms, *sides))
    return Problem(columns, rows, maximize=rng.random() < 0.5)


def named(problem, name):
    return next(item for item in (*problem.columns, *problem.rows) if item.name == name)


def highs_value(problem, costs=True):
    """The optimum in floating point, None if there is no point, or an infinity."""
    columns, sign = problem.columns, -1 if problem.maximize else 1
    matrix = np.zeros((len(problem.rows), len(columns)))
    for i, row in enumerate(problem.rows):
        for j, value in row.terms.items():
            matrix[i, j] = value
    result = milp(
        [sign * float(c.cost) * costs for c in columns],
        constraints=LinearConstraint(matrix, *_sides(problem.rows)),
        bounds=Bounds(*_sides(columns)),
        integrality=[c.integer for c in columns],
        options={"mip_rel_gap": 0},
    )
    if result.status == 0:
        return sign * result.fun
    return -sign * inf if costs and highs_value(problem, False) is not None else None


def is_feasible(problem):
    return highs_value(problem, costs=False) is not None


def _sides(items):
    return (
        [-inf if item.lower is None else float(item.lower) for item in items],
        [inf if item.upper is None else float(item.upper) for item in items],
    )
