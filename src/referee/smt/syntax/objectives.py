"""Reads z3's `maximize`, `minimize` and `assert-soft`, which follow `push` and `pop`."""

from referee.smt.syntax.errors import IllFormed, Unsupported
from referee.smt.syntax.lexer import Tokens, brief, joined
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.requests import Objective, Optimization
from referee.smt.syntax.sorts import BOOL, INT, REAL
from referee.smt.syntax.terms import Opaque, Term, coerce, literal
from referee.smt.theories.arithmetic import OPERATORS
from referee.smt.theories.core import ITE


class _Stated:
    """One command. `group` is the `:id` of a soft assertion, whose term is its lost weight."""

    def __init__(self, objective: Objective, group: str | None, depth: int) -> None:
        self.objective = objective
        self.group = group
        self.depth = depth


class Objectives:
    def __init__(self) -> None:
        self._stated: list[_Stated] = []
        self._repeats = 0

    def read(self, reader: Reader, command: str) -> None:
        """Read up to the closing parenthesis. What we cannot follow becomes an `Opaque` term."""
        tokens = reader.tokens
        start = tokens.position()
        name = brief(joined(tokens.expression()))
        attributes: dict[str, list[str]] = {}
        while tokens.peek() != ")":
            keyword = tokens.expression()[0]
            has_value = not tokens.peek().startswith((":", ")"))
            attributes[keyword] = tokens.expression() if has_value else []
        end = tokens.position()
        group: str | None = joined(attributes.pop(":id", []))
        tokens.seek(start)
        try:
            term = _term(reader, command, attributes)
        except (IllFormed, Unsupported) as error:
            term = Term(Opaque(str(error)), [], REAL)
        tokens.seek(end)
        if command == "assert-soft":
            name = f"the lost weight of {group or 'the soft assertions'}"
        else:
            group = None
        objective = Objective(name, term, command == "maximize", group is not None)
        self._stated.append(_Stated(objective, group, reader.scope.depth))

    def keep_to(self, depth: int) -> None:
        while self._stated and self._stated[-1].depth > depth:
            self._stated.pop()
        if not self._stated:
            self._repeats = 0

    def for_query(self, priority: str) -> Optimization | None:
        if not self._stated:
            return None
        groups: dict[object, list[Objective]] = {}
        for each in self._stated:
            groups.setdefault(each if each.group is None else each.group, []).append(each.objective)
        self._repeats += 1
        objectives = [_total(parts) for parts in groups.values()]
        return Optimization(objectives, priority, self._repeats - 1)


def _term(reader: Reader, command: str, attributes: dict[str, list[str]]) -> Term:
    term = reader.term()
    if command == "assert-soft":
        words = attributes.pop(":weight", attributes.pop(":dweight", ["1"]))
        weight = Reader(Tokens(joined(words)), reader.scope, reader.limits).term()
        term = ITE.make([coerce(term, BOOL), literal(0, REAL), coerce(weight, REAL)])
    if attributes:
        raise Unsupported(f"the attribute {next(iter(attributes))}")
    if term.sort is not INT and term.sort is not REAL and not term.sort.width:
        raise Unsupported(f"an objective of the sort {term.sort}")
    return term


def _total(parts: list[Objective]) -> Objective:
    if len(parts) == 1:
        return parts[0]
    total = OPERATORS["+"].make([each.term for each in parts])
    return Objective(parts[0].name, total, False, True)
