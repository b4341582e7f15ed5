"""Mutations of a real session. Each keeps it well-formed, and may change its answers."""

from collections.abc import Callable
from random import Random
from typing import Final

from referee.solvers.child.framing import tokens
from referee.solvers.context import levels
from referee.solvers.script import QUERIES, Command, commands, parts

_CHECK: Final = "(check-sat)"
_MOST_CHANGES: Final = 6


def _term(assertion: Command) -> str:
    return "".join(parts(assertion.text)[1:])


_OF_AN_ASSERTION: Final[tuple[Callable[[Command], list[str]], ...]] = (
    lambda it: [],
    lambda it: [it.text, _CHECK],
    lambda it: [it.text, _CHECK, it.text],
    lambda it: ["(push 1)", it.text, _CHECK, "(pop 1)", it.text],
    lambda it: ["(push 1)", f"(assert (not {_term(it)}))", _CHECK, "(pop 1)", it.text],
    lambda it: [it.text, "(push 1)", f"(assert (not {_term(it)}))", _CHECK, "(pop 1)"],
)
_OF_A_QUERY: Final[tuple[Callable[[Command], list[str]], ...]] = (
    lambda it: [it.text, it.text],
    lambda it: ["(push 1)", it.text, "(pop 1)", it.text],
    lambda it: ["(push 2)", "(assert false)", _CHECK, "(pop 1)", it.text, "(pop 1)", it.text],
)


def mutate(text: str, rng: Random) -> str:
    """The script's `:status` is dropped, since it may no longer hold."""
    script = [command for command in commands(text) if not command.is_withheld]
    texts = [[command.text] for command in script]
    places = [place for place, command in enumerate(script) if _is_mutable(command)]
    for place in rng.sample(places, min(len(places), rng.randint(1, _MOST_CHANGES))):
        command = script[place]
        if command.name in QUERIES:
            texts[place] = rng.choice(_OF_A_QUERY)(command)
        elif command.name != "assert":
            texts[place] = [f"({command.name} 1)"] * levels(command)
        elif place and _is_plain_assertion(script[place - 1]) and rng.random() < 0.3:
            texts[place - 1], texts[place] = texts[place], texts[place - 1]
        else:
            texts[place] = rng.choice(_OF_AN_ASSERTION)(command)
    return "".join(f"{line}\n" for lines in texts for line in lines)


def _is_mutable(command: Command) -> bool:
    if command.name in ("push", "pop"):
        return 1 < levels(command) < 100
    return _is_plain_assertion(command) or (
        command.name in QUERIES and ":named" not in tokens(command.text)
    )


def _is_plain_assertion(command: Command) -> bool:
    """One with `:named` also declares, and so cannot be moved, dropped or repeated."""
    return command.name == "assert" and ":named" not in tokens(command.text)
