"""Strings: each operator reduces to lengths, parts and languages, which are then checked."""

from itertools import permutations
from typing import Final

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.cells import Cells
from referee.provers.smt.theories.evaluation import grounds
from referee.provers.smt.theories.regular import Regular
from referee.provers.smt.theories.theory import Theory, name_of
from referee.smt.refutation.graph import Kind, Node
from referee.smt.syntax.sorts import STRING

_REDUCTIONS: Final = {
    ("str.++", 2): ("concat-length",),
    ("str.substr", 3): ("substr-length", "whole"),
    ("str.at", 2): ("at",),
    ("str.prefixof", 2): ("prefix",),
    ("str.suffixof", 2): ("suffix",),
    ("str.contains", 2): ("contains",),
    ("str.indexof", 2): ("index-from-start",),
    ("str.indexof", 3): ("index-found",),
    ("str.replace", 3): ("replace",),
    ("str.replace_all", 3): ("replace-all-length",),
    ("str.replace_re", 3): ("replace-no-match", "replace-match"),
    ("str.replace_re_all", 3): ("replace-no-match",),
    ("str.to_code", 1): ("to-code",),
    ("str.from_code", 1): ("from-code",),
    ("str.<=", 2): ("at-most",),
    ("str.<", 2): ("order-total",),
    ("str.is_digit", 1): ("is-digit",),
    ("str.to_int", 1): ("to-int",),
    ("str.from_int", 1): ("from-int",),
}
_MEMBERSHIPS: Final = {
    ("str.to_re", 1): "in-word",
    ("re.comp", 1): "in-complement",
    ("re.inter", 2): "in-intersection",
    ("re.union", 2): "in-union",
    ("re.diff", 2): "in-difference",
    ("re.opt", 1): "in-option",
    ("re.+", 1): "in-plus",
    ("re.*", 1): "in-star",
    ("re.++", 2): "split-sequence",
}
_UNROLLED: Final = {"str.to_int": "last-digit", "str.replace_all": "replace-all"}
_MOST_UNROLLINGS: Final = 60
_ROUNDS_BEFORE_COUNTING: Final = 12
_MOST_COUNTED: Final = 8


class Strings(Theory):
    subject = "strings"

    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding)
        self._regular = Regular(encoding)
        self._unrolled: set[int] = set()
        self._rounds = 0

    def introduce(self, number: int, node: Node, name: str) -> None:
        encoding = self.encoding
        if node.sort is STRING:
            encoding.watch(number, encoding.apply("str.len", number))
            if node.kind is not Kind.VALUE:
                encoding.law("length", number, about=number)
        if node.kind is Kind.EQUAL and self.graph.sort(node.args[0]) is STRING:
            # The congruence closure then tells the simplex that equal strings are equally long.
            encoding.equal(*[encoding.apply("str.len", side) for side in node.args])
        if name == "str.to_code" and name_of(self.nodes[node.args[0]]) == "str.from_code":
            # The law of each makes a term of the other, and that of the inner one says it all.
            return
        if name and encoding.statement.values.of(number) is None:
            for law in _REDUCTIONS.get((name, len(node.args)), ()):
                encoding.law(law, *node.args, about=number)
            if name == "str.++" and len(node.args) == 2:
                encoding.law("empty-part", *node.args)

    def refine(self, assignment: Assignment) -> None:
        if STRING not in assignment.classes:
            return
        encoding, known = self.encoding, grounds(self.encoding, assignment)
        size = encoding.size
        self._open_languages(assignment, known)
        self._regular.refute(assignment, known, exact=False)
        if encoding.size == size:
            self._rounds += 1
            cells = Cells(encoding, assignment, known)
            if cells.is_usable:
                cells.refute()
            if self._rounds > _ROUNDS_BEFORE_COUNTING and encoding.size > size:
                self._count_characters(assignment)
        self._order(assignment)

    def persist(self, assignment: Assignment) -> None:
        if STRING not in assignment.classes:
            return
        encoding, known = self.encoding, grounds(self.encoding, assignment)
        size = encoding.size
        for number in assignment.named("str.<"):
            if number in assignment.true and len(self.nodes[number].args) == 2:
                encoding.law("order-first-difference", *self.nodes[number].args, about=number)
        if (cells := Cells(encoding, assignment, known)).is_usable:
            cells.share()
        if encoding.size == size:
            self._regular.refute(assignment, known, exact=True)
        for name, law in _UNROLLED.items() if encoding.size == size else ():
            for number in assignment.named(name):
                args = self.nodes[number].args
                if len(self._unrolled) < _MOST_UNROLLINGS and assignment.root(args[0]) not in known:
                    self._unrolled.add(number)
                    encoding.law(law, *args, about=number)

    def _open_languages(self, assignment: Assignment, known: dict[int, int]) -> None:
        """Take apart the regular expressions that are not ground."""
        for number in assignment.named("str.in_re"):
            subject, language = self.nodes[number].args
            root = assignment.root(language)
            for member in () if root in known else assignment.classes[self.graph.sort(root)][root]:
                node = self.nodes[member]
                if law := _MEMBERSHIPS.get((name_of(node), len(node.args))):
                    self.encoding.law(law, subject, *node.args, about=number)

    def _order(self, assignment: Assignment) -> None:
        true = [self.nodes[n].args for n in assignment.named("str.<") if n in assignment.true]
        for first, second in permutations([pair for pair in true if len(pair) == 2][:20], 2):
            if assignment.root(first[1]) == assignment.root(second[0]):
                self.encoding.law("order-transitive", *first, second[1])
                self.encoding.law("order-total", first[0], second[1])

    def _count_characters(self, assignment: Assignment) -> None:
        """Equations such as x a = b x fail at every length, but in a different place at each."""
        encoding = self.encoding
        literals = [self.nodes[n] for n in assignment.relevant if self.graph.sort(n) is STRING]
        texts = [node.label for node in literals if node.kind is Kind.VALUE]
        characters, empty = sorted(set("".join(texts))), encoding.constant("", STRING)
        if self._rounds % _ROUNDS_BEFORE_COUNTING != 1 or len(characters) > _MOST_COUNTED:
            return
        for character in characters:
            removed = encoding.constant(character, STRING)
            for members in assignment.classes[STRING].values():
                counts = []
                for number in members:
                    node = self.nodes[number]
                    if name_of(node) == "str.++" and len(node.args) == 2:
                        encoding.law("count", *node.args, removed)
                    rest = encoding.apply("str.replace_all", number, removed, empty)
                    counts.append(encoding.apply("str.len", rest))
                    encoding.law("length", rest)
                    encoding.law("replace-all-length", number, removed, empty)
                for count in counts[1:]:
                    encoding.equal(counts[0], count)
