"""The certificate checker rejects each kind of false step."""

import random
import shutil
import subprocess

import pytest
from gmpy2 import mpq

from referee.judge.linear.replay import replay
from referee.linear.vipr.checker import check_certificate
from referee.linear.vipr.rules import InvalidCertificate
from referee.source import Source
from referee.verdict import InputError, Undecided
from tests.linear.support import lp, problem_of
from tests.proofs.support import feasible_points, solve, tiny_problem

PROBLEM = lp("half: 2 x + 2 y >= 1", "General\n x y")
STATEMENT = """\
VER 1.0
VAR 2 x y
INT 2 0 1
OBJ min 2 0 1 1 1
CON 3 2
x0 G 0 1 0 1
y0 G 0 1 1 1
half G 1 2 0 2 1 2
RTP range 1 1
SOL 1
best 1 0 1
"""
BY_ROUNDING = STATEMENT + "DER 1\ncut G 1 OBJ { rnd 1 2 1/2 } -1\n"
BY_BRANCHING = f"""{STATEMENT}DER 6
down L 0 1 0 1 {{ asm }} -1
up G 1 1 0 1 {{ asm }} -1
y1 G 1 1 1 1 {{ rnd 2 2 1/2 3 -1 }} -1
left G 1 OBJ {{ lin 2 0 1 5 1 }} -1
right G 1 OBJ {{ lin 2 4 1 1 1 }} -1
both G 1 OBJ {{ uns 6 3 7 4 }} -1
"""
BY_A_SOLUTION = STATEMENT + (
    "DER 2\nbeat L 0 OBJ { sol } -1\nnone G 1/2 0 { lin 2 2 1/2 3 -1 } -1\n"
)
WITH_A_RAY = """\
VER 1.0
VAR 2 x y
INT 0
OBJ max 1 0 1
CON 1 0
r L 1 2 0 1 1 -1
RTP range -inf inf
SOL 2
start 0
referee-ray-1 2 0 1 1 1
DER 0
"""
VALID = [BY_ROUNDING, BY_BRANCHING, BY_A_SOLUTION]


def verdict_of(text, problem=None):
    return replay(problem and problem_of(problem), Source("certificate", text))


@pytest.mark.parametrize("text", VALID)
def test_each_rule_proves_the_optimum(text):
    for spelled in (text, "\ufeff% a remark\r\n" + text.replace("\n", "\r\n").replace(" ", "\t")):
        claim = verdict_of(spelled, PROBLEM).claims[0]
        assert (claim.reason, claim.summary) == (None, "the optimum is 1")


def test_points_and_rays_come_back_in_the_columns_of_the_problem():
    problem = problem_of(
        "Maximize\n obj: 0 y + x\nSubject To\n r: x - y <= 1\nBounds\n x free\n y free\nEnd\n"
    )
    text = WITH_A_RAY.replace("start 0", "start 1 0 1").replace("2 0 1 1 1", "2 0 2 1 3")
    facts = check_certificate(Source("certificate", text), problem)
    assert (facts.point, facts.ray) == ([0, 1], [3, 1])


def test_an_empty_objective_has_no_bound_but_zero():
    text = "VER 1.0 VAR 1 x INT 0 OBJ min 0 CON 0 0 RTP range {} inf SOL 0 DER 0"
    assert [verdict_of(text.format(bound)).outcome for bound in (0, 1)] == ["verified", "refuted"]


def test_a_step_that_is_left_to_the_checker_is_not_taken_on_trust():
    with pytest.raises(Undecided, match="viprcomp"):
        verdict_of(BY_ROUNDING.replace("rnd 1 2 1/2", "lin incomplete 2"))


def test_a_ray_proves_unbounded():
    assert verdict_of(WITH_A_RAY).answer == "unbounded"


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (BY_ROUNDING, "INT 2 0 1", "INT 1 0", "rounds a continuous"),
        (BY_ROUNDING, "INT 2 0 1", "INT 2 0 2", "no variable 2"),
        (BY_ROUNDING, "best 1 0 1", "best 1 2 1", "no variable 2"),
        (BY_ROUNDING, "2 1/2", "2 1/4", "fractional coefficient"),
        (BY_ROUNDING, "2 1/2", "2 -1/2", "but proves"),
        (BY_ROUNDING, "rnd 1 2 1/2", "lin 0", "but proves"),
        (BY_ROUNDING, "G 1 OBJ", "G 1 1 0 1", "coefficients of y differ"),
        (BY_ROUNDING, "OBJ min", "OBJ least", "expected min or max"),
        (BY_ROUNDING, "SOL", "SOS", "expected SOL"),
        (BY_ROUNDING, "rnd", "lin", "but proves"),
        (BY_ROUNDING, "rnd", "trust", "no rule"),
        (BY_ROUNDING, "cut G 1", "cut G 2", "but proves"),
        (BY_ROUNDING, "cut G 1", "cut E 1", "but proves"),
        (BY_ROUNDING, "cut G 1", "cut G 0", "no step proves"),
        (BY_ROUNDING, "rnd 1 2 1/2", "lin 1 3 1", "not an earlier one"),
        (BY_ROUNDING, "rnd 1 2 1/2", "asm", "assumption"),
        (BY_ROUNDING, "rnd 1 2 1/2", "rnd 2 2 1 0 -1", "wrong sign"),
        (BY_ROUNDING, "best 1 0 1", "best 0", "violates"),
        (BY_ROUNDING, "best 1 0 1", "best 2 0 1/2 1 1/2", "fractional"),
        (BY_ROUNDING, "best 1 0 1", "best 1 0 2", "no solution reaches"),
        (BY_ROUNDING, "range 1 1", "range 2 inf", "better than the bound"),
        (BY_ROUNDING, "range 1 1", "infeas", "lists one"),
        (BY_ROUNDING, "} -1", "} -1 more", "more after"),
        (BY_BRANCHING, "up G 1", "up G 2", "not neighbouring"),
        (BY_BRANCHING, "uns 6 3 7 4", "uns 6 3 6 4", "assumption"),
        (BY_BRANCHING, "uns 6 3 7 4", "uns 6 4 7 3", "assumption"),
        (BY_BRANCHING, "uns 6 3 7 4", "uns 6 3 7 3", "two sides"),
        (BY_BRANCHING, "uns 6 3 7 4", "uns 6 3 0 4", "but proves"),
        (BY_BRANCHING, "uns 6 3 7 4", "uns 0 3 7 4", "but proves"),
        (BY_BRANCHING, "1 0 1 { asm } -1\nup", "1 0 1 { asm } 4\nup", "marked as finished"),
        (BY_A_SOLUTION, "beat L 0", "beat L -1", "but proves"),
        (BY_A_SOLUTION, "INT 2 0 1", "INT 1 0", "but proves"),
        (BY_A_SOLUTION, "1 1\nSOL 1\nbest 1 0 1", "1 inf\nSOL 0", "there is none"),
        (WITH_A_RAY, "2 0 1 1 1", "1 0 1", "ray leaves"),
        (WITH_A_RAY, "2 0 1 1 1", "1 1 1", "does not improve"),
        (WITH_A_RAY, "-inf inf", "-inf 5", "lists a ray"),
    ],
)
def test_false_steps(text, old, new, cause):
    assert old in text
    verdict = verdict_of(text.replace(old, new, 1))
    assert verdict.reason == "invalid-certificate"
    assert cause in verdict.decisive.summary


@pytest.mark.parametrize(
    ("branches", "integers", "cause"),
    [
        (("L 0 1 0 1", "G 1 1 0 1"), "1 1", "need not be integral"),
        (("L 0 1 0 1/2", "G 1 1 0 1/2"), "2 0 1", "need not be integral"),
        (("L 1/2 1 0 1", "G 3/2 1 0 1"), "2 0 1", "not neighbouring"),
        (("L 0 1 0 1", "G 1 1 1 1"), "2 0 1", "two sides"),
        (("G 1 1 0 1", "G 0 1 0 1"), "2 0 1", "two sides"),
        (("G 1 1 0 1", "E 0 1 0 1"), "2 0 1", "two sides"),
        (("L 0 1 0 1", "E 1 1 0 1"), "2 0 1", "two sides"),
    ],
)
def test_a_branching_must_leave_out_no_point(branches, integers, cause):
    steps = [f"b {branch} {{ asm }} -1" for branch in branches]
    steps.append("both G 0 1 0 1 { uns 0 3 0 4 } -1")
    text = STATEMENT.replace("INT 2 0 1", f"INT {integers}") + "\n".join(["DER 3", *steps])
    assert cause in verdict_of(text).decisive.summary


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">= 1", ">= -1"),
        (">= 1", ">= 3"),
        (">= 1", "= 1"),
        (">= 1", "<= 1"),
        ("General\n x y", "General\n x y z"),
        ("2 y >=", "3 y >="),
        ("Minimize", "Maximize"),
        ("obj: x + y", "obj: x + 2 y"),
        ("obj: x + y", "obj: x"),
        ("General\n x y", "General\n x"),
        ("General", "Bounds\n x >= -1\nGeneral"),
        ("General", " more: x <= 0\nGeneral"),
        ("General", "SOS\n s: S1:: x:1 y:2\nGeneral"),
        ("General", " never: 0 x >= 1\nGeneral"),
        (" y", " z"),
    ],
)
def test_a_certificate_of_another_problem(old, new):
    assert old in PROBLEM
    assert "another problem" in verdict_of(BY_ROUNDING, PROBLEM.replace(old, new)).decisive.summary


def test_the_same_problem_in_another_order_and_scale():
    problem = lp("half: - 4 y - 4 x <= -2", "General\n x y", "3 y + 3 x + 7")
    assert verdict_of(BY_ROUNDING, problem).claims[0].summary == "the optimum is 10"


@pytest.mark.parametrize("denominators", [(3**700, 3**699), (3**700, 7**400), (3**700, 2)])
@pytest.mark.parametrize("excess", [0, 1])
def test_long_fractions_are_as_exact_as_short_ones(denominators, excess):
    x, y = (mpq(1, denominator) for denominator in denominators)
    miss = mpq(excess, 10**900)
    statement = f"VER 1.0 VAR 2 x y INT 0 OBJ min 2 0 {x} 1 {y} CON 2 2 a G 1 1 0 1 b G 1 1 1 1"
    bound = x + y + miss
    by_steps = f"{statement} RTP range {bound} inf SOL 0 DER 1 c G {bound} OBJ"
    statement = f"VER 1.0 VAR 2 x y INT 0 OBJ min 0 CON 1 0 a G {bound} 2 0 1 1 1"
    for text in (
        f"{by_steps} {{ lin 2 0 {x} 1 {y} }} -1",
        f"{statement} RTP range -inf 0 SOL 1 s 2 0 {x} 1 {y} DER 0",
    ):
        assert verdict_of(text).reason == ("invalid-certificate" if excess else None)


def test_a_later_version_is_refused():
    with pytest.raises(InputError, match=r"version 2\.0"):
        verdict_of(BY_ROUNDING.replace("1.0", "2.0"))


def test_no_damaged_certificate_proves_what_is_false():
    rng = random.Random(0)
    rejected = 0
    for seed in range(60):
        problem = tiny_problem(seed)
        values = [value for value, _ in feasible_points(problem)]
        words = solve(problem).certificate.text.split(" ")
        for _ in range(60):
            damaged = list(words)
            for place in rng.sample(range(len(words)), rng.randint(1, 2)):
                damaged[place] = rng.choice([*words, "0", "-1", "1/2", "G", "L", "E", "asm"])
            try:
                facts = check_certificate(Source("certificate", " ".join(damaged)), problem)
            except (InvalidCertificate, InputError):
                rejected += 1
                continue
            sign = -1 if problem.maximize else 1
            assert facts.ray is None and not (facts.infeasible and values)
            assert facts.value is None or facts.value in values
            assert facts.bound is None or all(sign * v >= sign * facts.bound for v in values)
    assert rejected > 2000


@pytest.mark.skipif(not shutil.which("viprchk"), reason="viprchk is not installed")
def test_viprchk_accepts_our_certificates(tmp_path):
    for seed in range(100):
        (tmp_path / "proof.vipr").write_text(solve(tiny_problem(seed)).certificate.text)
        command = ["viprchk", tmp_path / "proof.vipr"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
