"""Three-valued evaluation: a model is partial only if the result depends on what it omits."""

import itertools
import random

import pytest

from tests.smt.support import COLOUR, LIST, model_verdict, result, truth

SCRIPT = f"""{LIST}{COLOUR}(declare-sort U 0)
(declare-const x Int)(declare-const y Int)(declare-const p Bool)(declare-const q Bool)
(declare-const c Colour)(declare-const b (_ BitVec 4))(declare-const u U)(declare-const v U)
(declare-const a (Array Int Int))(declare-const l List)(declare-fun f (Int) Int)"""
OPEN = "partial-model"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(> x 0)", OPEN),
        ("(or (> x 0) true)", True),
        ("(and (> x 0) false)", False),
        ("(=> (> x 0) true)", True),
        ("(=> (> x 0) false false)", True),
        ("(=> (> x 0) false)", OPEN),
        ("(=> true true (> x 0))", OPEN),
        ("(= (ite p 1 1) 1)", True),
        ("(= (ite p 1 2) 1)", OPEN),
        ("(> (ite p 1 2) 0)", True),
        ("(= x x)", True),
        ("(= x y)", OPEN),
        ("(= 1 x 2)", False),
        ("(distinct x 1 x)", False),
        ("(distinct x 1 2)", OPEN),
        ("(= (* 0 x) 0)", True),
        ("(= (- x x) 0)", True),
        ("(= (- x y) 0)", OPEN),
        ("(<= x x)", True),
        ("(< x x)", False),
        ("(= (mod x 1) 0)", True),
        ("(= (mod x 2) 0)", OPEN),
        ("(or p (not p))", True),
        ("(xor p p)", False),
        ("(xor p q)", OPEN),
        ("(or (> x 0) (not (> x 0)))", True),
        ("(or (= c red) (= c green) (= c blue))", True),
        ("(or (= c red) (= c green))", OPEN),
        ("(= (bvsub b b) #x0)", True),
        ("(= (bvand b #x0) #x0)", True),
        ("(= (bvor b #xf) #xf)", True),
        ("(= (bvor b #x7) #xf)", OPEN),
        ("(= (div 1 0) (div 1 0))", True),
        ("(= (div 1 0) (div 2 0))", OPEN),
        ("(= (div 1 0) (mod 1 0))", OPEN),
        ("(= (div 0 0) 0)", OPEN),
        ("(= (mod 3 0) 3)", OPEN),
        ("(= (/ 0.0 0.0) 0.0)", OPEN),
        ("(= (div 0 x) 0)", OPEN),
        ("(= (head nil) (head nil))", True),
        ("(= (head nil) 0)", OPEN),
        ("((_ is nil) (tail nil))", OPEN),
        ("(= (head (cons 1 l)) 1)", True),
        ("(= (cons x l) nil)", False),
        ("(= (cons 1 l) (cons 2 l))", False),
        ("(= (cons x l) (cons y l))", OPEN),
        ("(= (f 1) (f (+ 0 1)))", True),
        ("(= (f 1) (f 2))", OPEN),
        ("(= u v)", OPEN),
        ("(= (select (store a 1 2) 1) 2)", True),
        ("(= (select (store a x 2) x) 2)", True),
        ("(= (select (store a x 2) y) 2)", OPEN),
        ("(= (select (store (store a 1 2) x 3) 1) 2)", OPEN),
        ("(= (store a 1 2) (store a 1 3))", False),
        ("(= (store a 1 2) a)", OPEN),
        ("(= (store a 1 (select a 1)) a)", True),
        ("(= (select ((as const (Array Int Int)) 4) x) 4)", True),
        ("(= (select (store ((as const (Array Int Int)) 4) 1 5) x) 4)", OPEN),
        ("(fp.isZero (fp.min (_ +zero 5 11) (_ -zero 5 11)))", True),
        ("(fp.isNegative (fp.min (_ +zero 5 11) (_ -zero 5 11)))", OPEN),
    ],
)
def test_with_an_empty_model(formula, expected):
    assert truth(formula, SCRIPT) == expected


@pytest.mark.parametrize(
    ("formula", "term"),
    [("(> (+ 1 (div (+ 3 4) 0)) 0)", "(div 7 0)"), ("(> (head nil) 0)", "(head nil)"), ("p", "p")],
)
def test_the_open_term_is_named(formula, term):
    claim = model_verdict(f"{SCRIPT}\n(assert {formula})", prove=False).claims[0]
    assert term in claim.summary
    assert claim.evidence["term"] == term


def test_a_false_assertion_outweighs_an_open_one():
    assert result(SCRIPT + "(assert (> x 0))(assert false)") == "invalid-model"


def test_assertions_that_no_completion_satisfies_together():
    assert result(SCRIPT + "(assert p)(assert (not p))") == "invalid-model"
    assert result(SCRIPT + "(assert p)(assert (not q))") == OPEN


def test_an_omitted_member_may_be_a_new_one():
    model = "(define-fun u () U (as @0 U))"
    assert result(SCRIPT + "(assert (= u v))", model) == OPEN
    assert result(SCRIPT + "(assert (distinct u v))", model) == OPEN


def test_an_open_value_of_a_polymorphic_sort_is_not_shared_between_its_instances():
    script = """(declare-sort-parameter A)(declare-fun p (A) Bool)
    (define-fun q ((a A)) Bool (p a))"""
    assert truth("(= (q 0) (q false))", script) == "unsupported"


def random_formula(generator, depth):
    """The text of a formula over p, q and r, and the same as a Python function."""
    if depth == 0:
        name = generator.choice("pqr")
        return name, lambda values: values[name]
    meanings = {
        "and": lambda a, b, c: a and b and c,
        "or": lambda a, b, c: a or b or c,
        "xor": lambda a, b, c: a ^ b ^ c,
        "=>": lambda a, b, c: not a or not b or c,
        "=": lambda a, b, c: a == b == c,
        "ite": lambda a, b, c: b if a else c,
    }
    operator = generator.choice(list(meanings))
    texts, parts = zip(*(random_formula(generator, depth - 1) for _ in range(3)), strict=True)
    text = f"({operator} {' '.join(texts)})"
    return text, lambda values: meanings[operator](*(part(values) for part in parts))


def test_a_formula_is_open_exactly_when_its_completions_disagree():
    generator = random.Random(1)
    script = "".join(f"(declare-const {name} Bool)" for name in "pqr")
    for _ in range(200):
        text, meaning = random_formula(generator, generator.randint(1, 3))
        cases = {name: generator.choice([[False], [True], [False, True]]) for name in "pqr"}
        given = {name: str(only[0]).lower() for name, only in cases.items() if len(only) == 1}
        model = "".join(f"(define-fun {name} () Bool {value})" for name, value in given.items())
        rows = itertools.product(*cases.values())
        results = {meaning(dict(zip(cases, row, strict=True))) for row in rows}
        assert truth(text, script, model) == (OPEN if len(results) == 2 else results.pop()), text


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(distinct (div 1 0) 1 (div 1 0))", False),
        ("(distinct 1 (div 1 0) 1)", False),
        ("(distinct 1 2 (div 1 0))", "partial-model"),
        ("(= 1 (ite (= 0 (div 1 0)) 1 2))", "partial-model"),
        ("(= 1 (ite (= 0 (div 1 0)) 1 1))", True),
        ("(= 1 (^ (div 1 0) 2))", "partial-model"),
        ("(= 1.0 (/ (/ 1.0 0.0) 2.0))", "partial-model"),
        ("(= 1 (^ 0 0))", "unsupported"),
        ("(= 1 (^ 2 0))", True),
        ("(= 0 (^ 2 (- 1)))", "unsupported"),
        ("(= 2.0 (^ 4.0 0.5))", "unsupported"),
    ],
)
def test_operators_do_not_guess(formula, expected):
    assert truth(formula) == expected
