"""Quantified models and open values: certificates verify, and only evaluation's word refutes."""

import random
import re
from pathlib import Path

import pytest

import referee
from referee.judge.smt import search
from referee.judge.smt.evidence import Satisfied
from tests.replies.support import outcomes, printed_by
from tests.smt.support import LIST, model_verdict, result, verdict_of
from tests.support import CORPUS, ROOT, corpus_rows, needs_corpus

F = "(declare-fun f (Int) Int)"
POSITIVE = F + "(assert (forall ((n Int)) (> (f n) 0)))"
U = "(declare-sort U 0)(declare-fun g (U Int) Int)"
TWO = "(declare-fun U!val!0 () U)(declare-fun U!val!1 () U)"
G = "(define-fun g ((u U) (n Int)) Int (ite (= u U!val!1) (- n) n))"
ARRAYS = "(declare-const a (Array Int Int))(declare-const b (Array Int Int))(assert (= a b))"
FALSE, PARTIAL = "invalid-model", "partial-model"


def f_is(body):
    return f"(define-fun f ((n Int)) Int {body})"


def lambdas(first, second):
    pairs = (("a", first), ("b", second))
    return "".join(f"(define-fun {a} () (Array Int Int) (lambda ((i Int)) {b}))" for a, b in pairs)


@pytest.mark.parametrize(
    ("script", "model", "expected"),
    [
        (POSITIVE, f_is("(+ 1 (abs n))"), "verified"),
        (POSITIVE, f_is("(abs n)"), FALSE),
        (POSITIVE, "", PARTIAL),
        (F + "(assert (exists ((n Int)) (= (f n) 14)))", f_is("(* 7 n)"), "verified"),
        (F + "(assert (exists ((n Int)) (= (f n) 15)))", f_is("(* 7 n)"), FALSE),
        (F + "(assert (exists ((n Int)) (= (f n) 15)))", "", PARTIAL),
        (F + "(assert (forall ((n Int)) (>= (abs (f n)) (f n))))", "", "verified"),
        (
            F + "(assert (exists ((n Int)) (forall ((m Int)) (<= (f n) (f m)))))",
            f_is("3"),
            "verified",
        ),
        (
            F + "(assert (= 1 (ite (forall ((n Int)) (> (f n) n)) 1 2)))",
            f_is("(+ n 1)"),
            "verified",
        ),
        (F + "(assert (= 1 (ite (forall ((n Int)) (> (f n) n)) 1 2)))", f_is("5"), FALSE),
        (
            "(define-fun even ((n Int)) Bool (exists ((k Int)) (= n (* 2 k))))"
            "(declare-const x Int)(assert (and (even x) (not (even (+ x 1)))))",
            "(define-fun x () Int 8)",
            "verified",
        ),
        (U + "(assert (forall ((u U) (n Int)) (= (abs (g u n)) (abs n))))", TWO + G, "verified"),
        (U + "(assert (forall ((u U) (n Int)) (= (g u n) n)))", TWO + G, FALSE),
        (U + "(assert (exists ((u U) (v U) (w U) (n Int)) (distinct u v w)))", TWO + G, FALSE),
        (U + "(assert (exists ((u U) (v U) (w U) (n Int)) (distinct u v w)))", G, "verified"),
        (ARRAYS, lambdas("(+ i i)", "(* 2 i)"), "verified"),
        (ARRAYS, lambdas("(+ i i)", "(abs (* 2 i))"), FALSE),
        (
            "(assert (forall ((n Int)) (= (div n 0) 4)))",
            "(define-fun div0 ((a Int) (b Int)) Int 4)",
            "verified",
        ),
        (
            "(assert (forall ((n Int)) (= (div n 0) 4)))",
            "(define-fun div0 ((a Int) (b Int)) Int (ite (= a 7) 5 4))",
            FALSE,
        ),
        ("(assert (forall ((n Int)) (= (div n 0) 4)))", "", PARTIAL),
    ],
)
def test_quantifiers(script, model, expected):
    assert result(script, model, search_seconds=120) == expected


@pytest.mark.parametrize(
    ("assertions", "model", "expected"),
    [
        ("(= (div 8 0) 3)", "", "verified"),
        ("(= (div 8 0) 3) (= (div (+ 4 4) 0) 4)", "", FALSE),
        ("(> (div 8 0) (mod 8 0) (div 9 0))", "", "verified"),
        ("(= (div (div 8 0) 0) 3) (> (div 8 0) 8)", "", "verified"),
        ("(< 0 (div 8 0) 1)", "", FALSE),
        ("(= (head nil) 3)", "", "verified"),
        ("(forall ((n Int)) (> (abs n) (div 8 0)))", "", "verified"),
        ("(= (div 8 0) x)", "", PARTIAL),
        ("(= (div 8 0) 3) (or (> x 0) (< x 1))", "", "verified"),
        ("(> x 0) (< x 1)", "", FALSE),
        ("(= (div 1 0) 1)", "(define-fun div ((a Int) (b Int)) Int (+ 1 (div a b)))", PARTIAL),
        ("(= (div 1 0) 1)", "(define-fun div ((a Int) (b Int)) Int (div a b))", "verified"),
    ],
)
def test_open_values(assertions, model, expected):
    script = f"{LIST}(declare-const x Int)(assert (and {assertions}))"
    assert result(script, model, search_seconds=120) == expected


def test_choices_are_listed_and_need_a_search():
    script = "(assert (= (div 8 0) 3))"
    assert model_verdict(script).claims[0].facts["chosen"] == {"(div 8 0)": "3"}
    assert result(script, prove=False) == PARTIAL
    assert result(POSITIVE, f_is("1"), prove=False) == "unsupported"


def test_a_counterexample_is_shown_for_the_first_false_assertion():
    script = POSITIVE + "\n(assert (forall ((n Int)) (= (f n) 1)))"
    facts = model_verdict(script, f_is("(ite (= n 4321) 0 1)")).claims[0].facts
    assert facts["values"] == {"n": "4321"}
    assert [each["line"] for each in facts["false_assertions"]] == [1, 2]


@pytest.mark.parametrize(
    ("script", "model"),
    [
        (POSITIVE, f_is("(+ 1 (abs n))")),
        (F + "(assert (exists ((n Int)) (= (f n) 15)))", f_is("(* 7 n)")),
        ("(assert (< 0 (div 8 0) 1))", ""),
    ],
)
def test_a_prover_that_lies_decides_nothing(monkeypatch, script, model):
    lie = Satisfied("((define-fun goal!1 () Int 5))", "liar", None)
    monkeypatch.setattr(search, "settle", lambda query, options: lie)
    assert model_verdict(script, model).outcome == "undecided"


def random_formula(generator, names, depth):
    """The text of a formula whose variables run from 0 to 3, and the same in Python."""
    if depth == 0:
        a, b, k = generator.choice(names), generator.choice(names), generator.randint(0, 3)
        return f"(<= (f {a}) (+ {b} {k}))", f"f({a}) <= {b} + {k}"
    kind = generator.choice(["forall", "exists", "or", "not"])
    if kind in ("or", "not"):
        (a, c), (b, d) = (random_formula(generator, names, depth - 1) for _ in range(2))
        return (
            (f"(or {a} {b})", f"(({c}) or ({d}))") if kind == "or" else (f"(not {a})", f"not ({c})")
        )
    name = f"v{depth}"
    # Only the outermost variable is open to a prover, so the test needs no other solver.
    text, code = random_formula(generator, [name, name, "2"], depth - 1)
    link, function = ("=>", "all") if kind == "forall" else ("and", "any")
    text = f"({kind} (({name} Int)) ({link} (<= 0 {name} 3) {text}))"
    return text, f"{function}(({code}) for {name} in range(4))"


def test_a_model_is_verified_exactly_when_enumeration_agrees():
    generator, seen = random.Random(5), set()
    for _ in range(60):
        text, code = random_formula(generator, ["1", "3"], 3)
        table = [generator.randint(0, 6) for _ in range(4)]
        body = "(ite (< n 2) (ite (= n 0) {} {}) (ite (= n 2) {} {}))".format(*table)
        seen.add(truth := eval(code, {"f": table.__getitem__}))
        expected = "verified" if truth else FALSE
        assert result(f"{F}(assert {text})", f_is(body), search_seconds=120) == expected, text
    assert seen == {True, False}


HORN = """(set-logic HORN)(declare-fun inv (Int Int) Bool)(assert (inv 0 0))
(assert (forall ((i Int) (s Int)) (=> (and (inv i s) (< i 50)) (inv (+ i 1) (+ s 2)))))
(assert (forall ((i Int) (s Int)) (=> (and (inv i s) (< s i)) false)))(check-sat)(get-model)"""


def test_the_invariant_of_a_horn_solver():
    assert outcomes(HORN, printed_by("z3", HORN)) == "model"
    too_strong = "sat ((define-fun inv ((i Int) (s Int)) Bool (= i s)))"
    assert outcomes(HORN, too_strong) == "model:invalid-model"


def test_a_false_unsat_is_refuted_with_a_quantified_model():
    script = "(declare-const x Int)(assert (> x 20))(assert (exists ((k Int)) (= x (* 6 k))))"
    claim = verdict_of(script + "(check-sat)", "unsat", search_seconds=120).claims[0]
    assert claim.reason == "model-exists"
    assert outcomes(script + "(check-sat)", claim.artifact.text, prove=False) == "model"


def test_evidence_with_no_goal_replays():
    script = "(declare-const p Bool)(assert (forall ((n Int)) p))(check-sat)"
    claim = verdict_of(script, "sat ((define-fun p () Bool true))").claims[0]
    assert outcomes(script, claim.artifact.text, prove=False) == "model"


STORED = ROOT / "tests" / "replies" / "stored"


def replayed(tmp_path, text):
    Path(tmp_path, "evidence").write_text(text, encoding="utf-8")
    return referee.verify(STORED / "model.smt2", tmp_path / "evidence").reason


def test_evidence_replays_with_no_prover(tmp_path, monkeypatch):
    fresh = referee.check(STORED / "model.smt2", STORED / "model.out", time_limit=120)
    monkeypatch.setattr(search, "settle", None)
    for text in (fresh.claims[0].artifact.text, (STORED / "model-1.rsmt2").read_text("utf-8")):
        assert replayed(tmp_path, text) is None
        assert replayed(tmp_path, text.replace("\n", "\r\n")) is None
        for old, new in [("(abs n)", "n"), ("query 1\n", "query 2\n"), (r"\n\w+ .*\n\"\)", '")')]:
            damaged = re.sub(old if old[0] == "\\" else re.escape(old), new, text, count=1)
            assert replayed(tmp_path, damaged) == "invalid-certificate", old


@needs_corpus
def test_a_sample_of_real_quantified_models():
    rows = [row for row in corpus_rows("field/smt.csv") if row["group"] == "sat-quantified"]
    for row in [row for row in rows if row["logic"] == "ALIA"]:
        files = [CORPUS / "field" / row[column] for column in ("problem", "answer")]
        assert referee.check(*files, time_limit=120).outcome == "verified", row["problem"]
