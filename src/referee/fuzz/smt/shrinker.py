"""Shrinks an SMT-LIB script, with one query or with a whole session.

A candidate costs a solver call only if it is smaller (`Draft.rank`) and has no flaw that the
script did not have. Steps that can remove much come first, and the costly ones run only when
those are stuck.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, TypeVar

from referee.fuzz.smt.outline import Edit, Outline
from referee.fuzz.smt.steps import removals, replacements
from referee.fuzz.smt.steps.draft import Draft
from referee.solvers.script import commands, declared_status
from referee.trials.shrinking import StillFails

_Item = TypeVar("_Item")
_REMOVALS: Final = (
    removals.commands,
    removals.unused_names,
    removals.resets,
    removals.scopes,
    removals.annotations,
    removals.cheap_inlinings,
    removals.arguments,
    removals.shared_terms,
)


def shrink(text: str, still_fails: StillFails) -> str:
    """The smallest script found that still fails; `text` itself if none does."""
    # A declared status would not stay true.
    kept = (command.text for command in commands(text) if declared_status(command) is None)
    draft = Draft(Outline.of("\n".join(kept)))
    if not still_fails(draft.outline.script()):
        return text
    return _Shrinker(draft, still_fails).run().outline.script()


class _Shrinker:
    def __init__(self, draft: Draft, still_fails: StillFails) -> None:
        self._draft = draft
        self._still_fails = still_fails
        self._may_leave_unused = False

    def run(self) -> Draft:
        self._attempt({})
        self._to_a_standstill()
        # A failure may need a declaration that nothing uses, as when a solver leaks names.
        self._may_leave_unused = True
        self._to_a_standstill()
        return self._draft

    def _to_a_standstill(self) -> None:
        before = None
        while self._draft is not before:
            before = self._draft
            for removal in _REMOVALS:
                self._in_chunks(removal)
            self._one_by_one(lambda draft: draft.terms, replacements.coarse)
            self._one_by_one(lambda draft: draft.bindings, replacements.names)
            if self._draft is before:
                self._one_by_one(lambda draft: draft.terms, replacements.fine)

    def _in_chunks(self, step: Callable[[Draft], Iterable[Edit]]) -> None:
        """All the edits at once, then half of them, and so on down to each."""
        edits = list(step(self._draft))
        size = len(edits)
        while size:
            start = 0
            while chunk := edits[start : start + size]:
                if self._attempt({node: new for edit in chunk for node, new in edit.items()}):
                    edits = list(step(self._draft))
                else:
                    start += size
            size = 0 if size == 1 else (min(size, len(edits)) + 1) // 2

    def _one_by_one(
        self,
        items: Callable[[Draft], Sequence[_Item]],
        step: Callable[[Draft, _Item], Iterator[Edit]],
    ) -> None:
        position = 0
        while position < len(items(self._draft)):
            if not any(map(self._attempt, step(self._draft, items(self._draft)[position]))):
                position += 1

    def _attempt(self, edit: Edit) -> bool:
        """The names that the edit leaves unused go with it, which saves a call for them."""
        current = self._draft
        edited = current.after(edit)
        if edited is None:
            return False
        if current.unused and edit:
            return self._adopt(edited)
        tidied = edited.tidied()
        if tidied is not None and self._adopt(tidied):
            return True
        return self._may_leave_unused and tidied is not edited and self._adopt(edited)

    def _adopt(self, candidate: Draft) -> bool:
        current = self._draft
        is_worth_a_call = candidate.rank < current.rank and candidate.flaws <= current.flaws
        if is_worth_a_call and self._still_fails(candidate.outline.script()):
            self._draft = candidate
        return self._draft is candidate
