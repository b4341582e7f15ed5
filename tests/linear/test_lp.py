"""The reader of the CPLEX LP format."""

import pytest
from gmpy2 import mpq

from tests.linear.support import BAKERY, limits, lp, meaning, problem_of, refusal


def read(*parts, **objective):
    return problem_of(lp(*parts, **objective))


@pytest.mark.parametrize(
    ("row", "terms", "sides"),
    [
        ("r: 2 x + 3 y <= 4", {0: 2, 1: 3}, (None, "4")),
        ("2x+3y<=4", {0: 2, 1: 3}, (None, "4")),
        ("r : 2 * x - - 3 y =< +4", {0: 2, 1: 3}, (None, "4")),
        ("r:\n+2 x\n+3 y\n< 4", {0: 2, 1: 3}, (None, "4")),
        ("1e2x - .5 y > -1E-1", {0: 100, 1: mpq(-1, 2)}, ("-1/10", None)),
        ("1/3 x = 2/7", {0: mpq(1, 3)}, ("2/7", "2/7")),
        ("x + 4 x >= 1", {0: 5}, ("1", None)),
        ("x + 3 <= 10", {0: 1}, (None, "7")),
        ("2 <= x + y <= 10", {0: 1, 1: 1}, ("2", "10")),
        ("10 >= x - 1 >= -2", {0: 1}, ("-1", "11")),
        ("x >= -inf", {0: 1}, (None, None)),
        ("x <= 1e30", {0: 1}, (None, None)),
        ("r: >= -1", {}, ("-1", None)),
        ("10: x <= 1", {0: 1}, (None, "1")),
        ("r: x \\ not + y\n <= 1", {0: 1}, (None, "1")),
    ],
)
def test_rows(row, terms, sides):
    (parsed,) = read(row).rows
    assert (parsed.terms, limits(parsed)) == (terms, sides)


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("x <= 4", ("0", "4")),
        ("x <= -4", ("0", "-4")),
        ("4 >= x", ("0", "4")),
        ("x >= -2", ("-2", None)),
        ("-2 <= x <= 4", ("-2", "4")),
        ("x = 3", ("3", "3")),
        ("x Free", (None, None)),
        ("-inf <= x <= +Infinity", (None, None)),
        ("-1e30 <= x <= 5", (None, "5")),
        ("x <= 3\n x <= 5", ("0", "5")),
    ],
)
def test_bounds(bound, expected):
    assert limits(read("", f"Bounds\n {bound}").columns[0]) == expected


@pytest.mark.parametrize(
    ("bound", "expected"),
    [("", ("0", "1")), ("-3 <= x <= 5", ("0", "1")), ("x = 0", ("0", "0")), ("x >= 1", ("1", "1"))],
)
def test_binary_intersects_other_bounds(bound, expected):
    column = read("", f"Bounds\n {bound}\nBinaries\n x").columns[0]
    assert (limits(column), column.integer) == (expected, True)


@pytest.mark.parametrize("heading", ["General", "GENERALS", "gen", "Integers", "int"])
def test_integer_headings(heading):
    assert [column.integer for column in read("", f"{heading}\n y").columns] == [False, True]


@pytest.mark.parametrize(
    "name", ["x[1,a-b]", "x(1,_'a')", "flow.in#2", "größe", "e1", "st", "max", "end", "free", "inf"]
)
def test_names(name):
    problem = read(f"r: 2 {name} >= 1", f"Bounds\n 1 <= {name} <= 2", objective=f"3 {name}")
    assert meaning(problem)["columns"] == {name: (1, 2, 3, False, False)}


def test_objective_constant_and_products():
    problem = read(objective="x + 7 + [ 2 x ^ 2 - 6 x * y ] / 2")
    assert (problem.constant, problem.products) == (7, {(0, 0): 1, (0, 1): -3})


def test_quadratic_row():
    assert read("x - [ x^2 + 3 y*x ] <= 1").rows[0].products == {(0, 0): -1, (0, 1): -3}


def test_indicator_set_and_semicontinuous_column():
    problem = read(
        "r: z = 1 -> x + y <= 3",
        "Bounds\n 2 <= x <= 5\nBinary\n z\nSemi-Continuous\n x\nSOS\n s: S2:: x:3 y:1\n z:2",
    )
    assert problem.rows[0].indicator == (2, 1)
    assert [column.semicontinuous for column in problem.columns] == [True, False, False]
    assert meaning(problem)["sets"] == [(2, ["y", "z", "x"])]


def test_unnamed_rows_get_names_of_their_own():
    assert [row.name for row in read("x <= 1\n c1: x <= 2\n x <= 3").rows] == ["c1_", "c1", "c3"]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("\n", " \\ a comment\n\n"),
        lambda text: text.replace("\n ", "\n"),
        lambda text: text.replace("\n", "\n   "),
        lambda text: text.replace("Subject To", "s.t.").replace("Maximize\n", "max"),
        lambda text: "\\* bakery *\\\n" + text.lower(),
        str.rstrip,
    ],
)
def test_respelling_changes_nothing(respell):
    assert meaning(problem_of(respell(BAKERY))) == meaning(problem_of(BAKERY))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lp("x + y"), ":6: expected <=, >= or ="),
        (lp("x y <= 1"), ":4: expected <=, >= or =, but found 'y'"),
        (lp("x <= y"), ":4: expected a number, but found 'y'"),
        (lp("x <= 2 y"), ":4: expected the row to end, but found 'y'"),
        (lp("x * y <= 1"), ":4: a quadratic term must stand between [ and ]"),
        (lp("1 <= x >= 2"), ":4: the two relations of a row must point the same way"),
        (lp("x \u2212 y <= 1"), ":4: '\u2212' is a typeset sign"),
        (lp(objective="[ x ^ 2 ]"), ":2: the objective's quadratic part must end with ] / 2"),
        (lp("", "General Constraints\n g: x = EXP ( y )"), ":6: the general constraint 'g' is of"),
        (lp("", "Scenario one\n x <= 1"), ":5: the section 'Scenario' cannot be read"),
        (lp() + "x <= 1\n", ":7: the problem goes on after End"),
    ],
)
def test_refusals_name_the_line(text, message):
    assert message in refusal(problem_of, text)


def test_every_truncation_is_refused():
    for end in range(len(BAKERY.rstrip())):
        assert refusal(problem_of, BAKERY[:end]).startswith("problem:")
