"""Dolmen 0.10 or later as a validator.

Its exit status alone misleads: 6 covers partial models as well as invalid ones, 2 both of its
limits, and 0 an `unsat` that it never looked at. So it gets only `sat` answers, and the name of
its error decides.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final

from referee.solvers.output import excerpt
from referee.solvers.process import Execution
from referee.verdict import VERIFIED, Grounds, Reason

_BY_ERROR: Final = {
    "bad-model": (Reason.INVALID_MODEL, "finds an assertion false under the model"),
    "partial-dstr": (Reason.PARTIAL_MODEL, "needs a value that the model leaves open"),
    "undefined-constant": (Reason.PARTIAL_MODEL, "needs a symbol that the model does not define"),
    "timeout": (Reason.VALIDATOR_TIMEOUT, "reached its own time limit"),
    "spaceout": (Reason.VALIDATOR_MEMORY, "reached its own memory limit"),
}
_GRAMMAR_STATUSES: Final = (3, 4)
_STYLE: Final = "--report-style=minimal"


def validate(
    problem: str, model: str, folder: Path, call: Callable[[Sequence[str]], Execution]
) -> tuple[Grounds, str]:
    problem_file, response_file = folder / "problem.smt2", folder / "response.rsmt2"
    problem_file.write_text(problem, "utf-8", "surrogateescape")
    response_file.write_text(f"sat\n{model}\n", "utf-8", "surrogateescape")
    execution = call(["--check-model=true", _STYLE, "-r", str(response_file), str(problem_file)])
    output = execution.stdout + execution.stderr
    error = re.search(r"\b[EF]:([\w-]+)", output)
    if error is None and execution.status == 0:
        return VERIFIED, "finds every assertion true under the model"
    if error is not None and error[1] in _BY_ERROR:
        reason, summary = _BY_ERROR[error[1]]
        return reason, f"{summary} ({error[0]})"
    if execution.status in _GRAMMAR_STATUSES:
        culprit = "model" if call([_STYLE, str(problem_file)]).status == 0 else "problem"
        return (
            Reason.UNSUPPORTED,
            f"does not accept the grammar of the {culprit}: {excerpt(output)}",
        )
    if "out of memory" in output.lower().replace("_", " "):
        return Reason.VALIDATOR_MEMORY, "ran out of memory"
    return Reason.UNSUPPORTED, f"{execution.ending}: {excerpt(output)}"
