"""A finding: a refutation or a defect, with all that a report to the solver's makers needs."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple, Self

from referee.runs.rows import Row
from referee.verdict import Reason

EARLIER_ANSWER: Final = "earlier_answer"
_EXPECTED: Final = {
    Reason.INVALID_MODEL: "a model under which every assertion is true",
    Reason.ILL_FORMED_MODEL: "a well-formed model",
    Reason.WRONG_VALUE: "the values that its own model gives",
    Reason.WRONG_CORE: "a core that is unsatisfiable",
    Reason.BETTER_MODEL: "an optimal model",
    Reason.MODEL_EXISTS: "sat",
    Reason.PROVEN_UNSAT: "unsat",
    Reason.VIOLATED_CONSTRAINT: "a point that meets every constraint",
    Reason.WRONG_OBJECTIVE: "the objective of its own point",
    Reason.BETTER_POINT: "a better objective",
    Reason.FEASIBLE_POINT: "not infeasible, since a point meets every constraint",
    Reason.TOLERANCE_LEAK: "a point and a value that need no tolerance",
    Reason.PROVEN_BOUNDED: "a finite optimum",
    Reason.PROVEN_INFEASIBLE: "infeasible",
    Reason.WRONG_PRICES: "prices that prove the objective",
    Reason.SOLVER_CRASH: "an answer and a clean exit",
    Reason.PROTOCOL_ERROR: "one well-formed response to each command",
    Reason.ANSWER_CHANGED: "the same answer as before",
    Reason.REFERENCE_DISAGREES: "the answer of the second opinion",
}


class Finding(NamedTuple):
    """A folder of revision 1 has only the fields up to `cases`."""

    title: str
    reason: Reason
    input: str
    folder: str
    """Relative to the run folder, like `problem`."""
    command: str
    evidence: str
    cases: int = 1
    """How many rows it stands for."""
    problem: str = ""
    """The file that `evidence` and `command` are about."""
    shrunk: bool = False
    inputs: Sequence[str] = ()
    """Those that fail in this way."""
    solver: str = ""
    version: str = ""
    options: Sequence[str] = ()
    expected: str = ""
    got: str = ""

    @classmethod
    def of(cls, row: Row, solver: Mapping[str, Any], problem: str, evidence: str) -> Self:
        """`solver` is as the run's settings describe it."""
        assert row.reason is not None
        expected = _EXPECTED.get(row.reason, "a right answer")
        if row.reason is Reason.BETTER_POINT and row.bound:
            expected += f" (the proved bound is {row.bound})"
        if row.reason is Reason.ANSWER_CHANGED:
            expected = row.extra.get(EARLIER_ANSWER) or expected
        said = " ".join(filter(None, [row.answer[:100], row.objective]))
        return cls(
            row.title,
            row.reason,
            row.input,
            row.folder,
            row.command,
            evidence,
            problem=problem,
            inputs=[row.input],
            solver=solver["name"],
            version=solver["version"],
            options=[*solver["arguments"], *shlex.split(row.options)],
            expected=expected,
            got=f"{said}; {row.detail}" if said else row.detail,
        )


def moved(command: str, folder: str, home: str) -> str:
    """`command` for a run that now lies at `home`. The files that it names are in `folder`."""
    words = []
    for word in shlex.split(command):
        _, inside, file = f"/{word}".rpartition(f"/{folder}/")
        words.append(home + inside + file if inside else word)
    return shlex.join(words)
