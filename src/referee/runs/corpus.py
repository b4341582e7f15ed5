"""`referee run`: a solver over a selection of files."""

from collections import Counter
from typing import NamedTuple

from referee.runs.findings import EARLIER_ANSWER
from referee.runs.folder import RunFolder
from referee.runs.plan import Plan
from referee.runs.remarks import Remarks, solver_title
from referee.runs.rows import Row
from referee.runs.selection import Selection, source_of
from referee.runs.work import Conclusion, Result, Unit
from referee.trials.command import command_for, only
from referee.trials.judging import Watch
from referee.trials.queries import against_allowances
from referee.trials.record import Record
from referee.trials.trial import Trial
from referee.verdict import InputError, Reason
from referee.verdict.words import plural


class CorpusJob(NamedTuple):
    trial: Trial
    earlier: str = ""
    """The absolute path of the run that is replayed."""

    def perform(self, unit: Unit, watch: Watch) -> Result:
        return self.result(unit, self.record(unit, watch))

    def record(self, unit: Unit, watch: Watch) -> Record:
        try:
            problem = source_of(unit, self.trial.judging.limits)
        except InputError as error:
            return Record(Reason.UNREADABLE_INPUT, str(error))
        expectation = self.trial.expectation._replace(earlier=unit.expected)
        trial = self.trial.with_arguments(*unit.options)._replace(expectation=expectation)
        return trial.run(problem, watch)

    def result(self, unit: Unit, record: Record) -> Result:
        record = against_allowances(record, self.trial.allowed)
        extra = {EARLIER_ANSWER: unit.expected}
        return Result([Row.of(record, lambda: self.command("run", unit), **extra)], record.files())

    def command(self, verb: str, unit: Unit) -> str:
        if self.earlier and self.trial.expectation.binds:
            # Only the earlier run knows which answer is expected.
            return command_for(
                verb, self.trial, ["--from", self.earlier, *only(unit.number, "--limit")]
            )
        trial = self.trial.with_arguments(*unit.options)
        return command_for(verb, trial, [unit.path])


def plan(trial: Trial, selection: Selection, earlier: RunFolder | None) -> Plan:
    link = earlier and {"id": earlier.metadata["id"], "folder": str(earlier.path.resolve())}
    return Plan(
        kind="run",
        job=CorpusJob(trial, earlier.home if earlier else ""),
        unit=selection.unit,
        size=len(selection.inputs),
        settings={
            "stage": "timing" if trial.timing else "validation",
            "solver": trial.solver.to_json(),
            "judging": trial.judging.to_json(),
            "expect_sat": trial.expectation.binds,
            "selection": selection.to_json(),
            "seed": None,
            "from": link and link["id"],
        },
        conclude=conclude,
        columns=(EARLIER_ANSWER,) if link else (),
        links={"from": link} if link else {},
    )


def conclude(run: RunFolder) -> Conclusion:
    remarks, reasons = Remarks(run), Counter[Reason | None]()
    for row in run.rows():
        remarks.add(row)
        reasons[row.reason] += 1
    solver, inputs = solver_title(run), plural(reasons.total(), "input")
    if run.settings["stage"] == "timing":
        timed = reasons[Reason.NO_CLAIM]
        claim = f"{solver} answered {timed:,} of {inputs}. No answer was validated."
    else:
        claim = f"The answers of {solver} were verified on {reasons[None]:,} of {inputs}."
    notes = remarks.notes()
    if passed_over := run.settings["selection"]["passed_over"]:
        notes.append(f"Not selected: {plural(passed_over, 'problem')} of the other family.")
    return Conclusion(claim, notes)
