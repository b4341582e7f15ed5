"""The commands that are in force at each point of an incremental script, as text."""

from referee.solvers.child.framing import head, tokens
from referee.solvers.script import DECLARING, Command, parts


class Context:
    """A scope stack, which turns the current query into a script with no scopes."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self.logic = ""
        self.declarations_are_global = False
        self.depth = 0
        self.commands: list[Command] = []
        """The declarations, definitions and assertions in force, in their order."""
        # Each push: the depth before it, and how many commands there were.
        self._pushes: list[tuple[int, int]] = []

    def apply(self, command: Command) -> None:
        match command.name:
            case "set-logic":
                self.logic = logic_of(command)
            case "set-option" if head(command.text, 2) == "set-option :global-declarations":
                self.declarations_are_global = _argument(command, 2) == "true"
            case "push":
                self._pushes.append((self.depth, len(self.commands)))
                self.depth += levels(command)
            case "pop":
                self._pop_to(max(0, self.depth - levels(command)))
            case "reset-assertions":
                self._pop_to(0)
                self._forget_from(0)
            case "reset":
                self._reset()
            case name if name == "assert" or name.startswith(DECLARING):
                self.commands.append(command)

    def flattened(self, query: Command, logic: str = "") -> str:
        """A script with just this query. Its assumptions become assertions."""
        logic = logic or self.logic
        lines = [f"(set-logic {logic})"] if logic else []
        lines += [command.text for command in self.commands]
        lines += [f"(assert {term})" for term in assumptions(query)]
        return "\n".join([*lines, "(check-sat)\n"])

    def _pop_to(self, depth: int) -> None:
        kept = len(self.commands)
        while self._pushes and self.depth > depth:
            before, kept = self._pushes[-1]
            self.depth = max(depth, before)
            if before >= depth:
                self._pushes.pop()
        self._forget_from(kept)

    def _forget_from(self, position: int) -> None:
        self.commands[position:] = [
            command
            for command in self.commands[position:]
            if self.declarations_are_global and command.name != "assert"
        ]


def assumptions(query: Command) -> list[str]:
    members = parts(query.text)
    return parts(members[1]) if query.name == "check-sat-assuming" and members[1:] else []


def logic_of(command: Command) -> str:
    return _argument(command, 1) if command.name == "set-logic" else ""


def levels(command: Command) -> int:
    """How many scopes a `push` or `pop` stands for."""
    argument = _argument(command, 1)
    return int(argument) if argument.isdecimal() and len(argument) < 20 else 1


def _argument(command: Command, position: int) -> str:
    words = list(tokens(command.text))
    return words[position + 1] if position + 1 < len(words) else ""
