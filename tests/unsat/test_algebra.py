"""Our prover alone, on facts that no number of cuts at single points can show."""

import pytest

from tests.unsat.support import proves, script

NONLINEAR = [
    "(and (> j 0) (distinct (mod (+ i (* j j)) j) (mod i j)))",
    "(and (> j 0) (distinct (mod (* (mod i j) (mod i j)) j) (mod (* i i) j)))",
    "(and (= (mod i 2) 0) (= (mod (h i) 2) 1) (= (* i j) (h i)))",
    "(= (mod (* i (+ i 1)) 2) 1)",
    "(= (* i i) (+ (* 4 j) 3))",
    "(and (= (+ (* x y y) y (h i)) 0) (< 1 (* 4 x (h i))))",
    "(and (= (+ (* x x) (* y y)) 1) (> (+ (* 3 x) (* 4 y)) 5))",
    "(and (> i 0) (<= (* i i) j) (< (div j i) i))",
    "(and (= (* x x) 5) (> x 0) (> y 0) (< (* x x x y) (* 11 y)))",
]


@pytest.mark.parametrize("formula", NONLINEAR)
def test_a_certificate_is_found(formula):
    assert proves(script(formula), 60)
