"""Finds out what needs explaining, and shares the time among the findings."""

from collections.abc import Sequence
from typing import Final

from gmpy2 import mpq

from referee.judge.explanation import Explanation, Part
from referee.judge.linear.evidence import Proof, prove
from referee.judge.linear.explain import wording
from referee.judge.linear.explain.big_m import leaks, safe_size
from referee.judge.linear.explain.conflict import (
    MANY_ROWS,
    Conflict,
    conflict_of,
    linear_conflict,
    local_conflict,
    rounding_only,
)
from referee.judge.linear.explain.mend import is_least, smallest_mend
from referee.judge.linear.explain.movable import is_link, movable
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
from referee.verdict import Outcome, Reason, Undecided, Verdict

_ALIKE: Final = mpq(1, 10**4)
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
    explanation = _Explainer(problem, plan, verdict, options, move).explain()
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
    def __init__(
        self,
        problem: Problem,
        plan: list[mpq] | None,
        verdict: Verdict | None,
        options: Options,
        move: Sequence[str],
    ) -> None:
        self._problem = problem
        self._plan = plan
        self._claims = () if verdict is None else verdict.claims
        self._options = options
        self._movable = movable(problem, move)
        self._is_restricted = bool(move)
        self._is_nudged = False

    def explain(self) -> Explanation:
        try:
            if self._plan is not None and any(claim.reason in _BROKEN for claim in self._claims):
                return self._broken(self._plan)
            return self._model(self._plan)
        except Undecided as error:
            return Explanation("undecided", f"{error.reason}: {error}")

    def _model(self, plan: list[mpq] | None = None) -> Explanation:
        """A `plan` is feasible within the tolerance."""
        problem, options = self._problem, self._options
        is_lp = problem.is_plain_lp()
        # A small LP is quicker to solve than to look into.
        if plan is None and not (is_lp and len(problem.rows) <= MANY_ROWS):
            conflict = linear_conflict(problem, share(options, 2 / 3))
            if conflict is None and not is_lp:
                conflict = local_conflict(problem, options)
            if conflict is not None:
                return self._infeasible(conflict)
        if is_lp and (vertex := Vertex.of(problem.copy(), options.deadline)):
            parts = price_parts(problem, Sensitivity(problem, vertex, options))
            return self._best(vertex.point, parts)
        options.deadline.check()
        proof = prove(problem, options, hint=plan)
        facts = proof.facts
        if facts.infeasible:
            return self._infeasible(conflict_of(problem, facts, share(options, 2 / 3)))
        if facts.point is None:
            reason, message = proof.unfinished()
            raise Undecided(message, reason)
        if facts.ray is None:
            unfinished = proof if proof.status is None else None
            return self._best(facts.point, plan_parts(problem, facts.point), unfinished)
        stop = stopping_bounds(problem, facts.point, options)
        parts = [wording.runaway_part(problem, facts.ray), wording.stop_part(problem, stop)]
        return Explanation("unbounded", "the objective can improve without end", parts)

    def _best(
        self, point: list[mpq], parts: list[Part], unfinished: Proof | None = None
    ) -> Explanation:
        problem, plan, notes = self._problem, self._plan, []
        value = objective_value(problem, point)
        if plan is not None and any(claim.reason is Reason.BETTER_POINT for claim in self._claims):
            gain = (value - objective_value(problem, plan)) * (1 if problem.maximize else -1)
            if gain > 0:
                parts.insert(0, wording.better_part(problem, plan, point, unfinished is None))
        elif plan is not None and _differs(plan[: problem.own_columns()], point):
            notes.append("the plan shown here is not the answer's own")
        if unfinished is None:
            status, summary = "optimal", f"the problem's optimum is {cell_text(value)}"
        elif any((c.claim, c.outcome) == ("optimal", Outcome.VERIFIED) for c in self._claims):
            status, summary = "optimal", f"within the answer's gap; {unfinished.so_far()}"
        else:
            status, summary = "undecided", ": ".join(unfinished.unfinished())
        return Explanation(status, summary, parts, warnings=notes)

    def _infeasible(self, conflict: Conflict) -> Explanation:
        problem, options = self._problem, self._options
        if not self._is_nudged and (fit := rounding_only(problem, conflict, options)):
            self._problem, self._is_nudged = _nudged(problem, fit), True
            explanation = self.explain()
            explanation.warnings += (f"{wording.rounding_text(problem, fit)}; that is done here",)
            return explanation
        mend, other = smallest_mend(problem, conflict, self._movable, options), None
        if not self._is_restricted and any(is_link(problem, m) for m in mend.moves or ()):
            figures = {m for m in self._movable if not is_link(problem, m)}
            other = smallest_mend(problem, conflict, figures, options)
            if other.moves is None or other.is_local:
                other = None
            elif is_least(problem, tie := other._replace(least=mend.least)):
                mend, other = tie, None
        parts = [
            wording.conflict_part(problem, conflict, self._movable),
            wording.mend_part(problem, mend, conflict, self._is_restricted, other),
        ]
        return Explanation("infeasible", "no plan keeps every row and bound", parts)

    def _broken(self, plan: list[mpq]) -> Explanation:
        problem, options = self._problem, self._options
        found = leaks(problem, plan)
        nearest = nearest_plan(problem, plan, share(options, 1 / 2 if found else 1))
        if nearest is None:
            model = self._model()
            # Rows that conflict only in their rounding have been moved, and the plan tried again.
            if model.status == "infeasible" or self._problem is not problem:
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


def _differs(plan: list[mpq], point: list[mpq]) -> bool:
    return any(abs(a - b) > _ALIKE * (1 + abs(a)) for a, b in zip(plan, point, strict=False))
