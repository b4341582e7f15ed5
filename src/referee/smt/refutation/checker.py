"""Replays a certificate against a query, a line at a time."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.smt.refutation import rules
from referee.smt.refutation.rules import InvalidCertificate
from referee.smt.refutation.statement import Statement, fingerprint
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.numbers import parse_integer
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.sorts import BOOL
from referee.source import Source

MAGIC: Final = "referee-smt-certificate"
VERSION: Final = "1"


class Header(NamedTuple):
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
    if words[:2] != [MAGIC, VERSION]:
        raise certificate.error(number, f"this release reads only {MAGIC} {VERSION}")
    if len(words) != 5 or words[2] != "query" or not words[3].isdecimal() or len(words[3]) > 18:
        raise certificate.error(number, f"expected {MAGIC} {VERSION} query NUMBER FINGERPRINT")
    return Header(int(words[3]), words[4])


def check_certificate(query: Query, certificate: Source) -> Refutation:
    """Raises `InvalidCertificate` unless it proves that the query is unsatisfiable."""
    if read_header(certificate).fingerprint != fingerprint(query):
        raise InvalidCertificate("the certificate is about another problem")
    replay = _Replay(Statement(query, certificate.limits, certificate.deadline))
    lines = _lines(certificate)
    next(lines)
    for number, line in lines:
        certificate.deadline.check()
        try:
            replay.step(line)
        except (InvalidCertificate, Malformed, Unsupported) as error:
            raise InvalidCertificate(f"line {number} ({brief(line, 40)}): {error}") from None
    if not replay.refuted:
        raise InvalidCertificate("the certificate ends without the empty clause")
    return Refutation(sorted(replay.core), replay.steps)


def _integers(words: list[str]) -> list[int]:
    try:
        return list(map(int, words))
    except ValueError:
        # Python's own conversion also refuses numbers that are merely long.
        if not all(word.isascii() and word.removeprefix("-").isdigit() for word in words):
            raise InvalidCertificate("expected only integers") from None
        return [parse_integer(word) for word in words]


class _Replay:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.graph = statement.graph
        self.clauses: dict[int, frozenset[int]] = {}
        self.core: set[int] = set()
        self.steps: dict[str, int] = {}
        self.refuted = False

    def step(self, line: str) -> None:
        if line[0] == "(":
            rule = "instance"
            self.statement.instance(line)
        else:
            rule, *words = line.split()
            numbers = _integers(words)
            if rule == "skolem" and len(numbers) == 1:
                self.statement.skolem(numbers[0])
            elif rule in ("equal", "bound"):
                self._atom(rule, numbers)
            else:
                self._clause(rule, numbers)
        self.steps[rule] = self.steps.get(rule, 0) + 1

    def _atom(self, rule: str, numbers: list[int]) -> None:
        if rule == "equal" and len(numbers) == 3:
            literal = self.statement.equal(numbers[1], numbers[2])
        elif rule == "bound" and len(numbers) > 2:
            literal = self.statement.bound(numbers[1], numbers[2::2], numbers[3::2])
        else:
            raise InvalidCertificate("the step has the wrong length")
        if literal != numbers[0]:
            raise InvalidCertificate(f"this atom is the literal {literal}")

    def _clause(self, rule: str, numbers: list[int]) -> None:
        if 0 not in numbers[1:]:
            raise InvalidCertificate("expected a number, literals, 0 and a witness")
        end = numbers.index(0, 1)
        number, clause, witness = numbers[0], numbers[1:end], numbers[end + 1 :]
        if number != len(self.clauses) + 1:
            raise InvalidCertificate(f"the next clause has the number {len(self.clauses) + 1}")
        nodes = self.graph.nodes
        for literal in clause:
            if abs(literal) >= len(nodes) or nodes[abs(literal)].sort is not BOOL:
                raise InvalidCertificate("a literal is not a Boolean node")
        if rule == "lrat":
            rules.lrat(self.clauses, clause, witness)
        elif rule == "farkas":
            rules.farkas(self.graph, clause, witness)
        elif rule == "congruence":
            rules.congruence(self.graph, clause, witness)
        elif rule == "define":
            self._define(clause, witness)
        elif rule == "assert":
            self._assert(clause, witness)
        else:
            raise InvalidCertificate("there is no such rule")
        self.clauses[number] = frozenset(clause)
        self.refuted = self.refuted or not clause

    def _define(self, clause: list[int], witness: list[int]) -> None:
        definition = self.graph.definitions.get(witness[0], []) if len(witness) == 2 else []
        if not definition or not 0 < witness[1] <= len(definition):
            raise InvalidCertificate("there is no such clause of a definition")
        if definition[witness[1] - 1] != clause:
            raise InvalidCertificate(
                f"that clause of the definition is {definition[witness[1] - 1]}"
            )

    def _assert(self, clause: list[int], witness: list[int]) -> None:
        assertions = self.statement.assertions
        if len(witness) != 1 or not 0 < witness[0] <= len(assertions):
            raise InvalidCertificate("there is no such assertion")
        if clause != [assertions[witness[0] - 1]]:
            raise InvalidCertificate(f"that assertion is the literal {assertions[witness[0] - 1]}")
        self.core.add(witness[0] - 1)
