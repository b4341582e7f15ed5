"""A transcript gives one claim for each query, or a clear error."""

import pytest

from referee import InputError
from tests.smt.support import LIST, verdict_of

ONE = "(declare-const x Int)\n(assert (> x 0))\n(check-sat)\n"
TWO = ONE + "(assert (> x 5))\n(check-sat)\n"


def model(value):
    return f"((define-fun x () Int {value}))\n"


def reasons(script, answer, **options):
    return [claim.reason for claim in verdict_of(script, answer, **options).claims]


def test_each_query_gets_its_own_model():
    verdict = verdict_of(TWO, f"sat\n{model(1)}sat\n{model(1)}")
    assert [(claim.query, claim.reason) for claim in verdict.claims] == [
        (1, None),
        (2, "invalid-model"),
    ]
    assert verdict.answer == "sat sat"


def test_a_model_is_not_carried_over():
    assert reasons(TWO, f"sat\n{model(9)}sat\n") == [None, "no-evidence"]


@pytest.mark.parametrize(
    "answer",
    [
        f"success\nsuccess\nunsupported\nsat\n{model(1)}success\n",
        f'(:name "z3")\n"sat"\nsat\n{model(1)}(:time 0.01)\n',
        f"expecting unsat\nsat\nthe model:\n{model(1)}",
        f"; a comment\r\n\r\n\tSAT\r\n{model(1)}",
        f"\ufeffsat{model(1)}",
        model(1),
        f"sat\n{model(1)}((x 1) ((+ x 1) 2))\n((> x 0))\n",
    ],
)
def test_other_output_is_passed_over(answer):
    assert reasons(ONE, answer) == [None]


def test_errors_of_the_solver_are_shown():
    verdict = verdict_of(ONE, f'(error "line 2: no such option")\nsat\n{model(1)}')
    assert verdict.outcome == "verified"
    assert "no such option" in verdict.warnings[0]


@pytest.mark.parametrize(
    "answer", ["unknown", "timeout", f"unknown\n{model(0)}", f"unknown{model(1)}"]
)
def test_unknown_claims_nothing(answer):
    assert reasons(ONE, answer) == ["no-claim"]


def test_sat_without_a_model_has_no_evidence():
    assert reasons(ONE, 'sat\n(error "model is not available")') == ["no-evidence"]


def test_no_prove_leaves_out_unsat_and_says_so():
    verdict = verdict_of(TWO, f"sat\n{model(1)}unsat\n", prove=False)
    assert verdict.headline == "VERIFIED (unsatisfiability not checked)"
    assert verdict_of(ONE, "unsat", prove=False).outcome == "undecided"


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ("((x 2))", "wrong-value"),
        ("(((+ x 1) 3))", "wrong-value"),
        ("(((div x 0) 3))", None),
        ("(((div x 0) 3) ((div 1 0) 4))", "wrong-value"),
        ("(((head nil) 3) ((tail nil) nil))", None),
        ("((x true))", "ill-formed-model"),
    ],
)
def test_get_value_is_held_against_the_model(values, reason):
    assert reasons(LIST + ONE, f"sat\n{model(1)}{values}") == [reason]


def test_get_value_cannot_assert_a_formula():
    assert reasons(ONE, "sat\n(((> x 0) true))") == ["partial-model"]
    assert reasons(ONE, "sat\n((x (+ x 1)))") == ["wrong-value"]


@pytest.mark.parametrize(
    ("script", "answer", "where", "cause"),
    [
        (ONE, "", "answer.txt:1", "empty"),
        (ONE, " \n\n", "answer.txt:1", "empty"),
        (ONE, "Optimal - objective value 3\n", "answer.txt:1", "no sat"),
        (ONE, '(error "out of memory")', "answer.txt:1", "out of memory"),
        (ONE, "sat\n(\n(define-fun x () Int", "answer.txt:3", "cut short"),
        (ONE, "sat\n(\n(define-fun x () Int 1)\n", "answer.txt:3", "cut short"),
        (ONE, f"sat\n{model(1)})", "answer.txt:3", "unexpected )"),
        (ONE, f"sat\n{model('1 2')}", "answer.txt:2", "expected )"),
        (ONE, f"sat\n{model(1)}sat\n", "answer.txt:3", "only 1 check-sat"),
        (TWO, f"sat\n{model(1)}", "answer.txt:2", "ends after query 1"),
        (ONE, "sat\n(\n(define-fun y () Int 1))", "answer.txt:3", "another problem"),
        ("", "sat", "problem.smt2:1", "empty"),
        ("(declare-const x Int)\n(assert (> x 0))", "sat", "problem.smt2:2", "no check-sat"),
        ("(declare-const x Int)\n(assert (> x", "sat", "problem.smt2:2", "cut short"),
    ],
)
def test_empty_truncated_and_mismatched_files(script, answer, where, cause):
    with pytest.raises(InputError) as raised:
        verdict_of(script, answer)
    assert str(raised.value).startswith(where + ": ")
    assert cause in raised.value.cause
