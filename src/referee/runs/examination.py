"""Asks a solver about one problem and judges the answer: a row of `run` or `fuzz`."""

import json
import shlex
from dataclasses import replace
from typing import NamedTuple

from referee.judge.options import Family, family_of
from referee.runs.rows import Row
from referee.runs.validation import Judgement, Judging, judge_own, judge_smt
from referee.runs.work import Checkpoint, Result
from referee.solvers.answer import Answer, Failure
from referee.solvers.solver import DEFAULT_BUDGET, Solver
from referee.source import Source
from referee.verdict import InputError, Outcome, Reason, Verdict

_RESPONSE_FILES = {Family.SMT: "response.rsmt2", Family.LINEAR: "response.sol"}
KEPT_OF_A_FLOOD = 1 << 20


class Examined(NamedTuple):
    row: Row
    files: dict[str, str]
    verdict: Verdict | None = None
    """None where there was no answer to judge."""

    @property
    def result(self) -> Result:
        return Result([self.row], self.files)

    def because(self, reason: Reason, detail: str) -> "Examined":
        return self._replace(row=replace(self.row, reason=reason, detail=detail))


def recorded(problem: Source, answer: Answer) -> Examined:
    """The answer and its cost, with no judgement."""
    execution = answer.execution
    row = Row(
        Reason.NO_CLAIM,
        answer=" ".join(reply.status for reply in answer.replies),
        cpu_s=execution.cpu,
        wall_s=execution.wall,
        peak_mb=execution.peak_mb,
    )
    kept = None if execution.stop is None else KEPT_OF_A_FLOOD
    files = {
        _RESPONSE_FILES[family_of(problem)]: answer.text[:kept],
        "stdout.txt": execution.stdout[:kept],
        "stderr.txt": execution.stderr[:kept],
    }
    examined = Examined(row, files)
    return examined if answer.failure is None else examined.because(*answer.failure)


def examine(
    solver: Solver,
    problem: Source,
    answer: Answer,
    judging: Judging,
    kept_as: str,
    checkpoint: Checkpoint = lambda _: None,
) -> Examined:
    """`kept_as` is the problem's path in the run folder, for the command that reproduces it."""
    examined = recorded(problem, answer)
    checkpoint(examined.result)
    response_file = _RESPONSE_FILES[family_of(problem)]
    response = Source(response_file, answer.text, judging.limits)
    try:
        if failure := answer.failure or _missing_model(answer):
            examined = examined.because(*failure)
            if failure.reason.is_defect:
                _require_readable(problem, judging)
        else:
            examined = _judged(examined, problem, response, answer, judging)
    except InputError as error:
        ours = error.file == problem.name
        examined = examined.because(
            Reason.UNREADABLE_INPUT if ours else Reason.PROTOCOL_ERROR, str(error)
        )
    if not examined.row.is_finding:
        return examined
    if examined.row.outcome is Outcome.REFUTED and examined.row.validator == "referee":
        beside = f"{kept_as.rpartition('/')[0]}/{response_file}"
        command = shlex.join(
            ["referee", "check", kept_as, beside, *judging.check_flags(answer.claim)]
        )
    else:
        command = rerun_command("run", solver, kept_as, judging.validator_flags())
    return examined._replace(row=replace(examined.row, command=command))


def rerun_command(kind: str, solver: Solver, problem: str, flags: list[str]) -> str:
    names = ("--timeout", "--memory", "--max-output")
    budgets = zip(names, solver.budget, DEFAULT_BUDGET, strict=True)
    limits = [f"{name}={value:g}" for name, value, default in budgets if value != default]
    return shlex.join(
        ["referee", kind, problem, *solver.flags(), *limits, *flags, "--out", "again"]
    )


def _missing_model(answer: Answer) -> Failure | None:
    if any(reply.status == "sat" and not reply.model for reply in answer.replies):
        return Failure(Reason.PROTOCOL_ERROR, "answered sat, but gave no model")
    return None


def _require_readable(problem: Source, judging: Judging) -> None:
    """A solver is not to blame for refusing a file that we refuse too."""
    if family_of(problem) is Family.LINEAR:
        from referee.linear.read import read_problem

        read_problem(problem)
        return
    from referee.solvers.solver import read_script

    silence = "unknown\n" * len(read_script(problem, models=False).queries)
    judge_own(problem, Source("", silence), judging, None)


def _judged(
    examined: Examined, problem: Source, response: Source, answer: Answer, judging: Judging
) -> Examined:
    if family_of(problem) is Family.SMT:
        judgement = judge_smt(problem, response, answer.replies, judging._replace(claim=None))
        said, widened = examined.row.answer, judging.widen_logic
    else:
        judgement = judge_own(problem, response, judging, answer.claim)
        said, widened = judgement.verdict.answer, ""
    verdict = judgement.verdict
    row = replace(
        examined.row,
        reason=judgement.reason,
        answer=said,
        detail=detail_of(verdict),
        validator=judgement.validator,
        widened_logic=widened,
        not_checked=verdict.not_checked,
    )
    examined = Examined(row, examined.files | evidence_files(judgement), verdict)
    gave_up = None if verdict.outcome is Outcome.REFUTED else giving_up(said, answer.text)
    return examined if gave_up is None else examined.because(*gave_up)


def giving_up(statuses: str, response: str) -> Failure | None:
    """Whatever else holds of it, an answer that settles nothing is no pass."""
    if "unknown" in statuses.split():
        return Failure(Reason.SOLVER_UNKNOWN, "the solver gave no decision")
    if statuses != "stopped":
        return None
    opening = response[:200].lower()
    for word, reason in (("time", Reason.SOLVER_TIMEOUT), ("memory", Reason.SOLVER_MEMORY)):
        if word in opening:
            return Failure(reason, f"the solver stopped at a {word} limit of its own")
    return Failure(Reason.SOLVER_UNKNOWN, "the solver stopped early")


def detail_of(verdict: Verdict) -> str:
    decisive = verdict.decisive
    if decisive is not None:
        several = any((claim.query or 1) > 1 for claim in verdict.claims)
        return f"query {decisive.query}: " * several + f"{decisive.claim}: {decisive.summary}"
    names = ", ".join(dict.fromkeys(claim.claim for claim in verdict.claims))
    return f"verified: {names}" if names else "no claim was checked"


def evidence_files(judgement: Judgement) -> dict[str, str]:
    verdict = judgement.verdict
    files = {"evidence.json": json.dumps(verdict.to_json()) + "\n"}
    if verdict.outcome is Outcome.REFUTED:
        files["evidence.txt"] = f"{verdict}\n"
    if judgement.log:
        files["validator.txt"] = judgement.log
    for claim in verdict.claims:
        if claim.artifact is not None:
            query = "" if claim.query is None else f"-{claim.query}"
            files[f"{claim.claim}{query}{claim.artifact.suffix}"] = claim.artifact.text
    return files
