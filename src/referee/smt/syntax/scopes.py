"""The assertion stack: what is declared and asserted now, and what `pop` takes back."""

from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.sorts import INT, REAL, Sort, SortSymbol
from referee.smt.syntax.terms import Function, Op, Term
from referee.smt.theories import core
from referee.smt.theories.datatypes import Datatype


class Foreign:
    """A name whose declaration uses an unsupported extension, which `what` describes."""

    def __init__(self, what: str) -> None:
        self.what = what


class Alias:
    """A sort from `define-sort`."""

    def __init__(self, parameters: list[Sort], sort: Sort) -> None:
        self.parameters = parameters
        self.sort = sort


SymbolMeaning = Term | Op | Foreign
SortMeaning = SortSymbol | Alias | Foreign
Declaration = SortSymbol | list[Datatype] | Function | list[Function]
"""A sort, a group of datatypes, a function, or a group of recursive functions."""


class Assertion:
    def __init__(self, term: Term, name: str, tokens: Tokens, position: int, end: int = 0) -> None:
        self.term = term
        self.name = name
        """Its `:named` attribute, or the empty string."""
        self._tokens = tokens
        self._position = position
        self._end = end or position

    @property
    def line(self) -> int:
        return self._tokens.line(self._position)

    @property
    def lines(self) -> tuple[int, int]:
        """Its first line and its last."""
        return self.line, self._tokens.line(self._end)

    @property
    def script_text(self) -> str:
        """All the text that it was read from."""
        return self._tokens.text


class _Level:
    """`count` pushes in a row, and how long each list of the scope was before them."""

    def __init__(self, count: int, scope: "Scope") -> None:
        self.count = count
        self.symbols = len(scope.symbols)
        self.sorts = len(scope.sorts)
        self.declarations = len(scope.declarations)
        self.assertions = len(scope.assertions)


class Scope:
    def __init__(self) -> None:
        self.logic = ""
        self.numeral_sort = INT
        self.global_declarations = False
        # Both dictionaries keep their order, so the newest names are the last.
        self.symbols: dict[str, SymbolMeaning] = {}
        """A constant is its term, whether it is declared, defined or `:named`."""
        self.sorts: dict[str, SortMeaning] = {}
        self.declarations: list[Declaration] = []
        """In order. Defined constants and sort aliases are resolved, and so are not among them."""
        self.assertions: list[Assertion] = []
        self.depth = 0
        self._bottom = _Level(0, self)
        self._levels: list[_Level] = []

    def set_logic(self, logic: str) -> None:
        self.logic = logic
        has_reals = "RA" in logic or "RDL" in logic
        has_integers = "IRA" in logic or "IA" in logic or "IDL" in logic
        self.numeral_sort = REAL if has_reals and not has_integers else INT

    def add_symbol(self, name: str, meaning: SymbolMeaning) -> None:
        # Other theories' names may be taken, because a logic without that theory leaves them free.
        if name in core.OPERATORS or name in core.CONSTANTS:
            raise IllFormed(f"{name} is built in and cannot be declared")
        if name in self.symbols:
            raise IllFormed(f"{name} is already declared")
        self.symbols[name] = meaning

    def add_sort(self, name: str, meaning: SortMeaning) -> None:
        if name in self.sorts or name == "Bool":
            raise IllFormed(f"the sort {name} is already declared")
        self.sorts[name] = meaning

    def push(self, count: int) -> None:
        self._levels.append(_Level(count, self))
        self.depth += count

    def pop(self, count: int) -> None:
        if count > self.depth:
            raise IllFormed(f"cannot pop {count} levels: only {self.depth} are pushed")
        self.depth -= count
        while count:
            level = self._levels[-1]
            self._return_to(level)
            popped = min(count, level.count)
            count -= popped
            level.count -= popped
            if not level.count:
                self._levels.pop()

    def reset_assertions(self) -> None:
        self._return_to(self._bottom)
        self._levels.clear()
        self.depth = 0

    def _return_to(self, level: _Level) -> None:
        del self.assertions[level.assertions :]
        if self.global_declarations:
            return
        del self.declarations[level.declarations :]
        while len(self.symbols) > level.symbols:
            self.symbols.popitem()
        while len(self.sorts) > level.sorts:
            self.sorts.popitem()


class Query:
    """One `check-sat`. `scope` is the live one: use a query before reading the next command."""

    def __init__(self, number: int, scope: Scope, assumptions: list[Assertion]) -> None:
        self.number = number
        self.scope = scope
        self.logic = scope.logic
        self.assertions = scope.assertions + assumptions
        self.recursive: list[Function] = []
        """The recursive definitions in scope, each of which is an axiom."""
        for declaration in scope.declarations:
            if isinstance(declaration, list):
                self.recursive.extend([f for f in declaration if isinstance(f, Function)])
