"""A fault that is planted on purpose, to show that the checks would notice it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from referee.solvers.answer import Answer
from referee.source import Source

if TYPE_CHECKING:
    from referee.provers.enumeration import BoxRule

Ask = Callable[[Source], Answer]


class Fault(NamedTuple):
    name: str
    description: str
    ask: Callable[[Ask, Source], Answer]
    """The faulty answer, given a sound solver. It depends on the problem alone, so it shrinks."""
    profile: str
    """Where `referee selftest` looks for it, with `builtin` as the sound solver."""
    builtin_only: bool = False
    """Whether it is planted inside our own search."""


class OracleFault(NamedTuple):
    """A fault of the enumeration, for which a sound solver must not be blamed."""

    name: str
    description: str
    box_rule: "BoxRule"
    profile: str
