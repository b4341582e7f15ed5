"""Three-valued equality of values, and the reading of arrays, which depend on each other."""

from typing import Any, Final

from referee.smt.evaluation.arrays import NO_ENTRIES, Array, Computed, Constant, Stored, as_array
from referee.smt.evaluation.values import Context, Data, Language, Open, Probe, is_exact
from referee.smt.syntax.sorts import ARRAY, PARAMETER, Sort
from referee.smt.syntax.terms import Op, Term, variable
from referee.smt.theories.datatypes import field_sorts

_READ: Final = Op("select")
_POLYMORPHIC: Final = "equality in a polymorphic definition"


def equal(left: Any, right: Any, term: Term, context: Context) -> Any:
    """True, False, or the `Open` that it depends on, for values of `term`'s last argument."""
    if is_exact(left) and is_exact(right):
        return left == right
    return _Comparison(term, context).equal(left, right, term.args[-1].sort)


def select(array: Any, index: Any, term: Term, context: Context) -> Any:
    """The value of `term`, which is a `select`."""
    return _Comparison(term, context).read(as_array(array), index, term.args[0].sort)


class _Comparison:
    """Arrays and datatypes are equal when all their parts are, so the parts form a work list."""

    def __init__(self, term: Term, context: Context) -> None:
        self.term = term
        self.context = context
        self.pending: list[tuple[Any, Any, Sort]] = []
        self.doubt: Any = True

    def equal(self, first: Any, second: Any, sort: Sort) -> Any:
        self.pending.append((first, second, sort))
        seen: set[tuple[Any, Any]] = set()
        while self.pending:
            left, right, part_sort = self.pending.pop()
            if is_exact(left) and is_exact(right):
                if left != right:
                    return False
            elif left is not right and (left, right) not in seen:
                seen.add((left, right))
                self.context.deadline.check()
                if not self._may_be_equal(left, right, part_sort):
                    return False
        return self.doubt

    def _may_be_equal(self, left: Any, right: Any, sort: Sort) -> bool:
        if sort.symbol is ARRAY:
            return self._compare_arrays(as_array(left), as_array(right), sort)
        if _sets_apart(left, right) or _sets_apart(right, left):
            return False
        if isinstance(left, Open) or isinstance(right, Open):
            self.doubt = left if isinstance(left, Open) else right
        elif isinstance(left, Data) and isinstance(right, Data):
            if left.constructor is not right.constructor:
                return False
            if sort.symbol.kind == PARAMETER:
                self._give_up(_POLYMORPHIC)
                return True
            sorts = field_sorts(left.constructor, sort)
            for index in range(len(sorts)):
                self.pending.append((left.fields[index], right.fields[index], sorts[index]))
        elif isinstance(left, Language) and isinstance(right, Language):
            from referee.smt.theories.regex import equivalent

            return equivalent(left, right, self.context)
        else:
            self._give_up(_POLYMORPHIC)
        return True

    def _compare_arrays(self, left: Array, right: Array, sort: Sort) -> bool:
        """Whether the arrays may be equal."""
        if left.base is right.base:
            # Entries that both share agree, and so does everything that neither has.
            self._compare_at(left.entries.keys_apart_from(right.entries), left, right, sort)
            return True
        indices: list[Any] = []
        left_base, right_base = _unstack(left, indices), _unstack(right, indices)
        elsewhere: Any = True
        if isinstance(left_base, Computed) or isinstance(right_base, Computed):
            everywhere = self.context.values_of(sort.args[0])
            if everywhere and not self.context.may_grow(sort.args[0]):
                self._compare_at(everywhere, left, right, sort)
                return True
            indices += everywhere
        if left_base is not right_base:
            elsewhere = self._compare_bases(left_base, right_base, sort, indices)
        indices = list(dict.fromkeys(indices))
        self._compare_at(indices, left, right, sort)
        if elsewhere is True:
            return True
        uncovered = self._has_other_index(indices, sort.args[0])
        if uncovered is True and elsewhere is False:
            return False
        if uncovered is not False:
            self.doubt = uncovered if elsewhere is False else elsewhere
        return True

    def _compare_bases(self, left: object, right: object, sort: Sort, indices: list[Any]) -> Any:
        """Whether two bases agree, except at the indices that this adds to `indices`."""
        if isinstance(left, Open) or isinstance(right, Open):
            return left if isinstance(left, Open) else right
        probe = Probe(Term(_READ, [], sort.args[0]), "equality of arrays given by a formula")
        here, there = (
            self.read(as_array(left), probe, sort),
            self.read(as_array(right), probe, sort),
        )
        same = self._nested(here, there, sort.args[1])
        indices.extend(probe.compared)
        return same

    def _compare_at(self, indices: list[Any], left: Array, right: Array, sort: Sort) -> None:
        for index in indices:
            here, there = self.read(left, index, sort), self.read(right, index, sort)
            self.pending.append((here, there, sort.args[1]))

    def _has_other_index(self, indices: list[Any], sort: Sort) -> Any:
        """Whether `sort` has a value that is not among `indices`."""
        size = self.context.size_of(sort)
        if max(size, 1) > len(indices):
            return True
        if size == 0:
            return self._cannot(f"the size of the sort {sort}")
        covered = Open(variable("index", sort), [], None) if self.context.may_grow(sort) else False
        if all(is_exact(index) for index in indices):
            return covered
        different: list[Any] = []
        for index in indices:
            answers = [self._nested(index, other, sort) for other in different]
            for answer in answers:
                if isinstance(answer, Open):
                    return answer
            if True not in answers:
                different.append(index)
        return size > len(different) or covered

    def read(self, array: Array, index: Any, sort: Sort) -> Any:
        exact = is_exact(index)
        while True:
            if exact:
                element = array.entries.get(index)
                if element is not None:
                    return element
            elif array.entries is not NO_ENTRIES:
                return self._read_somewhere(array, index, sort)
            base = array.base
            if isinstance(base, Constant):
                return base.element
            if isinstance(base, Computed):
                return base.element_at(index)
            if not isinstance(base, Stored):
                return self._open_element(base, index, sort, base)
            same = self._nested(base.index, index, sort.args[0])
            if isinstance(same, Open):
                return self._open_element(array, index, sort, same)
            if same:
                return base.element
            array = base.under

    def _read_somewhere(self, array: Array, index: Any, sort: Sort) -> Any:
        """Read at an index that may be any of the entries."""
        elsewhere = self.read(Array(array.base, NO_ENTRIES), index, sort)
        for key in array.entries.keys_apart_from(NO_ENTRIES):
            same = self._nested(key, index, sort.args[0])
            if same is True:
                return array.entries.get(key)
            if same is not False and array.entries.get(key) != elsewhere:
                return self._open_element(array, index, sort, same)
        return elsewhere

    def _open_element(self, array: Any, index: Any, sort: Sort, cause: Any) -> Any:
        return self.context.unknown(Term(_READ, [], sort.args[1]), [array, index], cause)

    def _nested(self, left: Any, right: Any, sort: Sort) -> Any:
        return _Comparison(self.term, self.context).equal(left, right, sort)

    def _cannot(self, what: str) -> Any:
        # A new operator each time: this value says nothing about any other comparison.
        return self.context.unsupported(Term(Op(what), [], self.term.sort), [], what)

    def _give_up(self, what: str) -> None:
        self.doubt = self._cannot(what)


def _sets_apart(probe: object, value: object) -> bool:
    if not isinstance(probe, Probe) or not is_exact(value):
        return False
    probe.compared[value] = None
    return True


def _unstack(array: Array, indices: list[Any]) -> object:
    """The base under all stores; the indices of those stores are added to `indices`."""
    while True:
        indices.extend(array.entries.keys_apart_from(NO_ENTRIES))
        base = array.base
        if not isinstance(base, Stored):
            return base
        indices.append(base.index)
        array = base.under
