"""`--from`: takes the inputs and the solver of an earlier run, which it only reads."""

import shlex
from pathlib import Path

from referee.limits import Limits
from referee.runs.folder import RunFolder, differences
from referee.runs.selection import Input, Inputs, Selection
from referee.solvers.installation import file_digest
from referee.solvers.solver import Solver
from referee.trials.expectations import WITH_A_MODEL
from referee.verdict import InputError, Reason, UsageError

_UNSUCCESSFUL = (
    *(Reason.SOLVER_TIMEOUT, Reason.SOLVER_MEMORY),
    *(Reason.SOLVER_UNSUPPORTED, Reason.UNREADABLE_INPUT),
)


def open_earlier(path: str, kind: str, out: str | None) -> RunFolder:
    run = RunFolder(path)
    if run.kind != kind:
        raise UsageError(f"{path} was written by `referee {run.kind}`, not `referee {kind}`")
    if not run.complete:
        raise UsageError(f"{path} is not complete; finish it with --resume first")
    if out is not None and Path(out).resolve().is_relative_to(run.path.resolve()):
        raise UsageError(f"--out must lie outside {path}, which is to stay untouched")
    return run


def require_same_solver(earlier: RunFolder, solver: Solver) -> None:
    old, new = (
        {key: described[key] for key in ("sha256", "arguments", "version")}
        for described in (earlier.settings["solver"], solver.to_json())
    )
    if changed := list(differences(old, new)):
        raise UsageError(f"this is not the solver of {earlier.path}: its {'; '.join(changed)}")


def successful_inputs(earlier: RunFolder, limit: int | None, limits: Limits) -> Selection:
    """The earlier run's own copies of the problems that it answered with `sat`, or a point."""
    inputs = Inputs()
    for entry in earlier.entries():
        first = entry.rows[0]
        answers = " ".join(row.answer for row in entry.rows)
        failed = any(
            r.reason and (r.reason.is_defect or r.reason in _UNSUCCESSFUL) for r in entry.rows
        )
        if failed or WITH_A_MODEL.isdisjoint(answers.split()) or len(inputs) == limit:
            continue
        path = earlier.file(earlier.problem_of(first))
        if first.sha256 and file_digest(path) != first.sha256:
            raise InputError(str(path), None, "it has changed since the run that kept it")
        inputs.append(Input(first.input, str(path), answers, tuple(shlex.split(first.options))))
    if not inputs:
        raise UsageError(f"nothing is selected: {earlier.path} has no successful sat row")
    return Selection(inputs, limits)
