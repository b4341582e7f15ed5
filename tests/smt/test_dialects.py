"""Every solver's way of printing a model is read, with no flag to name the solver."""

import pytest

from tests.smt.support import model_verdict, truth, verdict_of

SCRIPT = """(declare-sort U 0)(declare-const u U)(declare-const r Real)
(declare-const a (Array Int Int))(declare-fun f (U Int) U)
(define-fun twice ((n Int)) Int (* 2 n))
(assert (! (= (* 2 r) (- 1)) :named half))
(assert (distinct (f u 1) u))
(assert (= a (store ((as const (Array Int Int)) 0) 1 (twice 7))))
(check-sat)"""

ANSWERS = {
    "z3": """sat
(
  ;; universe for U:
  (declare-fun U!val!0 () U)
  (declare-fun U!val!1 () U)
  (forall ((x U)) (or (= x U!val!0) (= x U!val!1)))
  (define-fun half () Bool (= (* 2.0 r) (- 1.0)))
  (define-fun a () (Array Int Int) (_ as-array k!0))
  (define-fun u () U U!val!0)
  (define-fun r () Real (- (/ 1.0 2.0)))
  (define-fun twice ((x!0 Int)) Int (* 2 x!0))
  (define-fun f ((x!0 U) (x!1 Int)) U (ite (and (= x!0 U!val!0) (= x!1 1)) U!val!1 x!0))
  (define-fun k!0 ((x!0 Int)) Int (ite (= x!0 1) 14 0))
)""",
    "z3 with a lambda": """sat
((define-fun a () (Array Int Int) (lambda ((x!1 Int)) (ite (= x!1 1) 14 0)))
 (define-fun u () U U!val!0) (define-fun r () Real (- 0.5))
 (define-fun f ((x!0 U) (x!1 Int)) U U!val!1))""",
    "cvc5": """sat
(
; cardinality of U is 2
; rep: (as @U_0 U)
; rep: (as @U_1 U)
(define-fun u () U (as @U_0 U))
(define-fun r () Real (/ (- 1) 2))
(define-fun a () (Array Int Int) (store ((as const (Array Int Int)) 0) 1 14))
(define-fun f ((_arg_1 U) (_arg_2 Int)) U (as @U_1 U))
)""",
    "CVC4": """sat
(model
; cardinality of U is 2
(declare-sort U 0)
; rep: @uc_U_0
; rep: @uc_U_1
(define-fun u () U @uc_U_0)
(define-fun r () Real (/ (- 1) 2))
(define-fun a () (Array Int Int) (store ((as const (Array Int Int)) 0) 1 14))
(define-fun f ((BOUND_VARIABLE_1 U) (BOUND_VARIABLE_2 Int)) U
  (ite (= @uc_U_0 BOUND_VARIABLE_1) @uc_U_1 @uc_U_0))
)""",
    "Yices": """sat
(= u @const_3)
(= r (/ (- 1) 2))
(= a @fun_1)
(= f @fun_2)
(function @fun_1 (type (Array Int Int)) (= (@fun_1 1) 14) (default 0))
(function @fun_2 (type (FunType2 U Int U)) (= (@fun_2 @const_3 1) @const_4) (default @const_3))""",
    "older Yices": """sat
(= u @const_3)
(= r -1/2)
(function a (type (-> int int)) (= (a 1) 14) (default 0))
(function f (type (-> U int U)) (= (f @const_3 1) @const_4))""",
    "Yices in SMT-LIB": """sat
(model (define-fun u () U (as @const_3 U)) (define-fun r () Real (/ (- 1) 2))
  (define-fun a ((x!0 Int)) Int (ite (= x!0 1) 14 0))
  (define-fun f ((x!0 U) (x!1 Int)) U (as @const_4 U)))""",
    "Bitwuzla": """sat
((define-fun u () U (as @const_3 U)) (define-fun r () Real (- 0.5))
 (define-fun a () (Array Int Int) (store ((as const (Array Int Int)) 0) 1 14))
 (define-fun f ((@bzla.var_4 U) (@bzla.var_5 Int)) U
   (ite (= @bzla.var_4 (as @const_3 U)) (as @const_9 U) @bzla.var_4)))""",
    "get-value alone": """sat
(((f u 1) U!val!1) (u U!val!0) (r (- 0.5)) (a (store ((as const (Array Int Int)) 0) 1 14)))""",
}


@pytest.mark.parametrize("answer", ANSWERS.values(), ids=ANSWERS)
def test_a_right_model_is_verified_and_a_changed_one_is_refuted(answer):
    assert verdict_of(SCRIPT, answer).outcome == "verified"
    assert verdict_of(SCRIPT, answer.replace("14", "15")).reason == "invalid-model"


@pytest.mark.parametrize("answer", ANSWERS.values(), ids=ANSWERS)
def test_a_model_may_be_printed_twice(answer):
    assert verdict_of(SCRIPT, answer + answer.removeprefix("sat")).outcome == "verified"


def test_both_of_two_models_are_judged():
    right = ANSWERS["z3"]
    wrong = right.removeprefix("sat").replace("14", "15")
    assert verdict_of(SCRIPT, right + wrong).reason == "invalid-model"


def test_yices_cannot_give_two_values():
    assert verdict_of(SCRIPT, ANSWERS["Yices"] + "(= r 1)").reason == "ill-formed-model"


def test_a_table_without_a_default_is_open_elsewhere():
    model = "model (function f (type (-> Int Int)) (= (f 1) 2))"
    assert truth("(= (f 1) 2)", "(declare-fun f (Int) Int)", model) is True
    assert truth("(= (f 0) 2)", "(declare-fun f (Int) Int)", model) == "partial-model"


def test_the_first_row_of_a_table_that_matches_wins():
    model = """(define-fun f ((a Int) (p Bool)) Int
    (ite (and (= a 1) p) 2 (ite (and (= a 1) (= p true)) 3 (ite (and (= 1 a) (not p)) 4
    (ite (> a 5) 5 (ite (= a 9) 6 7))))))"""
    formula = "(and (= (f 1 true) 2) (= (f 1 false) 4) (= (f 9 true) 5) (= (f 0 true) 7))"
    assert truth(formula, "(declare-fun f (Int Bool) Int)", model) is True


def test_leftovers_of_other_scopes_do_no_harm():
    model = """(declare-fun Gone!val!0 () Gone)(define-fun g ((a Gone)) Gone Gone!val!0)
    (define-fun h () Int nowhere)(define-fun x () Bool true)(define-fun x () Int 1)"""
    assert truth("(= x 1)", "(declare-const x Int)", model) is True


def test_an_unknown_operator_matters_only_where_it_is_needed():
    script = "(declare-const x Real)(declare-const y Real)"
    model = "(define-fun x () Real 1.0)(define-fun y () Real (sin 1.0))"
    assert truth("(= x 1.0)", script, model) is True
    assert truth("(= y 1.0)", script, model) == "unsupported"


def test_a_rounded_irrational_is_pointed_out():
    verdict = verdict_of(
        "(declare-const x Real)(assert (= (* x x) 2))(check-sat)", "sat (= x 1.414214)"
    )
    assert verdict.reason == "printed-precision"
    assert "1.414214 is a rounded irrational" in str(verdict)


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        ('model (define-fun s () String "\\x00")', None),
        ('(define-fun s () String "\\x00")', None),
        ('(define-fun s () String "\\n")', "ambiguous-convention"),
        ('(define-fun s () String "\\x00\\x00")', "invalid-model"),
        ('(define-fun s () String "\\u{5c}x00")', "invalid-model"),
    ],
)
def test_string_escapes_of_old_solvers(model, reason):
    script = "(declare-const s String)(assert (= (str.len s) 1))"
    assert model_verdict(script, model).reason == reason


@pytest.mark.parametrize(
    ("assertion", "wrapper", "reason"),
    [
        ("(= (str.len s) 4)", "model", "invalid-model"),
        ("(= (str.len s) 4)", "", None),
        ('(= s "\\x00")', "", None),
        ('(= s "\\x00")', "model", "ambiguous-convention"),
        ('(distinct s "\\x00")', "", "ambiguous-convention"),
    ],
)
def test_an_old_escape_is_not_taken_for_four_characters(assertion, wrapper, reason):
    script = f"(declare-const s String)(assert {assertion})"
    assert model_verdict(script, f'{wrapper} (define-fun s () String "\\x00")').reason == reason
