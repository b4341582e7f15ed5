"""The pieces of the certificate checker, each on both sides of its edge."""

import pytest
from gmpy2 import mpq

from referee.limits import NEVER
from referee.linear.flat import flatten
from referee.linear.problem import Column, Problem, Row, Sos
from referee.linear.vipr import convexity, rules, sums
from referee.linear.vipr.checker import check_certificate, is_vipr
from referee.linear.vipr.conditions import conditions_of
from referee.linear.vipr.duals import least_cost
from referee.linear.vipr.rounding import holds_back, stated_raises, stated_widening
from referee.linear.vipr.rules import EQUAL, GREATER, LESS, Constraint, InvalidCertificate
from referee.linear.vipr.statement import Statement, match, statement_of
from referee.linear.vipr.words import Words
from referee.source import Source
from referee.verdict import Undecided
from tests.linear.support import exact, lp, problem_of

SENSES = {">=": GREATER, "=": EQUAL, "<=": LESS}


def terms(*coefficients):
    return {j: value for j, value in enumerate(exact(*coefficients)) if value}


def side(text):
    """Such as "2 0 1 <= 5"."""
    *coefficients, sense, rhs = text.split()
    return Constraint(terms(*coefficients), SENSES[sense], *exact(rhs))


def contents(constraints):
    return [(each.terms, each.sense, each.rhs) for each in constraints]


def sides(*texts):
    return contents(map(side, texts))


def facts(text, problem=None):
    """None if it is invalid."""
    try:
        return check_certificate(Source("certificate", text), problem and problem_of(problem))
    except InvalidCertificate:
        return None


def test_multipliers_bound_an_lp():
    text = lp("a: x + 2 y >= 4\n b: x - y <= 1", "Bounds\n 1 <= x <= 9\n y >= 2", "3 x + 5 y")
    flat = flatten(problem_of(text), NEVER)
    for duals, expected in [
        ({}, 13),
        ({0: 2}, 11),
        ({0: 2, 1: -1}, 9),
        ({0: 1, 1: 1}, None),
        ({0: -1}, None),
        ({0: 3}, None),
        ({-2: 1}, None),
    ]:
        assert least_cost(flat, {i: mpq(a) for i, a in duals.items()}, NEVER) == expected, duals
    boxed = flatten(problem_of(lp("a: x + y >= 4", "Bounds\n x <= 9\n y <= 7")), NEVER)
    assert least_cost(boxed, {0: mpq(3)}, NEVER) == 12 - 2 * 9 - 2 * 7


def test_sums():
    products = {(0, 0): mpq(2), (0, 1): mpq(3), (1, 2): mpq(5)}
    assert sums.form_at(products, exact(2, 3, 7)) == 8 + 18 + 105
    assert sums.slopes_at(products, exact(2, 3, 7)) == {0: 17, 1: 41, 2: 15}
    assert sums.slopes_at(products, exact(5, 0, -3)) == {0: 20}
    total = terms(2, 1)
    sums.add_multiple(total, mpq(2), terms(-1, 3, 4))
    assert total == {1: 7, 2: 8}
    for denominators in [(3**200, 3**199, 2), (3**200, *(2**300 + k for k in range(30)))]:
        values = [mpq(5, denominator) for denominator in denominators]
        scaled, scale = sums.without_long_denominators(values)
        assert scale > 0 and scaled == [scale * value for value in values]


def test_rules():
    assert contents(rules.sides(terms(1), *exact(2, 2))) == sides("1 = 2")
    rounded = [rules.rnd(side(f"1 {sense} 2.5"), {0}) for sense in SENSES]
    assert contents(rounded) == sides("1 >= 3", "1 = 2.5", "1 <= 2")
    cuts = [rules.sol(terms(1), up, mpq(5), whole) for up in (True, False) for whole in ({0}, {1})]
    assert contents(cuts) == sides("1 >= 6", "1 >= 5", "1 <= 4", "1 <= 5")
    premises = [side("1 >= 2"), side("1 <= 9"), side("0 1 = 3"), side("0 1 <= 1")]
    for number, premise in enumerate(premises):
        premise.assumptions = frozenset([number])
    combined = rules.lin(premises, exact(2, 0, 5, -1))
    assert (contents([combined]), combined.assumptions) == (sides("2 4 >= 18"), {0, 2, 3})
    for one, other, follows in [
        ("1 = 2", "1 >= 2", True),
        ("1 = 2", "1 = 3", False),
        ("1 >= 2", "1 = 2", False),
        ("1 >= 2", "1 <= 2", False),
        ("0 >= 0", "1 >= 2", False),
        ("0 = 1", "1 >= 2", True),
    ]:
        assert side(one).dominates(side(other)) == follows, (one, other)
    keeps = [side(f"1 {sense} 5").keeps(exact(step)) for sense in SENSES for step in (1, -1)]
    assert keeps == [True, False, False, False, False, True]


def test_the_conditions_of_a_problem():
    columns = [
        Column("x", mpq(2), mpq(5), semicontinuous=True),
        Column("y", mpq(-5), mpq(-2), semicontinuous=True),
        Column("b", upper=mpq(1), integer=True),
    ]
    rows = [Row("r", {0: mpq(2), 1: mpq(0)}, None, mpq(6), indicator=(2, on)) for on in (1, 0)]
    problem = Problem(columns, rows)
    problem.sos = [Sos("s", 2, {0: 1, 1: 2, 2: 3})]
    statement = statement_of(problem)
    bounds = sides("1 >= 0", "1 <= 5", "0 1 >= -5", "0 1 <= 0", "0 0 1 >= 0", "0 0 1 <= 1")
    assert contents(statement.constraints) == bounds
    semi, _, on, off, pair = statement.conditions
    assert [each.owner for each in statement.conditions] == [0, 1, 3, 4, -1]
    for condition, place, first, second in [
        (semi, 0, ["1 = 0"], ["1 >= 2", "1 <= 5"]),
        (on, 0, ["0 0 1 <= 0"], ["0 0 1 >= 1", "2 <= 6"]),
        (off, 0, ["0 0 1 >= 1"], ["0 0 1 <= 0", "2 <= 6"]),
        (pair, 1, ["1 = 0"], ["0 0 1 = 0"]),
    ]:
        assert list(map(contents, condition.cases(place))) == [sides(*first), sides(*second)]
    for condition, start, ray, admitted in [
        (pair, "0 1 1", "0 1 0", True),
        (pair, "1 1 0", "0 0 0", True),
        (pair, "1 1 1", "0 0 0", False),
        (pair, "1 0 0", "0 0 1", False),
        (pair, "0 0 0", "0 0 0", True),
        (on, "3 0 1", "-1 0 0", True),
        (on, "3 0 1", "1 0 0", False),
        (on, "4 0 1", "0 0 0", False),
    ]:
        assert condition.admits(exact(*start.split()), exact(*ray.split())) == admitted, start


def test_a_semi_continuous_column_may_lack_a_bound():
    columns = [Column("x", mpq(2), None), Column("y", None, mpq(-2))]
    for column in columns:
        column.semicontinuous = True
    assert contents(statement_of(Problem(columns, [])).constraints) == sides("1 >= 0", "0 1 <= 0")


def test_an_indicator_must_be_binary():
    for limits in [(0, 1, False), (-1, 1, True), (0, 2, True), (None, 1, True), (0, None, True)]:
        column = Column("b", *limits[:2], integer=limits[2])
        with pytest.raises(Undecided, match="not binary"):
            conditions_of(Problem([column], [Row("r", {}, indicator=(0, 1))]))


def quadratic(products, *bounds, maximize=False):
    statement = Statement(["x", "y"], set(), maximize, {})
    statement.products = {pair: mpq(value) for pair, value in products.items()}
    statement.constraints = list(map(side, bounds))
    return statement


def test_tangents():
    for sign, sense in [(1, ">="), (-1, "<=")]:
        products = {(0, 0): 2 * sign, (0, 1): 6 * sign, (1, 1): 9 * sign}
        statement = quadratic(products, "2 >= -2", "-2 >= -8", maximize=sign < 0)
        tangents = convexity.Tangents(statement, [(mpq(2), terms(0, 1))], NEVER)
        assert tangents.shortfalls == {0: 1}
        for x, slopes, limit in [(1, (-16, -42), -50 - 9), (3, (-24, -54), -90 - 16)]:
            plane = f"{sign * slopes[0]} {sign * slopes[1]} 1 {sense} {sign * limit}"
            assert contents([tangents.at(exact(x, 2))]) == sides(plane)
        bent = f"{-16 * sign} {-26 * sign} 1 0 {-4 * sign} {sense} {-43 * sign}"
        assert contents([tangents.bent(exact(1, 2), terms(0, 4))]) == sides(bent)
        for weights in (terms(0, "4.1"), terms(0, -1), terms(1), {1: mpq(0)}):
            with pytest.raises(InvalidCertificate, match="no such weight"):
                tangents.bent(exact(1, 2), weights)
    with pytest.raises(InvalidCertificate, match="not positive"):
        convexity.Tangents(quadratic({(0, 0): 2}), [(mpq(0), terms(1))], NEVER)
    concave = convexity.Tangents(quadratic({(0, 0): -2}, "1 >= 0", "1 <= 3"), [], NEVER)
    assert contents([concave.at(exact(0, 0))]) == sides("0 0 1 >= -18")
    assert contents([convexity.square_tangent(2, 1, mpq(3))]) == sides("0 -6 0 0 1 >= -9")
    assert convexity.box_of(quadratic({}, "2 = 6", "0 -1 <= 2", "1 1 <= 0")) == (
        {0: 3, 1: -2},
        {0: 3},
    )


def test_dense_squares_are_multiplied_out_as_sparse_ones_are():
    size = 42
    whole = [(mpq(2, 3), terms(*range(size))), (mpq(1, 5), terms(3, *[2] * (size - 1)))]
    squares = [(mpq(3), terms(*["1/2"] * size)), *whole, (mpq(7), terms(2, 3))]
    products = {
        (i, j): (1 + (i != j)) * sum(w * t.get(i, 0) * t.get(j, 0) for w, t in squares)
        for j in range(size)
        for i in range(j + 1)
    }
    products[5, 5] -= 1
    statement = quadratic(products, "0 0 0 0 0 1 = 0")
    assert convexity.Tangents(statement, squares, NEVER).shortfalls == {5: 1}


def test_only_a_square_is_raised_and_only_towards_convexity():
    for maximize, sign in [(False, 1), (True, -1)]:
        long = {(1, 1): mpq(10**9 + 1, 10**9)}
        own = quadratic({(0, 0): 10**9, (0, 1): 10**9} | long, maximize=maximize)
        for change, raised in [(1, {0: 1}), (2, {}), (0, {}), (-1, {})]:
            stated = quadratic(dict.fromkeys(own.products, 10**9 + sign * change) | long)
            assert stated_raises(stated, own) == raised


def test_when_a_raise_holds_the_point_back():
    stated = quadratic({(0, 0): -2})
    assert not holds_back({0: mpq(1)}, stated, exact(3, 0))
    stated.objective = terms(-3)
    amounts = exact("3e-6", "3.1e-6")
    assert [holds_back({0: a}, stated, exact(3, 0)) for a in amounts] == [False, True]


def test_which_statements_are_the_same():
    def statement(names, objective, *constraints, maximize=False):
        made = Statement(names.split(), set(), maximize, terms(*objective))
        made.constraints = list(map(side, constraints))
        return made

    ours = statement("x y", (2, 4), "2 4 = 6", "1 >= 1")
    for stated, scale in [
        (statement("t_y t_x", (2, 1), "2 1 <= 3", "-2 -1 <= -3", "0 2 >= 2", "0 >= 0"), 2),
        (statement("x y", (-1, -2), "0 <= 1", "1 2 = 3", "1 >= 0", "1 >= 1", maximize=True), -2),
        (statement("x y", (-1, -2), "2 4 = 6", "1 >= 1"), None),
        (statement("x y", (2, 4), "2 4 = 6", "1 <= 1"), None),
        (statement("x y", (2, 4), "2 4 = 6", "2 >= 1"), None),
        (statement("x y", (2, 4), "2 4 = 6", "1 >= 1", "0 >= 1"), None),
        (statement("x y", (2, 4), "2 4 >= 6", "1 >= 1"), None),
        (statement("y x", (4, 2), "2 4 = 6", "1 >= 1"), None),
        (statement("x x", (2, 4), "2 4 = 6", "1 >= 1"), None),
        (statement("t_x y", (2, 4), "2 4 = 6", "1 >= 1"), None),
    ]:
        if scale is None:
            with pytest.raises(InvalidCertificate, match="another problem"):
                match(stated, ours)
        else:
            assert match(stated, ours).scale == scale
    empty = [statement("x", (), maximize=maximize) for maximize in (False, True)]
    assert [match(each, empty[0]).scale for each in empty] == [1, -1]


def test_products_are_matched_in_the_same_order_and_scale():
    ours = quadratic({(0, 0): 1})
    swapped, scaled = quadratic({(0, 0): 1}), quadratic({(0, 0): 1}, maximize=True)
    swapped.names = ["y", "x"]
    for stated in (swapped, scaled):
        with pytest.raises(InvalidCertificate, match="another problem"):
            match(stated, ours)


def test_only_the_bound_of_an_integer_is_rounded():
    for integers, row, stated, same in [
        ("1 0", "x >= 0.5", "G 1 1 0 1", True),
        ("0", "x >= 0.5", "G 1 1 0 1", False),
        ("1 0", "x + y >= 0.5", "G 1 2 0 1 1 1", False),
    ]:
        problem = lp(f"r: {row}", "Bounds\n x free\n y free" + "\nGeneral\n x" * (integers != "0"))
        text = f"VER 1.0 VAR 2 x y INT {integers} OBJ min 2 0 1 1 1 CON 1 0 r {stated}"
        assert bool(facts(f"{text} RTP range -inf inf SOL 0 DER 0", problem)) == same


MOST = """VER 1.0 VAR 1 x INT 0 OBJ max 1 0 1 CON 2 0 a L 8 1 0 2 b L 9 1 0 1
RTP range 3 5 SOL 3 s 1 0 1 t 1 0 3 u 1 0 2 DER 1 d L 4 OBJ { lin 1 0 1/2 } -1 global"""


def test_a_maximum_comes_back_in_the_units_of_the_problem():
    problem = lp("a: 2 x <= 8\n b: x <= 9", "Bounds\n x free", "- 3 x + 7")
    found = facts(MOST, problem)
    assert (found.maximize, found.value, found.bound, found.point) == (False, -2, -8, [3])
    assert (found.premises, found.multipliers) == ([1], [(1, mpq(-3, 2))])
    assert (found.infeasible, found.ray, found.raised, found.conditions) == (False, None, {}, [])
    for old, new in [("3 5", "3.1 5"), ("3 5", "3 3.9"), ("L 4 OBJ", "L 6 OBJ"), ("0 3", "0 5")]:
        assert facts(MOST.replace(old, new)) is None, new


def test_infeasibility_needs_an_absurd_step():
    text = "VER 1.0 VAR 1 x INT 0 OBJ min 0 CON 2 0 a G {} 1 0 1 b L 0 1 0 1 RTP infeas SOL 0 DER "
    found = facts(text.format(1) + "1 d G 1 0 { lin 2 0 1 1 -1 } -1")
    assert (found.infeasible, found.bound) == (True, None)
    assert facts(text.format(0) + "1 d G 0 0 { lin 2 0 1 1 -1 } -1") is None
    assert facts(text.format(1) + "0") is None


def test_a_ray_with_products():
    text = (
        "VER referee-1 VAR 2 x y INT 0 OBJ min 1 0 {} CON 0 0 QUAD 1 {} COND 0 SQUARES 0 "
        "RTP range -inf inf SOL 2 s 2 0 1 1 2 referee-ray-1 2 0 2 1 2 DER 0"
    )
    for cost, product, value in [
        (1, "0 1 -1", -1),
        (2, "0 1 -1", None),
        (-1, "0 1 1", None),
        (9, "0 0 -1", 8),
        (-9, "0 0 1", None),
    ]:
        found = facts(text.format(cost, product))
        assert (found and found.value) == value, (cost, product)
    assert facts(text.format(1, "0 1 -1").replace("SOL 2", "SOL 3").replace("DER", "t 0 DER")).ray


def test_a_plain_certificate_has_none_of_our_rules():
    start = "VER 1.0 VAR 1 x INT 0 OBJ min 0 CON 0 0 RTP range -inf inf SOL 0 DER 1 d G 0 0"
    for rule in ("or 0 0", "sqr 0 0", "tan 0"):
        with pytest.raises(InvalidCertificate, match="no rule"):
            check_certificate(Source("certificate", f"{start} {{ {rule} }} -1"))


def test_words_may_be_laid_out_in_any_way():
    words = MOST.removesuffix(" global").split()
    for width in (1, 2, 3, 5):
        lines = [" ".join(words[k : k + width]) for k in range(0, len(words), width)]
        assert facts("\n\n".join(lines)).bound == 5
    assert facts(MOST.replace("RTP", "% a remark\nRTP").replace("1/2", "5e-1")).bound == 5
    for old, new in [("8 1 0 2", "8 2 0 1 0 2"), ("lin 1 0", "lin 1 -0"), ("1/2", "1/0")]:
        assert facts(MOST.replace(old, new)) is None, new
    assert all(facts(" ".join(words[:end])) is None for end in range(1, len(words)))


def test_words_across_lines(monkeypatch):
    monkeypatch.setattr("referee.linear.vipr.words._REMEMBERED_NUMBERS", 2)
    words = Words(Source("certificate", "a % remark\nb c\nd\n\ne f\n0 0 1 5 2 7"))
    assert [words.word(), words.word(), words.line] == ["a", "b", 2]
    assert [words.take(3), words.word(), words.line] == [["c", "d", "e"], "f", 5]
    assert words.terms(3, 3) == {1: 5, 2: 7}
    words = Words(Source("certificate", "a b c d"))
    assert [words.take(1), words.take(1), words.word()] == [["a"], ["b"], "c"]


def test_a_comment_is_told_from_a_name():
    start = "VER 1.0 VAR 2 x y INT 0 OBJ min 1 0 1 CON 1 0\n% see 1\n% G\n%c G 2\n1 0 1\n"
    text = start + "RTP range -inf inf SOL 1\n%s 2 0 2 1 3\nDER 0"
    assert facts(text).point == [2, 3]
    assert [is_vipr(Source("file", each)) for each in (text, "sat")] == [True, False]


def test_each_kind_of_row_may_be_stated_wider():
    problem = lp("a: x = 0.3333333333333334\n b: 3 x <= 1", "Bounds\n x free", "x")
    third, more = exact("0.3333333333333334")[0], mpq(1, 10**12)
    rows = f"a G {third - more} 1 0 1 a L {third + more} 1 0 1 b L {1 + more} 1 0 3"
    text = f"VER 1.0 VAR 1 x INT 0 OBJ min 1 0 1 CON 3 0 {rows} RTP range -inf inf SOL 1 s 1 0 1/3"
    found = facts(f"{text} DER 0", problem)
    assert (found.widening.amounts, found.value) == ({0: third - mpq(1, 3)}, mpq(1, 3))
    assert facts(f"{text} DER 0".replace(str(third - more), "0"), problem) is None
    assert facts(f"{text} DER 0".replace("VAR 1 x", "VAR 1 t_x"), problem) is None
    # Only the first solution is checked against the problem itself.
    two = text.replace("SOL 1", "SOL 2") + f" t 1 0 {third - more} DER 0"
    assert facts(two, problem).value == mpq(1, 3)


def test_an_indicator_row_may_be_stated_a_little_wider():
    rows = "a: b = 1 -> x >= 0.3333333333333334\n r: 3 x <= 1"
    problem = lp(rows, "Bounds\n x free\nBinary\n b", "x")
    text = (
        "VER referee-1 VAR 2 x b INT 1 1 OBJ min 1 0 1 CON 3 2 l G 0 1 1 1 u L 1 1 1 1 r L 1 1 0 3 "
        "QUAD 0 COND {} SQUARES 0 RTP range -inf inf SOL 1 s 2 0 1/3 1 1 DER 0"
    )
    either = "1 either 1 L 0 1 1 1 "
    assert facts(text.format(either + "2 G 1 1 1 1 G 0.333333333333 1 0 1"), problem).widening
    for other in (either + "2 G 1 1 1 1 G 0.33 1 0 1", either + "1 G 1 1 1 1", "0"):
        assert facts(text.format(other), problem) is None, other


def test_a_row_that_is_stated_as_it_is_needs_no_widening():
    problem = problem_of(lp("a: b = 1 -> x >= 0.3333333333333334", "Binary\n b", "x"))
    own = statement_of(problem)
    assert stated_widening(own, own, problem, exact(1, 1)) == ({}, None)


def test_a_raised_square_gives_the_value_and_the_bound_of_the_problem_itself():
    problem = lp("r: x >= 1", "Bounds\n x free", "[ 1.9999999998 x ^ 2 ] / 2")
    text = (
        "VER referee-1 VAR 1 x INT 0 OBJ min 0 CON 1 0 r G 1 1 0 1 QUAD 1 0 0 1 COND 0 SQUARES 0 "
        "RTP range 1 1 SOL 1 s 1 0 1 DER 2 t G -1 2 0 -2 1 1 { tan 1 0 1 } -1 "
        "d G 1 OBJ { lin 2 1 1 0 2 } -1"
    )
    found = facts(text, problem)
    assert [found.value, found.bound] == exact("0.9999999999", "0.9999999999")
