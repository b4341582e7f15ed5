"""Finds the names of a problem as solvers and modelling tools respell them."""

import re
from typing import Final
from unicodedata import normalize

from referee.linear.numbers import looks_numeric, quoted

_UNDECODED: Final = re.compile(r"[\udc80-\udcff]")
# If one name does not suit the LP format, CPLEX appends its index to every name.
_INDEX: Final = re.compile(r"#[0-9]{1,12}$")
_PUNCTUATION: Final = re.compile(r"[\[\]() ,'/+-]")
# What the LP format does not allow in a name, for which Gurobi and OR-Tools write "_".
_UNFIT: Final = re.compile(r"[ +*/<>=:\\-]|^(?=[0-9.$])")
_GUROBI_DEFAULT: Final = re.compile(r"[BCISN][0-9]+\([0-9]+\)")
_NUMBERED: Final = re.compile(r"(?:x|[CXV]|col|var)_?[0-9]+|var\([0-9]+\)|ONE_VAR_CONSTANT")


class Names:
    """A respelling counts only if it fits one name. An accented letter may be one character or
    two, a space may be "_" or nothing, and subscripts may be punctuated in any way."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.respelled: tuple[str, str] | None = None
        """The first name that was found by its punctuation, and the name that it stands for."""
        self._places: dict[str, int] = {}
        self._indexed: dict[str, int] = {}
        self._outlines: dict[str, int] | None = None

    def find(self, name: str, likely: int = 0) -> int | None:
        if likely < len(self.names) and self.names[likely] == name:
            return likely
        if not self._places:
            self._index()
        index = self._places.get(name)
        if index is None:
            name = normalize("NFC", name)
            index = self._places.get(name)
        return self._as_written(name) if index is None else index

    def _index(self) -> None:
        self._places = {name: index for index, name in enumerate(self.names)}
        spellings: list[tuple[str, int]] = []
        for index, name in enumerate(self.names):
            if " " in name:
                spellings += [(name.replace(" ", filler), index) for filler in ("_", "")]
            if not name.isascii():
                spellings.append((normalize("NFC", name), index))
            if "#" in name and (suffix := _INDEX.search(name)):
                spellings += [(name[: suffix.start()], index)]
                self._indexed[suffix[0][1:]] = index
        self._places = _unique(spellings) | self._places

    def _as_written(self, name: str) -> int | None:
        """The name that a writer of problems may have made of this one."""
        index = None if looks_numeric(name) else self._places.get(_UNFIT.sub("_", name))
        if index is None and name.endswith(("]", ")")):
            if self._outlines is None:
                self._outlines = _unique([(_outline(own), k) for k, own in enumerate(self.names)])
            index = self._outlines.get(_outline(name))
        if index is not None and self.respelled is None:
            self.respelled = name, self.names[index]
        return index

    def by_index(self, index: str) -> int | None:
        """The name that CPLEX has given this index to."""
        if not self._places:
            self._index()
        return self._indexed.get(index)

    def why_unknown(self, name: str) -> str:
        """The likeliest reason why `name` is none of these, and what to do about it."""
        folded = name.casefold()
        for other in self.names:
            if other.casefold() == folded:
                return f"letter case counts, and it has {quoted(other)}"
        gurobi = "Gurobi replaces all names in .sol and .mps files if one has a space or an accent"
        if _GUROBI_DEFAULT.fullmatch(name):
            return f"{gurobi}; export the problem as .mps, or the answer as .json"
        if self._all_match(_GUROBI_DEFAULT):
            return f"{gurobi}; export the answer as .sol, or the problem as .lp"
        if _UNDECODED.search(name) or any(map(_UNDECODED.search, self.names)):
            return "save both files as UTF-8"
        if self._all_match(_NUMBERED) and not _NUMBERED.fullmatch(name):
            return (
                f"its names, such as {quoted(self.names[0])}, may be those of a writer; export "
                "it with yours (Pyomo: symbolic_solver_labels, linopy: explicit_coordinate_names, "
                "PuLP: rename=False, OR-Tools: obfuscate=False, SCIP: no spaces in names)"
            )
        return "is this the answer to another problem?"

    def _all_match(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.names) and all(map(pattern.fullmatch, self.names))


def _outline(name: str) -> str:
    """x[New York,1] as Pyomo's x(New_York_1) and PuLP's x_New_York_1_ also come out."""
    return _PUNCTUATION.sub("_", normalize("NFC", _INDEX.sub("", name)))


def _unique(spellings: list[tuple[str, int]]) -> dict[str, int]:
    places: dict[str, int] = {}
    shared = {name for name, index in spellings if places.setdefault(name, index) != index}
    return {name: index for name, index in places.items() if name not in shared}
