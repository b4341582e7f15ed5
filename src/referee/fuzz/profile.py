"""A kind of generated problem, and how a seed and an index make one."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple


class Generated(NamedTuple):
    text: str
    witness: str | None = None
    """An answer that was planted in an SMT problem: `sat`, then a model."""


class Profile(NamedTuple):
    name: str
    description: str
    """What bounds the claim of a run, such as "2 to 4 variables, coefficients 1 to 9"."""
    build: Callable[[Random], Generated]
    """It draws on nothing but its argument, and so never iterates over a set of strings."""
    weight: int = 1
    """Its share of a run that names no profile."""

    def generate(self, seed: int, index: int) -> Generated:
        return self.build(random_for(self.name, seed, index))


def random_for(purpose: str, seed: int, index: int) -> Random:
    """A stream that is the same in every process, and unrelated to that of any other triple."""
    return Random(f"{purpose} {seed} {index}")
