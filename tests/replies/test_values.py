"""Values must answer what was asked and agree with the model. Nothing else passes in silence."""

import pytest

from referee.judge.options import Options
from referee.judge.smt.model_text import answer_values
from referee.judge.smt.response import judge_printed
from referee.smt.syntax.script import Script
from referee.source import Source
from tests.replies.support import outcomes, printed_by
from tests.smt.support import verdict_of

SCRIPT = """(declare-const x Int)(declare-const y Int)(define-fun big () Bool (> x 9))
(assert (! (< x y) :named order))
(check-sat)"""
MODEL = "sat\n((define-fun x () Int 3) (define-fun y () Int 4))\n"
WRONG = "model:wrong-value"


@pytest.mark.parametrize(
    ("commands", "replies", "expected"),
    [
        ("(get-value (x (+ x y)))", "((x 3) ((+ x y) 7))", "model"),
        ("(get-value (x (+ x y)))", "((x 3) ((+ y x) 7))", "model"),
        ("(get-value (x (+ x y)))", "((x 3) ((* x y) 12))", WRONG),
        ("(get-value (x (+ x y)))", "((x 3) ((* x y) 7))", WRONG),
        ("(get-value (x y))", "((x 3))", WRONG),
        ("(get-value (x))", "((x 3) (y 4))", WRONG),
        ("(get-value (x))", "()", WRONG),
        ("(get-value (x y))", "((y 4) (x 3))", WRONG),
        ("(get-value ((+ x 1)))", "((y 4))", WRONG),
        ("(get-value (x))", "((nobody 3))", WRONG),
        ("(get-value (big))", "(((> x 9) false))", "model"),
        ("(get-value (big))", "(((<= x 9) true))", WRONG),
        ("(get-value (z))(get-value (y))", '(error "no z") ((y 4))', "model"),
        ("(get-value (x))", "((x 3)) ((y 4))", "model"),
        ("(get-value ((seq.unit x)))", "(((seq.unit x) (seq.unit 3)))", "model -values"),
        ("(get-value (x))", "((x ???))", "model -values"),
        ("(get-value (x))", "((x x))", "model -values"),
        ("(get-value (3 true))", "((3 3) (true true))", "model"),
        ("(define-fun z () Int 1)(get-value (z))", "((z 1))", "model -values"),
        ("(get-assignment)", "((order true) (big false))", "model"),
        ("(get-assignment)", "((order false))", WRONG),
        ("(get-assignment)", "((order true) (nobody true))", WRONG),
        ("(get-assignment)", "()", WRONG),
        ("(simplify (= x 1))", "(= x 1)", "model -replies to simplify"),
        ("(push)(eval (+ x 1))", "4", "model -replies to eval"),
        ("(get-assertions)", "((< x y))", "model -replies to get-assertions"),
        ("(get-info :all-statistics)", "(:time 0.1)", "model"),
        ("", "(anything else)", "model -other output"),
        ("", "x = 9", "model -other output"),
        ("(get-info :name)", '(:name "Z3") "x -> 9"', "model -other output"),
        ("(get-option :produce-models)", "true", "model"),
        ("(get-value ((^ x 2) (- 1)))", "(((^ x 2) 9.0) ((- 1) (- 1.0)))", "model"),
        ("(get-value ((^ x 2)))", "(((^ x 2) 9.5))", WRONG),
        ("(get-value (x))", "((x 3.0))", "model:ill-formed-model"),
        ("(get-value (1))", "((1 true))", "model:ill-formed-model"),
    ],
)
def test_replies_beside_a_model(commands, replies, expected):
    assert outcomes(SCRIPT + commands, MODEL + replies) == expected


@pytest.mark.parametrize(
    ("terms", "reply", "expected"),
    [
        ("x y", "((x 1) (y 2))", "model"),
        ("x y", "((x 2) (y 2))", "model:invalid-model"),
        ("x", "((x 1))", "model:partial-model"),
        ("order", "((order false))", WRONG),
        ("(- y x)", "(((- y x) 0))", WRONG),
        ("(- y x)", "(((- y x) 1))", "model:partial-model"),
        ("big y", "((big true) (y 10))", WRONG),
    ],
)
def test_without_a_model_values_must_fit_the_assertions(terms, reply, expected):
    assert outcomes(f"{SCRIPT}(get-value ({terms}))", f"sat {reply}") == expected


def test_numerals_are_reals_in_a_logic_of_reals():
    script = """(set-logic QF_LRA)(declare-const r Real)(assert (> r 0))
    (check-sat)(get-value (r (ite (> r 0) 1 2)))"""
    assert outcomes(script, "sat ((r 1.0) ((ite (> r 0) 1 2) 1.0))") == "model"
    assert outcomes(script, "sat ((r 1.0) ((ite (> r 0) 1 2) 2.0))") == WRONG


@pytest.mark.parametrize("term", ["(to_real n)", "(ite true n 0.5)", "(div 1 0)"])
def test_an_open_integer_takes_no_fraction(term):
    script = f"(declare-const n Int)(assert (< 0 {term} 1))(check-sat)(get-value ({term}))"
    assert outcomes(script, f"sat (({term} 0.5))") in (WRONG, "model:invalid-model")


@pytest.mark.parametrize("call", ["(f {})", "(div {} 0)"])
@pytest.mark.parametrize(("value", "expected"), [(5, "model"), (6, WRONG)])
def test_one_application_has_one_value_however_it_is_written(call, value, expected):
    known, unknown = call.format(1), call.format("n")
    script = f"""(declare-fun f (Int) Int)(declare-const n Int)
    (check-sat)(get-value ({known} {unknown} (+ n 1)))"""
    assert outcomes(script, f"sat (({known} 5) ({unknown} {value}) ((+ n 1) 2))") == expected


def test_values_that_are_no_whole_model_say_what_to_print():
    verdict = verdict_of(SCRIPT + "(get-value (x))", "sat ((x 1))")
    assert "(get-model)" in verdict.claims[0].details[-1]


def test_what_z3_printed_before_its_time_was_up_is_judged():
    assert outcomes(SCRIPT, MODEL + "timeout") == "model -replies after the timeout"
    wrong = MODEL.replace("3", "5") + "timeout"
    assert outcomes(SCRIPT + "(check-sat)(check-sat)", wrong) == (
        "model:invalid-model unknown:no-claim -queries after the timeout"
    )


def test_a_value_is_not_called_consistent_by_ignoring_a_recursive_definition():
    script = """(define-fun-rec size ((n Int)) Int (ite (<= n 0) 0 (+ 1 (size (- n 1)))))
    (declare-const n Int)(check-sat)(get-value ((size n)))"""
    assert outcomes(script, "sat (((size n) (- 1)))") == "model -values"


def test_values_of_omitted_symbols_must_fit_each_other():
    script = "(declare-const n Int)" + SCRIPT + "(get-value ((> n 1) (> n 0)))"
    assert outcomes(script, MODEL + "(((> n 1) false) ((> n 0) true))") == "model"
    contradiction = MODEL + "(((> n 1) true) ((> n 0) false))"
    assert outcomes(script, contradiction) == WRONG
    assert outcomes(script, contradiction, prove=False) == "model -values"


def test_a_bare_sat_is_refuted_by_a_certificate():
    unsatisfiable = "(declare-const x Int)(assert (< 0 x 1))(check-sat)"
    claim = verdict_of(unsatisfiable, "sat").claims[0]
    assert (claim.reason, claim.artifact.suffix) == ("proven-unsat", ".cert")
    assert outcomes(unsatisfiable, "sat", prove=False) == "model:no-evidence"
    assert outcomes(SCRIPT, "sat") == "model:no-evidence"


def test_a_model_after_unknown_is_judged_on_request():
    answer = MODEL.replace("sat", "unknown")
    assert outcomes(SCRIPT, answer) == "unknown:no-claim -model"
    assert outcomes(SCRIPT, answer, claim="sat") == "model"
    assert outcomes(SCRIPT, answer.replace("4", "3"), claim="sat") == "model:invalid-model"
    assert outcomes(SCRIPT, "unknown", claim="sat") == "unknown:no-claim"


@pytest.mark.parametrize("text", ["sat", "unsat", "a (smile", "(= x 9)", 'say ""hi', "two\nlines)"])
@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_an_echo_is_no_reply(solver, text):
    echo = f'(echo "{text}")'
    script = (
        f"(set-option :produce-models true)(set-logic ALL){echo}{SCRIPT}{echo}(get-model){echo}"
    )
    assert outcomes(script, printed_by(solver, script)) == "model"
    assert outcomes(script, MODEL) == "model"


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("(= d 4.242641) (= n 2)", "printed-precision"),
        ("(= d 4.242641) (= n 0)", "invalid-model"),
        ("(= d (- 4.242641)) (= n 2)", "invalid-model"),
        ("(= d 4.242741) (= n 2)", "invalid-model"),
    ],
)
def test_rounding_excuses_only_the_last_digit(model, expected):
    script = """(set-logic QF_NRA)(declare-const d Real)(declare-const n Real)
    (assert (= (* d d) 18))(assert (> d 0))(assert (> n 1))(check-sat)"""
    assert outcomes(script, f"sat {model}") == f"model:{expected}"


def test_every_false_assertion_has_its_lines():
    script = "(declare-const x Int)\n(assert (> x\n 5))\n(assert true)\n"
    script += "(assert\n (! (< x 0)\n :named low))\n(check-sat)"
    claim = verdict_of(script, "sat ((define-fun x () Int 3))").claims[0]
    assert claim.facts["false_assertions"] == [
        {"line": 2, "last_line": 3},
        {"line": 5, "last_line": 7, "name": "low"},
    ]
    assert claim.details[-1] == "also false: the one on line 5"


def test_one_response_is_judged_as_a_whole_answer_is():
    script = SCRIPT + "(get-value (big))"
    query = Script(Source("script", script)).next_query()
    for answer in (MODEL + "((big true))", MODEL + "((big false))", MODEL, "unsat", "unknown"):
        verdict = judge_printed(query, Source("response", answer), Options())
        assert verdict.to_json() == verdict_of(script, answer).to_json()


def test_a_page_can_ask_for_the_values():
    script = Source("script", SCRIPT + "(check-sat)(check-sat)")
    echoed = MODEL.replace("((", "((define-fun order () Bool false) (")
    answer = Source("answer", echoed + "((big false)) unknown sat (= x 1) (= y (- 2))")
    assert answer_values(script, answer) == {
        1: {"x": "3", "y": "4", "big": "false"},
        3: {"x": "1", "y": "(- 2)"},
    }


@pytest.mark.parametrize("solver", ["z3", "cvc5", "yices", "bitwuzla"])
def test_real_solvers(solver):
    assignments = "(set-option :produce-assignments true)" * (solver != "bitwuzla")
    script = f"""(set-option :produce-models true){assignments}(set-logic QF_AUFBV)
    (define-sort B () (_ BitVec 4))(declare-const v B)(declare-fun f (B) B)
    (declare-const a (Array B B))(declare-const p Bool)(define-fun high () Bool (bvugt v #x7))
    (assert (! (= v #x9) :named nine))(assert (or (! p :named |on it|) (= (f v) (select a v))))
    (check-sat)(get-model)
    (get-value (high |v| (let ((w v)) (bvadd w w w)) (_ bv1 4) (=> p high p) (f v) (select a #x1)))
    {"(get-assignment)" * bool(assignments)}"""
    printed = printed_by(solver, script)
    assert outcomes(script, printed) == "model"
    assert outcomes(script, printed.replace("(high true)", "(high false)")) == WRONG
