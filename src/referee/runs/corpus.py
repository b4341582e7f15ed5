"""`referee run`: a solver over a selection of files."""

from collections import Counter
from dataclasses import replace
from typing import Any, Final, NamedTuple

from referee.judge.options import Family, family_of
from referee.runs.examination import Examined, examine, giving_up, recorded, rerun_command
from referee.runs.folder import RunFolder
from referee.runs.remarks import Remarks, solver_title
from referee.runs.rows import Row
from referee.runs.selection import Selection, source_of
from referee.runs.summary import plural
from referee.runs.validation import Judging
from referee.runs.work import Checkpoint, Conclusion, Plan, Result, Unit
from referee.solvers.answer import Answer
from referee.solvers.solver import Solver, read_script
from referee.source import Source
from referee.verdict import InputError, Outcome, Reason

EARLIER_ANSWER: Final = "earlier_answer"
WITH_A_MODEL: Final = frozenset({"sat", "optimal", "feasible"})
_DECISIONS: Final = {"sat", "unsat"}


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
        row = replace(examined.row, declared_status=declared)
        row = replace(row, extra={EARLIER_ANSWER: unit.expected})
        if disputes(row):
            row = replace(row, detail=f"{row.detail}; the benchmark's :status is {declared}")
            if row.reason in (Reason.NO_EVIDENCE, Reason.TIME_LIMIT):
                row = replace(row, reason=Reason.REFERENCE_DISAGREES)
        if self.expect_sat and answer.failure is None and _has_changed(row):
            detail = f"expected {unit.expected or 'sat'}, but got {row.answer}; {row.detail}"
            row = replace(row, reason=Reason.ANSWER_CHANGED, detail=detail, command="")
        if row.is_finding and not row.command:
            flags = ["--expect-sat"] * self.expect_sat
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


def disputes(row: Row) -> bool:
    """Whether the benchmark's `:status` and the solver contradict each other."""
    pairs = zip(row.declared_status.split(), row.answer.split(), strict=False)
    return any(set(pair) == _DECISIONS for pair in pairs)


def _has_changed(row: Row) -> bool:
    if not row.answer:
        return False
    if earlier := row.extra.get(EARLIER_ANSWER):
        return row.answer != earlier
    return not WITH_A_MODEL.issuperset(row.answer.split())


def plan(job: CorpusJob, selection: Selection, earlier: RunFolder | None = None) -> Plan:
    links: dict[str, Any] = {}
    if earlier is not None:
        links["from"] = {"id": earlier.metadata["id"], "folder": str(earlier.path.resolve())}
    return Plan(
        kind="run",
        job=job,
        unit=selection.unit,
        size=len(selection.inputs),
        settings={
            "stage": "timing" if job.timing else "validation",
            "solver": job.solver.to_json(),
            "judging": job.judging.to_json(),
            "expect_sat": job.expect_sat,
            "selection": selection.to_json(),
            "seed": None,
            "from": earlier and earlier.metadata["id"],
        },
        conclude=conclude,
        columns=(EARLIER_ANSWER,) * (earlier is not None),
        links=links,
    )


def conclude(run: RunFolder) -> Conclusion:
    remarks, counts = Remarks(run), Counter[str]()
    disputed: list[str] = []
    for row in run.rows():
        remarks.add(row)
        counts["inputs"] += 1
        counts["timed"] += row.reason is Reason.NO_CLAIM
        counts["verified"] += row.outcome is Outcome.VERIFIED
        counts["changed"] += bool(row.extra.get(EARLIER_ANSWER)) and _has_changed(row)
        counts["disputed"] += disputes(row)
        if disputes(row) and len(disputed) < 3:
            disputed.append(row.input)
    solver, inputs = solver_title(run), plural(counts["inputs"], "input")
    if run.settings["stage"] == "timing":
        claim = f"{solver} answered {counts['timed']:,} of {inputs}. No answer was validated."
    else:
        claim = f"The answers of {solver} were verified on {counts['verified']:,} of {inputs}."
    notes = remarks.notes()
    if counts["disputed"]:
        notes.append(
            f"The benchmark's :status disagrees with the solver on "
            f"{plural(counts['disputed'], 'input')}, such as {', '.join(disputed)}."
        )
    if counts["changed"]:
        notes.append(f"{plural(counts['changed'], 'answer')} changed since the earlier run.")
    if passed_over := run.settings["selection"]["passed_over"]:
        notes.append(f"Not selected: {plural(passed_over, 'problem')} of the other family.")
    return Conclusion(claim, notes)
