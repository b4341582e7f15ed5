"""Drops a user's names and remarks from a script."""

from typing import Final

from referee.fuzz.smt.outline import ROOT, Node, Outline
from referee.fuzz.smt.structure import Kind, Structure

_REMARKS: Final = ("set-info", "echo")
_FREE_TEXT: Final = (":qid", ":skolemid", ":lblpos", ":lblneg", ":id")


def anonymize(text: str, *answers: str) -> list[str]:
    """The script, then each of `answers` to it with the same new names. Literals stay."""
    outline = Outline.of(text)
    structure = Structure(outline)
    new_names: dict[str, str] = {}

    def renamed(atom: Node, stem: str) -> str:
        return new_names.setdefault(outline.name(atom), f"{stem}{len(new_names) + 1}")

    edit: dict[Node, list[str]] = {}
    for binding in structure.bindings:
        name = renamed(binding.name, "S" if binding.kind is Kind.SORT else "a")
        for atom in [binding.name, *binding.uses]:
            is_tester = outline.name(atom) != outline.name(binding.name)
            edit[atom] = [f"is-{name}" if is_tester else name]
    for node, token in enumerate(outline.tokens):
        if token in _FREE_TEXT and outline.tokens[node + 1] != ")":
            edit[node + 1] = [renamed(node + 1, "a")]
    for index, command in enumerate(commands := outline.members(ROOT)):
        if outline.head(command) in _REMARKS:
            edit[command] = []
        elif outline.head(command) == "exit":
            edit.update({later: [] for later in commands[index + 1 :]})
    return [outline.after(edit).script(), *(_answer(answer, new_names) for answer in answers)]


def _answer(text: str, new_names: dict[str, str]) -> str:
    outline = Outline.of(text)
    names = ((node, outline.name(node)) for node in range(len(outline.tokens)))
    return outline.after({n: [new_names[name]] for n, name in names if name in new_names}).script()
