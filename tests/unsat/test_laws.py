"""Every law is true: by our evaluator on corner values, and as far as z3 and cvc5 can tell.

REFEREE_LAW_EFFORT multiplies the samples and the solvers' budgets, for a thorough run.
"""

import os
import random
import re
import subprocess
import sys
from functools import cache
from importlib.resources import files
from itertools import product
from pathlib import Path

import pytest

from referee.limits import DEFAULT_LIMITS
from referee.smt.evaluation.evaluator import Evaluator, Frame
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.values import Open
from referee.smt.refutation.laws import law_text, laws, read_law, sort_names
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.sorts import (
    ARRAY,
    BOOL,
    FLOATING_POINT,
    INT,
    REAL,
    REGLAN,
    STRING,
    array,
    bit_vector,
    floating_point,
)
from referee.smt.syntax.terms import Binder, Term, literal
from referee.smt.theories.core import OR
from tests.theories.support import read_term

EFFORT = int(os.environ.get("REFEREE_LAW_EFFORT", "1"))
WORDS = ["", "a", "b", "aa", "ab", "ba", "aba", "0", "7", "007", "12", "a1", "/", ":", "\U0002ffff"]
LANGUAGES = [
    *("re.none", "re.all", "re.allchar", '(str.to_re "")', '(str.to_re "a")', '(str.to_re "ab")'),
    *('(re.* (str.to_re "a"))', '(re.range "0" "a")', '(re.comp (str.to_re "b"))'),
]
INTEGERS = [-9, -2, -1, 0, 0, 1, 1, 2, 3, 4, 8, 12, 48, 97, 196607, 196608]
FLOATS = [floating_point(3, 4), floating_point(2, 3), floating_point(4, 2)]
NO_EXCEPTION = ("unsat", "unknown", "timeout", "")
# These say that a result which the standard leaves open is one of those that it permits.
OPEN_RESULTS = ("float-minimum", "float-maximum")


def sorts_of(name):
    """The first and the last sorts at which to try a law. Solvers get the first pair."""
    first = re.match(r"\(forall \(\(\w+ \(?(\w+)", laws()[name])[1]
    firsts = {
        "Array": [array(INT, INT), array(BOOL, bit_vector(2))],
        "Number": [INT, REAL],
        "Word": [bit_vector(3), bit_vector(1)],
        "Float": FLOATS,
    }.get(first, [INT])
    sources = FLOATS if re.match("from-float|float-to-", name) else [bit_vector(6), bit_vector(1)]
    return list(product(firsts, sources if "Source" in laws()[name] else [INT]))


def value_of(text):
    return Evaluator(Model()).value(read_term(text))


@cache
def corners(sort):
    if sort.symbol is ARRAY:
        indices, elements = ([value_text(v, s) for v in corners(s)[:3]] for s in sort.args)
        constants = [f"((as const {sort}) {element})" for element in elements]
        stores = [f"(store {a} {i} {e})" for a, i, e in product(constants, indices, elements)]
        return [value_of(text) for text in constants + stores[::2]]
    if sort is REAL:
        texts = [
            f"(/ {n}.0 {d}.0)" for n in (0, 1, 2, 3, 7, 15, 31, 33, 900) for d in (1, 2, 3, 64)
        ]
        return [value_of(text) * sign for text in texts for sign in (1, -1)]
    if sort is REGLAN:
        return list(map(value_of, LANGUAGES))
    return {INT: INTEGERS, STRING: WORDS}.get(sort) or Model().domains.values_of(sort)


def without_exists(term, replaced):
    """Each `exists` as a disjunction over some values, which can only make a law falser."""
    if isinstance(term.op, Binder):
        pools = [
            {STRING: sorted({w[i:j] for w in WORDS for i in range(3) for j in range(4)})}.get(
                v.sort
            )
            or dict.fromkeys(corners(v.sort))
            for v in term.op.variables
        ]
        cases = [
            {v: literal(value, v.sort) for v, value in zip(term.op.variables, row, strict=True)}
            for row in product(*pools)
        ]
        return OR.make([without_exists(term.args[0], case) for case in cases])
    if not term.args:
        return replaced.get(term, term)
    return Term(term.op, [without_exists(arg, replaced) for arg in term.args], term.sort)


def counterexample(formula, samples, may_be_open=False):
    variables, body = formula.op.variables, without_exists(formula.args[0], {})
    rng, evaluator = random.Random(1), Evaluator(Model())
    for _ in range(samples):
        values = [draw(variable.sort, rng) for variable in variables]
        # Many laws only say something where two operands agree.
        for index, variable in enumerate(variables):
            twins = [k for k in range(index) if variables[k].sort is variable.sort]
            if twins and rng.random() < 0.2:
                values[index] = values[rng.choice(twins)]
        result = evaluator.value(body, Frame(variables, values))
        if result is not True and not (may_be_open and isinstance(result, Open)):
            return [
                value_text(*pair) for pair in zip(values, [v.sort for v in variables], strict=True)
            ]
    return None


def draw(sort, rng):
    pool = corners(sort)
    if sort.symbol is FLOATING_POINT and rng.random() < 0.3:
        pool = [value for value in pool if value.is_zero or not value.is_finite]
    return rng.choice(pool)


@pytest.mark.parametrize("name", laws())
def test_a_law_holds_of_corner_values(name):
    sorts = sorts_of(name)
    for first, last in sorts:
        formula = read_law(name, first, last, DEFAULT_LIMITS)
        if "power" in name:
            # The evaluator refuses a power with hundreds of thousands of digits, rightly.
            formula = read_term(small_exponents(law_text(name, first), first))
        samples = (20 if "exists" in laws()[name] else 180) * EFFORT // len(sorts)
        assert counterexample(formula, samples, name in OPEN_RESULTS) is None


def small_exponents(text, sort):
    return text.replace("Number", str(sort)).replace("(> n ", "(> 99 n ")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("read-other", "(= i j)", "false"),
        ("euclid", "(<= 0 n 0)", "false"),
        ("read-right", "(>= k 0)", "true"),
        ("index-first", "(<= 0 i k", "(<= i k"),
        ("float-sum", "(= m RTN)", "false"),
        ("float-less", "(not (fp.isNaN y))", "true"),
        ("word-sum", "(< n MODULUS)", "(<= n MODULUS)"),
    ],
)
def test_a_damaged_law_is_caught(name, old, new, monkeypatch):
    assert old in laws()[name]
    monkeypatch.setitem(laws(), name, laws()[name].replace(old, new))
    assert counterexample(read_law(name, *sorts_of(name)[0], DEFAULT_LIMITS), 5000) is not None


def test_every_assertion_of_the_files_is_a_law():
    texts = [f.read_text() for f in files("referee.smt.refutation.laws").iterdir() if f.is_file()]
    assert sum(len(re.findall(r"(?m)^\(assert", text)) for text in texts) == len(laws())


def denial(name):
    first, last = sorts_of(name)[0]
    names = [f"(define-sort {n} () {sort})" for n, sort in sort_names(first, last).items()]
    return f"{''.join(names)}(assert (not {law_text(name, first)}))(check-sat)"


def test_z3_finds_no_exception():
    # z3 takes these for unknown functions, lacks them, or makes a power a real.
    names = [n for n in laws() if not re.search(r"replace_(all|re)|re\.loop|\^|\*\*", laws()[n])]
    script = f"(set-option :timeout {15 * EFFORT})" + "".join(
        f"(push){denial(n)}(pop)" for n in names
    )
    # It may overrun its own limit on a law, so it runs where it can be stopped.
    command = [Path(sys.executable).with_name("z3"), "-in", f"-T:{60 * EFFORT}"]
    answers = subprocess.run(command, input=script, capture_output=True, text=True).stdout.split(
        "\n"
    )
    doubted = [pair for pair in zip(names, answers, strict=False) if pair[1] not in NO_EXCEPTION]
    assert doubted == []
    assert "unsat" in answers


def test_cvc5_finds_no_exception():
    cvc5 = pytest.importorskip("cvc5")
    answers = {}
    for name in laws():
        # cvc5 wants constants in these places, or lacks the form.
        if re.search(r"re\.loop|\^|\*\*|as const|RegLan|re\.range \(|indexof s t\)", laws()[name]):
            continue
        solver = cvc5.Solver(cvc5.TermManager())
        for option, value in {"fp-exp": "true", "tlimit-per": str(15 * EFFORT)}.items():
            solver.setOption(option, value)
        parser = cvc5.InputParser(solver)
        parser.setStringInput(
            cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL){denial(name)}", name
        )
        while not (command := parser.nextCommand()).isNull():
            answers[name] = command.invoke(solver, parser.getSymbolManager()).strip()
    assert [name for name, answer in answers.items() if answer == "sat"] == []
    assert "unsat" in answers.values()
