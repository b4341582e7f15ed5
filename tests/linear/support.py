"""Small problems as text, random ones, and each real solver's ways of printing an answer."""

import importlib.util
import random
import shutil
import subprocess
from fractions import Fraction
from functools import partial

import highspy
import pytest
from gmpy2 import mpq

from referee.judge.check import judge
from referee.judge.options import Options
from referee.linear.problem import Column, Problem, Row
from referee.linear.read import read_answer, read_problem
from referee.source import Source
from referee.verdict import InputError
from tests.support import require_tool

BAKERY = """\
Maximize
 profit: 3.5 bread + 2.25 cake - 0.5 waste - 12 ovens
Subject To
 flour: 0.75 bread + 0.5 cake <= 2500.5
 hours: bread + 2 cake - 1000 ovens <= 0
 spoil: waste - 0.125 bread >= -400
Bounds
 -50 <= waste <= 100
 ovens <= 4
Generals
 ovens
End
"""


def problem_of(text):
    return read_problem(Source("problem", text))


def answer_of(problem, text):
    return read_answer(Source("answer", text), problem_of(problem))


def check(problem, answer, **options):
    return judge(Source("problem", problem), Source("answer", answer), Options(**options))


def reasons(verdict):
    return {claim.claim: claim.reason for claim in verdict.claims}


def exact(*numbers):
    return [mpq(Fraction(str(number))) for number in numbers]


def mps(text):
    """An MPS file from lines that bars separate. Those that are not headings are indented."""
    headings = ("NAME", "OBJ", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "Q", "SOS", "IND", "*")
    lines = [line.strip() for line in text.split("|") if line.strip()]
    indented = [line if line.startswith(headings) else " " + line for line in lines]
    return "\n".join([*indented, "ENDATA", ""])


def lp(rows="", rest="", objective="x + y"):
    return f"Minimize\n obj: {objective}\nSubject To\n {rows}\n{rest}\nEnd\n"


def refusal(read, *texts):
    """The error that reading raises, as the user sees it."""
    with pytest.raises(InputError) as caught:
        read(*texts)
    return str(caught.value)


def limits(row_or_column):
    return tuple(None if x is None else str(x) for x in (row_or_column.lower, row_or_column.upper))


def meaning(problem):
    """All that decides feasibility and value, by name and whatever the order of the columns."""
    names = [column.name for column in problem.columns]

    def terms(by_index):
        return {names[j]: value for j, value in by_index.items() if value}

    def products(by_pair):
        return {frozenset((names[i], names[j])): a for (i, j), a in (by_pair or {}).items() if a}

    def indicator(row):
        return row.indicator and (names[row.indicator[0]], row.indicator[1])

    return {
        "objective": (problem.maximize, problem.constant, products(problem.products)),
        "columns": {
            c.name: (c.lower, c.upper, c.cost, c.integer, c.semicontinuous) for c in problem.columns
        },
        "rows": [
            (row.lower, row.upper, terms(row.terms), products(row.products), indicator(row))
            for row in problem.rows
        ],
        "sets": [(sos.kind, [names[j] for j in sos.members()]) for sos in problem.sos],
    }


def random_problem(seed, integers):
    """Feasible, bounded, and with every kind of bound and side."""
    rng = random.Random(seed)
    point = [mpq(rng.randint(-3, 9)) for _ in range(rng.randint(3, 7))]
    columns, rows = [], []
    for j, value in enumerate(point):
        lower, upper = value - rng.randint(0, 9), value + rng.randint(0, 9)
        cost = mpq(rng.randint(-90, 90), 10)
        column = Column(f"v{j}", lower, upper, cost, integers and (j == 0 or rng.random() < 0.5))
        if rng.random() < 0.3:
            rows.append(Row(f"box{j}", {j: mpq(1)}, lower, upper))
            column.lower, column.upper = rng.choice([(None, None), (lower, None), (None, upper)])
        columns.append(column)
    for i in range(rng.randint(2, 5)):
        members = sorted(rng.sample(range(len(point)), rng.randint(2, 3)))
        terms = {j: mpq(rng.choice((-1, 1)) * rng.randint(1, 999), 100) for j in members}
        value = sum(a * point[j] for j, a in terms.items())
        below, above = value - mpq(rng.randint(1, 40), 8), value + mpq(rng.randint(1, 40), 8)
        sides = rng.choice([(below, None), (None, above), (below, above), (value, value)])
        rows.append(Row(f"limit{i}", terms, *sides))
    return Problem(columns, rows, maximize=rng.random() < 0.5)


def portable(problem):
    """A minimisation with no constant and the same optimal points, less one fixed column.

    Readers disagree about every spelling of a constant, and of a maximisation in MPS.
    """
    twin = problem.copy()
    if twin.constant:
        twin.add_column(Column("constant", mpq(1), mpq(1), twin.constant))
        twin.constant = mpq(0)
    if twin.maximize:
        twin.maximize = False
        twin.products = {pair: -value for pair, value in twin.products.items()}
        for column in twin.columns:
            column.cost = -column.cost
    return twin


def quiet_highs(path=None):
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    if path is not None:
        assert solver.readModel(str(path)) != highspy.HighsStatus.kError
    return solver


def _highs(style, problem, answer):
    solver = quiet_highs(problem)
    solver.run()
    solver.writeSolution(str(answer), style)


def _scip(write_zeros, problem, answer):
    require_tool("pyscipopt", importlib.util.find_spec("pyscipopt"))
    import pyscipopt

    model = pyscipopt.Model()
    model.hideOutput()
    model.readProblem(str(problem))
    model.optimize()
    model.writeBestSol(str(answer), write_zeros)


def _run(*command):
    require_tool(command[0], shutil.which(command[0]))
    words = [str(word) for word in command]
    return subprocess.run(words, capture_output=True, text=True, timeout=120, check=False).stdout


def _cbc(printing, problem, answer):
    _run("cbc", problem, "-solve", "-printingOptions", printing, "-solution", answer)


def _glpk(flags, problem, answer):
    _run("glpsol", "--lp" if problem.suffix == ".lp" else "--freemps", problem, *flags, answer)


def _lp_solve(flags, problem, answer):
    answer.write_text(_run("lp_solve", "-fmps", problem, *flags))


# Each solves the problem at one path, and writes its answer to the other.
STYLES = {
    "highs-old": partial(_highs, -1),
    "highs-raw": partial(_highs, 0),
    "highs-pretty": partial(_highs, 1),
    "highs-glpsol": partial(_highs, 2),
    "highs-glpsol-report": partial(_highs, 3),
    "highs-sparse": partial(_highs, 4),
    "scip": partial(_scip, False),
    "scip-zeros": partial(_scip, True),
    "cbc": partial(_cbc, "normal"),
    "cbc-rows": partial(_cbc, "rows"),
    "cbc-all": partial(_cbc, "all"),
    "cbc-csv": partial(_cbc, "csv"),
    "glpk": partial(_glpk, ["-w"]),
    "glpk-report": partial(_glpk, ["-o"]),
    "glpk-simplex-only": partial(_glpk, ["--nopresol", "--nointopt", "-w"]),
    "lp_solve": partial(_lp_solve, ["-S3"]),
    "lp_solve-prices": partial(_lp_solve, ["-S4"]),
    "lp_solve-improving": partial(_lp_solve, ["-S3", "-ia"]),
}


def solved(style, folder, name, text):
    """The paths of a problem with this text, and of the style's answer to it."""
    problem, answer = folder / name, folder / "answer.txt"
    problem.write_text(text, encoding="utf-8")
    answer.unlink(missing_ok=True)
    STYLES[style](problem, answer)
    return problem, answer
