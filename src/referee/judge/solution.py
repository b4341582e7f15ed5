"""What `referee solve` proved, for either family."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from referee.verdict import JSON_FORMAT, Artifact, Outcome, Reason, Record, Undecided

if TYPE_CHECKING:
    from gmpy2 import mpq


class Solution:
    """A proven status, and the plan or model that goes with it. `str()` is the printed form.

    `values` holds a Fraction for each column of a linear problem, or the SMT-LIB text of each
    symbol's value. `slacks` and `prices` go by row and `reduced_costs` by column; only an LP has
    the last two. `conflict` names the rows of an infeasible LP that cannot hold together, and
    `ray` is a direction in which an unbounded problem improves for ever. `certificate.text` is
    what `referee verify` replays.
    """

    # An LP's numbers can have thousands of digits, so each form of them is made on demand.
    def __init__(
        self,
        status: str,
        text: str | Callable[[], str],
        *,
        objective: "mpq | None" = None,
        values: "Mapping[str, mpq | str] | None" = None,
        tables: "Mapping[str, Mapping[str, mpq]] | None" = None,
        conflict: Iterable[str] = (),
        facts: Mapping[str, Any] | None = None,
        certificate: Artifact | None = None,
        warnings: Iterable[str] = (),
    ) -> None:
        self.status = status
        self.objective = None if objective is None else _fraction(objective)
        self.conflict = tuple(conflict)
        self.certificate = certificate
        self.warnings = tuple(warnings)
        self._text = text
        self._objective = None if objective is None else str(objective)
        self._values = values or {}
        self._tables = tables or {}
        self._facts = facts or {}

    @cached_property
    def values(self) -> dict[str, Fraction | str]:
        return {n: v if isinstance(v, str) else _fraction(v) for n, v in self._values.items()}

    @cached_property
    def slacks(self) -> dict[str, Fraction]:
        return self._table("slacks")

    @cached_property
    def prices(self) -> dict[str, Fraction]:
        return self._table("prices")

    @cached_property
    def reduced_costs(self) -> dict[str, Fraction]:
        return self._table("reduced_costs")

    @cached_property
    def ray(self) -> dict[str, Fraction]:
        return self._table("ray")

    @property
    def columns(self) -> list[Record]:
        """The name, value, reduced cost and ray of each column, for `pandas.DataFrame`."""
        return self._records(self._values, "value", reduced_cost="reduced_costs", ray="ray")

    @property
    def rows(self) -> list[Record]:
        """The name, slack and price of each row, for `pandas.DataFrame`."""
        return self._records(self._tables.get("slacks", {}), "slack", price="prices")

    def _records(self, first: "Mapping[str, mpq | str]", key: str, **titles: str) -> list[Record]:
        tables = {key: first}
        tables |= {k: self._tables[title] for k, title in titles.items() if title in self._tables}
        return [
            {"name": name, **{k: displayed(table.get(name)) for k, table in tables.items()}}
            for name in first
        ]

    def _table(self, title: str) -> dict[str, Fraction]:
        return {name: _fraction(value) for name, value in self._tables.get(title, {}).items()}

    def to_json(self) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "status": self.status,
            "objective": self._objective,
            "values": _texts(self._values),
            **{title: _texts(table) for title, table in self._tables.items()},
            **({"conflict": list(self.conflict)} if self.conflict else {}),
            **self._facts,
            "warnings": list(self.warnings),
        }

    def __str__(self) -> str:
        return self._text if isinstance(self._text, str) else self._text()

    def __repr__(self) -> str:
        return f"<Solution {' '.join(filter(None, [self.status, self._objective]))}>"

    def _repr_html_(self) -> str:
        from referee.verdict.notebook import page, records_html, text_html

        outcome = Outcome.UNDECIDED if self.status == Outcome.UNDECIDED else Outcome.VERIFIED
        headline, _, rest = str(self).partition("\n")
        if not self._tables:
            return page(headline, outcome, [text_html(rest.strip("\n"))], ())
        tables = [records_html("column", self.columns), records_html("row", self.rows)]
        return page(headline, outcome, tables, self.warnings)


class Unfinished(Undecided):
    """A search that was cut short. `so_far` sets out what it proved, with status "undecided"."""

    def __init__(self, message: str, reason: Reason, so_far: Solution) -> None:
        super().__init__(message, reason)
        self.so_far = so_far

    def __reduce__(self) -> tuple[type[Undecided], tuple[str, Reason | None]]:
        return Undecided, (str(self), self.reason)


def displayed(value: "mpq | str | None") -> float | str | None:
    """A cell of a record. A number past the range of floats is infinite."""
    if value is None or isinstance(value, str):
        return value
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf


def _fraction(value: "mpq") -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def _texts(table: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in table.items()}
