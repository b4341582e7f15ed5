"""Each threshold of the point checker, exactly on it and just past it."""

import pytest
from gmpy2 import mpq

from referee.limits import NEVER, Deadline, TimeLimit
from referee.linear import digits, point, sums, whole, widening
from referee.linear.answer import Vector
from referee.linear.problem import Column, Problem, Row, Sos
from tests.linear.support import exact, lp, mps, problem_of

TOLERANCE = mpq(1, 1000)
WHOLE = "General\n y"
SEMI = "Bounds\n 2 <= x <= 5\nSemi-continuous\n x"
ONLY_ONE = "SOS\n s: S1:: x:1 y:2"


def numbers(text):
    return exact(*[*text.split(), 0, 0, 0][:3])


def model(rows, rest=""):
    return problem_of(lp(rows, rest, "x + y + z"))


def misses(rows, rest, plan, tolerance=TOLERANCE):
    """A plan is the values of x, y and z, then `~` and their radii. A star marks an excuse."""
    values, _, radii = plan.partition("~")
    found = point.assess(model(rows, rest), Vector(numbers(values), numbers(radii)), tolerance)
    return ", ".join(f"{v.kind} {v.grade.name.lower()}{'*' * v.explained}" for v in found)


def test_columns():
    for rest, plan, expected in [
        ("Bounds\n x >= 1000", "999", "bound forgiven"),
        ("Bounds\n x <= 999", "1000", "bound forgiven"),
        ("Bounds\n x >= 100", "99.5 ~ 0.4", "bound forgiven*"),
        ("Bounds\n x >= 100", "99.5 ~ 0.39", "bound broken"),
        ("", "-0.01 ~ 0.009", "bound forgiven*"),
        ("", "-0.011 ~ 0.01", "bound unclear*"),
        ("Bounds\n y <= 9999\n" + WHOLE, "0 9999.001", "integrality forgiven"),
        ("Bounds\n y <= 9999\n" + WHOLE, "0 10000", "bound broken"),
        ("Bounds\n y <= 9999.5\n" + WHOLE, "0 10000 ~ 0 0.5", "bound broken"),
        ("Bounds\n y <= 9999\n" + WHOLE, "0 10000 ~ 0 5", "bound unclear*"),
        (WHOLE, "0 0.002 ~ 0 5", "integrality broken"),
        (SEMI, "0", ""),
        (SEMI, "-0.001", "semi-continuous forgiven"),
        (SEMI, "1.998", "semi-continuous forgiven"),
        (SEMI, "0.002", "semi-continuous broken"),
        (ONLY_ONE, "5 0.002", "sos broken"),
        ("SOS\n s: S1:: x:1 y:2 z:3", "0.001 5 2", "sos broken"),
    ]:
        assert misses("r: z >= 0", rest, plan) == expected, (rest, plan)


def test_rows_past_the_tolerance():
    for rows, rest, plan, expected in [
        ("2 x <= 0", "", "0.005 ~ 0.0045", "row forgiven*"),
        ("2 x <= 0", "", "0.005 ~ 0.0044", "row broken"),
        ("x >= 100", "", "99.5 ~ 0.4", "row forgiven*"),
        ("x >= 100", "", "99.5 ~ 0.39", "row broken"),
        ("x >= 100", "", "98 ~ 2", "row unclear*"),
        ("[ x * y ] <= 1", "", "1 2 ~ 0.5", "row unclear*"),
        ("[ x * y ] <= 1", "", "2 1 ~ 0 0.5", "row unclear*"),
        ("[ x * y ] <= 1", "", "2 1 ~ 0 0.4", "row broken"),
        ("x + 1.000000001 y <= 1000000001", WHOLE, "0.4 1e9", "row unclear*"),
        ("x + 1.000000001 y <= 1000000001", WHOLE, "0.6 1e9", "row broken"),
        ("x + 1.000000001 y <= 1000000001", WHOLE, "1 1e9 ~ 0.4", "row broken"),
        ("x + 1.000000001 y <= 1000000001", WHOLE, "1 1e9 ~ 0.5", "row unclear*"),
        ("x - 100 y <= 0", WHOLE, "0.01 0 ~ 0 0.00009", "row unclear*"),
        ("x - 100 y <= 0", WHOLE, "0.01 0 ~ 0 0.00008", "row broken"),
        ("x - 100 y <= 0", WHOLE, "0.011 0 ~ 0 0.5", "row broken"),
    ]:
        assert misses(f"r: {rows}", rest, plan) == expected, (rows, plan)


def test_rows_that_break_when_the_values_are_made_whole():
    for rows, plan, expected in [
        ("x - 100 y <= 0", "0.01 0.0001", "trickle"),
        ("x - 100 y <= 0", "0.011 0.001", "leak"),
        ("x - 100 y <= 0", "0.01 0.00009", "trickle"),
        ("x - 100 y <= 0", "0.01 0.00008", "broken"),
        ("x - 100 y <= 0", "0.01 0.00008 ~ 0 0.00001", "trickle"),
        ("x - 100 y <= 0", "0.01 0.00008 ~ 0 0.000009", "broken"),
        ("x - 100 y <= 0", "0.01 0.00001 ~ 0 0.5", "unclear*"),
        ("x - 100 y <= 0", "0.5 0.001 ~ 0 0.5", "broken"),
        ("x - 1000 y <= 99", "100 0.0009", "trickle"),
        ("x - 1000 y <= 99", "100 0.0008", "broken"),
    ]:
        found = misses(f"r: {rows}", WHOLE, plan)
        assert found == f"rounded-row {expected}, integrality forgiven", (rows, plan)


def test_rows_within_the_tolerance():
    for rows, rest, plan, expected in [
        ("x <= 100", "", "100.01", "forgiven"),
        ("x <= 100", "", "100.011", "notable"),
        ("x <= 100", "", "100.02 ~ 0.01", "forgiven"),
        ("x <= 100", "", "100.021 ~ 0.01", "notable"),
        ("x <= 100.001", "", "100.0214 ~ 0.01", "forgiven"),
        ("x >= 1e9", "", "999999999", "forgiven"),
        ("x >= 1e9", "", "999999998", "notable"),
        ("[ x * x ] <= 100", "", "10.001", "forgiven"),
        ("x + y <= 100", WHOLE, "100.011", "notable"),
        ("x <= 0", "", "0.001", "forgiven"),
        ("0.01 x <= 0", "", "0.01", "forgiven"),
        ("0.01 x <= 0", "", "0.011", "notable"),
        ("0.01 x + z <= 0", "", "0.011", "forgiven"),
        ("0.01 x >= 0.01", "", "0.99", "forgiven"),
        ("0.01 x >= 0.01", "", "0.989", "notable"),
        ("0.01 x + y <= 1", WHOLE, "0.01 1", "forgiven"),
        ("0.01 x + y <= 1", WHOLE, "0.011 1", "leak"),
        ("0.001 y <= 0", WHOLE, "0 1", "notable"),
        ("y <= 0.9999", WHOLE, "0 1", "forgiven"),
    ]:
        assert misses(f"r: {rows}", rest, plan) == f"row {expected}", (rows, plan)
    assert misses("r: 0.01 x <= 0", "", "1", mpq(1, 100)) == "row notable"


def test_a_tolerance_of_zero_excuses_nothing():
    assert [point.is_feasible(model("r: x <= 1"), numbers(x)) for x in "12"] == [True, False]
    assert misses("r: x <= 0", "", "0.005 ~ 0.005", mpq(0)) == "row broken*"
    assert misses("r: x <= 0", "", "0.005 ~ 0.004", mpq(0)) == "row broken"
    assert misses("r: 1.000000001 x <= 1", "", "1", mpq(0)) == "row broken"


def test_a_miss_is_judged_again_with_the_pinned_columns():
    rows = "link: z - 1000 y = 0\n use: x - 1000 z <= 0"
    assert misses(rows, WHOLE, "0.01 0 0.001") == "row forgiven"
    assert misses(rows, WHOLE, "0.011 0 0.001") == "rounded-row leak"
    assert misses(rows, WHOLE, "0.5 0 0.001 ~ 0.5") == "row unclear*"
    assert misses(rows, "", "0.011 0 0.001") == "row forgiven"
    assert misses(f"{rows}\n c: x <= 0.009", WHOLE, "0.011 0 0.001") == "row broken, row forgiven"
    for limit, expected in [("1000.99", "row forgiven"), ("1000.989", "row broken")]:
        rows = f"link: z - 1000 y = 0\n use: x + z <= {limit}"
        assert misses(rows, WHOLE, "1 1 1000") == expected


def test_the_gravest_miss_comes_first_and_the_worst_forgiven_one_last():
    rows = "a: x <= 1.999\n b: x <= 1.998\n c: x <= 1.9995\n d: x <= 1\n e: x <= 0\n f: 2 x <= 0"
    problem, plan = model(rows, WHOLE), Vector.exact(numbers("2 0.1"))
    assert [miss.name for miss in point.assess(problem, plan, TOLERANCE)] == list("yfedb")
    assert [miss.name for miss in point.violations(problem, plan, TOLERANCE)] == list("yfed")


def test_a_leak_names_its_column():
    problem = model("r: x - 10 z - 1000 y <= -1010", "General\n y z")
    leak = point.assess(problem, Vector.exact(numbers("0.1 1.0001 1.001")), TOLERANCE)[0]
    assert leak.leaking == (1, 1)


def test_the_objective_and_its_slopes():
    problem = problem_of(lp("r: x >= 0", objective="2 x - 3 y + [ 10 x * y + 4 z ^ 2 ] / 2 + 7"))
    values = numbers("2 3 5")
    assert point.objective_sums(problem, values) == (84, -9)
    assert point.objective_value(problem, values) == 82
    assert point.gradient(problem, values) == {0: 17, 1: 7, 2: 20}
    assert point.objective_radius(problem, Vector(values, numbers("3 2 0"))) == 6 + 6 + 5 * 19
    assert point.activity(model("r: 2 x - 3 y >= 0").rows[0], values) == -5


def test_what_is_made_whole():
    for rest, plan, expected in [
        (WHOLE, "0 2.001", "0 2"),
        (WHOLE, "0 2.0011", "0 2.0011"),
        ("Bounds\n x >= 1000", "999 -0.001 0.001", "1000 0 0.001"),
        ("Bounds\n x <= 999", "1000 -0.0011", "999 -0.0011"),
        (SEMI, "0.001", "0"),
        (SEMI, "0.0011", "0.0011"),
        (ONLY_ONE, "0.001 5", "0 5"),
        (ONLY_ONE, "0.0011 5", "0.0011 5"),
    ]:
        found = whole.made_whole(model("r: z >= 0", rest), numbers(plan), TOLERANCE)
        assert found == numbers(expected), (rest, plan)
    assert whole.strays(Sos("s", 2, {0: 1, 1: 2, 2: 3}), numbers("1 2 -3")) == [0]
    assert [whole.missed(value, 10, 0) for value in (-1, 4, 5, 6, 11)] == [10, 10, 10, 0, 0]
    assert [whole.missed(value, 1, 2) for value in range(4)] == [1, None, None, 2]


def test_what_the_integers_pin():
    for rows, plan, expected in [
        ("a: 2 x + 3 y = 10", "2.001 2", {0: 2}),
        ("a: 2 x + 3 y <= 10", "2 2", {0: 2}),
        ("a: 2 x + 3 y >= 10", "1.998 2", {0: 2}),
        ("a: 2 x + 3 y <= 10", "1.999 2", {}),
        ("a: 2 x + 3 y <= 10", "2.003 2", {}),
        ("a: 2 x = 4", "2", {}),
        ("a: x + z = 5\n b: 2 x + 3 y = 10", "2 2 3.001", {0: 2, 2: 3}),
        ("a: x + z + y = 7", "2 2 3", {}),
        ("a: x + 0 z + y = 4", "2 2 3", {0: 2}),
        ("a: x + y + [ z * z ] = 4", "2 2", {}),
    ]:
        assert whole.pinned(model(rows, WHOLE), numbers(plan), TOLERANCE, NEVER) == expected, rows
    two_left = model("a: x + z + w = 5\n b: 2 x + 3 y = 10", WHOLE)
    assert whole.pinned(two_left, exact(2, 2, 3, 0), TOLERANCE, NEVER) == {0: 2}


def test_the_values_that_carry_no_rounding_error():
    for bounds, value, kept in [("x = 5", 5, 5), ("x <= 1", 1, 1), ("x <= 5", 5, 0), ("", 1, 0)]:
        problem = model("r: z >= 0", f"Bounds\n {bounds}")
        assert whole.constant_part(problem, exact(value, 0, 0)) == [kept, 0, 0]


def test_the_size_of_a_row():
    columns = [Column("x"), Column("y", integer=True), Column("z", upper=mpq(1))]
    terms = dict(enumerate(numbers("1 10 100")))
    for lower, upper, plan, pins, expected in [
        (None, 150, "2 3 1", [], 20),
        (150, None, "2 3 1", [], 20),
        (None, 130, "7 3 1", [], 7),
        (None, 130, "7 3 1", [0], 7),
        (None, 137, "7 3 1", [0], 1),
        (None, 130, "0 3 0.5", [], 100),
        (None, None, "2 3 1", [], 2),
        (20, 60, "9 3", [], 10),
        (20, 60, "10 3", [], 10),
        (20, 60, "11 3", [], 30),
    ]:
        sizes = whole.Sizes(Problem(columns, []), numbers(plan), pins=pins)
        assert sizes.of(Row("r", terms, lower, upper)) == expected, (lower, upper, plan)


def test_packed_sums():
    text = mps("ROWS|N c|L a|L b|L q|COLUMNS|x a 1.5 b -2|x q 1|y a -3 b 0.25|QCMATRIX q|x x 1")
    for x in (mpq(2, 3), mpq(0), mpq(1, 3**60), mpq(1, 10**401)):
        rows, found = problem_of(text).rows, sums.RowSums([x, mpq(4, 5)], NEVER)
        assert found.of(rows[0]) == (3 * x / 2 - mpq(12, 5), 3 * x / 2)
        assert found.of(rows[1]) == (mpq(1, 5) - 2 * x, mpq(1, 5))
        assert found.magnitude(rows[1]) == mpq(1, 5) + 2 * x
        assert found.of(Row("unpacked", {1: mpq(5)})) == (4, 4)
        assert found.of(rows[2]) == (x + x * x, x + x * x)


def test_last_digits():
    for value, half in [("0.123", "0.0005"), ("0.125", "0.0005"), ("-1.02", "0.005")]:
        assert digits.last_digit(*exact(value), 3) == exact(half)[0]
    for value in exact("0.099", "9.9", "1234", "1234/7"):
        assert digits.last_digit(value, 3) == 0
    row = Row("r", {0: mpq(-5, 4), 1: mpq(7)}, None, mpq(25, 2), {(0, 2): mpq(9, 8)})
    halves = mpq(1, 20) + 2 * mpq(1, 200) + 6 * mpq(1, 2000)
    binary = (mpq(25, 2) + 2 * mpq(5, 4) + 6 * mpq(9, 8)) / 2**53
    assert digits.data_reach(row, numbers("-2 5 3"), 3) == halves + binary


def test_where_long_numbers_are_found():
    for number, expected in [("1.000000001", [1]), ("1.00000001", [])]:
        for row in (f"{number} x >= 0", f"x <= {number}", f"[ {number} x * y ] <= 1"):
            assert list(digits.long_rows(model(f"a: x >= 0\n b: {row}"))) == expected
        packed = problem_of(mps(f"ROWS|N c|L a|L b|COLUMNS|x a 1 b {number}"))
        assert list(digits.long_rows(packed)) == expected
        assert digits.is_rounded(packed) == bool(expected)
        assert digits.is_rounded(model("a: x >= 0", f"Bounds\n x <= {number}")) == bool(expected)


ROUNDED = "long: 1.000000001 z >= 0\n a: x >= 10\n b: y <= 0"


def test_the_widening_that_a_point_needs():
    problem = model(ROUNDED)
    found = widening.needed(problem, numbers("9.99999999 1e-10"))
    assert found[1:] == ({1: mpq(1, 10**8), 2: mpq(1, 10**10)}, mpq(1, 10**9), 1)
    assert widening.needed(problem, numbers("10"))[1:] == ({}, 0, 0)
    assert widening.needed(problem, numbers("9.999999989")) is None
    assert widening.needed(problem, numbers("10 -1e-12")) is None
    assert widening.needed(model("a: x >= 10"), numbers("9.99999999")) is None


def test_a_sum_of_whole_terms_may_lose_four_last_digits():
    share = "1.00000000000001"
    problem = model(f"a: {share} y + x <= 1000000000.00001", WHOLE)
    most = 4 * digits.data_reach(problem.rows[0], numbers("0 1e9"), digits.FULL)
    assert widening.needed(problem, [most, mpq(10**9), mpq(0)]).amounts == {0: most}
    assert widening.needed(problem, [most + mpq(1, 10**20), mpq(10**9), mpq(0)]) is None
    for amount, holds in [(2 * most, True), (mpq(21, 10) * most, False)]:
        found = widening.confirmed(problem, {0: amount}, numbers("0 1e9"))
        assert (found is not None) == holds


def test_the_widening_that_may_be_stated():
    for rows, plan, amounts, holds in [
        (ROUNDED, "9.999999999", "0 2e-9", True),
        (ROUNDED, "9.999999999", "0 1.9e-9", False),
        (ROUNDED, "9.999999999", "0 2e-8", True),
        (ROUNDED, "9.999999999", "0 2.1e-8", False),
        (ROUNDED, "10", "0 -1e-9", False),
        (ROUNDED, "9", "0 1e-9", False),
        (ROUNDED.replace("1.000000001", ""), "10", "0 1e-9", False),
    ]:
        found = widening.confirmed(model(rows), dict(enumerate(numbers(amounts))), numbers(plan))
        assert (found is not None) == holds, (plan, amounts)


def test_a_widened_problem_keeps_all_else():
    text = lp("a: x + y = 4\n b: x <= 2\n c: y >= 1", ONLY_ONE, "x + [ 2 y ^ 2 ] / 2")
    packed = mps("ROWS|N o|E a|L b|G c|COLUMNS|x a 1 b 1|y a 1 c 1|RHS|s a 4 b 2|s c 1")
    for problem in map(problem_of, (text, packed)):
        wide = widening.widened(problem, dict(enumerate(numbers("1 2 3"))))
        rows = [(row.lower, row.terms, row.upper) for row in wide.rows]
        assert rows == [(3, {0: 1, 1: 1}, 5), (None, {0: 1}, 4), (-2, {1: 1}, None)]
        assert (wide.products, wide.sos) == (problem.products, problem.sos)
        assert problem.rows[0].upper == 4


def test_a_deadline_and_a_point_of_another_length():
    for problem in (Problem([Column("x")], []), Problem([], [Row("r", {})])):
        with pytest.raises(TimeLimit):
            point.is_feasible(problem, [mpq(0)] * len(problem.columns), Deadline(0))
    with pytest.raises(ValueError, match="one value for each"):
        point.is_feasible(Problem([], []), [mpq(0)])


def test_only_a_value_at_its_upper_bound_is_a_switch():
    problem = problem_of(lp("r: x + y + z >= 0", "Bounds\n x <= 1\n y <= 2\n 1 <= z <= 2"))
    assert whole.constant_part(problem, exact(1, 1, 1)) == [1, 0, 0]
