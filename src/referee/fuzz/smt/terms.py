"""Random well-sorted terms and declarations, as SMT-LIB text."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Final, NamedTuple

from referee.fuzz.smt.logics import Logic
from referee.fuzz.smt.vocabulary import BOOL, Vocabulary, application

_CONNECTIVES: Final = (
    *(("and", 2), ("and", 3), ("or", 2), ("or", 3), ("not", 1), ("not", 1)),
    *(("=>", 2), ("xor", 2), ("=", 2), ("ite", 3)),
)


class Symbol(NamedTuple):
    name: str
    domain: tuple[str, ...]
    sort: str
    declared: bool = False
    """Whether a model must give it a value."""


class RandomTerms:
    """Writes one script in one logic, starting with `header`."""

    def __init__(self, logic: Logic, rng: Random) -> None:
        self.logic = logic
        self.rng = rng
        self.vocabulary = Vocabulary(rng, logic.partial)
        for add_theory in logic.theories:
            add_theory(self.vocabulary)
        self.symbols: list[Symbol] = []
        """In scope, oldest first. To pop, delete those since the push: their names come free."""

    def header(self) -> list[str]:
        """The commands that set the logic, and declare its sorts and a few symbols of each."""
        words = self.vocabulary
        commands = [f"(set-logic {self.logic.name})", *words.commands]
        for sort in words.sorts:
            least = 2 if len(words.sorts) == 1 or sort not in words.literals else 1
            commands += (self.declare(sort) for _ in range(self.rng.randint(least, least + 2)))
        commands += (self.declare(BOOL) for _ in range(self.rng.randint(0, 2)))
        if words.has_functions:
            commands += (self.declare(arity=self.rng.randint(1, 2)) for _ in range(2))
        return commands

    def declare(self, sort: str | None = None, arity: int = 0) -> str:
        sort = sort or self._any_sort()
        domain = tuple(self.rng.choices(self.vocabulary.sorts, k=arity))
        name = self._name("f" if arity else "p" if sort == BOOL else "x")
        self.symbols.append(Symbol(name, domain, sort, declared=True))
        return f"(declare-fun {name} ({' '.join(domain)}) {sort})"

    def define(self) -> str:
        sort = self._any_sort()
        domain = self.rng.choices(self.vocabulary.sorts, k=self.rng.randint(0, 2))
        with self._bound(domain) as parameters:
            body = self.term(sort, 2)
        name = self._name("d")
        self.symbols.append(Symbol(name, tuple(domain), sort))
        return f"(define-fun {name} ({_sorted_variables(parameters)}) {sort} {body})"

    def formula(self, depth: int = 2) -> str:
        """Connectives and binders up to `depth` deep, over atoms."""
        rng = self.rng
        if depth == 0 or rng.random() < 0.35:
            return self.term(BOOL, rng.choice(self.vocabulary.atom_depths))
        if self.vocabulary.has_quantifiers and rng.random() < 0.5:
            sorts = rng.choices(self.vocabulary.finite_sorts, k=rng.randint(1, 2))
            with self._bound(sorts) as variables:
                binder = f"{rng.choice(['forall', 'exists'])} ({_sorted_variables(variables)})"
                return f"({binder} {self.formula(depth - 1)})"
        if rng.random() < 0.15:
            sort = self._any_sort()
            value = self.term(sort, 2)
            with self._bound([sort]) as (variable,):
                return f"(let (({variable.name} {value})) {self.formula(depth - 1)})"
        head, arity = rng.choice(_CONNECTIVES)
        return application(head, arity).format(*(self.formula(depth - 1) for _ in range(arity)))

    def term(self, sort: str, depth: int = 2) -> str:
        """Operators up to `depth` deep. One of sort Bool is an atom."""
        rng = self.rng
        operators = self.vocabulary.operators[sort]
        if depth <= 0 or not operators or rng.random() < (0.05 if sort == BOOL else 0.25):
            return self._leaf(sort)
        functions = [symbol for symbol in self.symbols if symbol.domain and symbol.sort == sort]
        if functions and rng.random() < (0.2 if sort == BOOL else 0.5):
            function = rng.choice(functions)
            template, domain = application(function.name, len(function.domain)), function.domain
        else:
            template, domain = rng.choice(operators)
        arguments: list[str] = []
        for argument_sort in domain:
            argument = self.term(argument_sort, depth - 1)
            # Equal arguments mostly make a term trivial, so they get one more chance.
            arguments.append(self.term(argument_sort, depth) if argument in arguments else argument)
        return template.format(*arguments)

    def _leaf(self, sort: str) -> str:
        names = [each.name for each in self.symbols if each.sort == sort and not each.domain]
        literal = self.vocabulary.literals.get(sort)
        if literal is not None and (not names or self.rng.random() < 0.25):
            return literal()
        # The newest name is the likeliest, so that bound variables get used.
        return names[-1] if self.rng.random() < 0.1 else self.rng.choice(names)

    def _any_sort(self) -> str:
        return self.rng.choice([BOOL, *self.vocabulary.sorts * 3])

    def _name(self, stem: str) -> str:
        return f"{stem}{len(self.symbols)}"

    @contextmanager
    def _bound(self, sorts: list[str]) -> Iterator[list[Symbol]]:
        outer = len(self.symbols)
        for sort in sorts:
            self.symbols.append(Symbol(self._name("v"), (), sort))
        yield self.symbols[outer:]
        del self.symbols[outer:]

    def random_model(self) -> str:
        """A value for every declared symbol in scope, as `get-model` prints it."""
        definitions = (self._definition(symbol) for symbol in self.symbols if symbol.declared)
        return "\n".join(["(", *definitions, ")"])

    def _definition(self, symbol: Symbol) -> str:
        value = self.vocabulary.value
        body = value(symbol.sort)
        with self._bound(list(symbol.domain)) as parameters:
            for parameter in parameters * 2:
                case = f"(= {parameter.name} {value(parameter.sort)})"
                body = f"(ite {case} {value(symbol.sort)} {body})"
        return f"(define-fun {symbol.name} ({_sorted_variables(parameters)}) {symbol.sort} {body})"


def _sorted_variables(variables: list[Symbol]) -> str:
    return " ".join(f"({variable.name} {variable.sort})" for variable in variables)
