"""Problems and solutions as exact text, in the spellings on which solvers' readers agree."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from gmpy2 import mpq

from referee.linear.answer import Status
from referee.linear.numbers import decimal_text, exact_text
from referee.linear.point import objective_value
from referee.linear.problem import ZERO, Column, Problem, Products, Row, Terms
from referee.verdict import UsageError

_UNSAFE_IN_MPS: Final = re.compile(r"[^!-~]|^[$*']")
_UNSAFE_IN_LP: Final = re.compile(
    r"[^A-Za-z0-9_.#()]|^(?=[\d.(]|$)"
    r"|^(?=(?:(?:max|min)(?:imi[sz]e|imum)?|st|s\.t\.|subject|such|bounds?|free|end|sos|semis?"
    r"|gen(?:erals?)?|int(?:egers?)?|bin(?:ary|aries)?)$|inf|nan)",
    re.IGNORECASE,
)
_LINE_WIDTH: Final = 90


def solution_text(problem: Problem, point: list[mpq], status: Status | None = None) -> str:
    """The point and its value in fractions, as a file that `check` reads."""
    lines = [] if status is None else [f"status: {status}"]
    lines.append(f"=obj= {exact_text(objective_value(problem, point))}")
    lines += [f"{c.name} {exact_text(x)}" for c, x in zip(problem.columns, point, strict=True)]
    return "\n".join(lines) + "\n"


def lp_text(problem: Problem) -> str:
    """CPLEX LP. A ranged row becomes two rows, a free row is left out, and names are made safe."""
    if not problem.columns:
        raise UsageError("an LP file needs a column")
    names = _safe_names([column.name for column in problem.columns], _UNSAFE_IN_LP)
    sides = [side for row in problem.rows for side in _lp_sides(row)]
    if not sides:
        sides = [("empty", Row("", {}), ">= 0")]
    labels = _safe_names([problem.objective_name, *(side[0] for side in sides)], _UNSAFE_IN_LP)
    # Every column stands in the objective, so that readers number them as we do.
    costs = {j: column.cost for j, column in enumerate(problem.columns)}
    objective = _lp_terms(costs, names)
    if problem.products:
        objective += [*_lp_products(problem.products, names, 2), "/ 2"]
    if problem.constant:
        objective.append(_signed(problem.constant))
    lines = ["Maximize" if problem.maximize else "Minimize"]
    lines += [*_wrapped([f"{labels[0]}:", *objective]), "Subject To"]
    for label, (_, row, side) in zip(labels[1:], sides, strict=True):
        lines += _wrapped([f"{label}:", *_lp_row(row, names), side])
    lines += _lp_declarations(problem, names)
    return "\n".join([*lines, "End", ""])


def _lp_sides(row: Row) -> list[tuple[str, Row, str]]:
    if row.lower is not None and row.lower == row.upper:
        return [(row.name, row, f"= {_decimal(row.lower)}")]
    limits = ((">=", "_lo", row.lower), ("<=", "_up", row.upper))
    ranged = row.lower is not None and row.upper is not None
    return [
        (row.name + suffix * ranged, row, f"{relation} {_decimal(limit)}")
        for relation, suffix, limit in limits
        if limit is not None
    ]


def _lp_row(row: Row, names: list[str]) -> list[str]:
    words = [] if row.indicator is None else [f"{names[row.indicator[0]]} = {row.indicator[1]} ->"]
    words += _lp_terms(row.terms or {0: ZERO}, names)
    return words + _lp_products(row.products, names, 1) if row.products else words


def _lp_terms(terms: Terms, names: list[str]) -> list[str]:
    return [f"{_signed(value)} {names[j]}" for j, value in terms.items()]


def _lp_products(products: Products, names: list[str], factor: int) -> list[str]:
    words = [
        f"{_signed(value * factor)} {names[i]}" + ("^2" if i == j else f" * {names[j]}")
        for (i, j), value in products.items()
    ]
    return ["+ [", *words, "]"]


def _lp_declarations(problem: Problem, names: list[str]) -> Iterator[str]:
    named = list(zip(names, problem.columns, strict=True))
    sections = {
        "Bounds": [_lp_bound(n, c) for n, c in named if (c.lower, c.upper) != (ZERO, None)],
        "Generals": list(_wrapped(n for n, c in named if c.integer)),
        "Semi-continuous": list(_wrapped(n for n, c in named if c.semicontinuous)),
        "SOS": [
            f" {label}: S{sos.kind}:: "
            + " ".join(f"{names[j]}:{_decimal(weight)}" for j, weight in sos.weights.items())
            for label, sos in zip(_sos_names(problem, _UNSAFE_IN_LP), problem.sos, strict=True)
        ],
    }
    for heading, lines in sections.items():
        if lines:
            yield from (heading, *lines)


def _lp_bound(name: str, column: Column) -> str:
    if column.upper is None:
        return f" {name} free" if column.lower is None else f" {name} >= {_decimal(column.lower)}"
    lower = "-inf" if column.lower is None else _decimal(column.lower)
    return f" {lower} <= {name} <= {_decimal(column.upper)}"


def _wrapped(words: Iterable[str]) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(line) + len(word) > _LINE_WIDTH:
            yield line
            line = "  "
        line += " " + word
    if line:
        yield line


def mps_text(problem: Problem) -> str:
    """Free MPS, in the fixed columns where the names fit. Names are made safe."""
    names = _safe_names([column.name for column in problem.columns], _UNSAFE_IN_MPS)
    objective, *labels = _safe_names(
        [problem.objective_name, *(row.name for row in problem.rows)], _UNSAFE_IN_MPS
    )
    rows = list(zip(labels, problem.rows, strict=True))
    lines = [f"NAME          {_safe_names([problem.name or 'problem'], _UNSAFE_IN_MPS)[0]}"]
    if problem.maximize:
        lines += ["OBJSENSE", "    MAX"]
    lines += ["ROWS", f" N  {objective}", *(f" {_row_type(row)}  {label}" for label, row in rows)]
    lines += ["COLUMNS", *_mps_columns(problem, names, objective, labels), "RHS"]
    sides = [(label, row.lower if row.upper is None else row.upper) for label, row in rows]
    sides.append((objective, -problem.constant))
    lines += [_card("", "RHS", label, side) for label, side in sides if side]
    sections = {
        "RANGES": [
            _card("", "RANGE", label, row.upper - row.lower)
            for label, row in rows
            if row.lower is not None and row.upper is not None and row.lower != row.upper
        ],
        "BOUNDS": [
            _card(kind, "BOUND", name, value)
            for name, column in zip(names, problem.columns, strict=True)
            for kind, value in _mps_bounds(column)
        ],
        **_mps_extensions(problem, names, rows),
    }
    lines += [line for heading, cards in sections.items() if cards for line in (heading, *cards)]
    return "\n".join([*lines, "ENDATA", ""])


def _row_type(row: Row) -> str:
    if row.upper is None:
        return "N" if row.lower is None else "G"
    if row.lower is not None and row.lower > row.upper:
        raise UsageError(f"MPS cannot state row {row.name}, whose sides are crossed")
    return "E" if row.lower == row.upper else "L"


def _mps_columns(
    problem: Problem, names: list[str], objective: str, labels: list[str]
) -> Iterator[str]:
    entries: list[list[tuple[str, mpq]]] = [[] for _ in names]
    for label, row in zip(labels, problem.rows, strict=True):
        for j, value in row.terms.items():
            entries[j].append((label, value))
    in_integers = False
    for name, column, own in zip(names, problem.columns, entries, strict=True):
        if column.integer != in_integers:
            in_integers = column.integer
            yield _marker("INTORG" if in_integers else "INTEND")
        if column.cost or not own:
            yield _card("", name, objective, column.cost)
        yield from (_card("", name, label, value) for label, value in own)
    if in_integers:
        yield _marker("INTEND")


def _marker(kind: str) -> str:
    return f"    MARKER    'MARKER'                 '{kind}'"


def _mps_bounds(column: Column) -> list[tuple[str, mpq | None]]:
    """Leaves no reader to its default for an integer, or for a negative upper bound."""
    lower, upper = column.lower, column.upper
    if column.semicontinuous:
        first = ("MI", None) if lower is None else ("LO", lower)
        return [first, ("SC", mpq(10**30) if upper is None else upper)]
    if lower is None:
        return [("FR", None)] if upper is None else [("MI", None), ("UP", upper)]
    if lower == upper:
        return [("FX", lower)]
    cards: list[tuple[str, mpq | None]] = []
    if upper is not None or column.integer:
        cards.append(("PL", None) if upper is None else ("UP", upper))
    if lower or (upper is not None and upper < 0):
        cards.append(("LO", lower))
    return cards


def _mps_extensions(
    problem: Problem, names: list[str], rows: list[tuple[str, Row]]
) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {"SOS": []}
    for label, sos in zip(_sos_names(problem, _UNSAFE_IN_MPS), problem.sos, strict=True):
        sections["SOS"].append(f" S{sos.kind} {label}")
        sections["SOS"] += [f"    {names[j]:<8}  {_decimal(w)}" for j, w in sos.weights.items()]
    sections["QMATRIX"] = _mps_matrix(problem.products, names, 2)
    for label, row in rows:
        sections[f"QCMATRIX   {label}"] = _mps_matrix(row.products or {}, names, 1)
    sections["INDICATORS"] = [
        _card("IF", label, names[row.indicator[0]], mpq(row.indicator[1]))
        for label, row in rows
        if row.indicator is not None
    ]
    return sections


def _mps_matrix(products: Products, names: list[str], factor: int) -> list[str]:
    cards = []
    for (i, j), value in products.items():
        places = [(i, j)] if i == j else [(i, j), (j, i)]
        cards += [_card("", names[a], names[b], value * factor / len(places)) for a, b in places]
    return cards


def _card(kind: str, first: str, second: str, value: mpq | None) -> str:
    number = "" if value is None else _decimal(value)
    return f" {kind:<2} {first:<8}  {second:<8}  {number:>12}".rstrip()


def _sos_names(problem: Problem, unsafe: re.Pattern[str]) -> list[str]:
    return _safe_names([sos.name for sos in problem.sos], unsafe)


def _safe_names(names: list[str], unsafe: re.Pattern[str]) -> list[str]:
    """Distinct names with "_" for whatever is unsafe."""
    taken: dict[str, None] = {}
    for index, name in enumerate(names):
        safe = unsafe.sub("_", name) or "_"
        while safe in taken:
            safe += f"_{index}"
        taken[safe] = None
    return list(taken)


def _signed(value: mpq) -> str:
    return f"{'-' if value < 0 else '+'} {_decimal(abs(value))}"


def _decimal(value: mpq) -> str:
    text = decimal_text(value)
    if text is None:
        raise UsageError(f"{exact_text(value)} has no exact decimal to write in a problem file")
    return text
