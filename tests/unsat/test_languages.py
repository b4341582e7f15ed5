"""Our prover alone, on facts about strings of every length."""

import pytest

from tests.unsat.support import proves, script

LOWER = '(str.in_re s (re.* (re.range "a" "z")))'
FORMULAS = [
    '(str.contains (str.replace_all s "<" "&lt;") "<script")',
    '(str.contains (str.replace_re_all s (re.range "0" "9") "#") "7")',
    f'(and {LOWER} (not (str.in_re (str.replace s "a" "b") (re.* (re.range "a" "z")))))',
    f"(and {LOWER} (<= 0 i) (< i (str.len s)) (< (str.to_code (str.at s i)) 97))",
    "(and (= (str.to_code s) (str.to_code t)) (>= (str.to_code s) 0) (distinct s t))",
    "(and (<= 0 i 999) (> (str.len (str.from_int i)) 3))",
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_certificate_is_found(formula):
    assert proves(script(formula), 60)


@pytest.mark.parametrize(
    "formula",
    [
        '(and (= s "aabb") (str.contains (str.replace_all s "ab" "") "ab"))',
        '(and (= (str.len s) 1) (str.contains (str.replace_all s "<" "<<") "<"))',
    ],
)
def test_a_replacement_may_leave_or_bring_its_pattern(formula):
    assert not proves(script(formula), 2)
