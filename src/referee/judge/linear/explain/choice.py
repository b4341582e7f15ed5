"""Finds out what needs explaining, and shares the time among the findings."""

from collections.abc import Sequence
from typing import Final

from gmpy2 import mpq

from referee.judge.explanation import Explanation, Part
from referee.judge.linear.evidence import prove
from referee.judge.linear.explain import wording
from referee.judge.linear.explain.big_m import leaks, safe_size
from referee.judge.linear.explain.conflict import (
    Conflict,
    conflict_of,
    quick_conflict,
    rounding_only,
)
from referee.judge.linear.explain.mend import movable, smallest_mend
from referee.judge.linear.explain.nearest import nearest_plan
from referee.judge.linear.explain.price_wording import plan_parts, price_parts
from referee.judge.linear.explain.runaway import stopping_bounds
from referee.judge.linear.explain.sensitivity import Sensitivity
from referee.judge.linear.explain.variants import attempt, share
from referee.judge.linear.tables import cell_text
from referee.judge.options import Options
from referee.linear.point import activity, objective_value
from referee.linear.problem import Problem
from referee.linear.widening import Widening
from referee.provers.linear.explain.vertex import Vertex
from referee.verdict import Reason, Undecided, Verdict

_BROKEN: Final = (Reason.VIOLATED_CONSTRAINT, Reason.TOLERANCE_LEAK)


def explain_problem(
    problem: Problem,
    plan: list[mpq] | None,
    verdict: Verdict | None,
    options: Options,
    move: Sequence[str] = (),
) -> Explanation:
    """Explain the plan if its verdict says that it breaks the problem, and else the problem."""
    options = options._replace(deadline=options.search_deadline(), search_seconds=None)
    reasons = set() if verdict is None else {claim.reason for claim in verdict.claims}
    explanation = _Explainer(problem, options, move).explain(plan, reasons)
    if explanation.status == "infeasible" and (fit := rounding_only(problem, options)):
        explanation = _Explainer(_nudged(problem, fit), options, move).explain(plan, reasons)
        explanation.warnings = (f"{wording.rounding_text(problem, fit)}; that is done here",)
    explanation.verdict = verdict
    explanation.warnings += tuple(problem.warnings if verdict is None else verdict.warnings)
    return explanation


def _nudged(problem: Problem, fit: Widening) -> Problem:
    """An equation is moved and not widened, so that it keeps one limit to range."""
    twin = problem.copy()
    for row in (twin.rows[i] for i in fit.amounts):
        value, is_equation = activity(row, fit.point), row.lower == row.upper
        if is_equation or (row.lower is not None and value < row.lower):
            row.lower = value
        if is_equation or (row.upper is not None and value > row.upper):
            row.upper = value
    return twin


class _Explainer:
    def __init__(self, problem: Problem, options: Options, move: Sequence[str]) -> None:
        self._problem = problem
        self._options = options
        self._movable = movable(problem, move)
        self._is_restricted = bool(move)

    def explain(self, plan: list[mpq] | None, reasons: set[Reason | None]) -> Explanation:
        try:
            if plan is not None and not reasons.isdisjoint(_BROKEN):
                return self._plan(plan)
            return self._model(plan if Reason.BETTER_POINT in reasons else None)
        except Undecided as error:
            return Explanation("undecided", f"{error.reason}: {error}")

    def _model(self, beaten: list[mpq] | None = None) -> Explanation:
        problem, options = self._problem, self._options
        if problem.is_plain_lp() and (vertex := Vertex.of(problem.copy(), options.deadline)):
            parts = price_parts(problem, Sensitivity(problem, vertex, options))
            return _optimal(problem, vertex.point, beaten, parts)
        if conflict := quick_conflict(problem, share(options, 2 / 3)):
            return self._infeasible(conflict)
        proof = prove(problem, options)
        facts = proof.facts
        if facts.infeasible:
            return self._infeasible(conflict_of(problem, facts, share(options, 2 / 3)))
        if proof.status is None or facts.point is None:
            reason, message = proof.unfinished()
            raise Undecided(message, reason)
        if facts.ray is None:
            return _optimal(problem, facts.point, beaten, plan_parts(problem, facts.point))
        stop = stopping_bounds(problem, facts.point, options)
        parts = [wording.runaway_part(problem, facts.ray), wording.stop_part(problem, stop)]
        return Explanation("unbounded", "the objective can improve without end", parts)

    def _infeasible(self, conflict: Conflict) -> Explanation:
        problem = self._problem
        mend = smallest_mend(problem, conflict, self._movable, self._options)
        parts = [
            wording.conflict_part(problem, conflict, self._movable),
            wording.mend_part(problem, mend, conflict, self._is_restricted),
        ]
        return Explanation("infeasible", "no plan keeps every row and bound", parts)

    def _plan(self, plan: list[mpq]) -> Explanation:
        problem, options = self._problem, self._options
        found = leaks(problem, plan)
        nearest = nearest_plan(problem, plan, share(options, 1 / 2 if found else 1))
        if nearest is None and (model := self._model()).status == "infeasible":
            return model
        parts = [wording.nearest_part(problem, plan, nearest)]
        if found:
            cutoff = None if nearest is None else self._cutoff(nearest.point)
            sizes = []
            for done, leak in enumerate(found):
                part = share(options, 1 / min(len(found) - done, 4))
                every = safe_size(problem, leak, None, share(part, 1 / 2))
                optimal = None if cutoff is None else safe_size(problem, leak, cutoff, part)
                sizes.append((leak, every, optimal))
            parts.insert(0, wording.big_m_part(problem, sizes))
        return Explanation("broken-plan", "the plan does not keep every row and bound", parts)

    def _cutoff(self, point: list[mpq]) -> mpq | None:
        """A value that every optimal plan reaches, if it makes a linear row."""
        problem = self._problem
        if problem.products or problem.later_objectives:
            return None
        facts = attempt(problem, share(self._options, 1 / 3), point)
        values = [objective_value(problem, point)]
        values += [] if facts is None or facts.value is None else [facts.value]
        return max(values) if problem.maximize else min(values)


def _optimal(
    problem: Problem, best: list[mpq], beaten: list[mpq] | None, parts: list[Part]
) -> Explanation:
    summary = f"the problem's optimum is {cell_text(objective_value(problem, best))}"
    better = [] if beaten is None else [wording.better_part(problem, beaten, best)]
    return Explanation("optimal", summary, [*better, *parts])
