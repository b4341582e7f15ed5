"""Well-sorted terms, as a graph in which `let`, `match` and named constants are already resolved.

Terms are compared by identity, and equal terms that are written twice are two objects. Every
bound variable is an object of its own, so substitution cannot capture.
"""

from collections.abc import Callable, Iterable
from typing import Any, Final

from referee.smt.syntax.errors import IllFormed, TooFewArguments
from referee.smt.syntax.sorts import (
    BOOL,
    HOLE,
    INT,
    REAL,
    Sort,
    array,
    bind,
    fill_holes,
    has_hole,
    substitute,
)
from referee.verdict.words import plural


class Op:
    """What a term applies to its arguments."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.indices: tuple[int, ...] = ()

    def make(self, args: "list[Term]") -> "Term":
        """The application to `args`, which it keeps. Raises `IllFormed` unless the sorts fit."""
        raise IllFormed(f"{self.name} cannot be applied")

    def __repr__(self) -> str:
        if self.indices:
            return f"(_ {self.name} {' '.join([str(index) for index in self.indices])})"
        return self.name


class Term:
    def __init__(self, op: Op, args: "list[Term]", sort: Sort) -> None:
        self.op = op
        self.args = args
        self.sort = sort
        self.value: Any = None
        """The value of a literal. In any other term it is the evaluator's cache."""
        self.stamp = 0
        """Which evaluation filled the cache."""
        closed = True
        for arg in args:
            if not arg.closed:
                closed = False
        self.closed: bool = closed
        """Whether no variable occurs free."""


LITERAL: Final = Op("literal")


def literal(value: Any, sort: Sort) -> Term:
    term = Term(LITERAL, [], sort)
    term.value = value
    return term


TRUE: Final = literal(True, BOOL)
FALSE: Final = literal(False, BOOL)


class Variable(Op):
    """A parameter of a definition, or a variable of a binder."""


def variable(name: str, sort: Sort) -> Term:
    term = Term(Variable(name), [], sort)
    term.closed = False
    return term


class Binder(Op):
    """One `forall`, `exists` or `lambda`. Its term has the body as its only argument."""

    def __init__(self, name: str, variables: list[Term], free: list[Term]) -> None:
        super().__init__(name)
        self.variables = variables
        self.free = free
        self.qid = ""
        self.patterns: list[list[Term]] = []


def quantifier(name: str, variables: list[Term], body: Term) -> Term:
    return _bound(name, variables, coerce(body, BOOL), BOOL)


def abstraction(variables: list[Term], body: Term) -> Term:
    """A `lambda`, which is an array; with several variables, an array of arrays."""
    for bound in reversed(variables):
        body = _bound("lambda", [bound], body, array(bound.sort, body.sort))
    return body


def _bound(name: str, variables: list[Term], body: Term, sort: Sort) -> Term:
    bound = set(variables)
    free = [term for term in free_variables(body) if term not in bound]
    term = Term(Binder(name, variables, free), [body], sort)
    term.closed = not free
    return term


def free_variables(root: Term) -> list[Term]:
    found: list[Term] = []
    seen: set[Term] = set()
    pending = [root]
    while pending:
        term = pending.pop()
        if term.closed or term in seen:
            continue
        seen.add(term)
        op = term.op
        if isinstance(op, Variable):
            found.append(term)
        else:
            pending.extend(op.free if isinstance(op, Binder) else term.args)
    return found


class Ranked(Op):
    """An operator with declared argument and result sorts, which may hold sort parameters."""

    def __init__(self, name: str, domain: list[Sort], result: Sort) -> None:
        super().__init__(name)
        self.domain = domain
        self.result = result
        self.generic: bool = result.generic or any(sort.generic for sort in domain)
        self.overloaded = False
        """Whether another declaration has the same name."""

    def make(self, args: list[Term]) -> Term:
        return self.make_as(args, None)

    def make_as(self, args: list[Term], wanted: Sort | None) -> Term:
        """Like `make`, where `(as NAME SORT)` has given the result sort."""
        if len(args) != len(self.domain):
            error = TooFewArguments if len(args) < len(self.domain) else IllFormed
            raise error(
                f"{self.name} takes {plural(len(self.domain), 'argument')}, not {len(args)}"
            )
        domain, result = self.domain, self.result
        if self.generic:
            bindings: dict[Sort, Sort] = {}
            if wanted is not None:
                bind(result, wanted, bindings)
            for sort, arg in zip(domain, args, strict=True):
                bind(sort, arg.sort, bindings)
            domain = [substitute(sort, bindings) for sort in domain]
            result = substitute(result, bindings)
            if args and not self.infers_from_context() and any(map(has_hole, [*domain, result])):
                raise IllFormed(f"the sort of this {self.name} is ambiguous: give it with `as`")
        if wanted is not None and wanted is not result:
            raise IllFormed(f"{self.name} has the sort {result}, not {wanted}")
        for index in range(len(args)):
            if args[index].sort is not domain[index]:
                args[index] = coerce(args[index], domain[index], f"an argument of {self.name}")
        return Term(self, args, result)

    def infers_from_context(self) -> bool:
        return False


class Function(Ranked):
    """A declared symbol or, with a body, a defined one."""

    def __init__(self, name: str, domain: list[Sort], result: Sort) -> None:
        super().__init__(name, domain, result)
        self.variables: list[Term] = []
        self.body: Term | None = None
        self.recursive = False
        """Whether it comes from `define-fun-rec`, which makes the definition an axiom."""


class Opaque(Op):
    """A term that uses an unsupported extension, which `name` describes."""


class Unsorted(Opaque):
    """A name that has a meaning only once its context gives it a sort, or else at `guess`."""

    def __init__(self, name: str, at_sort: Callable[[Sort], Term], guess: Sort | None) -> None:
        super().__init__(name)
        self.at_sort = at_sort
        self.guess = guess


def unsorted(
    name: str, args: list[Term], at_sort: Callable[[Sort], Term], guess: Sort | None = None
) -> Term:
    return Term(Unsorted(f"{name} without its sort", at_sort, guess), args, HOLE)


class _ToReal(Op):
    def make(self, args: list[Term]) -> Term:
        if len(args) != 1:
            raise IllFormed("to_real takes one argument")
        return coerce(args[0], REAL, "the argument of to_real")


TO_REAL: Final[Op] = _ToReal("to_real")


def coerce(term: Term, sort: Sort, role: str = "this term") -> Term:
    """`term` at `sort`. An integer may stand for a real, and the context may fill a hole."""
    if term.sort is sort:
        return term
    if term.sort is INT and sort is REAL:
        return literal(term.value, REAL) if term.op is LITERAL else Term(TO_REAL, [term], REAL)
    if isinstance(term.op, Unsorted):
        return term.op.at_sort(sort)
    if fill_holes(term.sort, sort) is sort and isinstance(term.op, Ranked):
        return _filled(term, sort)
    raise IllFormed(f"{role} has the sort {term.sort} where {sort} is needed")


def _filled(root: Term, sort: Sort) -> Term:
    """`root` at `sort`, which fills the holes in its sort and in those of its arguments."""
    filled = Term(root.op, list(root.args), sort)
    done: dict[tuple[Term, Sort], Term] = {}
    pending = [filled]
    while pending:
        term = pending.pop()
        op = term.op
        if not isinstance(op, Ranked):
            continue
        bindings: dict[Sort, Sort] = {}
        bind(op.result, term.sort, bindings)
        for index, arg in enumerate(term.args):
            wanted = substitute(op.domain[index], bindings)
            if not has_hole(arg.sort) or has_hole(wanted):
                continue
            if isinstance(arg.op, Unsorted):
                done[arg, wanted] = arg.op.at_sort(wanted)
            elif (arg, wanted) not in done:
                done[arg, wanted] = Term(arg.op, list(arg.args), wanted)
                pending.append(done[arg, wanted])
            term.args[index] = done[arg, wanted]
    return filled


def subterms(roots: Iterable[Term]) -> list[Term]:
    """Every distinct subterm, each after its arguments. Bodies of functions are not entered."""
    ordered: list[Term] = []
    done: dict[Term, bool] = {}
    pending = list(roots)
    pending.reverse()
    while pending:
        term = pending[-1]
        state = done.get(term)
        if state is None:
            done[term] = False
            pending.extend([arg for arg in reversed(term.args) if arg not in done])
            continue
        pending.pop()
        if not state:
            done[term] = True
            ordered.append(term)
    return ordered
