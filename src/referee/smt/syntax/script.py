"""Runs the commands of a script against a scope, and yields its queries."""

from collections.abc import Callable, Iterator
from typing import Final

from referee.smt.syntax import declarations
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import END, Tokens, brief
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Assertion, Foreign, Query, Scope
from referee.smt.syntax.sorts import BOOL
from referee.smt.syntax.terms import Opaque, Term, coerce
from referee.source import Source
from referee.verdict import Reason, Undecided

_DECLARATIONS: Final[dict[str, Callable[[Reader], None]]] = {
    "declare-const": declarations.declare_const,
    "declare-datatype": declarations.declare_datatype,
    "declare-datatypes": declarations.declare_datatypes,
    "declare-fun": declarations.declare_fun,
    "declare-sort": declarations.declare_sort,
    "declare-sort-parameter": declarations.declare_sort_parameter,
    "define-const": declarations.define_const,
    "define-fun": declarations.define_fun,
    "define-fun-rec": declarations.define_fun_rec,
    "define-funs-rec": declarations.define_funs_rec,
    "define-sort": declarations.define_sort,
}
# After one of these is skipped as unsupported, only uses of its name are in doubt.
_NAME_A_SYMBOL: Final = ("declare-const", "declare-fun", "define-const", "define-fun")
# These cannot change which models a query has.
_INERT: Final = frozenset(
    {"echo", "get-assertions", "get-assignment", "get-info", "get-model", "get-option"}
    | {"get-proof", "get-unsat-assumptions", "get-unsat-core", "get-value", "get-objectives"}
    | {"assert-soft", "minimize", "maximize", "eval", "simplify", "display", "apply", "labels"}
)
_FOREIGN_COMMANDS: Final = frozenset(
    {"declare-heap", "declare-codatatypes", "block-model", "block-model-values", "include"}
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
        self._reader = Reader(Tokens(source.read(), source.deadline), self.scope, source.limits)

    @property
    def line(self) -> int:
        """Where reading has got to."""
        tokens = self._reader.tokens
        return tokens.line(tokens.position())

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
        elif name in _DECLARATIONS:
            self._declare(name, start)
        elif name in ("check-sat", "check-sat-assuming", "check-sat-using"):
            return self._query(name)
        else:
            self._control(name)
            return None
        tokens.expect(")")
        return None

    def _assertion(self, position: int) -> Assertion:
        reader = self._reader
        start = reader.tokens.position()
        try:
            term = coerce(reader.term(), BOOL, "the assertion")
        except Unsupported as unsupported:
            reader.tokens.seek(start)
            self._mark_names(reader.tokens.expression(), str(unsupported))
            term = Term(Opaque(str(unsupported)), [], BOOL)
        return Assertion(term, reader.name_of(term), reader.tokens, position)

    def _mark_names(self, skipped: list[str], what: str) -> None:
        for index in range(1, len(skipped)):
            if skipped[index - 1] == ":named":
                self.scope.symbols.setdefault(skipped[index], Foreign(what))

    def _declare(self, command: str, start: int) -> None:
        reader = self._reader
        tokens = reader.tokens
        try:
            _DECLARATIONS[command](reader)
        except Unsupported as unsupported:
            tokens.seek(start)
            skipped: list[str] = []
            while tokens.peek() != ")":
                skipped += tokens.expression()
            self._mark_names(skipped, str(unsupported))
            if command in _NAME_A_SYMBOL:
                self.scope.add_symbol(skipped[0], Foreign(str(unsupported)))
            elif command != "define-sort":
                raise
        if reader.parameters:
            reader.parameters = {}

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
        return Query(self.query_count, self.scope, assumptions)

    def _control(self, name: str) -> None:
        reader, scope = self._reader, self.scope
        tokens = reader.tokens
        if name in ("push", "pop"):
            count = 1 if tokens.peek() == ")" else reader.numeral()
            (scope.push if name == "push" else scope.pop)(count)
        elif name == "set-logic":
            scope.set_logic(tokens.symbol())
        elif name == "reset":
            self.scope = reader.scope = Scope()
        elif name == "reset-assertions":
            scope.reset_assertions()
        elif name == "exit":
            self.exited = True
        else:
            self._setting_or_inert(name)
            return
        tokens.expect(")")
        reader.literals.clear()

    def _setting_or_inert(self, name: str) -> None:
        if name in _FOREIGN_COMMANDS:
            raise Unsupported(f"the command {name}")
        if name not in _INERT and name not in ("set-option", "set-info"):
            raise Malformed(f"unknown command {brief(name)}")
        words = self._reader.tokens.rest_of_list()
        if name == "set-option" and words[0] in (":global-declarations", ":global-decls"):
            self.scope.global_declarations = words[1] == "true"
        elif name == "set-info" and words[0] == ":status":
            self.status = words[1]
