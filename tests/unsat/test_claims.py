"""True claims of unsat get a certificate, and false ones a model."""

import json
import random
import re
from pathlib import Path

import pytest

import referee
from referee.fuzz.profile import random_for
from referee.fuzz.smt.generators import PROFILES, planted
from referee.fuzz.smt.logics import LOGICS
from referee.smt.refutation.rules import CLAUSE_RULES, NODE_RULES
from referee.source import Source
from tests.smt.support import verdict_of
from tests.support import CORPUS, corpus_rows, needs_corpus, referee_command
from tests.theories.support import z3_says
from tests.unsat.support import THEORY_TWINS, TWINS, claim_unsat, proves, replayed, script

DECIDED = ["qf_uf", "qf_idl", "qf_lia", "divisions", "qf_lra", "qf_lira", "qf_uflia", "qf_bv"]
THEORIES = ["qf_abv", "qf_ax", "qf_auflia", "qf_dt", "qf_ufdtlia", "bv", "ufdt"]


@pytest.mark.parametrize(("formula", "old", "new"), TWINS)
def test_twins(formula, old, new):
    claim = claim_unsat(script(formula))
    assert claim.reason is None
    assert replayed(script(formula), claim.artifact.text).outcome == "verified"
    assert old in formula
    twin = script(formula.replace(old, new))
    claim = claim_unsat(twin)
    assert claim.reason == "model-exists"
    assert verdict_of(twin, claim.artifact.text).outcome == "verified"


@pytest.mark.parametrize(("formula", "old", "new"), THEORY_TWINS)
def test_twins_of_the_theories_need_no_other_solver(formula, old, new):
    assert proves(script(formula), seconds=60)
    assert old in formula
    twin = script(formula.replace(old, new))
    assert z3_says(twin) == ["sat"]
    assert not proves(twin, seconds=0.1)


@pytest.mark.parametrize(
    "formula",
    [
        "(distinct (div i 0) (mod i 0) i 0)",
        "(distinct (/ x 0) (/ y 0))",
        "(and (= x (/ 1 2)) (> x 0))",
        "(distinct (first end) (first (rest end)))",
        "(distinct (fp.min d e) (fp.min e d))",
        "(and (fp.isInfinite d) (= (fp.to_real d) 0.25))",
        "(= (* i j) 7)",
        "(distinct (* i j) i j)",
        "(distinct (* 2 i j) (* i j))",
        "(and (= i 2) (< 0 (^ i (- 1)) 1))",
        "(forall ((u U)) (exists ((t U)) (and (R u t) (not (R u u)))))",
        "(xor p (forall ((u U)) (P u)) (P a))",
    ],
)
def test_what_the_standard_leaves_open_proves_nothing(formula):
    assert not proves(script(formula), seconds=0.3)


@pytest.mark.parametrize("logic", DECIDED)
def test_generated_problems_are_decided_as_z3_decides_them(logic):
    for index in range(12):
        text = PROFILES[logic].generate(1, index).text
        expected = {"unsat": None, "sat": "model-exists"}[z3_says(text.split("(get-model)")[0])[0]]
        assert claim_unsat(text).reason == expected, text


@pytest.mark.parametrize("logic", THEORIES)
def test_generated_problems_of_complete_theories_are_proved_where_z3_says_unsat(logic):
    for index in range(6):
        text = PROFILES[logic].generate(1, index).text
        is_unsat = z3_says(text.split("(get-model)")[0])[0] == "unsat"
        assert proves(text, seconds=60 if is_unsat else 0.05) == is_unsat


def test_a_planted_model_has_one_universe_for_all_its_formulas():
    """This draw once asserted that two arrays are equal, and that they differ."""
    rng = random_for("control", 1, 4403)
    rng.choice(range(16))
    assert z3_says(planted(LOGICS["qf_ax"], rng).text) == ["sat"]


@pytest.mark.parametrize("logic", LOGICS)
def test_a_planted_model_is_never_certified_away(logic):
    for seed in range(3):
        text = planted(LOGICS[logic], random.Random(seed)).text
        assert not proves(text, seconds=0.04), text


@pytest.mark.parametrize(
    "commands",
    [
        "(define-fun-rec f ((n Int)) Int (ite (<= n 0) 0 (f (- n 1))))(assert (= (f 9) 0))",
        "(declare-const i Int)(declare-const j Int)(assert (distinct (* (* 2 i) j) (* 2 j)))",
        "(set-logic QF_LRA)(declare-const p Bool)(assert (< 0 (/ (ite p 1 3) 2) 1))",
        "(declare-const i Int)(push 2)(assert (< i i))(pop 1)(assert (> i 0))(pop 1)",
    ],
)
def test_satisfiable_scripts_that_a_careless_front_end_would_refute(commands):
    assert claim_unsat(f"{commands}(check-sat)").reason == "model-exists"


def test_the_core_holds_only_what_the_proof_used():
    named = {"low": "(< i 0)", "idle": "(> j 5)", "high": "(> i 0)"}
    text = script(") (assert ".join(f"(! {f} :named {name})" for name, f in named.items()))
    claim = claim_unsat(text)
    assert (claim.claim, claim.facts["core"]) == ("unsat", ["low", "high"])


def test_hints_supply_an_instance():
    formula = "(forall ((n Int)) (! (> (h n) (h (- 7 n))) :qid mirror))"
    hints = Source("hints", "(query 1)\n(instance mirror 3)\n(instance 1 4)\n")
    claim = claim_unsat(script(formula), hints=hints)
    assert claim.reason is None
    assert "(instance mirror 3)" in claim.artifact.text
    with pytest.raises(referee.InputError, match="hints:1"):
        claim_unsat(script(formula), hints=Source("hints", "(instance mirror true)"))


def test_solve_answers_each_query_in_a_form_that_check_accepts(tmp_path):
    problem, proof = tmp_path / "problem.smt2", tmp_path / "proof.cert"
    problem.write_text(script("(> i 3)") + "(push)(assert (< i 4))(check-sat)(pop)(check-sat)")
    done = referee_command("solve", problem, "--certificate", proof)
    assert referee_command("check", problem, "-", stdin=done.stdout).returncode == 0
    assert referee_command("verify", problem, proof).returncode == 0
    printed = json.loads(referee_command("solve", problem, "--json").stdout)
    assert [query["status"] for query in printed["queries"]] == ["sat", "unsat", "sat"]
    assert int(printed["values"]["i"]) > 3


def test_solve_answers_commands_on_standard_input():
    commands = (
        "(declare-const n Int)(assert (< 1 n 3))(push 1)(assert (> n 2))(check-sat)(pop 1)"
        "(check-sat)(get-value (n))"
    )
    assert referee_command("solve", "-", stdin=commands).stdout.split("\n")[:3] == [
        *("unsat", "sat", "((n 2))")
    ]


@pytest.mark.parametrize(
    "unusable", ["(> (^ i j) 0)", "(= (seq.len (seq.unit i)) 1)", "(= (sin x) y)"]
)
def test_an_assertion_that_the_proof_does_not_use_blocks_nothing(unusable):
    claim = claim_unsat(script(f"{unusable}) (assert (< i j i)"))
    assert claim.reason is None
    assert "1 of the 2 assertions" in claim.summary


def test_a_wide_division_is_undone_by_its_law():
    words = "(declare-const a (_ BitVec 20))(declare-const b (_ BitVec 20))"
    rest = "(bvsub a (bvmul b (bvudiv a b)))"
    assert proves(f"{words}(assert (distinct (bvurem a b) {rest}))(check-sat)", seconds=60)
    same = "(assert (bvule a b))(assert (bvuge a b))(assert (distinct (bvudiv a b) (bvudiv b a)))"
    assert proves(f"{words}{same}(check-sat)", seconds=60)


def test_a_recursive_definition_is_unfolded():
    define = "(define-fun-rec sum ((n Int)) Int (ite (<= n 0) 0 (+ n (sum (- n 1)))))"
    assert claim_unsat(f"{define}(assert (distinct (sum 4) 10))(check-sat)").reason is None
    assert (
        claim_unsat(f"{define}(assert (distinct (sum 4) 11))(check-sat)").reason == "model-exists"
    )


@pytest.mark.parametrize(
    ("formula", "missing"),
    [
        ("(and (= (sin x) 2.0) (> x 0.0))", "sin"),
        ("(forall ((n Int)) (distinct (* 3 n) (+ (* 3 i) 3702)))", "instances of the quantifiers"),
    ],
)
def test_an_undecided_names_what_was_missing(formula, missing, monkeypatch):
    monkeypatch.setattr("referee.provers.smt.references.SOLVERS", ())
    claim = claim_unsat(script(formula), search_seconds=60)
    assert claim.outcome == "undecided"
    assert any(line.startswith("missing:") and missing in line for line in claim.details)


def test_a_stored_certificate_with_every_rule_replays():
    folder = Path(__file__).parents[1] / "formats" / "2"
    verdict = referee.verify(folder / "theories.smt2", folder / "theories.cert").require()
    used = {rule for claim in verdict.claims for rule in claim.facts["rules"]}
    assert used == {*NODE_RULES, *CLAUSE_RULES}


@needs_corpus
@pytest.mark.parametrize(
    "row",
    [row for row in corpus_rows("faults/cases.csv") if row["kind"] == "laws"],
    ids=lambda row: row["problem"],
)
def test_the_faults_of_the_corpus(row):
    assert claim_unsat(Source.of(CORPUS / "faults" / row["problem"]).read()).reason is None


@needs_corpus
@pytest.mark.parametrize(
    "row",
    [r for r in corpus_rows("smt/unsat.csv")[1::6] if not re.search("NEQ|ex10100", r["problem"])],
    ids=lambda row: row["problem"],
)
def test_a_sample_of_the_corpus(row):
    """Without the two that take ten seconds each."""
    text = Source.of(CORPUS / "smt" / row["problem"]).read()
    assert claim_unsat(text, search_seconds=20).reason in (None, "reference-agrees")
