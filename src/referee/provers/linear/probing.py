"""Tries each value of a binary column, and keeps what follows as bounds and as cuts."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from referee.limits import Deadline
from referee.linear.problem import ONE
from referee.linear.vipr.rules import GREATER, LESS
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step, approximate, assumption, combination, unsplit
from referee.provers.linear.propagation import Propagator

_VIOLATION: Final = 1e-3
# The steps of a cut rest on assumptions of depth 0, so those of a trial have their own.
_DEPTH: Final = 1


class _Trial(NamedTuple):
    assumed: Step
    conflict: Step | None
    bounds: dict[tuple[int, int], Step]
    """By column and sense."""


class Prober:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._propagator = Propagator(model)
        self._trials: dict[int, tuple[_Trial, _Trial]] = {}

    def probe(self, columns: Sequence[int], deadline: Deadline) -> None:
        """Tighten whatever holds under both values."""
        model = self._model
        for j in columns:
            if j in self._trials or model.high[j] - model.low[j] != 1 or deadline.expired():
                continue
            down, up = self._trials[j] = self._tried(j, LESS), self._tried(j, GREATER)
            for key in (up if down.conflict else down).bounds:
                first, second = (trial.conflict or trial.bounds.get(key) for trial in (down, up))
                if first is not None and second is not None:
                    stated = [step for step in (first, second) if step.terms]
                    weaker = min(stated, key=lambda step: step.sense * step.rhs, default=None)
                    if weaker is not None and not self._crosses(*key, weaker):
                        step = unsplit(weaker, (first, down.assumed), (second, up.assumed))
                        model.set_bound(*key, step)

    def _crosses(self, column: int, sense: int, step: Step) -> bool:
        other = self._model.bound(column, -sense)
        return other is not None and bool(sense * (step.rhs - other.rhs) > 0)

    def _tried(self, column: int, sense: int) -> _Trial:
        model = self._model
        other = model.bound(column, -sense)
        assert other is not None
        assumed = assumption(model.terms[column], sense, other.rhs, _DEPTH)
        old: dict[tuple[int, int], Step | None] = {}
        new: dict[tuple[int, int], Step] = {}

        def tighten(variable: int, sense: int, step: Step) -> None:
            old.setdefault((variable, sense), model.bound(variable, sense))
            new[variable, sense] = step
            model.set_bound(variable, sense, step)

        tighten(column, sense, assumed)
        conflict = self._propagator.run([column], tighten)
        for key, step in old.items():
            model.set_bound(*key, step)
        return _Trial(assumed, conflict, new)

    def cuts(self, values: Sequence[float]) -> Iterator[Step]:
        """The line from a bound under one value to the plain bound under the other."""
        model = self._model
        for j, trials in self._trials.items():
            for trial, other in (trials, trials[::-1]) if model.low[j] < model.high[j] else ():
                distance = abs(values[j] - approximate(trial.assumed.rhs))
                for (k, sense), step in trial.bounds.items() if 0 < distance < 1 else ():
                    plain = model.bound(k, sense)
                    if k == j or plain is None or trial.conflict is not None:
                        continue
                    gain = sense * (step.rhs - plain.rhs)
                    share = sense * (values[k] - approximate(plain.rhs)) / (approximate(gain) or 1)
                    if gain > 0 and 1 - distance - share > _VIOLATION:
                        yield self._line(j, trial, other, step, plain)

    def _line(self, column: int, trial: _Trial, other: _Trial, step: Step, plain: Step) -> Step:
        sense, way = step.sense, trial.assumed.sense
        slope = way * sense * (step.rhs - plain.rhs)
        end = self._model.bound(column, -way)
        assert end is not None
        first = combination(LESS, [(step, -sense * ONE), (end, slope)])
        second = combination(LESS, [(plain, -sense * ONE), (other.assumed, slope)])
        return unsplit(first, (first, trial.assumed), (second, other.assumed))
