"""What `referee solve` proved, for either family."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from referee.verdict import JSON_FORMAT, Artifact


class Solution:
    """A proven status, and the plan or model that goes with it. `str()` is the printed form.

    `values` holds a Fraction for each column of a linear problem, or the SMT-LIB text of each
    symbol's value. `slacks` and `prices` go by row and `reduced_costs` by column; only an LP has
    the last two. `conflict` names the rows of an infeasible LP that cannot hold together, and
    `ray` is a direction in which an unbounded problem improves for ever. `facts` is further JSON
    data, and `certificate` is what `referee verify` replays.
    """

    def __init__(
        self,
        status: str,
        text: str,
        *,
        objective: Fraction | None = None,
        values: Mapping[str, Fraction | str] | None = None,
        slacks: Mapping[str, Fraction] | None = None,
        prices: Mapping[str, Fraction] | None = None,
        reduced_costs: Mapping[str, Fraction] | None = None,
        ray: Mapping[str, Fraction] | None = None,
        conflict: Iterable[str] = (),
        facts: Mapping[str, Any] | None = None,
        certificate: Artifact | None = None,
        warnings: Iterable[str] = (),
    ) -> None:
        self.status = status
        self.text = text
        self.objective = objective
        self.values = dict(values or {})
        self.slacks = dict(slacks or {})
        self.prices = dict(prices or {})
        self.reduced_costs = dict(reduced_costs or {})
        self.ray = dict(ray or {})
        self.conflict = tuple(conflict)
        self.facts = dict(facts or {})
        self.certificate = certificate
        self.warnings = tuple(warnings)

    def to_json(self) -> dict[str, Any]:
        tables = {
            "slacks": self.slacks,
            "prices": self.prices,
            "reduced_costs": self.reduced_costs,
            "ray": self.ray,
        }
        return {
            "format": JSON_FORMAT,
            "status": self.status,
            "objective": None if self.objective is None else _text(self.objective),
            "values": _texts(self.values),
            **{name: _texts(table) for name, table in tables.items() if table},
            **({"conflict": list(self.conflict)} if self.conflict else {}),
            **self.facts,
            "warnings": list(self.warnings),
        }

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        objective = "" if self.objective is None else f" {_text(self.objective)}"
        return f"<Solution {self.status}{objective}>"


def _texts(table: Mapping[str, Fraction | str]) -> dict[str, str]:
    return {name: _text(value) for name, value in table.items()}


def _text(value: Fraction | str) -> str:
    if isinstance(value, str):
        return value
    # Python's own conversion refuses the thousands of digits that an optimum can have.
    from gmpy2 import mpq

    return str(mpq(value.numerator, value.denominator))
