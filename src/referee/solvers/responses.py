"""An SMT solver's responses, one at a time, and whether one fits the request that it answers."""

from collections import deque
from dataclasses import dataclass, field
from typing import Final

from referee.solvers.child.framing import Framer, head
from referee.solvers.output import Breakdown, Reply, excerpt, is_refusal, unexpected_response
from referee.solvers.process import Process
from referee.solvers.script import GET_MODEL, Command, parts
from referee.verdict import Reason

_ENTRIES: Final = (
    *("define-fun", "define-const", "define-fun-rec", "define-funs-rec", "define-sort"),
    *("declare-fun", "declare-const", "declare-sort", "declare-datatype", "declare-datatypes"),
    *("forall", "=", "function"),
)


class Responses:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._framer = Framer()
        self._ready: deque[tuple[str, str]] = deque()
        self.before = ""
        """The blank space and comments that led up to the latest response."""

    def next(self, seconds: float | None = None) -> str | None:
        """None if the solver has ended, reached a limit, waits for input, or took `seconds`."""
        until = None if seconds is None else self._process.elapsed + seconds
        while not self._ready:
            text = self._process.read(None if until is None else until - self._process.elapsed)
            if not text:
                return None
            self._ready.extend(self._framer.feed(text))
        self.before, response = self._ready.popleft()
        return response

    def rest(self) -> tuple[str, str]:
        return self._framer.rest()


@dataclass
class GrowingReply:
    status: str
    seconds: float | None = None
    printed: list[str] = field(default_factory=list)
    model: list[str] = field(default_factory=list)

    def add(self, before: str, response: str, is_model: bool) -> None:
        self.printed += [before, response]
        if is_model:
            self.model.append(response)

    def finished(self) -> Reply:
        text = "".join([self.status, *self.printed, "\n"])
        return Reply(self.status, text, "\n".join(self.model), self.seconds)


def is_model(response: str) -> bool:
    first, _, second = head(response, 2).partition(" ")
    return first in (")", "model") or (first == "(" and opens_an_entry(second))


def opens_an_entry(keyword: str) -> bool:
    return keyword in _ENTRIES


def misfit(request: Command, response: str) -> Breakdown | None:
    """Why `response` is no answer to `request`. A solver may decline any but that for a model."""
    expected = _expected(request, response)
    if expected is None:
        return None
    breakdown = unexpected_response(response, expected, ())
    if is_refusal(response) and request != GET_MODEL and breakdown.reason.is_defect:
        breakdown = Breakdown(Reason.SOLVER_UNSUPPORTED, f"declined: {excerpt(response)}")
    return breakdown._replace(command=request.text)


def _expected(request: Command, response: str) -> str | None:
    if request == GET_MODEL:
        return None if is_model(response) else "a model"
    if is_refusal(response) or not response.startswith("("):
        return "a list"
    if request.name != "get-value":
        return None
    # Solvers respell the terms that they echo, so a value belongs to a term by its place.
    terms = [term for group in parts(request.text)[1:] for term in parts(group)]
    pairs = [parts(pair) for pair in parts(response)]
    if [len(pair) for pair in pairs] != [2] * len(terms):
        return "a value for each term"
    echoed = [term for term, _ in pairs]
    return (
        "the terms in their order" if echoed != terms and sorted(echoed) == sorted(terms) else None
    )
