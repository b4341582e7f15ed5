"""A live SMT solver in lockstep: each command must get its one response before the next is sent."""

from collections.abc import Callable
from typing import Final, NamedTuple

from referee.solvers.answer import Failure, excerpt, failure_of, unexpected_response
from referee.solvers.child.framing import head
from referee.solvers.process import Budget, Execution, Process, Stop
from referee.solvers.script import QUERIES, Command, setting
from referee.solvers.smt_driver import Responses
from referee.verdict import Reason

GET_MODEL: Final = Command("get-model", "(get-model)")
_EXIT: Final = Command("exit", "(exit)")
_RESET_WAIT: Final = 0.05
_LAST_CHANCE: Final = 1.0

Exchange = Callable[[Command, float | None], str | None]
"""Sends a command, and waits so many seconds, or up to the limits, for a response."""
Tamper = Callable[[Exchange], Exchange]


class Breach(Exception):
    """A response that is missing or out of place. The dialogue cannot go on."""

    def __init__(self, command: Command, response: str | None, expected: str) -> None:
        super().__init__(command, response, expected)
        self.command = command
        self.response = response
        self.expected = expected


class Ending(NamedTuple):
    execution: Execution
    failure: Failure | None


class Dialogue:
    def __init__(self, process: Process, budget: Budget, tamper: Tamper | None = None) -> None:
        self.process = process
        self.responses = Responses(process)
        self._budget = budget
        self._exchange: Exchange = self._send if tamper is None else tamper(self._send)
        self._lines: list[str] = []
        self._optional_successes = 0
        self._told_of_an_error = False

    @property
    def transcript(self) -> str:
        """A script of all that was sent, with the responses as comments."""
        return "\n".join([*self._lines, ""])

    def note(self, text: str) -> None:
        self._lines.append("; " + text.replace("\n", "\n; "))

    def begin(self, models: bool) -> None:
        self.tell(setting("print-success"))
        if models:
            self.tell(setting("produce-models"))

    def tell(self, command: Command) -> None:
        """Send a command whose response is `success`."""
        response = self._say(command)
        if command.name == "reset":
            # It also resets :print-success, so the standard lets it go unanswered.
            self._optional_successes += response is None
            response = response or "success"
        is_optional = command.name in ("set-option", "set-info") and not command.is_withheld
        if response != "success" and not (is_optional and self.is_refusal(response)):
            raise Breach(command, response, "success")

    def ask(self, command: Command, seconds: float | None = None) -> str | None:
        """Send a command whose response is not `success`."""
        response = self._say(command, seconds)
        while response == "success" and self._optional_successes:
            self._optional_successes -= 1
            response = self.listen(seconds)
        return response

    def listen(self, seconds: float | None) -> str | None:
        return self._heard(self.responses.next(seconds))

    @staticmethod
    def is_refusal(response: str | None) -> bool:
        return response == "unsupported" or head(response or "") == "error"

    def end(self) -> Ending:
        """Ask the solver to exit, which it must do with status 0 and nothing more to say."""
        asked_at = self.process.elapsed
        self._lines.append(_EXIT.text)
        self.process.send(_EXIT.text + "\n")
        execution = self.process.finish()
        # Solvers exit with 1 once they have printed an error, be it about an unknown option.
        clean = execution.status == 0 or (execution.status == 1 and self._told_of_an_error)
        failure = failure_of(execution, self._budget, clean)
        if execution.stop is Stop.TIME and asked_at < self._budget.timeout / 2:
            failure = Failure(
                Reason.PROTOCOL_ERROR, f"did not end at (exit): {failure and failure.detail}"
            )
        if failure is None:
            rest = [self._heard(response) for response in self.responses.rest()]
            expected = rest[: 1 + self._optional_successes].count("success")
            if len(rest) > expected:
                trailing = excerpt(" ".join(map(str, rest)))
                failure = Failure(Reason.PROTOCOL_ERROR, f"trailing output at (exit): {trailing}")
        return self._ending(execution, failure)

    def abort(self, breach: Breach) -> Ending:
        """End the solver, and find out what the breach was a sign of."""
        if breach.response is None:
            execution, failure = self._explain_silence(breach)
        else:
            execution = self.process.finish(grace=0.2)
            failure = unexpected_response(breach.response, breach.expected)
            if execution.status < 0 and not execution.abandoned:
                failure = failure_of(execution, self._budget, False) or failure
        detail = f"at {excerpt(breach.command.text[:80])}: {failure.detail}"
        return self._ending(execution, failure._replace(detail=detail))

    def _explain_silence(self, breach: Breach) -> tuple[Execution, Failure]:
        process = self.process
        starved, timed_out = process.starved, process.stop is Stop.TIME
        if starved or (timed_out and breach.command.name not in QUERIES):
            if timed_out:
                process.prolong(_LAST_CHANCE)
            process.close_input()
            late = self.listen(_LAST_CHANCE)
            execution = process.kill()
            if late is not None and (starved or execution.cpu < self._budget.timeout / 2):
                detail = "responded only once its input was closed: it does not flush its output"
                return execution, Failure(Reason.PROTOCOL_ERROR, detail)
            if starved:
                detail = f"waits for more input, and has not given {breach.expected}"
                return execution, Failure(Reason.PROTOCOL_ERROR, detail)
            execution = execution._replace(stop=Stop.TIME)
        else:
            execution = process.finish()
        early = Failure(Reason.PROTOCOL_ERROR, f"ended before it gave {breach.expected}")
        return execution, failure_of(execution, self._budget, execution.status == 0) or early

    def _ending(self, execution: Execution, failure: Failure | None) -> Ending:
        self.note(f"[{execution.ending if failure is None else failure.detail}]")
        return Ending(execution, failure)

    def _say(self, command: Command, seconds: float | None = None) -> str | None:
        self._lines.append(command.text)
        return self._heard(
            self._exchange(command, _RESET_WAIT if command.name == "reset" else seconds)
        )

    def _send(self, command: Command, seconds: float | None) -> str | None:
        self.process.send(command.text + "\n")
        return self.responses.next(seconds)

    def _heard(self, response: str | None) -> str | None:
        if response is not None:
            self.note(response)
            self._told_of_an_error |= head(response) == "error"
        return response
