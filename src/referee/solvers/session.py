"""Takes one live process through an incremental script, in lockstep."""

from collections.abc import Sequence

from referee.solvers.dialogue import Breach, Dialogue, Tamper
from referee.solvers.output import Breakdown, Output
from referee.solvers.process import Process
from referee.solvers.responses import GrowingReply
from referee.solvers.script import GET_MODEL, Command, SplitScript
from referee.solvers.solver import Solver


def converse(solver: Solver, script: SplitScript, tamper: Tamper | None = None) -> Output:
    growing: list[GrowingReply] = []
    breakdown: Breakdown | None
    with Process(solver.live_program(), solver.budget) as process:
        dialogue = Dialogue(process, solver.budget, tamper, script.declared_names)
        try:
            _take_turns(dialogue, script, growing)
        except Breach as breach:
            spoils = len(growing) - breach.command.is_request
            execution, breakdown = dialogue.abort(breach)
        else:
            spoils = len(growing)
            execution, breakdown = dialogue.end()
    breakdown = breakdown and breakdown._replace(spoils=spoils)
    replies = tuple(reply.finished() for reply in growing)
    text = "".join(reply.text for reply in replies)
    return Output(text, execution, breakdown, replies=replies, transcript=dialogue.transcript)


def _take_turns(dialogue: Dialogue, script: SplitScript, replies: list[GrowingReply]) -> None:
    settings, clock = script.settings(), 0.0

    def tell(commands: Sequence[Command]) -> None:
        for command in commands:
            if command.is_sent_in_place:
                dialogue.tell(command)
            if command.name == "reset":
                dialogue.begin(settings)

    dialogue.begin(settings)
    for turn in script.turns:
        tell(turn.commands[:-1])
        status = dialogue.query(turn.commands[-1])
        before, clock = clock, dialogue.process.elapsed
        replies.append(GrowingReply(status, clock - before))
        for request in script.requests(turn, status):
            response = dialogue.request(request)
            replies[-1].add(dialogue.responses.before, response, request == GET_MODEL)
    tell(script.rest)
