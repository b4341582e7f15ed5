"""Quadratic forms whose truth is known by construction, or by enumeration."""

import random
from itertools import product

from gmpy2 import mpq

from referee.judge.linear.evidence import prove
from referee.limits import NEVER
from referee.linear.problem import Column, Problem, Row
from referee.linear.vipr.sums import form_at, value_at
from referee.provers.linear.squares import sum_of_squares
from tests.proofs.test_extensions import PATIENT


def test_sparse_sums_of_squares_are_found_again_though_entries_cancel():
    for seed in range(300):
        rng, products = random.Random(seed), {}
        for _ in range(rng.randint(1, 8)):
            terms = {j: rng.choice([-2, -1, 1, 2]) for j in rng.sample(range(10), 4)}
            for i, j in product(terms, repeat=2):
                pair = min(i, j), max(i, j)
                products[pair] = products.get(pair, mpq(0)) + terms[i] * terms[j]
        squares, raised = sum_of_squares(products, lambda _: False, NEVER)
        point = [mpq(rng.randint(-99, 99)) for _ in range(10)]
        total = sum(weight * value_at(terms, point) ** 2 for weight, terms in squares)
        assert not raised and total == form_at(products, point)


def test_the_best_choice_of_a_few_binaries_is_found_without_convexity():
    size, found = 8, 0
    choices = [list(map(mpq, bits)) for bits in product((0, 1), repeat=size) if sum(bits) <= 4]
    for seed in range(10):
        rng = random.Random(seed)
        columns = [Column(f"x{j}", upper=mpq(1), integer=True) for j in range(size)]
        problem = Problem(columns, [Row("few", dict.fromkeys(range(size), mpq(1)), None, mpq(4))])
        pairs = [(i, j) for j in range(size) for i in range(j + 1)]
        problem.products = {pair: mpq(rng.randint(-18, 18)) for pair in pairs}
        best = min(form_at(problem.products, choice) for choice in choices)
        found += prove(problem, PATIENT, lambda _: float("inf")).facts.value == best
    assert found == 10
