"""The assertion stack: what is declared and asserted now, and what `pop` takes back."""

from referee.smt.syntax.applications import Overloaded
from referee.smt.syntax.builtins import builtin
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.requests import Optimization, Request
from referee.smt.syntax.sorts import BOOL, INT, REAL, Sort, SortSymbol
from referee.smt.syntax.terms import Function, Op, Ranked, Term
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

    def with_term(self, term: Term) -> "Assertion":
        """Another formula in the same place."""
        return Assertion(term, self.name, self._tokens, self._position, self._end)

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
        self.overloads = len(scope.overloads)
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
        self.overloads: list[tuple[str, SymbolMeaning]] = []
        """Each name that was given a further meaning, with what it meant before."""
        self.index_counts: dict[Sort, int] = {}
        """The array sorts that were written with several indices."""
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

    def add_symbol(self, name: str, meaning: Term | Op) -> None:
        # Other theories' names may be taken, because a logic without that theory leaves them free.
        if (name in core.OPERATORS and not _is_apart(name, meaning)) or name in core.CONSTANTS:
            raise IllFormed(f"{name} is built in and cannot be declared")
        known = self.symbols.get(name)
        if known is not None:
            self.symbols[name] = _overload(name, known, meaning)
            self.overloads.append((name, known))
        elif isinstance(meaning, Ranked) and meaning.domain and builtin(name) is not None:
            self.symbols[name] = Overloaded(name, [meaning], builtin(name))
        else:
            self.symbols[name] = meaning

    def make_foreign(self, name: str, what: str) -> None:
        """From now on, whatever uses `name` uses the unsupported extension `what`."""
        known = self.symbols.get(name)
        if known is not None:
            self.overloads.append((name, known))
        self.symbols[name] = Foreign(what)

    def ranked(self, name: str) -> list[Ranked]:
        """The functions, constants, constructors and selectors that are declared as `name`."""
        ops = [each.op if isinstance(each, Term) else each for each in _all(self.symbols.get(name))]
        return [op for op in ops if isinstance(op, Ranked) and op.name == name]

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
        while len(self.overloads) > level.overloads:
            name, meaning = self.overloads.pop()
            self.symbols[name] = meaning
        while len(self.symbols) > level.symbols:
            self.symbols.popitem()
        while len(self.sorts) > level.sorts:
            self.sorts.popitem()


def _is_apart(name: str, meaning: Term | Op) -> bool:
    """Whether the sorts tell it from the connective, as in a datatype of formulas with an `and`."""
    is_connective = name not in ("=", "distinct", "ite")
    if not is_connective or not isinstance(meaning, Ranked) or meaning.generic:
        return False
    return any(sort is not BOOL for sort in meaning.domain)


def _all(meaning: SymbolMeaning | None) -> list[Term | Op]:
    if meaning is None or isinstance(meaning, Foreign):
        return []
    return meaning.meanings if isinstance(meaning, Overloaded) else [meaning]


def _rank(meaning: Term | Op) -> list[Sort]:
    if isinstance(meaning, Ranked):
        return [*meaning.domain, meaning.result]
    return [meaning.sort] if isinstance(meaning, Term) else []


def _overload(name: str, known: SymbolMeaning, meaning: Term | Op) -> SymbolMeaning:
    """z3 and cvc5 let a name be declared again with other sorts."""
    if isinstance(known, Foreign):
        return known
    if any(_rank(each) == _rank(meaning) for each in _all(known)):
        raise IllFormed(f"{name} is already declared")
    meanings = [*_all(known), meaning]
    for each in meanings:
        op = each.op if isinstance(each, Term) else each
        if isinstance(op, Ranked) and op.name == name:
            op.overloaded = True
    return Overloaded(name, meanings, builtin(name))


class Query:
    """One `check-sat`. `scope` is the live one: use a query before reading the next command."""

    def __init__(self, number: int, scope: Scope, assumptions: list[Assertion]) -> None:
        self.number = number
        self.scope = scope
        self.logic = scope.logic
        self.assertions = scope.assertions + assumptions
        self.requests: list[Request] = []
        """The commands that print, between this query and the next."""
        self.optimization: Optimization | None = None
        self.recursive: list[Function] = []
        """The recursive definitions in scope, each of which is an axiom."""
        for declaration in scope.declarations:
            if isinstance(declaration, list):
                self.recursive.extend([f for f in declaration if isinstance(f, Function)])
