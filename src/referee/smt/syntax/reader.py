"""Reads terms, and checks their sorts, with an explicit stack of the lists that are still open."""

from typing import Final

from referee.limits import Limits
from referee.smt.syntax.errors import Malformed, TooFewArguments, Unsupported
from referee.smt.syntax.forms import (
    Annotation,
    Application,
    Binding,
    Form,
    FormReader,
    Let,
    Match,
    Negation,
)
from referee.smt.syntax.lexer import Tokens, name_of
from referee.smt.syntax.names import ALGEBRAIC
from referee.smt.syntax.scopes import Scope
from referee.smt.syntax.sorts import ARRAY, BOOL
from referee.smt.syntax.terms import (
    Opaque,
    Term,
    coerce,
)
from referee.smt.theories.core import NOT


class Reader(FormReader):
    def __init__(self, tokens: Tokens, scope: Scope, limits: Limits) -> None:
        super().__init__(tokens, scope, limits)
        self.negations: dict[Term, Term] = {}

    def term(self, variables: list[Term] | None = None) -> Term:
        """Read a whole term, in which `variables` are bound."""
        if self.bound:
            self.bound = {}
        self.in_pattern = False
        if variables:
            self.bind([term.op.name for term in variables], variables, True)
        try:
            return self.inner_term()
        except TooFewArguments:
            if self.scope.logic.startswith("HO_"):
                raise Unsupported("a function as a value") from None
            raise

    def inner_term(self) -> Term:
        tokens = self.tokens
        form: Form | None = None
        while True:
            token = tokens.take()
            if token == "(":
                head = tokens.take()
                if head == "_" or head == "as" or self._is_number(head):
                    term = self._constant(head)
                else:
                    inner = self._open(head)
                    inner.outer = form
                    form = inner
                    continue
            elif token != ")":
                term = self.atom(token)
            elif form is not None:
                term = form.close()
                form = form.outer
                if term.sort.bits > self.max_bit_width:
                    self.admit(term.sort)
            else:
                raise Malformed("expected a term but found )")
            if form is None:
                return term
            form.add(term)

    def _is_number(self, head: str) -> bool:
        if len(head) < _SHORTEST_ALGEBRAIC or head not in ALGEBRAIC:
            return False
        meaning = self.bound.get(head) or self.lookup(head)
        return meaning is None or (isinstance(meaning, Term) and meaning.sort.symbol is not ARRAY)

    def _constant(self, head: str) -> Term:
        if head == "_":
            return self.indexed_constant()
        return self.ascribed_constant() if head == "as" else self.algebraic(head)

    def _open(self, head: str) -> Form:
        if head == "(":
            return Application(self.compound_operator())
        if head not in _KEYWORDS or self._is_own_function(head):
            op = self.operator(head)
            return Negation(self.negations) if op is NOT else Application(op)
        if head == "let":
            return Let(self)
        if head == "!":
            return Annotation(self)
        return Match(self) if head == "match" else Binding(self, head)

    def _is_own_function(self, keyword: str) -> bool:
        """Whether the list applies a function of this name. Solvers print `|let|` as `let`."""
        if not self.knows(_KEYWORDS[keyword]):
            return False
        tokens = self.tokens
        start = tokens.position()
        if keyword in ("!", "match"):
            tokens.expression()
        if keyword == "!":
            is_keyword = tokens.peek().startswith(":")
        else:
            # No term opens with two parentheses, but for `((_` and `((as`.
            is_keyword = tokens.take() == "(" and tokens.take() == "("
            is_keyword = is_keyword and tokens.take() not in ("_", "as")
        tokens.seek(start)
        return not is_keyword

    def formula(self) -> Term:
        """Read a formula. One that uses an unsupported extension is `Opaque`."""
        start = self.tokens.position()
        try:
            return coerce(self.term(), BOOL, "the assertion")
        except Unsupported as unsupported:
            self.tokens.seek(start)
            self.skip_foreign(str(unsupported))
            return Term(Opaque(str(unsupported)), [], BOOL)

    def skip_foreign(self, what: str) -> None:
        """Pass over an expression that uses `what`. The names that it gives are foreign too."""
        skipped = self.tokens.expression()
        for index in range(1, len(skipped)):
            if skipped[index - 1] == ":named":
                self.scope.make_foreign(name_of(skipped[index]), what)


_KEYWORDS: Final = {
    word: name_of(word) for word in ("let", "!", "match", "forall", "exists", "lambda")
}
_SHORTEST_ALGEBRAIC: Final = min(len(word) for word in ALGEBRAIC)
