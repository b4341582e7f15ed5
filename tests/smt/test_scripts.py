"""Scripts are read with the scopes and the sorts that the standard gives them."""

import pytest

from referee import InputError
from referee.smt.syntax.printer import query_text
from referee.smt.syntax.script import Script
from referee.source import Source
from tests.smt.support import LIST, model_verdict, result, truth, verdict_of

X = "(declare-const x Int)"
ONE = "(define-fun x () Int 1)"
PARAMETRIC = "(declare-datatypes ((L 1)) ((par (T) ((nil) (cons (head T) (tail (L T)))))))"

TRUE_FORMULAS = [
    ("(let ((x 2) (y x)) (= (+ x y) 3))", X),
    ("(let ((x 2)) (let ((x (+ x 1))) (= x 3)))", X),
    ("(and (let ((x 2)) (= x 2)) (= x 1))", X),
    ("(let ((x 5)) (= (f 0) 1))", X + "(define-fun f ((y Int)) Int (+ x y))"),
    ("(= (f 7) 7)", X + "(define-fun f ((x Int)) Int x)"),
    (
        "(= (g 2 3) 1)",
        X + "(define-fun f ((a Int) (b Int)) Int (- a b))"
        "(define-fun g ((a Int) (b Int)) Int (f b a))",
    ),
    ("(= |x| x |é y|)", X + "(define-const |é y| Int 1)"),
    ("(= |;(| 2)", X + "(define-const |;(| Int 2) ; (assert false)\n"),
    ("(= |1| 2)", X + "(define-const |1| Int 2)"),
    ("(= n 2)", X + "(assert (> (! (+ x 1) :named n) 0))"),
    (
        "(= (select a 0) 1)",
        X + "(define-sort M (T) (Array T T))(define-const a (M Int) ((as const (M Int)) x))",
    ),
    ("(= (match (cons x nil) ((nil 0) ((cons x t) (+ x 1)))) 2)", X + LIST),
    ("(= (match nil (((cons h t) h) (other 4))) 4)", X + LIST),
    ("(distinct (cons true nil) (as nil (L Bool)))", X + PARAMETRIC),
    ("(and (head (cons true nil)) (= (head (cons 1 nil)) 1))", X + PARAMETRIC),
    ("(= (/ x 2) 0.5)", X),
    ("(= (abs 1) 7)", X + "(define-fun abs ((n Int)) Int 7)"),
]


@pytest.mark.parametrize(("formula", "script"), TRUE_FORMULAS)
def test_names_mean_what_the_standard_says(formula, script):
    assert truth(formula, script, ONE) is True


@pytest.mark.parametrize(("formula", "script"), TRUE_FORMULAS)
def test_a_printed_query_means_the_same(formula, script):
    for text, outcome in ((formula, "verified"), (f"(not {formula})", "refuted")):
        query = Script(Source("p.smt2", f"{script}(assert {text})(check-sat)")).next_query()
        assert verdict_of(query_text(query), f"sat ({ONE})").outcome == outcome


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (X + "(push 1)(assert false)(pop 1)", "verified"),
        (X + "(push 1)(assert false)(push 2)(pop 2)", "invalid-model"),
        (X + "(push 3)(assert false)(pop 1)(push 1)(pop 3)", "verified"),
        (X + "(assert false)(push 0)(pop 0)", "invalid-model"),
        ("(push 1)(declare-const x Bool)(pop 1)" + X + "(assert (= x 1))", "verified"),
        ("(declare-const x Bool)(assert false)(reset)" + X + "(assert (= x 1))", "verified"),
        ("(declare-const x Bool)(assert false)(reset-assertions)" + X, "verified"),
        (
            f"(set-option :global-declarations true)(push 1){X}(pop 1)(assert (= x 2))",
            "invalid-model",
        ),
        (
            f"(set-option :global-declarations true){X}(assert false)"
            "(reset-assertions)(assert (= x 1))",
            "verified",
        ),
        (X + "(assert (> (sin 1.0) 0.0))", "unsupported"),
        (X + "(assert (> (sin 1.0) 0.0))(assert (= x 2))", "invalid-model"),
        (X + "(declare-const s (Seq Int))(assert (= x 1))", "verified"),
        (X + "(declare-heap (Int Int))", "verified"),
    ],
)
def test_scopes_and_extensions(script, expected):
    assert result(script, ONE) == expected


def test_assumptions_hold_for_one_query():
    script = X + "(check-sat-assuming ((> x 1)))(check-sat)(exit)(nonsense"
    verdict = verdict_of(script, f"sat ({ONE}) sat ({ONE})")
    assert [claim.reason for claim in verdict.claims] == ["invalid-model", None]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("(assert x)", "has the sort Int where Bool is needed"),
        ("(assert (= x true))", "sorts Int and Bool"),
        ("(assert (= (div 1.5 1) 1))", "sort Real where Int"),
        ("(assert (= #b1 #b11))", "sorts"),
        ("(assert (= ((_ extract 4 0) #b11) #b1))", "does not fit"),
        ("(assert (> y 0))", "unknown symbol y"),
        ("(assert (g x))", "unknown function g"),
        ("(assert (not true true))", "takes 1 argument, not 2"),
        ("(assert (let ((a 1) (a 2)) true))", "bound twice"),
        ("(assert true false)", "expected )"),
        ("(assert (match nil ((nil true))))", "does not cover"),
        ("(assert (forall ((p Bool)) (! p :named n)))", "free variable"),
        ("(assert (= 1e5 1))", "not an SMT-LIB number"),
        ('(assert (= "a "a"))', "never closed"),
        ("(declare-const x Int)", "already declared"),
        ("(declare-const y Nat)", "unknown sort Nat"),
        ("(define-fun f ((n Int)) Int (f n))", "unknown function f"),
        ("(declare-datatype S ((s (next S))))", "no finite value"),
        ("(push 1)(declare-const y Int)(pop 1)(assert (= y 1))", "unknown symbol y"),
        ("(pop 1)", "cannot pop"),
        ("(asert false)", "unknown command asert"),
        ("assert false", "expected a command"),
    ],
)
def test_a_bad_script_is_refused_at_its_line(command, cause):
    with pytest.raises(InputError) as raised:
        result(f'{X}{LIST} ; |"\n(set-info :source |two\nlines|)\n{command}', ONE)
    assert (raised.value.file, raised.value.line) == ("problem.smt2", 4)
    assert cause in raised.value.cause


def test_a_refutation_shows_the_place_the_smallest_part_and_the_values():
    script = f"""{X}(declare-fun f (Int) Int)
    {"(assert (> x 0)) ; filler" + chr(10)}
    (assert (! (and (> x 0) (=> (= x 1) (not (< (f x) 5)))) :named wide))"""
    claim = model_verdict(script, ONE + "(define-fun f ((n Int)) Int 3)").claims[0]
    assert claim.summary == "the assertion wide on line 4 is false"
    assert claim.details == (
        "(< (f x) 5) is true, with",
        "  (f x) = 3",
        "  x = 1",
        "  (= x 1) = true",
    )


def test_lines_are_counted_far_into_a_file():
    filler = '(assert (distinct "a;""b" "|")) ; a "comment\n' * 3000
    claim = model_verdict(f"{filler}(assert false)").claims[0]
    assert claim.evidence["line"] == 3001


@pytest.mark.parametrize(
    "commands",
    [
        "(assert (= (bvadd #b0 #b00) #b0))",
        "(assert (= (bvnot 1) 1))",
        "(assert (= ((_ extract 2 0) #b00) #b000))",
        "(assert ((_ divisible 0) 1))",
        "(declare-const true Bool)",
        "(declare-const and Bool)",
        "(declare-sort Bool 0)",
        "(declare-sort U 0)(declare-sort U 0)",
        "(push 2)(pop 1)(pop 2)",
    ],
)
def test_what_has_no_meaning_is_refused(commands):
    with pytest.raises(InputError):
        verdict_of(f"{commands}(check-sat)", "sat ()")
