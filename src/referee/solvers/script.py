"""An SMT-LIB script as a solver gets it: one turn for each query."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple, Self

from referee.solvers.child.framing import Framer, head, items, tokens
from referee.source import Source

QUERIES: Final = ("check-sat", "check-sat-assuming", "check-sat-using")
STATUSES: Final = ("sat", "unsat", "unknown")
DECLARING: Final = ("declare-", "define-")
# The requests that we pass on and judge: the answer after which each is due, and its option.
_REQUESTS: Final = {
    "get-value": ("sat", "produce-models"),
    "get-assignment": ("sat", "produce-assignments"),
    "get-objectives": ("sat", "produce-models"),
    "get-unsat-core": ("unsat", "produce-unsat-cores"),
    "get-unsat-assumptions": ("unsat", "produce-unsat-assumptions"),
}
# What these print could pass for any response, and they change nothing.
_PRINTING: Final = ("echo", "eval", "simplify", "display", "apply", "labels", "help")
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
        return self.name.startswith("get-") or self.name in _PRINTING

    @property
    def is_sent_in_place(self) -> bool:
        return not self.is_request and not self.is_withheld


GET_MODEL: Final = Command("get-model", "(get-model)")
EXIT: Final = Command("exit", "(exit)")


class Turn(NamedTuple):
    commands: list[Command]
    """All that follows the previous query, up to and including this one."""
    requests: list[Command]
    """Those that the script makes of this query's answer."""

    @property
    def declared_status(self) -> str:
        return next(filter(None, map(declared_status, reversed(self.commands))), "")


class SplitScript(NamedTuple):
    turns: list[Turn]
    rest: list[Command]
    """What follows the last query."""
    evidence: bool
    """Whether the solver is asked for models, values and cores, or only for its answers."""
    omitted: int = 0
    """How many queries a prefix leaves out."""

    @classmethod
    def of(cls, problem: Source, evidence: bool = True) -> Self:
        turns: list[Turn] = []
        rest: list[Command] = []
        is_current = False
        for command in commands(problem.read()):
            rest.append(command)
            if command.name in QUERIES:
                turns.append(Turn(rest, []))
                rest, is_current = [], True
            elif command.name in _REQUESTS and is_current:
                turns[-1].requests.append(command)
            elif not command.is_request and not command.name.startswith("set-"):
                is_current = False
        if not turns:
            raise problem.error(None, "it has no check-sat, so there is nothing to answer")
        return cls(turns, rest, evidence)

    def prefix(self, queries: int | None) -> Self:
        if queries is None or queries >= len(self.turns):
            return self
        sent, omitted = self.turns[:queries], len(self.turns) - queries
        return self._replace(turns=sent, rest=sent[-1].requests, omitted=omitted)

    def commands(self) -> list[Command]:
        return [*(command for turn in self.turns for command in turn.commands), *self.rest]

    @property
    def is_incremental(self) -> bool:
        scoping = ("push", "pop", "check-sat-assuming", "reset-assertions")
        return len(self.turns) > 1 or any(each.name in scoping for each in self.turns[0].commands)

    def settings(self) -> list[Command]:
        """The options that our requests need. They are due again after each `reset`."""
        needed = [_REQUESTS[each.name][1] for turn in self.turns for each in turn.requests]
        return [*map(setting, dict.fromkeys(["produce-models", *needed]))] if self.evidence else []

    def requests(self, turn: Turn, status: str) -> list[Command]:
        due = [each for each in turn.requests if _REQUESTS[each.name][0] == status]
        if not self.evidence:
            return []
        return [GET_MODEL, *due] if status == "sat" else due

    def declared_names(self) -> set[str]:
        names: set[str] = set()
        for command in self.commands():
            marks = [":named", command.name] if command.name.startswith(DECLARING) else [":named"]
            if command.name.startswith("declare-datatype"):
                marks.append("(")
            names.update(b.strip("|") for a, b in pairwise(tokens(command.text)) if a in marks)
        return names


def commands(text: str) -> Iterator[Command]:
    """The commands up to `exit`. An unfinished one comes last, for a reader to complain of."""
    framer = Framer()
    for before, item in framer.feed(text + "\n"):
        command = Command(head(item), item, before)
        if command.name == EXIT.name:
            return
        yield command
    before, unfinished = framer.rest()
    if unfinished:
        yield Command("", unfinished, before)


def text_of(script: Sequence[Command]) -> str:
    return "".join(command.before + command.text for command in script) + "\n"


def parts(item: str) -> list[str]:
    """The members of a list, as text."""
    return items(item[1:-1])


def declared_status(command: Command) -> str | None:
    if command.name == "set-info" and head(command.text, 2) == "set-info :status":
        return head(command.text, 3).rpartition(" ")[2]
    return None


def setting(name: str) -> Command:
    return Command("set-option", f"(set-option :{name} true)")
