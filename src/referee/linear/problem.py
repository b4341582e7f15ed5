"""A linear or mixed-integer problem, with exact numbers. None is an infinite bound or side."""

from typing import TYPE_CHECKING, Final, NamedTuple, Protocol

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.packed import PackedMatrix

if TYPE_CHECKING:
    from referee.linear.answer import Printed, Vector

ZERO: Final = mpq(0)
ONE: Final = mpq(1)

Terms = dict[int, mpq]
"""Coefficients by column index."""
Products = dict[tuple[int, int], mpq]
"""The coefficient of x[i] * x[j] by (i, j), with i <= j and no factor of one half."""


class Column:
    """A variable. A semi-continuous one is either zero or within its bounds."""

    __slots__ = ("cost", "integer", "line", "lower", "name", "semicontinuous", "upper")

    def __init__(
        self,
        name: str,
        lower: mpq | None = ZERO,
        upper: mpq | None = None,
        cost: mpq = ZERO,
        integer: bool = False,
        semicontinuous: bool = False,
        line: int = 0,
    ) -> None:
        self.name = name
        self.lower = lower
        self.upper = upper
        self.cost = cost
        self.integer = integer
        self.semicontinuous = semicontinuous
        self.line = line

    def copy(self) -> "Column":
        return Column(
            self.name,
            self.lower,
            self.upper,
            self.cost,
            self.integer,
            self.semicontinuous,
            self.line,
        )


class Row:
    """`lower <= terms + products <= upper`.

    With an `indicator` (column, value), the row binds only where that column has that value.
    `line` is where the problem's file declares the row, or 0.
    """

    __slots__ = (
        "_terms",
        "indicator",
        "line",
        "lower",
        "name",
        "packed",
        "place",
        "products",
        "upper",
    )

    def __init__(
        self,
        name: str,
        terms: Terms,
        lower: mpq | None = None,
        upper: mpq | None = None,
        products: Products | None = None,
        indicator: tuple[int, int] | None = None,
        line: int = 0,
    ) -> None:
        self.name = name
        self._terms = terms
        self.packed: PackedMatrix | None = None
        """Where a reader has left the terms, in the row `place`, until `terms` is first used."""
        self.place = 0
        self.lower = lower
        self.upper = upper
        self.products = products
        self.indicator = indicator
        self.line = line

    @property
    def terms(self) -> Terms:
        if self.packed is not None:
            self._terms = self.packed.terms(self.place)
            self.packed = None
        return self._terms

    @terms.setter
    def terms(self, terms: Terms) -> None:
        self._terms = terms
        self.packed = None

    def copy(self) -> "Row":
        products = dict(self.products) if self.products else None
        return Row(
            self.name, dict(self.terms), self.lower, self.upper, products, self.indicator, self.line
        )


class Sos:
    """A special ordered set: at most `kind` members are nonzero, and those are neighbours.

    `weights` maps each member's column to its place in the order.
    """

    def __init__(self, name: str, kind: int, weights: Terms, line: int = 0) -> None:
        self.name = name
        self.kind = kind
        self.weights = weights
        self.line = line

    def members(self) -> list[int]:
        return sorted(self.weights, key=self.weights.__getitem__)

    def copy(self) -> "Sos":
        return Sos(self.name, self.kind, dict(self.weights), self.line)


class Objective(NamedTuple):
    """One of several objectives. All have the problem's sense, and a higher priority is first."""

    name: str
    terms: Terms
    constant: mpq = ZERO
    priority: mpq = ZERO
    weight: mpq = ONE


class Addition(Protocol):
    """Columns that restate a general constraint, and that no answer lists. See `general`."""

    @property
    def first(self) -> int: ...

    def values(self, point: "Vector") -> "list[Printed]": ...


class Problem:
    """Minimise, or maximise, `constant + costs + products` over the columns."""

    def __init__(
        self,
        columns: list[Column] | None = None,
        rows: list[Row] | None = None,
        maximize: bool = False,
        constant: mpq = ZERO,
        name: str = "",
    ) -> None:
        self.columns: list[Column] = [] if columns is None else columns
        self.rows: list[Row] = [] if rows is None else rows
        self.maximize = maximize
        self.constant = constant
        self.name = name
        self.objective_name = "obj"
        self.products: Products = {}
        self.sos: list[Sos] = []
        self.warnings: list[str] = []
        """The readings that were taken where established readers disagree."""
        self.corners: list[Corner] = []
        self.free_rows: list[str] = []
        """The names of the file's N rows other than the objective, which constrain nothing."""
        self.objective_place: int | None = None
        """How many rows an MPS file declares before the objective."""
        self.additions: list[Addition] = []
        self.first_added_row: int | None = None
        self.has_several_objectives = False
        self.later_objectives: list[str] = []
        """The names of objectives of lower priority. A solver may give up some of the first
        objective for them, so with any of these `optimal` is neither proved nor refuted."""

    def add_column(self, column: Column) -> int:
        self.columns.append(column)
        return len(self.columns) - 1

    def own_columns(self) -> int:
        """How many columns the user's model has. The added ones follow them."""
        return self.additions[0].first if self.additions else len(self.columns)

    def own_rows(self) -> int:
        """How many rows the user's model has. Those that restate general constraints follow."""
        return len(self.rows) if self.first_added_row is None else self.first_added_row

    def has_integers(self) -> bool:
        return any(column.integer for column in self.columns)

    def is_plain_lp(self) -> bool:
        return not self.has_integers() and not self.extensions()

    def extensions(self) -> list[str]:
        """What the problem uses beyond linear rows, bounds and integrality."""
        used = {
            "quadratic terms": bool(self.products) or any(row.products for row in self.rows),
            "indicators": any(row.indicator is not None for row in self.rows),
            "special ordered sets": bool(self.sos),
            "semi-continuous columns": any(column.semicontinuous for column in self.columns),
            "several objectives": bool(self.later_objectives),
        }
        return [name for name, is_used in used.items() if is_used]

    def copy(self) -> "Problem":
        """A copy that shares nothing mutable."""
        columns = [column.copy() for column in self.columns]
        rows = [row.copy() for row in self.rows]
        twin = Problem(columns, rows, self.maximize, self.constant, self.name)
        twin.objective_name = self.objective_name
        twin.products = dict(self.products)
        twin.sos = [sos.copy() for sos in self.sos]
        twin.additions = list(self.additions)
        twin.first_added_row = self.first_added_row
        twin.later_objectives = list(self.later_objectives)
        return twin

    def with_columns(self, kept: list[int]) -> "Problem":
        """A copy with just these columns, in this order; the others are taken to be zero."""
        place = {old: new for new, old in enumerate(kept)}
        twin = self.copy()
        twin.additions, twin.first_added_row = [], None
        twin.columns = [twin.columns[old] for old in kept]
        twin.products = _moved_products(self.products, place)
        twin.rows = [row for row in twin.rows if _can_bind(row, place)]
        for row in twin.rows:
            row.terms = _moved_terms(row.terms, place)
            row.products = _moved_products(row.products or {}, place) or None
            if row.indicator is not None:
                column, value = row.indicator
                row.indicator = (place[column], value) if column in place else None
        for sos in twin.sos:
            sos.weights = _moved_terms(sos.weights, place)
        twin.sos = [sos for sos in twin.sos if sos.weights]
        return twin


def costs_of(problem: Problem) -> Terms:
    return {j: column.cost for j, column in enumerate(problem.columns) if column.cost}


def _can_bind(row: Row, place: dict[int, int]) -> bool:
    return row.indicator is None or row.indicator[0] in place or row.indicator[1] == 0


def _moved_terms(terms: Terms, place: dict[int, int]) -> Terms:
    return {place[column]: value for column, value in terms.items() if column in place}


def _moved_products(products: Products, place: dict[int, int]) -> Products:
    return {
        (min(place[i], place[j]), max(place[i], place[j])): value
        for (i, j), value in products.items()
        if i in place and j in place
    }
