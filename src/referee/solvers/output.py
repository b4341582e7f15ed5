"""What a solver gave for one problem, kept apart from any judgement of it."""

import re
from collections.abc import Collection
from typing import Final, NamedTuple, Self, assert_never

from referee.solvers.child.framing import head
from referee.solvers.machine import require_undisturbed, signal_of
from referee.solvers.process import Budget, Execution, Stop
from referee.verdict import Reason

_OUT_OF_MEMORY: Final = re.compile(
    r"out of memory|bad_alloc|MemoryError|cannot allocate memory|memory exceeded|\bmemout\b", re.I
)
_LACKS_A_FEATURE: Final = re.compile(
    r"unsupported|(not|n't) (\w+ )?(support|implement)|unimplemented|only \w+ supported"
    r"|not allowed in logic|unknown logic|is not a command|expected command at|cannot solve"
    r"|not available in this configuration|try --(?!help|usage)|invalid quantifier nesting"
    r"|requires? (the )?(option |flag )?--",
    re.I,
)
_LACKS_A_NAME: Final = re.compile(
    r"(?:unknown|undefined|undeclared|invalid) (?:sort|constant|identifier|function|symbol|term)"
    r":? '?([^\s'\"]+)|Symbol '?([^\s']+)'? (?:is )?not declared",
    re.I,
)
_BUG: Final = re.compile(
    r"internal error|assertion\b.{0,200}\b(fail|viol)|unreachable|fatal failure|panicked at|panic:"
    r"|Traceback \(most|Exception in thread|uncaught exception|terminate called|Sanitizer",
    re.I,
)
_QUOTED_LENGTH: Final = 300


class Breakdown(NamedTuple):
    """Why a solver's answer is missing, or incomplete."""

    reason: Reason
    detail: str
    command: str = ""
    """The SMT command at which it came, where that is known."""
    spoils: int = 0
    """The first query that it spoils, from 0."""

    def __str__(self) -> str:
        return f"at {excerpt(self.command[:80])}: {self.detail}" if self.command else self.detail


class Reply(NamedTuple):
    """An SMT solver's responses to one query and to the requests that follow it."""

    status: str
    text: str
    """All of them, as printed."""
    model: str = ""
    seconds: float | None = None
    """Since the answer before, if it was timed."""

    @classmethod
    def of(cls, status: str, model: str = "") -> Self:
        return cls(status, f"{status}\n{model}", model)


class Output(NamedTuple):
    text: str
    """As printed: an SMT transcript, or a solution file."""
    execution: Execution
    breakdown: Breakdown | None = None
    status: str | None = None
    """That of a linear answer, where the solver gave it outside `text`."""
    replies: tuple[Reply, ...] = ()
    transcript: str = ""
    """Of a session: each command that was sent, with its response."""


def breakdown_of(execution: Execution, budget: Budget, ended_well: bool) -> Breakdown | None:
    """How the process failed, if it did. Raises `MachineFault` where that is not its own doing."""
    match execution.stop:
        case Stop.TIME:
            return Breakdown(Reason.SOLVER_TIMEOUT, f"still running after {budget.timeout:g} s")
        case Stop.MEMORY:
            return Breakdown(Reason.SOLVER_MEMORY, f"used more than {budget.memory_mb:,} MB")
        case Stop.OUTPUT:
            detail = f"wrote more than {budget.output_mb:,} MB; --max-output raises this limit"
            return Breakdown(Reason.PROTOCOL_ERROR, detail)
        case None:
            pass
        case unexpected:
            assert_never(unexpected)
    if ended_well or execution.abandoned:
        return None
    words = execution.last_words
    require_undisturbed("the solver", execution.status, words)
    detail = execution.ending + (f": {excerpt(words, from_end=True)}" if words else "")
    if "interrupted by timeout" in words:
        return Breakdown(Reason.SOLVER_TIMEOUT, "the solver reached a time limit of its own")
    if _OUT_OF_MEMORY.search(words):
        return Breakdown(Reason.SOLVER_MEMORY, detail)
    is_clean = signal_of(execution.status) is None and lacks_a_feature(words)
    return Breakdown(Reason.SOLVER_UNSUPPORTED if is_clean else Reason.SOLVER_CRASH, detail)


def lacks_a_feature(message: str, declared: Collection[str] = ()) -> bool:
    """Whether an error is a clean refusal. To forget a name that was `declared` is a defect."""
    if _BUG.search(message):
        return False
    if name := _LACKS_A_NAME.search(message):
        return (name[1] or name[2]).strip("|") not in declared
    return _LACKS_A_FEATURE.search(message) is not None


def is_refusal(response: str | None) -> bool:
    """A core may hold the name `error`, but never a string."""
    return response == "unsupported" or head(response or "", 2).startswith('error "')


def unexpected_response(response: str, expected: str, declared: Collection[str]) -> Breakdown:
    """The breakdown that a solver tells of, or commits, by printing `response`."""
    if response == "timeout":
        return Breakdown(Reason.SOLVER_TIMEOUT, "the solver reached a time limit of its own")
    said = excerpt(response)
    if response == "memout" or (is_refusal(response) and _OUT_OF_MEMORY.search(said)):
        return Breakdown(Reason.SOLVER_MEMORY, said)
    if is_refusal(response):
        require_undisturbed("the solver", 0, said)
        if lacks_a_feature(said, declared):
            return Breakdown(Reason.SOLVER_UNSUPPORTED, f"refused: {said}")
    return Breakdown(Reason.PROTOCOL_ERROR, f"expected {expected}, but got: {said}")


def excerpt(text: str, from_end: bool = False) -> str:
    """One short line of `text`, without the paths of our scratch folders."""
    text = text[-10 * _QUOTED_LENGTH :] if from_end else text[: 10 * _QUOTED_LENGTH]
    text = re.sub(r"/[\w/.-]*/referee-\w{8}/", "", text)
    if len(text) > _QUOTED_LENGTH:
        text = "..." + text[-_QUOTED_LENGTH:] if from_end else text[:_QUOTED_LENGTH] + "..."
    return " ".join(text.split())
