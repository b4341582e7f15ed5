"""The regular language that each class of strings must lie in, and the laws that show it."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from typing import Final, NamedTuple

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.automata import Automata, Lengths
from referee.provers.smt.theories.evaluation import compare
from referee.smt.syntax.sorts import INT, STRING
from referee.smt.theories import regex_expressions as expressions
from referee.smt.theories.regex import representatives
from referee.smt.theories.regex_expressions import ANY_CHARACTER, EVERYTHING, NOTHING, Regex

_DEEPEST: Final = 40
_LONGEST: Final = 2000
_MOST_DIGITS: Final = 30
_WITHOUT: Final = {
    "str.substr": "substr-without",
    "str.replace_all": "replace-all-without",
    "str.replace_re_all": "replace-matches-without",
}
# The languages of the laws of numerals, for the number N.
_ZEROS: Final = '(re.* (str.to_re "0"))'
_DIGIT: Final = '(re.range "0" "9")'
_COUNT: Final = "(str.len (str.from_int N))"
_EXACT: Final = f"(re.++ {_ZEROS} (str.to_re (str.from_int N)))"
_SHORT: Final = f"(re.++ {_ZEROS} (re.loop {_DIGIT} 1 {_COUNT}))"
_LONG: Final = (
    f'(re.++ {_ZEROS} (re.diff (re.loop {_DIGIT} {_COUNT} {_COUNT}) (re.++ (str.to_re "0") re.all))'
    f" (re.* {_DIGIT}))"
)


class Bound(NamedTuple):
    language: Regex
    prove: Callable[[], int]
    """Adds the laws that put the class in the language, and returns the language's node."""
    sources: tuple[Hashable, ...]


class Bounds:
    def __init__(
        self,
        encoding: Encoding,
        automata: Automata,
        assignment: Assignment,
        known: dict[int, int],
        exact: bool,
    ) -> None:
        self._automata = automata
        self._encoding = encoding
        self._assignment = assignment
        self._known = known
        self._exact = exact
        self._nodes = encoding.graph.nodes
        self.members = {root: each[0] for root, each in assignment.classes[STRING].items()}
        self._direct: dict[int, list[Bound]] = {root: [] for root in self.members}
        self._derived: dict[int, list[tuple[int, Callable[[int], Bound]]]] = {}
        self._dropped: set[Hashable] = set()
        self._found: dict[int, Bound] = {}
        self._depth = 0
        self.stated: set[Hashable] = set()
        """The sources that arithmetic knows nothing of."""
        for subject, source, language, laws in self._statements():
            self.stated.add(source)
            self._direct[assignment.root(subject)].append(self._by(source, language, laws))
        for root in self.members:
            self._direct[root][:0] = self._own(root)
        for number in assignment.named("str.++"):
            if len(self._nodes[number].args) == 2:
                self._derived.setdefault(assignment.root(number), []).append((number, self._joined))
        for number in assignment.named("str.substr"):
            root = assignment.root(self._nodes[number].args[0])
            self._derived.setdefault(root, []).append((number, self._around))
        for number in assignment.named(*_WITHOUT) if exact else ():
            self._derived.setdefault(assignment.root(number), []).append((number, self._without))

    def length(self, root: int) -> int:
        return int(self._assignment.number(self._encoding.apply("str.len", self.members[root])))

    def _by(self, source: Hashable, text: str, laws: list[tuple[str, tuple[int, ...]]]) -> Bound:
        node = self._encoding.term(text)

        def prove() -> int:
            for name, args in laws:
                self._encoding.law(name, *args)
            return node

        return Bound(self._encoding.statement.values.of(node).expression, prove, (source,))

    def _statements(self) -> Iterator[tuple[int, int, str, list[tuple[str, tuple[int, ...]]]]]:
        """Each string that an atom puts in a language, the atom, the language, and the laws."""
        assignment, term = self._assignment, self._encoding.term
        stated = []
        for number in assignment.named("str.in_re"):
            subject, language = self._nodes[number].args
            if ground := self._ground(language):
                stated.append((subject, number, f"#{ground}", list[tuple[str, tuple[int, ...]]]()))
        for number in assignment.named("str.prefixof", "str.suffixof"):
            end, subject = self._nodes[number].args
            if (word := self._ground(end)) and self._nodes[number].label.name == "str.prefixof":
                text = f"(re.++ (str.to_re #{word}) re.all)"
                stated.append((subject, number, text, [("in-prefixed", (word, subject))]))
            elif word:
                text = f"(re.++ re.all (str.to_re #{word}))"
                stated.append((subject, number, text, [("in-suffixed", (word, subject))]))
        for number in assignment.disequations:
            sides = self._nodes[number].args
            for subject, other in (sides, sides[::-1]) if self._is_string(sides[0]) else ():
                if (word := self._ground(other)) and self._nodes[word].label:
                    laws: list[tuple[str, tuple[int, ...]]] = [("in-word", (subject, word))]
                    stated.append((subject, number, f"(str.to_re #{word})", laws))
        for subject, number, text, laws in stated:
            if number in assignment.true:
                yield subject, number, text, laws
            else:
                complement = ("in-complement", (subject, term(text)))
                yield subject, number, f"(re.comp {text})", [*laws, complement]
        for number in assignment.named("str.indexof"):
            subject, pattern, *start = self._nodes[number].args
            from_start = start and assignment.number(start[0]) == 0
            if from_start and assignment.number(number) < 0 and (word := self._ground(pattern)):
                text = f"(re.comp (re.++ re.all (str.to_re #{word}) re.all))"
                yield subject, number, text, [("in-not-found", (subject, word))]

    def _is_string(self, number: int) -> bool:
        return self._nodes[number].sort is STRING

    def _ground(self, number: int) -> int:
        return self._known.get(self._assignment.root(number), 0)

    def _own(self, root: int) -> Iterator[Bound]:
        """From its literal, or from what arithmetic has assigned."""
        member, assignment = self.members[root], self._assignment
        if word := self._ground(root):
            yield self._by(word, f"(str.to_re #{word})", [("in-word", (word, word))])
        elif self._exact and (length := self.length(root)) <= _LONGEST:
            # The last sources are the first to be dropped, so the narrow ones come last.
            for number in assignment.named("str.to_int"):
                if assignment.root(self._nodes[number].args[0]) == root:
                    yield from self._numerals(member, number)
            if length:
                yield self._progression(root, length, 1)._replace(sources=(("least", root),))
            yield self._between(root, 0, length)
            for number in assignment.named("str.to_code") if length == 1 else ():
                if assignment.root(self._nodes[number].args[0]) == root:
                    yield from self._codes(member, number)

    def _numerals(self, member: int, number: int) -> Iterator[Bound]:
        """At most as many digits as the value has, at least as many, and those very digits."""
        value = int(self._assignment.number(number))
        if not 0 <= value < 10**_MOST_DIGITS:
            return
        least, most = 10 ** (len(str(value)) - 1), 10 ** len(str(value)) - 1
        for law, limit, text in (
            ("in-short-numerals", most, _SHORT),
            ("in-long-numerals", least, _LONG),
            ("in-numeral", value, _EXACT),
        ):
            if value or law != "in-long-numerals":
                laws: list[tuple[str, tuple[int, ...]]]
                laws = [(law, (member, self._encoding.constant(limit, INT)))]
                yield self._by((number, law), text.replace("N", str(limit)), laws)

    def _codes(self, member: int, number: int) -> Iterator[Bound]:
        """One bound on each side, as wide as the characters in the languages allow."""
        code = int(self._assignment.number(number))
        languages = tuple(bound.language for each in self._direct.values() for bound in each)
        starts = [*map(ord, representatives(languages)), expressions.MAX_CHARACTER + 1]
        if 0 <= code < starts[-1]:
            ends = max(s for s in starts if s <= code), min(s for s in starts if s > code) - 1
            for low, high in ((ends[0], starts[-1] - 1), (0, ends[1])):
                limits = [self._encoding.constant(each, INT) for each in (low, high)]
                text = f"(re.range (str.from_code {low}) (str.from_code {high}))"
                yield self._by((number, low, high), text, [("in-codes", (member, *limits))])

    def _between(self, root: int, low: int, high: int) -> Bound:
        limits = [self._encoding.constant(each, INT) for each in (low, high)]
        laws = [("in-lengths", (self.members[root], *limits))]
        return self._by(("length", root), f"(re.loop re.allchar {low} {high})", laws)

    def missing(self, root: int, lengths: Lengths) -> Bound:
        """A wide set of impossible lengths that holds the assigned one."""
        length, period = self.length(root), lengths.period
        if length >= lengths.start:
            length = lengths.start + (length - lengths.start) % period
        later = range(length, len(lengths.possible) + period)
        high = next((each - 1 for each in later if lengths.has(each)), None)
        step = period if high is not None and length >= lengths.start else 1
        low = length
        while low >= step and not lengths.has(low - step):
            low -= step
        if high is not None and length < lengths.start:
            return self._between(root, low, high)._replace(sources=())
        return self._progression(root, low, step)._replace(sources=())

    def _progression(self, root: int, low: int, step: int) -> Bound:
        numbers = [self._encoding.constant(each, INT) for each in (low, step)]
        text = f"(re.++ (re.loop re.allchar {low} {low}) (re.* (re.loop re.allchar {step} {step})))"
        laws = [("in-progression", (self.members[root], *numbers))]
        return self._by(None, text, laws)

    def drop(self, sources: set[Hashable]) -> None:
        self._dropped, self._found = sources, {}

    def of(self, root: int) -> Bound:
        if root not in self._found:
            bounds = [each for each in self._direct[root] if each.sources[0] not in self._dropped]
            # A class that depends on itself sees only its direct bounds there.
            self._found[root] = self.meet(root, bounds)
            if self._depth < _DEEPEST:
                self._depth += 1
                derived = self._derived.get(root, ())
                bounds += [derive(node) for node, derive in derived if node not in self._dropped]
                self._depth -= 1
                self._found[root] = self.meet(root, bounds)
        return self._found[root]

    def meet(self, root: int, bounds: list[Bound]) -> Bound:
        encoding, member = self._encoding, self.members[root]
        useful = list(
            {b.language: b for b in bounds[::-1] if b.language is not EVERYTHING}.values()
        )
        useful.reverse()

        def prove() -> int:
            if not useful:
                encoding.law("in-all", member)
                return encoding.term("re.all")
            language = useful[0].prove()
            for bound in useful[1:]:
                other = bound.prove()
                encoding.law("in-intersection", member, language, other)
                language = encoding.apply("re.inter", language, other)
            return language

        sources = dict.fromkeys(source for bound in useful for source in bound.sources)
        language = expressions.intersection([bound.language for bound in useful])
        return Bound(language, cache(prove), tuple(sources))

    def _joined(self, number: int) -> Bound:
        args = self._nodes[number].args
        first, second = (self.of(self._assignment.root(arg)) for arg in args)

        def prove() -> int:
            languages = first.prove(), second.prove()
            self._encoding.law("in-sequence", *args, *languages)
            return self._encoding.apply("re.++", *languages)

        language = expressions.sequence(first.language, second.language)
        if first.language is second.language is EVERYTHING:
            language = EVERYTHING
        return Bound(language, prove, (*first.sources, *second.sources, number))

    def _around(self, number: int) -> Bound:
        """What a substring says of the whole."""
        assignment, args = self._assignment, self._nodes[number].args
        part, start = self.of(assignment.root(number)), int(assignment.number(args[1]))
        # A start that varies is a source of its own, so that a proof can do without it.
        place = [("place", number)] * (self._encoding.graph.constant(args[1]) is None)
        fixed = not place or (self._exact and place[0] not in self._dropped)
        placed = fixed and self.length(assignment.root(number)) > 0 and 0 <= start <= _LONGEST
        before = expressions.loop(ANY_CHARACTER, start, start) if placed else EVERYTHING
        language = expressions.sequence(before, expressions.sequence(part.language, EVERYTHING))
        if part.language is EVERYTHING or (part.language.nullable and not placed):
            language = EVERYTHING
        prove = partial(self._prove_around, args, part, start if placed else None)
        return Bound(language, prove, (*part.sources, number, *(place if placed else ())))

    def _prove_around(self, args: tuple[int, ...], part: Bound, start: int | None) -> int:
        encoding, inner = self._encoding, part.prove()
        if start is None:
            encoding.law("in-somewhere", *args, inner)
            return encoding.term(f"(re.++ re.all #{inner} re.all)")
        encoding.law("in-place", *args, inner, encoding.constant(start, INT))
        return encoding.term(f"(re.++ (re.loop re.allchar {start} {start}) #{inner} re.all)")

    def _without(self, number: int) -> Bound:
        """The characters that the operands cannot bring into a part or a replacement."""
        encoding, (_, op, args, _) = self._encoding, self._nodes[number]
        operands, replaced = [args[0]], 0
        if op.name != "str.substr" and (pattern := self._ground(args[1])):
            operands.append(args[2])
            replaced = encoding.apply("str.to_re", pattern) if self._is_string(pattern) else pattern
            args = (args[0], pattern, args[2])
        bounds = [self.of(self._assignment.root(each)) for each in operands]
        removed = encoding.statement.values.of(replaced).expression if replaced else NOTHING
        absent = self._automata.absent([each.language for each in bounds], removed)
        if not absent or not (replaced or op.name == "str.substr"):
            return Bound(EVERYTHING, partial(encoding.term, "re.all"), ())
        ranges = [
            f"(re.range (str.from_code {low}) (str.from_code {high}))" for low, high in absent
        ]
        banned = encoding.term(f"(re.union re.none {' '.join(ranges)})")

        def avoiding(characters: int) -> int:
            return encoding.term(f"(re.* (re.diff re.allchar #{characters}))")

        def prove() -> int:
            kept = encoding.apply("re.diff", banned, replaced) if replaced else banned
            for operand, bound, characters in zip(operands, bounds, (kept, banned), strict=False):
                languages = bound.prove(), avoiding(characters)
                encoding.law("in-superset", operand, *languages)
                compare(encoding, encoding.apply("re.diff", *languages), encoding.term("re.none"))
            encoding.law(_WITHOUT[op.name], *args, banned)
            return avoiding(banned)

        language = encoding.statement.values.of(avoiding(banned)).expression
        return Bound(language, prove, (*[s for each in bounds for s in each.sources], number))
