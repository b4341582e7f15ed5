"""What a theory's operators are made of: a sort rule and a meaning."""

from collections.abc import Callable
from typing import Any, Final

from referee.smt.evaluation.values import Context, first_open
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.sorts import Sort, has_hole, join
from referee.smt.syntax.terms import Op, Term, Unsorted, coerce
from referee.verdict.words import plural

Rule = Callable[[Op, list[Term]], Sort]
"""Gives the result sort or raises `IllFormed`. It may replace arguments by coerced ones."""
Meaning = Callable[[Term, list[Any]], Any]
AwareMeaning = Callable[[Term, list[Any], Context], Any]

ANY_NUMBER: Final = 1 << 60


class Builtin(Op):
    """An operator of a theory. `index_count` is how many numerals `(_ name ...)` takes."""

    def __init__(self, name: str, rule: Rule, index_count: int = 0) -> None:
        super().__init__(name)
        self.rule = rule
        self.index_count = index_count
        self._indexed: dict[tuple[int, ...], Builtin] = {}

    def make(self, args: list[Term]) -> Term:
        if self.index_count > 0 and not self.indices:
            raise IllFormed(f"{self.name} needs indices, as in (_ {self.name} ...)")
        return Term(self, args, self.rule(self, args))

    def at(self, indices: tuple[int, ...]) -> "Builtin":
        """The operator `(_ name indices)`. The same indices give the same object."""
        op = self._indexed.get(indices)
        if op is None:
            if self.index_count >= 0 and len(indices) != self.index_count:
                raise IllFormed(f"{self.name} takes {self.index_count} indices")
            op = self._indexed[indices] = self.copy()
            op.indices = indices
        return op

    def copy(self) -> "Builtin":
        raise NotImplementedError

    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        """The value of `term`, or `Unspecified`, given the values of its arguments."""
        raise NotImplementedError


class Strict(Builtin):
    """An operator whose meaning sees only known values.

    If an operand is open, so is the result, unless `despite_open` gives one (None for no).
    A negative `index_count` leaves the indices to the rule.
    """

    def __init__(
        self,
        name: str,
        rule: Rule,
        meaning: Meaning,
        index_count: int = 0,
        despite_open: Meaning | None = None,
    ) -> None:
        super().__init__(name, rule, index_count)
        self.meaning = meaning
        self.despite_open = despite_open

    def copy(self) -> Builtin:
        return Strict(self.name, self.rule, self.meaning, self.index_count, self.despite_open)

    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        cause = first_open(values)
        if cause is None:
            return self.meaning(term, values)
        result = None if self.despite_open is None else self.despite_open(term, values)
        return context.unknown(term, values, cause) if result is None else result


class Aware(Builtin):
    """An operator whose meaning gets the context, and deals with open operands itself."""

    def __init__(self, name: str, rule: Rule, meaning: AwareMeaning, index_count: int = 0) -> None:
        super().__init__(name, rule, index_count)
        self.meaning = meaning

    def copy(self) -> Builtin:
        return Aware(self.name, self.rule, self.meaning, self.index_count)

    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        return self.meaning(term, values, context)


def table(*operators: Op) -> dict[str, Op]:
    return {op.name: op for op in operators}


def count(op: Op, args: list[Term], least: int, most: int) -> None:
    if not least <= len(args) <= most:
        wanted = ("" if least == most else "at least ") + plural(least, "argument")
        raise IllFormed(f"{op} takes {wanted}, not {len(args)}")


def coerce_all(op: Op, args: list[Term], sort: Sort, start: int = 0) -> Sort:
    for index in range(start, len(args)):
        if args[index].sort is not sort:
            args[index] = coerce(args[index], sort, f"an argument of {op}")
    return sort


def common_sort(op: Op, args: list[Term], start: int = 0) -> Sort:
    """Bring the arguments from `start` on to one sort."""
    sort = args[start].sort
    mixed = False
    for index in range(start + 1, len(args)):
        other = args[index].sort
        if other is not sort:
            joined = join(sort, other)
            if joined is None:
                raise IllFormed(f"the arguments of {op} have the sorts {sort} and {other}")
            sort, mixed = joined, True
    if sort.generic and has_hole(sort):
        first = args[start].op
        if not isinstance(first, Unsorted) or first.guess is None:
            raise IllFormed(f"the sort of the arguments of {op} is ambiguous: give it with `as`")
        sort, mixed = first.guess, True
    return coerce_all(op, args, sort, start) if mixed else sort


def signature(*sorts: Sort) -> Rule:
    """The rule of an operator with these argument sorts, and the last as its result."""

    def rule(op: Op, args: list[Term]) -> Sort:
        count(op, args, len(sorts) - 1, len(sorts) - 1)
        for index in range(len(args)):
            args[index] = coerce(args[index], sorts[index], f"an argument of {op}")
        return sorts[-1]

    return rule


def variadic(sort: Sort, result: Sort, least: int = 2) -> Rule:
    """The rule of an operator that takes any number of arguments of one sort."""

    def rule(op: Op, args: list[Term]) -> Sort:
        count(op, args, least, ANY_NUMBER)
        coerce_all(op, args, sort)
        return result

    return rule


def chain(holds: Callable[[Any, Any], Any]) -> Meaning:
    """The meaning of a chainable relation: it holds between all neighbours."""

    def meaning(term: Term, values: list[Any]) -> Any:
        for index in range(1, len(values)):
            if not holds(values[index - 1], values[index]):
                return False
        return True

    return meaning
