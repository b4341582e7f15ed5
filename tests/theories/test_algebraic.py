import math
import operator
import random
from fractions import Fraction

import pytest

from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.sorts import REAL
from referee.smt.theories.algebraic import read_number
from referee.smt.theories.floats_arithmetic import from_real, square_root
from referee.smt.theories.floats_values import Format, RoundingMode
from referee.verdict import Undecided
from tests.theories.support import denied, z3_simplifies

ROOT_OF_TWO = "(root-obj (+ (^ x 2) (- 2)) 2)"
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, "=": operator.eq}


def read(text):
    return read_number(Tokens(text).expression())


def random_number(rng):
    """Its text and its value."""
    if rng.random() < 0.25:
        value = Fraction(rng.choice([-3, -1, 1, 2, 7]), rng.randint(1, 3))
        return value_text(value, REAL), value
    degree, constant = rng.choice([2, 2, 3]), rng.choice([2, 3, 8, 9])
    polynomial = (
        f"(+ (* {rng.randint(1, 2)} (^ x {degree})) (* {rng.randint(0, 1)} x) (- {constant}))"
    )
    text = f"(root-obj {polynomial} {rng.randint(1, 4 - degree)})"
    return text, read(text)


@pytest.mark.parametrize("name", [*OPERATIONS, *RELATIONS])
def test_operator_agrees_with_z3(name):
    rng = random.Random(name)
    equations = []
    for _ in range(50):
        (left_text, left), (right_text, right) = random_number(rng), random_number(rng)
        value = (OPERATIONS | RELATIONS)[name](Fraction(1) * left, right)
        text = str(value).lower() if name in RELATIONS else value_text(value, REAL)
        equations.append(f"(= ({name} {left_text} {right_text}) {text})")
    assert denied(equations, z3_simplifies) == []


def test_floor_abs_and_power_agree_with_z3():
    rng = random.Random(1)
    formulas = []
    for _ in range(30):
        text, value = random_number(rng)
        floor = value_text(math.floor(value * 1000), REAL)
        formulas += [
            f"(<= {floor} (* 1000.0 {text}) (+ {floor} 0.9999999))",
            f"(= (abs {text}) {value_text(abs(value), REAL)})",
            f"(= (* {text} {text} {text}) {value_text(value**3, REAL)})",
        ]
    assert denied(formulas, z3_simplifies) == []


@pytest.mark.parametrize(
    "text",
    [
        "(root-obj (* (- x 1) (- x 1) (- (* x x) 2)) 3)",
        "(root-of-with-ordering (coeffs (- 2) 0 1) 1)",
        "(root-of-with-order (coeffs 0 0 (- 2) 0 1) 3)",
        "(root-of-with-interval (coeffs (- 2) 0 1) 0.0 (/ 3.0 2.0))",
        "(root-of-with-enclosure (coeffs 4 0 -2) (- 1.0) 2)",
        "(_ real_algebraic_number <1*x^2 + (-2), (5/4, 3/2)>)",
        "(_ real_algebraic_number <x^3 + (-1*x^2) + (-2*x) + 2, (1, 2)>)",
    ],
)
def test_notations_of_one_number(text):
    assert read(text) == read(ROOT_OF_TWO)
    assert hash(read(text)) == hash(read(ROOT_OF_TWO))
    assert str(read(text)) == ROOT_OF_TWO


def test_rational_results_are_rationals():
    root = read(ROOT_OF_TWO)
    assert repr([root * root, (root + 1) - root, root**-2]) == "[2, 1, Fraction(1, 2)]"
    assert read("(root-obj (+ (* 4 (^ x 2)) (- 1)) 1)") == Fraction(-1, 2)


def test_numbers_that_no_double_tells_apart():
    root = read(ROOT_OF_TWO)
    assert root < root + Fraction(1, 10**80)
    assert math.floor(root * 10**40) == math.isqrt(2 * 10**80)


@pytest.mark.parametrize("mode", RoundingMode)
def test_rounding_to_a_float(mode):
    double = Format(11, 53)
    expected = square_root(mode, from_real(double, mode, 2))
    assert from_real(double, mode, read(ROOT_OF_TWO)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "(root-obj (+ (^ x 2) 2) 1)",
        "(root-obj (+ (^ x 2) (- 2)) 0)",
        "(root-obj (+ (^ x 2) (- 2)) 3)",
        "(root-obj (+ (^ x 2) (- y)) 1)",
        "(root-obj (/ x 0) 1)",
        "(root-obj (() x) 1)",
        "(root-obj 0 1)",
        "(root-obj)",
        "(root-of-with-interval (coeffs (- 2) 0 1) (- 2) 2)",
        "(root-of-with-interval (coeffs (- 2) 0 1) 2 3)",
        "(_ real_algebraic_number <x^2 + (-2), (1/0, 2)>)",
        "(_ real_algebraic_number <x^2 + , (1, 2)>)",
        "(_ real_algebraic_number)",
    ],
)
def test_what_names_no_number(text):
    with pytest.raises(IllFormed):
        read(text)


def test_growth_is_refused():
    with pytest.raises(Undecided, match="degree"):
        read("(root-obj (+ (^ x 1000000000) (- 2)) 1)")
    with pytest.raises(Undecided, match="coefficients"):
        read(ROOT_OF_TWO) ** 2**40
