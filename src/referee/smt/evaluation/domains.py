"""How many values a sort has, and which they are."""

from itertools import product
from typing import Any, Final

from referee.smt.evaluation.arrays import NO_ENTRIES, Array, Constant
from referee.smt.evaluation.values import Data, Element
from referee.smt.syntax.errors import PastLimit
from referee.smt.syntax.sorts import (
    ARRAY,
    BOOL,
    DATATYPE,
    FLOATING_POINT,
    PARAMETER,
    ROUNDING_MODE,
    UNINTERPRETED,
    Sort,
)
from referee.smt.syntax.terms import Op, Ranked
from referee.smt.theories.datatypes import constructors_of, field_sorts

_MANY_BITS: Final = 48
MANY: Final = 1 << _MANY_BITS
"""More than any array has entries. It is the size of every larger sort, and of infinite ones."""
SMALL: Final = 1 << 16
"""The size of the largest sort whose values are listed."""
_MAX_DEPTH: Final = 100


class Domains:
    """The values of the sorts in one model.

    A universe that is not printed has the named members, and maybe more. Sizes and lists count
    only those that are known, so ask `may_grow` before concluding that there are no others.
    """

    def __init__(self) -> None:
        self.printed: set[Sort] = set()
        self.unsettled: dict[Sort, None] = {}
        """The universes that are not printed, and whose size has been asked for."""
        self._universes: dict[Sort, dict[str, Element]] = {}
        self._spares: dict[Sort, int] | None = None
        self._other_spares = 0
        self._larger: Domains | None = None
        self._data: dict[tuple[Any, ...], Data] = {}
        self._sizes: dict[Sort, int] = {}
        self._values: dict[Sort, list[Any]] = {}

    def element(self, name: str, sort: Sort) -> Element:
        """Name a member of a universe."""
        universe = self._universes.setdefault(sort, {})
        element = universe.get(name)
        if element is None:
            element = universe[name] = Element(name, sort)
            self._sizes, self._values, self._larger = {}, {}, None
        return element

    def with_spares(self, spares: dict[Sort, int], otherwise: int = 0) -> "Domains":
        """The same, where each universe that is not printed has just so many unnamed members."""
        domains = Domains()
        domains.printed, domains._universes = self.printed, self._universes
        domains._data = self._data
        domains._spares, domains._other_spares = spares, otherwise
        return domains

    def may_grow(self, sort: Sort) -> bool:
        """Whether unnamed members would give `sort` more values."""
        if self._spares is not None:
            return False
        if self._larger is None:
            self._larger = self.with_spares({}, 1)
        return self._larger.size_of(sort) != self.size_of(sort)

    def _spare_count(self, sort: Sort) -> int:
        if sort in self.printed or sort.generic:
            return 0
        self.unsettled[sort] = None
        return 0 if self._spares is None else self._spares.get(sort, self._other_spares)

    def construct(self, constructor: Op, fields: list[Any]) -> Data:
        key: tuple[Any, ...] = (constructor, *fields)
        if isinstance(constructor, Ranked) and constructor.generic:
            # Python takes True for 1, and both may be fields of this constructor.
            key += tuple([isinstance(field, bool) for field in fields])
        data = self._data.get(key)
        if data is None:
            data = self._data[key] = Data(constructor, fields)
        return data

    def size_of(self, sort: Sort) -> int:
        """Up to `MANY`; 0 where it is not known."""
        try:
            return self._size(sort, [])
        except PastLimit:
            return 0

    def _size(self, sort: Sort, path: list[Sort]) -> int:
        if sort in path:
            return MANY
        if len(path) > _MAX_DEPTH:
            raise PastLimit
        size = self._sizes.get(sort)
        if size is None:
            size = self._sizes[sort] = min(MANY, self._count(sort, [*path, sort]))
        return size

    def _count(self, sort: Sort, path: list[Sort]) -> int:
        symbol = sort.symbol
        if symbol.kind == UNINTERPRETED or symbol.kind == PARAMETER:
            return len(self._universes.get(sort, {})) + self._spare_count(sort)
        if symbol.kind == DATATYPE:
            return self._count_data(sort, path)
        if symbol is ARRAY:
            elements = self._size(sort.args[1], path)
            if elements <= 1 or elements == MANY:
                return elements
            indices = self._size(sort.args[0], path)
            return int(pow(elements, min(indices, _MANY_BITS))) if indices else 0
        if symbol is FLOATING_POINT:
            if sum(sort.indices) > _MANY_BITS:
                return MANY
            # All the encodings of NaN are one value.
            return (1 << sum(sort.indices)) - (1 << sort.indices[1]) + 3
        if sort.width:
            return 1 << min(sort.width, _MANY_BITS)
        return 2 if sort is BOOL else 5 if sort is ROUNDING_MODE else MANY

    def _count_data(self, sort: Sort, path: list[Sort]) -> int:
        counts: list[int] = []
        for constructor in constructors_of(sort):
            count = 1
            for field in field_sorts(constructor, sort):
                size = self._size(field, path)
                count = MANY if MANY in (count, size) else min(MANY, count * size)
            counts.append(count)
        return 0 if 0 in counts and MANY not in counts else sum(counts)

    def values_of(self, sort: Sort) -> list[Any]:
        """Every value of a small sort, and none of any other."""
        values = self._values.get(sort)
        if values is None:
            values = self._values[sort] = (
                self._list(sort) if 0 < self.size_of(sort) <= SMALL else []
            )
        return values

    def _list(self, sort: Sort) -> list[Any]:
        if sort is BOOL:
            return [False, True]
        if sort.width:
            return list(range(1 << sort.width))
        if sort.symbol.kind == UNINTERPRETED:
            spares = [Element(f"@spare_{n}", sort) for n in range(self._spare_count(sort))]
            return [*self._universes.get(sort, {}).values(), *spares]
        if sort.symbol is ARRAY:
            return self._arrays(self.values_of(sort.args[0]), self.values_of(sort.args[1]))
        if sort.symbol.kind == DATATYPE:
            return self._list_data(sort)
        from referee.smt.theories.floats import all_values

        return all_values(sort)

    def _list_data(self, sort: Sort) -> list[Any]:
        values: list[Any] = []
        for constructor in constructors_of(sort):
            fields = [self.values_of(field) for field in field_sorts(constructor, sort)]
            if not all(fields):
                return []
            values += [self.construct(constructor, list(row)) for row in product(*fields)]
        return values

    def _arrays(self, indices: list[Any], elements: list[Any]) -> list[Any]:
        if not elements or (len(elements) > 1 and not indices):
            return []
        arrays = [Array(Constant(elements[0]), NO_ENTRIES)]
        for index in indices if len(elements) > 1 else []:
            arrays = [array.stored(index, element) for array in arrays for element in elements]
        return list(arrays)
