"""`referee run`: a solver over a selection of files."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from referee.judge.options import Family, family_of
from referee.runs.examination import Examined, examine, giving_up, recorded, rerun_command
from referee.runs.expectations import EARLIER_ANSWER, held_to
from referee.runs.folder import RunFolder
from referee.runs.remarks import Remarks, solver_title
from referee.runs.replay import link_to
from referee.runs.rows import Row
from referee.runs.selection import Selection, source_of
from referee.runs.summary import plural
from referee.runs.validation import Judging
from referee.runs.work import Checkpoint, Conclusion, Plan, Result, Unit
from referee.solvers.answer import Answer
from referee.solvers.solver import Solver, read_script
from referee.source import Source
from referee.verdict import InputError, Reason


class CorpusJob(NamedTuple):
    solver: Solver
    judging: Judging
    timing: bool = False
    expect_sat: bool = False

    def perform(self, unit: Unit, checkpoint: Checkpoint) -> Result:
        try:
            problem = source_of(unit, self.judging.limits)
            answer, declared = self._ask(problem)
        except InputError as error:
            return Result([Row(Reason.UNREADABLE_INPUT, detail=str(error))], {})
        kept_as = f"{unit.folder}/{unit.problem_file}"
        if self.timing:
            examined = _timed(problem, answer, self.judging.claim)
        else:
            examined = examine(self.solver, problem, answer, self.judging, kept_as, checkpoint)
        row = held_to(examined.row, declared, unit.expected, self.expect_sat)
        if row.is_finding and not row.command:
            flags = ["--expect-sat"] * self.expect_sat + self.judging.validator_flags()
            row = replace(row, command=rerun_command("run", self.solver, kept_as, flags))
        return Result([row], examined.files)

    def _ask(self, problem: Source) -> tuple[Answer, str]:
        if family_of(problem) is Family.LINEAR:
            return self.solver.ask(problem), ""
        script = read_script(problem, models=not self.timing)
        declared = [query.status for query in script.queries]
        told = " ".join(status or "unknown" for status in declared) if any(declared) else ""
        return self.solver.ask_script(script, models=not self.timing), told


def _timed(problem: Source, answer: Answer, claim: str | None) -> Examined:
    examined = recorded(problem, answer)
    if answer.failure is not None:
        return examined
    said = examined.row.answer
    if family_of(problem) is Family.LINEAR:
        from referee.linear.read import read_answer, read_problem

        try:
            parsed = read_answer(Source("response.sol", answer.text), read_problem(problem))
        except InputError as error:
            ours = error.file == problem.name
            reason = Reason.UNREADABLE_INPUT if ours else Reason.PROTOCOL_ERROR
            return examined.because(reason, str(error))
        printed = None if parsed.status == "unknown" else parsed.status
        said = printed or answer.claim or claim or parsed.status or "feasible"
    claims = dict.fromkeys("model" if status == "sat" else status for status in said.split())
    row = replace(examined.row, answer=said, not_checked=tuple(claims), detail="timed only")
    examined = examined._replace(row=row)
    gave_up = giving_up(said, answer.text)
    return examined if gave_up is None else examined.because(*gave_up)


def plan(job: CorpusJob, selection: Selection, earlier: RunFolder | None = None) -> Plan:
    return Plan(
        kind="run",
        job=job,
        unit=selection.unit,
        size=len(selection.inputs),
        settings=stage_settings(job, selection, earlier),
        conclude=conclude,
        columns=(EARLIER_ANSWER,) * (earlier is not None),
        links=link_to(earlier),
    )


def stage_settings(
    job: CorpusJob, selection: Selection, earlier: RunFolder | None
) -> dict[str, Any]:
    return {
        "stage": "timing" if job.timing else "validation",
        "solver": job.solver.to_json(),
        "judging": job.judging.to_json(),
        "expect_sat": job.expect_sat,
        "selection": selection.to_json(),
        "seed": None,
        "from": earlier and earlier.metadata["id"],
    }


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
