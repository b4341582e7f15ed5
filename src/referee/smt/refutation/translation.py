"""Gives each term the node that has its value.

What has no rule here becomes an application of an unknown function to its arguments. That forgets
facts and adds none, so a refutation of the nodes refutes the terms.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import combinations, pairwise
from typing import Any, Final

from gmpy2 import mpq

from referee.limits import Limits
from referee.smt.evaluation.values import Context
from referee.smt.refutation.circuits import BLASTED, blast
from referee.smt.refutation.graph import FALSE, ONE, TRUE, Graph, Kind, is_numeric
from referee.smt.syntax.numbers import bit_size
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.sorts import BOOL, FLOATING_POINT, INT, ROUNDING_MODE, STRING, Sort
from referee.smt.syntax.terms import LITERAL, TO_REAL, Binder, Function, Term
from referee.smt.theories.arithmetic import admit
from referee.verdict import Reason, Undecided

Rule = Callable[[Graph, list[int], Term], int]
Values = dict[Term, int]


def _uninterpreted(g: Graph, args: list[int], term: Term) -> int:
    return g.add(Kind.APPLY, term.op, args, term.sort)


def constant(g: Graph, value: Any, sort: Sort) -> int:
    if sort is BOOL:
        return TRUE if value else FALSE
    if sort.width:
        return g.word([TRUE if bit == "1" else FALSE for bit in f"{value:0{sort.width}b}"[::-1]])
    if is_numeric(sort):
        return g.sum([(mpq(value.numerator, value.denominator), ONE)], sort)
    return g.add(Kind.VALUE, value, (), sort)


def _literal(g: Graph, term: Term) -> int:
    value, sort = term.value, term.sort
    is_float = sort.symbol is FLOATING_POINT or sort is ROUNDING_MODE
    if is_float or sort is STRING or hasattr(value, "denominator"):
        return constant(g, value, sort)
    return g.add(Kind.APPLY, term, (), sort)


def _difference(g: Graph, args: list[int], term: Term) -> int:
    first = (1 if len(args) > 1 else -1, args[0])
    return g.sum([first, *[(-1, arg) for arg in args[1:]]], term.sort)


def _product(g: Graph, args: list[int], term: Term) -> int:
    factor, varying = mpq(1), []
    for arg in args:
        value = g.constant(arg)
        if value is None:
            varying.append(arg)
        else:
            factor *= value
    if len(varying) > 1:
        varying = [_uninterpreted(g, sorted(varying), term)]
    return g.sum([(factor, varying[0] if varying else ONE)], term.sort)


def _ratio(g: Graph, args: list[int], term: Term) -> int:
    divisor = g.constant(args[1])
    return g.sum([(1 / divisor, args[0])], term.sort) if divisor else _uninterpreted(g, args, term)


def _floor(g: Graph, number: int, divisor: Any) -> int:
    """The integer q with q <= number / divisor < q + 1."""
    value = g.constant(number)
    if value is not None:
        return g.sum([(value // divisor, ONE)], INT)
    node = g.add(Kind.APPLY, ("floor", divisor), [number], INT)
    at_most = g.nonpositive([(1, node), (-1 / mpq(divisor), number)])
    next_at_most = g.nonpositive([(1, node), (1, ONE), (-1 / mpq(divisor), number)])
    g.definitions[node] = [[at_most], [-next_at_most]]
    return node


def _remainder(g: Graph, number: int, divisor: Any) -> int:
    return g.sum([(1, number), (-divisor, _floor(g, number, divisor))], g.sort(number))


def _divides(g: Graph, divisor: int, number: int) -> int:
    return g.nonpositive([(1, _remainder(g, number, divisor))])


def _div(g: Graph, args: list[int], term: Term) -> int:
    divisor = g.constant(args[1])
    if not divisor:
        return _uninterpreted(g, args, term)
    return g.sum([(1 if divisor > 0 else -1, _floor(g, args[0], abs(divisor)))], INT)


def _mod(g: Graph, args: list[int], term: Term) -> int:
    divisor = g.constant(args[1])
    return _remainder(g, args[0], abs(divisor)) if divisor else _uninterpreted(g, args, term)


def _abs(g: Graph, args: list[int], term: Term) -> int:
    return g.ite(g.nonpositive([(-1, args[0])]), args[0], _difference(g, args, term))


def _power(g: Graph, args: list[int], term: Term) -> int:
    exponent = g.constant(args[1])
    if term.sort is INT and (exponent is None or exponent < 0):
        # Some solvers make this a fraction, so it is no unknown integer.
        raise Undecided(
            "^ with an exponent that may be negative is not supported", Reason.UNSUPPORTED
        )
    return _uninterpreted(g, args, term)


_RULES: Final[dict[str, Rule]] = {
    "not": lambda g, args, _: -args[0],
    "and": lambda g, args, _: g.all_of(args),
    "or": lambda g, args, _: g.any_of(args),
    "=>": lambda g, args, _: -g.all_of([*args[:-1], -args[-1]]),
    "xor": lambda g, args, _: reduce(g.xor, args),
    "ite": lambda g, args, _: g.ite(args[0], args[1], args[2]),
    "=": lambda g, args, _: g.all_of([g.equal(a, b) for a, b in pairwise(args)]),
    "distinct": lambda g, args, _: g.all_of([-g.equal(a, b) for a, b in combinations(args, 2)]),
    "<=": lambda g, args, _: g.all_of([g.at_most(a, b) for a, b in pairwise(args)]),
    ">=": lambda g, args, _: g.all_of([g.at_most(b, a) for a, b in pairwise(args)]),
    "<": lambda g, args, _: g.all_of([-g.at_most(b, a) for a, b in pairwise(args)]),
    ">": lambda g, args, _: g.all_of([-g.at_most(a, b) for a, b in pairwise(args)]),
    "+": lambda g, args, term: g.sum([(1, arg) for arg in args], term.sort),
    "-": _difference,
    "*": _product,
    "/": _ratio,
    "div": _div,
    "mod": _mod,
    "abs": _abs,
    "^": _power,
    "to_real": lambda g, args, term: g.sum([(1, args[0])], term.sort),
    "to_int": lambda g, args, _: _floor(g, args[0], 1),
    "is_int": lambda g, args, _: _divides(g, 1, args[0]),
    "divisible": lambda g, args, term: _divides(g, term.op.indices[0], args[0]),
}


def expansion(term: Term) -> Function | None:
    """The definition that replaces this application. Recursive and polymorphic ones do not."""
    op = term.op
    if isinstance(op, Function) and op.body is not None and not op.recursive and not op.generic:
        return op
    return None


class Translator:
    def __init__(self, graph: Graph, limits: Limits) -> None:
        self.graph = graph
        self.bodies: dict[Binder, Term] = {}
        """Of each binder that has a node."""
        self._limits = limits
        self._closed: Values = {}
        self._circuits: dict[tuple[object, ...], int] = {}
        self._calls: dict[tuple[Function, tuple[int, ...]], Values] = {}

    def node(self, root: Term, bindings: Iterable[tuple[Term, int]] = ()) -> int:
        """The node of `root`, where `bindings` give the nodes of its free variables."""
        outermost = dict(bindings)
        pending = [(root, outermost)]
        while pending:
            term, values = pending[-1]
            if self.known(term, values):
                pending.pop()
                continue
            # A binder is a function of its free variables. Only an instance enters its body.
            operands = term.op.free if isinstance(term.op, Binder) else term.args
            args = [self.known(operand, values) for operand in operands]
            if 0 in args:
                pending.extend([(operand, values) for operand in reversed(operands)])
                continue
            function = expansion(term)
            if function is not None and function.body is not None:
                inner = self._call(function, args)
                node = self.known(function.body, inner)
                if not node:
                    pending.append((function.body, inner))
                    continue
            else:
                node = self._apply(term, args)
            (self._closed if term.closed else values)[term] = node
        return self.known(root, outermost)

    def known(self, term: Term, values: Values) -> int:
        return (self._closed if term.closed else values).get(term, 0)

    def _call(self, function: Function, args: list[int]) -> Values:
        self.graph.deadline.check()
        if len(self._calls) > self._limits.max_steps:
            message = f"more than {self._limits.max_steps:,} calls; --max-steps raises this"
            raise Undecided(message, Reason.STEP_LIMIT)
        values = dict(zip(function.variables, args, strict=True))
        return self._calls.setdefault((function, tuple(args)), values)

    def _apply(self, term: Term, args: list[int]) -> int:
        op, graph = term.op, self.graph
        if op is LITERAL:
            return _literal(graph, term)
        if isinstance(op, Binder):
            self.bodies[op] = term.args[0]
        if not isinstance(op, Builtin) and op is not TO_REAL:
            return _uninterpreted(graph, args, term)
        if op.name in BLASTED:
            key = (op, *args)
            word = self._circuits.get(key) or blast(graph, op.name, op.indices, args)
            self._circuits[key] = word
            if term.sort.width and word > max(args):
                graph.origins.setdefault(word, (op.name, tuple(args)))
            return word
        node = _RULES.get(op.name, _uninterpreted)(graph, args, term)
        if op.name in ("*", "/"):
            # Nested products can square a coefficient at every level.
            for coefficient in graph.form([(1, node)]).values():
                admit(bit_size(coefficient), Context(self._limits, graph.deadline))
        return node
