"""A model can define the declared symbols and the open cases, and nothing else."""

import pytest

from tests.smt.support import LIST, model_verdict, result, truth

X = "(declare-const x Int)"
XY = "(declare-const x Int)(declare-const y Int)"
F = "(declare-fun f (Int) Int)"
TWO_INTS = "((a Int) (b Int)) Int"
HALF = "(_ FloatingPoint 5 11)"
ZEROS = "(fp.min (_ +zero 5 11) (_ -zero 5 11))"


@pytest.mark.parametrize(
    ("script", "model"),
    [
        ("(define-fun p () Bool false)(assert p)", "(define-fun p () Bool true)"),
        ("(define-const p Bool false)(assert p)", "(= p true)"),
        ("(define-fun g ((a Int)) Int a)(assert (= (g 1) 2))", "(define-fun g ((a Int)) Int 2)"),
        ("(assert (! (> 0 1) :named n))", "(define-fun n () Bool true)"),
        (
            X + "(define-fun y () Int x)(assert (= y 2))",
            "(define-fun x () Int 1)(define-fun y () Int 2)",
        ),
        ("(assert (= (+ 1 1) 3))", f"(define-fun + {TWO_INTS} 3)"),
        (X + "(assert (= x 3))", f"(define-fun + {TWO_INTS} 3)(define-fun x () Int (+ 1 1))"),
        ("(assert (= (div 4 2) 3))", f"(define-fun div {TWO_INTS} 3)"),
        ("(assert (= (div 4 2) 3))", f"(define-fun div0 {TWO_INTS} 3)"),
        ("(assert false)", "(define-fun false () Bool true)"),
        (
            "(declare-const p Bool)(assert p)",
            "(define-fun false () Bool true)(define-fun p () Bool false)",
        ),
        ("(assert (not true))", "(define-fun not ((a Bool)) Bool true)"),
        (LIST + "(assert (= (head (cons 1 nil)) 2))", "(define-fun head ((l List)) Int 2)"),
        (LIST + "(assert (= nil (cons 1 nil)))", "(define-fun nil () List (cons 1 nil))"),
        (
            "(assert (= (bvudiv #b1 #b0) #b0))",
            "(define-fun bvudiv ((a (_ BitVec 1)) (b (_ BitVec 1))) (_ BitVec 1) #b0)",
        ),
        (
            "(define-fun-rec r ((n Int)) Int (ite (> n 0) (r (- n 1)) 0))(assert (= (r 3) 1))",
            "(define-fun-rec r ((n Int)) Int 1)",
        ),
    ],
)
def test_overriding_a_meaning_has_no_effect(script, model):
    assert result(script, model) == "invalid-model"


@pytest.mark.parametrize(
    ("script", "model"),
    [
        (X, "(define-fun x () Real 0.5)"),
        (X, "(define-fun x () Int 0.5)"),
        (X, "(define-fun x () Int (/ 1 2))"),
        (X, "(define-fun x () Int true)"),
        (X, "(define-fun x () Nothing 1)"),
        (X, "(define-fun x ((a Int)) Int 1)"),
        (X, "(define-fun x () Int nowhere)"),
        (X, "(define-fun x () Int 1)(define-fun x () Int 2)"),
        (X, "(define-fun x () Int x)"),
        (X, "(define-fun-rec x () Int (+ x 1))"),
        (X, "(define-fun x () Int k)(define-fun k () Int 1)(define-fun k () Int 2)"),
        (X, "(define-fun x () Int k!0)(define-fun k!0 () Int x)"),
        (X + "(define-fun y () Int (+ x 1))", "(define-fun x () Int y)"),
        (X + "(define-fun-rec r ((n Int)) Int (+ x 1))", "(define-fun x () Int (r 0))"),
        (XY, "(define-fun x () Int y)(define-fun y () Int x)"),
        (F, "(define-fun f ((a Int)) Int (f a))"),
        (F, "(define-fun f ((a Real)) Int 0)"),
        (F, "(define-fun f () Int 0)"),
        ("(declare-const b (_ BitVec 4))", "(define-fun b () (_ BitVec 4) #b101)"),
        ("(declare-sort U 0)(declare-const u U)", "(define-fun u () U 0)"),
        (
            "(declare-sort U 0)(declare-sort V 0)(declare-const u U)",
            "(define-fun u () U (as @v V))",
        ),
        ("", "(define-fun div ((a Int) (b Int)) Bool true)"),
        ("", "(define-fun div0 ((a Int) (b Int)) Real 0.5)"),
        ("", f"(define-fun div0 {TWO_INTS} 0)(define-fun div0 {TWO_INTS} 1)"),
        (LIST, "(define-fun head ((l List)) Real 0.5)"),
        (
            f"(assert (fp.isNaN {ZEROS}))",
            f"(define-fun fp.min ((a {HALF}) (b {HALF})) {HALF} (_ NaN 5 11))",
        ),
    ],
)
def test_a_model_without_a_meaning_is_ill_formed(script, model):
    assert result(script + "(assert true)", model) == "ill-formed-model"


@pytest.mark.parametrize(
    ("formula", "script", "model"),
    [
        ("(= (div 7 0) 3)", "", f"(define-fun div0 {TWO_INTS} 3)"),
        ("(= (div 7 0) 8)", "", "(define-fun div0 ((a Int)) Int (+ a 1))"),
        ("(= (mod 7 0) 7)", "", f"(define-fun mod {TWO_INTS} a)"),
        ("(= (/ 1.0 0.0) 2.5)", "", "(define-fun /0 ((a Real) (b Real)) Real 2.5)"),
        ("(= (div 8 0) 4)", "", f"(define-fun div {TWO_INTS} (div a 2))"),
        ("(= (head nil) 5)", LIST, "(define-fun head ((l List)) Int 5)"),
        (f"(fp.isNegative {ZEROS})", "", f"(define-fun fp.min ((a {HALF}) (b {HALF})) {HALF} b)"),
    ],
)
def test_a_definition_fills_in_what_the_standard_leaves_open(formula, script, model):
    assert truth(formula, script, model) is True


def test_inside_an_override_its_name_means_the_builtin():
    model = f"(define-fun div {TWO_INTS} (+ 1 (div a b)))"
    assert truth("(= (div 1 0) 1)", "", model) == "partial-model"


def test_abstract_values_are_distinct_only_in_uninterpreted_sorts():
    def distinct(sort, second):
        script = f"(declare-sort U 0)(declare-const a {sort})(declare-const b {sort})"
        model = f"(define-fun a () {sort} (as @0 {sort}))"
        model += f"(define-fun b () {sort} (as {second} {sort}))"
        return truth("(distinct a b)", script, model)

    assert distinct("U", "@1") is True
    for sort in ("Int", "Bool", "(Array Int Int)", "(_ BitVec 1)"):
        assert distinct(sort, "@1") == "partial-model"
        assert distinct(sort, "@0") is False


def test_declared_constants_of_the_problem_are_not_members():
    script = "(declare-sort U 0)(declare-const a U)(declare-const b U)"
    model = "(declare-fun a () U)(declare-fun b () U)"
    assert truth("(distinct a b)", script, model) == "partial-model"


def test_three_abstract_bits_cannot_all_differ():
    script = "".join(f"(declare-const {name} Bool)" for name in "abc")
    model = "".join(f"(define-fun {name} () Bool (as @{name} Bool))" for name in "abc")
    assert truth("(distinct a b c)", script, model) is False


def test_a_recursive_model_is_not_accepted_or_blamed():
    model = "(define-fun-rec f ((n Int)) Int (ite (> n 0) (f (- n 1)) 0))"
    assert result(F + "(assert (= (f 1) 0))", model) == "unsupported"


def test_an_ill_formed_model_names_its_line():
    verdict = model_verdict(XY, "\n(define-fun x () Int 1)\n(define-fun y () Bool true)")
    summary = "line 4 of the answer: y is declared as Int but defined as Bool"
    assert verdict.claims[0].summary == summary
