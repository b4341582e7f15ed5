"""Bit-vectors as polynomials, and as integers."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any, Final

from referee.limits import TimeLimit
from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.steps import Step
from referee.provers.smt.theories.theory import Theory
from referee.smt.refutation.graph import TRUE, Kind, Node
from referee.smt.refutation.polynomials import Polynomial
from referee.verdict import Undecided

_MOST_REDUCTIONS: Final = 200
_MOST_PREMISES: Final = 200
_WIDEST: Final = 4096
_DIVISIONS: Final = ("bvudiv", "bvurem")
_WIDE: Final = range(12, 513)
_MOST_DIVISIONS: Final = 20
_MULTIPLIERS: Final = ("bvmul", "bvsdiv", "bvsrem", *_DIVISIONS)
_MOST_PAIRED: Final = 8
_AS_INTEGERS: Final = {
    "bvadd": "word-sum",
    "bvsub": "word-difference",
    "bvneg": "word-negation",
    "bvnot": "word-complement",
    "bvmul": "word-product",
    "bvudiv": "word-quotient",
    "bvurem": "word-remainder",
}

_Multiples = dict[tuple[int, tuple[int, ...]], Any]
"""The coefficient of each equation times a monomial."""


def add_identities(encoding: Encoding) -> None:
    """Add the equations of words that follow from algebra and from the asserted equations.

    This comes before the search, because no round ends while a multiplier is in doubt.
    """
    graph = encoding.graph
    _add_divisions(encoding)
    _add_congruences(encoding)
    if not any(name in ("bvmul", "bvadd", "bvsub") for name, _ in graph.origins.values()):
        return
    ring, known = _Ring(encoding), set(_asserted(encoding))
    equations = [n for n in dict.fromkeys(map(abs, encoding.needed)) if ring.is_equation(n)]
    try:
        for equation in [each for each in equations if each in known][:_MOST_PREMISES]:
            ring.assume(equation)
        for equation in [each for each in equations if each not in known]:
            ring.prove(equation)
        first: dict[Any, int] = {}
        for word in [word for word, (name, _) in graph.origins.items() if name in _AS_INTEGERS]:
            rest, _ = ring.reduce(encoding.statement.polynomials.of(word), graph.sort(word).width)
            twin = first.setdefault((graph.sort(word), frozenset(rest.items())), word)
            if twin != word and any(len(monomial) > 1 for monomial in rest):
                ring.prove(encoding.equal(twin, word))
    except TimeLimit:
        raise
    except Undecided:
        # A product is too large to multiply out, so the circuits must do.
        return


def _add_divisions(encoding: Encoding) -> None:
    origins = encoding.graph.origins
    divisions = [(word, *origins[word]) for word in origins if origins[word][0] in _DIVISIONS]
    factors = {arg for name, args in origins.values() if name == "bvmul" for arg in args}
    for word, _, args in divisions[:_MOST_DIVISIONS]:
        if encoding.graph.sort(word).width in _WIDE:
            encoding.law("word-division-bounds", *args)
            if word in factors:
                encoding.law("word-division", *args, about=TRUE)


def _add_congruences(encoding: Encoding) -> None:
    graph, alike = encoding.graph, dict[tuple[str, int], list[tuple[int, ...]]]()
    for word, (name, args) in graph.origins.items():
        if name in _MULTIPLIERS and len(args) == 2 and graph.sort(word).width in _WIDE:
            alike.setdefault((name, graph.sort(word).width), []).append(args)
    for (name, _), operands in alike.items():
        for first, second in combinations(operands[:_MOST_PAIRED], 2):
            constants = [[graph.unsigned(arg) for arg in each] for each in (first, second)]
            if all(None in pair or pair[0] == pair[1] for pair in zip(*constants, strict=True)):
                encoding.law(f"same-{name}", *first, *second)


def _asserted(encoding: Encoding) -> Iterator[int]:
    pending = [clause[0] for clause in encoding.about.get(TRUE, ()) if len(clause) == 1]
    seen: set[int] = set()
    while pending:
        literal = pending.pop()
        if literal > 0 and literal not in seen:
            seen.add(literal)
            yield literal
            if encoding.graph.nodes[literal].kind is Kind.AND:
                pending += encoding.graph.nodes[literal].args


class _Ring:
    """Equations solved for a monomial with an odd coefficient, which can be inverted."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._nodes = encoding.graph.nodes
        self._polynomials = encoding.statement.polynomials
        self._solved: dict[tuple[int, ...], tuple[Polynomial, _Multiples]] = {}

    def is_equation(self, number: int) -> bool:
        return self._nodes[number].kind is Kind.EQUAL and self._width(number) > 1

    def _width(self, equation: int) -> int:
        return self._nodes[self._nodes[equation].args[0]].sort.width

    def _reduced(self, equation: int) -> tuple[Polynomial, _Multiples]:
        sides, width = self._nodes[equation].args, self._width(equation)
        return self.reduce(self._polynomials.sum(zip((1, -1), sides, strict=True), width), width)

    def reduce(self, polynomial: Polynomial, width: int) -> tuple[Polynomial, _Multiples]:
        """What is left of it, and the multiples that were taken away."""
        taken: _Multiples = {}
        for _ in range(_MOST_REDUCTIONS):
            found = next(self._divisions(polynomial), None)
            if found is None:
                break
            monomial, lead, cofactor = found
            coefficient, (solved, multiples) = polynomial[monomial], self._solved[lead]
            change = self._polynomials.times(solved, {cofactor: -coefficient})
            polynomial = self._polynomials.collected([*polynomial.items(), *change.items()], width)
            for (equation, factors), weight in multiples.items():
                key = equation, tuple(sorted(factors + cofactor))
                taken[key] = (taken.get(key, 0) + weight * coefficient) % (1 << width)
        return polynomial, taken

    def _divisions(self, polynomial: Polynomial) -> Iterator[tuple[tuple[int, ...], ...]]:
        for monomial in polynomial:
            if monomial in self._solved:
                yield monomial, monomial, ()
            for index, factor in enumerate(monomial):
                if (factor,) in self._solved:
                    yield monomial, (factor,), monomial[:index] + monomial[index + 1 :]

    def assume(self, equation: int) -> None:
        rest, taken = self._reduced(equation)
        inside = {factor for monomial in rest if len(monomial) > 1 for factor in monomial}
        odd = [m for m, c in rest.items() if m and c % 2 and not (len(m) == 1 and m[0] in inside)]
        if odd:
            lead = min(odd, key=lambda monomial: (len(monomial) > 1, -len(monomial), -monomial[0]))
            inverse = pow(int(rest[lead]), -1, 1 << self._width(equation))
            multiples = {key: -inverse * weight for key, weight in taken.items()}
            solved = self._polynomials.times(rest, {(): inverse}, self._width(equation))
            self._solved[lead] = solved, {**multiples, (equation, ()): inverse}

    def prove(self, equation: int) -> None:
        rest, taken = self._reduced(equation)
        if not rest:
            witness = [equation]
            for (premise, factors), weight in taken.items():
                witness += [premise, weight, *factors, 0]
            clause = [*dict.fromkeys(-premise for premise, _ in taken), equation]
            self._encoding.steps.append(Step("ring", clause, witness))
            self._encoding.require(clause)


class Conversions(Theory):
    """Ties words to integers: by laws on whole words first, and by their bits if that fails."""

    subject = "conversions between bit-vectors and integers"

    def introduce(self, number: int, node: Node, name: str) -> None:
        encoding = self.encoding
        if name not in ("ubv_to_int", "sbv_to_int", "int_to_bv"):
            return
        word = number if name == "int_to_bv" else node.args[0]
        if (
            self.graph.sort(word).width > _WIDEST
            or encoding.statement.values.of(number) is not None
        ):
            return
        if name == "int_to_bv":
            encoding.law("wrapped", number, *node.args, about=number)
        elif name == "sbv_to_int":
            encoding.law("signed", word, about=number)
        else:
            encoding.law("unsigned", word, about=number)
            operator, args = self.graph.origins.get(word, ("", ()))
            if operator in _AS_INTEGERS and len(args) <= 2:
                encoding.law(_AS_INTEGERS[operator], *args, about=number)

    def refine(self, assignment: Assignment) -> None:
        by_sort: dict[Any, list[tuple[Any, int, int]]] = {}
        for number in assignment.named("ubv_to_int"):
            [word] = self.nodes[number].args
            entry = (assignment.number(number), assignment.value(word), word)
            by_sort.setdefault(self.graph.sort(word), []).append(entry)
        for entries in by_sort.values():
            entries.sort()
            for (m, v, first), (n, w, second) in pairwise(entries):
                if (m < n, False) != (v < w, v > w):
                    self.encoding.law("unsigned-order", first, second)

    def persist(self, assignment: Assignment) -> None:
        for number in assignment.named("ubv_to_int"):
            [word] = self.nodes[number].args
            if assignment.number(number) != assignment.value(word):
                self.encoding.fact("digits", word, about=number)
