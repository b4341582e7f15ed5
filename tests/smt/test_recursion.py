"""A recursive definition is an axiom, so a model counts only if the definition terminates."""

import pytest

from tests.smt.support import LIST, result, truth

TREE = "(declare-datatypes ((Tree 0)) (((leaf) (node (left Tree) (right Tree)))))"


def function(parameters, body):
    return f"(define-fun-rec f ({parameters}) Int {body})"


@pytest.mark.parametrize(
    ("definition", "call", "value"),
    [
        (function("(n Int)", "(ite (<= n 0) 1 (* n (f (- n 1))))"), "(f 5)", 120),
        (
            function("(n Int)", "(ite (< n 2) n (+ (f (- n 1)) (f (- n 2))))"),
            "(f 80)",
            23416728348467685,
        ),
        (function("(i Int) (n Int)", "(ite (> i n) 0 (+ i (f (+ i 1) n)))"), "(f 1 10)", 55),
        (function("(n Int)", "(ite (and (> n 0) (< n 99)) (+ 1 (f (+ n (- 1)))) 0)"), "(f 7)", 7),
        (function("(n Int)", "(ite (>= n 10) (+ 1 (f (div n 10))) 1)"), "(f 12345)", 5),
        (function("(a Int) (b Int)", "(ite (<= b 0) a (f b (mod a b)))"), "(f 12 18)", 6),
        (function("(n Int)", "(ite (> n 0) (+ 1 (f (- n 1))) 0)"), "(f 20000)", 20000),
        (function("(n Int)", "(+ n 1)"), "(f 1)", 2),
        (
            function(
                "(m Int) (n Int)",
                "(ite (<= m 0) (+ n 1) (ite (<= n 0) (f (- m 1) 1) (f (- m 1) (f m (- n 1)))))",
            ),
            "(f 2 3)",
            9,
        ),
        (
            function("(l List)", "(match l ((nil 0) ((cons h t) (+ h (f t)))))"),
            "(f (cons 4 nil))",
            4,
        ),
        (function("(l List)", "(ite (= l nil) 0 (+ 1 (f (tail l))))"), "(f (cons 4 nil))", 1),
        (function("(l List)", "(ite ((_ is cons) l) (+ 1 (f (tail l))) 0)"), "(f nil)", 0),
        (
            function("(t Tree)", "(ite ((_ is leaf) t) 1 (+ (f (left t)) (f (right t))))"),
            "(f (node leaf (node leaf leaf)))",
            3,
        ),
        (
            """(define-funs-rec ((even ((n Int)) Bool) (odd ((n Int)) Bool))
            ((or (<= n 0) (odd (- n 1))) (and (> n 0) (even (- n 1)))))""",
            "(ite (even 10) 1 0)",
            1,
        ),
    ],
)
def test_definitions_that_terminate(definition, call, value):
    assert truth(f"(= {call} {value})", LIST + TREE + definition) is True


@pytest.mark.parametrize(
    "definition",
    [
        function("(n Int)", "(+ (f n) 1)"),
        function("", "(+ f 1)"),
        function("(n Int)", "(+ (f (- n 1)) 1)"),
        function("(n Int)", "(ite (= n 0) 0 (+ 1 (f (- n 1))))"),
        function("(n Int)", "(ite (> n 0) 0 (+ 1 (f (- n 1))))"),
        function("(n Int)", "(ite (> n 0) (+ 1 (f (+ n 1))) 0)"),
        function("(n Int)", "(ite (> n 0) (+ 1 (f (- n 0))) 0)"),
        function("(n Int)", "(ite (or (> n 0) true) (+ 1 (f (- n 1))) 0)"),
        function("(n Int)", "(ite (>= n 0) (+ 1 (f (div n 2))) 0)"),
        function("(n Int)", "(ite (> n 0) (+ 1 (f (div n 1))) 0)"),
        function("(n Int)", "(ite (> (f (- n 1)) 0) 0 1)"),
        function("(a Int) (b Int)", "(ite (> a 0) (+ 1 (f b (- a 1))) (f (+ b 1) (+ b 1)))"),
        function("(a Int) (b Int)", "(ite (> a b) (+ 1 (f (- a 1) (- b 1))) 0)"),
        function("(a Int) (b Int)", "(ite (< b 0) a (+ 1 (f b (mod a b))))"),
        function("(x Real)", "(ite (> x 0.0) (+ 1 (f (/ x 2.0))) 0)"),
        function("(l List)", "(+ 1 (f (tail l)))"),
        function("(l List)", "(ite ((_ is nil) l) (+ 1 (f (tail l))) 0)"),
        function("(l List)", "(ite ((_ is cons) l) (+ 1 (f (tail (tail l)))) 0)"),
        function("(l List)", "(ite ((_ is cons) l) (+ 1 (f l)) 0)"),
        function("(l List) (k List)", "(ite ((_ is cons) k) (+ 1 (f (tail l) k)) 0)"),
        function("(n Int)", "(ite (forall ((m Int)) (> (f m) 0)) 0 1)"),
        "(define-funs-rec ((g ((n Int)) Int) (h ((n Int)) Int)) ((+ 1 (h n)) (g n)))",
        """(define-funs-rec ((g ((n Int)) Int) (h ((n Int)) Int))
        ((ite (> n 0) (+ 1 (h (- n 1))) 0) (g (+ n 1))))""",
    ],
)
def test_an_unused_definition_that_may_not_terminate_blocks_verification(definition):
    assert result(f"{LIST}{definition}(assert true)") == "unsupported"


def test_a_false_assertion_is_refuted_all_the_same():
    definition = function("(n Int)", "(ite (= n 0) 0 (+ 1 (f (- n 1))))")
    assert result(definition + "(assert (= (f 3) 4))") == "invalid-model"
    assert result(definition + "(assert (= (f (- 1)) 4))") == "unsupported"


def test_a_popped_definition_is_no_axiom():
    assert result(f"(push 1){function('(n Int)', '(+ (f n) 1)')}(pop 1)(assert true)") == "verified"
