"""Read a problem or an answer, whichever format its content shows."""

from itertools import islice
from typing import Final

from referee.linear.answer import Answer
from referee.linear.answers import cbc, cplex, glpk, gurobi, highs, lp_solve, plain, scip
from referee.linear.answers.sheet import Sheet
from referee.linear.conventions import Corner
from referee.linear.formats.lp import read_lp
from referee.linear.formats.lp_tokens import HEADING
from referee.linear.formats.mps import SECTIONS, read_mps
from referee.linear.numbers import quoted
from referee.linear.problem import Problem
from referee.source import Source

_OPENING_LINES: Final = 200


def read_problem(source: Source, departures: frozenset[Corner] = frozenset()) -> Problem:
    """MPS or CPLEX LP. `departures` are the corners to read as some other reader does."""
    problem = read_lp(source, departures) if is_lp(source) else read_mps(source, departures)
    for row in problem.rows:
        if row.indicator is not None and not problem.columns[row.indicator[0]].integer:
            raise source.error(row.line, f"the indicator of row {quoted(row.name)} is not binary")
    return problem


def read_answer(source: Source, problem: Problem, column: str | None = None) -> Answer:
    """`column` is the heading, or the number from 1, of the column of a table to read."""
    opening = list(islice(filter(None, map(str.strip, source.lines())), _OPENING_LINES))
    if not opening:
        raise source.error(1, "the file is empty")
    if any("\x1b[" in line for line in opening):
        raise source.error(None, "it holds a terminal's colour codes: save it as plain text")
    for solver in (highs, cbc, glpk, scip, cplex, gurobi, lp_solve):
        if solver.recognises(opening):
            answer: Answer = solver.read(Sheet(source, problem))
            return answer
    return plain.read(Sheet(source, problem))


def is_lp(source: Source) -> bool:
    for line in source.lines():
        words = line.split()
        if not words or words[0].startswith("*"):
            continue
        if words[0].upper() in SECTIONS:
            return False
        return words[0].startswith("\\") or bool(HEADING.match(line)) or source.suffix == ".lp"
    raise source.error(1, "the file is empty")
