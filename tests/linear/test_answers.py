"""Answers that no installed solver writes: lists, spreadsheets, Gurobi and CPLEX."""

import bz2
import gzip
import lzma

import pytest

import referee
from tests.linear.support import answer_of, check, exact, lp, reasons, refusal
from tests.support import EXAMPLES

PROBLEM = lp("r: x + café >= 1", objective="x + café")
CPLEX = """<?xml version="1.0"?><CPLEXSolution>
<header objectiveValue="1236.5" solutionStatusValue="{}"/><variables>
<variable name="x" index="0" value="1234.5"/><variable name="café" index="1" value="2"/>
</variables></CPLEXSolution>"""


@pytest.mark.parametrize(
    "text",
    [
        "x 1234.5\ncafé 2",
        "x = 1234.5\r\n\r\ncafe\u0301 = 2\r\n",
        "x: 2469/2\ncafé: 2e0\n",
        "\ufeffName,Value\nx,1234.5\ncafé,2\n,\n",
        'name,value\nx,"1,234.5"\ncafé,2\n',
        "sep=;\nName;Value\nx;1.234,5\ncafé;2\n",
        "Plan for March\n\nVariable\tCost\tValue\nx\t9\t1234.5\ncafé\t9\t2\n",
        "value,name\n1234.5,x\n2,café\n",
        "x,café\n1234.5,2\n",
        "name,solution\n** x,1234.5\ncafé,2\n",
        "=obj= 1236.5\nx 1234.5\ncafé 2\n",
        "# Objective value = 1236.5\nx 1234.5\ncafé 2\n",
        CPLEX.format(1),
    ],
)
def test_the_same_point(text):
    assert answer_of(PROBLEM, text).point.values == exact(1234.5, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x 1\nz 2", "answer:2: the problem has no column 'z'"),
        ("x 1\nCAFÉ 2", "letter case"),
        ("x 1\nx 2", "answer:2: column 'x' is given twice"),
        ("x;1,234\ncafé;2", "decimals or thousands"),
        ("x;1,5\ncafé;2.5", "differ in decimal mark"),
        ("name,value\nx,1,5\n", "too many cells"),
        ("name,value\nx,\ncafé,1", "has no value"),
        ("x 1\ncafé nan", "not a number"),
        ("x 1e999999999", "--max-exponent"),
        ("x 1 0\ncafé 2 0", "several numbers"),
        ("Here is the value of it\n0 x 1 0\n1 café 2 0", "several numbers"),
        ("\x1b[32mOptimal\x1b[0m\nx 1", "colour codes"),
        ("status: splendid\nx 1", "not a known status"),
        ("status: optimal\n", "no point"),
        ("# Objective value = 1\nx 1\n", "truncated"),
        (CPLEX.format(1)[:-9], "answer:4"),
        ("", "empty"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(answer_of, PROBLEM, text)


@pytest.mark.parametrize(
    ("text", "claim", "claims"),
    [
        ("x 1", None, ["feasible"]),
        ("x 1", "optimal", ["feasible", "optimal"]),
        ("status: optimal\n=obj= 1\nx 1", None, ["feasible", "objective", "optimal"]),
        ("status: infeasible\nx 1", None, ["infeasible"]),
        ("status: undefined\nx 1", None, []),
        (CPLEX.format(107), None, ["feasible", "objective"]),
    ],
)
def test_what_an_answer_claims(text, claim, claims):
    assert list(reasons(check(PROBLEM, text, claim=claim))) == claims


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    paths = [tmp_path / f"plan{kind}{suffix}" for kind in (".lp", ".sol")]
    for path in paths:
        path.write_bytes(module.compress((EXAMPLES / path.stem).read_bytes()))
    assert referee.check(*paths, prove=False).outcome == "verified"
    paths[0].write_bytes(paths[0].read_bytes()[:-20])
    assert "cannot be unpacked" in refusal(referee.check, *paths)
