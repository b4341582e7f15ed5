"""Takes one live process through an incremental script, and records what it says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.solvers.answer import Failure, excerpt
from referee.solvers.child.framing import head
from referee.solvers.context import parts
from referee.solvers.dialogue import GET_MODEL, Breach, Dialogue, Tamper
from referee.solvers.process import Execution, Process
from referee.solvers.script import QUERIES, STATUSES, Command
from referee.solvers.solver import Solver
from referee.verdict import Reason


@dataclass
class Turn:
    """The responses to one query."""

    status: str
    answered_at: float
    """Seconds since the solver was started."""
    model: str = ""
    values: list[tuple[str, str]] = field(default_factory=list)
    """Each term of the query's `get-value`s as we sent it, with the value that came back."""
    verbatim: list[str] = field(default_factory=list)


class Recording(NamedTuple):
    turns: list[Turn]
    """One for each query that was answered."""
    execution: Execution
    transcript: str
    failure: Failure | None
    breach: Breach | None
    """The command that `failure` came at; None if it came at the very end."""

    @property
    def rejected_the_logic(self) -> bool:
        return self.failure is not None and self.failure.reason is Reason.UNSUPPORTED

    @property
    def unspoiled(self) -> int:
        """How many queries were over before the failure."""
        return len(self.turns) - (self.breach is not None and self.breach.command.is_request)

    @property
    def response(self) -> str:
        """The answers, models and values, as `referee check` reads them."""
        return "".join(f"{text}\n" for turn in self.turns for text in turn.verbatim)


def record(
    solver: Solver, script: Sequence[Command], models: bool, tamper: Tamper | None = None
) -> Recording:
    turns: list[Turn] = []
    with Process(solver.live_program(), solver.budget) as process:
        dialogue = Dialogue(process, solver.budget, tamper)
        try:
            converse(dialogue, script, models, turns)
        except Breach as breach:
            execution, failure = dialogue.abort(breach)
            if breach.command.name == "set-logic" and dialogue.is_refusal(breach.response):
                detail = f"rejected {breach.command.text}: {excerpt(breach.response or '')}"
                failure = Failure(Reason.UNSUPPORTED, detail)
            return Recording(turns, execution, dialogue.transcript, failure, breach)
        execution, failure = dialogue.end()
        return Recording(turns, execution, dialogue.transcript, failure, None)


def converse(
    dialogue: Dialogue, script: Sequence[Command], models: bool, turns: list[Turn]
) -> None:
    """Adds to `turns`. Of the script's requests only `get-value` is sent, and only after `sat`."""
    dialogue.begin(models)
    has_model = False
    for command in script:
        if command.name in QUERIES:
            turns.append(ask_query(dialogue, command))
            if has_model := models and turns[-1].status == "sat":
                ask_model(dialogue, turns[-1])
        elif command.name == "get-value" and has_model:
            _ask_values(dialogue, command, turns[-1])
        elif not command.is_request and not command.is_withheld:
            has_model &= command.name.startswith("set-")
            dialogue.tell(command)
            if command.name == "reset":
                dialogue.begin(models)


def ask_query(dialogue: Dialogue, query: Command) -> Turn:
    status = dialogue.ask(query)
    if status is None or status not in STATUSES:
        raise Breach(query, status, "an answer")
    return Turn(status, dialogue.process.elapsed, verbatim=[status])


def ask_model(dialogue: Dialogue, turn: Turn) -> None:
    model = dialogue.ask(GET_MODEL)
    if model is None or not is_model(model):
        raise Breach(GET_MODEL, model, "a model")
    turn.model = model
    turn.verbatim.append(model)


def is_model(response: str) -> bool:
    first, _, second = head(response, 2).partition(" ")
    opens_an_entry = second.startswith(("define-", "declare-")) or second in ("forall", "=")
    return first in (")", "model") or (first == "(" and opens_an_entry)


def _ask_values(dialogue: Dialogue, command: Command, turn: Turn) -> None:
    """Solvers respell the terms that they echo, so a value belongs to a term by its place."""
    terms = [term for group in parts(command.text)[1:] for term in parts(group)]
    response = dialogue.ask(command)
    pairs = [parts(pair) for pair in parts(response)] if response and head(response) == "(" else []
    if response is None or [len(pair) for pair in pairs] != [2] * len(terms):
        raise Breach(command, response, "a value for each term")
    echoed, values = zip(*pairs, strict=True) if pairs else ((), ())
    if list(echoed) != terms and sorted(echoed) == sorted(terms):
        raise Breach(command, response, "the terms in their order")
    turn.values += zip(terms, values, strict=True)
    turn.verbatim.append(response)
