import shutil

import pytest

from referee.solvers.process import Budget
from referee.solvers.validators.outside import Validator
from referee.verdict import Reason
from tests.runs.support import (
    SAT,
    UNSAT,
    obedient,
    plain_problems,
    problems,
    program,
    require_solver,
    rows_of,
    run,
)

TRUE, FALSE = (f"((define-fun p () Bool {value}))" for value in ("true", "false"))
DIVISION = "(set-logic QF_NIA)(declare-const x Int)(assert (= (div 1 x) 5))(check-sat)"
SORTED = (
    "(declare-sort U 0)(declare-const a U)(declare-const b U)(assert (distinct a b))(check-sat)"
)


def scripted_dolmen(folder, source):
    header = "import sys, time\nif '--version' in sys.argv: sys.exit(print('0.10'))\n"
    return program(folder / "dolmen", header + source)


@pytest.mark.parametrize(
    ("status", "output", "reason"),
    [
        (0, "", None),
        (6, "E:bad-model", Reason.INVALID_MODEL),
        (6, "E:partial-dstr", Reason.PARTIAL_MODEL),
        (6, "E:undefined-constant", Reason.PARTIAL_MODEL),
        (6, "E:missing-answer", Reason.UNSUPPORTED),
        (6, "E:fo-model", Reason.UNSUPPORTED),
        (6, "", Reason.UNSUPPORTED),
        (2, "E:timeout", Reason.VALIDATOR_TIMEOUT),
        (2, "E:spaceout", Reason.VALIDATOR_MEMORY),
        (3, "E:parsing-error", Reason.UNSUPPORTED),
        (125, "E:unhandled-builtin-model", Reason.UNSUPPORTED),
    ],
)
def test_the_name_of_dolmens_error_decides(status, output, reason, tmp_path):
    dolmen = scripted_dolmen(tmp_path, f"print({output!r}, file=sys.stderr); sys.exit({status})")
    claim, _ = Validator.locate(str(dolmen), [], Budget()).validate(SAT, TRUE)
    assert claim.reason is reason


@pytest.mark.parametrize(
    ("source", "budget", "reason"),
    [
        ("time.sleep(600)", Budget(timeout=0.3), Reason.VALIDATOR_TIMEOUT),
        ("x = b'x' * (99 << 20); time.sleep(600)", Budget(memory_mb=50), Reason.VALIDATOR_MEMORY),
    ],
)
def test_a_validator_at_a_limit_is_no_pass(source, budget, reason, tmp_path):
    validator = Validator.locate(str(scripted_dolmen(tmp_path, source)), [], budget)
    assert validator.validate(SAT, TRUE)[0].reason is reason


@pytest.mark.parametrize("name", ["z3", "dolmen"])
@pytest.mark.parametrize(
    ("problem", "model", "reason"),
    [
        (SAT, TRUE, None),
        (SAT, FALSE, Reason.INVALID_MODEL),
        (SAT, "()", Reason.PARTIAL_MODEL),
        (DIVISION, "((define-fun x () Int 0))", Reason.PARTIAL_MODEL),
        (SAT, "((assert false))", Reason.UNSUPPORTED),
    ],
)
def test_real_validators(name, problem, model, reason):
    if name == "z3":
        require_solver(name)
    elif not shutil.which(name):
        pytest.skip("dolmen is not installed")
    assert Validator.locate(name, [], Budget()).validate(problem, model)[0].reason is reason


@pytest.mark.parametrize("spelling", ["U!val!{}", "(as @U_{} U)"])
@pytest.mark.parametrize(("second", "reason"), [(1, None), (0, Reason.INVALID_MODEL)])
def test_z3_keeps_abstract_values_distinct(spelling, second, reason):
    require_solver("z3")
    model = (
        f"((define-fun a () U {spelling.format(0)}) (define-fun b () U {spelling.format(second)}))"
    )
    assert Validator.locate("z3", [], Budget()).validate(SORTED, model)[0].reason is reason


ALIASED = "(define-sort N () Int)(declare-const x Int)(assert (< 0 x 2))(check-sat)"
ANOTHER = "(declare-sort U 0)(declare-const a U)(assert (exists ((x U)) (distinct x a)))(check-sat)"
LOOKALIKES = (
    "(declare-datatype U ((U!val!0) (V)))(declare-sort S 0)(declare-const a S)"
    "(define-fun S!val!1 () Int 0)(assert (forall ((x S)) (= x a)))(check-sat)"
)
A = "(define-fun a () U (as @U_0 U))"


@pytest.mark.parametrize(
    ("problem", "model", "reason"),
    [
        (ALIASED, "((define-fun x () N 1))", None),
        (ALIASED, "((define-fun x () Real 0.5))", Reason.UNSUPPORTED),
        (ANOTHER, f"(; cardinality of U is 2\n; rep: (as @U_0 U)\n; rep: @U_1\n{A})", None),
        (ANOTHER, f"(; cardinality of U is 1\n; rep: (as @U_0 U)\n{A})", Reason.INVALID_MODEL),
        (ANOTHER, f"({A})", Reason.PARTIAL_MODEL),
        (LOOKALIKES, "((define-fun a () S S!val!0) (define-fun S!val!1 () Int 0))", None),
    ],
)
def test_z3_checks_sorts_and_universes(problem, model, reason):
    require_solver("z3")
    assert Validator.locate("z3", [], Budget()).validate(problem, model)[0].reason is reason


def test_dolmens_silence_about_unsat_is_no_pass(tmp_path):
    (tmp_path / "a.smt2").write_text("; do: answer = 'unsat'\n" + UNSAT)
    dolmen = scripted_dolmen(tmp_path, "")
    assert run(obedient(tmp_path), tmp_path / "out", tmp_path, "--validator", dolmen) == 3


def test_the_fallback_decides_only_what_the_first_cannot_and_is_not_direct(tmp_path):
    require_solver("z3")
    source = "sys.exit(0 if 'true' in open(sys.argv[-2]).read() else 3)"
    orders = {
        "a": "pass",
        "b": "model = '((define-fun p () Bool (= 1 1)))'",
        "c": "model = '((define-fun p () Bool (= 1 2)))'",
    }
    solver, corpus = obedient(tmp_path), problems(tmp_path / "corpus", orders)
    flags = [corpus, "--validator", scripted_dolmen(tmp_path, source), "--fallback", "z3"]
    assert run(solver, tmp_path / "out", *flags) == 1
    assert [(r["verdict"], r["validator"], r["direct"]) for r in rows_of(tmp_path / "out")] == [
        ("verified", "dolmen", "yes"),
        ("verified", "z3-fallback", "no"),
        ("refuted", "z3-fallback", "no"),
    ]
    assert run(solver, tmp_path / "lenient", *flags, "--limit=2") == 0
    assert run(solver, tmp_path / "strict", *flags, "--limit=2", "--require-direct") == 1


def test_z3_as_the_first_validator_is_direct(tmp_path):
    require_solver("z3")
    flags = [plain_problems(tmp_path / "corpus", 1), "--validator=z3", "--require-direct"]
    assert run(obedient(tmp_path), tmp_path / "out", *flags) == 0
    assert rows_of(tmp_path / "out")[0]["validator"] == "z3-only"


def test_a_widened_logic_is_recorded_and_never_direct(tmp_path):
    source = "sys.exit('(set-logic ALL)' not in open(sys.argv[-1]).read() or sys.argv[1] != '-x')"
    corpus, out = plain_problems(tmp_path / "corpus", 1), tmp_path / "out"
    flags = ["--validator", scripted_dolmen(tmp_path, source), "--validator-arg=-x"]
    assert (
        run(obedient(tmp_path), out, corpus, *flags, "--widen-logic=ALL", "--require-direct") == 1
    )
    (row,) = rows_of(out)
    assert (row["verdict"], row["widened_logic"], row["direct"]) == ("verified", "ALL", "no")
    assert (out / row["folder"] / "problem.smt2").read_bytes() == (corpus / "p00.smt2").read_bytes()
