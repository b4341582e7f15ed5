"""Replays a certificate against a query, a line at a time."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.smt.refutation.rules import CLAUSE_RULES, NODE_RULES
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step, fingerprint
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.numbers import parse_integer
from referee.smt.syntax.scopes import Query
from referee.source import Source

MAGIC: Final = "referee-smt-certificate"
VERSION: Final = "2"


class Header(NamedTuple):
    version: str
    query: int
    fingerprint: str


class Refutation(NamedTuple):
    """What an accepted certificate used."""

    core: list[int]
    """Positions in the query's assertions, which alone are unsatisfiable."""
    steps: dict[str, int]
    """How many of each kind."""


def _lines(certificate: Source) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(certificate.lines(), 1):
        text = line.strip()
        if text and text[0] != ";":
            yield number, text


def is_certificate(source: Source) -> bool:
    return next(_lines(source), (1, ""))[1].startswith(MAGIC)


def read_header(certificate: Source) -> Header:
    number, line = next(_lines(certificate), (1, ""))
    words = line.split()
    if words[:2] not in ([MAGIC, "1"], [MAGIC, VERSION]):
        raise certificate.error(number, f"this release reads only {MAGIC} 1 and {VERSION}")
    if len(words) != 5 or words[2] != "query" or not words[3].isdecimal() or len(words[3]) > 18:
        raise certificate.error(number, f"expected {MAGIC} {VERSION} query NUMBER FINGERPRINT")
    return Header(words[1], int(words[3]), words[4])


def check_certificate(query: Query, certificate: Source) -> Refutation:
    """Raises `InvalidCertificate` unless it proves that the query is unsatisfiable."""
    header = read_header(certificate)
    if header.fingerprint != fingerprint(query):
        raise InvalidCertificate("the certificate is about another problem")
    statement = Statement(query, certificate.limits, certificate.deadline)
    if header.version == "1":
        for position in range(1, len(query.assertions) + 1):
            statement.assertion(position)
    steps: Counter[str] = Counter()
    lines = _lines(certificate)
    next(lines)
    for number, line in lines:
        certificate.deadline.check()
        try:
            steps[_apply(statement, line)] += 1
        except (InvalidCertificate, Malformed, Unsupported) as error:
            raise InvalidCertificate(f"line {number} ({brief(line, 40)}): {error}") from None
    if all(statement.clauses.values()):
        raise InvalidCertificate("the certificate ends without the empty clause")
    return Refutation(sorted(statement.core), dict(steps))


def _integers(words: list[str]) -> list[int]:
    try:
        return list(map(int, words))
    except ValueError:
        # Python's own conversion also refuses numbers that are merely long.
        if not all(word.isascii() and word.removeprefix("-").isdigit() for word in words):
            raise InvalidCertificate("expected only integers") from None
        return [parse_integer(word) for word in words]


def _apply(statement: Statement, line: str) -> str:
    """Check one step, keep its clause if it has one, and return the name of its rule."""
    head, _, text = ("instance", "", line) if line[0] == "(" else line.partition(" : ")
    name, *words = head.split()
    numbers = _integers(words)
    if name in NODE_RULES:
        rule, step = NODE_RULES[name], Step(numbers[:1], numbers[1:], text)
    elif name in CLAUSE_RULES:
        if 0 not in numbers[1:]:
            raise InvalidCertificate("expected a number, literals, 0 and a witness")
        if numbers[0] != len(statement.clauses) + 1:
            raise InvalidCertificate(f"the next clause has the number {len(statement.clauses) + 1}")
        end = numbers.index(0, 1)
        rule, step = CLAUSE_RULES[name], Step(numbers[1:end], numbers[end + 1 :], text)
    else:
        raise InvalidCertificate("there is no such rule")
    literals = rule(statement, step)
    if literals != step.literals:
        raise InvalidCertificate(f"the rule gives {brief(str(literals))}")
    if name in CLAUSE_RULES:
        statement.clauses[numbers[0]] = frozenset(literals)
    return name
