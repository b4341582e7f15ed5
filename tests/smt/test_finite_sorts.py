"""Quantifiers and array equality, which both depend on how many values a sort has."""

import pytest

from referee.verdict import InputError
from tests.smt.support import COLOUR, LIST, model_verdict, result, truth

SORTS = f"""{LIST}{COLOUR}(declare-sort U 0)(declare-const u U)(declare-const v U)
(declare-datatypes ((Pair 2)) ((par (A B) ((pair (first A) (second B))))))
(declare-datatypes ((Maybe 1)) ((par (A) ((none) (some (it A))))))
(declare-datatypes ((Unit 0)) (((unit))))"""
TWO_MEMBERS = "(define-fun u () U (as @0 U))(define-fun v () U (as @1 U))"


def filled(sort, default, indices):
    array = f"((as const (Array {sort} Int)) {default})"
    for index in indices:
        array = f"(store {array} {index} 1)"
    return array


@pytest.mark.parametrize(
    ("sort", "values"),
    [
        ("Bool", ["true", "false"]),
        ("(_ BitVec 2)", ["#b00", "#b01", "#b10", "#b11"]),
        ("Colour", ["red", "green", "blue"]),
        ("U", ["u", "v"]),
        ("RoundingMode", ["RNE", "RNA", "RTP", "RTN", "RTZ"]),
        ("(Maybe Bool)", ["(as none (Maybe Bool))", "(some true)", "(some false)"]),
        ("(Pair U Bool)", [f"(pair {a} {b})" for a in "uv" for b in ("true", "false")]),
        ("(Array Unit Bool)", [f"((as const (Array Unit Bool)) {b})" for b in ("true", "false")]),
        (
            "(_ FloatingPoint 2 2)",
            [f"((_ to_fp 2 2) #b{bits:04b})" for bits in range(15)],
        ),
    ],
)
def test_a_finite_sort_is_covered_by_its_values_and_by_no_fewer(sort, values):
    for listed, covers in ((values, True), (values[1:], False)):
        arrays = f"(= {filled(sort, 0, listed)} {filled(sort, 1, [])})"
        cases = " ".join(f"(= x {value})" for value in listed)
        model = "(declare-fun @0 () U)(declare-fun @1 () U)" + TWO_MEMBERS
        assert truth(arrays, SORTS, model) is covers
        assert truth(f"(forall ((x {sort})) (or {cases}))", SORTS, model) is covers


@pytest.mark.parametrize(
    ("sort", "index"), [("Int", "0"), ("List", "nil"), ("(Maybe Int)", "(some 1)")]
)
def test_an_infinite_sort_is_never_covered(sort, index):
    assert truth(f"(= {filled(sort, 0, [index])} {filled(sort, 1, [])})", SORTS) is False


@pytest.mark.parametrize(
    "universe",
    [
        "; cardinality of U is 3\n; rep: (as @0 U)\n; rep: (as @1 U)\n; rep: (as @2 U)\n",
        "; cardinality of U is 3\n(declare-sort U 0)\n; rep: @0\n; rep: @1\n; rep: @2\n",
        "(declare-fun @2 () U)(forall ((x U)) (or (= x @0) (= x @1) (= x @2)))",
    ],
)
def test_the_printed_universe_is_shared_by_quantifiers_and_arrays(universe):
    model = universe + TWO_MEMBERS
    assert truth("(forall ((x U)) (or (= x u) (= x v)))", SORTS, model) is False
    assert truth(f"(= {filled('U', 0, 'uv')} {filled('U', 1, [])})", SORTS, model) is False


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(forall ((x U)) false)", False),
        ("(forall ((x Int)) (> x 0))", "unsupported"),
        ("(exists ((x (_ BitVec 32))) (= x x))", "unsupported"),
        ("(or (forall ((x Int)) (> x 0)) true)", True),
        ("(forall ((p Bool)) (exists ((q Bool)) (xor p q)))", True),
        ("(exists ((q Bool)) (forall ((p Bool)) (xor p q)))", False),
        ("(forall ((p Bool)) (and p (forall ((x Int)) (> x 0))))", False),
        ("(forall ((p Bool)) (or p (forall ((x Int)) (> x 0))))", "unsupported"),
        ("(forall ((p Bool)) (let ((q p)) (exists ((p Bool)) (distinct p q))))", True),
        ("(forall ((a (_ BitVec 4)) (b (_ BitVec 4))) (= (bvadd a b) (bvadd b a)))", True),
        ("(exists ((a (Array Bool Bool))) (and (select a true) (not (select a false))))", True),
    ],
)
def test_quantifiers(formula, expected):
    assert truth(formula, SORTS) == expected


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("(lambda ((x Int)) (ite (= x 3) 1 0))", filled("Int", 0, [3]), True),
        ("(lambda ((x Int)) (ite (or (= x 3) (= 4 x)) 1 0))", filled("Int", 0, [3]), False),
        ("(lambda ((x Int)) (ite (distinct x 3) 2 1))", filled("Int", 0, [3]), False),
        ("(lambda ((x Int)) x)", "(lambda ((y Int)) y)", True),
        ("(lambda ((x Int)) (ite (> x 3) 1 0))", filled("Int", 0, []), "unsupported"),
        ("(lambda ((x Int)) (ite (> x 3) 1 0))", filled("Int", 0, [2]), False),
        ("(lambda ((x Bool)) (ite x 1 0))", filled("Bool", 0, ["true"]), True),
        (
            "(lambda ((x Int)) (lambda ((y Int)) (ite (and (= x 1) (= y 2)) 1 0)))",
            f"(store ((as const (Array Int (Array Int Int))) {filled('Int', 0, [])})"
            f" 1 {filled('Int', 0, [2])})",
            True,
        ),
        (
            "(lambda ((x Int)) (lambda ((y Int)) (ite (= x y) 1 0)))",
            f"((as const (Array Int (Array Int Int))) {filled('Int', 0, [])})",
            "unsupported",
        ),
    ],
)
def test_arrays_that_are_given_by_a_formula(left, right, expected):
    assert truth(f"(= {left} {right})") == expected


def test_a_false_universal_shows_its_counterexample():
    verdict = model_verdict(COLOUR + "(assert (forall ((c Colour)) (distinct c green)))")
    assert verdict.claims[0].evidence["values"] == {"c": "green"}


@pytest.mark.parametrize(
    ("declaration", "is_inhabited"),
    [
        ("((A 0)) (((a (next A))))", False),
        ("((A 0) (B 0)) (((a (to B))) ((b (back A))))", False),
        ("((A 0) (B 0)) (((a (to B))) ((b (back A)) (stop)))", True),
        ("((A 0)) (((a (all (Array Int A)))))", False),
        ("((A 0)) (((a (number Int))))", True),
        ("((A 0)) (((a (boxed (Box A)))))", False),
        ("((A 0)) (((a (perhaps (Option A)))))", True),
    ],
)
def test_a_datatype_needs_a_value(declaration, is_inhabited):
    script = (
        "(declare-datatypes ((Box 1)) ((par (T) ((box (content T))))))"
        "(declare-datatypes ((Option 1)) ((par (T) ((none) (some (it T))))))"
        f"(declare-datatypes {declaration})(assert true)"
    )
    if is_inhabited:
        assert result(script) == "verified"
    else:
        with pytest.raises(InputError, match="no finite value"):
            result(script)


@pytest.mark.parametrize("field", ["(Array A Bool)", "(Array (Array Int A) Bool)"])
def test_a_datatype_cannot_index_its_own_arrays(field):
    with pytest.raises(InputError):
        result(f"(declare-datatypes ((A 0)) (((stop) (a (all {field})))))(assert true)")
    assert result("(declare-datatypes ((A 0)) (((stop) (a (all (Array Int A))))))") == "verified"
