"""The kinds of list in a term. Each takes its subterms as they are read, then makes its own."""

from referee.limits import Limits
from referee.smt.syntax.errors import IllFormed, Malformed, Unsupported
from referee.smt.syntax.lexer import Tokens, brief, is_symbol, name_of
from referee.smt.syntax.names import Names
from referee.smt.syntax.operators import count
from referee.smt.syntax.scopes import Scope
from referee.smt.syntax.terms import (
    Binder,
    Op,
    Term,
    abstraction,
    free_variables,
    quantifier,
    variable,
)
from referee.smt.theories.core import ITE, NOT
from referee.smt.theories.datatypes import Constructor, constructors_of, tester_of


class Form:
    """A list that is being read. It gets each of its subterms, then its closing parenthesis."""

    outer: "Form | None" = None

    def add(self, term: Term) -> None:
        raise NotImplementedError

    def close(self) -> Term:
        raise Malformed("expected a term but found )")


class FormReader(Names):
    """What a form may ask of the reader."""

    def __init__(self, tokens: Tokens, scope: Scope, limits: Limits) -> None:
        super().__init__(tokens, scope, limits)
        self._last_name = ""
        self._last_named: Term | None = None
        self.last_annotated: Annotation | None = None
        self.in_pattern = False

    def inner_term(self) -> Term:
        raise NotImplementedError

    def sorted_variables(self) -> list[Term]:
        tokens = self.tokens
        tokens.expect("(")
        variables: list[Term] = []
        while not tokens.closes():
            tokens.expect("(")
            name = tokens.symbol()
            variables.append(variable(name, self.sort()))
            tokens.expect(")")
        return variables

    def bind(
        self, names: list[str], terms: list[Term], repeats: bool = False
    ) -> dict[str, Term | None]:
        """Bind the names at once, and return what they hide. With `repeats`, the last counts."""
        hidden: dict[str, Term | None] = {}
        for index in range(len(names)):
            name = names[index]
            if name not in hidden:
                hidden[name] = self.bound.get(name)
            elif not repeats:
                raise IllFormed(f"{brief(name)} is bound twice")
            self.bound[name] = terms[index]
        return hidden

    def unbind(self, hidden: dict[str, Term | None]) -> None:
        for name, term in hidden.items():
            if term is None:
                del self.bound[name]
            else:
                self.bound[name] = term

    def define_name(self, name: str, term: Term) -> None:
        if not term.closed:
            raise IllFormed(f"the term named {brief(name)} has a free variable")
        self.scope.add_symbol(name, term)
        self._last_name, self._last_named = name, term

    def name_of(self, term: Term) -> str:
        """The `:named` attribute of the term that was just read, or the empty string."""
        name, self._last_name = self._last_name, ""
        return name if self._last_named is term else ""


class Application(Form):
    def __init__(self, op: Op) -> None:
        self.op = op
        self.args: list[Term] = []

    def add(self, term: Term) -> None:
        self.args.append(term)

    def close(self) -> Term:
        return self.op.make(self.args)


class Negation(Form):
    """Clauses negate the same symbols over and over, so each gets one negation."""

    def __init__(self, negations: dict[Term, Term]) -> None:
        self.negations = negations
        self.operand: Term | None = None

    def add(self, term: Term) -> None:
        if self.operand is not None:
            count(NOT, [self.operand, term], 1, 1)
        self.operand = term

    def close(self) -> Term:
        operand = self.operand
        if operand is None or operand.args:
            return NOT.make([] if operand is None else [operand])
        negation = self.negations.get(operand)
        if negation is None:
            negation = self.negations[operand] = NOT.make([operand])
        return negation


class _Scoped(Form):
    """A form that ends with one body, in which some names are bound."""

    def __init__(self, reader: FormReader) -> None:
        self.reader = reader
        self.hidden: dict[str, Term | None] | None = None
        self.body: Term | None = None

    def add(self, term: Term) -> None:
        if self.body is not None:
            raise Malformed("expected ) after the body of a let or a binder")
        self.body = term

    def close(self) -> Term:
        if self.hidden is None or self.body is None:
            return super().close()
        self.reader.unbind(self.hidden)
        return self.body


class Let(_Scoped):
    def __init__(self, reader: FormReader) -> None:
        super().__init__(reader)
        self.names: list[str] = []
        self.terms: list[Term] = []
        reader.tokens.expect("(")
        self._next_binding()

    def add(self, term: Term) -> None:
        if self.hidden is not None:
            super().add(term)
            return
        self.terms.append(term)
        self.reader.tokens.expect(")")
        self._next_binding()

    def _next_binding(self) -> None:
        tokens = self.reader.tokens
        if tokens.closes():
            self.hidden = self.reader.bind(self.names, self.terms)
        else:
            tokens.expect("(")
            self.names.append(tokens.symbol())


class Binding(_Scoped):
    def __init__(self, reader: FormReader, name: str) -> None:
        super().__init__(reader)
        self.name = name
        self.variables = reader.sorted_variables()
        if not self.variables:
            raise Malformed(f"{name} needs a variable")
        self.hidden = reader.bind([term.op.name for term in self.variables], self.variables, True)
        reader.last_annotated = None

    def close(self) -> Term:
        body = super().close()
        if self.name == "lambda":
            return abstraction(self.variables, body)
        term = quantifier(self.name, self.variables, body)
        binder, annotation = term.op, self.reader.last_annotated
        if isinstance(binder, Binder) and annotation is not None and annotation.term is body:
            binder.qid = annotation.qid
            # A variable that only a pattern names may be out of scope where the term is printed.
            in_scope = set(binder.variables + binder.free)
            for pattern in annotation.patterns:
                if all(in_scope.issuperset(free_variables(part)) for part in pattern):
                    binder.patterns.append(pattern)
        return term


class Annotation(Form):
    def __init__(self, reader: FormReader) -> None:
        self.reader = reader
        self.term: Term | None = None
        self.qid = ""
        self.patterns: list[list[Term]] = []

    def add(self, term: Term) -> None:
        self.term = term
        reader, tokens = self.reader, self.reader.tokens
        while tokens.peek() != ")":
            keyword = tokens.take()
            if keyword[0] != ":":
                raise Malformed(f"expected an attribute but found {brief(keyword)}")
            if keyword == ":named":
                reader.define_name(tokens.symbol(), term)
            elif keyword == ":pattern" and tokens.peek() == "(" and not reader.in_pattern:
                self._read_pattern()
            elif not tokens.peek().startswith((":", ")")):
                value = tokens.expression()
                if keyword == ":qid":
                    self.qid = value[0]

    def _read_pattern(self) -> None:
        reader, tokens = self.reader, self.reader.tokens
        start = tokens.position()
        tokens.take()
        pattern: list[Term] = []
        bound = dict(reader.bound)
        reader.in_pattern = True
        try:
            while not tokens.closes():
                pattern.append(reader.inner_term())
            self.patterns.append(pattern)
        except (IllFormed, Unsupported):
            # A pattern is only a hint, and solvers accept `:pattern (f x)` for `((f x))`.
            reader.bound = bound
            tokens.seek(start)
            tokens.expression()
        reader.in_pattern = False

    def close(self) -> Term:
        if self.term is None:
            return super().close()
        self.reader.last_annotated = self
        return self.term


class Match(Form):
    """Becomes a chain of `ite` on testers, in which each pattern variable is a selector."""

    def __init__(self, reader: FormReader) -> None:
        self.reader = reader
        self.subject: Term | None = None
        self.constructors: list[Constructor | None] = []
        self.results: list[Term] = []
        self.hidden: dict[str, Term | None] = {}

    def add(self, term: Term) -> None:
        tokens = self.reader.tokens
        if self.subject is None:
            if not constructors_of(term.sort):
                raise IllFormed(f"match needs a datatype, not {term.sort}")
            self.subject = term
            tokens.expect("(")
        else:
            self.results.append(term)
            self.reader.unbind(self.hidden)
            tokens.expect(")")
        if not tokens.closes():
            tokens.expect("(")
            self._read_pattern(self.subject)
        elif tokens.peek() != ")":
            raise Malformed("expected ) after the cases of a match")

    def _read_pattern(self, subject: Term) -> None:
        parts = self.reader.tokens.expression()
        words = parts if len(parts) == 1 else parts[1:-1]
        if not words or not all(is_symbol(word) for word in words):
            raise Malformed("a pattern is a name, or a constructor applied to names")
        names = [word if word == "_" else name_of(word) for word in words]
        known = [each for each in constructors_of(subject.sort) if each.name == names[0]]
        if len(parts) == 1 and not (known and not known[0].domain):
            self.constructors.append(None)
            terms = [subject]
        elif known and len(known[0].domain) == len(names) - 1:
            self.constructors.append(known[0])
            names = names[1:]
            terms = [selector.make([subject]) for selector in known[0].selectors]
        else:
            raise IllFormed(f"this pattern fits no constructor of {subject.sort}")
        used = [index for index in range(len(names)) if names[index] != "_"]
        self.hidden = self.reader.bind([names[i] for i in used], [terms[i] for i in used])

    def close(self) -> Term:
        subject = self.subject
        if subject is None or len(self.results) != len(self.constructors):
            return super().close()
        covered = self.constructors
        if None not in covered and any(c not in covered for c in constructors_of(subject.sort)):
            raise IllFormed(f"this match does not cover every constructor of {subject.sort}")
        last = covered.index(None) if None in covered else len(covered) - 1
        term = self.results[last]
        for index in range(last - 1, -1, -1):
            term = ITE.make([tester_of(covered[index]).make([subject]), self.results[index], term])
        return term
