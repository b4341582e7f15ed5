"""Algebraic datatypes, mutually recursive and parametric."""

from typing import Any

from referee.smt.evaluation.values import Context, Data, Unspecified
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.sorts import ARRAY, BOOL, DATATYPE, Sort, SortSymbol, substitute
from referee.smt.syntax.terms import Op, Ranked, Term


class Datatype(SortSymbol):
    def __init__(self, name: str, arity: int) -> None:
        super().__init__(name, DATATYPE, arity)
        self.parameters: list[Sort] = []
        self.constructors: list[Constructor] = []


class DatatypeOp(Ranked):
    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        raise NotImplementedError


class Constructor(DatatypeOp):
    def __init__(self, name: str, fields: list[tuple[str, Sort]], result: Sort) -> None:
        super().__init__(name, [sort for _, sort in fields], result)
        self.selectors: list[Selector] = []
        self.tester: Tester | None = None

    def infers_from_context(self) -> bool:
        return True

    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        return context.construct(self, values)


class Selector(DatatypeOp):
    def __init__(self, name: str, constructor: Constructor, field: int) -> None:
        super().__init__(name, [constructor.result], constructor.domain[field])
        self.constructor = constructor
        self.field = field

    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        value = values[0]
        if not isinstance(value, Data):
            return context.unknown(term, values, value)
        return value.fields[self.field] if value.constructor is self.constructor else Unspecified()


class Tester(DatatypeOp):
    def __init__(self, constructor: Constructor) -> None:
        super().__init__(f"(_ is {constructor.name})", [constructor.result], BOOL)
        self.constructor = constructor

    def apply(self, term: Term, values: list[Any], context: Context) -> Any:
        value = values[0]
        if isinstance(value, Data):
            return value.constructor is self.constructor
        if len(constructors_of(term.args[0].sort)) == 1:
            return True
        return context.unknown(term, values, value)


def add_constructor(datatype: Datatype, name: str, fields: list[tuple[str, Sort]]) -> Constructor:
    constructor = Constructor(name, fields, datatype.of(tuple(datatype.parameters)))
    constructor.tester = Tester(constructor)
    for index in range(len(fields)):
        constructor.selectors.append(Selector(fields[index][0], constructor, index))
    datatype.constructors.append(constructor)
    return constructor


def tester_of(op: object) -> Tester:
    if not isinstance(op, Constructor) or op.tester is None:
        raise IllFormed("`is` needs the name of a constructor")
    return op.tester


def constructors_of(sort: Sort) -> list[Constructor]:
    symbol = sort.symbol
    return symbol.constructors if isinstance(symbol, Datatype) else []


def field_sorts(constructor: Op, sort: Sort) -> list[Sort]:
    """The sorts of the fields of `constructor` in the instance `sort` of its datatype."""
    assert isinstance(constructor, Constructor)
    bindings = dict(zip(constructor.result.args, sort.args, strict=True))
    return [substitute(field, bindings) for field in constructor.domain]


def check_well_founded(group: list[Datatype]) -> None:
    """Refuse datatypes that have no finite value, or that would outnumber themselves."""
    for datatype in group:
        for constructor in datatype.constructors:
            if any(_indexes_by(field, group, False) for field in constructor.domain):
                raise IllFormed(f"the datatype {datatype.name} indexes an array by itself")
    empty = dict.fromkeys(group)
    while empty:
        found = [d for d in empty if _inhabited(d.of(tuple(d.parameters)), empty, [], d)]
        if not found:
            raise IllFormed(f"the datatype {next(iter(empty)).name} has no finite value")
        for datatype in found:
            del empty[datatype]


def _indexes_by(sort: Sort, group: list[Datatype], in_index: bool) -> bool:
    if in_index and sort.symbol in group:
        return True
    return any(
        _indexes_by(arg, group, in_index or (sort.symbol is ARRAY and position == 0))
        for position, arg in enumerate(sort.args)
    )


def _inhabited(
    sort: Sort, empty: dict[Datatype, None], path: list[Sort], trying: Datatype | None = None
) -> bool:
    """Whether `sort` has a value that uses none of the datatypes in `empty`."""
    symbol = sort.symbol
    if symbol is ARRAY:
        return _inhabited(sort.args[1], empty, path)
    if not isinstance(symbol, Datatype):
        return True
    if symbol is not trying:
        if symbol in empty or sort in path:
            return False
        if all(_inhabited(arg, empty, path) for arg in sort.args):
            return True
    return any(
        all(_inhabited(field, empty, [*path, sort]) for field in field_sorts(constructor, sort))
        for constructor in symbol.constructors
    )
