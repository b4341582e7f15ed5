"""`referee fuzz`: a subject over generated problems."""

from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

from referee.fuzz.campaign import Campaign, Case
from referee.fuzz.failure import Category, Failure
from referee.fuzz.profile import random_for
from referee.fuzz.variation import Variant, shuffled
from referee.runs.fuzz_claim import COLUMNS, conclude
from referee.runs.fuzz_findings import findings
from referee.runs.fuzz_shrink import reproduction
from referee.runs.fuzz_trial import WITNESS, Hearing, Trial
from referee.runs.rows import Row
from referee.runs.work import Checkpoint, Plan, Result, Unit
from referee.source import Source
from referee.verdict import Outcome, Reason

_CONTRADICTIONS: Final = (
    {"sat", "unsat"},
    {"optimal", "infeasible"},
    {"optimal", "unbounded"},
    {"optimal", "infeasible-or-unbounded"},
    {"infeasible", "unbounded"},
)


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
            keep(Result([Row(Reason.NO_CLAIM)], {}))
            attempts.append(_Attempt(variant, trial, problem, trial.hold(problem, kept_as, keep)))
        confronted = (_confronted(attempt, attempts) for attempt in attempts)
        return _result(min(confronted, key=lambda attempt: _rank(attempt.hearing)), case, unit)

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


def _confronted(attempt: _Attempt, attempts: list[_Attempt]) -> _Attempt:
    """An answer that stayed undecided is set against any variant that contradicts it."""
    row = attempt.hearing.examined.row
    if row.reason is None or row.is_finding:
        return attempt
    for other in attempts:
        theirs = other.hearing.examined.row
        if {row.answer, theirs.answer} not in _CONTRADICTIONS or theirs.is_finding:
            continue
        if theirs.answer == "sat":
            trial = attempt.trial._replace(witness=other.hearing.answer.text)
            hearing = trial.hear(attempt.problem, attempt.hearing.answer)
            if hearing.failure is not None:
                return attempt._replace(trial=trial, hearing=hearing)
        reason = Reason.REFERENCE_DISAGREES
        detail = f"it says {row.answer}, but {theirs.answer} when asked otherwise; {row.detail}"
        examined = attempt.hearing.examined.because(reason, detail)
        failure = Failure(Category.DEFECT, reason, row.answer)
        return attempt._replace(hearing=Hearing(examined, attempt.hearing.answer, failure))
    return attempt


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
        "category": Category.WITHIN_GAP if hearing.within_gap else "",
    }
    if failure is not None:
        cells |= {"category": failure.category, "kind": failure.kind}
        witness = f"{unit.folder}/{WITNESS}" if WITNESS in files else None
        command = reproduction(trial, f"{unit.folder}/{unit.problem_file}", witness)
        row = replace(row, command=command)
    return Result([replace(row, extra=cells)], files)
