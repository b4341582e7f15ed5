"""A printed universe is the universe. Any other may have members that the model does not name."""

import random
from itertools import product

import pytest

from tests.smt.support import model_verdict, result

SORT = "(declare-sort U 0)(declare-const a U)(declare-fun p (U) Bool)"
NAMED = "(define-fun a () U (as @a U))(define-fun p ((x U)) Bool (= x (as @a U)))"
PRINTED = "(declare-fun @a () U)" + NAMED
NOWHERE = "((as const (Array U Bool)) false)"


@pytest.mark.parametrize(
    ("formula", "unprinted", "printed"),
    [
        ("(forall ((x U)) (p x))", "verified", "verified"),
        ("(exists ((x U)) (not (p x)))", "verified", "invalid-model"),
        ("(exists ((x U) (y U) (z U)) (distinct a x y z))", "verified", "invalid-model"),
        ("(exists ((x U)) (and (p x) (distinct x a)))", "invalid-model", "invalid-model"),
        ("(forall ((x U)) (not (p x)))", "invalid-model", "invalid-model"),
        (f"(= (store {NOWHERE} a true) ((as const (Array U Bool)) true))", "verified", "verified"),
        ("(distinct (lambda ((x U)) (p x)) (lambda ((x U)) true))", "verified", "invalid-model"),
        (f"(= (store {NOWHERE} a true) {NOWHERE})", "invalid-model", "invalid-model"),
    ],
)
def test_spare_members_count_only_where_no_universe_is_printed(formula, unprinted, printed):
    assert result(f"{SORT}(assert {formula})", NAMED) == unprinted
    assert result(f"{SORT}(assert {formula})", PRINTED) == printed


def test_all_assertions_share_one_universe():
    script = f"{SORT}(assert (forall ((x U)) (p x)))(assert (exists ((x U)) (not (p x))))"
    assert model_verdict(script, NAMED).outcome != "verified"


def test_each_sort_gets_its_own_number_of_spares():
    script = f"{SORT}(declare-sort V 0)(assert (forall ((x U)) (p x)))"
    verdict = model_verdict(script + "(assert (exists ((x V) (y V)) (distinct x y)))", NAMED)
    assert verdict.outcome == "verified"
    assert "2 members of V" in str(verdict)


def formula(rng, names, depth):
    """Its text, and its truth as a function of the universe and of the variables' values."""
    if depth == 0:
        left, right = rng.choice(names), rng.choice(names)
        if rng.random() < 0.3:
            return f"(p {left})", lambda _, env: env[left] == 0
        return f"(= {left} {right})", lambda _, env: env[left] == env[right]
    kind, name = rng.choice(["not", "and", "or", "forall", "exists"]), f"x{depth}"
    if kind in ("forall", "exists"):
        (text, holds), over = (
            formula(rng, [*names, name], depth - 1),
            {"forall": all, "exists": any},
        )
        return f"({kind} (({name} U)) {text})", lambda size, env: over[kind](
            holds(size, env | {name: member}) for member in range(size)
        )
    (text, holds), (other, other_holds) = (formula(rng, names, depth - 1) for _ in range(2))
    if kind == "not":
        return f"(not {text})", lambda *at: not holds(*at)
    over = all if kind == "and" else any
    return f"({kind} {text} {other})", lambda *at: over([holds(*at), other_holds(*at)])


def test_against_every_size_of_the_universe():
    rng = random.Random(5)
    outcomes = set()
    for _, negated in product(range(100), (False, True)):
        text, holds = formula(rng, ["a"], 4)
        possible = any(holds(size, {"a": 0}) != negated for size in range(1, 6))
        text = f"(not {text})" if negated else text
        outcome = model_verdict(f"{SORT}(assert {text})", NAMED, prove=False).outcome
        assert (outcome == "verified") == possible, text
        outcomes.add(outcome)
    assert {"verified", "refuted"} <= outcomes
