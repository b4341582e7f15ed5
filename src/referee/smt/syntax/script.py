"""Runs the commands of a script against a scope, and yields its queries."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from referee.smt.syntax import declarations
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import END, Tokens, brief
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.requests import OBJECTIVES, QUERIES, is_request, requests_ahead
from referee.smt.syntax.scopes import Assertion, Query, Scope
from referee.smt.syntax.sorts import BOOL
from referee.smt.syntax.terms import Opaque, Term
from referee.source import Source
from referee.verdict import Reason, Undecided

if TYPE_CHECKING:
    from referee.smt.syntax.objectives import Objectives

_INERT: Final = ("set-option", "set-info", "declare-heap", "declare-pool")
# These assert what we cannot know.
_BLOCKING: Final = ("block-model", "block-model-values")
# These read other text, or print a status of their own.
_FOREIGN: Final = frozenset(
    {"include", "get-consequences", "get-timeout-core", "get-timeout-core-assuming"}
    | {"declare-rel", "declare-var", "rule", "query"}
)


class Script:
    """A script that is read a command at a time, from `source` and then from `feed`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.scope = Scope()
        self.command = ""
        """The name of the last command that was read."""
        self.status = ""
        """The last `(set-info :status ...)`."""
        self.query_count = 0
        self.exited = False
        self._objectives: Objectives | None = None
        self._priority = "lex"
        self._reader = Reader(Tokens(source.read(), source.deadline), self.scope, source.limits)

    @property
    def line(self) -> int:
        """Where reading has got to."""
        tokens = self._reader.tokens
        return tokens.line(tokens.position())

    @property
    def text(self) -> str:
        return self._reader.tokens.text

    def queries(self) -> Iterator[Query]:
        """Run the remaining commands.

        Raises `InputError` at one that is ill-formed, and `Undecided` at an unsupported one that
        puts all that follows in doubt.
        """
        while True:
            query = self.next_query()
            if query is None:
                return
            yield query

    def feed(self, text: str, line: int = 1) -> Query | None:
        """Run one more command, which starts at `line` of a live session."""
        self._reader = Reader(Tokens(text, first_line=line), self.scope, self.source.limits)
        return self.next_query()

    def next_query(self) -> Query | None:
        tokens = self._reader.tokens
        try:
            while not self.exited and tokens.peek() != END:
                query = self._run_command()
                if query is not None:
                    return query
        except Malformed as error:
            raise self.source.error(self.line, str(error)) from None
        except Unsupported as unsupported:
            where = f"{self.source.name}:{self.line}"
            raise Undecided(
                f"{where}: {unsupported} is not supported", Reason.UNSUPPORTED
            ) from None
        return None

    def _run_command(self) -> Query | None:
        reader = self._reader
        tokens = reader.tokens
        opening = tokens.take()
        if opening != "(":
            raise Malformed(f"expected a command in parentheses but found {brief(opening)}")
        name = self.command = tokens.take()
        start = tokens.position()
        if name == "assert":
            self.scope.assertions.append(self._assertion(start))
        elif name in declarations.COMMANDS:
            declarations.run(reader, name)
        elif name in OBJECTIVES:
            from referee.smt.syntax.objectives import Objectives

            self._objectives = self._objectives or Objectives()
            self._objectives.read(reader, name)
        elif name in QUERIES:
            return self._query(name)
        else:
            self._control(name)
            return None
        tokens.expect(")")
        return None

    def _assertion(self, position: int) -> Assertion:
        reader = self._reader
        term = reader.formula()
        end = reader.tokens.position()
        return Assertion(term, reader.name_of(term), reader.tokens, position, end)

    def _query(self, command: str) -> Query:
        tokens = self._reader.tokens
        assumptions: list[Assertion] = []
        if command == "check-sat-using":
            tokens.rest_of_list()
        else:
            if command == "check-sat-assuming":
                tokens.expect("(")
            # z3 takes assumptions after a plain check-sat too.
            while not tokens.closes():
                assumptions.append(self._assertion(tokens.position()))
            if command == "check-sat-assuming":
                tokens.expect(")")
        self.query_count += 1
        query = Query(self.query_count, self.scope, assumptions)
        query.requests = requests_ahead(tokens)
        # A tactic ignores the objectives.
        if self._objectives is not None and command != "check-sat-using":
            query.optimization = self._objectives.for_query(self._priority)
        return query

    def _control(self, name: str) -> None:
        reader, scope = self._reader, self.scope
        tokens = reader.tokens
        if name in ("push", "pop"):
            count = 1 if tokens.peek() == ")" else reader.numeral()
            (scope.push if name == "push" else scope.pop)(count)
            if self._objectives is not None:
                self._objectives.keep_to(scope.depth)
        elif name == "set-logic":
            scope.set_logic(tokens.symbol())
        elif name == "reset":
            self.scope = reader.scope = Scope()
            self._objectives = None
        elif name == "reset-assertions":
            scope.reset_assertions()
            self._objectives = None
        elif name == "exit":
            self.exited = True
        else:
            self._setting_or_inert(name)
            return
        tokens.expect(")")
        reader.literals.clear()

    def _setting_or_inert(self, name: str) -> None:
        if name in _FOREIGN:
            raise Unsupported(f"the command {name}")
        tokens = self._reader.tokens
        if name in _BLOCKING:
            unknown = Term(Opaque(f"the command {name}"), [], BOOL)
            self.scope.assertions.append(Assertion(unknown, "", tokens, tokens.position()))
        elif name not in _INERT and not is_request(name):
            raise Malformed(f"unknown command {brief(name)}")
        words = tokens.rest_of_list()
        if name == "set-option" and words[0] in (":global-declarations", ":global-decls"):
            self.scope.global_declarations = words[1] == "true"
        elif name == "set-option" and words[0] == ":opt.priority":
            self._priority = words[1].strip('"')
        elif name == "set-info" and words[0] == ":status":
            self.status = words[1]
