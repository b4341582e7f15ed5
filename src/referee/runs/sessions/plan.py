"""Which sessions a run has, and the job that turns each into rows and files."""

import os
from dataclasses import replace
from functools import partial
from typing import Any, Final, NamedTuple

from referee.fuzz.profile import random_for
from referee.fuzz.sessions.generator import generate
from referee.fuzz.sessions.mutations import mutate
from referee.fuzz.smt.logics import LOGICS
from referee.runs.corpus import CorpusJob, stage_settings
from referee.runs.expectations import EARLIER_ANSWER
from referee.runs.folder import RunFolder
from referee.runs.replay import link_to
from referee.runs.rows import Row
from referee.runs.selection import Selection, source_of
from referee.runs.sessions.conclusion import PROBES, conclude
from referee.runs.sessions.findings import command_for, findings_of
from referee.runs.sessions.hearing import COLUMNS, Heard, Hearing, Standing, standing_of
from referee.runs.sessions.probes import observe
from referee.runs.work import Checkpoint, Plan, Result, Unit
from referee.source import Source
from referee.verdict import InputError, Outcome, Reason

_SUFFIX: Final = ".smt2"


class Programme(NamedTuple):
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
        return Unit(number, name, mutant.encode(errors="surrogateescape"))


class SessionJob(NamedTuple):
    hearing: Hearing
    programme: Programme

    def perform(self, unit: Unit, checkpoint: Checkpoint) -> Result:
        hearing, programme = self
        kept: dict[str, str] = {}
        try:
            if unit.data is None:
                index = unit.number - programme.first_generated
                text = generate(programme.logic(unit.number), programme.seed, index)
                problem = Source(unit.name, text, hearing.judging.limits)
                kept[unit.problem_file] = text
            else:
                problem = source_of(unit, hearing.judging.limits)
            heard = hearing.hear(
                problem,
                unit.expected.split(),
                lambda so_far: checkpoint(Result(so_far.rows, {**kept, **so_far.files})),
            )
        except InputError as error:
            extra = {"session": Standing.UNDECIDED}
            return Result([Row(Reason.UNREADABLE_INPUT, detail=str(error), extra=extra)], kept)
        command = command_for(hearing, f"{unit.folder}/{unit.problem_file}")
        rejected = heard.recording.rejected_the_logic
        if unit.number == programme.first_generated and not hearing.timing and not rejected:
            self._probe(heard, programme.logic(unit.number))
        standing = standing_of(heard.rows, rejected)
        rows = [
            replace(
                row,
                command=row.command or command * row.is_finding,
                extra={**row.extra, "session": standing},
            )
            for row in heard.rows
        ]
        return Result(rows, kept | heard.files)

    def _probe(self, heard: Heard, logic: str) -> None:
        """The probes ride on the first generated session, whose last row tells of their defects."""
        if heard.recording.failure and heard.recording.turns == []:
            return
        seen = list(observe(self.hearing, LOGICS[logic].name))
        heard.files.update({f"probe-{each.probe}{_SUFFIX}": each.transcript for each in seen})
        told = [f"{e.probe}: {e.behaviour}" + " (defect)" * e.is_defect for e in seen]
        row = heard.rows[-1]
        row = replace(row, extra={**row.extra, PROBES: "\t".join(told)})
        defects = [line for line, each in zip(told, seen, strict=True) if each.is_defect]
        if defects and row.outcome is not Outcome.REFUTED:
            again = ["--count=1", f"--seed={self.programme.seed}", f"--logic={logic.upper()}"]
            row = replace(
                row,
                reason=Reason.PROTOCOL_ERROR,
                detail=f"lifecycle probe {'; '.join(defects)}; {row.detail}",
                command=command_for(self.hearing, *again),
            )
        heard.rows[-1] = row


def plan(
    job: SessionJob, selection: Selection, earlier: RunFolder | None, shrink_seconds: float
) -> Plan:
    hearing, programme = job
    stage = CorpusJob(hearing.solver, hearing.judging, hearing.timing, hearing.expect_sat)
    settings: dict[str, Any] = stage_settings(stage, selection, earlier) | {
        "seed": programme.seed,
        "generated": programme.generated,
        "logics": [logic.upper() for logic in programme.logics],
        "mutations": programme.mutations,
        "prefix": hearing.prefix,
        "reference": hearing.reference and hearing.reference.to_json(),
        "plant": hearing.plant,
    }
    return Plan(
        kind="session",
        job=job,
        unit=partial(programme.unit, selection),
        size=programme.first_generated + programme.generated,
        settings=settings,
        conclude=conclude,
        findings=partial(findings_of, hearing, shrink_seconds),
        columns=(*COLUMNS, PROBES, *[EARLIER_ANSWER] * (earlier is not None)),
        links=link_to(earlier),
    )
