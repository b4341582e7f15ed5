"""Decides the quantified parts of a formula under a model.

`forall` is true if a certificate shows that its body cannot be false, and false if evaluation
shows that it is false at values that a prover suggests. `exists` is the other way round.
"""

from typing import Final, NamedTuple

from referee.judge.smt.search import Impossible, Search
from referee.limits import TimeLimit
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.goals import constant
from referee.smt.evaluation.substitution import Substitution
from referee.smt.evaluation.values import Open
from referee.smt.syntax.sorts import BOOL
from referee.smt.syntax.terms import LITERAL, Binder, Term, literal, subterms
from referee.smt.theories.core import NOT
from referee.verdict import Reason, Undecided

_MOST_ALTERNATIONS: Final = 64


class Residue(NamedTuple):
    """What is left of a formula when the model is put in and its quantifiers are tried."""

    term: Term
    witnesses: dict[Term, Term]
    """The values of the variables that decided the last quantifier."""
    obstacle: Undecided | Open | None
    """Why a quantifier is left: its search failed, or its body depends on an open value."""

    @property
    def truth(self) -> bool | None:
        return bool(self.term.value) if self.term.op is LITERAL else None


class Quantifiers:
    def __init__(self, evaluator: Evaluator, search: Search) -> None:
        self.substitution = Substitution(evaluator)
        self._evaluator = evaluator
        self._search = search

    def residue(self, formula: Term) -> Residue:
        return self._decide_parts(self.substitution.expand(formula), 0)

    def _decide_parts(self, term: Term, depth: int) -> Residue:
        tried: set[Term] = set()
        witnesses: dict[Term, Term] = {}
        obstacle: Undecided | Open | None = None
        while part := next((p for p in subterms([term]) if _is_goal(p) and p not in tried), None):
            tried.add(part)
            try:
                decided = self._decide(part, depth)
            except TimeLimit:
                raise
            except Undecided as undecided:
                decided = Residue(part, {}, undecided)
            if not isinstance(obstacle, Undecided):
                obstacle = decided.obstacle or obstacle
            if decided.truth is not None:
                term, witnesses = (
                    self.substitution.replace(term, {part: decided.term}),
                    decided.witnesses,
                )
        return Residue(term, witnesses, None if term.op is LITERAL else obstacle)

    def _decide(self, formula: Term, depth: int) -> Residue:
        if depth > _MOST_ALTERNATIONS:
            message = f"quantifiers alternate more than {_MOST_ALTERNATIONS} times"
            raise Undecided(message, Reason.UNSUPPORTED)
        binder, body = formula.op, formula.args[0]
        assert isinstance(binder, Binder)
        is_universal = binder.name == "forall"
        variables = list(binder.variables)
        while isinstance(body.op, Binder) and body.op.name == binder.name:
            variables, body = variables + body.op.variables, body.args[0]
        constants = {each: constant(each.sort, each.op.name) for each in variables}
        anywhere = self.substitution.instance(body, constants)
        if anywhere.op is LITERAL:
            return Residue(anywhere, {}, None)
        goal = NOT.make([anywhere]) if is_universal else anywhere
        found = self._search.satisfy([goal], list(constants.values()), self._evaluator)
        if isinstance(found, Impossible):
            return Residue(literal(is_universal, BOOL), {}, None)
        witnesses = {each: found.terms[constants[each]] for each in variables}
        there = self._decide_parts(self.substitution.instance(body, witnesses), depth + 1)
        if there.truth is (not is_universal):
            return Residue(there.term, witnesses | there.witnesses, None)
        value = self._evaluator.value(there.term)
        cause = value.cause if isinstance(value, Open) else _unconfirmed()
        return Residue(formula, {}, there.obstacle or cause)


def _unconfirmed() -> Undecided:
    return Undecided("evaluation does not confirm the values that were found", Reason.NO_EVIDENCE)


def _is_goal(term: Term) -> bool:
    return term.closed and isinstance(term.op, Binder) and term.op.name != "lambda"
