"""Large input works, and input past a limit is refused."""

import gzip
import resource
import signal
import subprocess
import sys

import pytest

from referee import InputError, Limits
from referee.limits import Deadline
from tests.smt.support import LIST, model_verdict, result, verdict_of
from tests.support import referee_command

X = "(declare-const x Int)"
ONE = "(define-fun x () Int 1)"
ARRAY = "((as const (Array Int Int)) 0)"
COUNTDOWN = "(define-fun-rec f ((n Int)) Int (ite (> n 0) (f (- n 1)) 0))"
# Each instance is cheap, and there are 2^48 of them.
ENDLESS = "(assert " + "".join(f"(forall (({v} (_ BitVec 16))) " for v in "abc")
ENDLESS += "(= (bvadd a b c) (bvadd c b a)))))" + ")"


def test_a_term_nested_200_000_deep():
    depth = 200_000
    verdict = model_verdict(f"{X}(assert (= 0 {'(+ 1 ' * depth}x{')' * depth}))", ONE)
    assert f"= {depth + 1}" in str(verdict)


def test_deep_lets_and_deep_values():
    depth = 30_000
    lets = "(let ((x (+ x 1))) " * depth + f"(= x {depth + 1})" + ")" * depth
    assert result(f"{X}(assert {lets})", ONE) == "verified"
    value = "(cons 1 " * depth + "nil" + ")" * depth
    script = f"{LIST}(declare-const l List)(assert (= l {value}))"
    assert result(script, f"(define-fun l () List {value})") == "verified"


def test_chains_whose_expansion_is_exponential():
    lets = "(let ((x (+ x x))) " * 500 + f"(= x {2**500})" + ")" * 500
    assert result(f"{X}(assert {lets})", ONE) == "verified"
    chain = "(define-fun f0 ((n Int)) Int n)"
    chain += "".join(
        f"(define-fun f{i + 1} ((n Int)) Int (+ (f{i} n) (f{i} n)))" for i in range(500)
    )
    assert result(f"{X}{chain}(assert (= (f500 x) {2**500}))", ONE) == "verified"
    assert result(f"{X}{chain}(assert (= (f500 x) 0))", ONE) == "invalid-model"
    assert result(f"{X}{chain}(assert (= (f500 x) 0))") == "partial-model"


def test_100_000_stores():
    count = 100_000
    stores = "(store " * count + ARRAY + "".join(f" {i} {i})" for i in range(count))
    reads = "".join(f"(assert (= (select a {i}) {i}))" for i in range(0, count, 20))
    script = f"(declare-const a (Array Int Int)){reads}(assert (distinct a {ARRAY}))"
    assert result(script, f"(define-fun a () (Array Int Int) {stores})") == "verified"


def test_a_numeral_of_100_000_digits():
    script = f"{X}(assert (= (+ x 1) 1{'0' * 100_000}))"
    assert result(script, f"(define-fun x () Int {'9' * 100_000})") == "verified"
    assert "99999" in str(model_verdict(script, f"(define-fun x () Int {'9' * 99_999})"))


@pytest.mark.parametrize(
    ("script", "flag"),
    [
        (f"(declare-const b (_ BitVec {2**40}))", "--max-bit-width"),
        (f"(assert (= (_ bv1 {2**40}) #b1))", "--max-bit-width"),
        (f"(assert (= ((_ repeat {2**40}) #b1) #b1))", "--max-bit-width"),
        (f"(assert (= ((_ zero_extend {2**40}) #b1) #b1))", "--max-bit-width"),
        (f"(assert (fp.isNaN (_ NaN 2 {2**40})))", "--max-bit-width"),
        (f"(assert (= 1 {'7' * 1_000_001}))", "--max-digits"),
    ],
    ids=range(6),
)
def test_input_past_a_limit_is_refused_with_the_flag_that_raises_it(script, flag):
    with pytest.raises(InputError, match=flag):
        result(script)


def test_a_number_that_keeps_squaring_stops():
    squares = "(let ((x (* x x))) " * 60 + "(> x 0)" + ")" * 60
    limits = Limits(max_digits=10_000)
    assert (
        result(f"{X}(assert {squares})", "(define-fun x () Int 3)", limits=limits) == "memory-limit"
    )


def test_the_step_limit_can_be_raised():
    script = COUNTDOWN + "(assert (= (f 200) 0))"
    assert result(script, limits=Limits(max_steps=100)) == "step-limit"
    assert result(script, limits=Limits(max_steps=300)) == "verified"
    assert result(ENDLESS, limits=Limits(max_steps=70_000)) == "step-limit"


def test_claims_that_were_judged_survive_the_time_limit():
    script = f"(check-sat){ENDLESS}(check-sat)"
    options = {"limits": Limits(max_steps=10**15), "deadline": Deadline(1.5)}
    verdict = verdict_of(script, "sat () sat ()", **options)
    assert [claim.reason for claim in verdict.claims] == [None, "time-limit"]


def test_a_decompression_bomb_is_refused_under_a_memory_cap(tmp_path):
    bomb = tmp_path / "bomb.smt2.gz"
    bomb.write_bytes(gzip.compress(b" " * 10_000_000) * 200)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))

    done = referee_command(
        "check", bomb, "-", "--max-size", 400_000_000, stdin="sat", preexec_fn=cap
    )
    assert done.returncode == 2
    assert "--max-size" in done.stderr


def test_ctrl_c_stops_an_evaluation(tmp_path):
    problem = tmp_path / "endless.smt2"
    problem.write_text(ENDLESS + "(check-sat)")
    command = [sys.executable, "-m", "referee", "check", problem, "-", "--time-limit", "90"]
    command += ["--max-steps", str(10**15)]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A background job starts with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        # More than a pipe holds, so the write returns only when the command is running.
        child.stdin.write("sat ()" + " " * 1_000_000)
        child.stdin.close()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(1)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130
        assert "Traceback" not in child.stderr.read()


WIDE = 1 << 17


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (f"(= (bvmul ones ones ones) (bvudiv ones (_ bv1 {WIDE})))", "verified"),
        (f"(= (bvsdiv ones ones) (bvurem ones (_ bv2 {WIDE})))", "verified"),
        ("(= (bvsmod ones (bvnot ones)) (bvsrem ones (bvnot ones)))", "verified"),
        ("(let ((n (ubv_to_int ones))) (= (div (- (* n n) 1) (- n)) (- 1 n)))", "verified"),
        ("(let ((n (ubv_to_int ones))) (= (mod (- 1) (- n)) (- n 1)))", "verified"),
        ("(let ((n (ubv_to_int ones))) (= (+ (/ 1 n) (/ (- n 1) n)) 1))", "verified"),
        ("(let ((n (ubv_to_int ones))) (= (* (/ n 7) (/ 2 n)) (/ 2 7)))", "verified"),
        ("(let ((n (ubv_to_int ones))) (= (to_int (/ (- 1) n)) (- 1)))", "verified"),
        ("(let ((n (ubv_to_int ones))) (< (/ 1 n) (/ 1 (+ n 1))))", "invalid-model"),
    ],
    ids=range(9),
)
def test_long_numbers_keep_their_meaning(formula, expected):
    assert result(f"(assert (let ((ones (bvnot (_ bv0 {WIDE})))) {formula}))") == expected


@pytest.mark.parametrize(
    ("start", "step"),
    [
        (f"(_ bv1 {WIDE})", "(bvneg a)"),
        (f"(^ 2 {WIDE})", "(- a)"),
        (f'(str.power "ab" {WIDE // 3})', "(str.substr a 0 999999)"),
    ],
)
def test_large_values_count_against_the_size_limit_together(start, step):
    chain = f"(let ((a {step})) " * 200 + "(= a a)" + ")" * 200
    script = f"(assert (let ((a {start})) {chain}))"
    assert result(script) == "verified"
    assert result(script, limits=Limits(max_size=2_000_000)) == "memory-limit"


def test_roots_that_lie_close_together_are_told_apart_or_refused():
    def root(degree, place):
        return f"(root-obj (- (^ x {degree}) (* 2 (^ (- (* {10**6} x) 1) 2))) {place})"

    assert result(f"(assert (< {root(16, 2)} 0.000001 {root(16, 3)}))") == "verified"
    assert result(f"(assert (< 0 {root(500, 2)}))") == "unsupported"
