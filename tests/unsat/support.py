"""Small unsatisfiable scripts, each with a twin that is satisfiable."""

from referee.judge.options import Options
from referee.judge.smt.replay import replay
from referee.smt.syntax.script import Script
from referee.source import Source
from tests.smt.support import verdict_of

DECLARATIONS = """\
(declare-sort U 0)
(declare-const a U) (declare-const b U) (declare-const c U)
(declare-fun f (U) U) (declare-fun g (Bool) U) (declare-fun h (Int) Int) (declare-fun k (Real) U)
(declare-const p Bool) (declare-const q Bool)
(declare-const i Int) (declare-const j Int) (declare-const x Real) (declare-const y Real)
(declare-const v (_ BitVec 4)) (declare-const w (_ BitVec 4))
(declare-fun P (U) Bool) (declare-fun R (U U) Bool)
"""
# A formula, and the change that makes it satisfiable.
TWINS = [
    ("(and (or p q) (not p) (not q))", "(not q)", "q"),
    ("(and (= a b) (= b c) (distinct (f a) (f c)))", "(= b c)", "(= b b)"),
    ("(distinct (g p) (g q) (g (xor p q)))", " (g (xor p q))", ""),
    ("(and (< x y) (<= y x))", "(< x y)", "(<= x y)"),
    ("(and (< (+ x (* 2 y)) 1) (> x 0.5) (>= y 0.25))", "0.25", "0.2"),
    ("(< 0 i 1)", " i ", " x "),
    ("(= (- (* 2 i) (* 4 j)) 1)", "2 i", "3 i"),
    ("(and (= (mod i 4) 3) (= (mod i 2) 0))", "2) 0", "3) 0"),
    ("(and (= (div i (- 3)) 2) (> i (- 4)))", "(- 4)", "(- 5)"),
    ("(and (<= i j i) (distinct (h i) (h j)))", "i j i", "i j"),
    ("(and (= (+ x 1) y) (distinct (k x) (k (- y 1))))", "y 1)))", "y 2)))"),
    ("(< (ite p (abs i) 0) 0)", "(abs i)", "i"),
    ("(and (is_int x) (< 0.0 x 1.0))", "1.0", "1.5"),
    ("(distinct (bvmul v w) (bvmul w v))", "(bvmul w v)", "(bvadd w v)"),
    ("(bvugt (bvurem v w) v)", "bvurem", "bvudiv"),
    ("(and (= i j) (distinct (* i i) (* j j)))", "(= i j)", "(< i j)"),
    ("(and (forall ((u U)) (P u)) (not (P (f a))))", "forall", "exists"),
    ("(and (= p (forall ((u U)) (P u))) p (not (P a)))", " p (not", " q (not"),
    (
        "(and (exists ((t U)) (forall ((u U)) (R u t))) (forall ((t U)) (not (R a t))))",
        "(exists ((t U)) (forall ((u U)) (R u t)))",
        "(exists ((t U)) (exists ((u U)) (R u t)))",
    ),
]


def script(formula):
    return f"{DECLARATIONS}(assert {formula})\n(check-sat)\n"


def query_of(text):
    return Script(Source("problem.smt2", text)).next_query()


def claim_unsat(text, **options):
    return verdict_of(text, "unsat", **options).claims[0]


def replayed(text, certificate):
    return replay(Source("problem.smt2", text), Source("proof.cert", certificate), Options())
