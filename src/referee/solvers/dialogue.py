"""A live SMT solver in lockstep: each command must get its one response before the next is sent."""

from collections.abc import Callable, Collection, Sequence
from typing import Final

from referee.solvers.output import (
    Breakdown,
    breakdown_of,
    excerpt,
    is_refusal,
    unexpected_response,
)
from referee.solvers.process import Budget, Execution, Process, Stop
from referee.solvers.responses import Responses, misfit
from referee.solvers.script import EXIT, QUERIES, STATUSES, Command, setting
from referee.verdict import Reason

_RESET_WAIT: Final = 0.05
_LAST_CHANCE: Final = 1.0
_AFTER_AN_ERROR: Final = 0.2

Exchange = Callable[[Command, float | None], str | None]
"""Sends a command, and waits so many seconds, or up to the limits, for a response."""
Tamper = Callable[[Exchange], Exchange]


class Breach(Exception):
    """A response that is out of place or, with no `breakdown`, missing. The dialogue is over."""

    def __init__(self, command: Command, breakdown: Breakdown | None) -> None:
        super().__init__(command, breakdown)
        self.command = command
        self.breakdown = breakdown


class Dialogue:
    def __init__(
        self,
        process: Process,
        budget: Budget,
        tamper: Tamper | None = None,
        declared: Callable[[], Collection[str]] = tuple,
    ) -> None:
        self.process = process
        self.responses = Responses(process)
        self._budget = budget
        self._declared = declared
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

    def begin(self, settings: Sequence[Command]) -> None:
        for command in (setting("print-success"), *settings):
            self.tell(command)

    def tell(self, command: Command) -> None:
        """Send a command whose response is `success`."""
        response = self._say(command)
        if command.name == "reset":
            # It also resets :print-success, so the standard lets it go unanswered.
            self._optional_successes += response is None
            response = response or "success"
        is_optional = command.name in ("set-option", "set-info") and not command.is_withheld
        if response != "success" and not (is_optional and is_refusal(response)):
            raise self._breach(command, response, "success")

    def query(self, command: Command) -> str:
        status = self.ask(command)
        if status is None or status not in STATUSES:
            raise self._breach(command, status, "an answer")
        return status

    def request(self, command: Command) -> str:
        response = self.ask(command)
        if response is None:
            raise Breach(command, None)
        if breakdown := misfit(command, response):
            raise Breach(command, breakdown)
        return response

    def ask(self, command: Command, seconds: float | None = None) -> str | None:
        """Send a command whose response is not `success`, and take whatever comes."""
        response = self._say(command, seconds)
        while response == "success" and self._optional_successes:
            self._optional_successes -= 1
            response = self.listen(seconds)
        return response

    def listen(self, seconds: float | None) -> str | None:
        return self._heard(self.responses.next(seconds))

    def end(self) -> tuple[Execution, Breakdown | None]:
        """Ask the solver to exit, which it must do with status 0 and nothing more to say."""
        asked_at = self.process.elapsed
        self._lines.append(EXIT.text)
        self.process.send(EXIT.text + "\n")
        self.process.close_input()
        for _ in range(2 + self._optional_successes):
            if (trailing := self.listen(None)) != "success":
                break
        execution = self.process.finish(None if trailing is None else _AFTER_AN_ERROR)
        # Solvers exit with 1 once they have printed an error, be it about an unknown option.
        clean = execution.status == 0 or (execution.status == 1 and self._told_of_an_error)
        breakdown = breakdown_of(execution, self._budget, clean)
        if breakdown and execution.stop is Stop.TIME and asked_at < self._budget.timeout / 2:
            breakdown = Breakdown(Reason.PROTOCOL_ERROR, f"did not end at (exit): {breakdown}")
        if trailing is None and (rest := self.responses.rest()[1]) != "success":
            trailing = rest
        if breakdown is None and trailing:
            detail = f"trailing output at (exit): {excerpt(trailing)}"
            breakdown = Breakdown(Reason.PROTOCOL_ERROR, detail)
        self.note(f"[{breakdown or execution.ending}]")
        return execution, breakdown

    def abort(self, breach: Breach) -> tuple[Execution, Breakdown]:
        """End the solver, and find out what the breach was a sign of."""
        if breach.breakdown is None:
            execution, breakdown = self._explain_silence(breach.command)
        else:
            execution = self.process.finish(_AFTER_AN_ERROR)
            has_crashed = execution.status < 0 and execution.stop is None
            crash = breakdown_of(execution, self._budget, False) if has_crashed else None
            breakdown = crash or breach.breakdown
        breakdown = breakdown._replace(command=breach.command.text)
        self.note(f"[{breakdown}]")
        return execution, breakdown

    def _breach(self, command: Command, response: str | None, expected: str) -> Breach:
        if response is None:
            return Breach(command, None)
        if command.name == "set-logic" and is_refusal(response):
            detail = f"rejected the logic: {excerpt(response)}"
            return Breach(command, Breakdown(Reason.SOLVER_UNSUPPORTED, detail))
        return Breach(command, unexpected_response(response, expected, self._declared()))

    def _explain_silence(self, command: Command) -> tuple[Execution, Breakdown]:
        process = self.process
        starved, timed_out = process.starved, process.stop is Stop.TIME
        is_silent = command.name not in QUERIES and not any(map(str.strip, self.responses.rest()))
        if starved or (timed_out and is_silent):
            if timed_out:
                process.prolong(_LAST_CHANCE)
            process.close_input()
            late = self.listen(_LAST_CHANCE)
            execution = process.kill()
            if late is not None and (starved or execution.cpu < self._budget.timeout / 2):
                detail = "responded only once its input was closed: it does not flush its output"
                return execution, Breakdown(Reason.PROTOCOL_ERROR, detail)
            if starved:
                detail = "waits for more input, and has not responded"
                return execution, Breakdown(Reason.PROTOCOL_ERROR, detail)
            execution = execution._replace(stop=Stop.TIME)
        else:
            execution = process.finish()
        early = Breakdown(Reason.PROTOCOL_ERROR, "ended before it responded")
        return execution, breakdown_of(execution, self._budget, execution.status == 0) or early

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
            self._told_of_an_error |= response.startswith("(") and is_refusal(response)
        return response
