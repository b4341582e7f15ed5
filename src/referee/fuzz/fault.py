"""A fault that is planted on purpose, to show that the checks would notice it."""

from collections.abc import Callable
from typing import NamedTuple

from referee.solvers.answer import Answer
from referee.source import Source

Ask = Callable[[Source], Answer]


class Fault(NamedTuple):
    name: str
    description: str
    ask: Callable[[Ask, Source], Answer]
    """The faulty answer, given a sound solver. It depends on the problem alone, so it shrinks."""
    profile: str
    """Where `referee selftest` looks for it, with `builtin` as the sound solver."""
