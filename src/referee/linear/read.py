"""Read a problem or an answer, whichever format its content shows."""

from collections.abc import Callable
from importlib import import_module
from itertools import islice
from typing import Final

from referee.linear.answer import Answer
from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder
from referee.linear.formats.headings import LP_HEADING, MPS_SECTIONS
from referee.linear.numbers import quoted
from referee.linear.positions import Positions
from referee.linear.problem import Problem
from referee.source import Source
from referee.verdict import InputError

_OPENING_LINES: Final = 200
_ORDER: Final = "give the problem first, and then the answer"


def read_problem(source: Source, departures: frozenset[Corner] = frozenset()) -> Problem:
    """MPS or CPLEX LP. `departures` are the corners to read as some other reader does."""
    return _read(source, lambda: Builder(source, departures)).problem


def locate(source: Source) -> tuple[Problem, Positions]:
    """The problem and the lines of its parts, which take longer to read than the problem alone."""
    builder = _read(source, lambda: Builder(source, frozenset(), Positions()))
    assert builder.positions is not None
    return builder.problem, builder.positions


def _read(source: Source, new_builder: Callable[[], Builder]) -> Builder:
    is_mps = not is_lp(source)
    try:
        if is_mps:
            from referee.linear.formats.mps import read_mps

            builder = read_mps(new_builder)
        else:
            from referee.linear.formats.lp import read_lp

            builder = read_lp(new_builder())
    except InputError as error:
        raise _why_no_problem(source, error, is_mps) from None
    problem = builder.problem
    for row in problem.rows:
        if row.indicator is not None and not problem.columns[row.indicator[0]].integer:
            raise source.error(row.line, f"the indicator of row {quoted(row.name)} is not binary")
    return builder


def _why_no_problem(source: Source, error: InputError, is_mps: bool) -> InputError:
    from referee.linear import diagnosis
    from referee.linear.answers.origin import origin

    if error.line is None:
        return error
    opening = _opening(source)
    if not diagnosis.is_problem(opening):
        if language := diagnosis.other_language(opening):
            return source.error(None, language)
        if origin(opening) or diagnosis.lists_values(opening):
            return source.error(None, f"this is an answer, not a problem: {_ORDER}")
    mistyped = diagnosis.mistyped_near(source, error.line, is_mps)
    return error if mistyped is None else source.error(*mistyped)


def read_answer(source: Source, problem: Problem, column: str | None = None) -> Answer:
    """`column` is the heading, or the number from 1, of the column of a table to read."""
    from referee.linear.answers.origin import origin
    from referee.linear.answers.sheet import Sheet

    opening = _opening(source)
    if any("\x1b[" in line for line in opening):
        raise source.error(None, "it holds a terminal's colour codes: save it as plain text")
    sheet, tool = Sheet(source, problem), origin(opening)
    if tool is not None and column is not None:
        sheet.warn("this is no table, so --column has no effect")
    try:
        reader = import_module(f"referee.linear.answers.{tool or 'plain'}")
        answer: Answer = reader.read(sheet) if tool else reader.read(sheet, column)
    except InputError:
        from referee.linear import diagnosis

        cause = diagnosis.other_output(opening)
        if diagnosis.is_problem(opening):
            cause = f"this is a problem, not an answer: {_ORDER}"
        if cause is None:
            raise
        raise source.error(None, cause) from None
    return answer


def _opening(source: Source) -> list[str]:
    opening = list(islice(filter(None, map(str.strip, source.lines())), _OPENING_LINES))
    if not opening:
        raise source.error(1, "the file is empty")
    return opening


def is_lp(source: Source) -> bool:
    for line in source.lines():
        words = line.split()
        if not words or words[0].startswith("*"):
            continue
        if words[0].upper() in MPS_SECTIONS:
            return False
        return words[0].startswith("\\") or bool(LP_HEADING.match(line)) or source.suffix == ".lp"
    raise source.error(1, "the file is empty")
