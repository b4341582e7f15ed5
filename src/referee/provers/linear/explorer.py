"""Branch and bound in which every node is closed by an exact proof."""

from collections.abc import Callable
from contextlib import closing, suppress
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Final, assert_never

from gmpy2 import mpq

from referee.limits import Deadline, TimeLimit
from referee.linear.numbers import short_text
from referee.linear.problem import ZERO, Terms
from referee.linear.vipr.sums import value_at
from referee.provers.linear.branching import Pseudocosts
from referee.provers.linear.model import Goal, Level, Model, common_unit
from referee.provers.linear.proof import Step, approximate
from referee.provers.linear.propagation import Propagator
from referee.provers.linear.quadratic import TINY
from referee.provers.linear.relaxation import Endless, Fractional, Integral, Relaxation
from referee.provers.linear.simplex import Optimal
from referee.provers.linear.tree import SHALLOW, Node, Tree

# The goal of a small problem counts only after this many nodes, so that it is solved outright.
_PATIENCE: Final = 300
_SMALL: Final = 200
# With this many variables, or a fifth as many products, fewer open nodes get a proved bound.
_LARGE: Final = 2000
_REPEATS_BEFORE_LATTICE: Final = {True: 12, False: 3}
"""By whether HiGHS guides."""
_DIVE_NODES: Final = 24
_NODES_PER_JOB: Final = 24
_REPORT_SECONDS: Final = 0.5


class Explorer:
    """Costs are those of the model: minimised, and without the constant."""

    _relaxation: Relaxation
    _propagator: Propagator

    def __init__(
        self,
        model: Model,
        deadline: Deadline,
        goal: Goal | None,
        progress: Callable[[str], None] | None,
        constant: mpq = ZERO,
    ) -> None:
        """`constant` is the objective's, for `progress`."""
        self._model = model
        self._deadline = deadline
        self._goal = goal
        self._progress = progress
        self._constant = constant
        self._patience = Deadline(deadline.remaining() / 8)
        self._next_report = Deadline(_REPORT_SECONDS)
        self._is_worker = False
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

    def solve_part(
        self, start: list[mpq] | None, jobs: int
    ) -> tuple[Step | None, list[mpq] | None]:
        """For a model that is prepared already: its conclusion so far, and its best point."""
        tree = self._tree
        self._relaxation = Relaxation(self._model, self._deadline)
        self._propagator = Propagator(self._model)
        if start is not None:
            self._offer(start)
        with suppress(TimeLimit):
            self._explore(tree.root, jobs)
        return tree.root.proof or tree.bound_so_far(tree.root), self._point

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
            if not self._is_worker:
                self._between_nodes()

    def _share(self, jobs: int) -> None:
        """Have other processes close the open nodes."""
        from referee.provers.linear.forking import can_fork
        from referee.provers.linear.parallel import in_parallel

        def work(node: Node) -> tuple[Step | None, list[mpq] | None]:
            self._is_worker = True
            with suppress(TimeLimit):
                if all(ancestor.proof is None for ancestor in node.path()):
                    self._explore(node)
            return node.proof, self._point

        if not can_fork() or self._ray is not None or self._tree.root.bound is None:
            return
        nodes = [*self._dive, *(node for _, _, node in sorted(self._waiting))]
        with closing(in_parallel(self._model, nodes, work, jobs, self._deadline)) as shared:
            for done, (node, (proof, point)) in enumerate(shared, 1):
                if point is not None:
                    self._offer(point)
                if proof is not None and all(ancestor.proof is None for ancestor in node.path()):
                    self._tree.close(node, proof)
                if self._progress is not None:
                    self._progress(f"{done} of {len(nodes)} subtrees, on {jobs} cores")
                if self._tree.root.proof is not None or self._cutoff() == -inf:
                    break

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
        shallow = SHALLOW if len(model.terms) + 5 * len(model.products) < _LARGE else SHALLOW // 2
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

    def _offer(self, point: list[mpq]) -> None:
        cost = self._model.value(point)
        if self._cost is None or cost < self._cost:
            self._point, self._cost = point, cost

    def _lowest_estimate(self) -> float:
        nodes = [*self._dive, *(node for _, _, node in self._waiting[:1])]
        return min((node.estimate for node in nodes), default=inf)

    def _between_nodes(self) -> None:
        if self._progress is None or not self._next_report.expired():
            return
        self._next_report = Deadline(_REPORT_SECONDS)
        sign, constant = self._model.sign, self._constant
        best = "none" if self._cost is None else short_text(sign * self._cost + constant)
        bound = sign * self._lowest_estimate() + approximate(constant)
        self._progress(f"{self.nodes:,} nodes; best {best}; bound about {bound:.8g}")
