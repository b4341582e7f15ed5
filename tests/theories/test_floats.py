import itertools
import random
from fractions import Fraction

import pytest

from referee.smt.evaluation.values import Unspecified
from referee.smt.syntax.sorts import ROUNDING_MODE, floating_point
from referee.smt.theories.floats import OPERATORS, all_values
from referee.smt.theories.floats_values import Format
from referee.verdict import InputError, Undecided
from tests.theories.support import (
    cvc5_simplifies,
    denied,
    equation,
    evaluate,
    read_term,
    z3_simplifies,
)

FORMATS = [(2, 3), (3, 3), (3, 5), (4, 4), (5, 11), (8, 24), (11, 53)]
MODES = ["RNE", "RNA", "RTP", "RTN", "RTZ"]
LONG_MODES = [name for name in OPERATORS if name.startswith("round")]
ROUNDED = {"add": 2, "sub": 2, "mul": 2, "div": 2, "fma": 3, "sqrt": 1, "roundToIntegral": 1}
CLASSES = ["Normal", "Subnormal", "Zero", "Infinite", "NaN", "Negative", "Positive"]
SHAPES = [
    *(f"(fp.{name} R{' F' * arity})" for name, arity in ROUNDED.items()),
    *(f"(fp.{name} F F)" for name in ("rem", "min", "max", "leq", "lt", "geq", "gt", "eq")),
    *(f"(fp.is{name} F)" for name in CLASSES),
    *("(fp.abs F)", "(fp.neg F)", "(fp.leq F F F)", "(fp.to_real F)"),
    *("((_ to_fp S) B)", "((_ to_fp 3 4) R F)", "((_ to_fp 8 24) R F)", "((_ to_fp S) R Q)"),
    *("((_ to_fp 4 4) R B)", "((_ to_fp_unsigned 4 4) R B)", "((_ to_fp S) R B)"),
    *("((_ fp.to_ubv 3) R F)", "((_ fp.to_sbv 3) R F)", "((_ fp.to_sbv 32) R F)"),
]


def edgy_bits(rng, width):
    top = (1 << width) - 1
    near = [0, 1, top, top - 1, top // 2, top // 2 + 1, 1 << rng.randrange(width)]
    return f"#b{rng.choice([*near, *(rng.randint(0, top) for _ in range(6))]):0{width}b}"


def random_float(rng, exponent_bits, precision):
    if rng.random() < 0.15:
        name = rng.choice(["+zero", "-zero", "+oo", "-oo", "NaN"])
        return f"(_ {name} {exponent_bits} {precision})"
    fields = (edgy_bits(rng, width) for width in (1, exponent_bits, precision - 1))
    return f"(fp {' '.join(fields)})"


def random_term(rng, shape):
    layout = rng.choice(FORMATS)
    parts = {
        "F": lambda: random_float(rng, *layout),
        "R": lambda: rng.choice(MODES + LONG_MODES),
        "S": lambda: f"{layout[0]} {layout[1]}",
        "B": lambda: edgy_bits(rng, sum(layout)),
        "Q": lambda: f"(/ (- {rng.randint(0, 300)}.0 99.0) {rng.choice([1, 3, 8, 64, 1000])}.0)",
    }
    words = shape.replace(")", " )").split()
    return " ".join(parts[word]() if word in parts else word for word in words)


def specified_equations(terms):
    values = ((term, evaluate(term)) for term in terms)
    return [equation(term, value) for term, value in values if not isinstance(value, Unspecified)]


@pytest.mark.parametrize("shape", SHAPES)
def test_operator_agrees_with_cvc5(shape):
    rng = random.Random(shape)
    equations = specified_equations(random_term(rng, shape) for _ in range(150))
    assert len(equations) > 30
    assert denied(equations, cvc5_simplifies) == []


@pytest.mark.parametrize("name", ["add", "mul", "div"])
def test_every_pair_of_a_tiny_format_agrees_with_z3(name):
    values = all_values(floating_point(2, 3))
    terms = (
        f"(fp.{name} {mode} {x} {y})"
        for mode, (x, y) in zip(itertools.cycle(MODES), itertools.product(values, values))
    )
    assert denied(specified_equations(terms), z3_simplifies) == []


def test_encoding_agrees_with_z3():
    terms = [f"(fp.to_ieee_bv {x})" for x in all_values(floating_point(3, 3)) if not x.is_nan]
    assert denied(specified_equations(terms), z3_simplifies) == []


def test_the_peers_notice_a_wrong_rounding():
    wrong = equation("((_ to_fp 5 11) RTZ 0.1)", evaluate("((_ to_fp 5 11) RTP 0.1)"))
    assert denied([wrong], cvc5_simplifies) == denied([wrong], z3_simplifies) == [wrong]


@pytest.mark.parametrize(
    "term",
    [
        "(fp.to_real (_ NaN 5 11))",
        "(fp.to_real (_ -oo 5 11))",
        "((_ fp.to_ubv 8) RNE (_ +oo 5 11))",
        "((_ fp.to_ubv 8) RNE ((_ to_fp 5 11) RNE 255.5))",
        "((_ fp.to_ubv 8) RTN ((_ to_fp 5 11) RNE (- 0.25)))",
        "((_ fp.to_sbv 8) RNE ((_ to_fp 5 11) RNE 128.0))",
        "((_ fp.to_sbv 8) RNA ((_ to_fp 5 11) RNE (- 128.5)))",
    ],
)
def test_conversions_out_of_range_are_open(term):
    assert evaluate(term).choices is None


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("((_ fp.to_ubv 8) RTZ ((_ to_fp 5 11) RNE 255.5))", 255),
        ("((_ fp.to_ubv 8) RTZ ((_ to_fp 5 11) RNE (- 0.25)))", 0),
        ("((_ fp.to_sbv 8) RNE ((_ to_fp 5 11) RNE (- 128.5)))", 128),
        ("((_ fp.to_sbv 1) RNE ((_ to_fp 5 11) RNE (- 1.0)))", 1),
        ("((_ fp.to_ubv 1) RNE (_ -zero 2 2))", 0),
        ("(fp.to_real ((_ to_fp 2 2) RNE 0.6))", Fraction(1, 2)),
    ],
)
def test_conversions_at_the_edge_of_the_range(term, value):
    assert evaluate(term) == value


@pytest.mark.parametrize("name", ["fp.min", "fp.max"])
def test_the_extremum_of_opposite_zeros_is_either(name):
    choices = evaluate(f"({name} (_ +zero 5 11) (_ -zero 5 11))").choices
    assert sorted(map(str, choices)) == ["(_ +zero 5 11)", "(_ -zero 5 11)"]


def test_all_values_has_one_nan_and_two_zeros():
    assert len(all_values(floating_point(3, 3))) == 2**6 - 2 * 3 + 1
    assert list(map(str, all_values(ROUNDING_MODE))) == MODES


def test_a_wide_exponent_is_never_multiplied_out():
    layout = Format(200, 8)
    least, greatest = layout.from_bits(1), layout.from_bits(layout.infinite - 1)
    assert evaluate(f"(fp.add RNE {greatest} {least})") == greatest
    assert evaluate(f"(fp.add RTP {greatest} {least})").is_infinite
    assert evaluate(f"(fp.fma RTN {least} {least} {greatest})") == greatest
    assert evaluate(f"(fp.div RTP {least} {greatest})") == least
    assert evaluate(f"(fp.rem {greatest} {least})").is_zero
    assert evaluate(f"(fp.rem {least} {greatest})") == least
    assert evaluate(f"(fp.roundToIntegral RNE {least})").is_zero
    assert evaluate(f"((_ fp.to_ubv 8) RTP {least})") == 1
    assert isinstance(evaluate(f"((_ fp.to_ubv 8) RTP {greatest})"), Unspecified)
    with pytest.raises(Undecided, match="--max-digits"):
        evaluate(f"(fp.to_real {greatest})")


def test_a_wide_significand():
    three = "((_ to_fp 11 50000) RNE 3.0)"
    assert evaluate(f"(fp.to_real (fp.sqrt RNE (fp.mul RNE {three} {three})))") == 3
    assert evaluate(f"(fp.to_real (fp.rem (fp.div RNE {three} {three}) {three}))") == 1


@pytest.mark.parametrize(
    "term",
    [
        "(fp.add (_ +zero 5 11) (_ +zero 5 11))",
        "(fp.add RNE (_ +zero 5 11) (_ +zero 8 24))",
        "(fp.abs 1.0)",
        "(fp #b00 #b00 #b00)",
        "((_ to_fp 5 11) #x00)",
        "((_ to_fp 5 11) RNE true)",
        "((_ to_fp_unsigned 5 11) RNE 1.0)",
        "((_ fp.to_ubv 0) RNE (_ +zero 5 11))",
        "(_ NaN 1 11)",
    ],
)
def test_ill_sorted_terms_are_refused(term):
    with pytest.raises(InputError):
        read_term(term)
