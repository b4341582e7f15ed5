"""Strengthens a MILP before the branching: presolving, cuts and fixing, in turns."""

from math import inf
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.provers.linear.cutting import add_cuts
from referee.provers.linear.fixing import fix_by_cost
from referee.provers.linear.guide import Guess
from referee.provers.linear.model import Level, Model
from referee.provers.linear.presolve import simplify
from referee.provers.linear.proof import Step, approximate
from referee.provers.linear.propagation import Propagator
from referee.provers.linear.relaxation import Fractional, Relaxation
from referee.provers.linear.totals import add_totals
from referee.provers.linear.tree import Node

_MOST_TURNS: Final = 4
_LONGEST_SECONDS: Final = 30.0
# Another turn follows if this share of the free integers was fixed, or the cuts ran out of time.
_PROGRESS: Final = 0.1
# Turns are short, since each makes its cuts into rows that the next can tighten and round again.
_SHARE_PER_TURN: Final = 0.4


def strengthen(
    model: Model, root: Node, best: mpq | None, cutoff: Level, deadline: Deadline
) -> Relaxation | Step:
    """The relaxation of the stronger model, or the step that closes the root.

    `best` is the cost of a point that the certificate lists.
    """
    budget = Deadline(min(deadline.remaining() / 2, _LONGEST_SECONDS))
    # Conditions know their rows by number.
    may_simplify = not model.statement.conditions
    if best is not None and (conflict := _bound_by_cost(model, best)):
        return conflict
    turn, is_last = 0, False
    while True:
        if may_simplify:
            simplify(model, deadline)
        if not turn:
            add_totals(model)
        if conflict := next(filter(None, map(model.crossing, model.rows)), None):
            return conflict
        relaxation = Relaxation(model, deadline)
        if (guide := relaxation.guide) is None or is_last:
            return relaxation
        relaxed = relaxation.solve(cutoff, True)
        if not isinstance(relaxed, Fractional):
            return relaxed if isinstance(relaxed, Step) else relaxation
        root.bound = relaxed.bound or root.bound
        free = _free_integers(model)
        enough = approximate(relaxation.threshold(cutoff))
        if best is not None and not turn:
            fix_by_cost(model, guide.duals((enough - relaxed.estimate) / 100), best)
        cutting = Deadline(budget.remaining() * _SHARE_PER_TURN)
        if _free_integers(model) > (1 - 3 * _PROGRESS) * free:
            add_cuts(model, guide, enough, cutting)
            if guide.solve() is not Guess.OPTIMAL or guide.estimate() > enough:
                return relaxation
            if best is not None:
                fix_by_cost(model, guide.duals((enough - guide.estimate()) / 100), best)
        if conflict := Propagator(model).run(model.changed.copy(), model.set_bound):
            return conflict
        if _free_integers(model) > (1 - _PROGRESS) * free and not cutting.expired():
            return relaxation
        turn += 1
        is_last = turn == _MOST_TURNS or budget.expired()


def _bound_by_cost(model: Model, best: mpq) -> Step | None:
    """Bound the columns that only their cost holds back, such as stocks and backlogs.

    Rounded duals prove nothing about a column without a bound until they are repaired, which is
    several times the work of the rest of a node.
    """
    if all(model.high[j] - model.low[j] < inf for j in model.cost):
        return None
    fix_by_cost(model, {}, best)
    return Propagator(model).run(model.changed.copy(), model.set_bound)


def _free_integers(model: Model) -> int:
    return sum(model.low[j] < model.high[j] for j in model.integers)
