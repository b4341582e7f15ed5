"""Each threshold of the linear rules, exactly on it and just past it."""

from math import inf

from gmpy2 import mpq

from referee.judge.linear import evidence
from referee.judge.linear.allowances import Gap, gap_of, objective_size, objective_unit
from referee.judge.linear.conventions import Reading, excused
from referee.judge.linear.optimal import flattered_plan
from referee.judge.linear.point import rule_on_objective
from referee.judge.linear.prices import rule_on_prices
from referee.judge.linear.replay import replay
from referee.judge.linear.window import Window, cost_of, value_of
from referee.judge.options import Options
from referee.limits import NEVER, Deadline
from referee.linear.answer import Answer, Printed, Vector
from referee.provers.linear.shortcut import Shortcut
from referee.source import Source
from referee.verdict import VERIFIED, Claim, Reason
from tests.edges.support import WHOLE, model, numbers, proof_of, vector
from tests.linear.support import check, exact, lp, reasons

TOLERANCE = mpq(1, 1000)


def test_the_size_and_the_unit_of_an_objective():
    problem = model("2 x - 3 y - 5 z + 7 w", rest="General\n y w")
    assert objective_size(problem, numbers("1 1e6 1 1e6")) == 2 + 3 + 5 + 7
    units = [objective_unit(model(each)) for each in ("2 x", "0.25 x - 0.5 y", "0 x")]
    assert units == [1, mpq(1, 2), 1]


def test_the_gap_that_is_allowed():
    for rest, stated, options, expected in [
        ("", None, {}, "1e-5 5.5e-7 0"),
        (WHOLE, "1e-4", {}, "1e-4 5.5e-7 0"),
        (WHOLE, "0.1", {}, "1e-4 5.5e-7 0.1"),
        ("", "0.1", {"gap": "1e-10"}, "1e-10 5.05e-9 0"),
        ("", None, {"tolerance": "0"}, "0 0 0"),
    ]:
        answer, problem = Answer(gap=stated and exact(stated)[0]), model("0.5 x", rest=rest)
        found = gap_of(problem, answer, numbers("100 0"), Options(**options))
        assert list(found) == numbers(expected), (rest, stated, options)
    gap = Gap(*numbers("0.1 2 0.5"))
    assert [gap.allowance(-30), gap.allowance(10), gap.claimed(-30)] == [3, 2, 18]
    assert [gap.relative(mpq(6), value) for value in (-30, 10, 0)] == numbers("0.2 0.3 0.3")


def test_the_place_of_a_value():
    problem = model("x")
    window = Window.around(problem, mpq(100), mpq(1), Gap(*numbers("0.03 0 0.02")))
    assert window == (100, 100, 1, 5, 3)
    for bound, value, expected in [
        (96, 102, "WITHIN_GAP"),
        (95, 102, "OPEN"),
        (96, 103, "OPEN"),
        (96, None, "OPEN"),
        (None, 94, "OPEN"),
        (None, 93, "BEATEN"),
        (104, None, "OPEN"),
        (105, None, "UNATTAINABLE"),
    ]:
        assert window.place(problem, proof_of(bound, value)).name == expected, (bound, value)
    assert window.place(problem, proof_of(infeasible=True)).name == "UNATTAINABLE"
    assert window.place(problem, proof_of(None, 100, ray=[1])).name == "BEATEN"
    goals = [window.goal(best) for best in (None, 105, 104, 103, 102, 94, 93)]
    assert goals == [107, 107, inf, inf, 96, 96, -inf]
    for maximize, cost in [(False, 3), (True, -3)]:
        problem = model("x + 7", maximize=maximize)
        assert (cost_of(problem, 10), value_of(problem, cost)) == (cost, 10)


def test_a_printed_objective():
    right, unclear, wrong = VERIFIED, Reason.PRINTED_PRECISION, Reason.WRONG_OBJECTIVE
    for objective, rest, plan, printed, expected in [
        ("x", "", "999 0", "1000", right),
        ("x", "", "998.9 0", "1000", wrong),
        ("x", "", "998.5 0", "1000 0.5", right),
        ("x", "", "990 0 ~ 9 0", "1000", right),
        ("x", "", "990 0 ~ 8.9 0", "1000", wrong),
        ("x", "", "989 0 ~ 10 0", "1000", unclear),
        ("x", "", "989 0 ~ 9.9 0", "1000", wrong),
        ("x - y", "", "5000 3995", "1000", right),
        ("x - y", "", "5000 3994.9", "1000", wrong),
        ("x - y", "", "50000 48990", "1000", right),
        ("x - y", "", "50000 48989.9", "1000", wrong),
        ("x - y", "", "1e9 999998988.1", "1000", right),
        ("x - y", "", "1e9 999998987.9", "1000", wrong),
        ("- x + y", WHOLE, "3995 5000", "1000", wrong),
        ("x + 1000 y", WHOLE, "1 0.001", "1", right),
        ("x + 1000 y", WHOLE, "1 0 ~ 0 0.5", "2", wrong),
    ]:
        ruling = rule_on_objective(
            model(objective, rest=rest), vector(plan), Printed(*numbers(printed)), TOLERANCE
        )
        assert ruling[0] is expected, (objective, plan)
    assert rule_on_objective(model("x + 7"), vector("1 0 ~ 1 0"), Printed(9), 0) == (wrong, 8)
    for printed, expected in [(6, right), (-6, wrong)]:
        ruling = rule_on_objective(model("x - y + 7"), vector("1 2"), Printed(printed), 0)
        assert ruling == (expected, 6)
    small = rule_on_objective(model("x"), vector("0.02 0"), Printed(mpq(1, 100)), TOLERANCE)
    assert small[0] is wrong


def test_a_plan_that_a_slack_flatters():
    gap = Gap(*numbers("0 1"))
    for maximize, objective in [(False, "x + 10000 y"), (True, "- x - 10000 y")]:
        problem = model(objective, maximize=maximize)
        assert flattered_plan(problem, vector("2000 -0.0003"), TOLERANCE, gap) is None
        assert flattered_plan(problem, vector("2000 -0.00031"), TOLERANCE, gap) == vector("2000 0")


def test_prices():
    gap = Gap(*numbers("0 1"))
    for plan, duals, reduced, expected in [
        ("5 0", "2 0", "0 4", "RIGHT"),
        ("5 0", "2 0", "0.004 4.006", "RIGHT"),
        ("5 0", "2 0", "0.0041 4", "WRONG_REDUCED_COST"),
        ("5 0", "2 0", "0 4.0061", "WRONG_REDUCED_COST"),
        ("5 0", "2 0", "0 4.5 ~ 0 0.5", "RIGHT"),
        ("5 0", "2.002 0", None, "RIGHT"),
        ("5 0", "2.003 0", None, "WRONG_SIGN"),
        ("5 0", "2.1 0 ~ 0.1 0", None, "RIGHT"),
        ("5 0", "2.1 0 ~ 0.09 0", None, "WRONG_SIGN"),
        ("5 0", "2 0.0001", None, "RIGHT"),
        ("5 0", "2 0.00011", None, "WRONG_SIGN"),
        ("5 0", "2 -0.0001", None, "RIGHT"),
        ("5 0", "2 -0.00011", None, "WEAK_BOUND"),
        ("5 0", "1.9 0", None, "RIGHT"),
        ("5 0", "1.89 0", None, "WEAK_BOUND"),
        ("5.25 0", "2 0", None, "RIGHT"),
        ("5.5 0", "2 0", None, "WEAK_BOUND"),
        ("5.5 0 ~ 0.25 0", "2 0", None, "RIGHT"),
        ("5.5 0 ~ 0.24 0", "2 0", None, "WEAK_BOUND"),
    ]:
        for sign, objective in [(1, "4 x + 6 y"), (-1, "- 4 x - 6 y")]:
            problem = model(objective, "a: 2 x + y >= 10\n b: 10 y <= 1e6", maximize=sign < 0)
            prices = [text and vector(text) for text in (duals, reduced)]
            signed = [v and Vector([sign * x for x in v.values], v.radii) for v in prices]
            ruling = rule_on_prices(problem, vector(plan), *signed, TOLERANCE, gap, False)
            assert ruling.finding.name == expected, (plan, duals, reduced, sign)


def test_prices_over_several_rows():
    """A price that is taken for zero hides no later one, and small losses add up."""
    rows, gap = "a: x >= 1\n b: y >= 1\n c: 1000 z >= 0\n d: z >= 0", Gap(*numbers("0 1"))
    for costs, plan, duals, expected in [
        ("x + y", "1.5 1.5 0", "1 1 0 0", "RIGHT 2"),
        ("x + y", "1.5 1.6 0", "1 1 0 0", "WEAK_BOUND 2"),
        ("0 x + y", "2 3 0", "0.001 1 0 0", "WEAK_BOUND 1"),
        ("0.1 x + 0 y", "1 1 0", "0.1 -0.0001 0 0", "RIGHT 1/10"),
        ("0.1 x + 0 y", "1 1 0", "0.1 -0.0002 0 0", "WRONG_SIGN 499/5000"),
        ("x + y + 999 z", "1 1 0", "1 1 1 0", "RIGHT 2"),
        ("x + y + 998.9 z", "1 1 0", "1 1 1 0", "WRONG_SIGN 2"),
        ("x + y", "1 1 0", "1 1 0.001 1 ~ 0 0 0.001 1", "RIGHT 2"),
        ("x + y", "1 1 0", "1 1 0.001 1 ~ 0 0 0.001 0.99", "WRONG_SIGN 2"),
    ]:
        problem, printed = model(costs, rows), (vector(plan), vector(duals), None)
        ruling = rule_on_prices(problem, *printed, TOLERANCE, gap, False)
        assert f"{ruling.finding.name} {ruling.bound}" == expected, (costs, plan, duals)
        assert rule_on_prices(problem, *printed, TOLERANCE, gap, True).grounds == "wrong-prices"


def test_a_price_may_not_hold_a_row_to_the_limit_that_it_is_far_from():
    for maximize, plan, dual in [(False, "9 0", "1"), (True, "1 0", "1")]:
        problem = model("x + 0 y", "a: 1 <= x <= 9", maximize=maximize)
        printed = vector(plan), vector(dual), None
        ruling = rule_on_prices(problem, *printed, TOLERANCE, Gap(*numbers("0 1")), False)
        assert ruling.finding.name == "WEAK_BOUND"


def test_nothing_that_a_shortcut_returns_is_trusted(monkeypatch):
    problem, outside = model("2 x + 3 y + 7", "r: x + y >= 4"), numbers("3 0")
    inside, costs = numbers("4 0"), []

    def by_duals(found, hint, witness=None, deadline=NEVER):
        monkeypatch.setattr(Shortcut, "run", lambda *_: found)
        goal = lambda best: costs.append(best) or 8  # noqa: E731
        return evidence._by_duals(problem, goal, hint, None, witness, deadline)

    assert by_duals((outside, {0: mpq(2)}), tuple(outside)) is None
    assert by_duals((outside, {0: mpq(2)}), None, inside) is None
    assert by_duals((inside, {0: mpq(3)}), tuple(inside)) is None
    assert by_duals((inside, {0: mpq(2)}), None) is None
    proof = by_duals((inside, {0: mpq(2)}), None, inside)
    assert (proof.status, proof.limit, set(costs)) == ("optimal", "", {8})
    assert replay(problem, Source("proof", proof.certificate.text)).answer == "optimal"
    monkeypatch.setattr(Deadline, "expired", lambda _: True)
    monkeypatch.setattr(Deadline, "check", lambda _: None)
    for prices in (None, {0: mpq(3)}):
        late = by_duals((inside, prices), tuple(inside), deadline=Deadline(99))
        assert late.unfinished()[0] == "time-limit"
        assert replay(problem, Source("proof", late.certificate.text)).answer == "feasible"


def test_the_status_of_a_proof():
    proofs = [proof_of(1, 1), proof_of(0, 1), proof_of(), proof_of(infeasible=True)]
    assert [proof.status for proof in proofs] == ["optimal", None, None, "infeasible"]
    assert proof_of(ray=[1]).status == "unbounded"


def test_a_bound_from_duals_is_in_the_units_of_the_problem():
    for maximize, objective, optimum in [(False, "2 x + 3 y + 7", 15), (True, "7 - 2 x - 3 y", -1)]:
        problem = model(objective, "r: x + y >= 4", maximize=maximize)
        duals, plan = numbers("-2" if maximize else "2"), tuple(numbers("4 0"))
        facts = evidence._by_duals(problem, lambda best: 8, plan, duals, None, NEVER).facts
        assert (facts.point, facts.value, facts.bound) == ([4, 0], optimum, optimum)
        assert evidence._by_duals(problem, lambda best: 9, plan, duals, None, NEVER) is None


def test_a_shortcut_that_lies_proves_nothing(monkeypatch):
    problem, plan = model("x + y", "r: x + y >= 4"), tuple(numbers("4 0"))
    for lie in [(numbers("3 0"), {}), (list(plan), {0: mpq(2)}), (list(plan), None), (None, {})]:
        monkeypatch.setattr("referee.provers.linear.shortcut.Shortcut.run", lambda *_, a=lie: a)
        for witness in (None, plan):
            assert evidence._by_duals(problem, lambda best: 0, plan, None, witness, NEVER) is None


def test_each_status_against_each_truth():
    problems = [lp("a: x <= -1"), lp("a: x >= 1"), lp("a: x >= 1", objective="- x")]
    for status, expected in [
        ("infeasible", [None, "feasible-point", "feasible-point"]),
        ("unbounded", ["proven-infeasible", "proven-bounded", None]),
        ("infeasible-or-unbounded", [None, "proven-bounded", None]),
    ]:
        found = [reasons(check(problem, f"status: {status}"))[status] for problem in problems]
        assert found == expected, status


def test_what_another_reading_excuses():
    def claims(*wrong):
        return [Claim(n, Reason.BETTER_POINT if n in wrong else VERIFIED, "") for n in "abc"]

    reading = Reading(model("x"), Answer(solver="cbc"), ["differs"])
    for theirs, expected in [("", ""), ("a", "a"), ("c", "ab"), ("ab", "ab")]:
        left = excused(claims("a", "b"), claims(*theirs), reading)
        assert "".join(claim.claim for claim in left if claim.outcome == "refuted") == expected
        assert [claim.outcome == "verified" for claim in left] == [False, False, True]
