"""`referee fuzz`: a solver over generated problems."""

from functools import partial
from typing import Final, NamedTuple

from referee.fuzz.campaign import Campaign
from referee.fuzz.conclusion import COLUMNS, conclude
from referee.fuzz.findings import findings
from referee.fuzz.profile import random_for
from referee.fuzz.variation import Variant, shuffled
from referee.runs.plan import Plan
from referee.runs.rows import Row
from referee.runs.work import Result, Unit
from referee.source import Source
from referee.trials.failure import Category
from referee.trials.judging import Watch
from referee.trials.queries import against_allowances
from referee.trials.record import Record
from referee.trials.trial import Trial
from referee.verdict import Reason

_CONTRADICTIONS: Final = (
    {"sat", "unsat"},
    {"optimal", "infeasible"},
    {"optimal", "unbounded"},
    {"optimal", "infeasible-or-unbounded"},
    {"infeasible", "unbounded"},
)


class FuzzJob(NamedTuple):
    campaign: Campaign
    trial: Trial

    def perform(self, unit: Unit, watch: Watch) -> Result:
        """One row, however many variants: that of the first whose answer is the worst."""
        text, witness = self.campaign.case(unit.number).generate()
        problems = {each: self._posed(unit, text, each) for each in self.campaign.variants}

        def run(variant: Variant, witness: str | None) -> Record:
            trial = self.trial.with_arguments(*variant.arguments)
            trial = trial._replace(witnesses=() if witness is None else (witness,))
            return against_allowances(trial.run(problems[variant], watch), trial.allowed)

        records: dict[Variant, Record] = {}
        for variant in problems:
            records[variant] = record = run(variant, witness)
            if record.failure is not None and record.failure.category is Category.FAULT:
                # Nothing is worse, and it would be lost if a later variant had to be cut short.
                break
        for variant, record in list(records.items()):
            if other := _contradiction(record, list(records.values())):
                if other.answer == "sat" and other.output is not None:
                    record = run(variant, other.output.text)
                detail = f"it says {record.answer}, but {other.answer} when asked otherwise"
                disputed = record.because(Reason.REFERENCE_DISAGREES, f"{detail}; {record.detail}")
                records[variant] = disputed if record.failure is None else record
        worst = min(records, key=lambda variant: _rank(records[variant], self.trial.allowed))
        return self._result(unit, records[worst], worst, problems[worst].read())

    def result(self, unit: Unit, record: Record) -> Result:
        text = self.campaign.case(unit.number).generate().text
        return self._result(unit, record, self.campaign.variants[0], text)

    def _posed(self, unit: Unit, text: str, variant: Variant) -> Source:
        case = self.campaign.case(unit.number)
        if variant.shuffled:
            random = random_for("order", case.seed, case.number)
            text = shuffled(Source(unit.problem_file, text), case.domain.family, random)
        return Source(unit.problem_file, text, self.trial.judging.limits)

    def _result(self, unit: Unit, record: Record, variant: Variant, text: str) -> Result:
        failure = record.failure
        category = Category.WITHIN_GAP if record.within_gap else ""
        row = Row.of(
            record,
            partial(self.campaign.command, self.trial, unit.number),
            **self.campaign.case(unit.number).cells(),
            variant=variant.name,
            oracle=record.oracle,
            convicted=" ".join(record.convicted),
            category=category if failure is None else failure.category,
            kind="" if failure is None else failure.kind,
        )
        return Result([row], {**record.files(), unit.problem_file: text})


def plan(
    campaign: Campaign, trial: Trial, count: int | None, duration: float | None, shrink_time: float
) -> Plan:
    """`count` problems for each seed, or else as many as `duration` allows."""
    return Plan(
        kind="fuzz",
        job=FuzzJob(campaign, trial),
        unit=lambda number: Unit(number, campaign.case(number).name),
        size=None if count is None else count * len(campaign.seeds),
        duration=duration,
        settings={
            "stage": "validation",
            "solver": trial.solver.to_json(),
            "judging": trial.judging.to_json(),
            "plant": trial.fault and trial.fault.name,
            "oracle": "enumeration" if trial.oracle else None,
            **campaign.to_json(),
        },
        conclude=conclude,
        findings=partial(findings, campaign, trial, shrink_time),
        columns=COLUMNS,
    )


def _contradiction(record: Record, others: list[Record]) -> Record | None:
    """Of an answer that stayed undecided, by a variant whose own answer stands."""
    if record.reason is None or record.failure is not None:
        return None
    contrary = (other for other in others if {record.answer, other.answer} in _CONTRADICTIONS)
    return next((other for other in contrary if other.failure is None), None)


def _rank(record: Record, allowed: tuple[Reason, ...]) -> tuple[int, int, bool]:
    categories = list(Category)
    if record.failure is not None:
        return categories.index(record.failure.category), 0, False
    passes = 2 if record.reason is None else int(record.reason in allowed)
    return len(categories), passes, not record.within_gap
