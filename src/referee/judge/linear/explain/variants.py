"""Changed copies of a problem, and proofs about them within a share of the time."""

from collections.abc import Iterator, Sequence
from itertools import count

from gmpy2 import mpq

from referee.judge.linear.evidence import prove
from referee.judge.options import Options
from referee.limits import NEVER, Deadline, TimeLimit
from referee.linear.point import is_feasible
from referee.linear.problem import ZERO, Problem, Row, Terms
from referee.linear.vipr.checker import Certified
from referee.provers.linear.completion import complete
from referee.verdict import Undecided


def share(options: Options, fraction: float) -> Options:
    """Options that end after this fraction of the time that is left."""
    return options._replace(deadline=Deadline(fraction * options.deadline.remaining()))


def attempt(
    problem: Problem, options: Options, hint: Sequence[mpq] | None = None
) -> Certified | None:
    """Checked facts, or None where the search showed nothing in its time."""
    if options.deadline.expired():
        return None
    try:
        return prove(problem, options._replace(progress=None), hint=hint).facts
    except Undecided:
        return None


def point_near(problem: Problem, values: list[mpq], options: Options) -> list[mpq] | None:
    """An exactly feasible point near nearly feasible values, if one is found in the time."""
    try:
        point = complete(problem.copy(), values, options.deadline)
    except TimeLimit:
        return None
    return point if point is not None and is_feasible(problem, point, NEVER) else None


def is_optimum(facts: Certified) -> bool:
    return facts.value is not None and facts.value == facts.bound


def with_objective(problem: Problem, costs: Terms, maximize: bool = False) -> Problem:
    twin = problem.copy()
    twin.maximize, twin.constant, twin.products, twin.later_objectives = maximize, ZERO, {}, []
    for j, column in enumerate(twin.columns):
        column.cost = costs.get(j, ZERO)
    return twin


def relaxed(problem: Problem) -> Problem:
    """An LP with the problem's linear costs and all of its points. Rows keep their places."""
    twin = problem.copy()
    twin.sos, twin.products, twin.later_objectives = [], {}, []
    twin.rows = [Row(r.name, {}) if r.products or r.indicator else r for r in twin.rows]
    for column in twin.columns:
        if column.semicontinuous:
            column.lower = None if column.lower is None else min(column.lower, ZERO)
            column.upper = None if column.upper is None else max(column.upper, ZERO)
        column.integer = column.semicontinuous = False
    return twin


def fresh_names(problem: Problem) -> Iterator[str]:
    """Names for added columns, which a certificate must be able to tell from the user's."""
    taken = {column.name for column in problem.columns}
    return (name for k in count() if (name := f"added{k}") not in taken)
