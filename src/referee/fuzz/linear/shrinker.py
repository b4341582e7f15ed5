"""Shrinks a linear problem, by the edits of `edits.py`.

`_size` is the one order that says "smaller", so the loop ends. Every text on offer is written by
our own writer, or else is the user's own text less some lines.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from gmpy2 import mpq

from referee.fuzz.linear import edits
from referee.linear.problem import Column, Problem, Row, Sos
from referee.linear.read import read_problem
from referee.linear.write import lp_text, mps_text
from referee.source import Source
from referee.trials.shrinking import StillFails, chunks
from referee.verdict import InputError, UsageError

Point = Mapping[str, mpq]
"""Values by the name of their column. Zeros may be left out."""


class LinearShrinker:
    """`points` gives those of the latest failure: the evidence first, then the solver's own.

    Fixing columns at such a point is what most often keeps the failure.
    """

    def __init__(self, suffix: str, points: Callable[[], Sequence[Point]] = tuple) -> None:
        self._suffix = suffix
        self._points = points

    def __call__(self, text: str, still_fails: StillFails) -> None:
        self._still_fails = still_fails
        if not still_fails(rewritten := self.rewritten(text)):
            text = self._without_lines(text)
            if not still_fails(rewritten := self.rewritten(text)):
                return
        self._best = self._read(rewritten)
        # A later stage is only reached when the earlier ones, which remove more, are stuck.
        stages = (self._remove_parts, self._simplify, self._eliminate_columns, self._trade)
        while any(stage() for stage in stages):
            pass

    def rewritten(self, text: str) -> str:
        """`text` in our own spelling, in the format of the suffix."""
        return self._write(self._read(text))

    def anonymized(self, text: str) -> str:
        problem = self._read(text)
        problem.name, problem.objective_name = "", "obj"
        named: dict[str, Sequence[Column | Row | Sos]]
        named = {"x": problem.columns, "r": problem.rows, "s": problem.sos}
        for prefix, parts in named.items():
            for number, part in enumerate(parts):
                part.name = f"{prefix}{number}"
        return self._write(problem)

    def _remove_parts(self) -> bool:
        before = self._best
        for rows in chunks([row.name for row in self._best.rows]):
            self._offer(edits.without_rows(self._best, set(rows)))
        for names in chunks([column.name for column in self._best.columns]):
            for point in (*self._points(), {}):
                if self._offer(edits.fixed(self._best, set(names), point)):
                    break
        return self._best is not before

    def _simplify(self) -> bool:
        before = self._best
        for find in edits.REMOVALS:
            for chunk in chunks(list(find(self._best))):
                self._offer(edits.edited(self._best, chunk))
        for find in edits.REPLACEMENTS:
            self._apply_each(find)
        return self._best is not before

    def _apply_each(self, find: edits.Finder) -> None:
        """After an edit has been accepted, its place in the list holds the next one to try."""
        place, found = 0, list(find(self._best))
        while place < len(found):
            if self._offer(edits.edited(self._best, [found[place]])):
                found = list(find(self._best))
            else:
                place += 1

    def _eliminate_columns(self) -> bool:
        return any(map(self._offer, edits.eliminations(self._best)))

    def _trade(self) -> bool:
        return any(map(self._offer, edits.shifts(self._best, self._points())))

    def _offer(self, candidate: Problem) -> bool:
        if not candidate.columns or _size(candidate) >= _size(self._best):
            return False
        try:
            text = self._write(candidate)
        except UsageError:
            # A number such as 1/3 cannot be written.
            return False
        accepted = self._still_fails(text)
        if accepted:
            self._best = candidate
        return accepted

    def _without_lines(self, text: str) -> str:
        """For a failure that depends on how the file is spelled."""
        lines = dict(enumerate(text.splitlines(keepends=True)))
        count = 0
        while count != len(lines):
            count = len(lines)
            for chunk in map(set, chunks(list(lines))):
                rest = {number: line for number, line in lines.items() if number not in chunk}
                shorter = "".join(rest.values())
                with suppress(InputError):
                    if self._read(shorter).columns and self._still_fails(shorter):
                        lines = rest
        return "".join(lines.values())

    def _read(self, text: str) -> Problem:
        return read_problem(Source("problem" + self._suffix, text))

    def _write(self, problem: Problem) -> str:
        return lp_text(problem) if self._suffix == ".lp" else mps_text(problem)


def _size(problem: Problem) -> tuple[int | mpq, ...]:
    numbers = list(_numbers(problem))
    columns, rows = problem.columns, problem.rows
    features = sum(c.integer + c.semicontinuous + (c.lower is None) for c in columns)
    features += sum(row.indicator is not None for row in rows)
    digits = sum(len(re.sub(r"\D", "", str(number))) for number in numbers)
    return (
        len(columns),
        len(rows) + len(problem.sos),
        len(numbers) + features,
        digits,
        sum(int(abs(number.numerator) + number.denominator) for number in numbers),
    )


def _numbers(problem: Problem) -> Iterator[mpq]:
    """Those that a file would spell out."""
    yield from filter(None, (problem.constant, *problem.products.values()))
    for column in problem.columns:
        yield from filter(None, (column.cost, column.lower))
        yield from () if column.upper is None else (column.upper,)
    for row in problem.rows:
        yield from (*row.terms.values(), *(row.products or {}).values())
        yield from (side for side in (row.lower, row.upper) if side is not None)
