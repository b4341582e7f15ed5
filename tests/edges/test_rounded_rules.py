"""The rules for rounded data: the side problems, and what each result of a search comes to."""

import pytest
from gmpy2 import mpq

from referee.judge.linear import no_optimum, optimal, rounded_optimal, rounding
from referee.judge.linear.allowances import Gap
from referee.judge.options import Options
from referee.linear.answer import Answer, Status
from referee.linear.widening import Widening
from referee.verdict import Undecided
from tests.edges.support import WHOLE, limits, model, numbers, proof_of, scripted, vector

LONG = "0.333333333333333"


def test_side_problems():
    problem = model("x + y", "r: x + y = 4", "Bounds\n x free\n 1 <= y <= 20\n" + WHOLE)
    assert limits(rounding.boxed(problem, mpq(9)).columns) == [(-9, 9), (1, 9)]
    assert limits(rounding.boxed(problem, mpq(30)).columns) == [(-30, 30), (1, 20)]
    assert limits(rounding.with_integers_of(problem, [1, 3]).columns) == [(None, None), (3, 3)]
    assert rounding.loosened(problem, numbers("1 3"), mpq(1, 10)) is None
    assert rounding.doubled(Widening([], {3: mpq(5)})) == {3: 10}
    assert limits(problem.columns) == [(None, None), (1, 20)]


def test_limits_are_loosened_by_their_last_digits():
    problem = model("x + y", "r: x <= 2.000000001\n s: x <= 9", "Bounds\n -1.00001 <= y <= 3.00001")
    loose = rounding.loosened(problem, numbers("2 0"), mpq(1, 10))
    assert limits(loose.columns) == [(0, None), tuple(numbers("-1.100016 3.300016"))]
    [limit] = numbers("2.000000001")
    moved = limit + mpq(5, 10**10) + limit / 2**53 + limit / 10
    assert limits(loose.rows) == [(None, moved), (None, 9)]
    assert rounding.loosened(model("x", "r: x <= 1.00001"), [0], 0) is not None
    for bounds in ("y >= 1.00001", "y <= 1.00001"):
        assert rounding.loosened(model("x + y", rest=f"Bounds\n {bounds}"), [0, 0], 0) is not None


def test_noise_beside_0_and_1_is_cleaned():
    problem = model("x + y + z", rest="Bounds\n y <= 1\n z >= 1e-10")
    for plan, clean in [("1e-9 0.999999999 1e-9", "0 1 1e-9"), ("2e-9 0.999999998 1", None)]:
        assert rounding.fit_of(problem, numbers(plan), Options()).point == numbers(clean or plan)


def test_a_fixed_switch_stays_an_integer():
    problem = model("x + y + z", "r: z = 1 -> x >= 1", "Binary\n y z")
    rest = rounding.with_integers_of(problem, numbers("1 1 1"))
    assert [column.integer for column in rest.columns] == [False, False, True]


def test_every_rounded_row_gets_room_within_the_limit():
    problem = model("x + y", f"long: x + {LONG} y <= 4\n missed: x <= 4\n short: x <= 4")
    small, point = mpq(1, 2**40), numbers("4 0")
    roomy = rounding.roomy(problem, Widening(point, {1: 8 * small}, small / 1000))
    assert roomy == {0: 2 * small, 1: 16 * small}
    roomy = rounding.roomy(problem, Widening(point, {1: small}, mpq(1, 10**9)))
    assert roomy == {0: mpq(1, 2**29), 1: mpq(1, 2**29)}


def test_which_conflicts_are_only_rounding():
    for rows, rest, fits in [
        ("a: x >= 1.000000001\n b: x <= 1", "", True),
        ("a: x >= 1.000000009\n b: x <= 1", "", False),
        ("a: x >= 1000.000001\n b: x <= 1000", "", True),
        ("a: x >= 1.000000001", "Bounds\n x <= 1", True),
        ("a: x <= 0.9999999999", "Bounds\n x >= 1", True),
        ("a: x >= 1.00000001\n b: x <= 1", "", False),
        ("a: y = 1.000000001", WHOLE, True),
        ("a: y = 1.500000001", WHOLE, False),
        (f"a: y = 1\n b: x + y <= {LONG}", WHOLE, False),
        ("a: y = 1\n b: x + y >= 2.000000001", "Bounds\n x <= 1\n" + WHOLE, True),
        (f"a: x + y = 1\n b: x = {LONG}", WHOLE, False),
        ("a: x + y <= 2\n b: y >= 1", "Bounds\n x >= 1.000000001\n" + WHOLE, True),
        (f"a: x >= {LONG}\n b: y >= 1", "SOS\n s: S1:: x:1 y:2", False),
        # The first guess takes a row whose limit is 0 to be small.
        ("a: x - y >= 0\n b: z >= 1e-7\n c: y - z >= 1000", "Bounds\n x <= 1000.00000001", True),
        (f"a: x - y >= 0\n b: {LONG} z >= 0", "Bounds\n x <= 1e6\n y >= 1000000.0001", True),
    ]:
        fit = rounding.fitting_point(model("x + y", rows, rest), Options())
        assert (fit is not None) == fits, rows


def test_a_conflict_that_the_search_cannot_weigh(monkeypatch):
    monkeypatch.setattr(rounding, "prove", lambda *_: proof_of(0))
    problem = model("x", f"a: x <= -{LONG}")
    ruling = no_optimum.rule_on_status(problem, Status.INFEASIBLE, Options())
    assert (ruling.grounds, ruling.may_be_rounding) == ("verified", True)
    with pytest.raises(Undecided):
        no_optimum.rule_on_status(problem, Status.UNBOUNDED, Options())


def test_a_status_that_only_rounding_makes_false_or_true():
    for rows, status, expected in [
        ("a: x >= 1.000000001\n b: x <= 1", "infeasible", "rounded-data"),
        ("a: x >= 1.000000001\n b: x <= 1", "unbounded", "rounded-data"),
        ("a: x >= 1.000000009\n b: x <= 1", "infeasible", "verified"),
        ("a: x >= 1.000000009\n b: x <= 1", "unbounded", "proven-infeasible"),
        (f"a: x <= {LONG}", "unbounded", "proven-bounded"),
        (f"a: x - {LONG} y <= 5\n b: 3 x - y >= -7", "unbounded", "rounded-data"),
    ]:
        ruling = no_optimum.rule_on_status(model("- x + 0 y", rows), Status(status), Options())
        assert ruling.grounds == expected, (rows, status)


def test_which_bounds_are_only_rounding():
    near = f"a: x - {LONG} y <= 5\n b: 3 x - y >= -7"
    for objective, maximize, rows, rest, fits in [
        ("- x + 0 y", False, near, "", True),
        ("1e-12 x + 0 y", True, near, "", True),
        ("x + 0 y", False, near, "", False),
        ("0 x + 0 y", False, near, "", False),
        ("- x + 0 y", False, near, "Bounds\n y <= 9", False),
        ("- x + 0 y", False, near, "SOS\n s: S2:: x:1 y:2", False),
        ("- x + 0 y", False, near.replace("3 x", "2 x"), "", False),
    ]:
        problem = model(objective, rows, rest, maximize)
        assert rounding.fitting_ray(problem, Options()) == fits, (objective, rows, rest)


def test_a_point_refutes_infeasible_unless_it_is_far_out(monkeypatch):
    for row, x, nearby, expected in [
        (f"{LONG} x >= 0", 10**9, [], 10**9),
        (f"{LONG} x >= 0", 10**9 + 1, [proof_of()], None),
        (f"{LONG} x >= 0", 10**9 + 1, [proof_of(0, 7)], 7),
        (f"{LONG} x >= -5", 5 * 10**9, [], 5 * 10**9),
        (f"{LONG} x >= -5", 5 * 10**9 + 1, [proof_of()], None),
        (f"{LONG} x >= -5\n s: y <= 1", 5 * 10**9, [], 5 * 10**9),
        ("x >= 0", 10**20, [], 10**20),
    ]:
        monkeypatch.setattr(no_optimum, "prove", scripted(proof_of(0, x), *nearby))
        problem = model("x + y", f"r: {row}")
        ruling = no_optimum.rule_on_status(problem, Status.INFEASIBLE, Options())
        found = ("rounded-data", None) if expected is None else ("feasible-point", [expected, 0])
        assert (ruling.grounds, ruling.point) == found, (row, x)


def test_the_least_widening_that_attains_a_value():
    rows = "r: x + 0 y >= 2.000000001"
    for objective, maximize, value, expected in [
        ("3 x + 7", False, "13", "2"),
        ("7 - 3 x", True, "1", "2"),
        ("3 x + 7", False, "12.9999", None),
        ("[ 2 x ^ 2 ] / 2", False, "4", "2"),
    ]:
        problem = model(objective, rows, maximize=maximize)
        fit = rounding.attaining_point(problem, numbers("2 0"), *numbers(value), Options())
        assert (fit and fit.point[0]) == (expected and mpq(expected)), (objective, value)
    curved = model("[ 2 x ^ 2 ] / 2", f"r: x + 0 y >= {LONG}")
    for maximize, slope in [(False, -4), (True, 4)]:
        curved.maximize = maximize
        for step, is_near in [("2e-4", True), ("2.1e-4", False)]:
            value = 4 + slope * numbers(step)[0]
            fit = rounding.attaining_point(curved, numbers("2 0"), value, Options())
            assert (fit is not None) == is_near


def rules(problem, plan="100 0", gap="3"):
    allowed = Gap(*numbers(f"0 {gap}"))
    return rounded_optimal.RoundedOptimality(problem, Answer(), vector(plan), allowed, Options())


def test_optimal_for_a_plan_that_needs_widening(monkeypatch):
    """The searches give these in turn. A rival takes two, with the widening once and twice."""
    best, better, leak, unknown = (100, 100), (90, 90), (105, 105), (90, 100)
    no_rival = [better, (80, 80)]
    for quick, exact, wide, expected in [
        (1, [best], [], "verified"),
        (1, [better], [], "better-point"),
        (1, [unknown], [], "no-evidence"),
        (1, [leak], [best], "verified widened"),
        (1, [leak], [unknown], "no-evidence widened"),
        (1, [leak], [better, better, better], "better-point"),
        (1, [leak], [better, *no_rival, best], "verified widened"),
        (1, [leak], [better, better, (None, 90), best], "verified widened"),
        (1, [leak], [better, (90, None), better, best], "verified widened"),
        (1, [leak], [better, *no_rival, better], "rounded-data widened"),
        (0, [], [best], "verified widened"),
        (0, [], [unknown], "no-evidence widened"),
        (0, [best], [better], "verified"),
        (0, [better], [better], "better-point"),
        (0, [unknown], [better, better, better], "better-point"),
        (0, [leak], [better, *no_rival, better], "rounded-data widened"),
    ]:
        monkeypatch.setattr(rounded_optimal, "_QUICK", quick)
        monkeypatch.setattr(optimal, "prove", scripted(*(proof_of(*each) for each in exact)))
        monkeypatch.setattr(rounded_optimal, "prove", scripted(*(proof_of(*each) for each in wide)))
        ruling = rules(model("x + 0 y", "r: x <= 99.9999999999")).rule()
        assert ruling.grounds + " widened" * bool(ruling.widening) == expected, (quick, exact, wide)


def test_a_rival_may_gain_under_one_percent_from_twice_the_widening():
    for objective, maximize in [("x + 0 y", False), ("- x + 0 y", True)]:
        for amount, is_rival in [("99e-14", True), ("100e-14", False)]:
            [amount] = numbers(amount)
            problem = model(objective, f"r: x >= 2\n s: y <= {LONG}", maximize=maximize)
            problem.rows[0].lower += amount
            rival = rules(problem, "2.0000000001 0", "0")._rival({0: amount}, numbers("2 0"))
            assert (rival and rival.point) == ([2, 0] if is_rival else None)


def test_a_rival_must_fit_and_still_be_better(monkeypatch):
    problem, wide = model("x + 0 y", f"r: x >= 2\n s: y <= {LONG}"), {0: mpq(1, 10**6)}
    rival = rules(problem, "3 0", "0")._rival(wide, numbers("2 0"))
    assert 2 <= rival.point[0] <= mpq(201, 100)
    for fit in (None, Widening(numbers("3 0"), {})):
        monkeypatch.setattr(rounding, "attaining_point", scripted(fit))
        assert rules(problem, "3 0", "0")._rival(wide, numbers("2 0")) is None


def test_a_better_plan_that_is_far_out(monkeypatch):
    for far, nearby, expected in [
        ("99.9999 1e6", None, "99.9999 1e6"),
        ("99.9999 1000001", 100, None),
        ("90 9.9e9", None, "90 9.9e9"),
        ("90 1e10", 100, None),
        ("90 1e10", 95, "95 0"),
    ]:
        point = numbers(far)
        proofs = proof_of(point[0], point[0], point=point), proof_of(nearby, nearby)
        monkeypatch.setattr(optimal, "prove", scripted(*proofs))
        ruling = rules(model("x + 0 y", f"r: x >= {LONG}"), gap="0").rule()
        assert ruling.grounds == ("better-point" if expected else "rounded-data"), far
        assert not expected or ruling.better == numbers(expected)


def test_other_integers_may_attain_the_value_with_widening(monkeypatch):
    fit, leak = Widening(numbers("100 0"), {0: mpq(1, 10**12)}), proof_of(105, 105)
    for rest, loose, expected in [
        (WHOLE, proof_of(100, 100), "verified"),
        ("", proof_of(100, 100), "printed-precision"),
        (WHOLE, leak, "tolerance-leak"),
    ]:
        monkeypatch.setattr(optimal, "prove", scripted(leak, loose))
        monkeypatch.setattr(rounded_optimal, "prove", scripted(proof_of(100, 100)))
        optimality = rules(model("x + 0 y", f"r: x >= {LONG}", rest))
        optimality._fit_before_search, optimality._fit = scripted(None), scripted(None, fit)
        assert optimality.rule().grounds == expected


def test_the_limits_of_the_side_searches(monkeypatch):
    problem, asked = model("x + 0 y", f"r: x >= {LONG}"), []
    monkeypatch.setattr(rounding, "attaining_point", lambda *given: asked.append(given[2]))
    rules(problem)._fit(numbers("0 0"))
    assert asked == [mpq(203, 2)]
    monkeypatch.setattr(rounding, "boxed", lambda _, radius: asked.append(radius) or problem)
    monkeypatch.setattr(optimal, "prove", scripted(proof_of(100, 100)))
    optimality = rules(problem, gap="0")
    optimality._unless_by_rounding(optimality._ruled(proof_of(90, 90)), numbers("90 1e10"))
    assert asked[-1] == 10**6


def test_a_first_point_that_does_not_fit_is_improved(monkeypatch):
    first, second = numbers("5 0"), numbers("1 0")
    monkeypatch.setattr(rounding, "_least_miss", scripted(first, second))
    fit = rounding.fitting_point(model("x + y", "a: x >= 1.000000001\n b: x <= 1"), Options())
    assert fit.point == second
