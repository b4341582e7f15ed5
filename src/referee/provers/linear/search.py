"""Branch and bound in which every node is closed by an exact proof."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Final, NamedTuple, assert_never

from gmpy2 import mpq

from referee.limits import Deadline, TimeLimit
from referee.linear.numbers import short_text
from referee.linear.problem import ZERO, Problem, Terms
from referee.linear.vipr.convexity import Square, Tangents
from referee.linear.vipr.sums import value_at
from referee.provers.linear.branching import Pseudocosts
from referee.provers.linear.completion import complete
from referee.provers.linear.conditions import Conditions
from referee.provers.linear.model import Goal, Level, Model, common_unit
from referee.provers.linear.proof import Step, approximate
from referee.provers.linear.propagation import Propagator, bound_by_single_terms, round_sides
from referee.provers.linear.quadratic import TINY, QuadraticRelaxation
from referee.provers.linear.relaxation import Endless, Fractional, Integral, Relaxation
from referee.provers.linear.result import Result, solve_lp
from referee.provers.linear.simplex import Optimal
from referee.provers.linear.tree import SHALLOW, Node, Tree

# The goal counts only after this many nodes, so that easy problems are solved outright.
_PATIENCE: Final = 300
_NODES_BEFORE_HEURISTIC: Final = {True: 20, False: 400}
"""By whether HiGHS is loaded anyway."""
_REPEATS_BEFORE_LATTICE: Final = {True: 12, False: 3}
_DIVE_NODES: Final = 24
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
        squares: list[Square] | None = None,
    ) -> None:
        """A quadratic cost needs `squares`."""
        self._problem = problem
        self._deadline = deadline
        self._request = request = request or Request()
        self._goal = request.goal
        self._progress = request.progress
        self._patience = Deadline(deadline.remaining() / 8)
        self._next_report = Deadline(_REPORT_SECONDS)
        self._model = Model(problem)
        if squares is not None:
            self._model.squares = squares
            self._model.tangents = Tangents(self._model.statement, squares, deadline)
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
        if not (model.statement.integers or model.statement.conditions or model.products):
            return solve_lp(model, self._deadline)
        try:
            if hint is not None:
                self._complete(hint)
            self._search()
        except TimeLimit:
            # What has been proved so far is the result.
            pass
        outline = tree.bound_so_far(tree.root)
        conclusion = self._concluded(tree.root.proof or outline)
        return Result(model, conclusion, self._point, self._ray, self._concluded(outline))

    def _concluded(self, step: Step | None) -> Step | None:
        if step is None or step.terms is not self._model.objective:
            return step
        return None if self._ray is not None else self._model.round_up(step)

    def _search(self) -> None:
        model, tree = self._model, self._tree
        bound_by_single_terms(model)
        if (proof := self._by_one_tangent() or self._presolve()) is not None:
            tree.close(tree.root, proof)
            return
        self._relaxation = self._new_relaxation()
        self._strengthen_root()
        self._dive.append(tree.root)
        while tree.root.proof is None and (self.nodes == 0 or self._cutoff() > -inf):
            self._deadline.check()
            node = self._next_node()
            if not tree.enter(node):
                continue
            self.nodes += 1
            if (proof := self.solve_node(node)) is not None:
                tree.close(node, proof)
            if self.nodes == _NODES_BEFORE_HEURISTIC[self._relaxation.guide is not None]:
                self._ask_highs()
            self._report()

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
        if not (model.statement.integers or model.statement.conditions):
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

    def _strengthen_root(self) -> None:
        guide = self._relaxation.guide
        if guide is None or self._model.products or not self._model.statement.integers:
            return
        from referee.provers.linear.cutting import add_cuts

        relaxed = self._relaxation.solve(self._cutoff(), True)
        if isinstance(relaxed, Fractional):
            self._tree.root.bound = relaxed.bound
            enough = approximate(self._relaxation.threshold(self._cutoff()))
            add_cuts(self._model, guide, enough, Deadline(min(self._deadline.remaining() / 4, 10)))

    def _cutoff(self) -> Level:
        """A node is closed by a bound of at least this."""
        if self._cost is not None and self._ray is not None:
            return -inf
        best: Level = inf if self._cost is None else self._cost
        is_patient = self.nodes < _PATIENCE and not self._patience.expired()
        is_patient &= len(self._model.terms) <= (TINY if self._model.products else inf)
        if self._goal is None or self._ray is not None or is_patient:
            return best
        return min(best, self._goal(self._cost))

    def _next_node(self) -> Node:
        """Depth first, for warm starts, with regular jumps to the node of the lowest bound."""
        if self.nodes % _DIVE_NODES == 0:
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
        outcome = self._relaxation.solve(cutoff, node.depth <= SHALLOW)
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
            room = max(cutoff - value_at(self._model.cost, simplex.values), ZERO)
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

        if self._tree.root.proof is not None or self._problem.extensions():
            return
        model = Model(self._problem)
        if self._ray is not None:
            model.drop_objective()
        seconds = min(self._deadline.remaining() / 4, 10)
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
