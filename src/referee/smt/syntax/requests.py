"""What a script asks of a query besides its status: replies to print, and terms to optimise."""

from typing import Final

from referee.smt.syntax.errors import Malformed
from referee.smt.syntax.lexer import END, Tokens
from referee.smt.syntax.terms import Term

QUERIES: Final = ("check-sat", "check-sat-assuming", "check-sat-using")
OBJECTIVES: Final = ("assert-soft", "maximize", "minimize")
_PRINTERS: Final = frozenset(
    {"echo", "eval", "simplify", "display", "apply", "labels", "help"}
    | {"find-synth", "find-synth-next"}
)


def is_request(command: str) -> bool:
    """Whether the command only prints, and so cannot change which models a query has."""
    return command.startswith("get-") or command in _PRINTERS


class Request:
    """A command that prints. `terms` has the tokens of each term of a `get-value`."""

    def __init__(self, command: str, terms: list[list[str]]) -> None:
        self.command = command
        self.terms = terms


class Objective:
    """A term to maximise or minimise. A group of `assert-soft` minimises its lost weight."""

    def __init__(self, name: str, term: Term, maximize: bool, is_soft: bool) -> None:
        self.name = name
        self.term = term
        self.maximize = maximize
        self.is_soft = is_soft


class Optimization:
    """The objectives of one query, in order."""

    def __init__(self, objectives: list[Objective], priority: str, repeats: int) -> None:
        self.objectives = objectives
        self.priority = priority
        """How they combine: "lex", "pareto" or "box"."""
        self.repeats = repeats
        """How many earlier queries had objectives, since there last were none."""


def requests_ahead(tokens: Tokens) -> list[Request]:
    """Those between the cursor and the next query. The cursor stays where it is."""
    start = tokens.position()
    requests: list[Request] = []
    try:
        while tokens.peek() != END and tokens.take() == "(":
            command = tokens.take()
            if command in QUERIES or command == "exit":
                break
            terms: list[list[str]] = []
            if command == "get-value" and tokens.peek() == "(":
                tokens.take()
                while not tokens.closes():
                    terms.append(tokens.expression())
            tokens.skip_list()
            if is_request(command):
                requests.append(Request(command, terms))
    except Malformed:
        # The script's reader reports it, with its line, when it gets that far.
        pass
    tokens.seek(start)
    return requests
