"""A clause with the rule and the witness that justify it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gmpy2 import lcm


class Step(NamedTuple):
    rule: str
    clause: list[int]
    witness: Sequence[Any]
    number: int = 0
    """Its number in the certificate, if it made nodes and so is already written."""

    def line(self, number: int) -> str:
        witness = self.witness
        if self.rule == "farkas":
            scale = lcm(*[multiplier.denominator for multiplier in witness])
            witness = [multiplier * scale for multiplier in witness]
        return " ".join(map(str, [self.rule, number, *self.clause, 0, *witness]))
