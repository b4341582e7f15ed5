"""Which sessions a run has, and the job that turns each into rows and files."""

import os
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

from referee.fuzz.profile import random_for
from referee.fuzz.smt.logics import LOGICS
from referee.runs import corpus
from referee.runs.corpus import CorpusJob
from referee.runs.findings import EARLIER_ANSWER
from referee.runs.folder import RunFolder
from referee.runs.plan import Plan
from referee.runs.rows import Row
from referee.runs.selection import Selection, source_of
from referee.runs.work import Result, Unit
from referee.sessions.conclusion import COLUMNS, PROBES, Standing, conclude
from referee.sessions.findings import findings
from referee.sessions.generator import generate
from referee.sessions.mutations import mutate
from referee.sessions.probes import Observation, observe
from referee.solvers.child.framing import head
from referee.source import Source
from referee.trials.command import command_for, only
from referee.trials.expectations import Expectation
from referee.trials.judging import Watch
from referee.trials.queries import against_allowances
from referee.trials.record import Record
from referee.trials.trial import Trial
from referee.verdict import InputError, Outcome, Reason

_SUFFIX: Final = ".smt2"


class Sessions(NamedTuple):
    """In this order: the files, `mutations` of each file, and `generated` sessions."""

    files: int = 0
    mutations: int = 0
    generated: int = 0
    seed: int = 0
    logics: tuple[str, ...] = ()

    @property
    def first_generated(self) -> int:
        return self.files * (1 + self.mutations)

    def logic(self, number: int) -> str:
        return self.logics[(number - self.first_generated) % len(self.logics)]

    def text(self, number: int) -> str:
        return generate(self.logic(number), self.seed, number - self.first_generated)

    def unit(self, selection: Selection, number: int) -> Unit:
        if number < self.files:
            return selection.unit(number)
        if number >= self.first_generated:
            index = number - self.first_generated
            return Unit(number, f"generated/{self.logic(number)}-{self.seed}-{index}{_SUFFIX}")
        round_number, place = divmod(number, self.files)
        original = selection.unit(place)
        name = f"{os.path.splitext(original.name)[0]}.mutation-{round_number}{_SUFFIX}"
        try:
            text = source_of(original, selection.limits).read()
        except InputError as error:
            raise InputError(name, error.line, error.cause) from error
        mutant = mutate(text, random_for("mutation", self.seed, number))
        return Unit(number, name, mutant.encode(errors="surrogateescape"), options=original.options)


class SessionJob(NamedTuple):
    corpus: CorpusJob
    sessions: Sessions

    def perform(self, unit: Unit, watch: Watch) -> Result:
        trial = self.corpus.trial
        if unit.data is not None:
            return self.result(unit, self.corpus.record(unit, watch))
        problem = Source(unit.name, self.sessions.text(unit.number), trial.judging.limits)
        record = trial.run(problem, watch)
        result = self.result(unit, record)
        if unit.number != self.sessions.first_generated or trial.timing or not record.answer:
            return result
        logic = LOGICS[self.sessions.logic(unit.number)]
        return self._with_probes(unit, result, list(observe(trial, logic.name)))

    def result(self, unit: Unit, record: Record) -> Result:
        standing, expectation = _standing(record), Expectation(earlier=unit.expected)
        rows = [
            Row.of(
                against_allowances(query, self.corpus.trial.allowed),
                partial(self._command, unit),
                session=standing,
                queries=str(len(record.queries) + record.omitted),
                logic=query.logic,
                checked=" ".join(query.checked),
                reference=query.reference,
                **{EARLIER_ANSWER: expectation.earlier_answer(query.query or 1)},
            )
            for query in record.queries or [record]
        ]
        if record.output is not None:
            execution = record.output.execution
            rows[-1] = replace(rows[-1], cpu_s=execution.cpu, peak_mb=execution.peak_mb)
        generated = (
            {} if unit.data is not None else {unit.problem_file: self.sessions.text(unit.number)}
        )
        return Result(rows, record.files() | generated)

    def _command(self, unit: Unit) -> str:
        if unit.data is not None:
            return self.corpus.command("session", unit)
        sessions = self.sessions
        words = [f"--seed={sessions.seed}", f"--logic={sessions.logic(unit.number).upper()}"]
        words += [*only(unit.number - sessions.first_generated, "--count"), "--shrink-time=0"]
        return command_for("session", self.corpus.trial, words)

    def _with_probes(self, unit: Unit, result: Result, seen: list[Observation]) -> Result:
        """The probes ride on the first generated session, whose last row tells of their defects."""
        *rows, last = result.rows
        last = replace(last, extra={**last.extra, PROBES: "\t".join(map(str, seen))})
        defects = "; ".join(str(each) for each in seen if each.is_defect)
        if defects and last.outcome is not Outcome.REFUTED:
            last = replace(
                last,
                reason=Reason.PROTOCOL_ERROR,
                detail=f"lifecycle probe {defects}; {last.detail}",
                command=self._command(unit),
            )
        failed = {"session": Standing.FAILED} if defects else {}
        transcripts = {f"probe-{each.probe}{_SUFFIX}": each.transcript for each in seen}
        return Result(
            [replace(row, extra={**row.extra, **failed}) for row in (*rows, last)],
            {**result.files, **transcripts},
        )


def _standing(record: Record) -> Standing:
    breakdown = None if record.output is None else record.output.breakdown
    if record.failure is not None:
        return Standing.FAILED
    if (
        breakdown
        and breakdown.reason is Reason.SOLVER_UNSUPPORTED
        and head(breakdown.command) == "set-logic"
    ):
        return Standing.REJECTED
    if record.omitted:
        return Standing.PREFIX
    passed = all(query.reason is None for query in record.queries or [record])
    return Standing.PASSED if passed else Standing.UNDECIDED


def plan(
    trial: Trial,
    sessions: Sessions,
    selection: Selection,
    earlier: RunFolder | None,
    shrink_seconds: float,
) -> Plan:
    """That of a run over the files, and more."""
    of_files = corpus.plan(trial, selection, earlier)
    return replace(
        of_files,
        kind="session",
        job=SessionJob(CorpusJob(trial, earlier.home if earlier else ""), sessions),
        unit=partial(sessions.unit, selection),
        size=sessions.first_generated + sessions.generated,
        settings={
            **of_files.settings,
            "seed": sessions.seed,
            "generated": sessions.generated,
            "logics": [logic.upper() for logic in sessions.logics],
            "mutations": sessions.mutations,
            "prefix": trial.prefix,
            "reference": trial.reference and trial.reference.to_json(),
            "plant": trial.fault and trial.fault.name,
        },
        conclude=conclude,
        findings=partial(findings, trial, shrink_seconds),
        columns=(*COLUMNS, *of_files.columns),
    )
