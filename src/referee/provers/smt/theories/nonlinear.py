"""Nonlinear arithmetic, by incremental linearisation (Cimatti and others, 2018).

The simplex takes each monomial for a variable. Where its value is not the product of its factors',
a product of two bounds cuts that point off. `combinations` looks further ahead.
"""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil, floor
from time import process_time
from typing import Any, Final

from gmpy2 import mpq

from referee.limits import TimeLimit
from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.inequalities import add_signs, monomial, square, times
from referee.provers.smt.theories.theory import Theory, name_of
from referee.smt.refutation.graph import Form, Kind, Node
from referee.smt.syntax.sorts import INT
from referee.verdict import Undecided

_LARGEST_POWER: Final = 64
_ROUNDS_BEFORE_COMBINING: Final = 3
_MOST_COMPARED: Final = 3
_SIMPLE_DENOMINATOR: Final = 16
_MOST_BITS: Final = 4096


def _sign(number: Any) -> int:
    return int(number > 0) - int(number < 0)


class Nonlinear(Theory):
    subject = "nonlinear arithmetic"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._halves: dict[int, tuple[int, int]] = {}
        """Each monomial as the product of two nodes."""
        self._rounds = 0
        self._start = process_time()
        self._wasted = 0.0
        """Seconds in which combinations were tried in vain."""
        self._effort = 0
        self._factored: set[Any] = set()

    def introduce(self, number: int, node: Node, name: str) -> None:
        encoding = self.encoding
        if name == "*":
            factors = [self.nodes[arg] for arg in node.args]
            if any(each.kind is Kind.SUM or name_of(each) == "*" for each in factors):
                if self._can_expand(number):
                    encoding.fact("expand", number, about=number)
            elif number not in self._halves:
                self._halve(number)
        elif name in ("div", "mod", "/"):
            encoding.law("quotient" if name == "/" else "euclid", *node.args, about=number)
        elif name in ("^", "**"):
            exponent = self.graph.constant(node.args[1])
            if exponent in range(1, _LARGEST_POWER) and name == "**":
                encoding.law("integer-power", *node.args, about=number)
            elif exponent == 1:
                encoding.law("first-power", node.args[0], about=number)
            elif exponent in range(2, _LARGEST_POWER):
                encoding.law("next-power", *node.args, about=number)

    def _can_expand(self, number: int) -> bool:
        try:
            self.encoding.statement.polynomials.of(number)
        except TimeLimit:
            raise
        except Undecided:
            return False
        return True

    def _halve(self, number: int) -> None:
        factors = self.nodes[number].args
        odd = [factor for factor, power in Counter(factors).items() if power % 2]
        if odd:
            rest = list(factors)
            rest.remove(odd[-1])
            halves = monomial(self.encoding, tuple(rest)), odd[-1]
        else:
            halves = (monomial(self.encoding, factors[::2]),) * 2
        self._halves[number] = halves
        self.encoding.watch(number, halves[0])
        if not odd:
            square(self.encoding, {(halves[0],): 1})
        if name_of(self.nodes[halves[0]]) == "*":
            self.introduce(halves[0], self.nodes[halves[0]], "*")

    def _wrong(self, assignment: Assignment) -> list[int]:
        value = assignment.number
        return [
            number
            for number in assignment.named("*")
            if (halves := self._halves.get(number))
            and value(number) != value(halves[0]) * value(halves[1])
        ]

    def refine(self, assignment: Assignment) -> None:
        value = assignment.number
        for number in self._wrong(assignment):
            x, y = self._halves[number]
            if _sign(value(number)) != _sign(value(x)) * _sign(value(y)):
                add_signs(self.encoding, {(x,): 1}, {(y,): 1})
            if max(abs(value(x)), abs(value(y))) <= 1 < abs(value(number)):
                # These hold whatever the signs are, of which a long product has too many.
                for a, b in product((1, -1), (1, -1)):
                    self._multiply(({x: a}, 1), ({y: b}, 1), False)

    def persist(self, assignment: Assignment) -> None:
        wrong = self._wrong(assignment)
        self._rounds += bool(wrong)
        if wrong and self._rounds > _ROUNDS_BEFORE_COMBINING and self._combine(assignment):
            return
        for number in wrong:
            self.graph.deadline.check()
            self._compare(number, assignment)
            self._cut(number, assignment)

    def _combine(self, assignment: Assignment) -> bool:
        from referee.provers.smt.theories.algebra import System
        from referee.provers.smt.theories.combinations import EFFORTS, Combinations

        start, size = process_time(), self.encoding.size
        if 2 * self._wasted > start - self._start:
            return False
        system = System(self.encoding, assignment)
        search = Combinations(self.encoding, assignment, system)
        # The first efforts are so cheap that each try starts with them.
        found = system.refute() or any(map(search.refute, EFFORTS[: self._effort + 1]))
        if not found and self._effort:
            system.split(self._factored)
        if self.encoding.size > size:
            return True
        self._effort += 1
        self._wasted += process_time() - start
        return False

    def _multiply(self, a: tuple[Form, Any], b: tuple[Form, Any], strict: bool) -> None:
        """Add the product of two bounds, each a form that is at most, or below, a limit."""
        first, second = (
            -self.encoding.bound({n: -c for n, c in form.items()}, -limit)
            if strict
            else self.encoding.bound(form, limit)
            for form, limit in (a, b)
        )
        times(self.encoding, first, second)

    def _cut(self, number: int, assignment: Assignment) -> None:
        """Add (x - a)(y - b) >= 0 or <= 0, for the simplest point (a, b) that the value breaks."""
        x, y = self._halves[number]
        u, v, w = map(assignment.number, (x, y, number))
        xs, ys = self._points(x, assignment), self._points(y, assignment)
        for i, j in sorted(product(range(len(xs)), range(len(ys))), key=max):
            a, b = xs[i], ys[j]
            claimed = _sign(w - b * u - a * v + a * b)
            if claimed and _sign((u - a) * (v - b)) != claimed:
                for s in (1, -1):
                    self._multiply(({x: s}, s * a), ({y: -s * claimed}, -s * claimed * b), False)
                return

    def _points(self, number: int, assignment: Assignment) -> list[Any]:
        """Numbers ever closer to the value, so that the coefficients stay short."""
        value, simplex = mpq(assignment.number(number)), assignment.simplex
        bounds = [side[number][0][0] for side in (simplex.lower, simplex.upper) if number in side]
        power = 1 << int(abs(value)).bit_length()
        points = [0, 1, -1, *bounds, _sign(value) * power, _sign(value) * (power // 2)]
        if self.graph.sort(number) is not INT:
            # Only a tangent at the very point of contact will do, and that is often a simple one.
            fraction = Fraction(int(value.numerator), int(value.denominator))
            points.append(fraction.limit_denominator(_SIMPLE_DENOMINATOR))
        for scale in (mpq(8, power), mpq(256, power), 1, 4, 64, 1 << 12, 1 << 32):
            if self.graph.sort(number) is not INT or scale <= 1:
                points += [mpq(floor(value * scale)) / scale, mpq(ceil(value * scale)) / scale]
        points.append(value)
        short = [
            p for p in map(mpq, points) if (p.numerator * p.denominator).bit_length() < _MOST_BITS
        ]
        return list(dict.fromkeys(short))

    def _compare(self, number: int, assignment: Assignment) -> None:
        """x y and x z must be in the order of y and z, or in the reverse; x x and y y likewise."""
        value, found = assignment.number, 0
        ours = self._halves[number]
        for other in assignment.named("*"):
            theirs = self._halves.get(other)
            if theirs is None or other == number or found == _MOST_COMPARED:
                continue
            pairs: list[tuple[Form, Form]] = [
                ({x: 1}, {y: 1, z: -1})
                for x, y in (ours, ours[::-1])
                for same, z in (theirs, theirs[::-1])
                if x == same and y != z
            ]
            if ours[0] == ours[1] and theirs[0] == theirs[1] != ours[0]:
                pairs = [({ours[0]: 1, theirs[0]: 1}, {ours[0]: 1, theirs[0]: -1})]
            for first, second in pairs[:1]:
                s, t = (_sign(sum(c * value(n) for n, c in f.items())) for f in (first, second))
                if s * t != _sign(value(number) - value(other)):
                    found += 1
                    for a, b in product((-s,) if s else (1, -1), (-t,) if t else (1, -1)):
                        scaled = [
                            ({n: k * c for n, c in f.items()}, 0)
                            for f, k in ((first, a), (second, b))
                        ]
                        self._multiply(scaled[0], scaled[1], bool(s * t))
