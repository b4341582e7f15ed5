"""A script as flat tokens, so that depth costs no recursion, and edits of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, Self

from referee.smt.syntax.lexer import joined, symbol_for
from referee.solvers.child import framing
from referee.verdict import UsageError

Node = int
"""An atom or a list, by the position of its first token."""
Edit = Mapping[Node, Sequence[str | Node]]
"""What takes the place of some nodes: tokens, and other nodes, to which the edit applies too."""

ROOT: Final = 0
"""The list of the commands."""


class Outline:
    def __init__(self, tokens: list[str]) -> None:
        """`tokens` include the parentheses of `ROOT`."""
        self.tokens = tokens
        self.ends = list(range(1, len(tokens) + 1))
        self.parents = [ROOT] * len(tokens)
        current = ROOT
        for position in range(1, len(tokens)):
            if self.ends[ROOT] > 1:
                raise UsageError("the script closes a parenthesis that it never opened")
            if tokens[position] == ")":
                self.ends[current] = position + 1
                current = self.parents[current]
            else:
                self.parents[position] = current
                current = position if tokens[position] == "(" else current
        if self.ends[ROOT] == 1:
            raise UsageError("the script leaves a parenthesis open")

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(["(", *framing.tokens(text), ")"])

    def is_list(self, node: Node) -> bool:
        return self.tokens[node] == "("

    def members(self, node: Node) -> list[Node]:
        members = []
        member = node + 1
        while member < self.ends[node] - 1:
            members.append(member)
            member = self.ends[member]
        return members

    def head(self, node: Node) -> str:
        """The first token in a list; nothing for an atom."""
        return self.tokens[node + 1] if self.is_list(node) else ""

    def name(self, atom: Node) -> str:
        """The same string however the symbol is quoted."""
        token = self.tokens[atom]
        return symbol_for(token[1:-1] if token[0] == "|" else token)

    def size(self, node: Node) -> int:
        return self.ends[node] - node

    def span(self, node: Node) -> list[str]:
        return self.tokens[node : self.ends[node]]

    def text(self, node: Node) -> str:
        return joined(self.span(node))

    def script(self) -> str:
        """A command on each line."""
        return "".join(self.text(command) + "\n" for command in self.members(ROOT))

    def edited(self, edit: Edit) -> Iterator[str]:
        pending: list[str | Node] = [ROOT]
        while pending:
            piece = pending.pop()
            if isinstance(piece, str):
                yield piece
            elif piece in edit:
                pending += reversed(edit[piece])
            else:
                yield self.tokens[piece]
                if self.is_list(piece):
                    pending += [")", *reversed(self.members(piece))]

    def after(self, edit: Edit) -> "Outline":
        return Outline(list(self.edited(edit)))
