"""The rows, bounds and sets that a plan breaks, or that conflict, and where the file has them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.judge.explanation import Part as Finding
from referee.linear.numbers import short_text, to_exact
from referee.linear.positions import Part
from referee.linear.problem import Problem, Row
from referee.linear.read import locate
from referee.linear.violation import Kind
from referee.source import Source
from referee.web.exhibits.cards import Block, Card, Figure, Line, figure, table
from referee.web.exhibits.listing import Listing, Mark, listing_of
from referee.web.exhibits.plan import AtFault

_MOST_TERMS: Final = 12
_TIMES: Final = " \N{MULTIPLICATION SIGN} "
_NOUNS: Final = {
    Part.LOWER: "lower bound",
    Part.UPPER: "upper bound",
    Part.INTEGER: "integrality",
    Part.SEMICONTINUOUS: "semi-continuity",
}
_SIDES: Final = {">=": [Part.LOWER], "<=": [Part.UPPER], "=": [Part.LOWER, Part.UPPER]}


class Demand(NamedTuple):
    """One thing that the problem asks of a row, column or set."""

    part: Part
    name: str


class Fault(NamedTuple):
    demand: Demand
    value: mpq
    limit: mpq
    is_made_whole: bool


def faults_of(violations: Iterable[Mapping[str, Any]]) -> list[Fault]:
    """From the facts of a claim, which has the worst first."""
    faults = []
    for each in violations:
        kind, value, limit = Kind(each["kind"]), to_exact(each["value"]), to_exact(each["limit"])
        demand = Demand(_part(kind, value < limit), each["name"])
        faults.append(Fault(demand, value, limit, kind is Kind.ROUNDED_ROW))
    return faults


def conflict_demands(conflict: Finding) -> Iterator[Demand]:
    for row in conflict.table:
        parts = {"row": [Part.ROW], "set": [Part.SET]}.get(str(row["kind"]))
        for part in parts or _SIDES.get(str(row["relation"]), [Part.SEMICONTINUOUS]):
            yield Demand(part, str(row["name"]))


class Places:
    """Finds the parts of a problem by name."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._rows = _numbered(row.name for row in problem.rows)
        self._columns = _numbered(column.name for column in problem.columns)
        self._sets = _numbered(each.name for each in problem.sos)

    def index(self, demand: Demand) -> int:
        by_name = {Part.ROW: self._rows, Part.SET: self._sets}.get(demand.part, self._columns)
        return by_name[demand.name]

    def at_fault(self, faults: Sequence[Fault], tone: str) -> AtFault:
        demands = [fault.demand for fault in faults]
        rows = dict.fromkeys(self.index(each) for each in demands if each.part is Part.ROW)
        columns = dict.fromkeys(self.index(each) for each in demands if each.part in _NOUNS)
        return AtFault(rows, columns, tone)

    def listing(self, source: Source, demands: Iterable[Demand]) -> Listing | None:
        """This reads the file again, since a check keeps no positions."""
        positions = locate(source)[1]
        marks = (Mark(positions.lines(d.part, self.index(d)), _label(d)) for d in demands)
        return listing_of(source, marks)

    def card(self, faults: Sequence[Fault], point: list[mpq], tone: str) -> Card:
        def line(fault: Fault) -> Line:
            demand, note = fault.demand, ""
            if fault.is_made_whole:
                note = "with the integer columns made whole"
            elif demand.part is Part.ROW:
                note = self._sum(self._problem.rows[self.index(demand)], point)
            figures = [figure(fault.value), _need(fault), figure(abs(fault.value - fault.limit))]
            return Line(demand.name, _NOUNS.get(demand.part, demand.part), figures, tone, note)

        title = "What does not hold" if tone == "refuted" else "What may not hold"
        text = f"{len(faults):,} in all, the worst for its size first." if faults[1:] else ""
        lines = table(["Name", "Value", "Needs", "Off by"], map(line, faults), len(faults))
        return Card("faults", title, text, [Block(table=lines)])

    def _sum(self, row: Row, point: list[mpq]) -> str:
        """The row written out, if a person could follow it."""
        terms = [(a, j) for j, a in row.terms.items() if a and point[j]]
        if row.products or not 1 < len(terms) <= _MOST_TERMS:
            return ""
        names = self._problem.columns
        parts = (
            f"{short_text(a)}{_TIMES}{short_text(point[j])} ({names[j].name})" for a, j in terms
        )
        return " + ".join(parts)


def _numbered(names: Iterable[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        places.setdefault(name, place)
    return places


def _part(kind: Kind, is_below: bool) -> Part:
    match kind:
        case Kind.ROW | Kind.ROUNDED_ROW:
            return Part.ROW
        case Kind.BOUND:
            return Part.LOWER if is_below else Part.UPPER
        case Kind.INTEGRALITY:
            return Part.INTEGER
        case Kind.SEMICONTINUOUS:
            return Part.SEMICONTINUOUS
        case Kind.SOS:
            return Part.SET
        case unexpected:
            assert_never(unexpected)


def _label(demand: Demand) -> str:
    return f"{_NOUNS[demand.part]} of {demand.name}" if demand.part in _NOUNS else ""


def _need(fault: Fault) -> Figure:
    if fault.demand.part is Part.INTEGER:
        return Figure("an integer")
    if fault.demand.part is Part.SEMICONTINUOUS:
        return Figure("0, or its bounds")
    limit = figure(fault.limit)
    return limit._replace(text=f"{'≥' if fault.value < fault.limit else '≤'} {limit.text}")
