"""The MPS reader, section by section."""

import random

import pytest
from gmpy2 import mpq

from referee.limits import NEVER
from referee.linear.packed import PackedMatrix
from tests.linear.support import exact, limits, meaning, mps, problem_of, refusal

START = "NAME t | ROWS | N obj | L r | COLUMNS"
ONE_COLUMN = f"{START} | x obj 1 r 2"
MARKED = f"{START} | m 'MARKER' 'INTORG' | x obj 1 r 2 | m 'MARKER' 'INTEND'"
TWO_COLUMNS = f"{ONE_COLUMN} | y r 1"


def read(text):
    return problem_of(mps(text))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", "1/10"),
        ("-.5", "-1/2"),
        ("+7.", "7"),
        ("9.000000000000e-01", "9/10"),
        ("1E+3", "1000"),
        ("1.5D1", "15"),
        ("1/3", "1/3"),
        ("1e-70", f"1/{10**70}"),
        ("0.90000000000000002", "45000000000000001/50000000000000000"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
    ],
)
def test_every_number_is_exact(text, value):
    problem = read(f"{START} | x obj {text} r {text}")
    assert problem.columns[0].cost == problem.rows[0].terms[0] == mpq(value)


@pytest.mark.parametrize(
    ("kind", "width", "expected"),
    [
        ("L", "3", ("7", "10")),
        ("L", "-3", ("7", "10")),
        ("G", "3", ("10", "13")),
        ("G", "-3", ("10", "13")),
        ("E", "3", ("10", "13")),
        ("E", "-3", ("7", "10")),
        ("E", "0", ("10", "10")),
        ("E", "1e30", ("10", None)),
    ],
)
def test_ranges(kind, width, expected):
    text = f"ROWS | N obj | {kind} r | COLUMNS | x r 1 | RHS | b r 10 | RANGES | w r {width}"
    assert limits(read(text).rows[0]) == expected


@pytest.mark.parametrize(
    ("cards", "expected", "integer"),
    [
        ("", ("0", None), False),
        ("LO b x -2", ("-2", None), False),
        ("UP b x 4", ("0", "4"), False),
        ("UP x 4", ("0", "4"), False),
        ("up b x 4", ("0", "4"), False),
        ("UP b x -4", ("0", "-4"), False),
        ("FX b x 2.5", ("5/2", "5/2"), False),
        ("FR b x", (None, None), False),
        ("FR x", (None, None), False),
        ("FR b x 0", (None, None), False),
        ("MI b x", (None, None), False),
        ("MI b x | UP b x 3", (None, "3"), False),
        ("PL b x", ("0", None), False),
        ("BV b x", ("0", "1"), True),
        ("LI b x 2", ("2", None), True),
        ("UI b x 7", ("0", "7"), True),
        ("LO b x -1e30 | UP b x 1e20", (None, None), False),
        ("LO b x -Infinity | UP b x inf", (None, None), False),
        ("UP b x 3 | UP b x 5", ("0", "5"), False),
        ("UP b x 3 | LO other x 1", ("0", "3"), False),
    ],
)
def test_bounds(cards, expected, integer):
    column = read(f"{ONE_COLUMN} | BOUNDS | {cards}").columns[0]
    assert (limits(column), column.integer) == (expected, integer)


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ("", ("0", "1")),
        ("LO b x 0", ("0", None)),
        ("PL b x", ("0", None)),
        ("UP b x 9", ("0", "9")),
    ],
)
def test_bounds_of_a_marked_column(cards, expected):
    column = read(f"{MARKED} | BOUNDS | {cards}").columns[0]
    assert (limits(column), column.integer) == (expected, True)


@pytest.mark.parametrize(("kind", "integer"), [("SC", False), ("SI", True)])
def test_semicontinuous_bounds(kind, integer):
    column = read(f"{ONE_COLUMN} | BOUNDS | LO b x 2 | {kind} b x 8").columns[0]
    assert (limits(column), column.semicontinuous, column.integer) == (("2", "8"), True, integer)


@pytest.mark.parametrize(
    ("sense", "maximize"),
    [
        ("OBJSENSE | MAX", True),
        ("OBJSENSE MAX", True),
        ("OBJSENSE | maximize", True),
        ("OBJSENSE | MIN", False),
        ("*SENSE:Maximize", False),
    ],
)
def test_sense(sense, maximize):
    assert read(f"{sense} | {ONE_COLUMN}").maximize is maximize


def test_the_objective_is_the_first_free_row_unless_it_is_named():
    body = "ROWS | N first | N second | COLUMNS | x first 1 second 2 | RHS | b second 7"
    plain, named = read(body), read(f"OBJNAME | second | {body}")
    assert (plain.columns[0].cost, plain.constant, plain.rows) == (1, 0, [])
    assert (named.columns[0].cost, named.constant, named.rows) == (2, -7, [])


@pytest.mark.parametrize(
    "section",
    [
        "QUADOBJ | x x 2 | x y 3",
        "QMATRIX | x x 2 | x y 3 | y x 3",
        "QSECTION obj | x x 2 | y x 3",
    ],
)
def test_quadratic_objective_is_halved(section):
    assert read(f"{TWO_COLUMNS} | {section}").products == {(0, 0): 1, (0, 1): 3}


def test_quadratic_row_is_not_halved():
    problem = read(f"{TWO_COLUMNS} | QCMATRIX r | x x 2 | x y 3 | y x 3")
    assert problem.rows[0].products == {(0, 0): 2, (0, 1): 6}


@pytest.mark.parametrize(
    "cards", ["S2 s | x 2 | y 1", "S2 SOS s 1 | x:2 | y:1", "S2 SOS s | s x 2 | s y 1"]
)
def test_sets(cards):
    (sos,) = read(f"{TWO_COLUMNS} | SOS | {cards}").sos
    assert (sos.name, sos.kind, sos.members()) == ("s", 2, [1, 0])


def test_indicator():
    problem = read(f"{TWO_COLUMNS} | BOUNDS | BV b y | INDICATORS | IF r y 0")
    assert problem.rows[0].indicator == (1, 0)


def test_fixed_columns_allow_spaces_and_blank_names():
    problem = problem_of(
        "NAME          MY PLAN\nROWS\n N  THE COST\n L  ROW 1\nCOLUMNS\n"
        "    OAK 2     THE COST           1.5\n"
        "              ROW 1               2.\n"
        "RHS\n              ROW 1               10\n"
        "BOUNDS\n UP BND 1     OAK 2                4\nENDATA\n"
    )
    expected = {"OAK 2": (0, 4, *exact(1.5), False, False)}
    assert meaning(problem)["columns"] == expected
    assert meaning(problem)["rows"] == [(None, 10, {"OAK 2": 2}, {}, None)]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("\n", "  \n\n* a comment\n"),
        lambda text: text.replace("\n ", "\n"),
        lambda text: text.replace("\n", "\n  "),
        lambda text: text.replace("r 2", "r 2 $ a comment"),
        str.lower,
        str.rstrip,
    ],
)
def test_respelling_changes_nothing(respell):
    text = mps(f"{MARKED} | y r 1 | RHS | b r 4 | RANGES | w r 1 | BOUNDS | UP b x 3")
    assert meaning(problem_of(respell(text))) == meaning(problem_of(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{START} | x nope 1", ":6: there is no row 'nope'"),
        (f"{START} | x r 1,5", ":6: '1,5' is not a number: use a decimal point"),
        (f"{START} | x r nan", ":6: 'nan' is not a number"),
        (f"{START} | x r 1 obj", ":6: expected a column"),
        (f"{START} | m 'MARKER' 'SOSORG'", ":6: the marker 'SOSORG' cannot be read"),
        (f"{ONE_COLUMN} | RHS | b nope 1", ":8: there is no row 'nope'"),
        (f"{ONE_COLUMN} | BOUNDS | UP b nope 1", ":8: there is no column 'nope'"),
        (f"{ONE_COLUMN} | BOUNDS | XX b x 1", ":8: 'XX' is not a type of bound"),
        (f"{ONE_COLUMN} | BOUNDS | LO b x 1e30", ":8: nothing can be at least +infinity"),
        (f"{ONE_COLUMN} | ROWS", ":7: ROWS must come before COLUMNS"),
        (f"{TWO_COLUMNS} | INDICATORS | IF r y 1", ":4: the indicator of row 'r' is not binary"),
        ("ROWS | N obj | L r | G r", ":4: row 'r' is declared twice"),
        ("ROWS | X r", ":2: 'X' is not a row type"),
        ("OBJSENSE | UP", ":2: OBJSENSE takes one word"),
        ("OBJNAME r | ROWS | L r | COLUMNS", ":4: OBJNAME 'r' is not an N row"),
    ],
)
def test_refusals_name_the_line(text, message):
    assert message in refusal(read, text)


@pytest.mark.parametrize("heading", ["DELAYEDROWS", "CSECTION k 0.0 QUAD", "SCENARIOS"])
@pytest.mark.parametrize("before", ["", "RHS", "BOUNDS"])
def test_an_unknown_section_is_never_skipped(heading, before):
    text = mps(f"{ONE_COLUMN} | {before}").replace("ENDATA", f"{heading}\n x r 1\nENDATA")
    assert f"'{heading.split()[0]}' is not a section that can be read" in refusal(problem_of, text)


def test_every_truncation_is_refused():
    text = mps(f"{MARKED} | RHS | b r 4 | BOUNDS | UP b x 3").rstrip()
    for end in range(len(text)):
        assert refusal(problem_of, text[:end]).startswith("problem:")


def test_packed_rows_hold_what_was_put_in():
    rng, matrix, point = random.Random(0), PackedMatrix(), [7, -3, 0, 10**30]
    rows = [{} for _ in range(5000) if matrix.add_row() >= 0]
    for column in range(len(point)):
        for row in rng.sample(range(len(rows)), 3000):
            mantissa = rng.choice((-1, 1)) * rng.choice([1, 2**61 - 1, 2**61, 2**63, 10**40 + row])
            places = rng.randrange(64)
            matrix.append(row, column, mantissa, places)
            rows[row][column] = mpq(mantissa, 10**places)
    sums = matrix.sums(point, NEVER)
    for place, terms in enumerate(rows):
        parts = [value * point[column] * matrix.denominator for column, value in terms.items()]
        assert sums[2 * place] == sum(part for part in parts if part > 0)
        assert sums[2 * place + 1] == sum(part for part in parts if part < 0)
        assert matrix.terms(place) == terms
