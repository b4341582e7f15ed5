"""Reads the entries of a model: first every header, since bodies refer ahead, then the bodies."""

from typing import Final

from referee.smt.dialects.overrides import overridden
from referee.smt.dialects.values import ValueReader, is_solver_name
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.values import Element
from referee.smt.syntax.declarations import function_header
from referee.smt.syntax.errors import IllFormed, Malformed, UnknownFunction, Unsupported
from referee.smt.syntax.lexer import Tokens, brief, name_of
from referee.smt.syntax.sorts import BOOL, INT, REAL, UNINTERPRETED, Sort, array
from referee.smt.syntax.terms import Function, Op, Opaque, Term, abstraction, coerce

# The problem's own declarations again, and z3's bound on a universe whose members it has named.
_SKIPPED: Final = ("declare-sort", "declare-datatype", "declare-datatypes", "define-sort", "forall")
_TERM: Final = 0
_TABLE: Final = 1
_ALIAS: Final = 2
_GROUPED: Final = 3
_VALUE: Final = 4
_PYTHON: Final = 5


class _Definition:
    """A header, and the position and the form of its body."""

    def __init__(self, function: Function, form: int, position: int) -> None:
        self.function = function
        self.form = form
        self.position = position
        self.symbol: Function | None = None
        """The problem's symbol that it defines."""
        self.is_helper = False


class ModelReader:
    """Raises `IllFormed` for a model that has no meaning, and `Malformed` for broken text."""

    def __init__(self, reader: ValueReader, model: Model) -> None:
        self.reader = reader
        self.model = model
        self.strangers: list[str] = []
        """The names that it defines and the problem lacks."""
        self.dependent: list[Function] = []
        """The definitions that use other names, and so might go in a circle."""
        self.recursive: set[str] = set()
        self._definitions: list[_Definition] = []
        self._defined: set[Function] = set()
        self._misfits: dict[Function, tuple[int, str]] = {}
        self._equations: dict[str, int] = {}
        self._tables: dict[str, int] = {}
        self._universe: Sort | None = None

    def read(self, entries: list[int]) -> None:
        tokens = self.reader.tokens
        for position in entries:
            tokens.seek(position)
            token = tokens.take()
            if token == "(":
                self._read_header(tokens.take())
            else:
                self._read_universe_comment(token)
        for symbol, (position, problem) in self._misfits.items():
            # Beside a definition that fits, it belongs to an earlier symbol of the same name.
            if symbol not in self._defined:
                tokens.seek(position)
                raise IllFormed(problem)
        for definition in self._definitions:
            self._read_body(definition)

    def _read_header(self, keyword: str) -> None:
        tokens = self.reader.tokens
        if keyword in _SKIPPED:
            return
        if keyword == "define-funs-rec":
            self._read_group()
            return
        name = name_of(tokens.peek())
        declared = self._declared(name)
        symbol = declared[0] if declared else None
        if keyword in ("=", "function") and self._is_repeated(keyword, name):
            return
        try:
            definition = self._header(keyword, symbol)
        except (IllFormed, Unsupported) as error:
            # Solvers print leftovers of popped scopes, in sorts that are gone.
            if symbol is not None:
                if isinstance(error, Unsupported) and not symbol.overloaded:
                    raise
                self._misfits[symbol] = (tokens.position(), str(error))
            return
        if definition is not None:
            self._add(definition, declared)

    def _header(self, keyword: str, symbol: Function | None) -> _Definition | None:
        reader = self.reader
        tokens = reader.tokens
        if keyword in ("define-fun", "define-const", "define-fun-rec"):
            function = function_header(reader, keyword != "define-const")
            if keyword == "define-fun-rec" and function.domain:
                self.recursive.add(function.name)
            return _Definition(function, _TERM, tokens.position())
        if keyword == "function":
            from referee.smt.dialects.yices import table_header

            function = table_header(reader)
            return _Definition(function, _TABLE, tokens.position())
        if keyword == "=":
            return self._equation(tokens.symbol(), symbol)
        if keyword == "z3-python":
            return self._python_entry(tokens.symbol(), symbol)
        if keyword not in ("declare-fun", "declare-const"):
            raise Malformed(f"expected a definition in the model but found {brief(keyword)}")
        name = tokens.symbol()
        is_constant = keyword == "declare-const" or tokens.expression() == ["(", ")"]
        if is_constant and (reader.is_free(name) or is_solver_name(name)):
            reader.add_member(name, reader.sort())
        return None

    def _read_group(self) -> None:
        tokens = self.reader.tokens
        tokens.expect("(")
        group: list[Function] = []
        while not tokens.closes():
            tokens.expect("(")
            group.append(function_header(self.reader))
            tokens.expect(")")
        tokens.expect("(")
        for function in group:
            self.recursive.add(function.name)
            definition = _Definition(function, _GROUPED, tokens.position())
            self._add(definition, self._declared(function.name))
            tokens.expression()

    def _is_repeated(self, keyword: str, name: str) -> bool:
        """Yices has no brackets around a model, so one that is printed twice runs together."""
        tokens = self.reader.tokens
        here = tokens.position()
        first = (self._equations if keyword == "=" else self._tables).setdefault(name, here)
        if first == here:
            return False
        text = tokens.rest_of_list()
        tokens.seek(first)
        same = tokens.rest_of_list() == text
        tokens.seek(here)
        return same

    def _read_universe_comment(self, comment: str) -> None:
        reader = self.reader
        outer = reader.tokens
        is_member = comment.startswith("; rep: ")
        reader.tokens = Tokens(comment.removeprefix("; rep: ").removeprefix("; cardinality of "))
        try:
            if not is_member:
                self._universe = reader.sort()
            elif self._universe is not None and self._universe.symbol.kind == UNINTERPRETED:
                member = reader.value(self._universe, "a member").value
                if isinstance(member, Element):
                    reader.add_member(member.name, self._universe)
        except (Malformed, Unsupported):
            # It was only a comment after all.
            self._universe = None
        reader.tokens = outer

    def _equation(self, name: str, symbol: Function | None) -> _Definition | None:
        if symbol is None:
            if self.reader.is_free(name):
                self.strangers.append(name)
            return None
        from referee.smt.dialects.yices import with_parameters

        function = with_parameters(name, symbol.domain, symbol.result)
        form = _ALIAS if symbol.domain else _VALUE
        return _Definition(function, form, self.reader.tokens.position())

    def _python_entry(self, name: str, symbol: Function | None) -> _Definition | None:
        from referee.smt.dialects.z3_python import header

        function = header(name, symbol)
        if function is None:
            return self._equation(name, None)
        return _Definition(function, _PYTHON, self.reader.tokens.position())

    def _declared(self, name: str) -> list[Function]:
        problem = self.reader.problem
        meaning = problem.symbols.get(name)
        if isinstance(meaning, Term):
            op = meaning.op
            return [op] if isinstance(op, Function) and op.body is None and op.name == name else []
        return [op for op in problem.ranked(name) if isinstance(op, Function) and op.body is None]

    def _add(self, definition: _Definition, declared: list[Function]) -> None:
        reader, function = self.reader, definition.function
        name = function.name
        if definition.form == _TABLE and name in self._equations:
            # The symbol of this name has its own entry, so this is a table that Yices named.
            self._add_helper(definition)
            return
        symbol = definition.symbol = _fitting(function, declared)
        if symbol is not None:
            if symbol in self._defined:
                raise IllFormed(f"{name} is defined twice")
            self._defined.add(symbol)
            if function.domain or definition.form == _GROUPED or not self._read_value(definition):
                self._definitions.append(definition)
        elif declared and not declared[0].overloaded:
            symbol = declared[0]
            problem = f"{name} is declared as {_rank(symbol)} but defined as {_rank(function)}"
            self._misfits[symbol] = (definition.position, problem)
            if function.domain and not symbol.domain and name not in reader.scope.symbols:
                # It may be the function behind one of z3's arrays, such as `k!0`.
                self._add_helper(definition)
        elif self._add_override(function):
            self._definitions.append(definition)
        elif reader.is_free(name):
            # Any other is an echo of the problem's own definition, or of a builtin.
            self._add_helper(definition)

    def _add_helper(self, definition: _Definition) -> None:
        function, symbols = definition.function, self.reader.scope.symbols
        if function.name in symbols:
            raise IllFormed(f"{function.name} is defined twice")
        symbols[function.name] = function
        definition.is_helper = True
        self.strangers.append(function.name)
        self._definitions.append(definition)

    def _add_override(self, function: Function) -> bool:
        target: str | Op | None = overridden(function, self.reader.problem)
        if target is None:
            return False
        known = self.model.overrides.setdefault(target, [])
        if any(other.name == function.name and _fits(other, function) for other in known):
            raise IllFormed(f"{function.name} is defined twice")
        known.append(function)
        if self.reader.is_free(function.name):
            self.reader.scope.symbols[function.name] = function
        return True

    def _read_value(self, definition: _Definition) -> bool:
        """Read a number or a truth value at once, which saves splitting its text again."""
        reader, function = self.reader, definition.function
        sort, named = function.result, len(reader.abstract_values)
        if not (sort is BOOL or sort is INT or sort is REAL or sort.width):
            return False
        reader.uses_functions = False
        try:
            body = self._body(definition)
        except (IllFormed, Unsupported):
            return False
        if (
            reader.uses_functions
            or len(reader.abstract_values) > named
            or definition.symbol is None
        ):
            return False
        function.body = body
        self.model.definitions[definition.symbol] = function
        return True

    def _read_body(self, definition: _Definition) -> None:
        reader, function, symbol = self.reader, definition.function, definition.symbol
        reader.tokens.seek(definition.position)
        reader.uses_functions = False
        try:
            function.body = self._body(definition)
        except (Unsupported, UnknownFunction) as foreign:
            what = f"{foreign}, in the model's definition of {function.name}"
            function.body = _opaque(what, function)
        except IllFormed as error:
            if not definition.is_helper:
                raise
            # Solvers print leftovers from popped scopes. They do harm only where they are used.
            function.body = _opaque(f"a broken definition ({error})", function)
        if symbol is not None:
            if len(function.domain) != len(symbol.domain):
                body = abstraction(function.variables, function.body)
                function = Function(symbol.name, [], symbol.result)
                function.body = body
            self.model.definitions[symbol] = function
        if reader.uses_functions:
            self.dependent.append(symbol or function)

    def _body(self, definition: _Definition) -> Term:
        reader, function = self.reader, definition.function
        role = f"the value of {function.name}"
        if definition.form == _TABLE:
            from referee.smt.dialects.yices import table_body

            body = table_body(reader, function)
        elif definition.form == _ALIAS:
            name = reader.tokens.symbol()
            table = reader.helper(name) or reader.operator(name)
            body = coerce(table.make(list(function.variables)), function.result, role)
        elif definition.form == _PYTHON:
            from referee.smt.dialects.z3_python import python_body

            body = python_body(reader, function)
        elif definition.form == _VALUE:
            body = reader.value(function.result, role)
        else:
            body = reader.value(function.result, role, function.variables)
        if definition.form != _GROUPED:
            reader.tokens.expect(")")
        return body


def _opaque(what: str, function: Function) -> Term:
    return Term(Opaque(what), list(function.variables), function.result)


def _fitting(function: Function, symbols: list[Function]) -> Function | None:
    found: Function | None = None
    for symbol in symbols:
        if _fits(function, symbol) and (found is None or symbol.domain):
            found = symbol
    return found


def _fits(function: Function, symbol: Function) -> bool:
    if function.domain == symbol.domain:
        return function.result is symbol.result
    # Yices prints an array as a function.
    sort = function.result
    for index in reversed(function.domain):
        sort = array(index, sort)
    return not symbol.domain and sort is symbol.result


def _rank(function: Function) -> str:
    domain = " ".join([str(sort) for sort in function.domain])
    return f"({domain}) {function.result}" if domain else str(function.result)
