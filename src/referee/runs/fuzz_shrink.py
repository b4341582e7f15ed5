"""Shrinks a problem of either family, keeping the failure that a trial has proved."""

import shlex
from collections.abc import Callable
from math import ceil
from typing import TYPE_CHECKING, Final, assert_never

from referee.fuzz.failure import Category
from referee.fuzz.shrinking import Attempts, Shrinker
from referee.judge.options import Family
from referee.limits import Deadline
from referee.runs.fuzz_trial import REFUSED, Hearing, Trial
from referee.runs.summary import plural
from referee.solvers.solver import DEFAULT_BUDGET
from referee.source import Source
from referee.verdict import InputError

if TYPE_CHECKING:
    from referee.fuzz.linear.shrinker import LinearShrinker, Point

# A step that takes this many times longer than the original problem did is given up.
_PATIENCE: Final = 5
_LEAST_SECONDS: Final = 2
# The claims that are refuted without a search.
_DIRECT: Final = ("model", "feasible", "objective")


class Shrinking:
    """`text` is always a problem that fails as the first did, and `hearing` is its trial."""

    def __init__(self, trial: Trial, suffix: str, text: str, hearing: Hearing) -> None:
        self.trial = trial
        self.suffix = suffix
        self.text = text
        self.hearing = hearing
        self.calls = 0
        self.finished = False
        """Whether it ran out of steps before it ran out of calls or time."""

    @property
    def size(self) -> str:
        if self.trial.subject.family is Family.SMT:
            return plural(len(self.text), "character")
        from referee.linear.read import read_problem

        problem = read_problem(self._source(self.text))
        return f"{plural(len(problem.columns), 'column')} and {plural(len(problem.rows), 'row')}"

    def run(
        self, max_calls: int, deadline: Deadline, progress: Callable[[str], None] | None = None
    ) -> None:
        hurried = _hurried(self.trial, self.hearing)

        def still_fails(text: str) -> bool:
            if progress is not None:
                progress(f"{self.calls:,} solver calls; {len(self.text):,} characters left")
            return self._adopt(text, hurried)

        attempts = Attempts(self.text, still_fails, max_calls, deadline)
        attempts.run(self._shrinker())
        self.finished = attempts.finished
        unhurried = self.trial.hear(self._source(self.text), self.hearing.answer)
        if unhurried.failure == self.hearing.failure:
            self.hearing = unhurried

    def convert(self, suffix: str) -> bool:
        """Go on in the other linear format, if the failure is the same there."""
        before, self.suffix = self.suffix, suffix
        if before != suffix and not self._adopt(self._linear.rewritten(self.text), self.trial):
            self.suffix = before
        return self.suffix == suffix

    def anonymize(self) -> bool:
        """Rename everything, if the failure stays."""
        match self.trial.subject.family:
            case Family.LINEAR:
                return self._adopt(self._linear.anonymized(self.text), self.trial)
            case Family.SMT:
                from referee.fuzz.smt.anonymize import anonymize

                text, *witness = anonymize(self.text, *filter(None, [self.trial.witness]))
                renamed = self.trial._replace(witness=witness[0] if witness else None)
                if not self._adopt(text, renamed):
                    return False
                self.trial = renamed
                return True
            case unexpected:
                assert_never(unexpected)

    def _adopt(self, text: str, trial: Trial) -> bool:
        self.calls += 1
        try:
            hearing = trial.hold(self._source(text))
        except InputError:
            # A text that we cannot read proves no failure.
            return False
        outgrew_the_oracle = hearing.oracle == REFUSED != self.hearing.oracle
        if hearing.failure != self.hearing.failure or outgrew_the_oracle:
            return False
        self.text, self.hearing = text, hearing
        return True

    def _source(self, text: str) -> Source:
        return Source("problem" + self.suffix, text, self.trial.judging.limits)

    def _shrinker(self) -> Shrinker:
        match self.trial.subject.family:
            case Family.LINEAR:
                return self._linear
            case Family.SMT:
                from referee.fuzz.smt.shrinker import shrink

                return shrink
            case unexpected:
                assert_never(unexpected)

    @property
    def _linear(self) -> "LinearShrinker":
        from referee.fuzz.linear.shrinker import LinearShrinker

        return LinearShrinker(self.suffix, self._points)

    def _points(self) -> list["Point"]:
        from gmpy2 import mpq

        from referee.fuzz.linear.settlement import read_both

        verdict = self.hearing.examined.verdict
        if verdict is None:
            return []
        proved = [claim.facts["point"] for claim in verdict.claims if "point" in claim.facts]
        points: list[Point] = [{name: mpq(x) for name, x in each.items()} for each in proved[:1]]
        problem, said = read_both(self._source(self.text), self.hearing.answer)
        if said.point is not None:
            names = (column.name for column in problem.columns)
            points.append(dict(zip(names, said.point.values, strict=True)))
        return points


def _hurried(trial: Trial, first: Hearing) -> Trial:
    """The trial of a step. It spends no time on claims that cannot be the same failure."""
    solver, judging, failure = trial.subject.solver, trial.judging, first.failure
    limit = max(_LEAST_SECONDS, ceil(_PATIENCE * first.seconds))
    if failure and (failure.category is Category.DEFECT or failure.symptom in _DIRECT):
        judging = judging._replace(prove=trial.subject.oracle)
    budget = solver.budget._replace(timeout=min(solver.budget.timeout, limit))
    return trial._replace(
        subject=trial.subject._replace(solver=solver._replace(budget=budget)),
        judging=judging._replace(time_limit=min(judging.time_limit or limit, limit)),
    )


def reproduction(trial: Trial, problem: str, witness: str | None) -> str:
    """A command that asks the solver again, shows the evidence, and exits with 1."""
    subject = trial.subject
    names = ("--timeout", "--memory", "--max-output")
    budgets = zip(names, subject.solver.budget, DEFAULT_BUDGET, strict=True)
    words = [
        *("referee", "shrink", problem, *subject.solver.flags(), *subject.flags()),
        *(f"{name}={value:g}" for name, value, usual in budgets if value > usual),
        *trial.judging.check_flags(),
        *([] if witness is None else ["--witness", witness]),
        *([] if trial.reference is None else trial.reference.flags("ref")),
        *("--max-calls", "0", "--out", "again" + Source(problem).suffix),
    ]
    return shlex.join(words)
