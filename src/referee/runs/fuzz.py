"""`referee fuzz`: a subject over generated problems."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from referee.fuzz.campaign import Campaign, Case
from referee.fuzz.failure import Category, Failure
from referee.fuzz.profile import random_for
from referee.fuzz.variation import Variant, shuffled
from referee.runs.fuzz_claim import COLUMNS, conclude
from referee.runs.fuzz_findings import findings
from referee.runs.fuzz_shrink import reproduction
from referee.runs.fuzz_trial import WITNESS, Hearing, Trial
from referee.runs.work import Checkpoint, Plan, Result, Unit
from referee.source import Source
from referee.verdict import Outcome, Reason


class _Attempt(NamedTuple):
    variant: Variant
    trial: Trial
    problem: Source
    hearing: Hearing


class FuzzJob(NamedTuple):
    campaign: Campaign
    trial: Trial

    def perform(self, unit: Unit, checkpoint: Checkpoint) -> Result:
        """One row, however many variants: that of the first whose answer is the worst."""
        case = self.campaign.case(unit.number)
        generated = case.generate()
        original = Source(unit.problem_file, generated.text, self.trial.judging.limits)
        kept_as = f"{unit.folder}/{unit.problem_file}"
        attempts = []
        for variant in self.campaign.variants:
            trial = self.trial.with_arguments(variant.arguments)._replace(witness=generated.witness)
            problem = self._posed(original, case) if variant.shuffled else original
            keep = partial(_keep, checkpoint, case, problem)
            attempts.append(_Attempt(variant, trial, problem, trial.hold(problem, kept_as, keep)))
        worst = min(_confronted(attempts, kept_as), key=lambda attempt: _rank(attempt.hearing))
        return _result(worst, case, unit)

    def _posed(self, original: Source, case: Case) -> Source:
        random = random_for("order", case.seed, case.number)
        text = shuffled(original, self.campaign.domain.family, random)
        return Source(original.name, text, original.limits)


def plan(job: FuzzJob, count: int | None, duration: float | None, shrink_time: float) -> Plan:
    """`count` problems for each seed, or else as many as `duration` allows."""
    campaign, subject = job.campaign, job.trial.subject
    return Plan(
        kind="fuzz",
        job=job,
        unit=lambda number: Unit(number, campaign.case(number).name),
        size=None if count is None else count * len(campaign.seeds),
        duration=duration,
        settings={
            "stage": "validation",
            "solver": subject.solver.to_json(),
            "judging": job.trial.judging.to_json(),
            "plant": subject.plant,
            "oracle": "enumeration" if subject.oracle else None,
            **campaign.to_json(),
        },
        conclude=conclude,
        findings=partial(findings, campaign, job.trial, shrink_time),
        columns=COLUMNS,
    )


def _keep(checkpoint: Checkpoint, case: Case, problem: Source, so_far: Result) -> None:
    rows = [replace(row, extra=case.cells()) for row in so_far.rows]
    checkpoint(Result(rows, {**so_far.files, problem.name: problem.read()}))


def _confronted(attempts: list[_Attempt], kept_as: str) -> list[_Attempt]:
    """An answer that could not be judged alone is set against a variant's verified one."""
    proved = next((each for each in attempts if each.hearing.examined.row.reason is None), None)
    if proved is None:
        return attempts
    return [_against(each, proved, kept_as) if each is not proved else each for each in attempts]


def _against(attempt: _Attempt, proved: _Attempt, kept_as: str) -> _Attempt:
    row, truth = attempt.hearing.examined.row, proved.hearing.examined.row.answer
    statuses = {row.answer, truth}
    contradicts = statuses in (
        {"sat", "unsat"},
        {"optimal", "infeasible"},
        {"optimal", "unbounded"},
    )
    if row.is_finding or not contradicts:
        return attempt
    if truth == "sat":
        trial = attempt.trial._replace(witness=proved.hearing.answer.text)
        hearing = trial.hear(attempt.problem, attempt.hearing.answer, kept_as, lambda _: None)
        if hearing.failure is not None:
            return attempt._replace(trial=trial, hearing=hearing)
    reason = Reason.REFERENCE_DISAGREES
    detail = f"it says {row.answer}, but {truth} when asked otherwise; {row.detail}"
    return attempt._replace(
        hearing=attempt.hearing._replace(
            examined=attempt.hearing.examined.because(reason, detail),
            failure=Failure(Category.DEFECT, reason, row.answer),
        )
    )


def _rank(hearing: Hearing) -> tuple[int, bool]:
    categories = list(Category)
    if hearing.failure is not None:
        return categories.index(hearing.failure.category), False
    is_verified = hearing.examined.row.outcome is Outcome.VERIFIED
    return len(categories) + is_verified, not hearing.within_gap


def _result(attempt: _Attempt, case: Case, unit: Unit) -> Result:
    variant, trial, problem, hearing = attempt
    row, failure = hearing.examined.row, hearing.failure
    files = {**hearing.examined.files, unit.problem_file: problem.read()}
    cells = case.cells() | {
        "variant": variant.name,
        "oracle": hearing.oracle,
        "convicted": hearing.convicted,
        "category": failure.category if failure else Category.WITHIN_GAP * hearing.within_gap,
        "kind": failure.kind if failure else "",
    }
    if failure is not None:
        witness = f"{unit.folder}/{WITNESS}" if WITNESS in files else None
        command = reproduction(trial, f"{unit.folder}/{unit.problem_file}", witness)
        row = replace(row, command=command)
    return Result([replace(row, extra=cells)], files)
