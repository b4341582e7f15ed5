"""Shrinks a problem of either family: which shrinker serves, and what else a user may ask."""

from typing import TYPE_CHECKING

from referee.judge.options import Family, family_of
from referee.source import Source
from referee.trials.record import Record
from referee.trials.shrinking import Runner, Shrinker, Shrinking
from referee.trials.trial import Trial
from referee.verdict.words import plural

if TYPE_CHECKING:
    from referee.fuzz.linear.shrinker import LinearShrinker, Point


def suffix_of(source: Source) -> str:
    """The suffix that fits the content, which must be readable."""
    if family_of(source) is Family.SMT:
        return ".smt2"
    from referee.linear.read import is_lp, read_problem

    read_problem(source)
    return ".lp" if is_lp(source) else ".mps"


def shrinking_of(
    trial: Trial, suffix: str, text: str, record: Record, runner: Runner = Trial.run
) -> "SmtShrinking | LinearShrinking":
    kind = SmtShrinking if suffix == ".smt2" else LinearShrinking
    return kind(trial, suffix, text, record, runner)


class SmtShrinking(Shrinking):
    @property
    def shrinker(self) -> Shrinker:
        from referee.fuzz.smt.shrinker import shrink

        return shrink

    @property
    def size(self) -> str:
        return plural(len(self.text), "character")

    def fitted(self, trial: Trial, text: str) -> Trial:
        from referee.fuzz.smt.witness import fitted

        # Fitting drops the helper functions of a solver's model too, so both are tried.
        both = (each for witness in trial.witnesses for each in (fitted(witness, text), witness))
        return trial._replace(witnesses=tuple(dict.fromkeys(both)))

    def convert(self, suffix: str) -> bool:
        return self.suffix == suffix

    def anonymize(self) -> bool:
        """Rename everything, if the failure stays."""
        from referee.fuzz.smt.anonymize import anonymize

        text, *witnesses = anonymize(self.text, *self.trial.witnesses)
        renamed = self.trial._replace(witnesses=tuple(witnesses))
        if self.adopt(text, renamed):
            self.trial = renamed
        return self.trial is renamed


class LinearShrinking(Shrinking):
    @property
    def shrinker(self) -> "LinearShrinker":
        from referee.fuzz.linear.shrinker import LinearShrinker

        return LinearShrinker(self.suffix, self._points)

    @property
    def size(self) -> str:
        from referee.linear.read import read_problem

        problem = read_problem(self.source(self.text))
        return f"{plural(len(problem.columns), 'column')} and {plural(len(problem.rows), 'row')}"

    def convert(self, suffix: str) -> bool:
        """Go on in the other format, if the failure is the same there."""
        before, self.suffix = self.suffix, suffix
        if before != suffix and not self.adopt(self.shrinker.rewritten(self.text), self.trial):
            self.suffix = before
        return self.suffix == suffix

    def anonymize(self) -> bool:
        return self.adopt(self.shrinker.anonymized(self.text), self.trial)

    def _points(self) -> list["Point"]:
        from gmpy2 import mpq

        from referee.linear.read import read_answer, read_problem

        verdict, output = self.record.verdict, self.record.output
        if verdict is None or output is None:
            return []
        proved = [claim.facts["point"] for claim in verdict.claims if "point" in claim.facts]
        points: list[Point] = [{name: mpq(x) for name, x in each.items()} for each in proved[:1]]
        problem = read_problem(self.source(self.text))
        if (point := read_answer(Source("answer", output.text), problem).point) is not None:
            names = (column.name for column in problem.columns)
            points.append(dict(zip(names, point.values, strict=True)))
        return points
