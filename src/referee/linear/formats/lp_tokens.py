"""The tokens of the CPLEX LP format. Headings count only at the start of a line."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import Final

from gmpy2 import mpq

from referee.linear.conventions import Corner
from referee.linear.formats.builder import Builder, is_infinity
from referee.linear.formats.headings import LP_HEADING
from referee.linear.numbers import quoted


class Kind(Enum):
    HEADING = "a section's heading"
    NAME = "a name"
    NUMBER = "a number"
    RELATION = "<=, >= or ="
    SYMBOL = "a symbol"
    END = "the end of the file"


class Token:
    __slots__ = ("kind", "line", "text")

    def __init__(self, kind: Kind, text: str, line: int) -> None:
        self.kind = kind
        self.text = text
        self.line = line


# A name may carry subscripts, as Gurobi's x[1,a-b] does.
_SUBSCRIPT: Final = r"\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
_TOKEN: Final = re.compile(
    rf"""(?P<NUMBER>[0-9]++/[0-9]++|(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)
    | (?P<SYMBOL><?->|[-+*^:\[\]/]) | (?P<RELATION><=?|>=?|=[<>=]?)
    | (?P<NAME>(?:[^-+*^:\[\]<>=]|{_SUBSCRIPT})++)""",
    re.VERBOSE,
)
_LABEL: Final = re.compile(rf"(?:[^:\[<>=]|{_SUBSCRIPT})++(?=:)")
_CONTINUES_A_STATEMENT: Final = re.compile(r"\s*+(?:[<>=]|:\s*+\S|free\s*+$)", re.IGNORECASE)
_PULP_TITLE: Final = re.compile(r"\\\* \S++ \*\\")
_LISTS: Final = ("general", "gen", "binary", "bin", "semi")
# Word processors put these in place of -, <= and >=, and they would pass for parts of a name.
_TYPESET: Final = re.compile(r"(?<!\w)[\u2013\u2014]|[\u2212\u2264\u2265]")
MIRRORED: Final = {"<=": ">=", ">=": "<=", "=": "="}
_KINDS: Final = {kind.name: kind for kind in Kind}
_RELATIONS: Final = {"<": "<=", "=<": "<=", ">": ">=", "=>": ">=", "==": "="}


class Tokens:
    """A stream with lookahead. It keeps the builder's line at the token that was last taken."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._blocks = builder.source.blocks()
        self._block = ""
        self._offset = 0
        """Where the next line starts in the block."""
        self._line = 0
        self._ahead: list[Token] = []
        self._place = 0
        self._taken = Token(Kind.END, "", 0)
        self._last_heading = ""

    def peek(self, distance: int = 0) -> Token:
        while self._place + distance >= len(self._ahead):
            self._read_line()
        return self._ahead[self._place + distance]

    def take(self) -> Token:
        token = self._taken = self.peek()
        self._place += 1
        self.builder.line = token.line
        if self._place % 4096 == 0:
            self.builder.source.deadline.check()
        return token

    def skip(self, symbol: str) -> bool:
        """Take the symbol if it is next."""
        found = self.peek().text == symbol
        if found:
            self.take()
        return found

    def expect(self, kind: Kind, symbol: str = "") -> str:
        before, token = self._taken, self.take()
        if token.kind is Kind.END:
            raise self.builder.error("the file ends without End: it is truncated")
        if token.kind is not kind or (symbol and token.text != symbol):
            found = token.kind.value if token.kind is Kind.HEADING else quoted(token.text)
            if token.kind is before.kind is Kind.NAME and token.line == before.line:
                found += f" after {quoted(before.text)}: a sign is missing, or a name has a space"
            raise self.builder.error(f"expected {symbol or kind.value}, but found {found}")
        return token.text

    def negative(self) -> bool:
        """Take any signs, and tell whether they make a minus."""
        negative = False
        while self.peek().text in ("+", "-"):
            negative ^= self.take().text == "-"
        return negative

    def limit(self) -> mpq | float:
        sign = "-" if self.negative() else ""
        text = self.take().text if self.at_limit() else self.expect(Kind.NUMBER)
        return self.builder.limit(sign + text)

    def at_section_end(self) -> bool:
        kind = self.peek().kind
        return kind is Kind.HEADING or kind is Kind.END

    def at_label(self, distance: int = 0) -> bool:
        return self.peek(distance).kind is Kind.NAME and self.peek(distance + 1).text == ":"

    def at_limit(self, distance: int = 0) -> bool:
        """Whether a number or an infinity stands there."""
        token = self.peek(distance)
        return token.kind is Kind.NUMBER or (token.kind is Kind.NAME and is_infinity(token.text))

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """If the next token starts a line: take whole lines for as long as they match."""
        builder, block, line = self.builder, self._block, self.peek().line
        ahead = self._ahead[self._place :]
        if self._taken.line == line or builder.positions is not None or block is not self._block:
            return
        if any(token.kind is Kind.HEADING or token.kind is Kind.END for token in ahead):
            return
        offset = self._offset
        for _ in range(self._line + 1 - line):
            if offset == 0:
                return
            offset = block.rfind("\n", 0, offset - 1) + 1
        while (match := pattern.match(block, offset)) is not None:
            self._ahead, self._place, builder.line = [], 0, line
            yield match
            line += block.count("\n", offset, match.end())
            self._offset = offset = match.end()
            self._line = line - 1

    def _read_line(self) -> None:
        del self._ahead[: self._place]
        self._place = 0
        if self._offset >= len(self._block):
            self._block, self._offset = next(self._blocks, ""), 0
            if not self._block:
                self._ahead.append(Token(Kind.END, "", self._line))
                return
        end = self._block.find("\n", self._offset)
        line = self._block[self._offset : end if end >= 0 else len(self._block)]
        self._offset += len(line) + 1
        self._line += 1
        if self._line == 1 and _PULP_TITLE.fullmatch(line):
            self.builder.meet(Corner.PULP_FILE)
        for word in self._after_heading(self._without_comments(line)).split():
            self._split(word)

    def _without_comments(self, line: str) -> str:
        """A backslash comments out the rest of the line, or up to a *\\ on it after \\*."""
        kept = []
        start = 0
        while (opening := line.find("\\", start)) >= 0:
            kept.append(line[start:opening])
            closing = line.find("*\\", opening + 2) if line.startswith("*", opening + 1) else -1
            start = len(line) if closing < 0 else closing + 2
        return " ".join([*kept, line[start:]])

    def _after_heading(self, line: str) -> str:
        match = LP_HEADING.match(line)
        if match is None:
            return line
        word, rest, heading = match[0].strip(), line[match.end() :], str(match.lastgroup)
        is_column = word in self.builder.places and line[0].isspace()
        is_objective = heading in ("minimize", "maximize")
        is_label = rest.strip() == ":" and heading != "rows" and not is_objective
        if is_column or is_label or _CONTINUES_A_STATEMENT.match(rest):
            return line
        if is_objective and self._last_heading:
            return line
        if heading == "unsupported":
            raise self.builder.source.error(
                self._line, f"the section {quoted(word)} cannot be read"
            )
        if word in self.builder.places and self._last_heading in _LISTS and heading != "end":
            cause = f"{quoted(word)} may be a heading or a column: indent it, or rename the column"
            raise self.builder.source.error(self._line, cause)
        self._last_heading = heading
        self._ahead.append(Token(Kind.HEADING, heading, self._line))
        return rest.lstrip().removeprefix(":")

    def _split(self, word: str) -> None:
        if word in ("+", "-"):
            self._ahead.append(Token(Kind.SYMBOL, word, self._line))
            return
        if word.isidentifier():
            self._ahead.append(Token(Kind.NAME, word, self._line))
            return
        if not word.isascii() and (sign := _TYPESET.search(word)):
            cause = f"{quoted(sign[0])} is a typeset sign: write -, <= or >="
            raise self.builder.source.error(self._line, cause)
        # Writers put labels such as 10 or FLAV*1 before a colon, where they can mean nothing else.
        label = _LABEL.match(word) if ":" in word else None
        if label is not None:
            self._ahead.append(Token(Kind.NAME, label[0], self._line))
        for match in _TOKEN.finditer(word, 0 if label is None else label.end()):
            text = _RELATIONS.get(match[0], match[0])
            self._ahead.append(Token(_KINDS[str(match.lastgroup)], text, self._line))
