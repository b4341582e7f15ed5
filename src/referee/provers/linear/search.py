"""Branch and bound in which every node is closed by an exact proof."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.limits import Deadline, TimeLimit
from referee.linear.numbers import short_text
from referee.linear.problem import ONE, ZERO, Problem, Terms
from referee.linear.vipr.rules import GREATER
from referee.linear.vipr.sums import value_at
from referee.provers.linear.blocks import blocks_of, part_of
from referee.provers.linear.branching import Pseudocosts
from referee.provers.linear.completion import complete
from referee.provers.linear.conditions import Conditions
from referee.provers.linear.model import Goal, Level, Model, common_unit
from referee.provers.linear.proof import Step, approximate, combination
from referee.provers.linear.propagation import Propagator, bound_by_single_terms, round_sides
from referee.provers.linear.quadratic import TINY, QuadraticRelaxation
from referee.provers.linear.relaxation import Endless, Fractional, Integral, Relaxation, needs_guide
from referee.provers.linear.result import Result, solve_lp
from referee.provers.linear.simplex import Optimal
from referee.provers.linear.tree import SHALLOW, Node, Tree

# The goal of a small problem counts only after this many nodes, so that it is solved outright.
_PATIENCE: Final = 300
_SMALL: Final = 200
# With this many variables, fewer open nodes get a proved bound.
_LARGE: Final = 2000
_NODES_BEFORE_HEURISTIC: Final = 400
_REPEATS_BEFORE_LATTICE: Final = {True: 12, False: 3}
"""By whether HiGHS guides."""
_DIVE_NODES: Final = 24
_NODES_PER_JOB: Final = 24
_REPORT_SECONDS: Final = 0.5


class Request(NamedTuple):
    """Without a `goal`, a search aims at gap 0."""

    goal: Goal | None = None
    hint: Sequence[mpq] | None = None
    """A point that is nearly feasible."""
    progress: Callable[[str], None] | None = None
    jobs: int = 1
    may_raise: bool = False
    """Whether the data are rounded, so that a diagonal may be raised to make the cost convex."""


class Search:
    """Costs are those of the model: minimised, and without the constant."""

    def __init__(
        self,
        problem: Problem,
        deadline: Deadline,
        request: Request | None = None,
        model: Model | None = None,
    ) -> None:
        """A quadratic cost needs a `model` that has its tangents."""
        self._problem = problem
        self._deadline = deadline
        self._request = request = request or Request()
        self._goal = request.goal
        self._progress = request.progress
        self._patience = Deadline(deadline.remaining() / 8)
        self._heuristic: Deadline | None = Deadline(min(deadline.remaining() / 3, 20))
        """When HiGHS is asked for a better point, unless that has been done."""
        self._next_report = Deadline(_REPORT_SECONDS)
        self._model = model or Model(problem)
        self._tree = Tree(self._model, -inf)
        self._pseudocosts = Pseudocosts(self._model)
        self._directions: dict[tuple[tuple[int, mpq], ...], int] = {}
        self._dive: list[Node] = []
        self._waiting: list[tuple[float, int, Node]] = []
        self._ticket = count()
        self._point: list[mpq] | None = None
        self._cost: mpq | None = None
        self._ray: Terms | None = None
        self.nodes = 0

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
            self._ask_highs()
        root = strengthen(model, self._tree.root, self._cost, self._cutoff(), self._deadline)
        if isinstance(root, Step):
            return root
        self._relaxation, self._propagator = root, Propagator(model)
        return None

    def _explore(self, top: Node, jobs: int = 1) -> None:
        tree = self._tree
        tree.top, self._dive, self._waiting = top, [top], []
        while top.proof is None and (self.nodes == 0 or self._cutoff() > -inf):
            self._deadline.check()
            if jobs > 1 and len(self._waiting) >= _NODES_PER_JOB * jobs:
                self._share(jobs)
                jobs = 1
                continue
            node = self._next_node(jobs > 1)
            if not tree.enter(node):
                continue
            self.nodes += 1
            if (proof := self.solve_node(node)) is not None:
                tree.close(node, proof)
            is_due = self._heuristic is not None and self._heuristic.expired()
            if is_due or (self._point is None and self.nodes == _NODES_BEFORE_HEURISTIC):
                self._ask_highs()
            self._report()

    def _share(self, jobs: int) -> None:
        """Have other processes close the open nodes."""
        from referee.provers.linear.parallel import can_fork, in_parallel

        def work(node: Node) -> tuple[Step | None, list[mpq] | None]:
            self._progress = self._heuristic = None
            with suppress(TimeLimit):
                if all(ancestor.proof is None for ancestor in node.path()):
                    self._explore(node)
            return node.proof, self._point

        if not can_fork() or self._ray is not None or self._tree.root.bound is None:
            return
        nodes = [*self._dive, *(node for _, _, node in sorted(self._waiting))]
        shared = in_parallel(self._model, nodes, work, jobs, self._deadline)
        for done, (node, (proof, point)) in enumerate(shared, 1):
            if point is not None:
                self._offer(point)
            if proof is not None and all(ancestor.proof is None for ancestor in node.path()):
                self._tree.close(node, proof)
            if self._progress is not None:
                self._progress(f"{done} of {len(nodes)} subtrees, on {jobs} cores")
            if self._tree.root.proof is not None or self._cutoff() == -inf:
                break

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
        """Its conclusion and its best point. `left` blocks share the time, most to the next."""
        seconds = self._deadline.remaining() * min(1, 3 / left)
        request = Request(lambda best: inf if best is None else best - spare, None, self._progress)
        search = Search(self._problem, Deadline(seconds), request, part)
        search._heuristic, search._patience, tree = None, Deadline(0), search._tree
        search._relaxation, search._propagator = (
            Relaxation(part, search._deadline),
            Propagator(part),
        )
        if self._point is not None:
            search._offer(self._point)
        with suppress(TimeLimit):
            search._explore(tree.root, self._request.jobs)
        return tree.root.proof or tree.bound_so_far(tree.root), search._point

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

    def _cutoff(self) -> Level:
        """A node is closed by a bound of at least this."""
        if self._cost is not None and self._ray is not None:
            return -inf
        best: Level = inf if self._cost is None else self._cost
        is_patient = self.nodes < _PATIENCE and not self._patience.expired()
        is_patient &= len(self._model.terms) <= (TINY if self._model.products else _SMALL)
        if self._goal is None or self._ray is not None or is_patient:
            return best
        return min(best, self._goal(self._cost))

    def _next_node(self, is_widening: bool) -> Node:
        """Depth first, for warm starts, with regular jumps to the node of the lowest bound."""
        if is_widening or self.nodes % _DIVE_NODES == 0:
            while self._dive:
                node = self._dive.pop()
                heappush(self._waiting, (node.estimate, next(self._ticket), node))
        return self._dive.pop() if self._dive else heappop(self._waiting)[2]

    def solve_node(self, node: Node) -> Step | None:
        """The step that closes the current node, or None after branching on it."""
        model, cutoff = self._model, self._cutoff()
        if node.bound is not None and model.level(node.bound) >= cutoff:
            return node.bound
        changed = [variable for variable, _ in node.assumed]
        conflict = next(filter(None, map(model.crossing, changed)), None)
        if conflict := conflict or self._propagator.run(changed, self._tree.tighten):
            return conflict
        shallow = SHALLOW if len(model.terms) < _LARGE else SHALLOW // 2
        outcome = self._relaxation.solve(cutoff, node.depth <= shallow)
        match outcome:
            case Step():
                self._learn(node, approximate(min(cutoff, model.level(outcome))))
                return outcome
            case Integral():
                self._offer(outcome.point)
                return outcome.bound
            case Fractional():
                self._learn(node, outcome.estimate)
                node.bound = outcome.bound or node.bound
                self._branch(node, outcome, cutoff)
                return None
            case Endless() if model.statement.conditions:
                self._follow(node, outcome)
                return None
            case Endless():
                self._seek_any_point(outcome.ray)
                return self.solve_node(node)
            case unexpected:
                assert_never(unexpected)

    def _seek_any_point(self, ray: Terms) -> None:
        """With a ray, one integer point settles it."""
        self._ray = ray
        self._tree.root.bound = None
        self._model.drop_objective()
        self._relaxation = Relaxation(self._model, self._deadline)

    def _follow(self, node: Node, endless: Endless) -> None:
        """A ray holds only in some cases of the conditions, so branch until one is kept."""
        model, (values, ray) = self._model, endless
        unit = common_unit({j: rate for j, rate in ray.items() if j < model.size})
        rates = [ray.get(variable, ZERO) / unit for variable in range(len(values))]
        steps = 1
        while (broken := self._relaxation.broken(values, -inf)) is None:
            if all(condition.admits(values, rates) for condition in model.statement.conditions):
                self._point, self._ray = values[: model.size], ray
                self._cost = model.value(self._point)
                return
            values = [value + steps * rate for value, rate in zip(values, rates, strict=True)]
            steps *= 16
        self._branch(node, broken, inf)

    def _learn(self, node: Node, estimate: float) -> None:
        if node.assumption is not None:
            gain = estimate - node.estimate
            self._pseudocosts.observe(node.variable, node.is_up, node.distance, gain)

    def _branch(self, node: Node, relaxed: Fractional, cutoff: Level) -> None:
        if relaxed.choice is not None:
            self._dive += self._tree.split(relaxed.choice, relaxed.estimate)
            return
        guide = self._relaxation.guide if relaxed.estimate > -inf else None
        room = approximate(self._relaxation.threshold(cutoff)) - relaxed.estimate
        variable = self._pseudocosts.choose(relaxed, guide, room)
        value = relaxed.columns[variable]
        size = self._model.size
        repeats = sum(step.variable == variable or step.variable >= size for step in node.path())
        if repeats >= _REPEATS_BEFORE_LATTICE[guide is not None] and not self._model.products:
            variable, value = self._thin_split(node, cutoff) or (variable, value)
        down, up = self._tree.branch(variable, value, relaxed.estimate)
        self._dive += (up, down) if down.distance < up.distance else (down, up)

    def _thin_split(self, node: Node, cutoff: Level) -> tuple[int, mpq] | None:
        from referee.provers.linear.lattice import thin_direction

        simplex, outcome = self._relaxation.solve_exactly()
        if not isinstance(outcome, Optimal):
            return None
        room = None
        if isinstance(cutoff, mpq):
            room = max(cutoff - self._model.value(simplex.values), ZERO)
        terms = thin_direction(self._model, simplex, outcome.reduced, room, mpq(1 << 20))
        if terms is None:
            return None
        value = value_at(terms, simplex.values)
        if len(terms) == 1 and terms[min(terms)] == 1:
            return min(terms), value
        key = tuple(terms.items())
        if key not in self._directions:
            self._directions[key] = self._relaxation.add_row(terms)
        return self._directions[key], value

    def _ask_highs(self) -> None:
        from referee.provers.linear.guide import Guide

        is_allowed, self._heuristic = self._heuristic is not None, None
        if not is_allowed or self._tree.root.proof is not None or self._problem.extensions():
            return
        model = Model(self._problem)
        if self._ray is not None:
            model.drop_objective()
        seconds = min(self._deadline.remaining() / (4 if self._point is None else 12), 10)
        values = Guide(model, self._deadline).integer_point(seconds)
        if values is not None:
            self._complete([mpq(value) for value in values])

    def _complete(self, values: Sequence[mpq]) -> Level:
        """Gives the new cutoff."""
        point = complete(self._problem, values, self._deadline)
        if point is not None:
            self._offer(point)
        return self._cutoff()

    def _offer(self, point: list[mpq]) -> None:
        cost = self._model.value(point)
        if self._cost is None or cost < self._cost:
            self._point, self._cost = point, cost

    def _report(self) -> None:
        if self._progress is None or not self._next_report.expired():
            return
        self._next_report = Deadline(_REPORT_SECONDS)
        sign, constant = self._model.sign, self._problem.constant
        best = "none" if self._cost is None else short_text(sign * self._cost + constant)
        nodes = [*self._dive, *(node for _, _, node in self._waiting[:1])]
        lowest = min((node.estimate for node in nodes), default=inf)
        bound = sign * lowest + approximate(constant)
        self._progress(f"{self.nodes:,} nodes; best {best}; bound about {bound:.8g}")
