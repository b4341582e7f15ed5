"""Prints values, terms and whole queries as SMT-LIB, without recursion on their depth."""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from typing import Any

from referee.smt.evaluation.arrays import NO_ENTRIES, Array, Constant, Stored
from referee.smt.evaluation.values import Data, Element, Language, Open
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.numbers import integer_text
from referee.smt.syntax.scopes import Declaration, Query, Scope
from referee.smt.syntax.sorts import BOOL, INT, PARAMETER, REAL, STRING, Sort, SortSymbol, has_hole
from referee.smt.syntax.terms import LITERAL, Binder, Function, Op, Opaque, Ranked, Term, subterms
from referee.smt.theories.arrays import CONST, STORE
from referee.smt.theories.datatypes import Constructor, Datatype, field_sorts
from referee.verdict import Reason, Undecided

_UNLIMITED = 1 << 62
_MOST_VALUE_PARTS = 1000


def _render(root: Any, expand: Callable[[Any], list[Any]], width: int) -> str:
    """Expand `root` until only strings are left, or until `width` characters are."""
    pieces: list[str] = []
    length = 0
    pending = [root]
    while pending and length <= width:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            length += len(item)
        else:
            pending.extend(reversed(expand(item)))
    return brief("".join(pieces), width)


def _application(head: str, items: list[Any]) -> list[Any]:
    if not items:
        return [head]
    return [f"({head}", *(piece for item in items for piece in (" ", item)), ")"]


def _head(op: Op, sort: Sort) -> str:
    """An operator, with its sort where its arguments may not tell it."""
    open_ended = isinstance(op, Constructor) or (isinstance(op, Ranked) and not op.domain)
    ambiguous = isinstance(op, Ranked) and (op.overloaded or (op.generic and open_ended))
    return f"(as {op} {sort})" if op is CONST or (ambiguous and not has_hole(sort)) else str(op)


def value_text(value: Any, sort: Sort, width: int = _UNLIMITED) -> str:
    """A value as a term. What is not known about it shows as `?`."""
    return _render((value, sort), _value_pieces, width)


def _value_pieces(item: tuple[Any, Sort]) -> list[Any]:
    value, sort = item
    if isinstance(value, Data):
        fields = zip(value.fields, field_sorts(value.constructor, sort), strict=True)
        return _application(_head(value.constructor, sort), list(fields))
    if isinstance(value, Array):
        return _array_pieces(value, sort)
    return [_scalar_text(value, sort)]


def _array_pieces(array: Array, sort: Sort) -> list[Any]:
    index_sort, element_sort = sort.args
    indices = array.entries.keys_apart_from(NO_ENTRIES)
    pieces: list[Any] = ["(store "] * len(indices)
    base = array.base
    if isinstance(base, Constant):
        pieces += _application(_head(CONST, sort), [(base.element, element_sort)])
    elif isinstance(base, Stored):
        parts = [(base.under, sort), (base.index, index_sort), (base.element, element_sort)]
        pieces += _application("store", parts)
    else:
        pieces.append("?")
    for index in indices:
        pieces += [" ", (index, index_sort), " ", (array.entries.get(index), element_sort), ")"]
    return pieces


def _scalar_text(value: Any, sort: Sort) -> str:
    if isinstance(value, Open):
        return "?"
    if isinstance(value, Element):
        return value.name
    if isinstance(value, Language):
        from referee.smt.theories.regex import language_text

        return language_text(value)
    if sort is BOOL:
        return "true" if value else "false"
    if sort is STRING:
        from referee.smt.theories.strings import quote

        return quote(value)
    if sort.width:
        return f"#b{value:0{sort.width}b}" if sort.width % 4 else f"#x{value:0{sort.width // 4}x}"
    if (sort is INT or sort is REAL) and hasattr(value, "numerator"):
        text = integer_text(abs(int(value.numerator))) + (".0" if sort is REAL else "")
        if value.denominator != 1:
            text = f"(/ {text} {integer_text(int(value.denominator))}.0)"
        return f"(- {text})" if value < 0 else text
    return str(value)


def _sorted_variables(names: list[str], variables: list[Term]) -> str:
    return "(" + " ".join(f"({n} {v.sort})" for n, v in zip(names, variables, strict=True)) + ")"


def _pieces(term: Term) -> list[Any]:
    op = term.op
    if op is LITERAL:
        return [value_text(term.value, term.sort)]
    if isinstance(op, Binder):
        names = [variable.op.name for variable in op.variables]
        return [f"({op.name} {_sorted_variables(names, op.variables)} ", term.args[0], ")"]
    return _application(_head(op, term.sort), term.args)


def sketch(term: Term, width: int = 100) -> str:
    """The start of a term, for a person: nothing is shared, and no variable is renamed."""
    return _render(term, _pieces, width)


def _is_short_value(root: Term) -> bool:
    parts = [root]
    for term in parts:
        is_value = term.op in (LITERAL, CONST, STORE) or isinstance(term.op, Constructor)
        if not is_value or len(parts) > _MOST_VALUE_PARTS:
            return False
        parts += term.args
    return True


class _Region:
    """A term whose shared parts get a `let` each, or a step that ends the scope of those."""

    def __init__(self, term: Term | None, named: list[Term]) -> None:
        self.term = term
        self.named = named


class Printer:
    """Prints terms that read back the same, in space linear in their graph.

    Variables and shared parts get new names, none of which is in `taken`. `names` may be given
    text to print for a term.
    """

    def __init__(self, taken: Container[str] = ()) -> None:
        self.names: dict[Term, str] = {}
        self._taken = taken
        self._count = 0

    def fresh(self, stem: str) -> str:
        while True:
            self._count += 1
            name = f"{stem}!{self._count}"
            if name not in self._taken:
                return name

    def text(self, term: Term) -> str:
        return _render(_Region(term, []), self._expand, _UNLIMITED)

    def bind(self, variables: list[Term]) -> str:
        for variable in variables:
            self.names[variable] = self.fresh("v")
        return _sorted_variables([self.names[variable] for variable in variables], variables)

    def _expand(self, item: Term | _Region | tuple[Term]) -> list[Any]:
        if isinstance(item, _Region):
            return self._region(item)
        if isinstance(item, tuple):
            return self._spelled_out(item[0])
        return [self.names[item]] if item in self.names else self._spelled_out(item)

    def _spelled_out(self, term: Term) -> list[Any]:
        op = term.op
        if isinstance(op, Opaque):
            raise Undecided(f"{op.name} is not supported", Reason.UNSUPPORTED)
        if op is CONST and _is_short_value(term):
            # cvc5 takes no name for the element of a constant array.
            return [sketch(term, _UNLIMITED)]
        if not isinstance(op, Binder):
            return _pieces(term)
        body: list[Any] = [_Region(term.args[0], [])]
        attributes: list[Any] = [f" :qid {op.qid}"] if op.qid else []
        for pattern in op.patterns:
            attributes += [" :pattern ", *_application("", [_Region(t, []) for t in pattern])]
        if attributes:
            body = ["(! ", *body, *attributes, ")"]
        return [f"({op.name} {self.bind(op.variables)} ", *body, ")"]

    def _region(self, region: _Region) -> list[Any]:
        if region.term is None:
            for term in region.named:
                del self.names[term]
            return []
        shared = self._shared(region.term)
        pieces: list[Any] = []
        for term in shared:
            self.names[term] = self.fresh("t")
            pieces += [f"(let (({self.names[term]} ", (term,), ")) "]
        return [*pieces, region.term, ")" * len(shared), _Region(None, shared)]

    def _shared(self, root: Term) -> list[Term]:
        """The compound terms that are used twice outside any binder, each after its parts."""
        uses: Counter[Term] = Counter()
        ordered: list[Term] = []
        pending = [(root, False)]
        while pending:
            term, finished = pending.pop()
            if finished:
                ordered.append(term)
            elif term.args and term not in self.names:
                uses[term] += 1
                if uses[term] == 1:
                    pending.append((term, True))
                    if not isinstance(term.op, Binder):
                        pending.extend((arg, False) for arg in term.args)
        return [term for term in ordered if uses[term] > 1]

    def declaration(self, declaration: Declaration) -> str:
        if isinstance(declaration, SortSymbol):
            if declaration.kind == PARAMETER:
                return f"(declare-sort-parameter {declaration.name})"
            return f"(declare-sort {declaration.name} {declaration.arity})"
        if isinstance(declaration, Function):
            if declaration.body is not None:
                return f"(define-fun {self._header(declaration)} {self.text(declaration.body)})"
            domain = " ".join(map(str, declaration.domain))
            return f"(declare-fun {declaration.name} ({domain}) {declaration.result})"
        datatypes = [each for each in declaration if isinstance(each, Datatype)]
        if datatypes:
            heads = " ".join(f"({each.name} {each.arity})" for each in datatypes)
            return f"(declare-datatypes ({heads}) ({' '.join(map(_datatype_text, datatypes))}))"
        functions = [each for each in declaration if isinstance(each, Function)]
        heads = " ".join(f"({self._header(each)})" for each in functions)
        bodies = " ".join(self.text(each.body) for each in functions if each.body is not None)
        return f"(define-funs-rec ({heads}) ({bodies}))"

    def _header(self, function: Function) -> str:
        return f"{function.name} {self.bind(function.variables)} {function.result}"

    def shared_definitions(self, roots: list[Term]) -> Iterator[str]:
        """A `define-fun` for each closed term that `roots` use more than once."""
        terms = subterms(roots)
        uses = Counter(roots)
        uses.update(arg for term in terms for arg in term.args)
        for term in terms:
            if uses[term] > 1 and term.args and term.closed and not term.sort.generic:
                text = self.text(term)
                self.names[term] = self.fresh("t")
                yield f"(define-fun {self.names[term]} () {term.sort} {text})"


def _datatype_text(datatype: Datatype) -> str:
    constructors = []
    for constructor in datatype.constructors:
        fields = "".join(f" ({each.name} {each.result})" for each in constructor.selectors)
        constructors.append(f"({constructor.name}{fields})")
    text = f"({' '.join(constructors)})"
    return f"(par ({' '.join(map(str, datatype.parameters))}) {text})" if datatype.arity else text


def query_text(query: Query) -> str:
    """A script with this one query, which ends at its `check-sat`. Assumptions are asserted."""
    roots = [assertion.term for assertion in query.assertions]
    return script_text(query.scope, query.scope.declarations, roots, query.logic)


def script_text(
    scope: Scope, declarations: list[Declaration], roots: list[Term], logic: str
) -> str:
    """Asserts `roots`. The names that it makes up are new to `scope`."""
    printer = Printer(scope.symbols)
    lines = [f"(set-logic {logic or 'ALL'})"]
    lines += map(printer.declaration, declarations)
    lines += printer.shared_definitions(roots)
    lines += (f"(assert {printer.text(root)})" for root in roots)
    return "\n".join([*lines, "(check-sat)", ""])
