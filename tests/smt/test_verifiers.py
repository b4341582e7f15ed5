"""What verifiers and z3's users write beyond the standard, and what we lack."""

import random

import pytest
import z3

from referee.smt.syntax.copies import copy_of
from referee.smt.syntax.printer import query_text
from referee.smt.syntax.script import Script
from referee.smt.syntax.terms import subterms
from referee.source import Source
from referee.verdict import InputError
from tests.smt.support import model_verdict, result, truth, verdict_of

X, ONE = "(declare-const x Int)", "(define-fun x () Int 1)"


def query_of(script):
    return next(Script(Source("problem.smt2", script + "(check-sat)")).queries())


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(distinct x)", True),
        ("(implies (iff true (> x 0)) (= 2 (if true x 2)))", False),
        ("(forall ((p Bool) (p Bool)) (or p (not p)))", True),
        ("(forall ((p Bool)) (! p :pattern ((seq.len x)) :lblpos +1 :weight 0))", False),
        ("(= 6 (select (store ((as const (Array Int Int Int)) 16) 2 3 6) 2 3))", True),
        ("(= 6 (select (store ((as const (Array Int Int Int)) 16) 2 3 6) 2 4))", False),
        ("((_ partial-order 0) x 2)", "unsupported"),
        ("(or ((_ partial-order 0) x 2) (= x 1))", True),
        (f"((_ divisible {10**30}) {10**31})", True),
    ],
)
def test_extensions(formula, expected):
    assert truth(formula, X, ONE) == expected


def test_pseudo_boolean_operators_agree_with_z3():
    rng = random.Random(3)
    for _ in range(60):
        name = rng.choice(["at-most", "at-least", "pble", "pbge", "pbeq"])
        args = rng.choices(["true", "false"], k=rng.randint(1, 4))
        weights = [rng.randint(-2, 3) for _ in args] if name.startswith("pb") else []
        indices = " ".join(map(str, [rng.randint(0, 3), *weights]))
        formula = f"((_ {name} {indices}) {' '.join(args)})"
        solver = z3.Solver()
        solver.from_string(f"(assert {formula})")
        assert truth(formula) is (solver.check() == z3.sat), formula


def test_parametric_datatypes_from_before_2_6():
    script = "(declare-datatypes (T) ((Chain end (link (item T) (rest Chain)))))"
    assert truth("(= 4 (item (rest (link 3 (link 4 (as end (Chain Int)))))))", script) is True


@pytest.mark.parametrize(
    ("declaration", "use"),
    [
        ("(define-sort Log () (Seq Int))(declare-const l Log)", "(= l l)"),
        ("(declare-datatype D ((push (log (Seq Int))) (pop)))", "((_ is push) pop)"),
        ("(declare-datatypes ((D 1)) ((par (T) ((d (s (Set T))) (e)))))", "(is-d e)"),
        ("(declare-datatypes () ((D (d (s (Set Int))) e)))(declare-const c D)", "(= (s c) (s e))"),
        ("(declare-codatatypes ((S 0)) (((more (rest S)))))", "(forall ((s S)) true)"),
        ("(define-fun f ((n Int)) Bool (! (> (sin 1.0) 0.0) :named g))", "(and g (f 1))"),
        ("(set-logic HO_ALL)(declare-fun f (Int) Int)", "(= f f)"),
    ],
)
def test_what_we_lack_costs_only_the_assertions_that_use_it(declaration, use):
    script = declaration + X
    assert result(f"{script}(assert (= x 1))", ONE) == "verified"
    assert result(f"{script}(assert {use})(assert (= x 1))", ONE) == "unsupported"
    assert result(f"{script}(assert {use})(assert (= x 2))", ONE) == "invalid-model"
    clash = f"{script}(assert {use})(assert (< x x))(check-sat)"
    assert verdict_of(clash, "unsat").outcome == "verified"


def test_a_recursive_definition_that_we_cannot_read_may_be_a_false_axiom():
    axiom = "(define-fun-rec f ((s (Seq Int))) Int (+ 1 (f s)))"
    assert result(axiom) == "unsupported"
    assert result(f"(push 1){axiom}(pop 1)") == "verified"
    assert result(f"(set-option :global-declarations true)(push 1){axiom}(pop 1)") == "unsupported"


def test_a_pattern_that_names_an_outer_variable_is_not_printed_out_of_its_scope():
    inner = "(forall ((d Int)) (! (> (f d d) 0) :pattern ((f t d)) :pattern ((f d d))))"
    text = query_text(
        query_of(f"(declare-fun f (Int Int) Int)(assert (forall ((t Int)) (=> (> t 0) {inner})))")
    )
    assert text.count(":pattern") == 1


def test_a_copy_of_a_query_reads_the_same_and_shares_nothing_of_the_script():
    query = query_of(
        "(declare-sort U 0)(declare-datatype L (par (T) ((nil) (cons (head T) (tail (L T))))))"
        "(declare-const l (L U))(declare-fun f (U) Int)(declare-fun f (Int) Int)"
        "(define-fun-rec size ((m (L U))) Int (match m ((nil 0) ((cons h t) (+ 1 (size t))))))"
        "(assert (forall ((u U)) (! (> (f (f u)) (size (cons u l))) :pattern ((f u)))))"
    )
    text, copy = query_text(query), copy_of(query)
    assert query_text(copy) == text
    copy.recursive[0].body = None
    copy.scope.sorts["L"].constructors.clear()
    for term in subterms([copy.assertions.pop().term]):
        term.args.clear()
    assert query_text(query) == text


def test_z3s_mark_for_an_open_result():
    script = "(declare-fun f (Int) Int)"
    model = "(define-fun f ((n Int)) Int (ite (= n 1) 4 #unspecified))"
    assert truth("(= (f 1) 4)", script, model) is True
    assert model_verdict(script + "(assert (distinct (f 2) (f 3)))", model).outcome != "refuted"


def python_model():
    chain = z3.Datatype("Chain")
    chain.declare("end")
    chain.declare("link", ("item", z3.IntSort()), ("rest", chain))
    chain, member = chain.create(), z3.DeclareSort("U")
    (x, y), (a, b), c = z3.Ints("x[0] y"), z3.Consts("a b", member), z3.Const("c", chain)
    f = z3.Function("f", member, z3.IntSort(), z3.BoolSort())
    table = z3.Array("table", z3.BitVecSort(8), z3.RealSort())
    solver = z3.Solver()
    solver.add(x == -7, y == 0, x / y == 3, f(a, 1), z3.Not(f(b, 1)), z3.Bool("is open"))
    solver.add(3 * table[z3.BitVec("v", 8)] == -1, table[200] == 4, z3.String("s") == "a, b]")
    solver.add(chain.is_link(c), chain.item(c) == x)
    assert solver.check() == z3.sat
    return solver.to_smt2(), str(solver.model())


def test_a_model_as_z3s_python_prints_it():
    script, model = python_model()
    assert verdict_of(script, model).outcome == "verified"
    assert verdict_of(script, f"sat\r\n{model}\r\n").outcome == "verified"
    assert verdict_of(script, model.replace("= -7", "= -8")).reason == "invalid-model"


def test_what_z3s_python_does_not_print_exactly_names_the_remedy():
    script = "(declare-const r Real)(assert (= (* r r) 2))(check-sat)"
    verdict = verdict_of(script, "sat\n[r = -1.4142135623?]")
    assert verdict.reason == "unsupported"
    assert "sexpr" in str(verdict)
    with pytest.raises(InputError, match="sexpr"):
        verdict_of(script, "sat\n[r = 1,\n ...]")
