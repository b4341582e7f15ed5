"""Puts a model into a term, which leaves a term with the same value and no defined symbol.

What remains is what evaluation cannot do: quantifiers, and values that are open.
"""

from typing import Final

from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import Data, Open, is_exact
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.sorts import ARRAY, INT, REAL
from referee.smt.syntax.terms import (
    LITERAL,
    Binder,
    Function,
    Op,
    Term,
    Variable,
    abstraction,
    literal,
    quantifier,
    subterms,
    variable,
)
from referee.smt.theories import core
from referee.smt.theories.arrays import SELECT
from referee.verdict import Reason, Undecided

_DIVISIONS: Final = ("div", "mod", "/")


def rebuilt(term: Term, args: list[Term], variables: list[Term] | None = None) -> Term:
    """`term` with other arguments of the same sorts and, if it binds any, other variables."""
    op = term.op
    if not isinstance(op, Binder):
        return term if args == term.args else Term(op, args, term.sort)
    if op.name == "lambda":
        return abstraction(variables or op.variables, args[0])
    return quantifier(op.name, variables or op.variables, args[0])


class Substitution:
    """Each closed part of a result that has a simple value is a literal."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._expanded: dict[Term, Term] = {}
        self._made: dict[tuple[object, ...], Term] = {}
        self._steps_left = evaluator.limits.max_steps

    def expand(self, root: Term) -> Term:
        """`root` with each call replaced by the body that the problem or the model gives it."""
        done = self._expanded
        pending = [root]
        while pending:
            term = pending.pop()
            if term in done:
                continue
            value = self._literal(term)
            if value is not None:
                done[term] = value
                continue
            function = self._definition(term)
            body = None if function is None else function.body
            missing = [part for part in [*term.args, body] if part and part not in done]
            if missing:
                pending += [term, *missing]
                continue
            args = [done[arg] for arg in term.args]
            if function is None or body is None:
                done[term] = self._make(term, args)
                continue
            result = self.instance(done[body], dict(zip(function.variables, args, strict=False)))
            if not isinstance(term.op, Function):
                by_zero = core.EQUALS.make([args[1], literal(0, args[1].sort)])
                result = core.ITE.make([by_zero, result, rebuilt(term, args)])
            done[term] = result
        return done[root]

    def instance(self, body: Term, values: dict[Term, Term]) -> Term:
        """`body` with terms in place of its free variables."""
        done = dict(values)
        pending = [body]
        while pending:
            term = pending.pop()
            if term in done:
                continue
            if term.closed:
                done[term] = term
                continue
            # Each copy of a binder gets variables of its own, so that none can be captured.
            bound = term.op.variables if isinstance(term.op, Binder) else []
            for old in bound:
                if old not in done:
                    done[old] = variable(old.op.name, old.sort)
            missing = [arg for arg in term.args if arg not in done]
            if missing:
                pending += [term, *missing]
            else:
                args = [done[arg] for arg in term.args]
                done[term] = self._make(term, args, [done[old] for old in bound])
        return done[body]

    def replace(self, root: Term, parts: dict[Term, Term]) -> Term:
        """`root` with other closed terms in place of some closed ones."""
        done = dict(parts)
        for term in subterms([root]):
            if term not in done:
                args = [done[arg] for arg in term.args]
                done[term] = term if args == term.args else self._make(term, args)
        return done[root]

    def _definition(self, term: Term) -> Function | None:
        """A recursive or polymorphic one is not expanded, which only forgets facts."""
        op, model = term.op, self.evaluator.model
        if isinstance(op, Function):
            function = model.definitions.get(op, op)
            return None if function.recursive or function.generic else function
        if isinstance(op, Builtin) and op.name in _DIVISIONS and term.sort in (INT, REAL):
            override = model.override_for(term)
            return override if override is not None and self._is_total(override) else None
        return None

    def _is_total(self, override: Function) -> bool:
        """Whether a result for division by zero rests on no such division itself."""
        plain = Evaluator(self.evaluator.model.without_overrides(), self.evaluator.limits)
        return override.body is not None and all(
            is_exact(plain.value(part)) if part.closed else _is_core(part.op)
            for part in subterms([override.body])
        )

    def _make(self, term: Term, args: list[Term], variables: list[Term] | None = None) -> Term:
        self._steps_left -= 1
        if self._steps_left < 0:
            size = f"more than {self.evaluator.limits.max_steps:,} terms"
            raise Undecided(
                f"the model makes it {size}; --max-steps raises this", Reason.STEP_LIMIT
            )
        if term.op is core.ITE and args[0].op is LITERAL:
            return args[1 if args[0].value else 2]
        key = (term.op, term.sort, *args, *(variables or ()))
        if key not in self._made:
            self.evaluator.deadline.check()
            made = rebuilt(term, args, variables)
            self._made[key] = self._literal(made) or self._pointwise(made) or made
        return self._made[key]

    def _literal(self, term: Term) -> Term | None:
        if term.op is LITERAL:
            return term
        value = self.evaluator.value(term) if term.closed else None
        if value is None or not is_exact(value) or isinstance(value, Data):
            return None
        return literal(value, term.sort)

    def _pointwise(self, term: Term) -> Term | None:
        """A comparison of two `lambda`s that evaluation gives up on, as a quantified formula."""
        if term.op not in (core.EQUALS, core.DISTINCT) or len(term.args) != 2 or not term.closed:
            return None
        sort, value = term.args[0].sort, self.evaluator.value(term)
        if sort.symbol is not ARRAY or not (isinstance(value, Open) and value.cause.unsupported):
            return None
        index = variable("index", sort.args[0])
        same = core.EQUALS.make([SELECT.make([array, index]) for array in term.args])
        everywhere = quantifier("forall", [index], same)
        return everywhere if term.op is core.EQUALS else core.NOT.make([everywhere])


def _is_core(op: Op) -> bool:
    return isinstance(op, Variable) or core.OPERATORS.get(op.name) is op
