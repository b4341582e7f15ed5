"""Which limits a mend may change."""

import re
from collections.abc import Sequence

from referee.judge.linear.explain.members import Member, Side, limit_of, limits_of, owner_of
from referee.linear.problem import Column, Problem
from referee.verdict import UsageError


def movable(problem: Problem, patterns: Sequence[str]) -> set[Member]:
    """The limits of the rows and columns that are named, or of all.

    Bounds that only say what kind a column is stay, unless a name stands for nothing else.
    """
    size = len(problem.columns)
    held = {
        *(row.indicator[0] for row in problem.rows if row.indicator is not None),
        *range(problem.own_columns(), size),
        *range(size + problem.own_rows(), size + len(problem.rows)),
    }
    members = [m for m in limits_of(problem) if m.owner not in held]
    if not patterns:
        return {m for m in members if not _is_kind(problem, m)}
    chosen: set[Member] = set()
    for pattern in patterns:
        named = _named(problem, members, pattern)
        chosen |= {m for m in named if not _is_kind(problem, m)} or named
    return chosen


def _named(problem: Problem, members: list[Member], pattern: object) -> set[Member]:
    """`*` stands for any text, and `cap` for `cap[Oslo]` too."""
    if not isinstance(pattern, str):
        raise UsageError(f"move takes names as text, not {type(pattern).__name__}")
    text = ".*?".join(map(re.escape, re.split(r"\*+", pattern)))
    fits = re.compile(rf"{text}(?:[\[(].*)?", re.DOTALL).fullmatch
    named = {m for m in members if fits(owner_of(problem, m.owner).name)}
    if not named:
        raise UsageError(
            f"{pattern!r} cannot move: no row or column with a limit has that name"
            " (* stands for any text)"
        )
    return named


def _is_kind(problem: Problem, member: Member) -> bool:
    """Whether it gives a column's sign, or makes it binary. Fixing a column is a decision."""
    item, limit = owner_of(problem, member.owner), limit_of(problem, member)
    if not isinstance(item, Column):
        return False
    if member.side is Side.LOWER:
        return limit == 0
    return item.lower != 0 if limit == 0 else item.integer and limit == 1 and item.lower in (0, 1)


def is_link(problem: Problem, member: Member) -> bool:
    """A row with a limit of 0 is mostly a balance or a link, and not a figure that can change."""
    return member.owner >= len(problem.columns) and limit_of(problem, member) == 0
