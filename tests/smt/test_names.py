"""Scope and position decide what a token is, so no verdict turns on what things are called."""

import random
import re

import pytest
import z3

from referee.smt.syntax.script import Script
from referee.source import Source
from referee.verdict import InputError
from tests.smt.support import result, truth, verdict_of

words = str.split
COMMAND_WORDS = words("""
    assert check-sat declare-const declare-fun define-fun echo exit get-model get-value pop push
    reset set-logic sat unsat unknown success error model function default type
""")
# A script must quote these, and solvers print them bare.
RESERVED = words("""
    let forall exists lambda match par
""")
BUILTINS = words("""
    select store const concat extract bvadd bv1 str.len re.all fp RNE NaN is as-array root-obj
    real_algebraic_number implies iff if pble at-most partial-order div0 mod0 sin @
""")
ARITHMETIC = words("""
    + - * / < <= div mod abs to_real ^
""")
VALUE_NAMES = words("""
    U!val!0 U!val!1 @U_0 @U_1 @uc_U_0 @const_1 @const_2 @fun_3 k!0 x!0 x!1 _arg_1 skolem1_a
    sk!1!1 t!1 v!1 v!2
""")
SORT_NAMES = words("""
    Real String Seq Set List BitVec RoundingMode Float32 int bool const fun
""")

STACK = """(set-logic QF_UFDT)
(declare-datatype $Op (($up ($inner $Op)) ($down) ($stay)))(declare-const $o $Op)
(define-fun $rests (($x $Op)) Bool
  (match $x (($down true) (($up $y) ((_ is $stay) $y)) ($z false))))
(assert (! ($rests $o) :named $rule))(assert (let (($x $o)) (distinct $x $down)))"""
BOX = """(set-logic QF_UFDT)(declare-datatype $Box (par ($T) (($full ($item $T)) ($empty))))
(declare-const $b ($Box Bool))(assert (and ((_ is $full) $b) ($item $b)))"""
GRAPH = """(set-logic UF)(declare-sort $U 0)(declare-const $a $U)(declare-const $b $U)
(declare-fun $next ($U) $U)(assert (distinct $a $b))(assert (= ($next $a) $b))
(assert (forall (($v $U)) (distinct ($next $v) $v)))"""
LOADS = """(set-logic QF_UFLIA)(declare-const $n Int)(declare-fun $load (Int) Int)
(assert (! (> $n 2) :named $floor))(assert (! (= ($load $n) (- 1)) :named $rule))"""
Z3_GRAPH = """sat ((declare-fun U!val!0 () $U)(declare-fun U!val!1 () $U)
(define-fun $a () $U U!val!1)(define-fun $b () $U U!val!0)
(define-fun $next ((x!0 $U)) $U (ite (= x!0 U!val!1) U!val!0 %s)))"""
CVC5_GRAPH = """sat (\n; cardinality of $U is 2\n; rep: (as @U_0 $U)\n; rep: (as @U_1 $U)
(define-fun $a () $U (as @U_1 $U))(define-fun $b () $U (as @U_0 $U))
(define-fun $next ((_arg_1 $U)) $U (ite (= (as @U_1 $U) _arg_1) (as @U_0 $U) (as @U_1 $U))))"""
YICES_GRAPH = """sat\n(= $a @const_2)\n(= $b @const_1)\n(= $next @fun_3)
(function @fun_3 (type (-> $U $U)) (= (@fun_3 @const_2) @const_1) (default @const_2))"""
LOADS_MODEL = "sat ((define-fun $n () Int 3)(define-fun $load ((x!0 Int)) Int (- 1)))"
CLASH = LOADS + "(assert (! (< $n 1) :named $ceiling))"

CASES = [
    (STACK, "(get-model)", "sat ((define-fun $o () $Op ($up $stay)))", None),
    (STACK, "(get-model)", "sat ((define-fun $o () $Op ($up $down)))", "invalid-model"),
    (STACK, "(get-value ($o))", "sat (($o ($up $stay)))", None),
    (LOADS, "", "unsat", "model-exists"),
    (
        BOX,
        "(get-model)",
        "sat ((define-fun $b () ($Box Bool) ((as $full ($Box Bool)) true)))",
        None,
    ),
    (BOX, "(get-model)", "sat ((define-fun $b () ($Box Bool) $empty))", "invalid-model"),
    (GRAPH, "(get-model)", Z3_GRAPH % "U!val!1", None),
    (GRAPH, "(get-model)", Z3_GRAPH % "U!val!0", "invalid-model"),
    (GRAPH, "(get-model)", CVC5_GRAPH, None),
    (GRAPH, "(get-model)", YICES_GRAPH, None),
    (GRAPH, "(get-value ($a $b))", "sat (($a U!val!1) ($b U!val!1))", "invalid-model"),
    (GRAPH + "(assert (= $a ($next $a)))", "", "unsat", None),
    (LOADS, "(get-model)(get-value (($load $n)))", LOADS_MODEL + "((($load $n) (- 1)))", None),
    (LOADS, "(get-model)(get-value ($n))", LOADS_MODEL + "(($n 4))", "wrong-value"),
    (CLASH, "(get-unsat-core)", "unsat ($floor $ceiling)", None),
]


def renamed(script, answer, rng):
    """Each `$name` gets a word that means something else in another place."""
    pool = COMMAND_WORDS + RESERVED + BUILTINS + VALUE_NAMES
    pool += [] if "Int" in script else ARITHMETIC
    marked = list(dict.fromkeys(re.findall(r"\$(\w+)", script)))
    sorts = [name for name in marked if name[0].isupper()]
    names = dict(zip(marked, rng.sample(pool, len(marked)), strict=True))
    names |= zip(sorts, rng.sample(SORT_NAMES + COMMAND_WORDS, len(sorts)), strict=True)

    def spell(text, must_quote):
        def one(match):
            name = names[match[1]]
            return f"|{name}|" if name in must_quote or rng.random() < 0.2 else name

        return re.sub(r"\$(\w+)", one, text)

    return spell(script, RESERVED), spell(answer, [])


@pytest.mark.parametrize(("script", "requests", "answer", "reason"), CASES, ids=range(len(CASES)))
def test_renaming_changes_no_verdict(script, requests, answer, reason):
    script += "(check-sat)" + requests
    plain = verdict_of(script.replace("$", "my_"), answer.replace("$", "my_"))
    assert plain.reason == reason
    rng = random.Random(13)
    for _ in range(3 if answer.startswith("unsat") else 50):
        texts = renamed(script, answer, rng)
        verdict = verdict_of(*texts)
        assert (verdict.reason, verdict.not_checked) == (reason, plain.not_checked), texts


@pytest.mark.parametrize(
    "script",
    [
        "(declare-sort U 0)(declare-const U!val!0 U)(declare-const U!val!1 U)(declare-const b U)"
        "(assert (distinct b U!val!1 U!val!0))",
        "(declare-sort U 0)(declare-const U!val!0 Int)(declare-const b U)(assert (> U!val!0 1))"
        "(declare-fun f (U) Int)(assert (= (f b) U!val!0))",
        "(declare-sort P 1)(declare-const a (P Int))(declare-const b (P Bool))"
        "(declare-fun f ((P Int)) (P Bool))(declare-const c (P Int))"
        "(assert (and (= (f a) b) (distinct (f c) b)))",
        "(declare-datatype F ((and (l F) (r F)) (not (m F)) (top)))(declare-const f F)"
        "(assert (and (= f (and top (not top))) (not false)))",
        "(declare-datatype D ((u) (v (s Int))))(declare-datatype E ((u) (v (s Int))))"
        "(declare-const y E)(declare-const z D)(assert (= (s y) 3))(assert (= z (as u D)))"
        "(assert (= y ((as v E) 3)))",
        "(declare-fun f (Int) Int)(declare-fun f (Bool) Int)(assert (< (f 1) (f true)))",
    ],
    ids=range(6),
)
def test_what_z3_prints_for_names_that_clash(script):
    script += "(check-sat)(get-model)"
    answer = z3.Z3_eval_smtlib2_string((context := z3.Context()).ref(), script)
    assert verdict_of(script, answer).outcome == "verified", (answer, context)


def test_a_constructor_with_a_commands_name_certifies_no_false_unsat():
    script = "(declare-datatype Op ((push) (pop)))(declare-const o Op)"
    script += "(assert (= (match o ((push 1) (pop 2))) 2))(check-sat)"
    assert verdict_of(script, "unsat").outcome == "refuted"


def test_the_scripts_name_comes_first_in_a_definition():
    script = "(declare-sort U 0)(declare-const U!val!0 U)(declare-const b U)"
    model = "(define-fun U!val!0 () U (as @a U))(define-fun b () U U!val!0)"
    assert truth("(= b U!val!0)", script, model) is True


def test_the_sorts_choose_among_overloaded_names():
    script = "(declare-datatype Door ((open) (unset)))(declare-datatype Lamp ((lit) (unset)))"
    script += "(declare-datatype Box (par (T) ((box (item T)))))(declare-const b (Box Lamp))"
    model = "(define-fun b () (Box Lamp) (box unset))"
    assert truth("(and ((_ is unset) (item b)) (distinct unset open))", script, model) is True
    with pytest.raises(InputError, match="ambiguous"):
        result(script + "(assert (= unset unset))")
    with pytest.raises(InputError, match="already declared"):
        result(script + "(declare-const open Door)")


def test_pop_takes_back_an_overloading():
    script = "(declare-const a Int)(push 1)(declare-const a Bool)(pop 1)"
    with pytest.raises(InputError, match="Int where Bool"):
        result(script + "(assert a)")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_line_end_is_a_character_only_between_quotes(end, tmp_path):
    lines = ["; lengths", "(assert", '  (= (str.len "a', f'b") {2 + len(end)}))', "(check-sat)"]
    path = tmp_path / "lines.smt2"
    path.write_bytes(end.join(lines).encode())
    assert next(Script(Source.of(path)).queries()).assertions[0].lines == (2, 4)
    assert verdict_of(end.join(lines), "sat ()").outcome == "verified"
