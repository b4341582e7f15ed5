"""The patterns for plain statements read what the general reader does."""

import random

from referee.linear.formats.lp_tokens import Tokens
from referee.verdict import InputError
from tests.linear.support import problem_of

NAMES = ["x0", "x1", "y(1_2)", "z[3,a]", "e1", "E", "inf1", "free", "st", "w.1"]
NUMBERS = ["", "", "1 ", "1.0 ", "0 ", "2.5 ", "1e-12 ", "0.0000000001 ", "3e2 ", "1/3 ", "2"]
LIMITS = ["4", "-0.5", "+3", "1e+30", "0", "7", "+inf"]


def random_text(rng):
    def terms(count):
        gaps = [rng.choice(["\n", " ", "\n\n "]) for _ in range(count)]
        signs = ["+", "-", "+ ", "- "]
        return "".join(
            g + rng.choice(signs) + rng.choice(NUMBERS) + rng.choice(NAMES) for g in gaps
        )

    def row(i):
        first = rng.choice(["", "", " x1", " 2 E", " x0 = 1 ->"])
        relation = rng.choice(["\n<= ", " <= ", " >= ", "\n= ", " =< "])
        return f"r{i}:{first}{terms(rng.randint(1, 3))}{relation}{rng.choice(LIMITS[:-1])}\n"

    rows = "".join(row(i) + rng.choice(["", "\n"]) for i in range(5))
    bounds = [f"{rng.choice(['-inf', '0'])} <= {n} <= {rng.choice(LIMITS)}\n" for n in NAMES[:6]]
    return f"min\nobj:{terms(6)}\ns.t.\n{rows}bounds\n{''.join(rng.choices(bounds, k=4))}end\n"


def reading(text):
    try:
        problem = problem_of(text)
    except InputError as error:
        return error.args[-1:]
    columns = [(c.name, c.cost, c.lower, c.upper, c.line) for c in problem.columns]
    rows = [(r.name, r.terms, r.lower, r.upper, r.indicator, r.line) for r in problem.rows]
    return columns, rows, problem.constant, problem.corners


def test_the_patterns_change_no_reading(monkeypatch):
    texts = [random_text(random.Random(seed)) for seed in range(200)]
    fast = [reading(text) for text in texts]
    monkeypatch.setattr(Tokens, "matches", lambda self, pattern: iter(()))
    assert [reading(text) for text in texts] == fast
    assert sum(len(found) > 1 for found in fast) > 30
