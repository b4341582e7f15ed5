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
    """The values of the sorts in one model."""

    def __init__(self) -> None:
        self._universes: dict[Sort, dict[str, Element]] = {}
        self._data: dict[tuple[Any, ...], Data] = {}
        self._sizes: dict[Sort, int] = {}
        self._values: dict[Sort, list[Any]] = {}

    def element(self, name: str, sort: Sort) -> Element:
        """Name a member of a universe. All must be named before any size is asked for."""
        universe = self._universes.setdefault(sort, {})
        element = universe.get(name)
        if element is None:
            element = universe[name] = Element(name, sort)
        return element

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
            return len(self._universes.get(sort, {}))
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
            return list(self._universes[sort].values())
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
