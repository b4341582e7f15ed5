"""Takes the output of `echo` out of an answer. z3 prints it bare, so it can pass for a reply."""

import re
from typing import Final

from referee.smt.syntax.errors import Malformed
from referee.smt.syntax.lexer import END, Tokens
from referee.smt.syntax.requests import QUERIES

_STATUS_LINE: Final = r"(?m)^(?:sat|unsat|unknown|timeout)\r?$"


def without_echoes(answer: str, script: str) -> str:
    """The same lines, with the echoes blank. An answer that lacks its echoes stays as it is."""
    echoes, query_count = _echoes(script)
    status_line = re.compile(_STATUS_LINE)
    pieces: list[str] = []
    copied = cursor = answered = 0
    for queries_before, text in echoes:
        status = status_line.search(answer, cursor)
        while status is not None and answered < queries_before:
            cursor, answered = status.end(), answered + 1
            status = status_line.search(answer, cursor)
        pattern = "|".join(map(re.escape, [text, text[1:-1].replace('""', '"')]))
        echo = re.compile(rf"(?m)^(?:{pattern})\r?$").search(answer, cursor)
        if echo is not None and (status is None or echo.start() <= status.start()):
            pieces += [answer[copied : echo.start()], "\n" * echo.group().count("\n")]
            copied = cursor = echo.end()
    cleared = "".join([*pieces, answer[copied:]])
    had_enough = len(status_line.findall(answer)) >= query_count
    return answer if had_enough and len(status_line.findall(cleared)) < query_count else cleared


def _echoes(script: str) -> tuple[list[tuple[int, str]], int]:
    """Each string that is echoed, with the number of queries before it; and the number of all."""
    tokens = Tokens(script)
    echoes: list[tuple[int, str]] = []
    queries = 0
    try:
        while tokens.peek() != END and tokens.take() == "(" and tokens.peek() != "exit":
            command = tokens.take()
            queries += command in QUERIES
            if command == "echo" and tokens.peek().startswith('"'):
                echoes.append((queries, tokens.take()))
            tokens.skip_list()
    except Malformed:
        # The script's reader reports it, with its line.
        pass
    return echoes, queries
