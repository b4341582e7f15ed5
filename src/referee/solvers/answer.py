"""What a solver gave for one problem, kept apart from any judgement of it."""

import re
from typing import Final, NamedTuple, assert_never

from referee.solvers.process import Budget, Execution, Stop
from referee.verdict import Reason

_OUT_OF_MEMORY: Final = re.compile(
    r"out of memory|bad_alloc|MemoryError|cannot allocate memory|memory exceeded|\bmemout\b", re.I
)
_QUOTED_LENGTH: Final = 300


class Failure(NamedTuple):
    """Why there is no answer to judge."""

    reason: Reason
    detail: str


class Reply(NamedTuple):
    """An SMT solver's answer to one query."""

    status: str
    model: str = ""


class Answer(NamedTuple):
    text: str
    """The verbatim response: an SMT transcript, or a solution file."""
    execution: Execution
    failure: Failure | None = None
    claim: str | None = None
    """The status of a linear answer, where the solver gave it outside `text`."""
    replies: tuple[Reply, ...] = ()


def failure_of(execution: Execution, budget: Budget, ended_well: bool) -> Failure | None:
    """How the process failed, if it did."""
    match execution.stop:
        case Stop.TIME:
            return Failure(Reason.SOLVER_TIMEOUT, f"still running after {budget.timeout:g} s")
        case Stop.MEMORY:
            return Failure(Reason.SOLVER_MEMORY, f"used more than {budget.memory_mb:,} MB")
        case Stop.OUTPUT:
            detail = f"wrote more than {budget.output_mb:,} MB; --max-output raises this limit"
            return Failure(Reason.PROTOCOL_ERROR, detail)
        case None:
            pass
        case unexpected:
            assert_never(unexpected)
    if ended_well:
        return None
    last_words = (execution.stderr.strip() or execution.stdout.strip())[-2000:]
    detail = execution.ending + (f": {excerpt(last_words, from_end=True)}" if last_words else "")
    return Failure(
        Reason.SOLVER_MEMORY if _OUT_OF_MEMORY.search(last_words) else Reason.SOLVER_CRASH, detail
    )


def unexpected_response(response: str, expected: str) -> Failure:
    """The failure that a solver tells of, or commits, by printing `response`."""
    if response == "timeout":
        return Failure(Reason.SOLVER_TIMEOUT, "the solver reached a time limit of its own")
    if _OUT_OF_MEMORY.search(response[:_QUOTED_LENGTH]):
        return Failure(Reason.SOLVER_MEMORY, excerpt(response))
    return Failure(Reason.PROTOCOL_ERROR, f"expected {expected}, but got: {excerpt(response)}")


def excerpt(text: str, from_end: bool = False) -> str:
    """One short line of `text`, without the paths of our scratch folders."""
    text = text[-10 * _QUOTED_LENGTH :] if from_end else text[: 10 * _QUOTED_LENGTH]
    text = re.sub(r"/[\w/.-]*/referee-\w{8}/", "", text)
    if len(text) > _QUOTED_LENGTH:
        text = "..." + text[-_QUOTED_LENGTH:] if from_end else text[:_QUOTED_LENGTH] + "..."
    return " ".join(text.split())
