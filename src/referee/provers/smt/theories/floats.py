"""Floating point, as classes, signs and real values, with each rounding refined on demand."""

from typing import Any, Final

from gmpy2 import mpq

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.evaluation import grounds
from referee.provers.smt.theories.theory import Theory
from referee.smt.refutation.graph import Node
from referee.smt.syntax.numbers import quotient
from referee.smt.syntax.sorts import FLOATING_POINT, REAL, ROUNDING_MODE, bit_vector
from referee.smt.theories.floats_arithmetic import from_real
from referee.smt.theories.floats_values import Float, Format, RoundingMode

_PLAIN: Final = {
    "fp.lt": "float-less",
    "fp.leq": "float-at-most",
    "fp.gt": "float-greater",
    "fp.geq": "float-at-least",
    "fp.eq": "float-equal",
    "fp.neg": "float-negation",
    "fp.abs": "float-magnitude",
    "fp.min": "float-minimum",
    "fp.max": "float-maximum",
    "fp.rem": "float-remainder",
}
_ROUNDED: Final = {
    "fp.add": "float-sum",
    "fp.sub": "float-difference",
    "fp.mul": "float-product",
    "fp.div": "float-quotient",
    "fp.fma": "float-fused",
    "fp.sqrt": "float-root",
    "fp.roundToIntegral": "float-integral",
}
_TO_WORDS: Final = {"fp.to_ubv": "float-to-unsigned", "fp.to_sbv": "float-to-signed"}
_PINNED: Final = (*_ROUNDED, "fp.rem", "fp.to_ubv", "fp.to_sbv", "fp.to_ieee_bv")
_WIDEST_EXPONENT: Final = 15
"""Past this, the real values are too long to compute with."""
_MOST_ROUNDS: Final = 300


def _real(value: Float) -> Any:
    mantissa, exponent = value.exact()
    return mantissa * mpq(2) ** exponent


def _round(layout: Format, mode: RoundingMode, real: Any) -> Float:
    return from_real(layout, mode, quotient(int(real.numerator), int(real.denominator)))


class Floats(Theory):
    subject = "floating point"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._rounds = 0
        self._encoded: dict[int, tuple[int, ...]] = {}
        """The sign, exponent and fraction of each float that is made of bits."""

    def _is_float(self, number: int) -> bool:
        sort = self.graph.sort(number)
        return sort.symbol is FLOATING_POINT and sort.indices[0] <= _WIDEST_EXPONENT

    def introduce(self, number: int, node: Node, name: str) -> None:
        encoding, args = self.encoding, node.args
        if encoding.statement.values.of(number) is not None:
            return
        if node.sort is ROUNDING_MODE:
            encoding.law("rounding-modes", number, about=number)
        if name in _PLAIN and len(args) <= 2 and self._is_float(args[0]):
            encoding.law(_PLAIN[name], *args, about=number)
        if name in _TO_WORDS and self._is_float(args[1]):
            encoding.law(_TO_WORDS[name], number, *args, about=number)
        if not self._is_float(number):
            return
        encoding.law("classes", number, about=number)
        if name in _ROUNDED:
            encoding.law(_ROUNDED[name], *args[1:], args[0], about=number)
        elif name == "to_fp_unsigned":
            encoding.law("from-unsigned", number, *args, about=number)
        elif name == "fp" or (name == "to_fp" and len(args) == 1):
            self._encoded[number] = args if name == "fp" else self._fields(args[0], number)
            encoding.law("encoding", number, *self._encoded[number], about=number)
        elif name == "to_fp" and self.graph.sort(args[1]) is REAL:
            encoding.law("round-sign", number, *args, about=number)
            encoding.law("round-direction", number, *args, about=number)
        elif name == "to_fp" and (self.graph.sort(args[1]).width or self._is_float(args[1])):
            law = "from-signed" if self.graph.sort(args[1]).width else "from-float"
            encoding.law(law, number, *args, about=number)

    def _fields(self, word: int, number: int) -> tuple[int, ...]:
        exponent, precision = self.graph.sort(number).indices
        top = exponent + precision - 1
        ranges = ((top, top), (top - 1, precision - 1), (precision - 2, 0))
        fields = [self.encoding.apply(f"(_ extract {high} {low})", word) for high, low in ranges]
        if self.graph.sort(word) is bit_vector(top + 1) and self.nodes[number].args == (word,):
            self.encoding.equal(word, self.encoding.apply("concat", *fields))
        return tuple(fields)

    def _values(self, assignment: Assignment) -> dict[int, Float]:
        """By a member of each class. Adds a law for one whose real value is that of no float."""
        encoding, known = self.encoding, grounds(self.encoding, assignment)
        values: dict[int, Float] = {}
        for sort, classes in assignment.classes.items():
            for root, [number, *_] in classes.items() if sort.symbol is FLOATING_POINT else ():
                if root in known:
                    values[number] = self.nodes[known[root]].label
                elif self._is_float(number):
                    layout = Format(*sort.indices)
                    nan, infinite, negative = (
                        encoding.apply(name, number) in assignment.true
                        for name in ("fp.isNaN", "fp.isInfinite", "fp.isNegative")
                    )
                    real = mpq(assignment.number(encoding.apply("fp.to_real", number)))
                    below = _round(layout, RoundingMode.RTN, real).with_sign(negative)
                    values[number] = (
                        layout.nan() if nan else layout.infinity(negative) if infinite else below
                    )
        return values

    def refine(self, assignment: Assignment) -> None:
        for equation in assignment.disequations:
            if self._is_float(self.nodes[equation].args[0]):
                self.encoding.law("float-same", *self.nodes[equation].args, about=equation)
        values = self._values(assignment)
        by_root = {assignment.root(number): value for number, value in values.items()}
        for number, mode, real in self._roundings(assignment):
            ours, (rounding, source) = by_root[assignment.root(number)], self.nodes[number].args
            for other, value in values.items():
                if value.format == ours.format and value.is_finite and not ours.is_nan:
                    side = real - _real(value)
                    if (side <= 0 < ours.rank - value.rank) or (side >= 0 > ours.rank - value.rank):
                        self.encoding.law("round-past", other, rounding, source, about=number)
            for other, other_mode, other_real in self._roundings(assignment):
                theirs = by_root[assignment.root(other)]
                alike = other_mode is mode and theirs.format == ours.format
                if alike and real <= other_real and ours.rank > theirs.rank:
                    args = (rounding, source, self.nodes[other].args[1])
                    self.encoding.law("round-monotone", number, *args, about=number)

    def _roundings(self, assignment: Assignment) -> list[tuple[int, RoundingMode, Any]]:
        """Each rounding of a real, with its mode and that real."""
        known, found = grounds(self.encoding, assignment), []
        for number in assignment.named("to_fp"):
            args = self.nodes[number].args
            mode = known.get(assignment.root(args[0]))
            if mode and self._is_float(number) and self.graph.sort(args[-1]) is REAL:
                found.append((number, self.nodes[mode].label, mpq(assignment.number(args[1]))))
        return found

    def persist(self, assignment: Assignment) -> None:
        encoding, values = self.encoding, self._values(assignment)
        self._rounds += bool(values)
        if not values or self._rounds > _MOST_ROUNDS:
            return
        known, size = grounds(encoding, assignment), encoding.size
        by_root = {assignment.root(number): value for number, value in values.items()}
        first: dict[Float, int] = {}
        for number, value in values.items():
            real = assignment.number(encoding.apply("fp.to_real", number))
            if assignment.root(number) not in known and value.is_finite and _real(value) != real:
                encoding.law("float-next", number, self._constant(value, number), about=number)
            elif first.setdefault(value, number) != number:
                encoding.law("float-same", number, first[value], about=number)
        for number, mode, real in self._roundings(assignment):
            value, args = by_root[assignment.root(number)], self.nodes[number].args
            if value.rank != _round(value.format, mode, real).rank:
                for direction in (RoundingMode.RTN, RoundingMode.RTP):
                    near = self._constant(_round(value.format, direction, real), number)
                    encoding.law("round-past", near, *args, about=number)
                    encoding.law("round-direction", near, *args, about=number)
        self._compare_encodings(assignment, by_root)
        if encoding.size == size:
            self._pin(assignment, by_root)

    def _constant(self, value: Float, like: int) -> int:
        return self.encoding.constant(value, self.graph.sort(like))

    def _compare_encodings(self, assignment: Assignment, by_root: dict[int, Float]) -> None:
        encoded = [number for number in self._encoded if number in assignment.relevant]
        for number in encoded:
            value, fields = by_root[assignment.root(number)], self._encoded[number]
            sign, exponent, fraction = map(assignment.value, fields)
            head = sign << value.format.exponent_bits | exponent
            spelled = value.format.from_bits(head << value.format.precision - 1 | fraction)
            if spelled == value:
                continue
            alike = [n for n in encoded if n != number and self._alike(n, number)]
            others = [self._encoded[n] for n in alike[:4]]
            for each in (value, spelled):
                word = self.encoding.constant(each.bits, bit_vector(sum(each.format)))
                others.append(self._fields(word, number))
            for other in others:
                self.encoding.law("encoding-order", number, *fields, *other, about=number)

    def _alike(self, first: int, second: int) -> bool:
        return self.graph.sort(first) is self.graph.sort(second)

    def _pin(self, assignment: Assignment, by_root: dict[int, Float]) -> None:
        """Equate operands with their values, so that evaluation can check the result."""
        for number in assignment.named(*_PINNED):
            for arg in self.nodes[number].args:
                if value := by_root.get(assignment.root(arg)):
                    self.encoding.law("float-same", arg, self._constant(value, arg), about=arg)
