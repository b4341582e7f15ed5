"""Whatever is done to a script or an answer, the only failure is `InputError`.

REFEREE_FUZZ_CASES sets a longer run.
"""

import os
import random
import re

import pytest

from referee import InputError, Limits
from referee.smt.theories import arithmetic, arrays, bitvectors, core, floats, strings
from tests.smt import test_dialects, test_scripts
from tests.smt.support import LIST, verdict_of

CASES = int(os.environ.get("REFEREE_FUZZ_CASES", "1500"))
EVERY_THEORY = f"""{LIST}(declare-const s String)(declare-const x Real)
(declare-const g (_ FloatingPoint 3 5))(declare-const b (_ BitVec 8))
(define-funs-rec ((size ((l List)) Int)) ((match l ((nil 0) ((cons h t) (+ 1 (size t)))))))
(push 1)(assert (str.in_re (str.++ s "a\\u{{62}}") (re.+ (re.range "a" "c"))))
(assert (fp.lt (fp.add RNE g ((_ to_fp 3 5) RTZ 0.5)) ((_ to_fp 3 5) b)))
(assert (forall ((p Bool))
  (! (or p (= (* x x) (to_real (size (cons 1 (cons 2 nil)))))) :pattern (p))))
(check-sat-assuming ((bvult ((_ extract 3 0) b) (_ bv9 4))))(pop 1)"""
ITS_MODEL = """sat ((define-fun s () String "c")
(define-fun g () (_ FloatingPoint 3 5) (fp #b0 #b000 #x1))
(define-fun b () (_ BitVec 8) #x51)(define-fun x () Real (root-obj (+ (^ x 2) (- 2)) 1))
(define-fun head ((l List)) Int 0)(define-fun div0 ((a Int) (b Int)) Int 0))
((b #x51) ((head nil) 0))"""
PAIRS = [
    *[(EVERY_THEORY, ITS_MODEL)] * 12,
    *((test_dialects.SCRIPT, answer) for answer in test_dialects.ANSWERS.values()),
    *(
        (f"{script}(assert {formula})(check-sat)", f"sat ({test_scripts.ONE})")
        for formula, script in test_scripts.TRUE_FORMULAS
    ),
]
ODD = ["", *'|"_!-0²;', "as", "#x", "#b2", "1.", "99999999999", "()", ":x"]


def pieces(text):
    return re.findall(r"\s+|[()]|[^\s()]+", text)


def subexpression(parts, start):
    depth = 0
    for end in range(start, len(parts)):
        depth += (parts[end] == "(") - (parts[end] == ")")
        if depth <= 0:
            break
    return slice(start, end + 1)


def damaged(generator, text, donor):
    parts = pieces(text)
    for _ in range(generator.randint(1, 2)):
        place = subexpression(parts, generator.randrange(len(parts)))
        graft = donor[subexpression(donor, generator.randrange(len(donor)))]
        odd = [generator.choice(ODD)]
        parts[place] = generator.choice([graft, graft, odd, [*parts[place], " ", *graft]])
    return "".join(parts)


def test_the_undamaged_pairs_are_verified():
    assert {verdict_of(*pair).outcome for pair in PAIRS} == {"verified"}


def test_damage_gives_a_verdict_or_an_input_error():
    outcomes = set()
    for seed in range(CASES):
        generator = random.Random(seed)
        pair = list(generator.choice(PAIRS))
        side = generator.randrange(2)
        pair[side] = damaged(generator, pair[side], pieces(" ".join(pair)))
        try:
            verdict = verdict_of(*pair, prove=False, limits=Limits(max_steps=10_000))
        except InputError as error:
            assert error.line >= 1, pair
        else:
            outcomes.add(verdict.outcome)
            assert str(verdict), pair
    assert outcomes == {"verified", "refuted", "undecided"}


OPERANDS = ["true", "1", "0.5", "#b01", '"a"', "re.all", "RNE", "(_ +zero 3 5)"]


@pytest.mark.parametrize("theory", [core, arithmetic, arrays, bitvectors, floats, strings])
def test_any_operator_with_any_indices_and_operands(theory):
    rng, accepted = random.Random(0), 0
    for name in sorted(theory.OPERATORS) * 40:
        indices = " ".join(rng.choices("0125", k=rng.choice([0, 0, 1, 2])))
        operands = rng.choices(rng.sample(OPERANDS, rng.randint(1, 2)), k=rng.randrange(4))
        term = f"({f'(_ {name} {indices})' if indices else name} {' '.join(operands)})"
        try:
            verdict = verdict_of(f"(assert (let ((t {term})) (= t t)))(check-sat)", "sat ()")
        except InputError:
            continue
        assert verdict.outcome != "refuted", term
        accepted += 1
    assert accepted or theory is arrays
