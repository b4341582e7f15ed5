"""What `referee solve` proved, for either family."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from referee.verdict import JSON_FORMAT, Artifact, Reason, Undecided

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


class Unfinished(Undecided):
    """A search that was cut short. `so_far` sets out what it proved, with status "undecided"."""

    def __init__(self, message: str, reason: Reason, so_far: Solution) -> None:
        super().__init__(message, reason)
        self.so_far = so_far

    def __reduce__(self) -> tuple[type[Undecided], tuple[str, Reason | None]]:
        return Undecided, (str(self), self.reason)


def _fraction(value: "mpq") -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def _texts(table: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in table.items()}
