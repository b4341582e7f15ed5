"""Conflicts are infeasible and irreducible, and mends work and are smallest."""

import json
import random
from fractions import Fraction

import pytest
from gmpy2 import mpq

import referee
from referee.judge.linear.explain.members import Member, Side
from referee.judge.linear.explain.needs import is_circuit
from referee.limits import NEVER
from referee.linear.problem import Column, Problem, Row, Sos
from tests.explain.support import explained, highs_value, is_feasible, named, part, random_problem
from tests.linear.support import lp, problem_of
from tests.support import referee_command

ORDERS = """Maximize
 profit: 3 doors + 5 windows + 2 frames
Subject To
 plant: 3 doors + 2 windows <= 30
 door_orders: doors >= 7
 window_orders: windows >= 8
 store: frames + doors <= 100
End
"""


def only(problem, members):
    twin = problem.copy()
    for item in (*twin.columns, *twin.rows):
        item.lower = item.upper = None
    for member in members:
        item, limit = named(twin, member["name"]), mpq(member["limit"])
        item.lower = limit if member["relation"] != "<=" else item.lower
        item.upper = limit if member["relation"] != ">=" else item.upper
    return twin


def mended(problem, moves):
    twin = problem.copy()
    for move in moves:
        item, old, new = named(twin, move["name"]), mpq(move["from"]), mpq(move["to"])
        if item.lower == item.upper:
            item.lower = item.upper = new
        elif new > old:
            item.upper = new
        else:
            item.lower = new
    return twin


def least_total(problem):
    """The elastic problem, written the textbook way."""
    twin = problem.copy()
    twin.maximize = False
    for j, column in enumerate(list(twin.columns)):
        column.cost = mpq(0)
        twin.rows.append(Row("", {j: mpq(1)}, column.lower or None, column.upper or None))
        column.lower, column.upper = (s if s == 0 else None for s in (column.lower, column.upper))
    for row in twin.rows:
        for sign in (1, -1):
            row.terms[twin.add_column(Column("", cost=mpq(1)))] = mpq(sign)
    return highs_value(twin)


@pytest.mark.parametrize("as_large", [False, True])
@pytest.mark.parametrize("integers", [False, True])
def test_random_conflicts_and_mends(integers, as_large, monkeypatch):
    for module in ("choice", "conflict", "mend") * as_large:
        monkeypatch.setattr(f"referee.judge.linear.explain.{module}.MANY_ROWS", 0)
    problems = [random_problem(seed, integers) for seed in range(70)]
    problems = [problem for problem in problems if not is_feasible(problem)]
    assert len(problems) > 25
    for problem in problems:
        explanation = referee.explain(problem, time_limit=120)
        assert (explanation.status, explanation.complete) == ("infeasible", True)
        members = part(explanation, "conflict")["table"]
        assert not is_feasible(only(problem, members))
        for member in members:
            assert is_feasible(only(problem, [m for m in members if m is not member]))
            if member["ends_at"] is not None:
                ended = [{**m, "limit": m["ends_at"]} if m is member else m for m in members]
                assert is_feasible(only(problem, ended))
        mend = part(explanation, "mend")
        assert is_feasible(mended(problem, mend["table"]))
        assert float(Fraction(mend["total"])) == pytest.approx(least_total(problem), abs=1e-5)


def test_only_the_conflict_is_printed():
    text = str(explained(ORDERS))
    assert "3 doors + 2 windows" in text
    assert "store" not in text and "frames" not in text
    assert "store" not in str(referee.solve(problem_of(ORDERS)))


@pytest.mark.parametrize(
    ("move", "said"),
    [
        ((), "lower door_orders from 7 to 14/3"),
        ("plant", "raise plant from 30 to 37"),
        (["w*_orders"], "lower window_orders from 8 to 4.5"),
        ("store", "no change of the limits that may move mends it"),
    ],
)
def test_the_rows_that_may_move(move, said):
    explanation = explained(ORDERS, move=move)
    assert said in str(explanation)
    assert explanation.complete


def test_a_mend_covers_every_conflict():
    explanation = explained(lp("a: x >= 5\n b: 2 x <= 6\n c: y >= 9\n d: 2 y <= 2"))
    assert len(explanation.records("conflict")) == 2
    assert [(m["name"], m["to"]) for m in explanation.records("mend")] == [("c", 1), ("a", 3)]
    assert "outside this conflict" in str(explanation)


def test_an_integer_conflict_blames_no_bystander():
    rows = "even: 2 x - 2 y = 1\n wide: x + y + z <= 50\n other: z - x >= 1"
    problem = problem_of(lp(rows, "General\n x y z"))
    assert [m["name"] for m in referee.explain(problem).records("conflict")] == ["even"]
    assert referee.solve(problem).conflict == ("even",)


def test_a_conflict_with_a_spare_member_is_no_circuit():
    problem = problem_of(lp("a: x >= 2\n b: x <= 1\n c: x >= 3"))
    a, b, c = Member(2, Side.LOWER), Member(3, Side.UPPER), Member(4, Side.LOWER)
    assert is_circuit(problem, {a: mpq(1), b: mpq(-1)}, NEVER)
    assert not is_circuit(problem, {a: mpq(1), b: mpq(-2), c: mpq(1)}, NEVER)
    assert not is_circuit(problem, {a: mpq(1), b: mpq(-2)}, NEVER)
    assert not is_circuit(problem, {a: mpq(-1), c: mpq(1)}, NEVER)
    assert not is_circuit(problem, {Member(0, Side.LOWER): mpq(1), b: mpq(-1)}, NEVER)


def haystack(height, integers):
    """Rows that hold at a planted point, with a conflict of five scattered among them."""
    rng = random.Random(height)
    width = height // 2
    point = [rng.randint(0, 1) for _ in range(width)]
    columns = [
        Column(f"x{j}", upper=mpq(1), cost=mpq(j % 7), integer=integers) for j in range(width)
    ]
    rows = []
    for i in range(height - 5):
        terms = {(i // 2 + k) % width: mpq(rng.randint(1, 9)) for k in rng.sample(range(40), 4)}
        rows.append(Row(f"r{i}", terms, upper=sum(a * point[j] for j, a in terms.items()) + 9))
    ring = rng.sample(range(width), 5)
    for k in range(5):
        # An odd ring of "exactly one" has only halves; a ring of "less than" has no point.
        terms = {ring[k]: mpq(1), ring[k - 1]: mpq(1 if integers else -1)}
        side = mpq(1) if integers else mpq(1, 100)
        rows.insert(rng.randrange(len(rows)), Row(f"ring{k}", terms, side, side))
    return Problem(columns, rows)


@pytest.mark.parametrize("integers", [False, True])
def test_a_planted_conflict_is_found(integers):
    explanation = referee.explain(haystack(1000, integers), time_limit=120)
    names = sorted(member["name"] for member in explanation.records("conflict"))
    assert names == [f"ring{k}" for k in range(5)]
    assert explanation.complete


@pytest.mark.parametrize("kind", ["set", "indicator"])
def test_a_planted_conflict_of_conditions(kind):
    problem = haystack(300, False)
    problem.rows = [row for row in problem.rows if not row.name.startswith("ring")]
    a, b = (problem.add_column(Column(name, upper=mpq(9))) for name in "ab")
    problem.rows += [Row("low_a", {a: mpq(1)}, mpq(2)), Row("low_b", {b: mpq(1)}, mpq(3))]
    if kind == "set":
        problem.sos.append(Sos("one", 1, {a: mpq(1), b: mpq(2)}))
    else:
        z = problem.add_column(Column("z", upper=mpq(1), integer=True))
        problem.rows += [
            Row(f"one{k}", {j: mpq(1)}, None, mpq(0), indicator=(z, k))
            for k, j in enumerate((a, b))
        ]
    explanation = referee.explain(problem, move="low*", time_limit=120)
    assert {row["name"][:3] for row in explanation.records("conflict")} == {"low", "one"}
    assert [(row["name"], row["to"]) for row in explanation.records("mend")] == [("low_a", 0)]
    assert explanation.complete


@pytest.mark.parametrize("size", [10**7, 10**18, 10**400], ids=["large", "huge", "no float"])
def test_large_numbers_in_a_large_model(size):
    problem = haystack(200, False)
    problem.rows = [row for row in problem.rows if not row.name.startswith("ring")]
    problem.rows.append(Row("far", {0: mpq(size)}, mpq(2 * size)))
    explanation = referee.explain(problem, move="far", time_limit=120)
    assert [row["to"] for row in part(explanation, "mend")["table"]] == [str(size)]


def test_a_name_moves_its_family_but_not_the_signs():
    text = lp("cap(1): x <= 3\n cap(2): y <= 9\n caps: x + 2 y <= 20\n need: x - y >= 5")
    assert [r["name"] for r in explained(text, move="cap").records("mend")] == ["cap(1)"]
    text = lp("need: x - 9 y >= 5", "Bounds\n x <= 3\n y <= 1")
    assert [r["name"] for r in explained(text, move=["x", "y"]).records("mend")] == ["x"]
    with pytest.raises(referee.RefereeError, match="as text"):
        explained(text, move=[1])


def test_a_link_row_moves_only_where_that_is_smaller():
    tied = explained(lp("link: x - y <= 0\n need: x >= 5", "Bounds\n y <= 3"))
    assert tied.records("mend")[0]["name"] != "link"
    mend = part(explained(lp("link: x - y <= 0\n need: 9 x >= 9\n cap: 4 y <= 2")), "mend")
    assert mend["table"][0]["name"] == "link"
    assert mend["notes"] == ["or, leaving the rows whose limit is 0: raise cap from 2 to 4"]


def test_integers_are_blamed_only_where_they_matter():
    for row, is_blamed in (("2 x + 2 y = 3", True), ("x + y <= -1", False)):
        assert ("whole" in str(explained(lp(row, "General\n x y")))) is is_blamed


def test_a_quadratic_row_does_not_hide_a_linear_conflict():
    explanation = explained(lp("a: x >= 5\n b: x <= 3\n ball: [ x ^ 2 + y ^ 2 ] <= 99"))
    assert [row["name"] for row in explanation.records("conflict")] == ["a", "b"]
    assert "to end this conflict" in part(explanation, "mend")["summary"]
    assert not explanation.complete


def test_a_broken_plan_for_rows_that_conflict_in_their_rounding():
    text = lp("a: x = 0.3333333333333333\n b: y = 0.6666666666666666\n c: x + y = 1")
    explanation = explained(text, {"x": 1, "y": 0})
    assert (explanation.status, explanation.complete) == ("broken-plan", True)
    assert float(Fraction(part(explanation, "nearest")["distance"])) == pytest.approx(4 / 3)
    assert "rounding" in explanation.warnings[0]


def test_the_command(tmp_path):
    path = tmp_path / "orders.lp"
    path.write_text(ORDERS)
    done = referee_command("explain", path, "--move", "plant", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["parts"]["mend"]["table"][0]["to"] == "37"
    assert referee_command("explain", path, "--time-limit", "0").returncode == 3
    done = referee_command("explain", path, "--move", "plnat")
    assert done.returncode == 2 and "plnat" in done.stderr
    script = tmp_path / "a.smt2"
    script.write_text("(check-sat)")
    assert referee_command("explain", script).returncode == 2
