"""What each rule of a theory accepts, and what it rejects.

A row has a rule, its witness, and the clause that it must give or the words of its refusal. A term
stands for its node.
"""

import pytest

from referee.limits import DEFAULT_LIMITS, NEVER
from referee.smt.refutation.rules import CLAUSE_RULES, NODE_RULES
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step
from referee.smt.syntax.errors import Malformed
from referee.verdict import Undecided
from tests.unsat.support import query_of, script


class Steps:
    def __init__(self, formula="true"):
        self.statement = Statement(query_of(script(formula)), DEFAULT_LIMITS, NEVER)

    def node(self, text):
        if isinstance(text, int):
            return text
        return self.statement.translator.node(self.statement.instance_reader(text).term())

    def take(self, rule, *witness):
        name, _, text = rule.partition(" ")
        numbers = [self.node(each) for each in witness]
        return {**NODE_RULES, **CLAUSE_RULES}[name](self.statement, Step([], numbers, text))


ACCEPTED = [
    ("law read-own", ["m", "i", "j"], ["(= (select (store m i j) i) j)"]),
    ("law length", ["s"], ['(and (>= (str.len s) 0) (= (<= (str.len s) 0) (= s "")))']),
    ("law unsigned", ["v"], ["(and (<= 0 (ubv_to_int v)) (< (ubv_to_int v) 16))"]),
    ("product", ["(>= i 1)", "(>= j 2)"], ["(< i 1)", "(< j 2)", "(>= (* i j) (+ i i j (- 2)))"]),
    ("product", ["(> x 0)", "(< y 0)"], ["(<= x 0)", "(>= y 0)", "(< (* x y) 0)"]),
    ("product", ["(> x 0)", "(<= y 0)"], ["(<= x 0)", "(> y 0)", "(<= (* x y) 0)"]),
    ("product", ["(> i 0)", "(> i 0)"], ["(<= i 0)", "(<= i 0)", "(>= (* i i) (- (* 2 i) 1))"]),
    (
        "expand",
        ["(* (+ i 1) (- j i))"],
        ["(<= (+ (* i j) j) (+ (* (+ i 1) (- j i)) (* i i) i) (+ (* i j) j))"],
    ),
    ("ring", ["(= (bvmul v (bvnot w)) (bvneg (bvadd v (bvmul w v))))"], None),
    ("ring", ["(= (bvshl (bvadd v w) #x1) (bvsub (bvadd v v w) (bvneg w)))"], None),
    ("ring", ["(= (bvadd (bvmul #x9 v) (bvmul #x7 v) w) w)"], None),
    (
        "ring",
        ["(= (bvmul v v) (bvmul v w))", "(= v w)", 1, "v", 0],
        ["(distinct v w)", "(= (bvmul v v) (bvmul v w))"],
    ),
    (
        "digits",
        ["((_ extract 1 0) v)"],
        None,
    ),
    (
        "fields",
        ["(link i l)"],
        ["(and ((_ is link) (link i l)) (= (first (link i l)) i) (= (rest (link i l)) l))"],
    ),
    ("clash", ["(link i l)", 1], ["(not ((_ is end) (link i l)))"]),
    ("tester", ["l", 2], ["(not ((_ is link) l))", "(= l (link (first l) (rest l)))"]),
    ("cases", ["l"], ["((_ is end) l)", "((_ is link) l)"]),
    ("height", ["end"], ["true"]),
    ("evaluate", ["(str.len s)", '"abc"'], ['(distinct s "abc")', "(= (str.len s) 3)"]),
    ("evaluate", ['(= "a" "b")', '"a"', '"b"'], ['(distinct "a" "b")']),
    (
        "evaluate",
        ["(mod i j)", "(- 7)", "2"],
        ["(distinct i (- 7))", "(distinct j 2)", "(= (mod i j) 1)"],
    ),
    ("unfold", ["(str.++ s t s)"], ["(= (str.++ s t s) (str.++ s (str.++ t s)))"]),
    ("unfold", ["(str.< s t s)"], ["(= (str.< s t s) (and (str.< s t) (str.< t s)))"]),
]
REJECTED = [
    ("law no-such-law", ["i"], "no law"),
    ("law read-own", ["m", "i"], "needs nodes of the sorts"),
    ("law read-own", ["m", "x", "j"], "needs nodes of the sorts"),
    ("law read-own", ["i", "i", "j"], "unknown sort"),
    ("law read-own", [], "wrong length"),
    ("law read-own", [999, "i", "j"], "nodes so far"),
    ("law euclid", ["x", "y"], "needs nodes of the sorts"),
    ("law classes", ["v"], "needs floating-point"),
    ("law first-power", ["s"], "sorts"),
    ("product", ["(= i 1)", "(> j 0)"], "not an inequality"),
    ("product", ["p", "(> j 0)"], "not an inequality"),
    ("product", ["(> j 0)"], "wrong length"),
    ("expand", ["(bvmul v w)"], "numeric"),
    ("expand", [1], "numeric"),
    ("ring", ["(= (bvmul v w) (bvadd v w))"], "differ"),
    ("ring", ["(= (bvmul #x4 (bvadd v v) w) #x0)"], "differ"),
    ("ring", ["(= (bvshl v w) (bvmul v w))"], "differ"),
    ("ring", ["(= (bvnot v) (bvneg v))"], "differ"),
    ("ring", ["(= v w)", "(= (bvadd v v) (bvadd w w))", 1, 0], "differ"),
    ("ring", ["(= v w)", "(distinct v w)", 1, 0], "not an equation"),
    ("ring", ["(= v w)", "(= (concat v v) (concat v w))", 1, 0], "differ in width"),
    ("ring", ["(= v w)", "(= v w)", 1, "i", 0], "another width"),
    ("ring", ["(= v w)", "(= v w)", 1], "a multiple is"),
    ("ring", ["(= i j)"], "not an equation"),
    ("ring", [], "wrong length"),
    ("digits", ["i"], "not a bit-vector"),
    ("fields", ["l"], "does not apply a constructor"),
    ("fields", ["(rest l)"], "does not apply a constructor"),
    ("clash", ["(link i l)", 2], "own constructor"),
    ("clash", ["l", 1], "does not apply a constructor"),
    ("tester", ["l", 3], "no such constructor"),
    ("tester", ["l", 0], "no such constructor"),
    ("cases", ["a"], "not of a datatype"),
    ("height", ["l"], "does not apply a constructor"),
    ("evaluate", ["(div i j)", "1", "0"], "no value"),
    ("evaluate", ["(/ x y)", "0.0", "0.0"], "no value"),
    ("evaluate", ["(fp.min d e)", "(_ +zero 3 4)", "(_ -zero 3 4)"], "no value"),
    ("evaluate", ["(fp.to_real d)", "(_ NaN 3 4)"], "no value"),
    ("evaluate", ["(h i)", "1"], "no value"),
    ("evaluate", ["(str.len s)", "t"], "no value"),
    ("evaluate", ["(str.len s)", "(str.from_int (div 1 0))"], "no value"),
    ("evaluate", ["(first l)", "end"], "no value"),
    ("evaluate", ["(str.len s)", "1"], "same sort"),
    ("evaluate", ["(str.len s)"], "same sort"),
    ("unfold", ["(h i)"], "nothing to unfold"),
    ("unfold", ["(str.replace s t s)"], "nothing to unfold"),
    ("unfold", ["(forall ((u U)) (P u))", "a"], "nothing to unfold"),
    ("unfold", ["(lambda ((n Int)) (+ n 1))", "x"], "the index needs"),
    ("term (str.len #999)", [], "no node"),
    ("term (h 1)", [], "unknown function"),
    ("term (! 1 :named one)", [], "cannot name"),
    ("term 1 2", [], "text after"),
    ("translate", [2], "no such assertion"),
]


@pytest.mark.parametrize(("rule", "witness", "clause"), ACCEPTED, ids=lambda each: str(each)[:40])
def test_accepted(rule, witness, clause):
    steps = Steps()
    # The declared constants come first, so that the sides of an equation are in this order.
    for name in "vwij":
        steps.node(name)
    given = steps.take(rule, *witness)
    if clause is not None:
        assert given == [steps.node(each) for each in clause]
    else:
        assert len(given) == 1


@pytest.mark.parametrize(("rule", "witness", "cause"), REJECTED, ids=lambda each: str(each)[:40])
def test_rejected(rule, witness, cause):
    with pytest.raises((InvalidCertificate, Malformed), match=cause):
        Steps().take(rule, *witness)


def test_only_a_formula_has_a_negative():
    steps = Steps()
    with pytest.raises(InvalidCertificate, match="not a Boolean node"):
        steps.take("law length", -steps.node("s"))


def test_a_lambda_is_read_with_its_own_variables():
    steps = Steps()
    array = steps.node("(let ((n i)) (lambda ((i Int)) (- i n)))")
    [read] = steps.take(f"term (select #{array} #{steps.node('j')})")
    assert steps.take("unfold", array, "j") == [steps.statement.equal(read, steps.node("(- j i)"))]


def test_an_instance_cannot_be_captured():
    """With k for n, the inner quantifier must not come to say that k differs from itself."""
    steps = Steps("(forall ((n Int)) (exists ((i Int)) (distinct i n)))")
    atom = steps.statement.assertion(1)
    steps.take("instance (instance 1 i)")
    [[_, inner]] = steps.statement.graph.definitions[atom]
    NODE_RULES["skolem"](steps.statement, Step([inner], []))
    assert steps.statement.graph.definitions[inner] == [
        [-inner, steps.node("(distinct (sk!2!1 i) i)")]
    ]


def test_a_product_too_large_to_multiply_out_is_refused_at_once():
    nested = "".join(f"(let ((z (* {n} {n}))) " for n in ["(+ i j 1)", *"z" * 40]) + "z" + ")" * 41
    with pytest.raises(Undecided, match="too large"):
        Steps().take("expand", nested)
