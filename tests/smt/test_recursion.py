"""A recursive definition is an axiom, so a model counts only if the definition terminates."""

import random
from itertools import product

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


CONDITIONS = {
    **{f"({op} a 0)": f"a {op} 0" for op in ("<", "<=", ">", ">=")},
    **{f"({op} a b)": f"a {op} b" for op in ("<", "<=", ">", ">=")},
    "(> b 1)": "b > 1",
    "(> (- a) b)": "-a > b",
    "(> (+ a b) 0)": "a + b > 0",
    "(= a 0)": "a == 0",
}
CONNECTIVES = {
    "{0}": "{0}",
    "(not {0})": "not {0}",
    "(and {0} {1})": "{0} and {1}",
    "(or {0} {1})": "{0} or {1}",
    "(=> {0} {1})": "not {0} or {1}",
}
ARGUMENTS = {
    **{name: name for name in "ab"},
    **{f"({op} {name} 1)": f"{name} {op} 1" for op in "+-" for name in "ab"},
    "(- 1 a)": "1 - a",
    "(- a b)": "a - b",
    "(div a 2)": "a // 2",
    "(mod a b)": "a % abs(b) if b else a",
}
# A body, and whether it reaches its call when the condition is true.
BODIES = {
    "(ite {} {} false)": True,
    "(ite {} false {})": False,
    "(and {} {})": True,
    "(or {} {})": False,
    "(=> {} {})": True,
}


def test_what_is_shown_to_terminate_does_so_when_it_is_run():
    rng, shown = random.Random(0), 0
    for _ in range(2500):
        body, connective = rng.choice(list(BODIES)), rng.choice(list(CONNECTIVES))
        atoms, arguments = rng.choices(list(CONDITIONS), k=2), rng.choices(list(ARGUMENTS), k=2)
        text = body.format(connective.format(*atoms), f"(f {' '.join(arguments)})")
        if result(f"(define-fun-rec f ((a Int) (b Int)) Bool {text})(assert true)") != "verified":
            continue
        shown += 1
        holds = eval("lambda a, b: " + CONNECTIVES[connective].format(*map(CONDITIONS.get, atoms)))
        step = eval("lambda a, b: (({}), ({}))".format(*map(ARGUMENTS.get, arguments)))
        for state in product(range(-4, 5), repeat=2):
            for _ in range(50):
                state = step(*state) if holds(*state) == BODIES[body] else state
            assert holds(*state) != BODIES[body], text
    assert shown > 100


@pytest.mark.parametrize(
    "body",
    [
        "(ite (distinct l (cons 1 nil)) 0 (ite (= l l) (f (tail (tail l))) 0))",
        "(ite (= l (cons 1 nil)) 0 (f (tail l)))",
        "(ite (= (f l) 0) (ite ((_ is cons) l) 1 0) 0)",
        "(ite (ite ((_ is cons) l) false true) (f (tail l)) 0)",
    ],
)
def test_guards_that_say_too_little(body):
    assert result(f"{LIST}{function('(l List)', body)}(assert true)") == "unsupported"


def test_too_many_paths_to_a_call_prove_nothing():
    body = "(let ((c (f n))) " + "(let ((c (+ c c))) " * 20 + "(+ c 1)" + ")" * 21
    assert result(f"{function('(n Int)', body)}(assert true)") == "unsupported"
