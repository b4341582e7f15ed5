"""A script on its way down, and the one order in which a script is smaller than another."""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import islice
from typing import Final

from referee.fuzz.smt.outline import ROOT, Edit, Node, Outline
from referee.fuzz.smt.steps.reading import flaws, meanings
from referee.fuzz.smt.structure import Binding, Kind, Structure
from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Term

ASSOCIATIVE: Final = frozenset(
    {"and", "or", "xor", "=>", "+", "-", "*", "str.++", "re.++", "re.union", "re.inter"}
    | {"bvand", "bvor", "bvxor", "bvadd", "bvmul"}
)
_BINDERS: Final = ("let", "forall", "exists")
# An edit may add this many tokens, in the hope that more than these fall out of use.
_GROWTH: Final = 100


class Draft:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        structure = Structure(outline)
        self.terms = structure.terms
        self.bindings = structure.bindings
        self.referents = structure.referents
        self.commands = outline.members(ROOT)

    @cached_property
    def rank(self) -> tuple[int, int, int, list[str]]:
        """Fewer tokens, then literals before names, then shorter tokens. It can't fall for ever."""
        tokens = self.outline.tokens
        return len(tokens), len(self.referents), sum(map(len, tokens)), tokens

    @cached_property
    def flaws(self) -> Counter[str]:
        return flaws(self.outline)

    @cached_property
    def meanings(self) -> dict[Node, Term]:
        return meanings(self.outline, self.terms)

    def sort(self, term: Node) -> Sort | None:
        """None in an extension that the reader skips."""
        meaning = self.meanings.get(term)
        return None if meaning is None else meaning.sort

    @cached_property
    def parts(self) -> dict[Node, list[Node]]:
        """The terms right below each term."""
        parts: dict[Node, list[Node]] = {}
        above: list[Node] = []
        for term in self.terms:
            while above and self.outline.ends[above[-1]] <= term:
                above.pop()
            if above:
                parts[above[-1]].append(term)
            parts[term] = []
            above.append(term)
        return parts

    @cached_property
    def constants(self) -> dict[Sort | None, list[Binding]]:
        """The declared constants that are in use, by sort."""
        constants = defaultdict(list)
        for binding in self.bindings:
            if binding.kind is Kind.CONSTANT and self.is_declared(binding) and binding.uses:
                constants[self.sort(binding.uses[0])].append(binding)
        return constants

    def is_declared(self, binding: Binding) -> bool:
        return binding.site is not None and self.outline.head(binding.site).startswith("declare-")

    def names_in(self, term: Node) -> list[Binding]:
        nodes = range(term, self.outline.ends[term])
        return [self.referents[node] for node in nodes if node in self.referents]

    def command_of(self, node: Node) -> Node:
        return next(command for command in reversed(self.commands) if command <= node)

    @cached_property
    def unused(self) -> list[Node]:
        """The declarations and local names that nothing needs, last first."""
        ends = self.outline.ends
        uses: dict[Node, list[Node]] = defaultdict(list)
        for binding in self.bindings:
            is_member = binding.kind in (Kind.CONSTRUCTOR, Kind.SELECTOR)
            site = self.command_of(binding.name) if is_member else binding.site
            if site is not None:
                uses[site] += (use for use in binding.uses if use >= ends[site])
        gone = bytearray(len(ends))
        unused = []
        for site in sorted(uses, key=ends.__getitem__, reverse=True):
            if not gone[site] and all(gone[use] for use in uses[site]):
                gone[site : ends[site]] = b"\1" * self.outline.size(site)
                unused.append(site)
        return unused

    def after(self, edit: Edit) -> "Draft | None":
        """None if it grows too much, as inlining can, and exponentially."""
        most = len(self.outline.tokens) + _GROWTH
        tokens = list(islice(self.outline.edited(self._mended(edit)), most + 1))
        return Draft(Outline(tokens)) if len(tokens) <= most else None

    def tidied(self) -> "Draft | None":
        return self.after(dict.fromkeys(self.unused, ())) if self.unused else self

    def _mended(self, edit: Edit) -> Edit:
        """A binder that loses all its names, or an operator all but one argument, goes too."""
        outline, mended = self.outline, dict(edit)
        for parent in {outline.parents[node] for node, pieces in edit.items() if not pieces}:
            members = outline.members(parent)
            kept = [member for member in members if edit.get(member, True)]
            above = outline.parents[parent]
            if not kept and outline.head(above) in _BINDERS:
                body = outline.ends[parent]
                # Patterns belong to their quantifier.
                has_patterns = outline.head(body) == "!" and outline.head(above) != "let"
                mended.setdefault(above, [body + 2 if has_patterns else body])
            elif len(kept) <= 2 and outline.head(parent) in ASSOCIATIVE:
                last = kept[1] if kept[1:] else members[-1]
                if not kept[1:]:
                    del mended[last]
                mended.setdefault(parent, [last])
        return mended
