"""Gets an SMT solver's answers to a script, and asks for evidence only where an answer has some.

The commands go out a turn at a time, unconfirmed, as a user's would. `dialogue.py` is the stricter
way, for sessions.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Final

from referee.solvers.child.framing import Framer, head
from referee.solvers.launchers import Program
from referee.solvers.output import (
    Breakdown,
    Output,
    Reply,
    breakdown_of,
    is_refusal,
    unexpected_response,
)
from referee.solvers.process import Budget, Execution, Process, execute
from referee.solvers.responses import GrowingReply, Responses, is_model, misfit, opens_an_entry
from referee.solvers.script import EXIT, GET_MODEL, STATUSES, Command, SplitScript, text_of
from referee.verdict import Reason
from referee.verdict.words import plural

# z3's words for the standard's `unsupported`, after which it goes on and exits with 1.
_UNKNOWN_OPTION: Final = re.compile(r'\(error "[^"]{0,60}unknown (parameter|module)')
_OPTIONAL: Final = ("set-option", "set-info", "set-logic")
_MOST_OFFERS: Final = 4
_AFTER_AN_ERROR: Final = 0.2
"""Seconds. The answer is then void, and a solver may go on to search for a long time."""

Batch = Callable[[str], tuple[Execution, str]]
"""Runs the solver on a whole script, and gives its response too."""


def ask_live(program: Program, script: SplitScript, budget: Budget) -> Output:
    reader, prompts = _Reader(script, asks=True), _prompts(script)
    with Process(program, budget) as process:
        responses = Responses(process)
        process.send(next(prompts))
        while reader.breakdown is None:
            response = responses.next()
            if response is not None:
                reader.take(responses.before, response)
                if response in STATUSES and reader.asks:
                    process.send(text_of(reader.due) + next(prompts, ""))
                    if len(reader.replies) == len(script.turns):
                        process.close_input()
            elif process.starved and reader.asks:
                # It answers only at the end of its input.
                reader.asks = False
                process.send("".join(prompts))
                process.close_input()
            else:
                break
        execution = process.finish(grace=None if reader.breakdown is None else _AFTER_AN_ERROR)
        if execution.stop is None:
            reader.take_rest(*responses.rest())
    output = reader.output(execution, execution.stdout, budget)
    if reader.asks:
        return output
    return _with_evidence(output, partial(_on_stdin, program, budget), script, budget)


def ask_batch(batch: Batch, script: SplitScript, budget: Budget) -> Output:
    first = _read(_Reader(script, asks=False), *batch("".join(_prompts(script))), budget)
    return _with_evidence(first, batch, script, budget)


def _on_stdin(program: Program, budget: Budget, text: str) -> tuple[Execution, str]:
    execution = execute(program, budget, text)
    return execution, execution.stdout


def _with_evidence(first: Output, batch: Batch, script: SplitScript, budget: Budget) -> Output:
    """A solver that takes its script whole is run again, now that we know what to ask."""
    if first.breakdown is not None:
        return first
    answered = list(zip(script.turns, first.replies, strict=True))
    due = [script.requests(turn, reply.status) for turn, reply in answered]
    if all(each == [GET_MODEL] * bool(r.model) for each, r in zip(due, first.replies, strict=True)):
        return first
    pairs = zip(_prompts(script), [*due, []], strict=True)
    execution, text = batch("".join(prompt + text_of(requests) for prompt, requests in pairs))
    second = _read(_Reader(script, asks=True), execution, text, budget)
    before, now = (_statuses(each.replies) for each in (first, second))
    if before[: len(now)] == now:
        return second
    detail = f"answered {' '.join(before)} before it was asked for evidence"
    return second._replace(breakdown=Breakdown(Reason.ANSWER_CHANGED, detail))


def _statuses(replies: Iterable[Reply]) -> list[str]:
    return [reply.status for reply in replies]


def _prompts(script: SplitScript) -> Iterator[str]:
    """The text of each turn, then `exit`. Lines are kept, so the solver's messages fit the file."""
    settings = "".join(command.text for command in script.settings())
    pieces = [settings]
    for turn in script.turns:
        for command in turn.commands:
            text = command.text if command.is_sent_in_place else "\n" * command.text.count("\n")
            pieces += [command.before, text, settings if command.name == "reset" else ""]
        yield "".join(pieces) + "\n"
        pieces = []
    yield EXIT.text + "\n"


def _read(reader: "_Reader", execution: Execution, text: str, budget: Budget) -> Output:
    framer = Framer()
    for before, response in framer.feed(text + "\n" if execution.stop is None else ""):
        reader.take(before, response)
        if reader.breakdown is not None:
            break
    reader.take_rest(*framer.rest())
    return reader.output(execution, text, budget)


class _Reader:
    """Gives each response to the query or request whose place it has, up to the first misfit."""

    def __init__(self, script: SplitScript, asks: bool) -> None:
        self._script = script
        self.asks = asks
        self.replies: list[GrowingReply] = []
        self.due: list[Command] = []
        """The requests of the latest query that have no response yet."""
        self.breakdown: Breakdown | None = None
        commands = script.commands()
        ours = len(script.settings()) * (1 + sum(each.name == "reset" for each in commands))
        # How many of each may still come. That also ends a flood.
        self._successes = ours + len(commands) + 1
        self._refusals = ours + sum(each.name in _OPTIONAL for each in commands)
        self._offers = 0
        self._last_refusal = ""

    def take(self, before: str, response: str) -> None:
        is_list = response.startswith("(") and not is_refusal(response)
        after_sat = bool(self.replies) and self.replies[-1].status == "sat"
        if response in STATUSES:
            self._begin_reply(response)
        elif response == "success" and self._successes:
            self._successes -= 1
        elif after_sat and opens_an_entry(head(response)):
            # Yices may print the entries of a model with nothing around them.
            self.due = [request for request in self.due if request != GET_MODEL]
            self.replies[-1].add(before, response, is_model=True)
        elif self.due and (breakdown := misfit(self.due[0], response)) is None:
            self.replies[-1].add(before, response, is_model=self.due.pop(0) == GET_MODEL)
        elif is_list and self._offers and (not self.due or is_model(response)):
            # An option may tell a solver to print a model or a core unasked.
            self._offers -= 1
            self.replies[-1].add(before, response, after_sat and not self.replies[-1].model)
        elif self.due:
            self.breakdown = breakdown
        elif self._refusals and (response == "unsupported" or _UNKNOWN_OPTION.match(response)):
            self._refusals, self._last_refusal = self._refusals - 1, response
        else:
            self.breakdown = unexpected_response(
                response, "an answer", self._script.declared_names()
            )

    def take_rest(self, before: str, rest: str) -> None:
        if self.breakdown is None and rest.startswith("("):
            self.breakdown = unexpected_response(rest, "a whole response", ())
        elif self.breakdown is None and rest:
            self.take(before, rest)

    def output(self, execution: Execution, text: str, budget: Budget) -> Output:
        told = self.breakdown
        # A solver that prints an error commonly exits with 1 afterwards, which is no crash.
        has_told = told is not None and ("(error" in told.detail or not told.reason.is_defect)
        is_excused = execution.status > 0 and has_told
        is_excused |= execution.status == 1 and self._last_refusal.startswith("(")
        breakdown = breakdown_of(execution, budget, execution.status == 0 or is_excused) or told
        answered, queries = len(self.replies), len(self._script.turns)
        # Where an answer is missing or added, the others may belong to other queries.
        is_aligned = answered == queries or (answered < queries and breakdown is not None)
        if breakdown is None and (answered < queries or self.due):
            breakdown = self._shortfall()
        if execution.stop is not None and self.replies and self.replies[-1].model[1:]:
            # Entries with nothing around them have no end, so this model may be cut short.
            self.replies[-1] = GrowingReply(self.replies[-1].status)
        replies = tuple(reply.finished() for reply in self.replies) if is_aligned else ()
        if breakdown is not None:
            breakdown = breakdown._replace(spoils=max(0, len(replies) - bool(self.due)))
        return Output(text, execution, breakdown, replies=replies)

    def _shortfall(self) -> Breakdown:
        if self.due:
            return Breakdown(Reason.PROTOCOL_ERROR, "gave no response", self.due[0].text)
        if self._last_refusal == "unsupported":
            return unexpected_response(self._last_refusal, "an answer", ())
        queries = plural(len(self._script.turns), "query", "queries")
        detail = f"gave {plural(len(self.replies), 'answer')} to {queries}"
        return Breakdown(Reason.PROTOCOL_ERROR, detail)

    def _begin_reply(self, status: str) -> None:
        turns, place = self._script.turns, len(self.replies)
        if self.due:
            self.breakdown = self._shortfall()
            return
        self.replies.append(GrowingReply(status))
        self._offers = _MOST_OFFERS
        if place == len(turns):
            self.breakdown = Breakdown(Reason.PROTOCOL_ERROR, "gave more answers than were asked")
        elif self.asks:
            self.due = self._script.requests(turns[place], status)
