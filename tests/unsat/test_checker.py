"""The checker rejects each kind of false step, and the proofs of other problems."""

import random
from functools import cache

import pytest

from referee.limits import DEFAULT_LIMITS, NEVER
from referee.smt.refutation.rules import CLAUSE_RULES, NODE_RULES
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step, fingerprint
from referee.verdict import InputError
from tests.unsat.support import THEORY_TWINS, TWINS, claim_unsat, query_of, replayed, script

RULES = [*NODE_RULES, *CLAUSE_RULES]


@cache
def certificate_of(formula):
    return claim_unsat(script(formula), search_seconds=60).artifact.text


def steps_of(formula):
    return tuple(certificate_of(formula).splitlines()[1:])


def offered(formula, steps, version=2):
    """With the right fingerprint, so that only the steps can fail."""
    header = f"referee-smt-certificate {version} query 1 {fingerprint(query_of(script(formula)))}"
    return replayed(script(formula), "\n".join([header, *steps]))


def literals(*formulas):
    text = script(") (assert ".join(formulas))
    statement = Statement(query_of(text), DEFAULT_LIMITS, NEVER)
    return statement, [statement.assertion(k + 1) for k in range(len(formulas))]


@pytest.mark.parametrize(("formula", "old", "new"), TWINS + THEORY_TWINS)
def test_no_edit_makes_a_proof_fit_a_satisfiable_problem(formula, old, new):
    twin, steps, rng = formula.replace(old, new), steps_of(formula), random.Random(formula)
    assert offered(formula, steps).outcome == "verified"
    stolen = replayed(script(twin), certificate_of(formula))
    assert "another problem" in stolen.decisive.summary
    for attempt in range(60 if len(steps) < 60 else 8):
        lines = [line.split() for line in steps]
        for _ in range(attempt % 4):
            words = rng.choice(lines)
            words[rng.randrange(len(words))] = str(rng.choice([*RULES, *range(-9, 10)]))
        assert offered(twin, map(" ".join, lines)).reason == "invalid-certificate"


@pytest.mark.parametrize("rule", ["assert", "define", "farkas", "congruence", "lrat"])
def test_a_clause_with_a_literal_negated(rule):
    seen = 0
    for formula, *_ in TWINS:
        steps = steps_of(formula)
        places = [k for k, step in enumerate(steps) if step.split()[0] == rule]
        for place in places[:3]:
            name, number, literal, *rest = steps[place].split()
            if literal != "0":
                wrong = " ".join([name, number, str(-int(literal)), *rest])
                verdict = offered(formula, [*steps[:place], wrong, *steps[place + 1 :]])
                assert verdict.reason == "invalid-certificate", wrong
                seen += 1
    assert seen


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("trust 1 0", "no such rule"),
        ("assert 1 0 1", "the rule gives"),
        ("assert 1 -1 0 2", "no such assertion"),
        ("assert 1 -1 0", "wrong length"),
        ("equal 1 0 1", "nodes so far"),
        ("bound 1 0 1 2 1", "pairs of a coefficient"),
        ("skolem 2 3", "wrong length"),
        ("assert 1 -1 0 0", "no such assertion"),
        ("define 1 -1 0 1 1", "the rule gives"),
        ("define 1 1 0 1 0", "no such clause"),
        ("define 1 1 0 1 2", "no such clause"),
        ("define 2 1 0 1 1", "has the number 1"),
        ("define 1 1 0 1 1", "without the empty clause"),
        ("lrat 1 0", "without a conflict"),
        ("lrat 1 0 1", "no earlier clause"),
        ("lrat 1 2 0", "not a Boolean node"),
        ("lrat 1 99 0", "not a Boolean node"),
        ("lrat 1", "expected a number"),
        ("lrat 1 6 0", "not a Boolean node"),
        ("congruence 1 0 1", "pairs of nodes"),
        ("congruence 1 0 0 1", "pairs of nodes"),
        ("congruence 1 0 1 6", "pairs of nodes"),
        ("equal 1 2", "wrong length"),
        ("equal 1 2 6", "nodes so far"),
        ("lrat 1 x", "only integers"),
        ("farkas 1 0", "which holds"),
        ("farkas 1 -1 0 1", "not an inequality"),
        ("congruence 1 0", "without a contradiction"),
        ("congruence 1 0 1 -1", "pairs of nodes"),
        ("equal 5 1 2", "differ in sort"),
        ("equal 1 2 3", "the rule gives"),
        ("equal 1 2 99", "nodes so far"),
        ("bound 1 0 1 1", "numeric node"),
        ("bound 1 0 1 2", "the rule gives"),
        ("skolem 2", "not a quantified"),
        ("(instance 1 0)", "no single quantifier"),
    ],
)
def test_steps_that_do_not_follow(step, cause):
    assert cause in offered("(< i j)", [step], version=1).decisive.summary


@pytest.mark.parametrize(
    ("instance", "cause"),
    [
        ("(instance 1 0.5)", "the term for n"),
        ("(instance 1 n)", "n"),
        ("(instance 1 1 2)", "one term for each"),
        ("(instance 1 (! 1 :named j2))", "cannot name"),
        ("(instance 1 1) 2", "text after"),
    ],
)
def test_instances_that_are_not_instances(instance, cause):
    assert cause in offered("(forall ((n Int)) (> (h n) 0))", [instance]).decisive.summary


@pytest.mark.parametrize(
    ("bounds", "multipliers", "follows"),
    [
        (["(< x 1)", "(>= x 1)"], [1, 1], True),
        (["(<= x 1)", "(> x 1)"], [2, 2], True),
        (["(<= x 1)", "(>= x 1)"], [1, 1], False),
        (["(< x 2)", "(> x 1)"], [1, 1], False),
        (["(< i 2)", "(> i 1)"], [1, 1], True),
        (["(< i 3)", "(> i 1)"], [1, 1], False),
        (["(<= (* 2 i) 3)", "(>= (* 2 i) 3)"], [1, 1], True),
        (["(<= (+ i x) 1.5)", "(>= (+ i x) 1.5)"], [1, 1], False),
        (["(< x 1)", "(>= x 1)"], [1, 2], False),
        (["(< x 1)", "(>= y 1)"], [1, 1], False),
        (["(< x 1)", "(< x 2)"], [1, -1], False),
        (["(< x 1)", "(< x 2)"], [0, 0], False),
        (["(< x 1)", "(>= x 1)"], [1], False),
    ],
)
def test_farkas(bounds, multipliers, follows):
    statement, atoms = literals(*bounds)
    assert accepts("farkas", statement, [-atom for atom in atoms], multipliers) == follows


@pytest.mark.parametrize(
    ("facts", "follows"),
    [
        (["(= a b)", "(P a)", "(not (P b))"], True),
        (["(= a b)", "(R a c)", "(not (R b c))"], True),
        (["(= a b)", "(= a c)", "(not (= c b))"], True),
        (["(= a b)", "(P a)", "(P b)"], False),
        (["(not (= a b))", "(P a)", "(not (P b))"], False),
        (["(= a c)", "(P a)", "(not (P b))"], False),
        (["(= a b)", "(R a c)", "(not (R c b))"], False),
        (["(= x y)", "(<= x 1)", "(not (<= y 0))"], False),
        (["(= a b)", "(and p q)", "(not (xor p q))"], False),
    ],
)
def test_congruence(facts, follows):
    statement, atoms = literals(*facts)
    clause = [-atom for atom in atoms]
    pairs = [[abs(atoms[2]), abs(atoms[1])], [abs(atoms[2]), 1]]
    assert any(accepts("congruence", statement, clause, pair) for pair in pairs) == follows


@pytest.mark.parametrize(
    ("clause", "hints", "follows"),
    [
        ([3], [1, 2], True),
        ([3], [2, 1], True),
        ([], [1, 2], False),
        ([], [1, 3], False),
        ([3], [1, 1], False),
    ],
)
def test_lrat(clause, hints, follows):
    statement, _ = literals("p", "q")
    statement.clauses = {1: frozenset([2, 3]), 2: frozenset([-2, 3]), 3: frozenset([-2, -3])}
    assert accepts("lrat", statement, clause, hints) == follows


def accepts(rule, statement, clause, witness):
    try:
        return CLAUSE_RULES[rule](statement, Step(clause, witness)) == clause
    except InvalidCertificate:
        return False


def test_a_later_version_is_refused():
    with pytest.raises(InputError, match="reads only"):
        replayed(script("p"), "referee-smt-certificate 3 query 1 0\n")
