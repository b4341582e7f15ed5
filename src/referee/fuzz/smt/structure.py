"""Finds the terms of a script, and what each name in it refers to.

It needs no sorts, so it works on extensions that the reader skips, and passes over what is
ill-formed. A global name refers to its latest declaration, which makes `pop` irrelevant.
"""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from referee.fuzz.smt.outline import ROOT, Node, Outline
from referee.smt.syntax.builtins import builtin
from referee.smt.syntax.names import ALGEBRAIC

_Walk = Iterator["_Walk"]
"""A visit yields the visits of its parts, which finish before it goes on."""


class Kind(Enum):
    SORT = auto()
    CONSTANT = auto()
    FUNCTION = auto()
    CONSTRUCTOR = auto()
    SELECTOR = auto()
    LABEL = auto()


class Binding:
    def __init__(self, name: Node, kind: Kind, site: Node | None, value: Node | None) -> None:
        self.name = name
        self.kind = kind
        self.site = site
        """What can go once none of the names that it binds is used."""
        self.value = value
        """The term that it stands for, or its body."""
        self.uses: list[Node] = []


_Names = dict[str, list[Binding]]


class Structure:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.terms: list[Node] = []
        """In the order of the text."""
        self.bindings: list[Binding] = []
        self.referents: dict[Node, Binding] = {}
        self._symbols: _Names = {}
        self._sorts: _Names = {}
        self._in_pattern = False
        pending: list[_Walk] = [map(self._command, outline.members(ROOT))]
        while pending:
            part = next(pending[-1], None)
            if part is None:
                pending.pop()
            else:
                pending.append(part)

    def _bind(
        self, name: Node, kind: Kind, site: Node | None = None, value: Node | None = None
    ) -> Binding:
        binding = Binding(name, kind, site, value)
        if not self.outline.is_list(name):
            self.bindings.append(binding)
        self._stack(binding).append(binding)
        return binding

    def _stack(self, binding: Binding) -> list[Binding]:
        names = self._sorts if binding.kind is Kind.SORT else self._symbols
        return names.setdefault(self.outline.name(binding.name), [])

    def _within(self, bindings: list[Binding], visit: _Walk) -> _Walk:
        yield visit
        for binding in bindings:
            self._stack(binding).remove(binding)

    def _use(self, atom: Node, names: _Names, applied: bool = False) -> None:
        name = self.outline.name(atom)
        tested = name.startswith("is-") and not names.get(name)
        stack = names.get(name[3:] if tested else name)
        # A constant may share its name with an operator.
        if stack and not (applied and stack[-1].kind is Kind.CONSTANT and builtin(name)):
            stack[-1].uses.append(atom)
            self.referents[atom] = stack[-1]

    def _command(self, command: Node) -> _Walk:
        members = self.outline.members
        match self.outline.head(command), members(command)[1:]:
            case "declare-fun", [name, domain, sort]:
                yield from map(self._sort, [*members(domain), sort])
                self._bind(name, Kind.FUNCTION if members(domain) else Kind.CONSTANT, command)
            case "declare-const", [name, sort]:
                yield self._sort(sort)
                self._bind(name, Kind.CONSTANT, command)
            case "define-const", [name, sort, body]:
                yield self._definition([], sort, body)
                self._bind(name, Kind.CONSTANT, command, body)
            case "define-fun", [name, parameters, sort, body]:
                yield self._definition(members(parameters), sort, body)
                kind = Kind.FUNCTION if members(parameters) else Kind.CONSTANT
                self._bind(name, kind, command, body)
            case "define-fun-rec", [*header, body]:
                yield self._recursive(command, [header], [body])
            case "define-funs-rec", [headers, bodies]:
                yield self._recursive(command, [*map(members, members(headers))], members(bodies))
            case "assert" | "check-sat", terms:
                yield from map(self._term, terms)
            case "check-sat-assuming" | "get-value", [terms]:
                yield from map(self._term, members(terms))
            case head, arguments if head.startswith(("declare-", "define-")):
                yield self._sort_command(command, arguments)
            case head, arguments if not head.startswith("set-"):
                yield self._hints(arguments)

    def _recursive(self, command: Node, headers: list[list[Node]], bodies: list[Node]) -> _Walk:
        headers = [header for header in headers if len(header) == 3]
        for name, _, _ in headers:
            self._bind(name, Kind.FUNCTION, command)
        for (_, parameters, sort), body in zip(headers, bodies, strict=False):
            yield self._definition(self.outline.members(parameters), sort, body)

    def _definition(self, parameters: list[Node], sort: Node, body: Node) -> _Walk:
        yield self._sort(sort)
        yield self._with_variables(parameters, body, removable=False)

    def _with_variables(self, variables: list[Node], body: Node, removable: bool) -> _Walk:
        bindings = []
        for variable, name, sort in self._pairs(variables):
            yield self._sort(sort)
            bindings.append(self._bind(name, Kind.CONSTANT, variable if removable else None))
        yield self._within(bindings, self._term(body))

    def _pairs(self, nodes: list[Node]) -> list[tuple[Node, Node, Node]]:
        parts = ((node, self.outline.members(node)) for node in nodes)
        return [(node, members[0], members[1]) for node, members in parts if len(members) == 2]

    def _sort_command(self, command: Node, arguments: list[Node]) -> _Walk:
        members = self.outline.members
        match self.outline.head(command), arguments:
            case "define-sort", [name, parameters, sort]:
                yield self._within(self._sort_parameters(parameters), self._sort(sort))
                self._bind(name, Kind.SORT, command)
            case "declare-datatype", [name, body]:
                self._bind(name, Kind.SORT, command)
                yield self._constructors(members(body))
            case "declare-datatypes" | "declare-codatatypes", [heads, bodies]:
                # Before SMT-LIB 2.6, each name stood first among its constructors.
                is_old = not any(map(self.outline.is_list, members(heads)))
                parameters_of_old = self._sort_parameters(heads) if is_old else []
                for named in filter(members, members(bodies if is_old else heads)):
                    self._bind(named + 1, Kind.SORT, command)
                visits = (self._constructors(members(each)[is_old:]) for each in members(bodies))
                yield self._within(parameters_of_old, visits)
            case "declare-sort" | "declare-sort-parameter", [name, *_]:
                self._bind(name, Kind.SORT, command)
            case _:
                yield from map(self._sort, arguments)

    def _sort_parameters(self, names: Node) -> list[Binding]:
        return [self._bind(name, Kind.SORT) for name in self.outline.members(names)]

    def _constructors(self, constructors: list[Node]) -> _Walk:
        outline = self.outline
        if len(constructors) == 3 and outline.tokens[constructors[0]] == "par":
            visit = self._constructors(outline.members(constructors[2]))
            yield self._within(self._sort_parameters(constructors[1]), visit)
            return
        for constructor in constructors:
            name, *fields = outline.members(constructor) or [constructor]
            self._bind(name, Kind.CONSTRUCTOR)
            for _, selector, sort in self._pairs(fields):
                self._bind(selector, Kind.SELECTOR)
                yield self._sort(sort)

    def _sort(self, sort: Node) -> _Walk:
        if not self.outline.is_list(sort):
            self._use(sort, self._sorts)
        elif self.outline.head(sort) != "_":
            yield from map(self._sort, self.outline.members(sort))

    def _term(self, term: Node) -> _Walk:
        if not self._in_pattern:
            self.terms.append(term)
        members = self.outline.members
        match self.outline.head(term), members(term):
            case "" | "_" | "as", _:
                yield self._identifier(term, applied=False)
            case "let", [_, pairs, body]:
                triples = self._pairs(members(pairs))
                yield from (self._term(value) for _, _, value in triples)
                bound = [self._bind(name, Kind.CONSTANT, at, value) for at, name, value in triples]
                yield self._within(bound, self._term(body))
            case "forall" | "exists" | "lambda" as binder, [_, variables, body]:
                yield self._with_variables(members(variables), body, binder != "lambda")
            case "match", [_, subject, cases]:
                yield self._term(subject)
                yield from (self._case(*pair[1:]) for pair in self._pairs(members(cases)))
            case "!", [_, inner, *attributes]:
                yield self._term(inner)
                yield self._attributes(attributes)
            case head, [operator, *arguments] if head not in ALGEBRAIC:
                yield self._identifier(operator, applied=True)
                yield from map(self._term, arguments)

    def _identifier(self, node: Node, applied: bool) -> _Walk:
        match self.outline.head(node), self.outline.members(node):
            case "", _:
                self._use(node, self._symbols, applied)
            case "as", [_, inner, sort]:
                yield self._identifier(inner, applied)
                yield self._sort(sort)
            case "_", [_, _, *indices]:
                yield self._hints(indices)
            case _:
                yield self._hints(self.outline.members(node))

    def _case(self, pattern: Node, body: Node) -> _Walk:
        first, *variables = self.outline.members(pattern) or [pattern]
        known = self._symbols.get(self.outline.name(first))
        if variables or (known and known[-1].kind is Kind.CONSTRUCTOR):
            self._use(first, self._symbols)
        else:
            variables = [first]
        named = [name for name in variables if self.outline.tokens[name] != "_"]
        yield self._within([self._bind(name, Kind.CONSTANT) for name in named], self._term(body))

    def _attributes(self, attributes: list[Node]) -> _Walk:
        for keyword, value in pairwise(attributes):
            match self.outline.tokens[keyword]:
                case ":named":
                    self._bind(value, Kind.LABEL)
                case ":pattern" | ":no-pattern":
                    yield self._hints([value])

    def _hints(self, terms: list[Node]) -> _Walk:
        """Terms whose names count as used, but which are not offered for change."""
        outer, self._in_pattern = self._in_pattern, True
        yield from map(self._term, terms)
        self._in_pattern = outer
