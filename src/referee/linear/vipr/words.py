"""A certificate as a stream of words, numbers and constraints. Only one line is held."""

import re
from typing import Final

from gmpy2 import mpq

from referee.linear.numbers import looks_numeric, parse_number, why_no_number
from referee.linear.problem import ONE, ZERO, Terms
from referee.linear.vipr.rules import EQUAL, GREATER, LESS, Constraint, InvalidCertificate
from referee.source import Source

_SENSES: Final = {"G": GREATER, "E": EQUAL, "L": LESS}
_FRACTION: Final = re.compile(r"-?[0-9]+(?:/[1-9][0-9]*)?")
_REMEMBERED_NUMBERS: Final = 50_000
_LONGEST_INDEX: Final = 18


class Words:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.line = 0
        self._lines = source.lines()
        self._words: list[str] = []
        self._next = 0
        self._numbers: dict[str, mpq] = {"1": ONE}

    def _advance(self) -> bool:
        """Move to the next line that has a word."""
        for line in self._lines:
            self.line += 1
            self._words = line.split()
            self._next = 0
            if self._words:
                return True
        return False

    def peek(self) -> str:
        """The next word, after any comments; empty at the end of the file."""
        while self._next == len(self._words) or self._words[self._next].startswith("%"):
            self._next = len(self._words)
            if not self._advance():
                return ""
        return self._words[self._next]

    def word(self) -> str:
        place = self._next
        if place < len(self._words):
            word = self._words[place]
            if word[0] != "%":
                self._next = place + 1
                return word
        word = self.peek()
        if not word:
            raise InvalidCertificate("the file ends too early")
        self._next += 1
        return word

    def name(self, of_solution: bool = False) -> str:
        """A word that starts like a comment is a name if its line goes on as an entry does."""
        while self._next < len(self._words) or self._advance():
            word = self._words[self._next]
            self._next += 1
            if word[0] != "%" or _is_entry(self._words[self._next :], of_solution):
                return word
            self._next = len(self._words)
        raise InvalidCertificate("the file ends too early")

    def take(self, count: int) -> list[str]:
        """The next `count` words as they are: a name may start like a comment."""
        end = self._next + count
        if end <= len(self._words):
            self._next = end
            return self._words[end - count : end]
        taken: list[str] = []
        while count > len(self._words) - self._next:
            count -= len(self._words) - self._next
            taken += self._words[self._next :]
            if not self._advance():
                raise InvalidCertificate("the file ends too early")
        taken += self._words[self._next : self._next + count]
        self._next += count
        return taken

    def expect(self, wanted: str) -> None:
        word = self.word()
        if word != wanted:
            raise InvalidCertificate(f"expected {wanted}, not {word[:40]}")

    def skip_remark(self, remark: str) -> None:
        """Pass over `remark`, if that is the next word on this line."""
        if self._next < len(self._words) and self._words[self._next] == remark:
            self._next += 1

    def count(self) -> int:
        return index_of(self.word())

    def number(self, word: str) -> mpq:
        value = self._numbers.get(word)
        if value is None:
            value = mpq(word) if _FRACTION.fullmatch(word) else self._decimal(word)
            if len(self._numbers) == _REMEMBERED_NUMBERS:
                self._numbers = {"1": ONE}
            self._numbers[word] = value
        return value

    def _decimal(self, word: str) -> mpq:
        max_exponent = self.source.limits.max_exponent
        value = parse_number(word, max_exponent)
        if value is not None:
            return value
        if looks_numeric(word):
            raise self.source.error(self.line, why_no_number(word, max_exponent))
        raise InvalidCertificate(why_no_number(word, max_exponent))

    def numbers(self, words: list[str]) -> list[mpq]:
        known = self._numbers
        return [known[word] if word in known else self.number(word) for word in words]

    def terms(self, columns: int, count: int) -> Terms:
        words = self.take(2 * count)
        indices, values = indices_of(words[::2]), self.numbers(words[1::2])
        if count and max(indices) >= columns:
            raise InvalidCertificate(f"there is no variable {max(indices)}")
        terms = dict(zip(indices, values, strict=True))
        if len(terms) != count:
            raise InvalidCertificate("a variable is listed twice")
        return terms if all(values) else {j: value for j, value in terms.items() if value}

    def point(self, columns: int) -> list[mpq]:
        point = [ZERO] * columns
        for column, coordinate in self.terms(columns, self.count()).items():
            point[column] = coordinate
        return point

    def constraint(self, columns: int, objective: Terms) -> Constraint:
        """What follows a constraint's name."""
        letter = self.word()
        if letter not in _SENSES:
            raise InvalidCertificate(f"expected E, L or G, not {letter[:40]}")
        rhs = self.number(self.word())
        count = self.word()
        terms = objective if count == "OBJ" else self.terms(columns, index_of(count))
        return Constraint(terms, _SENSES[letter], rhs)


def _is_entry(words: list[str], of_solution: bool) -> bool:
    if of_solution:
        return bool(words) and words[0] == str(len(words) // 2) and all(map(looks_numeric, words))
    return len(words) > 1 and words[0] in _SENSES and looks_numeric(words[1])


def indices_of(words: list[str]) -> list[int]:
    if "".join(words).isdecimal() and max(map(len, words)) <= _LONGEST_INDEX:
        return list(map(int, words))
    return [index_of(word) for word in words]


def index_of(word: str) -> int:
    if len(word) > _LONGEST_INDEX or not word.isdecimal():
        raise InvalidCertificate(f"expected an index or a count, not {word[:40]}")
    return int(word)
