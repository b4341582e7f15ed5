"""Proofs for conditions and convex quadratic objectives, against looping over every case."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest
from gmpy2 import mpq

from referee.judge.linear.answer import judge_parsed
from referee.judge.linear.evidence import prove
from referee.judge.linear.replay import replay
from referee.judge.options import Options
from referee.linear.answer import Answer, Status, Vector
from referee.linear.problem import Column, Problem, Row, Sos
from referee.provers.linear import quadratic, relaxation
from referee.source import Source
from tests.linear.support import check, lp, problem_of
from tests.proofs.support import holds

PATIENT = Options(search_seconds=120)


@pytest.fixture(params=["exact", "guided"])
def engine(request, monkeypatch):
    """Small problems are solved without HiGHS, unless this makes them count as large."""
    if request.param == "guided":
        monkeypatch.setattr(relaxation, "_TINY", -1)
        monkeypatch.setattr(quadratic, "TINY", -1)


def convex_products(rng, size, rank, sign):
    products = {}
    for _ in range(rank):
        form = [rng.randint(-3, 3) for _ in range(size)]
        for i, j in product(range(size), repeat=2):
            key = min(i, j), max(i, j)
            products[key] = products.get(key, 0) + mpq(sign * form[i] * form[j], 2)
    return {key: value for key, value in products.items() if value}


def random_rows(rng, size, count):
    for i in range(count):
        terms = {
            j: mpq(rng.randint(-6, 6), 2) for j in rng.sample(range(size), rng.randint(1, size))
        }
        side = mpq(rng.randint(-4, 4))
        sides = rng.choice([(side, None), (None, side), (side, side + 3), (side, side)])
        yield Row(f"r{i}", terms, *sides)


def integer_problem(seed):
    """With any mix of products, sets, indicators and semi-continuous columns."""
    rng = random.Random(seed)
    size = rng.randint(3, 4)
    columns = [Column("z", mpq(0), mpq(1), mpq(rng.randint(-5, 5)), True)]
    for j in range(1, size):
        lower = mpq(rng.randint(-3, 2))
        cost, is_semi = mpq(rng.randint(-9, 9)), rng.random() < 0.3
        columns.append(Column(f"v{j}", lower, lower + rng.randint(1, 3), cost, True, is_semi))
    problem = Problem(columns, list(random_rows(rng, size, 3)), rng.random() < 0.5, mpq(7))
    for row in problem.rows[1:]:
        row.indicator = (0, rng.randint(0, 1)) if rng.random() < 0.7 else None
    if rng.random() < 0.6:
        weights = dict(zip(range(size), map(mpq, rng.sample(range(9), size)), strict=True))
        problem.sos.append(Sos("s", rng.randint(1, 2), weights))
    problem.products = convex_products(rng, size, rng.randint(0, 3), 1 - 2 * problem.maximize)
    return problem


def value_of(problem, point):
    linear = sum(column.cost * x for column, x in zip(problem.columns, point, strict=True))
    curved = sum(a * point[i] * point[j] for (i, j), a in problem.products.items())
    return problem.constant + linear + curved


def is_allowed(problem, point):
    for sos in problem.sos:
        used = [k for k, j in enumerate(sorted(sos.weights, key=sos.weights.get)) if point[j]]
        if used and used[-1] - used[0] >= sos.kind:
            return False
    rows = [
        r for r in problem.rows if r.indicator is None or point[r.indicator[0]] == r.indicator[1]
    ]
    return all(holds(row, point) for row in rows)


def ranked(problem, points):
    found = {(value_of(problem, p), p) for p in points if is_allowed(problem, p)}
    return sorted(found, reverse=problem.maximize)


def integer_points(problem):
    ranges = [
        {*range(int(c.lower), int(c.upper) + 1), *[0] * c.semicontinuous} for c in problem.columns
    ]
    return ranked(problem, product(*ranges))


def continuous_problem(seed):
    rng = random.Random(seed)
    size = rng.randint(2, 3)
    columns = [
        Column(f"v{j}", mpq(rng.randint(-3, 0)), mpq(rng.randint(1, 4)), mpq(rng.randint(-9, 9)))
        for j in range(size)
    ]
    problem = Problem(columns, list(random_rows(rng, size, 2)), rng.random() < 0.5)
    problem.products = convex_products(rng, size, rng.randint(1, 3), 1 - 2 * problem.maximize)
    return problem


def solved(matrix):
    """By Gauss and Jordan; None if it is singular."""
    for k in range(len(matrix)):
        place = next((i for i in range(k, len(matrix)) if matrix[i][k]), None)
        if place is None:
            return None
        matrix[k], matrix[place] = matrix[place], matrix[k]
        pivot = [value / matrix[k][k] for value in matrix[k]]
        matrix = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in matrix]
        matrix[k] = pivot
    return [row[-1] for row in matrix]


def stationary_points(problem):
    """Those of every face. The optimum is among them."""
    size = len(problem.columns)
    limits = [Row("", {j: mpq(1)}, c.lower, c.upper) for j, c in enumerate(problem.columns)]
    planes = [
        ([row.terms.get(j, mpq(0)) for j in range(size)], side)
        for row in limits + problem.rows
        for side in {row.lower, row.upper} - {None}
    ]
    hessian = [
        [problem.products.get((min(i, j), max(i, j)), mpq(0)) * (1 + (i == j)) for j in range(size)]
        for i in range(size)
    ]
    points = []
    for face in (face for count in range(size + 1) for face in combinations(planes, count)):
        top = [
            [*hessian[j], *(a[j] for a, _ in face), -problem.columns[j].cost] for j in range(size)
        ]
        point = solved(top + [[*a, *[mpq(0)] * len(face), side] for a, side in face])
        if point is not None and all(holds(row, point) for row in limits):
            points.append(tuple(point[:size]))
    return ranked(problem, points)


def outcome(problem, point, options=PATIENT):
    answer = Answer(Status.OPTIMAL, Vector.exact([mpq(x) for x in point]))
    return judge_parsed(problem, answer, options).outcome


@pytest.mark.parametrize(
    ("make", "loop", "count"),
    [(integer_problem, integer_points, 60), (continuous_problem, stationary_points, 25)],
)
def test_optima_and_verdicts_are_those_of_looping(engine, make, loop, count):
    seen = set()
    for seed in range(count):
        problem = make(seed)
        points, proof = loop(problem), prove(problem, PATIENT)
        seen.add(proof.status)
        assert proof.status is (Status.OPTIMAL if points else Status.INFEASIBLE), seed
        assert replay(problem, Source("saved", proof.certificate.text)).outcome == "verified"
        if points:
            best = points[0][0]
            assert proof.facts.bound == best, seed
            assert outcome(problem, points[0][1]) == "verified", seed
            for _, point in [entry for entry in points if abs(entry[0] - best) > 0.05][:1]:
                assert outcome(problem, point) == "refuted", seed
    assert seen == {Status.OPTIMAL, Status.INFEASIBLE}


FREE = "Bounds\n x free\n y free"
SOS1 = "SOS\n s: S1:: x:1 y:2"


@pytest.mark.parametrize(
    ("text", "optimum"),
    [
        (lp("r: x - y <= 0\n q: y - x <= 1", SOS1, "- x - y"), -1),
        (lp("r: x - y <= 1", SOS1, "- x - y"), "unbounded"),
        (lp("r: x >= 1\n q: y >= 1", SOS1), "infeasible"),
        (lp("r: x + y >= 1", "Bounds\n 3 <= x <= 9\nSemi-continuous\n x", "x + 5 y"), 3),
        (lp("r: y = 1 -> x <= 5\n q: y = 0 -> x <= 2", "Binary\n y", "- x + y"), -4),
        (lp("r: y = 1 -> x <= 5", "Binary\n y", "- x - y"), "unbounded"),
        (lp("r: x + y >= 1", FREE, "[ 2 x^2 + 4 y^2 ] / 2"), Fraction(2, 3)),
        (lp("r: x + y >= 1", FREE, "- 1000000 x + [ 2 x^2 ] / 2"), -250_000_000_000),
        (lp("r: x + y >= 1", FREE, "- x + [ 2 x^2 - 4 x * y + 2 y^2 ] / 2"), "unbounded"),
        (lp("r: x + y >= 1", f"{FREE}\nGeneral\n x y", "- x + [ 6 x^2 + 2 y^2 ] / 2"), 1),
    ],
)
def test_columns_without_bounds(engine, text, optimum):
    proof = prove(problem_of(text), PATIENT)
    assert (proof.facts.value if proof.status == "optimal" else proof.status) == optimum


SADDLE = lp("r: x + y <= 2", "Bounds\n x <= 2\n y <= 2", "[ - 2 x * y ] / 2")


def test_an_objective_that_is_not_convex_is_refuted_but_never_verified():
    assert check(SADDLE, "status: optimal\nx 0\ny 0\n").reason == "better-point"
    assert check(SADDLE, "status: optimal\nx 1\ny 1\n").reason == "not-convex"
    assert check(SADDLE, "status: infeasible\n").reason == "feasible-point"
    assert check(SADDLE.replace("<= 2", "<= -1", 1), "status: infeasible\n").reason is None


def portfolio(assets, days):
    """Fewer days than assets make the covariance singular, and its rounding makes it indefinite."""
    rng = random.Random(assets)
    returns = [[rng.gauss(0, 1) for _ in range(days)] for _ in range(assets)]
    budget = Row("budget", dict.fromkeys(range(assets), mpq(1)), mpq(1), mpq(1))
    problem = Problem([Column(f"w{j}", cost=mpq(j, 100)) for j in range(assets)], [budget])
    for i, j in product(range(assets), repeat=2):
        covariance = sum(a * b for a, b in zip(returns[i], returns[j], strict=True)) / days
        problem.products[min(i, j), max(i, j)] = mpq(repr(covariance)) * (1 + (i != j))
    return problem


def test_a_dense_covariance_is_solved_exactly():
    proof = prove(portfolio(45, 90), PATIENT)
    assert proof.status is Status.OPTIMAL and not proof.facts.raised


def test_a_rounded_singular_covariance_is_convex_to_its_rounding():
    problem = portfolio(20, 5)
    assert prove(problem, PATIENT).unfinished()[0] == "not-convex"
    proof = prove(
        problem, PATIENT, lambda best: float("inf") if best is None else best - mpq(1, 10**6)
    )
    replayed = replay(problem, Source("saved", proof.certificate.text))
    assert "to the rounding of the data" in replayed.headline
    assert outcome(problem, proof.facts.point) == "verified"
    assert outcome(problem, proof.facts.point, PATIENT._replace(tolerance="0")) != "verified"
    assert outcome(problem, [mpq(1, 20)] * 20) == "refuted"


@pytest.mark.parametrize("maximize", [False, True])
def test_the_best_two_assets_are_those_of_trying_every_pair(maximize):
    problem, sign = portfolio(9, 60), -1 if maximize else 1
    problem.maximize = maximize
    problem.products = {pair: sign * value for pair, value in problem.products.items()}
    for column in problem.columns:
        column.cost *= sign
    pairs = [
        stationary_points(boxed(problem.with_columns(list(p)))) for p in combinations(range(9), 2)
    ]
    optimum = sign * min(sign * points[0][0] for points in pairs)
    for j in range(9):
        binary = problem.add_column(Column(f"z{j}", upper=mpq(1), integer=True))
        problem.rows.append(Row(f"link{j}", {j: mpq(1), binary: mpq(-1)}, None, mpq(0)))
    problem.rows.append(Row("few", dict.fromkeys(range(9, 18), mpq(1)), None, mpq(2)))
    proof = prove(problem, PATIENT)
    assert proof.facts.bound == proof.facts.value == optimum
    assert "{ bent " in proof.certificate.text


def boxed(problem):
    for column in problem.columns:
        column.upper = mpq(1)
    return problem
