"""Core, arithmetic, bit-vectors, arrays and datatypes get the values that z3 and cvc5 give."""

import random

import pytest

from referee.smt.theories import arithmetic, arrays, bitvectors, core
from tests.smt.support import LIST, truth
from tests.theories.support import (
    cvc5_simplifies,
    denied,
    equation,
    evaluate,
    z3_says,
    z3_simplifies,
)

# B is a Bool, I an Int, N a non-zero Int, R a Real and Q a non-zero Real.
SHAPES = [
    "(not B)",
    *(f"({name} B B B)" for name in ("and", "or", "xor", "=>", "=", "distinct")),
    *(f"({name} {x} {x} {x})" for name in ("+", "-", "*", "=", "distinct") for x in "IR"),
    *(f"({name} {x} {x} {x})" for name in ("<", "<=", ">", ">=") for x in "IR"),
    *("(ite B I I)", "(- I)", "(- R)", "(abs I)", "(abs R)", "(/ R Q Q)", "(div I N N)"),
    *("(mod I N)", "(to_real I)", "(to_int R)", "(is_int R)", "((_ divisible 3) I)"),
    *("(^ N 3)", "(^ Q 2.0)", "(** I 3)"),
]
UNARY = ["bvnot", "bvneg", "bvnego", "bvredor", "bvredand", "ubv_to_int", "sbv_to_int", "bv2nat"]
INDEXED = ["repeat", "zero_extend", "sign_extend", "rotate_left", "rotate_right"]
FROM_INT = ["int_to_bv", "int2bv"]
ALIASES = {"bv2int": "bv2nat", "nat2bv": "int2bv"}
BINARY = sorted({*bitvectors.OPERATORS} - {*UNARY, *INDEXED, *FROM_INT, *ALIASES, "extract"})


def signed(rng, text):
    return f"(- {text})" if rng.random() < 0.5 else text


def fill(rng, shape):
    def magnitude(least):
        return rng.choice([least, 1, 2, 3, 6, 7, rng.randrange(1, 10**25)])

    def real(least):
        return signed(rng, f"(/ {magnitude(least)}.0 {rng.choice([1, 1, 2, 3])}.0)")

    parts = {
        "B": lambda: rng.choice(["true", "false"]),
        "I": lambda: signed(rng, str(magnitude(0))),
        "N": lambda: signed(rng, str(magnitude(1))),
        "R": lambda: real(0),
        "Q": lambda: real(1),
    }
    words = shape.replace(")", " )").split()
    return " ".join(parts[word]() if word in parts else word for word in words)


def vector(rng, width):
    half = 1 << (width - 1)
    corners = [0, 1, half - 1, half, half + 1, -1, width - 1, width, rng.getrandbits(width)]
    return f"(_ bv{rng.choice([*corners, rng.getrandbits(width)]) % (2 * half)} {width})"


def assert_peers_agree(terms, peers=(z3_simplifies, cvc5_simplifies)):
    formulas = [equation(term, evaluate(term)) for term in terms]
    for peer in peers:
        assert denied(formulas, peer) == []


def test_every_operator_has_a_shape():
    names = {word.strip("(") for shape in SHAPES for word in shape.split()}
    assert {*core.OPERATORS, *arithmetic.OPERATORS} <= names
    assert {"select", "store"} == {*arrays.OPERATORS}


@pytest.mark.parametrize("shape", SHAPES)
def test_core_and_arithmetic(shape):
    rng = random.Random(shape)
    terms = [fill(rng, shape) for _ in range(40)]
    if shape.split()[0] in ("(and", "(or", "(=>", "(ite"):
        # The evaluator decides these itself, since they may leave an argument unevaluated.
        formulas = [f"(< 0 {term})" if "ite" in shape else term for term in terms]
        assert [str(truth(f)).lower() for f in formulas] == cvc5_simplifies(formulas)
    elif "**" in shape:
        formulas = [equation(term, evaluate(term)).replace("**", "^") for term in terms]
        assert denied(formulas, cvc5_simplifies) == []
    else:
        assert_peers_agree(terms, [cvc5_simplifies])


@pytest.mark.parametrize("name", [*UNARY, *BINARY])
def test_bit_vector_operators(name):
    rng = random.Random(name)
    terms = []
    for width in (1, 2, 3, 8, 33, 64, 130):
        for _ in range(12):
            operands = [vector(rng, width) for _ in range(1 if name in UNARY else 2)]
            terms.append(f"({name} {' '.join(operands)})")
    assert_peers_agree(terms, [cvc5_simplifies])


@pytest.mark.parametrize("name", [*INDEXED, *FROM_INT, "extract"])
def test_indexed_bit_vector_operators(name):
    rng = random.Random(name)
    terms = []
    for width in (1, 3, 8, 65) * 12:
        low, high = sorted(rng.choices(range(width), k=2))
        indices = f"{high} {low}" if name == "extract" else rng.randint(1, 2 * width)
        operand = fill(rng, "I") if name in FROM_INT else vector(rng, width)
        terms.append(f"((_ {name} {indices}) {operand})")
    assert_peers_agree(terms)


def test_the_older_names_of_conversions():
    for name, twin in ALIASES.items():
        assert bitvectors.OPERATORS[name] is bitvectors.OPERATORS[twin]


def assert_z3_decides_alike(formulas, declarations=""):
    checks = "".join(f"(push)(assert {formula})(check-sat)(pop)" for formula in formulas)
    expected = [answer == "sat" for answer in z3_says(declarations + checks)]
    assert [truth(formula, declarations) for formula in formulas] == expected
    assert set(expected) == {True, False}


@pytest.mark.parametrize(
    ("sort", "indices"),
    [
        ("Bool", ["true", "false"]),
        ("(_ BitVec 2)", ["#b00", "#b01", "#b10", "#b11"]),
        ("Int", ["0", "1", "2"]),
    ],
)
def test_arrays(sort, indices):
    rng = random.Random(sort)

    def array():
        text = f"((as const (Array {sort} Int)) {rng.randrange(2)})"
        for _ in range(rng.randrange(7)):
            text = f"(store {text} {rng.choice(indices)} {rng.randrange(2)})"
        return text

    formulas = [f"(= {array()} {array()})" for _ in range(60)]
    formulas += [f"(= 1 (select {array()} {rng.choice(indices)}))" for _ in range(20)]
    assert_z3_decides_alike(formulas)


def test_datatypes():
    rng = random.Random(0)

    def cons():
        return f"(cons {number()} {items()})"

    def items():
        return rng.choice([lambda: "nil", lambda: "nil", cons, lambda: f"(tail {cons()})"])()

    def number():
        if rng.random() < 0.8:
            return str(rng.randrange(2))
        return rng.choice([f"(head {cons()})", f"(match {items()} ((nil 0) ((cons h t) h)))"])

    formulas = [f"(= {items()} {items()})" for _ in range(40)]
    formulas += [f"((_ is {rng.choice(['nil', 'cons'])}) {items()})" for _ in range(20)]
    formulas += [f"(= 1 (head {cons()}))" for _ in range(20)]
    # z3 has a sort List of its own.
    assert_z3_decides_alike(formulas, LIST.replace("List", "Items"))
