"""Arrays with extensional equality. The maps of SMT-LIB 2.7 are read as arrays.

An array with several indices, as z3 has them, is read as an array of arrays.
"""

from typing import Any, Final

from referee.smt.evaluation.arrays import NO_ENTRIES, Array, Constant, as_array
from referee.smt.evaluation.equality import select
from referee.smt.evaluation.values import Context
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.operators import ANY_NUMBER, Aware, count
from referee.smt.syntax.sorts import ARRAY, Sort
from referee.smt.syntax.terms import Op, Ranked, Term, abstraction, coerce, variable


def _array_sort(op: Op, args: list[Term]) -> Sort:
    sort = args[0].sort
    if sort.symbol is not ARRAY:
        raise IllFormed(f"{op} needs an array, not {sort}")
    args[1] = coerce(args[1], sort.args[0], f"the index of {op}")
    return sort


def _select_sort(op: Op, args: list[Term]) -> Sort:
    return _array_sort(op, args).args[1]


def _store_sort(op: Op, args: list[Term]) -> Sort:
    sort = _array_sort(op, args)
    args[2] = coerce(args[2], sort.args[1], "the stored element")
    return sort


def _ascribed_only(op: Op, args: list[Term]) -> Sort:
    raise IllFormed("a constant array needs its sort, as in (as const SORT)")


def _store(term: Term, values: list[Any], context: Context) -> Any:
    return as_array(values[0]).stored(values[1], values[2])


def _select(term: Term, values: list[Any], context: Context) -> Any:
    return select(values[0], values[1], term, context)


def _constant(term: Term, values: list[Any], context: Context) -> Any:
    return Array(Constant(values[0]), NO_ENTRIES)


class _Select(Aware):
    def make(self, args: list[Term]) -> Term:
        count(self, args, 2, ANY_NUMBER)
        array = args[0]
        for index in args[1:]:
            array = super().make([array, index])
        return array


class _Store(Aware):
    def make(self, args: list[Term]) -> Term:
        count(self, args, 3, ANY_NUMBER)
        rows = [args[0]]
        for index in args[1:-2]:
            rows.append(SELECT.make([rows[-1], index]))
        element = args[-1]
        while rows:
            index = args[len(rows)]
            element = super().make([rows.pop(), index, element])
        return element


SELECT: Final = _Select("select", _select_sort, _select)
STORE: Final = _Store("store", _store_sort, _store)
CONST: Final = Aware("const", _ascribed_only, _constant)

OPERATORS: Final[dict[str, Op]] = {"select": SELECT, "store": STORE}


def constant_array(sort: Sort, args: list[Term]) -> Term:
    count(CONST, args, 1, 1)
    if sort.symbol is not ARRAY:
        raise IllFormed(f"const needs an array sort, not {sort}")
    return Term(CONST, [coerce(args[0], sort.args[1], "the element of a constant array")], sort)


def function_as_array(op: Op) -> Term:
    if not isinstance(op, Ranked) or not op.domain:
        raise IllFormed(f"{op} is not a function, and so is no array")
    variables = [variable("x", sort) for sort in op.domain]
    return abstraction(variables, op.make(list(variables)))
