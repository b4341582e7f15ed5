"""Gets an SMT solver's answers to a script, asking for a model only after `sat`."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from referee.solvers.answer import Answer, Failure, Reply, failure_of, unexpected_response
from referee.solvers.child.framing import Framer, head, items
from referee.solvers.launchers import Program
from referee.solvers.process import Budget, Execution, Process, execute
from referee.solvers.script import STATUSES, Script
from referee.verdict import Reason

_GET_MODEL: Final = "(get-model)\n"
_EXIT: Final = "(exit)\n"
# z3's words for the standard's `unsupported`, after which it goes on and exits with 1.
_UNKNOWN_OPTION: Final = re.compile(r'\(error "[^"]{0,60}unknown (parameter|module)')

Batch = Callable[[str], tuple[Execution, str]]
"""Runs the solver on a whole script, and gives its response too."""


class Responses:
    """A live solver's output, one response at a time."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._framer = Framer()
        self._ready: deque[str] = deque()

    def next(self, seconds: float | None = None) -> str | None:
        """None if the solver has ended, reached a limit, or waits for input."""
        while not self._ready:
            text = self._process.read(seconds)
            if not text:
                return None
            self._ready.extend(item for _, item in self._framer.feed(text))
        return self._ready.popleft()

    def rest(self) -> list[str]:
        """All that is left, once the process has finished."""
        return [*iter(self.next, None), *items(self._framer.pending)]


def ask_live(program: Program, script: Script, budget: Budget, models: bool) -> Answer:
    with Process(program, budget) as process:
        responses = Responses(process)
        queries = iter(script.queries)
        starved = False
        for query in queries:
            process.send(query.text)
            status = _next_status(responses)
            if status is None and process.starved:
                # It answers only at the end of its input.
                starved = True
                process.send("".join(later.text for later in queries))
            if status not in STATUSES:
                break
            if status == "sat" and models:
                process.send(_GET_MODEL)
        process.send(_EXIT)
        # After an error the answer is void, and a solver may go on to search for a long time.
        refused = status is not None and status not in STATUSES
        execution = process.finish(grace=0.2 if refused else None)
    answer = _answer(execution, execution.stdout, script, budget)
    if not starved or not models:
        return answer

    def on_stdin(text: str) -> tuple[Execution, str]:
        again = execute(program, budget, text)
        return again, again.stdout

    return _with_models(answer, on_stdin, script, budget)


def ask_batch(batch: Batch, script: Script, budget: Budget, models: bool) -> Answer:
    text = "".join(query.text for query in script.queries) + _EXIT
    answer = _answer(*batch(text), script, budget)
    return _with_models(answer, batch, script, budget) if models else answer


def _with_models(first: Answer, batch: Batch, script: Script, budget: Budget) -> Answer:
    """A solver that takes its script whole is run again, now that we know where to ask."""
    if first.failure or all(reply.model for reply in first.replies if reply.status == "sat"):
        return first
    pairs = zip(script.queries, first.replies, strict=True)
    text = "".join(query.text + _GET_MODEL * (reply.status == "sat") for query, reply in pairs)
    second = _answer(*batch(text + _EXIT), script, budget)
    if not second.failure and _statuses(second.replies) != _statuses(first.replies):
        detail = f"answered {_statuses(first.replies)} before it was asked for a model"
        return second._replace(failure=Failure(Reason.ANSWER_CHANGED, detail))
    return second


def _statuses(replies: Iterable[Reply]) -> str:
    return " ".join(reply.status for reply in replies)


def _is_acknowledgement(response: str) -> bool:
    return response in ("success", "unsupported") or _UNKNOWN_OPTION.match(response) is not None


def _next_status(responses: Responses) -> str | None:
    """Passes over the model of the query before."""
    while (response := responses.next()) is not None:
        is_list = response.startswith("(") and head(response) != "error"
        if not is_list and not _is_acknowledgement(response):
            break
    return response


def _answer(execution: Execution, text: str, script: Script, budget: Budget) -> Answer:
    replies, fault = _read_replies(items(text) if execution.stop is None else _first_lines(text))
    excused = execution.status == 1 and _UNKNOWN_OPTION.search(text) is not None
    failure = failure_of(execution, budget, execution.status == 0 or excused)
    # A solver that prints an error commonly exits with 1 afterwards, which is no crash.
    told = fault is not None and ("(error" in text or fault.reason is not Reason.PROTOCOL_ERROR)
    if failure is None or (execution.abandoned or (told and execution.status > 0)):
        failure = fault or failure
    if failure is None and len(replies) != len(script.queries):
        detail = f"gave {len(replies)} answers to {len(script.queries)} queries"
        failure = Failure(Reason.PROTOCOL_ERROR, detail)
    return Answer(text, execution, failure, replies=tuple(replies))


def _first_lines(text: str) -> list[str]:
    """Enough of a transcript that was cut short, which may be a flood, to show its answers."""
    return items(text[:1000])


def _read_replies(responses: Sequence[str]) -> tuple[list[Reply], Failure | None]:
    """The answers up to the first response that is out of place."""
    statuses: list[str] = []
    models: list[list[str]] = []
    fault = None
    for response in responses:
        if response in STATUSES:
            statuses.append(response)
            models.append([])
        elif statuses and response.startswith("(") and head(response) != "error":
            models[-1].append(response)
        elif not _is_acknowledgement(response):
            expected = "a model" if statuses[-1:] == ["sat"] and not models[-1] else "an answer"
            fault = unexpected_response(response, expected)
            break
    return [Reply(s, "\n".join(m)) for s, m in zip(statuses, models, strict=True)], fault
