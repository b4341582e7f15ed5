"""A core or a set of assumptions must name real assertions, and be unsatisfiable by itself."""

import itertools
import random

import pytest

from referee import Reason, Undecided
from tests.replies.support import outcomes, printed_by
from tests.smt.support import verdict_of

NAMED = """(declare-const x Int)(declare-const p Bool)(declare-const q Bool)
(assert (! (> x 5) :named many))(assert (! (< x 2) :named |very few|))(assert (! p :named idle))
"""
CORE = NAMED + "(check-sat)(get-unsat-core)"
ASSUMING = """(declare-const p Bool)(declare-const q Bool)(declare-const r Bool)
(assert (! (=> p q) :named rule))(check-sat-assuming (p (not q) r))"""


@pytest.mark.parametrize(
    ("core", "expected"),
    [
        ("(many |very few|)", "unsat core"),
        ("(\n|very few|\n|many|\nidle\n)", "unsat core"),
        ("(many idle)", "unsat core:wrong-core"),
        ("()", "unsat core:wrong-core"),
        ("(many |very few| nobody)", "unsat core:wrong-core"),
        ("(many |very few| q)", "unsat core:wrong-core"),
        ("((> x 5) (< x 2))", "unsat core"),
        ("((> x 5) (>= 1 x))", "unsat -core"),
        ('(error "cores are off")', "unsat"),
    ],
)
def test_a_core(core, expected):
    assert outcomes(CORE, f"unsat\n{core}") == expected


def test_assertions_without_a_name_belong_to_every_core():
    assert outcomes(NAMED + "(assert (< x 0))(check-sat)(get-unsat-core)", "unsat (many)") == (
        "unsat core"
    )


def test_a_core_that_spells_out_unnamed_assertions_must_list_all_that_it_needs():
    script = NAMED + "(assert (> x 0))(assert (< x 0))(check-sat)(get-unsat-core)"
    assert outcomes(script, "unsat ((> x 0) (< x 0))") == "unsat core"
    assert outcomes(script, "unsat ((> x 5) (< x 0))") == "unsat core"
    assert outcomes(script, "unsat ((> x 0))") == "unsat core:wrong-core"


@pytest.mark.parametrize("name", ["model", "error", "function", "objectives", "define-fun", "push"])
def test_a_name_in_a_core_is_only_a_name(name):
    script = CORE.replace("many", f"|{name}|")
    assert outcomes(script, f"unsat\n({name} |very few|)") == "unsat core"
    assert outcomes(script, f"unsat\n({name})") == "unsat core:wrong-core"


@pytest.mark.parametrize(
    ("command", "reply", "expected"),
    [
        ("get-unsat-assumptions", "(p (not q))", "assumptions"),
        ("get-unsat-assumptions", "(rule p (not q))", "assumptions"),
        ("get-unsat-assumptions", "(p r)", "assumptions:wrong-core"),
        ("get-unsat-assumptions", "(p q)", "assumptions:wrong-core"),
        ("get-unsat-assumptions", "(p (not q) (not r))", "assumptions:wrong-core"),
        ("get-unsat-assumptions", "()", "assumptions:wrong-core"),
        ("get-unsat-core", "(rule)", "core"),
        ("get-unsat-core", "(rule p (not q))", "core"),
        ("get-unsat-core", "(rule p)", "core:wrong-core"),
        ("get-unsat-core", "(p (not q))", "core:wrong-core"),
    ],
)
def test_with_assumptions(command, reply, expected):
    assert outcomes(f"{ASSUMING}({command})", f"unsat\n{reply}") == f"unsat {expected}"


def test_an_assertion_is_no_assumption():
    script = "(declare-const p Bool)(assert (not p))(check-sat-assuming (p))(get-unsat-assumptions)"
    assert outcomes(script, "unsat (p (not p))") == "unsat assumptions:wrong-core"


def test_each_list_goes_with_its_command():
    script = ASSUMING + "(get-unsat-core)(get-proof)(get-unsat-assumptions)"
    answer = "unsat (rule) ((proof (mp a b c))) (p (not q))"
    assert outcomes(script, answer) == "unsat core assumptions -proof"


def test_a_proof_is_named_in_the_headline():
    verdict = verdict_of(NAMED + "(check-sat)(get-proof)", "unsat ((step t1 (cl) :rule wishes))")
    assert verdict.headline == "VERIFIED (proof not checked)"


def test_a_core_that_the_script_does_not_ask_for_is_judged_too():
    assert outcomes(NAMED + "(check-sat)", "unsat (many idle)") == "unsat core:wrong-core"
    assert outcomes(NAMED + "(check-sat)", "unsat (some words)") == "unsat -other output"


def test_a_name_that_may_be_right_is_not_blamed():
    script = NAMED + "(assert (and q (! (> x 0) :named part)))"
    script += "(assert (! (= (seq.len (seq.unit x)) 1) :named foreign))"
    for name in ("part", "foreign"):
        answer = f"unsat (many |very few| {name})"
        assert outcomes(script + "(check-sat)(get-unsat-core)", answer) == "unsat -core"
    assert outcomes(NAMED + "(check-sat)(get-model)", "unsat ()") == "unsat -other output"


def test_a_certified_core_verifies_the_unsat(monkeypatch):
    def give_up(query, options):
        raise Undecided("too hard", Reason.NO_EVIDENCE)

    monkeypatch.setattr("referee.judge.smt.unsat.settle", give_up)
    assert outcomes(CORE, "unsat (many |very few|)") == "unsat core"
    assert outcomes(CORE, "unsat (many)") == "unsat:no-evidence core:wrong-core"


def test_without_proofs_only_the_names_are_judged():
    assert outcomes(CORE, "unsat (many)", prove=False) == "-unsat -core"
    assert outcomes(CORE, "unsat (nobody)", prove=False) == "core:wrong-core -unsat"


def test_a_core_is_verified_exactly_when_no_assignment_satisfies_it():
    generator = random.Random(3)
    clauses = [*itertools.product([1, -1], [2, -2]), (1, 3), (-3, 2), (-1,), (-2, -3)]
    script = "".join(f"(declare-const p{n} Bool)" for n in (1, 2, 3))
    for number, clause in enumerate(clauses):
        literals = " ".join(f"p{n}" if n > 0 else f"(not p{-n})" for n in clause)
        script += f"(assert (! (or {literals}) :named c{number}))"
    seen = set()
    for _ in range(25):
        core = generator.sample(range(len(clauses)), 5)
        rows = itertools.product([1, -1], [2, -2], [3, -3])
        is_wrong = any(all(set(row) & set(clauses[n]) for n in core) for row in rows)
        answer = f"unsat ({' '.join(f'c{n}' for n in core)})"
        seen.add(result := outcomes(script + "(check-sat)(get-unsat-core)", answer))
        assert result == "unsat core" + ":wrong-core" * is_wrong
    assert len(seen) == 2


BITS = """(set-logic QF_BV)(declare-const v (_ BitVec 4))
(declare-const p Bool)(declare-const q Bool)
(assert (! (=> p (bvugt v #x5)) :named high))(assert (! (=> (not q) (bvult v #x2)) :named |lo w|))
"""


@pytest.mark.parametrize("solver", ["z3", "cvc5", "yices", "bitwuzla"])
def test_real_solvers(solver):
    script = "(set-option :produce-unsat-assumptions true)" + BITS
    script += "(check-sat-assuming (p (not q)))(get-unsat-assumptions)"
    assert outcomes(script, printed_by(solver, script)) == "unsat assumptions"
    script = "(set-option :produce-unsat-cores true)" + BITS
    script += "(assert (! p :named on))(assert (not q))(check-sat)(get-unsat-core)"
    printed = printed_by(solver, script)
    assert outcomes(script, printed) == "unsat core"
    assert outcomes(script, printed.replace("high", "")) == "unsat core:wrong-core"
