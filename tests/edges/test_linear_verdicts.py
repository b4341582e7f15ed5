"""From the claims of a linear answer, and from what a search proves, to the verdict."""

from fractions import Fraction

import pytest
from gmpy2 import mpq

import referee
from referee.judge.linear import answer as answers
from referee.judge.linear import evidence, no_optimum, optimal, solve
from referee.judge.linear.allowances import Gap
from referee.judge.linear.conventions import other_readings
from referee.judge.linear.replay import replay
from referee.judge.options import Options
from referee.linear.answer import Answer, Printed, Status
from referee.source import Source
from referee.verdict import InputError, Undecided, UsageError
from tests.edges.support import LATE, WHOLE, in_short, model, numbers, proof_of, scripted, vector
from tests.linear.support import check, lp, mps, problem_of

AT_LEAST_TWO = lp("r: x + y >= 2", objective="x + 2 y")


def judged(text, status, plan=None, objective=None, options=None, **said):
    printed = None if objective is None else Printed(mpq(objective))
    answer = Answer(status and Status(status), plan and vector(plan), printed, **said)
    source = Source("problem", text)
    return in_short(answers.judge_parsed(problem_of(text), answer, options or Options(), source))


def test_what_an_answer_claims():
    beaten, wide = "feasible optimal:better-point", {"gap": mpq(1)}
    for status, plan, options, said, expected in [
        ("optimal", "2 0", {}, {"objective": 2}, "feasible objective optimal"),
        ("optimal", "1 0", {}, {}, "feasible:violated-constraint optimal:no-evidence"),
        ("optimal", "3 0", {"prove": False}, {}, "feasible -optimal"),
        ("optimal", "3 0", {"claim": "infeasible"}, {}, beaten),
        ("optimal", "3 0", {"claim": "optimal"}, wide, "feasible optimal"),
        (None, "3 0", {"claim": "optimal"}, wide, "feasible optimal"),
        (None, "3 0", {"prove": False}, {}, "feasible"),
        ("stopped", "3 0", {"prove": False}, {}, "feasible"),
        ("stopped", "3 0", {"claim": "optimal"}, wide, beaten),
        ("stopped", "3 0", {"claim": "infeasible"}, {}, "feasible"),
        ("stopped", None, {"claim": "optimal"}, {}, ""),
        ("stopped", "3 0", {"gap": "0"}, {}, "feasible"),
        ("stopped", "3 0", {}, {"at_gap": True}, "feasible"),
        ("stopped", "3 0", {"gap": "0"}, {"at_gap": True}, beaten),
        ("unknown", "1 0", {"claim": "optimal"}, {}, ""),
        ("unknown", "1 0", {"claim": "infeasible"}, {}, "infeasible:feasible-point"),
        ("unbounded", "1 0", {"claim": "infeasible"}, {}, "unbounded:proven-bounded"),
    ]:
        found = judged(AT_LEAST_TWO, status, plan, options=Options(**options), **said)
        assert found == expected, (status, plan, options, said)


def test_calls_that_make_no_sense():
    for options in ({"claim": "stopped"}, {"gap": "-0.1"}, {"tolerance": "x"}):
        with pytest.raises(UsageError):
            check(AT_LEAST_TWO, "x 2", **options)
    with pytest.raises(UsageError, match="no point"):
        judged(AT_LEAST_TWO, "optimal")
    with pytest.raises(InputError, match="no point"):
        check(AT_LEAST_TWO, "status: optimal")


def test_prices_are_judged_for_an_lp_only():
    right, half = {"duals": vector("1")}, {"duals": vector("0.5")}
    assert judged(AT_LEAST_TWO, "optimal", "2 0", **right) == "feasible optimal prices"
    assert judged(AT_LEAST_TWO, "optimal", "2 0", **half) == "feasible optimal prices:wrong-prices"
    assert judged(lp("r: x + y >= 2", WHOLE), "optimal", "2 0", **half) == "feasible optimal"
    tiny = lp("r: x + y >= 0", "Bounds\n x <= 1e9", "- 0.000001 x + y")
    found = judged(tiny, "optimal", "0 0", duals=vector("0"))
    assert found == "feasible optimal:better-point prices:wrong-prices"


def test_of_several_objectives_only_infeasible_is_judged():
    problem = model("x + y", "r: x + y <= -1")
    problem.later_objectives = ["second"]
    for status, expected in [("infeasible", "infeasible"), ("unbounded", "unbounded:unsupported")]:
        verdict = answers.judge_parsed(problem, Answer(Status(status)), Options())
        assert in_short(verdict) == f"{expected} -second"


def test_a_slack_does_not_lend_a_poor_plan_the_optimum():
    problem = lp("r: x >= 1", objective="x + 1000000000 y")
    assert judged(problem, "optimal", "11 -1e-8") == "feasible optimal:better-point"


def test_a_refutation_must_survive_the_solvers_own_reading():
    rest = "ROWS | N obj | L r | COLUMNS | x obj 1 r 1 | RHS | b r 4"
    least, most = mps(f"NAME | {rest}"), mps(f"NAME | OBJSENSE | MAX | {rest}")
    doubted, beaten = "optimal:ambiguous-convention", "optimal:better-point"
    excused, wrong = "objective:ambiguous-convention", "objective:wrong-objective"
    pulp = "*SENSE:Minimize\n" + least
    for text, plan, objective, said, expected in [
        (most, "0", 0, {"solver": "cbc"}, f"objective {doubted}"),
        (most, "0", 0, {"solver": "highs"}, f"objective {beaten}"),
        (most, "2", 2, {"solver": "cbc"}, f"objective {beaten}"),
        (most, "4", -4, {"solver": "cbc"}, f"{excused} optimal"),
        (most, "4", -3, {"solver": "cbc"}, f"{wrong} optimal"),
        (most, "4", -4, {"solver": "highs"}, f"{wrong} optimal"),
        (most, "0", 0, {"maximize": False}, f"objective {doubted}"),
        (most, "0", 0, {"maximize": True}, f"objective {beaten}"),
        (least, "4", 4, {"maximize": True}, f"objective {doubted}"),
        (least, "2", 2, {"maximize": True}, f"objective {beaten}"),
        (least, "4", -4, {"solver": "cbc"}, f"{wrong} {beaten}"),
        (least, "4", 4, {"at_gap": True}, f"objective {doubted}"),
        (least, "4", 4, {"doubt": "may have failed"}, f"objective {doubted}"),
        (least, "4", 4, {"solver": "python-mip"}, f"objective {doubted}"),
        (least, "2", 2, {"solver": "python-mip"}, f"objective {beaten}"),
        (lp("r: x <= 4", objective="x"), "4", 4, {"solver": "python-mip"}, f"objective {beaten}"),
        (least, "0", 7, {}, f"{wrong} optimal"),
        (pulp, "0", 7, {}, f"{excused} optimal"),
        (pulp, "0", 7, {"solver": "highs"}, f"{wrong} optimal"),
    ]:
        found = judged(text, "optimal", plan, objective, **said)
        assert found == f"feasible {expected}", (text, plan, objective, said)


def test_a_habit_that_a_solver_always_has_is_not_dropped_to_excuse_it():
    text = mps("NAME | OBJSENSE | MAX | ROWS | N obj | COLUMNS | x obj 1 | BOUNDS | UP b x -1")
    answer = Answer(Status.OPTIMAL, solver="cbc")
    readings = list(other_readings(Source("problem.mps", text), problem_of(text), answer))
    assert [(r.problem.maximize, r.problem.columns[0].lower) for r in readings] == [
        (True, None),
        (False, None),
    ]


def test_a_limit_leaves_undecided_only_what_it_cut_short(monkeypatch):
    monkeypatch.setattr("referee.judge.linear.conventions.other_readings", scripted(LATE))
    assert judged(AT_LEAST_TWO, "optimal", "3 0") == "feasible optimal:time-limit"
    monkeypatch.setattr(answers, "rule_on_point", scripted(MemoryError()))
    found = judged(AT_LEAST_TWO, "optimal", "2 0", 2)
    assert found == "feasible:memory-limit objective optimal:no-evidence"


def test_a_search_that_shows_nothing_gives_its_reason(monkeypatch):
    for module, status in [(optimal, "optimal"), (no_optimum, "infeasible")]:
        for error, reason in [(LATE, "time-limit"), (Undecided("lost"), "no-evidence")]:
            monkeypatch.setattr(module, "prove", scripted(error))
            assert judged(AT_LEAST_TWO, status, "2 0").endswith(f"{status}:{reason}")


def ruled(monkeypatch, row, proofs, printed=None, **options):
    """On a value of 100, give or take 1, with a gap of 3."""
    monkeypatch.setattr(optimal, "prove", scripted(*(proof_of(*each) for each in proofs)))
    answer, gap = Answer(objective=printed and Printed(*numbers(printed))), Gap(*numbers("0 3"))
    problem, point = model("x + 0 y", f"r: {row}"), vector("100 0 ~ 1 0")
    try:
        return optimal.Optimality(problem, answer, point, gap, Options(**options)).rule().grounds
    except Undecided as undecided:
        return undecided.reason


def test_optimal_where_the_digits_of_the_point_matter(monkeypatch):
    holds, misses = "x >= 0", "x >= 100.0005"
    for row, proof, printed, expected in [
        (misses, (98, 102), None, "verified"),
        (holds, (97, 97), None, "verified"),
        (misses, (97, 97), None, "printed-precision"),
        (misses, (97, 98), None, "printed-precision"),
        (misses, (97, 97, "late"), None, "printed-precision"),
        (misses, (97, 98, "late"), None, "time-limit"),
        (holds, (90, 100), None, "no-evidence"),
        (holds, (96, 96), None, "printed-precision"),
        (holds, (95, 95), "99", "better-point"),
        (holds, (96, 96), "99", "verified"),
        (holds, (96, 96), "98.9", "printed-precision"),
        (holds, (96, 96), "98.5 0.5", "verified"),
        (holds, (96, 96), "100 1", "printed-precision"),
        (holds, (96, 96), "101", "better-point"),
    ]:
        assert ruled(monkeypatch, row, [proof], printed) == expected, (row, proof, printed)
    assert ruled(monkeypatch, holds, [(96, 96)], tolerance="0") == "better-point"


def test_a_leak_stands_only_if_the_loosened_problem_shows_it_too(monkeypatch):
    row, leak = "0.333333 x >= 0", (105, 105)
    for loose, printed, expected in [
        (leak, None, "tolerance-leak"),
        ((100, 100), None, "printed-precision"),
        ((90, None), None, "no-evidence"),
        ((90, 103), None, "printed-precision"),
        ((90, 102, "late"), None, "printed-precision"),
        ((90, 103, "late"), None, "time-limit"),
        ((90, 103, "late"), "100", "printed-precision"),
    ]:
        assert ruled(monkeypatch, row, [leak, loose], printed) == expected, (loose, printed)
    assert ruled(monkeypatch, row, [leak], tolerance="0") == "tolerance-leak"
    assert ruled(monkeypatch, "x >= 0", [leak]) == "tolerance-leak"


def test_a_ray_gives_a_point_that_is_clearly_better():
    for x in (0, 100):
        claim = check(lp("r: x >= 0", objective="- x"), f"status: optimal\nx {x}").decisive
        assert claim.reason == "better-point"
        assert mpq(claim.facts["point"]["x"]) > max(2 * x, 1)


def test_a_status_against_an_unfinished_search(monkeypatch):
    statuses, unknown = ("infeasible", "unbounded", "infeasible-or-unbounded"), "no-evidence"
    for proof, expected in [
        (proof_of(), [unknown] * 3),
        (proof_of(0), [unknown, "proven-bounded", unknown]),
        (proof_of(None, 1, "late"), ["feasible-point", "time-limit", "time-limit"]),
        (proof_of(0, 1, raised={0: 1}), ["feasible-point", "rounded-data", "rounded-data"]),
    ]:
        monkeypatch.setattr(no_optimum, "prove", lambda *_, proof=proof: proof)
        rulings = [no_optimum.rule_on_status(model("x"), Status(s), Options()) for s in statuses]
        assert [ruling.grounds for ruling in rulings] == expected


def test_a_certificate_may_not_change_the_problem(monkeypatch):
    for facts in ({"raised": {0: 1}}, {"widening": ()}):
        monkeypatch.setattr(evidence, "check_certificate", scripted(proof_of(2, 2, **facts).facts))
        assert judged(AT_LEAST_TWO, "optimal", "2 0") == "feasible optimal:no-evidence"


def test_a_proof_that_takes_too_long_to_check(monkeypatch):
    monkeypatch.setattr(evidence, "check_certificate", scripted(LATE, proof_of(0, 2).facts))
    assert judged(AT_LEAST_TWO, "optimal", "2 0") == "feasible optimal:time-limit"
    monkeypatch.setattr(evidence, "check_certificate", scripted(LATE, LATE))
    assert judged(AT_LEAST_TWO, "optimal", "2 0") == "feasible optimal:time-limit"


def test_only_a_direction_that_bends_the_wrong_way_shows_that_a_cost_is_not_convex():
    for maximize, direction, expected in [
        (False, "0 1", ("y",)),
        (False, "1 1", ()),
        (False, "1 0", ()),
        (True, "0.5 0", ("x",)),
        (True, "0 1", ()),
    ]:
        problem = model("[ 2 x ^ 2 - 2 y ^ 2 ] / 2", maximize=maximize)
        assert evidence._concave(problem, numbers(direction)) == expected


def test_what_a_replayed_certificate_proves(monkeypatch):
    for proof, expected in [
        (proof_of(infeasible=True), "infeasible"),
        (proof_of(None, 1, ray=[1, 0]), "unbounded"),
        (proof_of(1, 1), "optimal"),
        (proof_of(0, 1), "bounded"),
        (proof_of(0), "bounded"),
        (proof_of(None, 1), "feasible"),
        (proof_of(), ""),
    ]:
        monkeypatch.setattr("referee.judge.linear.replay.check_certificate", scripted(proof.facts))
        verdict = replay(model("x"), None)
        assert (verdict.answer, verdict.reason) == (expected, None if expected else "no-claim")
        assert "rounding" not in verdict.headline
    raised = proof_of(1, 1, raised={0: mpq(1)}).facts
    monkeypatch.setattr("referee.judge.linear.replay.check_certificate", scripted(raised))
    assert "to the rounding of the data" in replay(model("x"), None).headline


def test_solve_states_only_what_was_proved(monkeypatch):
    rows = "a: x + y >= 2.5\n b: x <= 2\n c: -1 <= x - y <= 9\n d: z = 1"
    found = solve.solve_problem(model("x + 3 y + 0 z + 5 w", rows), Options())
    assert (found.status, found.objective) == ("optimal", Fraction(7, 2))
    assert found.slacks == {"a": 0, "b": 0, "c": Fraction(5, 2), "d": 0}
    assert found.prices == {"a": 3, "b": -2, "c": 0, "d": 0}
    assert found.reduced_costs == {"x": 0, "y": 0, "z": 0, "w": 5}
    found = solve.solve_problem(model("- x", "r: x >= 0"), Options())
    assert (found.status, found.ray) == ("unbounded", {"x": 1})
    found = solve.solve_problem(model("x", "r: x <= -1\n s: y <= 1"), Options())
    assert (found.status, found.conflict) == ("infeasible", ("r",))
    assert found.to_json()["conflicting_bounds"] == ["x"]
    for proof in (proof_of(0, 1), proof_of(0), proof_of(None, 1), proof_of()):
        monkeypatch.setattr(solve, "prove", scripted(proof))
        with pytest.raises(Undecided):
            solve.solve_problem(model("x"), Options())


@pytest.mark.parametrize(
    ("bound", "value", "within", "gap"),
    [
        ("0.0002", "0.0004", "50%", "0.0002"),
        ("-0.0005", "-0.0004", "25%", "0.0001"),
        ("9899", "10000", "1.1%", "0.0101"),
        ("1", "100", "99%", "0.99"),
        ("-3", "0", "3", "3"),
    ],
)
def test_an_unfinished_solve_never_understates_its_gap(bound, value, within, gap, monkeypatch):
    monkeypatch.setattr(solve, "prove", scripted(proof_of(bound, value, "late")))
    with pytest.raises(Undecided, match=f", within {within} of optimal") as stopped:
        solve.solve_problem(model("x"), Options())
    proved = stopped.value.so_far.to_json()["so_far"]
    found = [proved["bound"], proved["values"]["x"], proved["gap"]]
    assert list(map(Fraction, found)) == list(map(Fraction, (bound, value, gap)))


def test_slacks_of_a_plan_with_long_denominators():
    tiny = mpq(1, 3**200)
    problem = model("x", "r: x + y <= 1\n s: x - y = 0")
    assert solve._slacks(problem, [tiny, tiny]) == {"r": 1 - 2 * tiny, "s": 0}


def test_a_model_in_memory(tmp_path):
    for bounds, expected in [((-1e20, 0), None), ((-9e19, 0), "proven-bounded")]:
        for sign in (1, -1):
            problem = {"c": [sign], "bounds": [sorted(sign * each for each in bounds)]}
            assert referee.check(problem, claim="unbounded").reason == expected
    problem = {"c": [1], "bounds": [(2, 1e20)]}
    assert referee.solve(problem).objective == referee.solve(model("x", "r: x >= 2")).objective == 2
    assert referee.check(problem, [3], claim="optimal").reason == "better-point"
    assert referee.check(model("x")).reason == "no-claim"
    (path := tmp_path / "p.lp").write_text(lp("r: x >= 1"))
    (answer := tmp_path / "p.sol").write_text("x 0")
    assert referee.check(path, {"x": 1, "y": 0}).reason is None
    assert referee.check(problem_of(path.read_text()), answer).reason == "violated-constraint"
    for unanswered, cause in [(path, "needs an answer"), (problem, "not been run")]:
        with pytest.raises(UsageError, match=cause):
            referee.check(unanswered)


def test_statuses_of_a_problem_that_needs_branching():
    for side, status, expected in [
        (11, "infeasible", "infeasible:feasible-point"),
        (11, "infeasible-or-unbounded", "infeasible-or-unbounded:proven-bounded"),
        (11, "unbounded", "unbounded:proven-bounded"),
        (7, "infeasible", "infeasible"),
        (7, "infeasible-or-unbounded", "infeasible-or-unbounded"),
    ]:
        assert judged(lp(f"r: 3 x + 5 y = {side}", "General\n x y", "x + y"), status) == expected


def test_a_search_that_ends_at_its_deadline_says_so(monkeypatch):
    monkeypatch.setattr(evidence, "check_certificate", scripted(proof_of(0, 2).facts))
    monkeypatch.setattr(evidence, "_limit", lambda _: "late")
    assert judged(AT_LEAST_TWO, "optimal", "2 0") == "feasible optimal:time-limit"
