"""A printed objective must be the model's value, and a better model refutes an optimum."""

import itertools
import random

import pytest

import referee
from tests.replies.support import outcomes, printed_by

X = "(declare-const x Int)(declare-const r Real)(assert (< x 10))(assert (< 0 r 3))"
ALL = "model objective optimal"


def model(x):
    return f"sat ((define-fun x () Int {x}) (define-fun r () Real 1.0))"


@pytest.mark.parametrize(
    ("goal", "x", "printed", "expected"),
    [
        ("(maximize x)", 9, "(x 9)", ALL),
        ("(maximize x)", 3, "(x 3)", ALL + ":better-model"),
        ("(maximize x)", 3, "(x 9)", "model objective:wrong-objective"),
        ("(maximize x)", 10, "(x 10)", "model:invalid-model"),
        ("(maximize x)", 3, "(x oo)", "model objective:wrong-objective"),
        ("(minimize x)", 3, "(x (* (- 1) oo))", "model -objective -optimal"),
        ("(maximize x)", 3, "(x (interval 3 oo))", "model -objective -optimal"),
        ("(maximize x :signed)", 3, "(x 3)", "model -objective -optimal"),
        ("(maximize x)", 9, None, "model optimal"),
        ("(maximize x)", 3, None, "model optimal:better-model"),
        ("(minimize x)", 3, None, "model -optimal"),
        ("(maximize r)", 3, None, "model -optimal"),
        ("(maximize r)", 3, "(r (+ 3.0 (* (- 1.0) epsilon)))", "model optimal -objective"),
        ("(minimize r)", 3, "(r (+ 1.0 epsilon))", "model optimal:better-model -objective"),
        ("(maximize r)", 3, "(r (- 4.0 epsilon))", "model objective:wrong-objective"),
        ("(push)(maximize x)(pop)", 3, None, "model"),
        ("(assert-soft (> x 5) :weight 2)(assert-soft (< x 5))", 6, "( 1)", ALL),
        ("(assert-soft (> x 5) :weight 2)(assert-soft (< x 5))", 3, "( 2)", ALL + ":better-model"),
    ],
)
def test_one_objective(goal, x, printed, expected):
    objectives = "" if printed is None else f"(objectives {printed})"
    assert outcomes(f"{X}{goal}(check-sat)", model(x) + objectives) == expected


def test_without_a_model_the_value_must_be_reached():
    script = X + "(maximize x)(check-sat)(get-objectives)"
    bare = "model:no-evidence objective"
    assert outcomes(script, "sat (objectives (x 9))") == bare + " optimal"
    assert outcomes(script, "sat (objectives (x 10))") == bare + ":wrong-objective"


def test_a_solver_that_refuses_an_objective_claims_no_optimum():
    assert outcomes(X + "(maximize x)(check-sat)", "unsupported\n" + model(3)) == "model -optimal"


def test_what_solve_prints_claims_no_optimum(tmp_path):
    (path := tmp_path / "problem.smt2").write_text(X + "(maximize x)(check-sat)", encoding="utf-8")
    assert outcomes(path.read_text("utf-8"), str(referee.solve(path))) == "model -optimal"


def test_without_proofs_only_the_value_is_judged():
    script, answer = X + "(maximize x)(check-sat)", model(3) + "(objectives (x 3))"
    assert outcomes(script, answer, prove=False) == "model objective -optimal"


def test_only_a_repeated_unsat_ends_a_front():
    script = X + "(set-option :opt.priority pareto)(maximize x)(maximize (* 2 x))(check-sat)"
    assert outcomes(script, "unsat") == "unsat:model-exists"
    assert outcomes(script + "(check-sat)", model(9) + "unsat") == "model optimal unsat:no-claim"


@pytest.mark.parametrize("priority", ["lex", "pareto"])
def test_a_point_is_verified_exactly_when_none_is_better(priority):
    generator, seen = random.Random(priority), set()
    points = [(a, b) for a, b in itertools.product(range(4), repeat=2) if 2 <= a + b <= 4]
    for _ in range(25):
        a, b = generator.choice(points)
        signs = [generator.choice([1, -1]) for _ in "ab"]
        first, second = (("minimize", "maximize")[sign > 0] for sign in signs)
        script = f"""(set-option :opt.priority {priority})(declare-const a Int)
        (declare-const b (_ BitVec 2))(assert (<= 0 a 3))
        (assert (<= 2 (+ a (ite (= b #b00) 0 (ite (= b #b01) 1 (ite (= b #b10) 2 3)))) 4))
        ({first} a)({second} b)(check-sat)"""
        gains = [((c - a) * signs[0], (d - b) * signs[1]) for c, d in points]
        is_beaten = any(g > (0, 0) and (priority == "lex" or min(g) >= 0) for g in gains)
        answer = f"sat ((a {a}) (b (_ bv{b} 2))) (objectives (a {a}) (b {b}))"
        assert outcomes(script, answer) == ALL + ":better-model" * is_beaten
        seen.add(is_beaten)
    assert seen == {True, False}


ASK = "(check-sat)(get-objectives)(get-model)"


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("(maximize (+ x 1))(minimize r)" + ASK, "model optimal -objective"),
        ("(minimize x)(maximize r)" + ASK, "model -objective -optimal"),
        ("(declare-const b (_ BitVec 8))(assert (bvult b #xf0))(maximize b)" + ASK, ALL),
        (
            "(assert-soft (> x 20) :weight 3)(assert-soft (> r 1) :weight 2.5 :id g)(maximize x)"
            "(assert-soft (< r 1) :id g)(assert-soft (> x 30) :weight -2)" + ASK,
            ALL,
        ),
        (
            "(set-option :opt.priority box)(assert (> x 0))(maximize x)(minimize x)" + ASK * 3,
            f"{ALL} {ALL} unsat:no-claim",
        ),
        (
            "(set-option :opt.priority pareto)(assert (< 0 x 3))(maximize x)(minimize x)" + ASK * 3,
            f"{ALL} {ALL} unsat:no-claim",
        ),
    ],
)
def test_z3(commands, expected):
    assert outcomes(X + commands, printed_by("z3", X + commands)) == expected


def test_the_value_of_another_term_is_not_taken_for_the_objective():
    script = """(declare-const x Int)(declare-const y Int)(define-fun gain () Int x)
    (assert (< x 5))(maximize gain)(check-sat)(get-objectives)(get-model)"""
    answer = "sat (objectives ({} 4)) ((define-fun x () Int 4) (define-fun y () Int 0))"
    assert outcomes(script, answer.format("x")) == "model objective optimal"
    assert outcomes(script, answer.format("y")) == "model -objective -optimal"
