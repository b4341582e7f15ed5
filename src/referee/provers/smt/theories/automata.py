"""Whether a regular language is empty, and which lengths and characters its words have."""

from typing import Final, NamedTuple

from referee.smt.evaluation.values import Context
from referee.smt.theories.regex import Automaton, representatives
from referee.smt.theories.regex_expressions import EVERYTHING, MAX_CHARACTER, NOTHING, Regex

_MOST_STEPS: Final = 60_000
_MOST_STATES: Final = 200
_MOST_LAYERS: Final = 2000


class Lengths(NamedTuple):
    """Whether each length is possible. The entries from `start` on repeat for ever."""

    possible: list[bool]
    start: int

    @property
    def period(self) -> int:
        return len(self.possible) - self.start

    def has(self, length: int) -> bool:
        wrapped = self.start + (length - self.start) % self.period
        return self.possible[length if length < self.start else wrapped]


class Automata:
    def __init__(self, context: Context) -> None:
        self._automaton = Automaton(context)
        self._successors: dict[Regex, tuple[Regex, ...]] = {}
        self._empty: dict[Regex, bool] = {}
        self._lengths: dict[Regex, Lengths | None] = {}
        self._states: dict[Regex, list[Regex]] = {}
        self._steps = 0

    def _after(self, state: Regex, alphabet: list[str]) -> tuple[Regex, ...]:
        """Any alphabet that is fine enough for a state gives the same successors."""
        if state not in self._successors:
            self._steps += len(alphabet)
            found = dict.fromkeys(self._automaton.step(state, letter) for letter in alphabet)
            self._successors[state] = tuple(each for each in found if each is not NOTHING)
        return self._successors[state]

    def is_empty(self, language: Regex) -> bool:
        """False also where finding out would take too long."""
        if language not in self._empty:
            self._empty[language] = self._has_no_word(language)
        return self._empty[language]

    def _has_no_word(self, language: Regex) -> bool:
        alphabet, budget = representatives((language,)), self._steps + _MOST_STEPS
        seen, pending = {language}, [language]
        while pending:
            state = pending.pop()
            if state.nullable or self._steps > budget:
                return False
            pending += [each for each in self._after(state, alphabet) if each not in seen]
            seen.update(self._successors[state])
        return True

    def lengths(self, language: Regex) -> Lengths | None:
        if language not in self._lengths:
            self._lengths[language] = self._layers(language)
        return self._lengths[language]

    def _layers(self, language: Regex) -> Lengths | None:
        alphabet, budget = representatives((language,)), self._steps + _MOST_STEPS // 2
        layers: dict[frozenset[Regex], int] = {}
        layer = frozenset([language])
        while layer not in layers:
            if self._steps > budget or len(layers) > _MOST_LAYERS:
                return None
            layers[layer] = len(layers)
            layer = frozenset(each for state in layer for each in self._after(state, alphabet))
        return Lengths([any(state.nullable for state in each) for each in layers], layers[layer])

    def absent(self, languages: list[Regex], removed: Regex) -> list[tuple[int, int]]:
        """Runs of codes that are in no word, once `removed` is taken out of the first language."""
        starts, step = representatives((*languages, removed)), self._automaton.step
        ends = [*[ord(letter) - 1 for letter in starts[1:]], MAX_CHARACTER]
        return [
            (ord(letter), end)
            for letter, end in zip(starts, ends, strict=True)
            if all(
                step(state, letter) is NOTHING
                for language in languages[step(removed, letter).nullable :]
                for state in self._reachable(language)
            )
        ]

    def _reachable(self, language: Regex) -> list[Regex]:
        """Where they are too many, one that takes every letter."""
        if language not in self._states:
            alphabet, states = representatives((language,)), [language]
            for state in states:
                states += [each for each in self._after(state, alphabet) if each not in states]
                if len(states) > _MOST_STATES:
                    states = [EVERYTHING]
                    break
            self._states[language] = states
        return self._states[language]
