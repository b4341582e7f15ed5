"""Array values: exact entries over a base. A store shares nearly all of the array it changes."""

from collections.abc import Callable
from typing import Any, Final

from referee.smt.evaluation.values import Inexact, is_exact

_BRANCH_BITS: Final = 3
_BRANCHES: Final = 8
_HASH_BITS: Final = 60


class Entries:
    """An immutable map, as a trie on the bits of the hash with small dictionaries as leaves."""

    def __init__(self, leaf: dict[Any, Any], children: "list[Entries]") -> None:
        self.leaf = leaf
        self.children = children

    def get(self, key: object) -> Any:
        node, code = self, hash(key)
        while node.children:
            node = node.children[code % _BRANCHES]
            code >>= _BRANCH_BITS
        return node.leaf.get(key)

    def updated(self, key: object, value: object, shift: int = 0) -> "Entries":
        if self.children:
            children = self.children.copy()
            branch = (hash(key) >> shift) % _BRANCHES
            children[branch] = children[branch].updated(key, value, shift + _BRANCH_BITS)
            return Entries(self.leaf, children)
        leaf = self.leaf.copy()
        leaf[key] = value
        if len(leaf) <= _BRANCHES or shift >= _HASH_BITS:
            return Entries(leaf, _NO_CHILDREN)
        children = [Entries({}, _NO_CHILDREN) for _ in range(_BRANCHES)]
        for old_key, old_value in leaf.items():
            children[(hash(old_key) >> shift) % _BRANCHES].leaf[old_key] = old_value
        return Entries({}, children)

    def keys_apart_from(self, other: "Entries") -> list[Any]:
        """The keys of both maps, without those in the parts that they share."""
        keys: list[Any] = []
        pending = [(self, other)]
        while pending:
            left, right = pending.pop()
            if left is right:
                continue
            keys.extend(left.leaf)
            keys.extend(right.leaf)
            if left.children or right.children:
                for branch in range(_BRANCHES):
                    pending.append((left.child(branch), right.child(branch)))
        return keys

    def child(self, branch: int) -> "Entries":
        return self.children[branch] if self.children else NO_ENTRIES


_NO_CHILDREN: Final[list[Entries]] = []
NO_ENTRIES: Final = Entries({}, _NO_CHILDREN)


class Array(Inexact):
    """`base` gives the elements that `entries` lacks: one of the classes below, or an `Open`."""

    def __init__(self, base: object, entries: Entries) -> None:
        self.base = base
        self.entries = entries

    def stored(self, index: Any, element: Any) -> "Array":
        if is_exact(index):
            return Array(self.base, self.entries.updated(index, element))
        return Array(Stored(self, index, element), NO_ENTRIES)


class Constant:
    def __init__(self, element: Any) -> None:
        self.element = element


class Computed:
    """A `lambda`."""

    def __init__(self, element_at: Callable[[Any], Any]) -> None:
        self.element_at = element_at


class Stored:
    """A store at an index that is not exact, and so cannot be a key."""

    def __init__(self, under: Array, index: Any, element: Any) -> None:
        self.under = under
        self.index = index
        self.element = element


def as_array(value: object) -> Array:
    return value if isinstance(value, Array) else Array(value, NO_ENTRIES)
