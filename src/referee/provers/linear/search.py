"""The search for a whole problem: what comes before the branching, and what comes out of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.limits import NEVER, Deadline, TimeLimit
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.vipr.rules import GREATER
from referee.provers.linear.blocks import blocks_of, part_of
from referee.provers.linear.branching import counts
from referee.provers.linear.completion import complete
from referee.provers.linear.conditions import Conditions
from referee.provers.linear.explorer import Explorer
from referee.provers.linear.model import Goal, Level, Model
from referee.provers.linear.proof import Step, approximate, combination
from referee.provers.linear.propagation import Propagator, bound_by_single_terms, round_sides
from referee.provers.linear.quadratic import QuadraticRelaxation
from referee.provers.linear.relaxation import Relaxation, needs_guide
from referee.provers.linear.result import Result, solve_lp

_NODES_BEFORE_HEURISTIC: Final = 400
_LONGEST_HEURISTIC: Final = 10.0
# With this share of the root's gap still open, a better point is the likelier find.
_HOPELESS: Final = 0.6


class Request(NamedTuple):
    """Without a `goal`, a search aims at gap 0."""

    goal: Goal | None = None
    hint: Sequence[mpq] | None = None
    """A point that is nearly feasible."""
    progress: Callable[[str], None] | None = None
    jobs: int = 1
    may_raise: bool = False
    """Whether the data are rounded, so that a diagonal may be raised to make the cost convex."""


class Search(Explorer):
    def __init__(
        self,
        problem: Problem,
        deadline: Deadline,
        request: Request | None = None,
        model: Model | None = None,
    ) -> None:
        """A quadratic cost needs a `model` that has its tangents."""
        self._problem = problem
        self._request = request = request or Request()
        model = model or Model(problem)
        super().__init__(model, deadline, request.goal, request.progress, problem.constant)
        self._early = Deadline(min(deadline.remaining() / 5, _LONGEST_HEURISTIC))
        self._late = Deadline(deadline.remaining() * 0.8)
        """When HiGHS is asked for a better point."""

    def run(self) -> Result:
        """Search until the goal or the deadline."""
        model, tree, hint = self._model, self._tree, self._request.hint
        if not (model.integers or model.statement.conditions or model.products):
            return solve_lp(model, self._deadline)
        # At the deadline, what has been proved so far is the result.
        with suppress(TimeLimit):
            if hint is not None:
                self._complete(hint)
            if (proof := self._prepare() or self._by_blocks()) is not None:
                tree.close(tree.root, proof)
            else:
                self._explore(tree.root, self._request.jobs)
        outline = tree.bound_so_far(tree.root)
        conclusion = self._concluded(tree.root.proof or outline)
        return Result(model, conclusion, self._point, self._ray, self._concluded(outline))

    def _concluded(self, step: Step | None) -> Step | None:
        """Steps may hold only for points that beat the best one, so no bound may lie beyond it."""
        model = self._model
        if step is None or (self._ray is not None and model.level(step) < inf):
            return None
        step = model.round_up(step) if step.terms is model.objective else step
        if self._cost is None or model.level(step) <= self._cost:
            return step
        sense, side = model.sign * GREATER, model.sign * self._cost
        return Step(model.objective, sense, side, "lin", [step], "1")

    def _prepare(self) -> Step | None:
        """The step that closes the root, if that takes no branching."""
        model = self._model
        bound_by_single_terms(model)
        if (proof := self._by_one_tangent() or self._presolve()) is not None:
            return proof
        if model.products or not model.integers or not needs_guide(model):
            self._relaxation = self._new_relaxation()
            return None
        from referee.provers.linear.root import strengthen

        if self._point is None:
            self._ask_highs(1 / 4)
        root = strengthen(model, self._tree.root, self._cost, self._cutoff(), self._deadline)
        if isinstance(root, Step):
            return root
        self._relaxation, self._propagator = root, Propagator(model, is_frugal=True)
        root.counts = [root.add_row(terms) for terms in counts(model)]
        if self._early is not NEVER:
            # The branching must have had its turn before it is judged.
            self._early = Deadline(min(self._deadline.remaining() / 4, _LONGEST_HEURISTIC))
        return None

    def _by_one_tangent(self) -> Step | None:
        """Where the best point is a QP's optimum, that is all it takes."""
        model, cutoff = self._model, self._cutoff()
        if self._point is None or not model.products or cutoff in (self._cost, -inf):
            return None
        from referee.provers.linear.pricing import tangent_bound

        bound = self._tree.root.bound = tangent_bound(model, self._point, self._deadline)
        return bound if bound is not None and model.level(bound) >= cutoff else None

    def _presolve(self) -> Step | None:
        model = self._model
        if (conflict := round_sides(model)) is not None:
            return conflict
        self._propagator = Propagator(model)
        if not (model.integers or model.statement.conditions):
            return None
        conflict = self._propagator.run(range(model.size), model.set_bound)
        if conflict is None and model.statement.conditions:
            Conditions(model).add_switched_rows()
        return conflict

    def _new_relaxation(self) -> Relaxation:
        model, deadline = self._model, self._deadline
        if not model.products:
            return Relaxation(model, deadline)
        return QuadraticRelaxation(model, deadline, self._point, self._cutoff(), self._complete)

    def _by_blocks(self) -> Step | None:
        """The sum of the bounds of independent blocks, or the absurdity of one."""
        model, guide = self._model, self._relaxation.guide
        if guide is None or model.products or model.statement.conditions:
            return None
        is_bounded = (guess := guide.solve()) is guess.OPTIMAL
        blocks = blocks_of(model, set(guide.fractional(1e-6))) if is_bounded else []
        if len(blocks) < 3:
            return None
        point: list[mpq] | None = list(self._point or [ZERO] * model.size)
        cutoff = self._cutoff()
        spare = ZERO if self._cost is None or isinstance(cutoff, float) else self._cost - cutoff
        bounds = []
        for left, block in zip(range(len(blocks), 0, -1), blocks, strict=True):
            part = part_of(model, block)
            bound, found = self._of_part(part, spare / left, left)
            if bound is None or bound.terms is not part.objective:
                return bound
            bounds.append((bound, ONE))
            if found is None or point is None:
                point = None
                continue
            spare -= max(part.value(found) - part.sign * bound.rhs, ZERO)
            spare = max(spare, ZERO)
            for j in block.columns:
                point[j] = found[j]
        if point is not None:
            self._offer(point)
        total = combination(model.sign * GREATER, bounds)
        total.terms = model.objective
        return total

    def _of_part(self, part: Model, spare: mpq, left: int) -> tuple[Step | None, list[mpq] | None]:
        """`left` blocks share the time, and most of it goes to the next."""

        def goal(best: mpq | None) -> Level:
            return inf if best is None else best - spare

        deadline = Deadline(self._deadline.remaining() * min(1, 3 / left))
        if self._progress is not None:
            self._progress(f"{left:,} independent parts are left")
        return Explorer(part, deadline, goal, None).solve_part(self._point, self._request.jobs)

    def _between_nodes(self) -> None:
        super()._between_nodes()
        if self._early.expired() or (self._point is None and self.nodes == _NODES_BEFORE_HEURISTIC):
            self._early = NEVER
            if self._seems_hopeless():
                self._ask_highs(1 / 4 if self._point is None else 1 / 16)
        elif self._late.expired():
            self._late = NEVER
            if self._seems_hopeless():
                self._ask_highs(0.9)

    def _seems_hopeless(self) -> bool:
        first = min((child.estimate for child in self._tree.root.children), default=-inf)
        if self._cost is None or first == -inf:
            return True
        cutoff = approximate(self._relaxation.threshold(self._cutoff()))
        return cutoff - self._lowest_estimate() > _HOPELESS * (cutoff - first)

    def _ask_highs(self, share: float) -> None:
        """For a point, with this share of the time that is left."""
        from referee.provers.linear.guide import Guide

        self._early = NEVER
        if self._tree.root.proof is not None or self._problem.extensions():
            return
        model = Model(self._problem)
        if self._ray is not None:
            model.drop_objective()
        seconds = min(self._deadline.remaining() * share, _LONGEST_HEURISTIC)
        values = Guide(model, self._deadline).integer_point(seconds)
        if values is not None:
            self._complete([mpq(value) for value in values])

    def _complete(self, values: Sequence[mpq]) -> Level:
        """Gives the new cutoff."""
        point = complete(self._problem, values, self._deadline)
        if point is not None:
            self._offer(point)
        return self._cutoff()
