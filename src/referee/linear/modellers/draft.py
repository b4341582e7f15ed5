"""A problem being copied out of a modelling tool, in terms of the tool's own variables."""

from collections.abc import Callable, Hashable, Iterable
from math import inf
from typing import Any, Final, NamedTuple

from gmpy2 import mpq

from referee.linear.formats.builder import add_product
from referee.linear.matrices import number
from referee.linear.problem import ONE, ZERO, Column, Problem, Products, Row, Sos, Terms
from referee.verdict import UsageError

_CACHE_SIZE: Final = 1 << 16


class Sum(NamedTuple):
    """(variable, coefficient) pairs, a constant, and (variable, variable, coefficient) triples."""

    pairs: Iterable[tuple[Any, Any]] = ()
    constant: Any = 0
    triples: Iterable[tuple[Any, Any, Any]] = ()


class Draft:
    """`key` tells variables apart, since tools overload `==`. `infinity` is the tool's own."""

    def __init__(self, key: Callable[[Any], Hashable] = id, infinity: float = inf) -> None:
        self.problem = Problem()
        self.variables: list[Any] = []
        """The tool's variable for each column."""
        self.ignored: set[str] = set()
        """The names of variables that need no column, and that an answer may still list."""
        self.generated: set[int] = set()
        """Columns that the tool added, and that an answer must not leave out."""
        self._key = key
        self._infinity = infinity
        self._places: dict[Hashable, int] = {}
        self._column_names: dict[str, int] = {}
        self._row_names: dict[str, int] = {}
        self._numbers: dict[float, mpq] = {}

    def add_column(
        self,
        variable: Any,
        name: str,
        lower: Any,
        upper: Any,
        integer: bool = False,
        semicontinuous: bool = False,
    ) -> Column:
        name = _unique(name or f"x{len(self.variables)}", self._column_names)
        limits = self._limits(name, lower, upper)
        column = Column(name, *limits, ZERO, bool(integer), bool(semicontinuous))
        self._places[self._key(variable)] = self.problem.add_column(column)
        self.variables.append(variable)
        return column

    def add_row(
        self, name: str, body: Sum, lower: Any, upper: Any, indicator: tuple[Any, Any] | None = None
    ) -> None:
        """With an `indicator` (variable, value), the row binds only at that value."""
        name = _unique(name or f"r{len(self.problem.rows)}", self._row_names)
        constant = self.number(body.constant, name)
        low, high = (None if x is None else x - constant for x in self._limits(name, lower, upper))
        row = Row(name, self.terms(body.pairs, name), low, high)
        row.products = self.products(body.triples, name) or None
        if indicator is not None:
            row.indicator = self.place(indicator[0], name), int(indicator[1])
            if not self.problem.columns[row.indicator[0]].integer:
                raise UsageError(f"the indicator of row {name} is not binary")
        self.problem.rows.append(row)

    def add_comparison(
        self, name: str, body: Sum, sense: str, side: Any, indicator: tuple[Any, Any] | None = None
    ) -> None:
        """`sense` starts with <, > or =."""
        lower, upper = {"<": (None, side), ">": (side, None), "=": (side, side)}[sense[:1]]
        self.add_row(name, body, lower, upper, indicator)

    def add_sos(self, name: str, kind: int, members: Iterable[tuple[Any, Any]]) -> None:
        """`members` are (variable, weight) pairs."""
        name = name or f"sos{len(self.problem.sos)}"
        listed = [(self.place(member, name), self.number(w, name)) for member, w in members]
        weights = dict(listed)
        if len(weights) < len(listed) or (kind == 2 and len(set(weights.values())) < len(listed)):
            raise refusal(f"the set {name}, in which a member or a weight is repeated")
        if kind not in (1, 2):
            raise refusal(f"the set {name} of type {kind}")
        self.problem.sos.append(Sos(name, int(kind), weights))

    def set_objective(self, body: Sum, maximize: bool) -> None:
        problem, what = self.problem, "the objective"
        for j, cost in self.terms(body.pairs, what).items():
            problem.columns[j].cost = cost
        problem.constant = self.number(body.constant, what)
        problem.products = self.products(body.triples, what)
        problem.maximize = bool(maximize)

    def find(self, variable: Any) -> int | None:
        return self._places.get(self._key(variable))

    def place(self, variable: Any, what: str) -> int:
        index = self.find(variable)
        if index is None:
            raise UsageError(f"{what} uses {variable}, which is not a variable of the model")
        return index

    def terms(self, pairs: Iterable[tuple[Any, Any]], what: str) -> Terms:
        terms: Terms = {}
        for variable, value in pairs:
            j, coefficient = self.place(variable, what), self.number(value, what)
            terms[j] = terms[j] + coefficient if j in terms else coefficient
        return {j: coefficient for j, coefficient in terms.items() if coefficient}

    def products(self, triples: Iterable[tuple[Any, Any, Any]], what: str) -> Products:
        products: Products = {}
        for left, right, value in triples:
            i, j = self.place(left, what), self.place(right, what)
            add_product(products, i, j, self.number(value, what))
        return {pair: coefficient for pair, coefficient in products.items() if coefficient}

    def number(self, value: Any, what: str) -> mpq:
        if not isinstance(value, float):
            return number(value, what)
        exact = self._numbers.get(value)
        if exact is None:
            exact = number(value, what)
            if len(self._numbers) < _CACHE_SIZE:
                self._numbers[value] = exact
        return exact

    def _limits(self, what: str, lower: Any, upper: Any) -> tuple[mpq | None, mpq | None]:
        return (
            None if lower is None or lower <= -self._infinity else self.number(lower, what),
            None if upper is None or upper >= self._infinity else self.number(upper, what),
        )


def make_binary(column: Column) -> None:
    """Narrower bounds are kept."""
    column.integer = True
    column.lower = ZERO if column.lower is None else max(column.lower, ZERO)
    column.upper = ONE if column.upper is None else min(column.upper, ONE)


def refusal(part: str) -> UsageError:
    return UsageError(f"cannot check a model with {part}")


def indexed(name: str, index: Iterable[object]) -> str:
    """As in `ship[Oslo,3]`."""
    labels = ",".join(map(str, index))
    return f"{name}[{labels}]" if labels else name


def _unique(name: str, counts: dict[str, int]) -> str:
    """Several tools let names repeat. The second `x` becomes `x#2`."""
    counts[name] = counts.get(name, 0) + 1
    return name if counts[name] == 1 else _unique(f"{name}#{counts[name]}", counts)
