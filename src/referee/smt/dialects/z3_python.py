"""A model as z3's Python prints it: `[y = 3, f = [1 -> 2, else -> 0]]`.

A value there has a meaning only with its sort: `200` may be a bit-vector. So the text first
becomes a model of entries `(z3-python NAME "VALUE")`, whose values are read with their symbols.
"""

import re
from typing import Final

from referee.smt.dialects.values import ValueReader
from referee.smt.dialects.yices import table, with_parameters
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import brief, symbol_for
from referee.smt.syntax.sorts import ARRAY, BOOL, INT, REAL, STRING, UNINTERPRETED, Sort
from referee.smt.syntax.terms import FALSE, TRUE, Function, Term, literal
from referee.smt.theories.arrays import STORE, constant_array
from referee.smt.theories.datatypes import constructors_of, field_sorts

_ADVICE: Final = "print model.sexpr() instead"
_STATUSES: Final = re.compile(r"(?:\s*+(?:sat|unsat|unknown)\b)*+\s*+")
_OPENING: Final = re.compile(r"\[(?:\]|[^\n]* =\s)")
_NAME: Final = re.compile(r"(\s*+)([^\n|]+?) =\s")
# z3 prints a string with no escapes, so one that holds a quote or a backslash is ambiguous.
_WORD: Final = re.compile(r'"[^"\\\n]*+"|[()\[\],]|[^\s()\[\],]++')
_BY_ZERO: Final = {"div0": INT, "mod0": INT, "/0": REAL}
_MOST_DEPTH: Final = 100


def as_smtlib(text: str) -> str:
    """`text` with the same lines, and unchanged unless it holds such models."""
    position = _after_statuses(text, 0)
    if not _OPENING.match(text, position):
        return text
    pieces = [text[:position]]
    while text.startswith("[", position):
        end = _add_model(text, position + 1, pieces)
        position = _after_statuses(text, end)
        pieces.append(text[end:position])
    return "".join(pieces) + text[position:]


def _after_statuses(text: str, position: int) -> int:
    statuses = _STATUSES.match(text, position)
    return position if statuses is None else statuses.end()


def _add_model(text: str, position: int, pieces: list[str]) -> int:
    pieces.append("(model ")
    closed = text.startswith("]", position)
    while not closed:
        name = _NAME.match(text, position)
        end = None if name is None else _end_of_value(text, name.end())
        if name is None or end is None:
            raise Malformed(f"this model from z3's Python is cut short, or unclear: {_ADVICE}")
        value = text[name.end() - 1 : end].replace('"', '""')
        pieces.append(f'{name[1]}(z3-python |{name[2]}| "{value}")')
        closed = text[end] == "]"
        position = end if closed else end + 1
    pieces.append(")")
    return position + 1


def _end_of_value(text: str, start: int) -> int | None:
    depth = 0
    for word in _WORD.finditer(text, start):
        if depth == 0 and word[0] in (",", "]"):
            return word.start()
        if word[0].startswith('"') and not re.fullmatch(r'"[^"\\]*"', word[0]):
            return None
        depth += (word[0] in ("(", "[")) - (word[0] in (")", "]"))
    return None


def header(name: str, symbol: Function | None) -> Function | None:
    if symbol is not None:
        return with_parameters(name, symbol.domain, symbol.result)
    sort = _BY_ZERO.get(name)
    return None if sort is None else with_parameters(name, [sort, sort], sort)


def python_body(reader: ValueReader, function: Function) -> Term:
    words = _Words(reader, reader.tokens.take()[1:-1].replace('""', '"').strip())
    term = words.table(function) if function.domain else words.value(function.result)
    words.expect("")
    return term


class _Words:
    def __init__(self, reader: ValueReader, text: str) -> None:
        self._reader = reader
        self._unread = Unsupported(f"{brief(text)} from z3's Python ({_ADVICE})")
        self._words: list[str] = ["", *reversed(_WORD.findall(text))]

    def _take(self) -> str:
        if len(self._words) == 1:
            raise self._unread
        return self._words.pop()

    def _skip(self, word: str) -> bool:
        found = self._words[-1] == word
        if found:
            self._words.pop()
        return found

    def expect(self, word: str) -> None:
        if not self._skip(word):
            raise self._unread

    def table(self, function: Function) -> Term:
        rows: list[tuple[list[Term], Term]] = []
        self.expect("[")
        while not self._skip("else"):
            domain = function.domain
            keys = self._arguments(domain, 0) if len(domain) > 1 else [self.value(domain[0])]
            self.expect("->")
            rows.append((keys, self.value(function.result)))
            self.expect(",")
        self.expect("->")
        default = self.value(function.result)
        self.expect("]")
        return table(function, rows, default)

    def _arguments(self, sorts: list[Sort], depth: int) -> list[Term]:
        args: list[Term] = []
        for sort in sorts:
            self.expect("," if args else "(")
            args.append(self.value(sort, depth + 1))
        self.expect(")")
        return args

    def value(self, sort: Sort, depth: int = 0) -> Term:
        word = self._take()
        if depth > _MOST_DEPTH:
            raise self._unread
        if sort.symbol is ARRAY:
            return self._array(word, sort, depth)
        for constructor in constructors_of(sort):
            if constructor.name == symbol_for(word):
                fields = field_sorts(constructor, sort)
                return constructor.make_as(self._arguments(fields, depth) if fields else [], sort)
        return self._scalar(word, sort)

    def _array(self, word: str, sort: Sort, depth: int) -> Term:
        if word == "Store":
            return STORE.make(self._arguments([sort, *sort.args], depth))
        if word != "K":
            raise self._unread
        self.expect("(")
        # The sort of the index comes first, as `Int` or `BitVec(8)`.
        while self._take() != ",":
            pass
        element = self.value(sort.args[1], depth + 1)
        self.expect(")")
        return constant_array(sort, [element])

    def _scalar(self, word: str, sort: Sort) -> Term:
        reader = self._reader
        if sort is BOOL and word in ("True", "False"):
            return TRUE if word == "True" else FALSE
        if sort.symbol.kind == UNINTERPRETED and "!val!" in word:
            return reader.abstract_value(symbol_for(word), sort)
        if sort is STRING and word.startswith('"'):
            return literal(reader.string(word), STRING)
        number = reader.literal(word) if re.fullmatch(r"-?[0-9]+(/[0-9]+)?", word) else None
        if number is not None:
            fits = isinstance(number.value, int) and 0 <= number.value < 1 << sort.width
            if sort is REAL or (sort is INT and number.sort is INT) or (sort.width and fits):
                return literal(number.value, sort)
        raise self._unread
