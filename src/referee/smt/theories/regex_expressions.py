"""Regular expressions, made once each, so that equal ones are the same object.

Unions and intersections are sets. That is what makes the derivatives of an expression finitely
many (Brzozowski, 1964).
"""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import count
from typing import Any, Final
from weakref import WeakValueDictionary

MAX_CHARACTER: Final = 0x2FFFF


class Kind(Enum):
    WORD = auto()
    """`text` from the offset `low` on."""
    RANGE = auto()
    """One character, with a code from `low` to `high`."""
    SEQUENCE = auto()
    """Two parts, one after the other."""
    LOOP = auto()
    """One part, from `low` to `high` times, or with no end where `high` is negative."""
    UNION = auto()
    INTERSECTION = auto()
    COMPLEMENT = auto()


class Regex:
    __slots__ = ("__weakref__", "high", "kind", "low", "nullable", "parts", "serial", "text")

    def __init__(
        self, kind: Kind, nullable: bool, parts: "tuple[Regex, ...]", low: int, high: int, text: str
    ) -> None:
        self.kind = kind
        self.nullable = nullable
        """Whether it matches the empty word."""
        self.parts = parts
        self.low = low
        self.high = high
        self.text = text
        self.serial = next(_SERIALS)


_SERIALS: Final = count()
_MADE: Final[WeakValueDictionary[tuple[Any, ...], Regex]] = WeakValueDictionary()


def _make(
    kind: Kind,
    nullable: bool,
    parts: tuple[Regex, ...] = (),
    low: int = 0,
    high: int = 0,
    text: str = "",
) -> Regex:
    # A key that held the parts would free a deep expression by recursion.
    key = (kind, low, high, text, *[part.serial for part in parts])
    regex = _MADE.get(key)
    if regex is None:
        regex = _MADE[key] = Regex(kind, nullable, parts, low, high, text)
    return regex


NOTHING: Final = _make(Kind.UNION, False)
EMPTY_WORD: Final = _make(Kind.WORD, True)
ANY_CHARACTER: Final = _make(Kind.RANGE, False, (), 0, MAX_CHARACTER)
UNBOUNDED: Final = -1
EVERYTHING: Final = _make(Kind.LOOP, True, (ANY_CHARACTER,), 0, UNBOUNDED)
# Nested unions are merged only up to this size, or building a deep one would take quadratic time.
_MERGED_PARTS: Final = 64


def word(text: str, offset: int = 0) -> Regex:
    return EMPTY_WORD if offset == len(text) else _make(Kind.WORD, False, (), offset, 0, text)


def character_range(first: str, last: str) -> Regex:
    if len(first) != 1 or len(last) != 1 or first > last:
        return NOTHING
    return _make(Kind.RANGE, False, (), ord(first), ord(last))


def sequence(first: Regex, second: Regex) -> Regex:
    if first is NOTHING or second is EMPTY_WORD:
        return first
    if second is NOTHING or first is EMPTY_WORD:
        return second
    return _make(Kind.SEQUENCE, first.nullable and second.nullable, (first, second))


def loop(body: Regex, least: int, most: int) -> Regex:
    if most != UNBOUNDED and least > most:
        return NOTHING
    if most == 0 or body is EMPTY_WORD:
        return EMPTY_WORD
    if body is NOTHING:
        return NOTHING if least else EMPTY_WORD
    is_star = body.kind is Kind.LOOP and body.low == 0 and body.high == UNBOUNDED
    if is_star or least == most == 1:
        return body
    least = 0 if body.nullable else least
    return _make(Kind.LOOP, least == 0, (body,), least, most)


def complement(regex: Regex) -> Regex:
    if regex.kind is Kind.COMPLEMENT:
        return regex.parts[0]
    if regex is NOTHING or regex is EVERYTHING:
        return EVERYTHING if regex is NOTHING else NOTHING
    return _make(Kind.COMPLEMENT, not regex.nullable, (regex,))


def alternatives(regex: Regex) -> tuple[Regex, ...]:
    return regex.parts if regex.kind is Kind.UNION else (regex,)


def union(parts: Iterable[Regex]) -> Regex:
    return _combine(Kind.UNION, parts, NOTHING, EVERYTHING)


def intersection(parts: Iterable[Regex]) -> Regex:
    return _combine(Kind.INTERSECTION, parts, EVERYTHING, NOTHING)


def _combine(kind: Kind, parts: Iterable[Regex], neutral: Regex, absorbing: Regex) -> Regex:
    members: set[Regex] = set()
    for part in parts:
        merges = part.kind is kind and len(part.parts) <= _MERGED_PARTS
        members.update(part.parts if merges else (part,))
    members.discard(neutral)
    if absorbing in members:
        return absorbing
    if len(members) <= 1:
        return members.pop() if members else neutral
    nullable = (any if kind is Kind.UNION else all)(member.nullable for member in members)
    return _make(kind, nullable, tuple(sorted(members, key=lambda member: member.serial)))
