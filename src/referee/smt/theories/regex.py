"""Matching, searching and comparing regular languages by derivatives, with no backtracking.

The derivative of an expression by a character matches what may follow that character. It is kept
as a union of continuations (Antimirov, 1996), so its size is bounded even where the automaton's
is not.
"""

from collections.abc import Iterator
from typing import Final, assert_never

from referee.smt.evaluation.values import Context, Language
from referee.smt.syntax.numbers import integer_text
from referee.smt.theories.regex_expressions import (
    ANY_CHARACTER,
    EMPTY_WORD,
    EVERYTHING,
    MAX_CHARACTER,
    NOTHING,
    UNBOUNDED,
    Kind,
    Regex,
    alternatives,
    complement,
    intersection,
    loop,
    sequence,
    union,
    word,
)
from referee.smt.theories.strings_literals import quote
from referee.verdict import Reason, Undecided

_REMEMBERED_STEPS: Final = 100_000
_CLOCK_INTERVAL: Final = 4096
_PRINTED_PIECES: Final = 2000
_NAMES: Final = {NOTHING: "re.none", EVERYTHING: "re.all", ANY_CHARACTER: "re.allchar"}


class Automaton:
    """The deterministic automaton whose states are expressions, built as far as it is walked."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._steps: dict[tuple[Regex, str], Regex] = {}

    def matches(self, state: Regex, text: str) -> bool:
        if state.kind is Kind.WORD:
            return state.text[state.low :] == text
        for position, character in enumerate(text):
            if state is NOTHING or state is EVERYTHING:
                break
            state = self._step_at(state, character, position)
        return state.nullable

    def shortest_matches(self, regex: Regex, text: str) -> Iterator[tuple[int, int]]:
        """The spans of the leftmost, shortest, non-empty matches that do not overlap."""
        # A search that joins the path of one that failed fails too.
        visited: set[tuple[Regex, int]] = set()
        start = 0
        while start < len(text):
            state, end, found = regex, start, False
            while not found and end < len(text):
                state = self._step_at(state, text[end], end)
                end += 1
                if state is NOTHING or (state, end) in visited:
                    break
                visited.add((state, end))
                found = state.nullable
            if found:
                yield start, end
            if found or len(visited) > _REMEMBERED_STEPS + 4 * len(text):
                visited.clear()
            start = end if found else start + 1

    def _step_at(self, state: Regex, character: str, position: int) -> Regex:
        if position % _CLOCK_INTERVAL == 0:
            self._context.deadline.check()
        return self._steps.get((state, character)) or self.step(state, character)

    def step(self, state: Regex, character: str) -> Regex:
        steps = self._steps
        if len(steps) > _REMEMBERED_STEPS:
            steps.clear()
        pending = [state]
        while pending:
            self._context.deadline.check()
            regex = pending[-1]
            if (regex, character) in steps:
                pending.pop()
                continue
            fronts = self._fronts(regex)
            missing = [p for head, _ in fronts for p in head.parts if (p, character) not in steps]
            if missing:
                pending += missing
                continue
            steps[regex, character] = union(
                sequence(rest, tail)
                for head, tail in fronts
                for rest in alternatives(self._after(head, character))
            )
        return steps[state, character]

    def _fronts(self, regex: Regex) -> list[tuple[Regex, Regex]]:
        """Each part that can read the first character, with what must follow it.

        None of these parts is a sequence or a union.
        """
        fronts: list[tuple[Regex, Regex]] = []
        seen: set[tuple[Regex, Regex]] = set()
        pending = [(regex, EMPTY_WORD)]
        while pending:
            head, tail = pair = pending.pop()
            if pair in seen:
                continue
            seen.add(pair)
            if len(seen) % _CLOCK_INTERVAL == 0:
                _admit(len(seen), self._context)
            if head.kind is Kind.SEQUENCE:
                pending.append((head.parts[0], sequence(head.parts[1], tail)))
            elif head.kind is Kind.UNION:
                pending += [(part, tail) for part in head.parts]
            else:
                fronts.append(pair)
                if head.nullable and tail is not EMPTY_WORD:
                    pending.append((tail, EMPTY_WORD))
        return fronts

    def _after(self, head: Regex, character: str) -> Regex:
        """The derivative of a front, once those of its parts are known."""
        inner = [self._steps[part, character] for part in head.parts]
        match head.kind:
            case Kind.WORD:
                reads = head.text.startswith(character, head.low)
                return word(head.text, head.low + 1) if reads else NOTHING
            case Kind.RANGE:
                return EMPTY_WORD if head.low <= ord(character) <= head.high else NOTHING
            case Kind.LOOP:
                most = UNBOUNDED if head.high == UNBOUNDED else head.high - 1
                again = loop(head.parts[0], max(head.low - 1, 0), most)
                return union(sequence(rest, again) for rest in alternatives(inner[0]))
            case Kind.INTERSECTION:
                return intersection(inner)
            case Kind.COMPLEMENT:
                return complement(inner[0])
            case Kind.SEQUENCE | Kind.UNION:
                raise AssertionError(f"a {head.kind} is never a front")
            case unexpected:
                assert_never(unexpected)


def _admit(states: int, context: Context) -> None:
    context.deadline.check()
    if states > context.limits.max_steps:
        limit = context.limits.max_steps
        message = f"a regular expression needs more than {limit:,} steps; --max-steps raises this"
        raise Undecided(message, Reason.STEP_LIMIT)


def equivalent(left: Language, right: Language, context: Context) -> bool:
    """Whether no word leads to a pair of states of which only one accepts."""
    automaton = Automaton(context)
    start: tuple[Regex, Regex] = (left.expression, right.expression)
    alphabet = representatives(start)
    seen, queue = {start}, [start]
    for walked, (first, second) in enumerate(queue):
        if first.nullable != second.nullable:
            return False
        if first is second:
            continue
        _admit(walked * len(alphabet), context)
        for character in alphabet:
            pair = (automaton.step(first, character), automaton.step(second, character))
            if pair not in seen:
                seen.add(pair)
                queue.append(pair)
    return True


def representatives(roots: tuple[Regex, ...]) -> list[str]:
    """A character from each run of characters that the expressions cannot tell apart."""
    starts = {0}
    seen, pending = set(roots), list(roots)
    while pending:
        regex = pending.pop()
        if regex.kind is Kind.RANGE:
            starts.update((regex.low, regex.high + 1))
        starts.update(ord(character) + after for character in set(regex.text) for after in (0, 1))
        pending += [part for part in regex.parts if part not in seen]
        seen.update(regex.parts)
    return [chr(code) for code in sorted(starts) if code <= MAX_CHARACTER]


def language_text(language: Language) -> str:
    """SMT-LIB text, cut short with `...` where it is very long."""
    pieces: list[str] = []
    pending: list[Regex | str] = [language.expression]
    while pending and len(pieces) < _PRINTED_PIECES:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item in _NAMES:
            pieces.append(_NAMES[item])
        else:
            pieces.append("(" + _opening(item))
            pending.append(")")
            for part in reversed(item.parts):
                pending += [part, " "]
    return "".join(pieces) + ("..." if pending else "")


def _opening(regex: Regex) -> str:
    match regex.kind:
        case Kind.WORD:
            return f"str.to_re {quote(regex.text[regex.low :])}"
        case Kind.RANGE:
            return f"re.range {quote(chr(regex.low))} {quote(chr(regex.high))}"
        case Kind.SEQUENCE:
            return "re.++"
        case Kind.LOOP:
            if regex.high == UNBOUNDED and regex.low <= 1:
                return "re.+" if regex.low else "re.*"
            bounds = [integer_text(n) for n in (regex.low, regex.high) if n != UNBOUNDED]
            return f"(_ re.loop {' '.join(bounds)})"
        case Kind.UNION:
            return "re.union"
        case Kind.INTERSECTION:
            return "re.inter"
        case Kind.COMPLEMENT:
            return "re.comp"
        case unexpected:
            assert_never(unexpected)
