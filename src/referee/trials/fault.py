"""A fault that is planted on purpose, to show that the checks would notice it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from referee.solvers.dialogue import Tamper
from referee.solvers.output import Output
from referee.source import Source

if TYPE_CHECKING:
    from referee.provers.enumeration import BoxRule

Ask = Callable[[Source], Output]


class Fault(NamedTuple):
    """It has one of `ask`, `box_rule` and `tamper`, and is pickled with its trial."""

    name: str
    description: str
    profile: str
    """Where `referee selftest` looks for it, with `builtin` as the sound solver."""
    ask: Callable[[Ask, Source], Output] | None = None
    """The faulty output, given a sound solver. It depends on the problem alone, so it shrinks."""
    box_rule: "BoxRule | None" = None
    """A fault of the enumeration, for which a sound solver must not be blamed."""
    tamper: Tamper | None = None
    """A fault of a solver's state, which shows only in a session."""
    builtin_only: bool = False
    """Whether it is planted inside our own search."""
