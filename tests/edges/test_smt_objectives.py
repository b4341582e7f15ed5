"""Each priority and kind of objective, on both sides of its optimum."""

from referee.judge.smt import objectives
from referee.verdict import Reason, Undecided
from tests.edges.support import scripted
from tests.replies.support import outcomes

ALL = "model objective optimal"
BEATEN, WRONG = f"{ALL}:better-model", "model objective:wrong-objective"
PAIR = "(declare-const a Int)(declare-const b Int)(assert (<= 0 a 3))(assert (<= 0 b 3))"
PAIR += "(assert (<= 2 (+ a b) 4))"


def judged(script, model, printed, priority="lex", **options):
    script = f"(set-option :opt.priority {priority}){script}(check-sat)"
    answer = f"sat ({model})" + ("" if printed is None else f"(objectives {printed})")
    return outcomes(script, answer, **options)


def test_priorities():
    for priority, sense, a, b, printed, expected in [
        ("lex", "maximize", 3, 1, None, ALL),
        ("lex", "maximize", 3, 0, None, BEATEN),
        ("lex", "maximize", 1, 3, None, BEATEN),
        ("lex", "minimize", 0, 2, None, ALL),
        ("lex", "minimize", 0, 3, None, BEATEN),
        ("pareto", "maximize", 1, 3, None, ALL),
        ("pareto", "maximize", 3, 0, None, BEATEN),
        ("pareto", "maximize", 1, 2, None, BEATEN),
        ("box", "maximize", 3, 1, "(a 3) (b 3)", ALL),
        ("box", "maximize", 3, 1, "(a 3) (b 2)", BEATEN),
        ("box", "maximize", 3, 1, "(a 3) (b 4)", WRONG),
    ]:
        script, printed = f"{PAIR}({sense} a)({sense} b)", printed or f"(a {a}) (b {b})"
        assert judged(script, f"(a {a}) (b {b})", printed, priority) == expected, (priority, a, b)


def test_the_model_of_a_box_should_attain_one_of_its_optima():
    script = PAIR + "(maximize a)(maximize b)"
    assert judged(script, "(a 1) (b 3)", "(a 3) (b 3)", "box") == ALL
    assert judged(script, "(a 1) (b 1)", "(a 3) (b 3)", "box") == (
        f"{ALL} -optimality of the printed model"
    )
    assert judged(script, "(a 1) (b 1)", None, "box") == "model -optimal"


def test_a_list_of_the_wrong_length_does_not_shield_the_model():
    script = PAIR + "(maximize a)(maximize b)"
    for printed in ("", "(a 3)", "(a 3) (b 0) (b 0)"):
        assert judged(script, "(a 3) (b 0)", printed) == "model optimal:better-model -objective"
        assert judged(script, "(a 3) (b 1)", printed) == "model optimal -objective"


def test_one_objective_has_no_priority():
    assert judged(PAIR + "(maximize a)", "(a 2) (b 1)", "(a 3)", "box") == WRONG


def test_without_a_model_the_values_must_be_reached_together():
    script = PAIR + "(maximize a)(maximize b)(check-sat)"
    assert outcomes(script, "sat (objectives (a 3) (b 3))").endswith("objective:wrong-objective")


def test_a_bit_vector_is_unsigned_and_has_a_range():
    script = "(declare-const v (_ BitVec 2))({} v)(check-sat)"
    for sense, printed, expected in [
        ("maximize", "3", "objective optimal"),
        ("maximize", "1", "objective optimal:better-model"),
        ("minimize", "0", "objective optimal"),
        ("minimize", "2", "objective optimal:better-model"),
        ("maximize", "4", "objective:wrong-objective"),
        ("minimize", "(- 1)", "objective:wrong-objective"),
        ("maximize", "0.5", "objective:wrong-objective"),
    ]:
        found = outcomes(script.format(sense), f"sat (objectives (v {printed}))")
        assert found == f"model {expected}", (sense, printed)


def test_an_integer_cannot_reach_a_fraction():
    found = outcomes(PAIR + "(maximize a)(check-sat)", "sat (objectives (a 2.5))")
    assert found == "model:no-evidence objective:wrong-objective"


def test_values_that_no_model_attains():
    script, model = "(declare-const r Real)(declare-const n Int)(assert (< 0 r 3))", "(r 1.0) (n 0)"
    below = "(r (- 3.0 epsilon))"
    for goals, printed, priority, expected in [
        ("(minimize r)", "(r epsilon)", "lex", "model optimal -objective"),
        ("(minimize r)", "(r (- epsilon 1.0))", "lex", WRONG),
        ("(minimize r)", "(r (- oo))", "lex", WRONG),
        ("(assert (<= n 0))(minimize n)", "(n (- oo))", "lex", "model -objective -optimal"),
        ("(maximize r)(maximize n)", f"{below} (n 7)", "lex", "model -objective -optimal"),
        ("(maximize r)(maximize n)", f"{below} (n 7)", "pareto", "model -objective -optimal"),
        ("(maximize r)(minimize r)", f"{below} (r (- 1.0))", "box", WRONG),
        (
            "(maximize r)(maximize n)",
            "(r 2.0) (n oo)",
            "box",
            "model optimal:better-model -objective",
        ),
        ("(maximize r)", '(r "three")', "lex", "model -objective -optimal"),
        ("(maximize r)", "(r (/ 1 0))", "lex", "model -objective -optimal"),
        ("(maximize r)", "()", "lex", "model -objective -optimal"),
    ]:
        assert judged(script + goals, model, printed, priority) == expected, (goals, printed)


def test_an_optimum_that_is_not_printed():
    vector = "(declare-const v (_ BitVec 2))(maximize v)"
    assert judged(vector, "(v #b01)", None) == "model optimal:better-model"
    assert judged(vector, "(v #b01)", None, prove=False) == "model -optimal"
    assert judged("(declare-const n Int)(minimize n)", "(n 0)", None) == "model -optimal"
    assert judged("(declare-const r Real)(assert (<= r 1))(maximize r)", "(r 1.0)", None) == (
        "model optimal"
    )


def test_a_search_that_fails_gives_its_reason(monkeypatch):
    monkeypatch.setattr(objectives, "settle", scripted(Undecided("large", Reason.MEMORY_LIMIT)))
    assert judged(PAIR + "(maximize a)", "(a 3) (b 0)", "(a 3)") == f"{ALL}:memory-limit"
