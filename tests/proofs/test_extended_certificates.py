"""The checker rejects each false use of products, conditions and widened rows."""

import pytest
from gmpy2 import mpq

from referee.judge.linear.evidence import prove
from referee.judge.linear.replay import replay
from referee.judge.options import Options
from referee.linear.widening import needed, widened
from referee.source import Source
from tests.linear.support import lp, problem_of
from tests.support import ROOT

STORED = ROOT / "tests" / "formats" / "2"
PROBLEM = (STORED / "choice.lp").read_text()
CHOICE = (STORED / "choice.vipr").read_text()
SEMI = """\
VER referee-1 VAR 1 x INT 0 OBJ min 1 0 1 CON 1 0 r G 1 1 0 1
QUAD 0 COND 1 either 1 E 0 1 0 1 1 G 3 1 0 1 SQUARES 0
RTP range 3 3 SOL 1 best 1 0 3 DER 4
off L 0 1 0 1 { asm } -1
none G 1 0 { lin 2 0 1 1 -1 } -1
on G 3 OBJ { asm } -1
both G 3 OBJ { or 0 0 2 1 1 3 1 3 } -1
"""
CONCAVE = """\
VER referee-1 VAR 1 x INT 0 OBJ min 0 CON 2 2 low G -1 1 0 1 high L 2 1 0 1
QUAD 1 0 0 -1 COND 0 SQUARES 0
RTP range -4 -4 SOL 1 best 1 0 2 DER 1
plane G -4 OBJ { tan 0 } -1
"""
BENT = """\
VER referee-1 VAR 1 x INT 0 OBJ min 0 CON 1 1 low G 1 1 0 1
QUAD 1 0 0 3 COND 0 SQUARES 0
RTP range 3 3 SOL 1 best 1 0 1 DER 3
split G 0 2 1 1 2 -3 { bent 0 1 0 3 } -1
touch G -1 2 2 1 0 -2 { sqr 0 1 } -1
both G 3 OBJ { lin 3 1 1 2 3 0 6 } -1
"""
RAY = """\
VER referee-1 VAR 2 x y INT 0 OBJ min 1 0 -1 CON 0 0
QUAD 1 1 1 1 COND 1 sos1 2 0 1 SQUARES 0
RTP range -inf inf SOL 2 start 0 referee-ray-1 1 0 1 DER 0
"""


def claim_of(text, problem=None):
    return replay(problem and problem_of(problem), Source("certificate", text)).claims[0]


@pytest.mark.parametrize(
    ("text", "problem", "summary"),
    [
        (CHOICE, PROBLEM, "the optimum is 1"),
        (SEMI, None, "the optimum is 3"),
        (CONCAVE, None, "the optimum is -4"),
        (BENT, None, "the optimum is 3"),
        (RAY, None, "the problem is unbounded"),
    ],
)
def test_true_certificates(text, problem, summary):
    claim = claim_of(text, problem)
    assert (claim.reason, claim.summary) == (None, summary)


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (CHOICE, "VER referee-1", "VER 1.0", "expected RTP"),
        (CHOICE, "0 1 2\n", "1 0 2\n", "out of order"),
        (CHOICE, "0 1 2\n", "0 0 2\n", "listed twice"),
        (CHOICE, "0 1 2\n", "0 2 2\n", "no variable 2"),
        (CHOICE, "0 1 2\n", "0 1 5\n", "do not show convexity"),
        (CHOICE, "\n1 2 0 1 1 1", "\n2 2 0 1 1 1", "do not show convexity"),
        (CHOICE, "\n1 2 0 1 1 1", "\n-1 2 0 1 1 1", "not positive"),
        (CHOICE, "aty G -2", "aty G -1", "but proves"),
        (CHOICE, "aty G -2", "aty L -2", "but proves"),
        (CHOICE, "tan 1 1 1", "tan 1 1 2", "but proves"),
        (CHOICE, "tan 1 1 1", "tan 1 2 1", "no variable 2"),
        (CHOICE, "best 1 0 1", "best 1 1 1", "no solution reaches"),
        (CHOICE, "best 1 0 1", "best 2 0 2 1 -1", "violates the condition"),
        (CHOICE, "sos1", "sos2", "does not give"),
        (CHOICE, "sos1", "sos3", "expected either"),
        (CHOICE, "or 0 1", "or 1 1", "no condition 1"),
        (CHOICE, "or 0 1", "or 0 0", "does not give"),
        (CHOICE, "or 0 1", "or 0 2", "does not give"),
        (CHOICE, "3 1 1 6 1 4", "6 1 4 3 1 1", "does not give"),
        (SEMI, "2 1 1 3 1 3", "2 0 3 1 3", "assumption"),
        (SEMI, "2 1 1 3 1 3", "2 1 1 2 1 3", "assumption"),
        (CHOICE, "both G 1", "both G 2", "but proves"),
        (SEMI, "on G 3", "on G 4", "does not give"),
        (SEMI, "best 1 0 3", "best 1 0 2", "violates the condition"),
        (SEMI, "{ or 0 0 2 1 1 3 1 3 }", "{ tan 0 }", "no rule tan"),
        (CONCAVE, "plane G -4", "plane G -1", "but proves"),
        (CONCAVE, "high L 2", "high G -2", "do not show convexity"),
        (BENT, "2 -3 { bent 0 1 0 3", "2 -4 { bent 0 1 0 4", "no such weight"),
        (BENT, "SQUARES 0", "SQUARES 1 1 1 0 1", "no such weight"),
        (BENT, "split G 0", "split G 1", "but proves"),
        (BENT, "touch G -1", "touch G 0", "but proves"),
        (BENT, "sqr 0 1", "sqr 1 1", "no column 1"),
        (RAY, "start 0", "start 1 1 1", "does not improve"),
        (RAY, "1 1 1 COND 1 sos1 2 0 1 SQUARES 0\nRTP range -inf inf SOL 2 start 0",
         "1 1 0 COND 1 sos1 2 0 1 SQUARES 0\nRTP range -inf inf SOL 2 start 1 1 1", "ray leaves"),
    ],
)  # fmt: skip
def test_false_steps(text, old, new, cause):
    assert old in text
    claim = claim_of(text.replace(old, new))
    assert claim.reason == "invalid-certificate" and cause in claim.summary


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("4 y^2", "3 y^2"),
        ("4 y^2", "3.999999999999 x^2"),
        ("S1", "S2"),
        ("SOS\n s: S1:: x:1 y:2\n", ""),
    ],
)
def test_it_is_tied_to_its_problem(old, new):
    assert "another problem" in claim_of(CHOICE, PROBLEM.replace(old, new)).summary


@pytest.mark.parametrize(
    ("square", "is_near"), [("3.999999999999", True), ("3.999999900001", False)]
)
def test_a_rounded_square_may_be_raised_only_a_little(square, is_near):
    claim = claim_of(CHOICE, PROBLEM.replace("4 y^2", f"{square} y^2"))
    assert (claim.reason is None) == is_near == ("raised" in claim.facts)


CLASH = lp("a: x >= 0.3333333333333334\n b: 3 x <= 1")


@pytest.mark.parametrize(
    ("problem", "times", "is_confirmed"),
    [(CLASH, 2, True), (CLASH, 1, False), (CLASH, 10**9, False)],
)
def test_a_widening_is_confirmed_and_reported(problem, times, is_confirmed):
    point = [mpq(1, 3), mpq(0)]
    amounts = needed(problem_of(problem), point).amounts
    wide = widened(problem_of(problem), {i: times * amount for i, amount in amounts.items()})
    claim = claim_of(prove(wide, Options(), witness=point).certificate.text, problem)
    assert (claim.reason is None) == is_confirmed == ("widening" in claim.facts)


def test_a_name_may_start_like_a_comment():
    text = (
        "VER 1.0 VAR 1 %x INT 0 OBJ min 1 0 1 CON 1 0\n% a remark\n%c G 2 1 0 1\n"
        "RTP range 2 2 SOL 1\n% 1 remark\n%s 1 0 2\nDER 1\n%d G 2 OBJ { lin 1 0 1 } -1\n"
    )
    assert claim_of(text).summary == "the optimum is 2"
