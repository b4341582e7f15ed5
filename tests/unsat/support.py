"""Small unsatisfiable scripts, each with a twin that is satisfiable."""

from referee.judge.options import Options
from referee.judge.smt.replay import replay
from referee.limits import DEFAULT_LIMITS, Deadline, TimeLimit
from referee.provers.smt.search import Certificate, Plan, Search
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
(declare-const m (Array Int Int)) (declare-const o (Array Int Int))
(declare-datatype Chain ((end) (link (first Int) (rest Chain)))) (declare-const l Chain)
(declare-const s String) (declare-const t String)
(declare-const d (_ FloatingPoint 3 4)) (declare-const e (_ FloatingPoint 3 4))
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
THEORY_TWINS = [
    ("(and (< i j) (distinct (select (store m i 5) j) (select m j)))", "(< i j)", "(<= i j)"),
    ("(distinct (store m i (select m i)) m)", "(select m i)", "(select m j)"),
    (
        "(= (store ((as const (Array Int Int)) 0) i 1) ((as const (Array Int Int)) 1))",
        ") 0)",
        ") 1)",
    ),
    ("(= (select (lambda ((n Int)) (+ n i)) j) (+ i j 1))", "(+ n i)", "(+ n n)"),
    ("(and (= (link i l) (link j end)) (< i j))", "(< i j)", "(<= i j)"),
    ("(= l (link 1 (link i l)))", "i l", "i end"),
    ("(and (distinct l end) (distinct l (link (first l) (rest l))))", "l end", "i 0"),
    ("(< (+ (* x x) (* y y)) (* 2 x y))", "2 x", "3 x"),
    ("(and (> j 0) (>= (mod i j) j))", "(> j 0)", "(< j 0)"),
    ("(and (> y 0) (> x y) (< (/ x y) 1))", "(> y 0)", "(< y 0)"),
    ("(= (^ i 2) 2)", "2) 2", "2) 4"),
    ("(distinct (bvmul v (bvadd w #x1)) (bvadd (bvmul w v) v))", "#x1", "#x2"),
    ("(and (bvult v w) (> (ubv_to_int v) (ubv_to_int w)))", "bvult", "bvslt"),
    ("(= (ubv_to_int (bvand v #xe)) (+ (* 2 i) 1))", "#xe", "#xf"),
    ('(= (str.++ s "a") (str.++ "b" s))', '"b"', '"a"'),
    ('(and (= (str.++ s "ab") (str.++ t "b")) (not (str.suffixof "a" t)))', '"a" t', '"b" t'),
    ("(not (str.contains (str.++ s t s) t))", "s t s", "s s"),
    ('(and (str.in_re s (re.* (str.to_re "ab"))) (= (str.len s) (+ (* 2 i) 1)))', "2 i", "3 i"),
    ('(and (= (str.indexof s "a" 0) 2) (= (str.at s 1) "a"))', "s 1", "s 3"),
    ("(distinct (str.replace s t t) s)", "t t", 't "a"'),
    ("(and (str.< s t) (str.< t s))", "(str.< s t) (str.< t s)", "(str.<= s t) (str.<= t s)"),
    ('(and (= (str.to_int s) 7) (str.prefixof "1" s))', '"1"', '"0"'),
    ("(and (fp.lt d e) (fp.isNegative e) (fp.isPositive d))", "fp.lt", "fp.leq"),
    ("(and (fp.isPositive e) (fp.lt (fp.add RNE d e) d))", "isPositive", "isNegative"),
    ("(and (fp.isNormal d) (fp.isNegative (fp.mul RTZ d d)))", "d d", "d e"),
    ("(and (forall ((n Int)) (> (select m n) 0)) (= m (store o i 0)))", "i 0", "i 1"),
    ("(forall ((z (_ BitVec 2))) (bvult (concat z z) v))", "bvult", "bvule"),
]


def script(formula):
    return f"{DECLARATIONS}(assert {formula})\n(check-sat)\n"


def query_of(text):
    return Script(Source("problem.smt2", text)).next_query()


def claim_unsat(text, **options):
    return verdict_of(text, "unsat", **options).claims[0]


def proves(text, seconds):
    """Whether our prover alone derives false. It takes its steps with the checker's rules."""
    try:
        found = Search(query_of(text), Plan([], None), DEFAULT_LIMITS, Deadline(seconds)).run()
    except TimeLimit:
        return False
    return isinstance(found, Certificate)


def replayed(text, certificate):
    return replay(Source("problem.smt2", text), Source("proof.cert", certificate), Options())
