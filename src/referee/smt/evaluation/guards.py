"""What the conditions on the way to a recursive call tell about integers and constructors."""

from typing import Any, Final, NamedTuple

from referee.smt.syntax.sorts import INT
from referee.smt.syntax.terms import LITERAL, Op, Term
from referee.smt.theories.arithmetic import OPERATORS as ARITHMETIC
from referee.smt.theories.core import AND, DISTINCT, EQUALS, IMPLIES, NOT, OR
from referee.smt.theories.datatypes import Constructor, Selector, Tester, constructors_of

_MAX_DEPTH: Final = 8
# For `left OP right`: the sign that makes `left - right` at least the second number.
_ORDERINGS: Final[dict[Op, tuple[int, int]]] = {
    ARITHMETIC[">="]: (1, 0),
    ARITHMETIC[">"]: (1, 1),
    ARITHMETIC["<="]: (-1, 0),
    ARITHMETIC["<"]: (-1, 1),
}

Path = tuple[Any, ...]
"""A term, followed by the selectors that are applied to it."""


class Form(NamedTuple):
    """A sum of integer terms, each with a factor, and of a constant."""

    factors: dict[Term, int]
    constant: int

    def plus(self, other: "Form", times: int = 1) -> "Form":
        factors = dict(self.factors)
        for atom, factor in other.factors.items():
            factors[atom] = factors.get(atom, 0) + times * factor
        return Form(factors, self.constant + times * other.constant)

    def variable_part(self) -> frozenset[tuple[Term, int]]:
        return frozenset(item for item in self.factors.items() if item[1])


def linear_form(term: Term, depth: int = 0) -> Form:
    if term.op is LITERAL and isinstance(term.value, int):
        return Form({}, term.value)
    subtracts = term.op is ARITHMETIC["-"]
    if depth == _MAX_DEPTH or len(term.args) > 4 or not (subtracts or term.op is ARITHMETIC["+"]):
        return Form({term: 1}, 0)
    form = Form({}, 0)
    for index, arg in enumerate(term.args):
        negated = subtracts and (index > 0 or len(term.args) == 1)
        form = form.plus(linear_form(arg, depth + 1), -1 if negated else 1)
    return form


def selector_path(term: Term) -> Path:
    selectors: list[Selector] = []
    while isinstance(term.op, Selector):
        selectors.append(term.op)
        term = term.args[0]
    return (term, *reversed(selectors))


class Guards:
    def __init__(self) -> None:
        self.floors: dict[frozenset[tuple[Term, int]], int] = {}
        """The least value of some linear forms."""
        self._possible: dict[Path, set[Constructor]] = {}

    def given(self, condition: Term, truth: bool) -> "Guards":
        guards = Guards()
        guards.floors, guards._possible = dict(self.floors), dict(self._possible)
        pending = [(condition, truth)]
        seen = set(pending)
        while pending:
            parts = set(guards._learn(*pending.pop())) - seen
            seen |= parts
            pending += parts
        return guards

    def is_positive(self, form: Form) -> bool:
        floor = self.floors.get(form.variable_part())
        return floor is not None and floor + form.constant > 0

    def selects_fields(self, path: Path) -> bool:
        """Whether each selector of `path` meets its own constructor, and so gives a part."""
        for length in range(1, len(path)):
            constructor = path[length].constructor
            everything = set(constructors_of(constructor.result))
            if not self._possible.get(path[:length], everything) <= {constructor}:
                return False
        return True

    def _learn(self, term: Term, truth: bool) -> list[tuple[Term, bool]]:
        """Note what an atom says, or return the parts of a formula whose truth follows."""
        op, args = term.op, term.args
        if op is NOT:
            return [(args[0], not truth)]
        if op is (AND if truth else OR):
            return [(arg, truth) for arg in args]
        if op is IMPLIES and not truth:
            return [*((arg, True) for arg in args[:-1]), (args[-1], False)]
        if isinstance(op, Tester):
            self._narrow(args[0], op.constructor, truth)
        elif len(args) == 2 and (op is EQUALS or op is DISTINCT):
            for subject, other in (args, args[::-1]):
                if isinstance(other.op, Constructor) and not other.args:
                    self._narrow(subject, other.op, truth == (op is EQUALS))
        elif len(args) == 2 and op in _ORDERINGS and args[0].sort is INT:
            sign, least = _ORDERINGS[op]
            if not truth:
                sign, least = -sign, 1 - least
            form = Form({}, 0).plus(linear_form(args[0]), sign).plus(linear_form(args[1]), -sign)
            part, floor = form.variable_part(), least - form.constant
            self.floors[part] = max(floor, self.floors.get(part, floor))
        return []

    def _narrow(self, subject: Term, constructor: Constructor, truth: bool) -> None:
        path = selector_path(subject)
        possible = self._possible.get(path, set(constructors_of(subject.sort)))
        self._possible[path] = possible & {constructor} if truth else possible - {constructor}
