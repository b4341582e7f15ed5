"""Settles an open formula by trying every case of the few-valued terms that it depends on.

Cases are combined freely, so some may be impossible. That is safe, because a result counts only
if all cases give it.
"""

from typing import Any, Final

from referee.smt.evaluation.domains import Domains
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import Open, first_open
from referee.smt.syntax.terms import Term

_SPARE_WORK: Final = 200_000
# Arrays are made anew in each case, so the splits on one of them need not come to an end.
_MOST_SPLITS: Final = 100
# First only truth values, which is often enough and has far fewer cases.
_CASES_PER_TERM: Final = (2, 256)


class Completions:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._work_limit = 4 * evaluator.work + _SPARE_WORK
        # It has no universes: an omitted value might be a member that the model never names.
        self._domains = Domains()

    def settle(self, formula: Term) -> bool | None:
        """The truth value that `formula` has however the model is completed, if that is found."""
        for most in _CASES_PER_TERM:
            result = self._agreed(formula, most)
            if result is not None:
                return result
        return None

    def _agreed(self, formula: Term, most: int) -> bool | None:
        evaluator = self._evaluator
        results: set[bool] = set()
        splits: list[tuple[Open, list[Any]]] = []
        try:
            while len(results) < 2 and evaluator.work < self._work_limit:
                value = evaluator.value(formula)
                if isinstance(value, Open):
                    split = self._split(value, most)
                    if split is None or len(splits) == _MOST_SPLITS:
                        return None
                    splits.append(split)
                else:
                    results.add(value)
                    while splits and not splits[-1][1]:
                        evaluator.assume(splits.pop()[0], None)
                    if not splits:
                        return results.pop() if len(results) == 1 else None
                evaluator.assume(splits[-1][0], splits[-1][1].pop())
            return None
        finally:
            for unknown, _ in splits:
                evaluator.assume(unknown, None)

    def _split(self, result: Open, most: int) -> tuple[Open, list[Any]] | None:
        """The deepest open value under `result` that has at most `most` cases, with those."""
        path: list[Open] = []
        unknown: Open | None = result
        while unknown is not None:
            path.append(unknown)
            unknown = first_open(unknown.operands)
        for candidate in reversed([*path, result.cause]):
            cases = candidate.choices or self._cases(candidate.term, most)
            if cases and candidate.assumed is None:
                return candidate, list(cases)
        return None

    def _cases(self, term: Term, most: int) -> list[Any]:
        domains = self._evaluator.model.domains
        return domains.values_of(term.sort) if 0 < self._domains.size_of(term.sort) <= most else []
