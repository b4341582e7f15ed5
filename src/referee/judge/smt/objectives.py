"""Judges printed objectives, and the claim that a model is optimal.

An objective is attained if the model, or else some checked model, gives it its printed value. It
is optimal if a certificate shows that nothing is better.
"""

from typing import Any, Final, NamedTuple

from referee.judge.options import Options
from referee.judge.smt.evidence import Certified, Satisfied, settle
from referee.judge.smt.model_text import printed_evaluator
from referee.judge.smt.optima import Optimum, read_optima
from referee.judge.smt.replies import Replies
from referee.judge.smt.search import own_reason
from referee.judge.smt.words import objectives as words
from referee.judge.smt.words.unsat import not_found
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.values import is_exact
from referee.smt.syntax.builtins import builtin
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.numbers import quotient
from referee.smt.syntax.requests import Objective, Optimization
from referee.smt.syntax.scopes import Assertion, Query
from referee.smt.syntax.sorts import REAL
from referee.smt.syntax.terms import FALSE, Opaque, Term, literal, subterms
from referee.smt.theories.core import AND, EQUALS, OR
from referee.verdict import VERIFIED, Claim, Outcome, Reason, Undecided

# No search can confirm an infinite or infinitesimal value, but missing these marks refutes one.
_FAR: Final = 10**30
_UNSIGNED: Final = {">": "bvugt", ">=": "bvuge", "<": "bvult", "<=": "bvule"}


class Judged(NamedTuple):
    claims: list[Claim]
    not_checked: list[str]


class _Target(NamedTuple):
    objective: Objective
    optimum: Optimum


def judge_objectives(
    query: Query, optimization: Optimization, replies: Replies, holds: bool, options: Options
) -> Judged:
    """`holds` says whether the model is verified."""
    judge = _Judge(query, optimization, holds, options)
    objectives = optimization.objectives
    lists = [replies.transcript.words(each) for each in replies.objectives]
    printed = read_optima(lists[0], options.limits) if lists else None
    if any(isinstance(p.op, Opaque) for p in subterms(each.term for each in objectives)):
        return Judged([], ["objective"] * bool(lists) + ["optimal"])
    if printed is not None and len(printed) != len(objectives):
        # A list that cannot be matched must not shield the model.
        judge.not_checked.append("objective")
        printed, lists = None, []
    elif lists and not (printed and _is_about(printed, objectives, query)):
        return Judged([], ["objective", "optimal"])
    evaluator = printed_evaluator(query, replies, options) if printed or not judge.is_box else None
    values = [_value(each.term, evaluator) for each in objectives]
    if printed and judge.is_box:
        # Each objective has a model of its own, and only one of them is printed.
        pairs = zip(printed, values, strict=True)
        if all(v is not None and o.is_attained and v != o.value for o, v in pairs):
            judge.not_checked.append("optimality of the printed model")
        values = [None] * len(values)
    optima = printed or [Optimum(value, True) for value in values]
    targets = [_Target(*pair) for pair in zip(objectives, optima, strict=True)]
    if printed:
        judge.printed(targets, values)
        judge.not_checked += ["objective"] * any(other != lists[0] for other in lists)
    elif None in values or replies.transcript.declined:
        # A solver that refuses `maximize` goes on, and claims no optimum.
        judge.not_checked.append("optimal")
    else:
        judge.unprinted(targets)
    return Judged(judge.claims, judge.not_checked)


def _is_about(printed: list[Optimum], objectives: list[Objective], query: Query) -> bool:
    """Whether none bears the name of another term than its objective."""
    return all(
        each.is_soft or query.scope.symbols.get(optimum.label, each.term) is each.term
        for optimum, each in zip(printed, objectives, strict=True)
    )


def _value(term: Term, evaluator: Evaluator | None) -> Any:
    """None where the model does not settle it."""
    try:
        value = None if evaluator is None else evaluator.value(term)
    except IllFormed:
        return None
    return value if is_exact(value) else None


class _Judge:
    def __init__(
        self, query: Query, optimization: Optimization, holds: bool, options: Options
    ) -> None:
        self.claims: list[Claim] = []
        self.not_checked: list[str] = []
        self._query = query
        self._model_holds = holds
        self._options = options._replace(hints=None)
        self._priority = optimization.priority if len(optimization.objectives) > 1 else "lex"
        self.is_box = self._priority == "box"

    def printed(self, targets: list[_Target], values: list[Any]) -> None:
        inexact = [place for place, each in enumerate(targets) if not each.optimum.is_attained]
        if inexact and not self.is_box:
            # No model reaches that value, so the others have nothing to be measured at.
            targets = targets[: inexact[0] + 1] if self._priority == "lex" else []
        reached = self._reached(targets, values) if targets else None
        if reached is None or (inexact and reached.outcome is Outcome.VERIFIED):
            self.not_checked.append("objective")
        else:
            self.claims.append(reached)
            if reached.outcome is Outcome.REFUTED:
                return
        bounded = [each for each in targets if each.optimum.value is not None]
        claim = self._optimal(bounded) if bounded and self._options.prove else None
        if claim is None or (claim.outcome is Outcome.VERIFIED and len(bounded) < len(values)):
            self.not_checked.append("optimal")
        else:
            self.claims.append(claim)

    def unprinted(self, targets: list[_Target]) -> None:
        """Where there is no optimum, z3 prints any model. Only `get-objectives` would tell."""
        claim = self._optimal(targets) if self._options.prove else None
        is_beaten = claim is not None and claim.reason is Reason.BETTER_MODEL
        if claim is None or (is_beaten and not self._has_optimum(targets)):
            self.not_checked.append("optimal")
        else:
            self.claims.append(claim)

    def _has_optimum(self, targets: list[_Target]) -> bool:
        objectives = [each.objective for each in targets]
        infinite = [each for each in objectives if not (each.is_soft or each.term.sort.width)]
        if any(each.term.sort is REAL for each in infinite):
            return False
        far = OR.make([_reaches(_Target(each, Optimum(None, False))) for each in infinite])
        return not infinite or isinstance(self._settle(far), Certified)

    def _reached(self, targets: list[_Target], values: list[Any]) -> Claim | None:
        """The claim that the printed values are reached; None if that takes a forbidden search."""
        is_shown = self._model_holds
        for (objective, optimum), value in zip(targets, values, strict=False):
            if not optimum.is_attained or value is None:
                is_shown = False
            elif value != optimum.value:
                said = words.other_value(objective, optimum, value)
                return said.claim("objective", Reason.WRONG_OBJECTIVE)
        if not is_shown and not self._options.prove:
            return None
        groups = [[each] for each in targets] if self.is_box else [targets]
        for group in [] if is_shown else groups:
            found = self._settle(AND.make([_reaches(each) for each in group]))
            if isinstance(found, Certified):
                return words.out_of_reach(group).claim("objective", Reason.WRONG_OBJECTIVE)
            if isinstance(found, Undecided):
                return not_found(found).claim("objective", own_reason(found))
        return words.attained(targets, self.is_box).claim("objective", VERIFIED)

    def _optimal(self, targets: list[_Target]) -> Claim:
        found = self._settle(self._improvement(targets))
        if isinstance(found, Undecided):
            return not_found(found).claim("optimal", found.reason or Reason.NO_EVIDENCE)
        if isinstance(found, Certified):
            return words.none_better(targets, self._priority).claim("optimal", VERIFIED)
        said = words.better(targets, found, self._query, self._options)
        return said.claim("optimal", Reason.BETTER_MODEL, found.check.artifact or found.artifact)

    def _improvement(self, targets: list[_Target]) -> Term:
        # A limit that is only approached is beaten by reaching it.
        better = [_beyond(o, best.value, strictly=best.is_attained) for o, best in targets]
        no_worse = [_beyond(o, best.value, strictly=False) for o, best in targets]
        if self._priority == "lex":
            return OR.make([AND.make([*no_worse[:n], each]) for n, each in enumerate(better)])
        return OR.make(better) if self.is_box else AND.make([*no_worse, OR.make(better)])

    def _settle(self, formula: Term) -> Certified | Satisfied | Undecided:
        query = self._query
        extended = Query(query.number, query.scope, [])
        extended.assertions = [*query.assertions, Assertion(formula, "", Tokens(""), 0)]
        try:
            return settle(extended, self._options)
        except Undecided as undecided:
            return undecided


def _reaches(target: _Target) -> Term:
    """What some model satisfies if the printed value is right."""
    objective, (value, is_attained, _) = target
    sign = 1 if objective.maximize else -1
    if value is None:
        return _beyond(objective, sign * _FAR, strictly=False)
    if not is_attained:
        return _beyond(objective, value - quotient(sign, _FAR), strictly=False)
    return _compare("=", objective.term, value)


def _beyond(objective: Objective, value: Any, strictly: bool) -> Term:
    """That the objective is better than `value`, or no worse. Bit-vectors are unsigned."""
    name = (">" if objective.maximize else "<") + ("" if strictly else "=")
    return _compare(name, objective.term, value)


def _compare(name: str, term: Term, value: Any) -> Term:
    width = term.sort.width
    if width and not (isinstance(value, int) and 0 <= value < 1 << width):
        return FALSE
    op = EQUALS if name == "=" else builtin(_UNSIGNED[name] if width else name)
    assert op is not None
    return op.make([term, literal(value, term.sort if isinstance(value, int) else REAL)])
