"""Puts checked findings into words and tables. Nothing here decides anything."""

from collections.abc import Iterable
from itertools import islice
from typing import Final

from gmpy2 import mpq

from referee.judge.explanation import Part
from referee.judge.linear.explain.big_m import Leak, Safe, new_limit
from referee.judge.linear.explain.conflict import Conflict
from referee.judge.linear.explain.members import (
    Member,
    Side,
    limit_of,
    owner_of,
    sides_of,
    terms_of,
)
from referee.judge.linear.explain.mend import Mend, Moves, is_least, total_move
from referee.judge.linear.explain.nearest import Nearest
from referee.judge.linear.explain.runaway import Stop
from referee.judge.linear.findings import widening_text
from referee.judge.linear.tables import Cell, cell_text
from referee.linear.numbers import short_text
from referee.linear.point import objective_value
from referee.linear.problem import ZERO, Column, Problem, Row, Sos
from referee.linear.widening import Widening
from referee.verdict.words import plural

Table = list[dict[str, Cell]]
_TERMS_SHOWN: Final = 6
_ITEMS_SHOWN: Final = 3
_RELATIONS: Final = {Side.LOWER: ">=", Side.WHOLE: "=", Side.UPPER: "<="}
_STOPPED: Final = "a limit stopped the search"


def _first_few(phrases: list[str]) -> str:
    rest = len(phrases) - _ITEMS_SHOWN
    return ", ".join(phrases[:_ITEMS_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")


def _kind(item: Column | Row | Sos) -> str:
    return "bound" if isinstance(item, Column) else "row" if isinstance(item, Row) else "set"


def conflict_part(problem: Problem, conflict: Conflict, movable: set[Member]) -> Part:
    size = len(problem.columns)
    members = sorted(conflict.members, key=lambda member: (member.owner < size, member.owner))
    table: Table = []
    for member in members:
        item = owner_of(problem, member.owner)
        may_move = not movable.isdisjoint(sides_of(problem, member))
        table.append(
            {
                "kind": _kind(item),
                "name": item.name,
                "terms": _terms_text(problem, member.owner),
                "relation": _relation(item, member.side),
                "limit": limit_of(problem, member),
                "ends_at": conflict.ends.get(member) if may_move else None,
                "line": None if isinstance(item, Column) else item.line or None,
            }
        )
    kinds = [row["kind"] for row in table]
    counts = " and ".join(plural(kinds.count(kind), str(kind)) for kind in dict.fromkeys(kinds))
    whole = ", with the integer columns whole" if conflict.needs_integers else ""
    summary = (
        f"{counts} cannot hold together{whole}"
        if len(table) > 1
        else f"{counts} cannot hold{whole}"
    )
    if not conflict.is_irreducible:
        summary += f"; not proved irreducible, as {_STOPPED}: some may be needless"
    elif len(table) > 1:
        summary += "; without any one, the rest can"
    ends = any(row["ends_at"] is not None for row in table)
    notes = ["moving any one limit to where it 'ends at' ends this conflict"] if ends else []
    return Part("conflict", summary, table, conflict.is_irreducible, notes=notes)


def _relation(item: Column | Row | Sos, side: Side) -> str:
    if isinstance(item, Sos):
        return f"SOS{item.kind}"
    if isinstance(item, Column) and item.semicontinuous:
        return f"0, or from {cell_text(item.lower) or '-inf'} to {cell_text(item.upper) or 'inf'}"
    return _RELATIONS[side]


def _terms_text(problem: Problem, owner: int) -> str:
    item, terms = owner_of(problem, owner), terms_of(problem, owner)
    text = ""
    for j, value in islice(terms.items(), _TERMS_SHOWN):
        name = problem.columns[j].name
        if isinstance(item, Sos):
            text += f", {name}" if text else name
        else:
            sign = (" - " if value < 0 else " + ") if text else ("-" if value < 0 else "")
            text += sign + (name if abs(value) == 1 else f"{short_text(abs(value))} {name}")
    if len(terms) > _TERMS_SHOWN:
        text += f" ... ({len(terms):,} terms)"
    if isinstance(item, Row) and item.indicator is not None:
        return f"if {problem.columns[item.indicator[0]].name} = {item.indicator[1]}: {text or 0}"
    return text or "0"


def rounding_text(problem: Problem, fit: Widening) -> str:
    moved = widening_text(problem, fit)
    return f"the rows conflict only in the rounding of the data: it is enough to move {moved}"


def mend_part(
    problem: Problem, mend: Mend, conflict: Conflict, is_restricted: bool, other: Mend | None
) -> Part:
    """`other` is a larger mend that moves no row whose limit is 0."""
    if mend.is_impossible:
        which = "the limits that may move" if is_restricted else "the rows' limits"
        return Part("mend", f"no change of {which} mends it")
    if mend.moves is None:
        return Part("mend", f"no mend was found before {_STOPPED}", is_complete=False)
    table, advice = _moves(problem, mend.moves)
    if mend.is_local:
        summary = f"no mend of the whole model was proved; to end this conflict, {advice}"
    elif is_least(problem, mend):
        summary = f"the mend that moves limits least in sum: {advice}"
    else:
        least = f"no mend moves less than {short_text(mend.least or ZERO)} in all"
        summary = f"a mend, not proved smallest as {_STOPPED} ({least}): {advice}"
    inside = {member.owner for member in conflict.members}
    outside = [owner_of(problem, m.owner).name for m in mend.moves if m.owner not in inside]
    notes = [f"to mend the whole model, it also moves {_first_few(outside)}, outside this conflict"]
    notes = notes if outside else []
    if other is not None and other.moves is not None:
        notes.append(f"or, leaving the rows whose limit is 0: {_moves(problem, other.moves)[1]}")
    facts: dict[str, Cell] = {"total": total_move(problem, mend.moves), "least": mend.least}
    return Part("mend", summary, table, is_least(problem, mend), facts, notes)


def _moves(problem: Problem, moves: Moves) -> tuple[Table, str]:
    """Largest first."""
    table: Table = []
    phrases = []
    olds = {member: limit_of(problem, member) or ZERO for member in moves}
    for member, new in sorted(moves.items(), key=lambda move: -abs(move[1] - olds[move[0]])):
        item, old = owner_of(problem, member.owner), olds[member]
        name = (
            f"the {member.side.name.lower()} bound of {item.name}"
            if isinstance(item, Column)
            else item.name
        )
        verb = "raise" if new > old else "lower"
        phrases.append(f"{verb} {name} from {cell_text(old)} to {cell_text(new)}")
        table.append(
            {"kind": _kind(item), "name": item.name, "from": old, "to": new, "change": new - old}
        )
    return table, _first_few(phrases)


def runaway_part(problem: Problem, ray: list[mpq]) -> Part:
    moving = [
        (c, rate)
        for c, rate in zip(problem.columns[: problem.own_columns()], ray, strict=False)
        if rate
    ]
    moving.sort(key=lambda pair: -abs(pair[0].cost * pair[1]))
    table: Table = [
        {"column": c.name, "rate": rate, "objective_rate": c.cost * rate} for c, rate in moving
    ]
    phrases = [f"{column.name} {'rises' if rate > 0 else 'falls'}" for column, rate in moving]
    summary = f"the plan stays feasible and improves for ever as {_first_few(phrases)}"
    return Part("runaway", summary, table)


def stop_part(problem: Problem, stop: Stop | None) -> Part:
    if stop is None:
        return Part("stop", "no bound was proved to stop it in the time", is_complete=False)
    table: Table = [
        {
            "column": problem.columns[member.owner].name,
            "relation": _RELATIONS[member.side],
            "limit": limit,
        }
        for member, limit in stop.bounds.items()
    ]
    bounds = _first_few([" ".join(map(cell_text, row.values())) for row in table])
    value = "the optimum is then" if stop.is_optimum else "no plan is then better than"
    summary = f"with {bounds} it stops: {value} {cell_text(stop.bound)}"
    notes = ["the size of a bound is an example; give it the true one"]
    return Part("stop", summary, table, facts={"bound": stop.bound}, notes=notes)


def nearest_part(problem: Problem, plan: list[mpq], nearest: Nearest | None) -> Part:
    if nearest is None:
        return Part("nearest", f"no feasible plan was found before {_STOPPED}", is_complete=False)
    table = _changes(problem, plan, nearest.point)
    old, new = objective_value(problem, plan), objective_value(problem, nearest.point)
    loss = old - new if problem.maximize else new - old
    cost = (
        f"{'costs' if loss > 0 else 'gains'} {short_text(abs(loss))}" if loss else "costs nothing"
    )
    is_nearest = nearest.distance == nearest.least
    subject = "the nearest feasible plan" if is_nearest else "a feasible plan"
    summary = (
        f"{subject} changes {plural(len(table), 'column')} by {short_text(nearest.distance)}"
        f" in all, and {cost}: its objective is {short_text(new)}"
    )
    if not is_nearest:
        summary += (
            f"; not proved nearest, as {_STOPPED} (none is within {short_text(nearest.least)})"
        )
    facts: dict[str, Cell] = {"distance": nearest.distance, "objective": new, "cost": loss}
    return Part("nearest", summary, table, is_nearest, facts)


def better_part(problem: Problem, plan: list[mpq], best: list[mpq], is_optimum: bool) -> Part:
    table = _changes(problem, plan, best)
    gain = abs(objective_value(problem, best) - objective_value(problem, plan))
    subject = "the optimum" if is_optimum else "a better plan"
    summary = f"{subject} gains {short_text(gain)} by changing {plural(len(table), 'column')}"
    return Part("better", summary, table, facts={"gain": gain})


def _changes(problem: Problem, old: list[mpq], new: list[mpq]) -> Table:
    """Largest first."""
    moved = [j for j in range(problem.own_columns()) if old[j] != new[j]]
    moved.sort(key=lambda j: -abs(new[j] - old[j]))
    return [
        {"column": problem.columns[j].name, "from": old[j], "to": new[j], "change": new[j] - old[j]}
        for j in moved
    ]


def big_m_part(problem: Problem, found: Iterable[tuple[Leak, Safe | None, Safe | None]]) -> Part:
    """Each leak comes with the M that keeps every plan, and the M that keeps every optimal one."""
    table: Table = []
    phrases = []
    is_complete = True
    for leak, every, optimal in found:
        row = problem.rows[leak.row]
        safe = min(filter(None, (every, optimal)), key=lambda each: each.size, default=None)
        kept = "every plan" if safe is every else "every optimal plan"
        is_complete &= safe is not None
        if safe is None:
            phrases.append(f"no M is proved safe for {row.name}, as {_STOPPED}")
        elif safe.size == leak.size:
            phrases.append(
                f"no smaller M is proved safe for {row.name}: bound its terms, or use an indicator"
            )
        else:
            least = (
                "the smallest M that keeps" if safe.is_smallest else "an M that is proved to keep"
            )
            phrases.append(f"in {row.name}, {least} {kept} is {cell_text(safe.size)}")
        limit = None if safe is None else new_limit(leak, safe.size)
        table.append(
            {
                "row": row.name,
                "switch": _first_few([problem.columns[j].name for j in leak.switches]),
                "miss": leak.miss,
                "M": leak.size,
                "safe_M": None if safe is None else safe.size,
                "keeps": None if safe is None else kept,
                "new_limit": None if limit in (row.lower, row.upper) else limit,
                "line": row.line or None,
            }
        )
    summary = f"a big M lets the plan through {plural(len(table), 'row')}: {phrases[0]}"
    return Part("big-m", summary, table, is_complete)
