"""The rules of the SMT judge that real solvers' answers seldom reach."""

import pytest

import referee
from referee.judge.options import Options
from referee.judge.smt import assertions, cores, response, search, universes, unsat
from referee.judge.smt.evidence import Unsettled
from referee.limits import Deadline, TimeLimit
from referee.provers.smt.inquiry import Stalled
from referee.smt.syntax.script import Script
from referee.source import Source
from referee.verdict import InputError, Reason, Undecided
from tests.edges.support import LATE, scripted
from tests.replies.support import outcomes
from tests.smt.support import result, verdict_of

LARGE = Undecided("large", Reason.MEMORY_LIMIT)
P = "(declare-const p Bool)(declare-const q Bool)(assert p)"
GOOD, BAD = "sat ((p true) (q true))\n", "sat ((p false) (q true))\n"


def test_each_query_gets_its_own_answer():
    assert outcomes(P + "(check-sat)" * 3, GOOD + GOOD + BAD) == "model model model:invalid-model"


def test_a_timeout_ends_the_transcript():
    after, late = "-queries after the timeout", "-replies after the timeout"
    for queries, answer, expected in [
        (3, GOOD + "timeout", f"model unknown:no-claim {after}"),
        (2, GOOD + "timeout", "model unknown:no-claim"),
        (1, GOOD + "timeout", f"model {late}"),
        (3, GOOD + GOOD + BAD + "timeout", f"model model model:invalid-model {late}"),
    ]:
        assert outcomes(P + "(check-sat)" * queries, answer) == expected
    assert verdict_of(P + "(check-sat)" * 3, GOOD * 3 + "timeout").answer == "sat sat sat"
    for queries, answer in [(0, "timeout"), (2, GOOD), (1, "sat timeout ((p true))")]:
        with pytest.raises(InputError):
            verdict_of(P + "(check-sat)" * queries, answer)


def test_output_before_the_first_answer_is_named():
    assert outcomes(P + "(check-sat)", "((p false))" + GOOD) == (
        "model -output before the first answer"
    )
    assert outcomes(P + "(check-sat)", "((define-fun p () Bool true))") == "model"
    assert outcomes(P + "(check-sat)(get-value (p))", "((p true))") == "model"
    with pytest.raises(InputError, match="no model"):
        verdict_of(P + "(check-sat)", "(some words)")


def test_a_limit_stops_the_script_and_keeps_what_was_judged(monkeypatch):
    script = P + "(check-sat)" * 2
    for stop, expected in [(LATE, "model:time-limit"), (LARGE, "model:memory-limit " * 2)]:
        monkeypatch.setattr(response, "Replies", scripted(stop, stop))
        assert outcomes(script, GOOD * 2) == expected.strip()
    monkeypatch.undo()
    first = Script(Source("script", script)).next_query()

    def queries(_):
        yield first
        raise LATE

    monkeypatch.setattr(Script, "queries", queries)
    for answer, name in [(GOOD + "unsat", "unsat"), (GOOD, "answer")]:
        claims = verdict_of(script, answer).claims
        assert [(c.claim, c.reason, c.query) for c in claims] == [
            ("model", None, 1),
            (name, "time-limit", 2),
        ]


def test_a_false_assertion_outranks_a_limit():
    found = Script(Source("script", P + "(assert q)(assert p)(check-sat)")).next_query()

    def evaluated(*values):
        evaluator = type("Evaluator", (), {"value": staticmethod(scripted(*values))})
        return [len(part) for part in assertions.evaluate(found.assertions, evaluator)]

    assert evaluated(False, LATE) == [1, 1, 0]
    assert evaluated(LARGE, False, True) == [1, 1, 0]
    with pytest.raises(TimeLimit):
        evaluated(True, LATE)


def test_assertions_that_no_completion_satisfies_together():
    script = "(declare-const p Bool)(declare-const q Bool)(assert (= p q))(assert ({} p q))"
    assert result(script.format("or"), prove=False) == "partial-model"
    assert result(script.format("xor"), prove=False) == "invalid-model"


def test_what_a_failed_search_is_called(monkeypatch):
    for obstacle, agreeing, expected in [
        (None, [], "no-evidence"),
        (LARGE, [], "memory-limit"),
        (LARGE, ["z3"], "reference-agrees"),
        (LATE, ["z3"], "time-limit"),
    ]:
        stop = Unsettled(Stalled(obstacle, agreeing, [], []))
        for module in (unsat, cores):
            monkeypatch.setattr(module, "settle", scripted(stop))
        script = P + "(assert (! q :named a))(check-sat)(get-unsat-core)"
        assert outcomes(script, "unsat (a)") == f"unsat:{expected} core:{expected}"
        assert search.own_reason(stop) == expected.replace("reference-agrees", "no-evidence")
        monkeypatch.setattr(search, "settle", scripted(stop))
        assert result("(assert (forall ((n Int)) (>= (* n n) 0)))") == search.own_reason(stop)
    assert search.own_reason(Undecided("lost")) == "no-evidence"


def test_how_long_a_search_may_take():
    for search_seconds, limit, expected in [
        (None, None, 10),
        (None, 50, 50),
        (20, 50, 20),
        (70, 50, 50),
    ]:
        options = Options(search_seconds=search_seconds, deadline=Deadline(limit))
        assert options.search_deadline().seconds == expected


def test_an_assumption_that_is_written_in_other_words_is_no_stranger():
    script = "(declare-const p Bool)(declare-const q Bool)(declare-fun f (Bool) Bool)(assert p)"
    script += "(check-sat-assuming ((not p)))(get-unsat-assumptions)"
    assert outcomes(script, "unsat ((not q))") == "unsat assumptions:wrong-core"
    for member in ("(not (not (not p)))", "(f p)", "(not (f p))"):
        assert outcomes(script, f"unsat ({member})").startswith("unsat -"), member


def test_a_value_may_be_printed_for_a_term_with_its_definitions_unfolded():
    script = """(declare-const x Int)(declare-const y Int)
        (define-fun f ((n Int)) Int (+ n x))(define-fun g ((n Int)) Int (* n y))
        (check-sat)(get-value ((+ (f 1) (g 2))))(get-model)"""
    answer = "sat (((+ (+ 1 x) (* 2 y)) {})) ((define-fun x () Int 3) (define-fun y () Int 5))"
    assert outcomes(script, answer.format(14)) == "model"
    assert outcomes(script, answer.format(15)) == "model:wrong-value"


def test_what_a_core_rests_on():
    start = "(declare-const p Bool)(declare-const q Bool)(declare-const r Bool)"
    for script, assumed, core, expected in [
        ("(assert (! (and p q) :named a))", "(not q) r", "(a (not q))", "core"),
        ("(assert (! (and p q) :named a))", "(not q) r", "(r (and p q))", "core:wrong-core"),
        ("(assert (! (and p q) :named a))", "(not q) r", "((and p q))", "core"),
        ("(assert (! (or p q) :named a))(assert (not p))", "(not q)", "((or p q))", "core"),
        ("(assert (! p :named a))(assert q)", "(not p) (not q)", "(p)", "core"),
        ("(assert p)(assert q)", "(not q)", "(p)", "core"),
        ("(assert p)(assert (not q))(assert (! r :named a))", "q", "((not q) r)", "core"),
        (
            "(assert (not p))(assert q)(assert (! r :named a))",
            "(not q)",
            "((not p) r)",
            "core:wrong-core",
        ),
        (
            "(define-fun d () Bool (= p q))(assert (! p :named a))",
            "(not p)",
            "(a d)",
            "core:wrong-core",
        ),
    ]:
        text = f"{start}{script}(check-sat-assuming ({assumed}))(get-unsat-core)"
        assert outcomes(text, f"unsat {core}") == f"unsat {expected}", (script, core)
    unasked = f"{start}(assert (! p :named a))(check-sat-assuming ((not p) q))"
    assert outcomes(unasked, "unsat ((not p))") == "unsat core"


def test_each_list_of_values_finds_its_command():
    script = P + "(check-sat)(get-value (p))(get-value (q))(get-value ((not p)))"
    assert outcomes(script, GOOD + '((q true)) (error "no")') == "model"
    assert outcomes(script, GOOD + "((q true)) ((p true)) (((not p) false))") == "model"
    verdict = verdict_of(P + "(check-sat)(get-value (p q p))", GOOD + "((p ???) (q ???) (p true))")
    assert verdict.claims[0].facts["values_not_checked"] == 2


def test_a_reply_that_is_missing_gets_a_note():
    script = P + "(assert (! {} :named a))(check-sat)(get-value (p))(get-unsat-core)"
    model = "sat ((define-fun p () Bool true) (define-fun q () Bool true))"
    for formula, answer, missing in [
        ("q", model, "get-value"),
        ("q", model + "((p true))", None),
        ("false", "unsat", "get-unsat-core"),
        ("false", "unsat (a)", None),
        ("false", "unsat unsupported", None),
        ("q", "unknown", None),
    ]:
        notes = verdict_of(script.format(formula), answer).warnings
        assert notes == (() if missing is None else (f"the answer has no reply to {missing}",))


def test_what_is_not_checked_adds_up_over_queries():
    script = P + "(check-sat)(get-proof)(maximize (ite q 1 0))(check-sat)"
    first = "unknown (proof)\n"
    for second, options, expected in [
        (GOOD, {"prove": False}, "optimal"),
        ("unknown ((p true))", {}, "model"),
        ("unknown ((p true) (q true)) (objectives (q 1))", {"claim": "sat"}, "objective"),
    ]:
        assert verdict_of(script, first + second, **options).not_checked == ("proof", expected)


def test_an_open_result_with_few_choices():
    zero = "(_ +zero 2 3)"
    least = f"(fp.min {zero} (_ -zero 2 3))"
    script = f"(declare-const p Bool)(assert p)(check-sat)(get-value ({least}))"
    assert outcomes(script, f"sat ((p true)) (({least} {zero}))") == "model"
    assert outcomes(script, f"sat ((p true)) (({least} (_ +oo 2 3)))") == "model:wrong-value"
    assert result(f"(assert (fp.isNegative {least}))") == "verified"
    assert result(f"(assert (fp.isInfinite {least}))") == "invalid-model"


def test_nested_quantifiers():
    for outer, inner, expected in [
        ("forall", "forall", "invalid-model"),
        ("exists", "exists", "verified"),
        ("forall", "exists", "verified"),
        ("exists", "forall", "invalid-model"),
    ]:
        assert result(f"(assert ({outer} ((a Int)) ({inner} ((b Int)) (< a b))))") == expected


def test_which_sizes_of_universes_are_tried():
    assert list(universes._choices(["U"])) == [{"U": count} for count in range(9)]
    tried = [(each["U"], each["V"]) for each in universes._choices(["U", "V"])]
    assert (tried[8:12], tried[-1]) == ([(8, 8), (1, 0), (0, 1), (2, 0)], (0, 8))


def test_rounded_constants_stand_for_their_last_digit():
    script = "(declare-const d Real)(declare-fun f (Real) Real)(assert {})(check-sat)"
    square = "(and (> (* d d) 0) (= d {}))"
    for formula, model, expected in [
        (square.format("1.2345671"), "(= d 1.234567)", "printed-precision"),
        (square.format("1.2345669"), "(= d 1.234567)", "printed-precision"),
        (square.format("1.2345681"), "(= d 1.234567)", "invalid-model"),
        (square.format("1.2345659"), "(= d 1.234567)", "invalid-model"),
        (
            "(= (* d (f d)) 9)",
            "(= d 1) (function f (type (-> real real)) (default 1.234567))",
            "printed-precision",
        ),
    ]:
        found = outcomes("(set-logic QF_UFNRA)" + script.format(formula), f"sat {model}")
        assert found == f"model:{expected}", formula


def test_evidence_for_another_problem(tmp_path):
    files = {
        "unsat.smt2": "(assert false)(check-sat)(check-sat)",
        "short.smt2": "(assert false)(check-sat)",
        "plan": "min\n x\nst\n r: x >= 1\nend\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for name in ("unsat.smt2", "plan"):
        (tmp_path / f"{name}.proof").write_text(referee.solve(tmp_path / name).certificate.text)
    for problem, proof, expected in [
        ("unsat.smt2", "unsat.smt2", None),
        ("short.smt2", "unsat.smt2", "invalid-certificate"),
        ("plan", "unsat.smt2", "invalid-certificate"),
        ("plan", "plan", None),
        ("unsat.smt2", "plan", "invalid-certificate"),
    ]:
        assert referee.verify(tmp_path / problem, tmp_path / f"{proof}.proof").reason == expected
    assert referee.verify(tmp_path / "plan.proof").reason is None


def test_values_that_no_search_could_compare_are_not_checked(monkeypatch):
    script = "(declare-const x Int)(check-sat)(get-value ((+ x 1) (+ x 2)))"
    answer = "sat (((+ x 1) 5) ((+ x 2) 9))"
    assert outcomes(script, answer) == "model:wrong-value"
    monkeypatch.setattr(search.Search, "satisfy", scripted(Undecided("lost")))
    assert outcomes(script, answer) == "model -values"
