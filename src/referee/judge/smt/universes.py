"""Where a model prints no universe, it may have members that it does not name."""

from collections.abc import Callable, Iterator
from itertools import chain, combinations_with_replacement, islice
from typing import Final

from referee.judge.smt.words import unnamed_members
from referee.smt.evaluation.model import Model
from referee.smt.syntax.sorts import Sort
from referee.verdict import Claim, Outcome, Reason

_MOST_TRIES: Final = 24
_MOST_SPARES: Final = 8
_AT_A_LIMIT: Final = (Reason.STEP_LIMIT, Reason.MEMORY_LIMIT, Reason.TIME_LIMIT)


def with_spare_members(model: Model, judge: Callable[[Model], Claim]) -> Claim:
    """What holds whatever members there are or, failing that, a size at which the model holds."""
    claim = judge(model)
    if claim.outcome is not Outcome.UNDECIDED or claim.reason in _AT_A_LIMIT:
        return claim
    for spares in islice(_choices(list(model.domains.unsettled)), _MOST_TRIES):
        sized = judge(model.over(model.domains.with_spares(spares)))
        if sized.outcome is Outcome.VERIFIED:
            sized.details += unnamed_members(spares)
            return sized
        if sized.reason in _AT_A_LIMIT:
            break
    return claim


def _choices(sorts: list[Sort]) -> Iterator[dict[Sort, int]]:
    """How many spare members each sort gets: first the same for all, then the fewest in all."""
    if not sorts:
        return
    for count in range(_MOST_SPARES + 1):
        yield dict.fromkeys(sorts, count)
    totals = range(1, _MOST_SPARES + 1) if len(sorts) > 1 else ()
    for chosen in chain.from_iterable(combinations_with_replacement(sorts, n) for n in totals):
        yield {sort: chosen.count(sort) for sort in sorts}
