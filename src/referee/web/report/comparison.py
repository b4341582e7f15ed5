"""What changed from one run to another over the same inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.linear.numbers import parse_number
from referee.runs.folder import differences
from referee.runs.rows import Row
from referee.verdict import Reason
from referee.web.report.reading import Run

# A time has changed if it differs by both this factor and these seconds.
_FACTOR: Final = 2
_SECONDS: Final = 0.5
# An objective or a bound has changed if it differs by more than this share of itself.
_NOISE: Final = mpq(1, 10**9)
_UNANSWERED: Final = (
    Reason.SOLVER_TIMEOUT,
    Reason.SOLVER_MEMORY,
    Reason.SOLVER_UNKNOWN,
    Reason.UNREADABLE_INPUT,
)


class Kind(StrEnum):
    """The gravest first."""

    WORSE = "worse"
    OTHER_ANSWER = "other answer"
    OTHER_OBJECTIVE = "other objective"
    OTHER_REASON = "other reason"
    BETTER = "better"
    OTHER_BOUND = "other bound"
    SLOWER = "slower"
    FASTER = "faster"
    OTHER_CONTENT = "file changed"
    REMOVED = "only before"
    ADDED = "only after"


class Change(NamedTuple):
    kind: Kind
    before: Row | None
    after: Row | None


class Comparison(NamedTuple):
    before: Run
    after: Run
    shared: int
    """The rows that both runs have."""
    changes: list[Change]
    settings: list[str]
    unrecorded: int
    """The optimal rows whose objectives one of the runs lacks."""

    def counts(self) -> Counter[Kind]:
        return Counter(change.kind for change in self.changes)


def comparisons(runs: Sequence[Run]) -> Iterator[Comparison]:
    """Each run against the nearest earlier one that shares an input; its own stage comes first."""
    for place, run in enumerate(runs):
        earlier = sorted(runs[:place], key=lambda it: (it.is_timing != run.is_timing, -it.number))
        for other in earlier:
            if (comparison := _compare(other, run)) is not None:
                yield comparison
                break


def is_answered(row: Row) -> bool:
    """Whether the solver gave an answer that nothing speaks against."""
    return not row.is_finding and row.reason not in _UNANSWERED


def seconds_of(row: Row) -> float | None:
    """A session has the CPU time only of all its queries together."""
    return row.cpu_s if row.query is None else row.wall_s


def _compare(before: Run, after: Run) -> Comparison | None:
    pairs = list(_pairs(before.rows, after.rows))
    shared = sum(old is not None and new is not None for old, new in pairs)
    if not shared:
        return None
    judged = not before.is_timing and not after.is_timing
    changes = [
        Change(kind, old, new)
        for old, new in pairs
        if (kind := _kind(old, new, judged)) is not None
    ]
    gravity = {kind: place for place, kind in enumerate(Kind)}
    changes.sort(key=lambda change: gravity[change.kind])
    old, new = ({**run.folder.settings, "selection": None, "from": None} for run in (before, after))
    unrecorded = sum(
        a.answer == b.answer == "optimal" and not (a.objective and b.objective)
        for a, b in pairs
        if a and b
    )
    return Comparison(before, after, shared, changes, list(differences(old, new)), unrecorded)


def _pairs(before: list[Row], after: list[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """By name, or else by content, since a corpus may have moved."""
    unpaired = {(row.input, row.query, row.options): row for row in before}
    named = [(unpaired.pop((row.input, row.query, row.options), None), row) for row in after]
    by_content = {(row.sha256, row.query): key for key, row in unpaired.items() if row.sha256}
    for old, new in named:
        if old is None and (key := by_content.pop((new.sha256, new.query), None)):
            old = unpaired.pop(key)
        yield old, new
    yield from ((row, None) for row in unpaired.values())


def _kind(old: Row | None, new: Row | None, judged: bool) -> Kind | None:
    if old is None or new is None:
        return Kind.ADDED if old is None else Kind.REMOVED
    if old.sha256 and new.sha256 and old.sha256 != new.sha256:
        return Kind.OTHER_CONTENT
    was, now = _standing(old, judged), _standing(new, judged)
    if now < was:
        return Kind.WORSE
    if old.answer != new.answer and (was == now or is_answered(old)):
        return Kind.OTHER_ANSWER
    if now > was:
        return Kind.BETTER
    if _differ(old.objective, new.objective):
        return Kind.OTHER_OBJECTIVE
    if old.reason != new.reason and (judged or not is_answered(new)):
        return Kind.OTHER_REASON
    if judged and _differ(old.bound, new.bound):
        return Kind.OTHER_BOUND
    return _pace(seconds_of(old), seconds_of(new)) if is_answered(new) else None


def _differ(old: str, new: str) -> bool:
    was, now = parse_number(old), parse_number(new)
    if was is None or now is None:
        return False
    return bool(abs(now - was) > _NOISE * max(abs(was), abs(now), _NOISE))


def _standing(row: Row, judged: bool) -> tuple[bool, ...]:
    """Beside a timing run, a verified answer is no better than any other."""
    verified = judged and row.reason is None
    return not row.is_finding, is_answered(row), verified, verified and not row.not_checked


def _pace(old: float | None, new: float | None) -> Kind | None:
    if old is None or new is None or abs(new - old) < _SECONDS:
        return None
    return Kind.SLOWER if new > _FACTOR * old else Kind.FASTER if old > _FACTOR * new else None
