"""The checker's translation gives each operator the values that the evaluator gives it."""

import random
from itertools import product

import pytest
from gmpy2 import mpq

from referee.limits import DEFAULT_LIMITS, NEVER
from referee.smt.refutation.circuits import BLASTED
from referee.smt.refutation.graph import ONE, TRUE, Graph, Kind
from referee.smt.refutation.translation import Translator
from referee.smt.syntax.sorts import BOOL, INT, REAL
from referee.smt.theories import bitvectors
from tests.smt.support import truth
from tests.theories.support import evaluate, read_term
from tests.theories.test_basic_operators import INDEXED, SHAPES, UNARY, fill


def value_of(graph, literal, known):
    """By the clauses that define each gate, which must allow exactly one value."""
    for node in range(2, abs(literal) + 1):
        if node not in known and node in graph.definitions:
            allowed = [
                value
                for value in (False, True)
                if all(
                    any((value if abs(k) == node else known[abs(k)]) == (k > 0) for k in clause)
                    for clause in graph.definitions[node]
                )
            ]
            (known[node],) = allowed
    return known[abs(literal)] == (literal > 0)


def heads(name, width):
    if name == "extract":
        return [f"(_ extract {high} {low})" for high in range(width) for low in range(high + 1)]
    return [f"(_ {name} {index})" for index in range(1, 5)] if name in INDEXED else [name]


@pytest.mark.parametrize("name", sorted(BLASTED))
@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_each_circuit_on_every_input(name, width):
    assert name in bitvectors.OPERATORS
    names = ["u"] if name in (*UNARY, *INDEXED, "extract") else ["u", "v"]
    declarations = "".join(f"(declare-const {n} (_ BitVec {width}))" for n in names)
    for head in heads(name, width):
        graph = Graph(NEVER)
        translator = Translator(graph, DEFAULT_LIMITS)
        term = read_term(f"({head} {' '.join(names)})", declarations)
        inputs = [graph.bits(translator.node(arg)) for arg in term.args]
        node = translator.node(term)
        outputs = graph.bits(node) if graph.nodes[abs(node)].kind is Kind.WORD else [node]
        for values in product(range(1 << width), repeat=len(names)):
            known = {TRUE: True}
            for bits, value in zip(inputs, values, strict=True):
                known |= {bit: bool(value >> place & 1) for place, bit in enumerate(bits)}
            found = sum(value_of(graph, bit, known) << k for k, bit in enumerate(outputs))
            operands = " ".join(f"(_ bv{value} {width})" for value in values)
            assert found == evaluate(f"({head} {operands})"), (head, values)


@pytest.mark.parametrize("shape", [s for s in SHAPES if "^" not in s and "**" not in s])
def test_arithmetic_and_connectives(shape):
    rng = random.Random(shape)
    for _ in range(30):
        formula = fill(rng, shape)
        if read_term(formula).sort is not BOOL:
            formula = f"(<= (- {formula} {fill(rng, shape)}) {rng.choice(['0', '1', '(- 1)'])})"
        graph = Graph(NEVER)
        literal = Translator(graph, DEFAULT_LIMITS).node(read_term(formula))
        assert value_of(graph, literal, {TRUE: True}) == truth(formula), formula


def test_an_inequality_and_its_negation_keep_their_points():
    rng = random.Random(0)
    for _ in range(500):
        graph, sorts = Graph(NEVER), rng.choices([INT, INT, REAL], k=2)
        nodes = [graph.add(Kind.APPLY, place, (), sort) for place, sort in enumerate(sorts)]
        factors = [mpq(rng.randint(-6, 6), rng.randint(1, 3)) for _ in range(3)]
        literal = graph.nonpositive(zip(factors, [*nodes, ONE], strict=True))
        for numerators in product(range(-4, 5), repeat=2) if abs(literal) != TRUE else ():
            values = [mpq(n, 1 + (s is REAL)) for n, s in zip(numerators, sorts, strict=True)]
            holds = sum(f * x for f, x in zip(factors, [*values, 1], strict=True)) <= 0
            for signed, expected in ((literal, holds), (-literal, not holds)):
                side, limit, strict = graph.bound(signed)
                form = graph.form([(1, side)])
                total = sum(form.get(node, 0) * x for node, x in zip(nodes, values, strict=True))
                room = (limit - total) * (1 if signed > 0 else -1)
                assert (room > 0 if strict else room >= 0) == expected
