"""An SMT-LIB script as a solver gets it: the problem, without the script's own requests."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.solvers.child.framing import Framer, head, tokens

QUERIES: Final = ("check-sat", "check-sat-assuming", "check-sat-using")
STATUSES: Final = ("sat", "unsat", "unknown")
# We set these ourselves. A solver that saw `:status` could copy it, or stop where it disagrees.
_WITHHELD: Final = (
    "set-info :status",
    "set-option :print-success",
    "set-option :produce-models",
    "set-option :regular-output-channel",
    "set-option :diagnostic-output-channel",
)


class Command(NamedTuple):
    name: str
    text: str
    before: str = "\n"
    """The blank space and comments that lead up to it."""

    @property
    def is_withheld(self) -> bool:
        return self.name.startswith("set-") and head(self.text, 2) in _WITHHELD

    @property
    def is_request(self) -> bool:
        """Whether it only asks for output."""
        return self.name.startswith("get-") or self.name == "echo"


class Query(NamedTuple):
    text: str
    """All that follows the previous query, up to and including this one's command."""
    status: str
    """What the script's `:status` says of it, or nothing."""


class Script(NamedTuple):
    queries: list[Query]
    incremental: bool


def commands(text: str) -> Iterator[Command]:
    """The commands up to `exit`. An unfinished one comes last, for a reader to complain of."""
    framer = Framer()
    for before, item in framer.feed(text + "\n"):
        command = Command(head(item), item, before)
        if command.name == "exit":
            return
        yield command
    if framer.unfinished:
        yield Command("", framer.unfinished, framer.pending.removesuffix(framer.unfinished))


def declared_status(command: Command) -> str | None:
    if command.name == "set-info" and head(command.text, 2) == "set-info :status":
        return list(tokens(command.text))[3]
    return None


def setting(name: str) -> Command:
    return Command("set-option", f"(set-option :{name} true)")


def script_for_solver(text: str, models: bool) -> Script:
    """Line numbers are kept, so that the solver's messages fit the user's file."""
    preamble = setting("produce-models").text if models else ""
    queries: list[Query] = []
    parts, status, scoped = [preamble], "", False
    for command in commands(text):
        status = declared_status(command) or status
        scoped |= command.name in ("push", "pop", "check-sat-assuming", "reset-assertions")
        dropped = command.is_withheld or command.is_request
        parts += [command.before, "\n" * command.text.count("\n") if dropped else command.text]
        if command.name == "reset":
            parts.append(preamble)
        elif command.name in QUERIES:
            queries.append(Query("".join(parts) + "\n", status))
            parts, status = [], ""
    return Script(queries, scoped or len(queries) > 1)
