"""Faults of a solver's state, planted between a sound solver and the session's driver."""

from collections.abc import Iterator
from typing import Final

from referee.fuzz.profile import Generated
from referee.fuzz.selftest import Catch, catch
from referee.sessions.generator import generate
from referee.solvers.context import Context
from referee.solvers.dialogue import Exchange
from referee.solvers.output import is_refusal
from referee.solvers.script import GET_MODEL, QUERIES, Command
from referee.solvers.solver import Solver
from referee.trials.fault import Fault
from referee.trials.trial import Trial

GROUP: Final = "session"


def _forgotten_pop(exchange: Exchange) -> Exchange:
    context = Context()

    def faulty(command: Command, seconds: float | None) -> str | None:
        response = exchange(command, seconds)
        popped = _popped_by(command, context)
        if all(each.name == "assert" for each in popped):
            for assertion in popped:
                exchange(assertion, None)
        return response

    return faulty


def _leaked_declaration(exchange: Exchange) -> Exchange:
    context = Context()

    def faulty(command: Command, seconds: float | None) -> str | None:
        response = exchange(command, seconds)
        for each in _popped_by(command, context):
            if each.name == "declare-const":
                exchange(each, None)
        return response

    return faulty


def _popped_by(command: Command, context: Context) -> list[Command]:
    before = list(context.commands) if command.name == "pop" else []
    context.apply(command)
    return before[len(context.commands) :]


def _stale_model(exchange: Exchange) -> Exchange:
    kept: str | None = None

    def faulty(command: Command, seconds: float | None) -> str | None:
        nonlocal kept
        response = exchange(command, seconds)
        if command == GET_MODEL and not is_refusal(response):
            kept = kept or response
            return kept
        if command.name not in ("assert", "get-value", *QUERIES):
            kept = None
        return response

    return faulty


def _swapped_responses(exchange: Exchange) -> Exchange:
    queries = 0
    overtaken: str | None = None

    def faulty(command: Command, seconds: float | None) -> str | None:
        nonlocal queries, overtaken
        if overtaken is not None:
            answer, overtaken = overtaken, None
            return answer
        response = exchange(command, seconds)
        queries += command.name in QUERIES
        if queries > 1 and response == "sat":
            overtaken = response
            return exchange(GET_MODEL, seconds)
        return response

    return faulty


FAULTS: Final = {
    name: Fault(name, description, "qf_lra", tamper=tamper)
    for name, description, tamper in (
        ("forgotten-pop", "popped assertions stay in force", _forgotten_pop),
        ("stale-model", "an assertion does not renew the model", _stale_model),
        ("leaked-declaration", "a popped constant stays declared", _leaked_declaration),
        ("swapped-responses", "a model overtakes its answer", _swapped_responses),
    )
}


def catches(seed: int, count: int) -> Iterator[Catch]:
    """For `referee selftest`: each fault, planted on our own solver."""
    builtin = Solver.locate("builtin")
    for fault in FAULTS.values():
        texts = (generate(fault.profile, seed, index) for index in range(count))
        sessions = (("session.smt2", Generated(text)) for text in texts)
        yield catch(GROUP, Trial(builtin, fault=fault, live=True), sessions)
