"""Runs the search, and keeps only what the trusted checker accepts of it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import inf
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.linear.allowances import tolerance_of
from referee.judge.options import Options
from referee.limits import NEVER, Deadline, Limits, TimeLimit
from referee.linear.answer import Status
from referee.linear.flat import flatten
from referee.linear.numbers import magnitude, scaled, short_text
from referee.linear.point import is_feasible, objective_value
from referee.linear.problem import Problem
from referee.linear.vipr.checker import Certified, check_certificate
from referee.linear.vipr.duals import least_cost
from referee.linear.vipr.rounding import can_be_raised
from referee.linear.vipr.rules import InvalidCertificate
from referee.linear.vipr.sums import form_at
from referee.provers.linear.model import Goal
from referee.provers.linear.result import Result, priced_result
from referee.provers.linear.search import Request, Search
from referee.source import Source
from referee.verdict import Artifact, Reason, Undecided

# What a search has proved by its deadline is still worth checking for this long.
_GRACE_SECONDS: Final = 0.75
# Of an explicit limit. The rest is for checking the gap that an unfinished tree has proved.
_SEARCH_SHARE: Final = 0.9
# Up to this many rows times columns, an LP is solved exactly at once.
_SMALL: Final = 20_000


class Proof(NamedTuple):
    """Checked facts about a problem. `limit` says why the search stopped, if time ran out."""

    facts: Certified
    certificate: Artifact
    limit: str = ""
    concave: tuple[str, ...] = ()
    """Columns that can move together so as to show that the objective is not convex."""

    @property
    def status(self) -> Status | None:
        facts = self.facts
        if facts.infeasible:
            return Status.INFEASIBLE
        if facts.ray is not None:
            return Status.UNBOUNDED
        return Status.OPTIMAL if facts.value is not None and facts.value == facts.bound else None

    def so_far(self) -> str:
        """What an unfinished search has shown."""
        value, bound = self.facts.value, self.facts.bound
        if value is not None and bound is not None:
            within = f"within {gap_text(value, bound)} of optimal"
            return f"a feasible point reaches {short_text(value)}, {within}"
        if value is not None:
            return f"a feasible point reaches {short_text(value)}, and no bound is proved"
        if bound is not None:
            return f"no feasible point was found, and none is better than {short_text(bound)}"
        return "no feasible point was found, and no bound is proved"

    def unfinished(self) -> tuple[Reason, str]:
        """Why this proof does not settle the question, and a message."""
        shape = "concave" if self.facts.maximize else "convex"
        if self.concave:
            names = ", ".join(self.concave[:4]) + " and others" * (len(self.concave) > 4)
            message = f"the objective is not {shape} in {names}, so no bound can be proved"
            value = self.facts.value
            found = "" if value is None else f"; the best point found reaches {short_text(value)}"
            return Reason.NOT_CONVEX, message + found
        if self.limit:
            return Reason.TIME_LIMIT, f"{self.limit}; {self.so_far()}"
        if self.facts.raised:
            cause = f"the objective is {shape} only to the rounding of its data"
            return Reason.ROUNDED_DATA, f"{cause}; {self.so_far()}"
        return Reason.NO_EVIDENCE, f"the search ended without a proof; {self.so_far()}"


def gap_text(value: mpq, bound: mpq) -> str:
    """A share of the objective, or an amount where that is 0."""
    return percent_at_most(abs(1 - bound / value)) if value else short_text(abs(bound))


def percent(share: mpq) -> str:
    return f"{short_text(100 * share, 2)}%"


def percent_at_most(share: mpq) -> str:
    """Rounded up, so that a proven gap is never understated."""
    if not share:
        return percent(share)
    unit = scaled(1, magnitude(share) - 1)
    return percent(-(-share // unit) * unit)


def prove(
    problem: Problem,
    options: Options,
    goal: Goal | None = None,
    hint: Sequence[mpq] | None = None,
    duals: Sequence[mpq] | None = None,
    witness: Sequence[mpq] | None = None,
) -> Proof:
    """Without a `goal`, the search aims at gap 0. Raises `Undecided` if it shows nothing.

    `hint` is a point that is nearly feasible, and `duals` are the rows' there. `witness` is a point
    that has been checked to be exactly feasible; the certificate lists it first.
    """
    deadline = options.search_deadline()
    if not problem.is_plain_lp():
        deadline = deadline.within(_SEARCH_SHARE * options.deadline.remaining())
    hint = None if hint is None else tuple(hint)
    is_large = len(problem.rows) * len(problem.columns) > _SMALL and problem.is_plain_lp()
    if is_large and (proof := _by_duals(problem, goal, hint, duals, witness, deadline)) is not None:
        return proof
    may_raise = bool(tolerance_of(options)) and can_be_raised(problem.products)
    request = Request(goal, hint, options.progress, options.jobs, may_raise)
    # The search gets a copy, so that no fault of its own can alter what the checker compares with.
    if any(problem.products.values()):
        from referee.provers.linear.objectives import search_quadratic

        result = search_quadratic(problem.copy(), deadline, request)
    else:
        result = Search(problem.copy(), deadline, request).run()
    limit = _limit(deadline)
    if options.progress is not None:
        options.progress("checking the certificate")
    # Checking may take half as long again as the search might, but not past the caller's limit.
    spare = min(deadline.remaining() + (deadline.seconds or 0) / 2, options.deadline.remaining())
    try:
        proof = _checked(problem, result, witness, options, Deadline(spare + _GRACE_SECONDS), False)
    except TimeLimit:
        limit = f"the time limit of {deadline.seconds:g} s was reached while checking the proof"
        try:
            proof = _checked(problem, result, witness, options, Deadline(_GRACE_SECONDS), True)
        except TimeLimit as error:
            raise TimeLimit(limit, Reason.TIME_LIMIT) from error
    if proof.facts.raised and not may_raise:
        raise _own_fault("it changes the objective")
    return proof._replace(limit=limit, concave=_concave(problem, result.concave))


def _limit(deadline: Deadline) -> str:
    return f"the time limit of {deadline.seconds:g} s was reached" if deadline.expired() else ""


def _own_fault(cause: object) -> Undecided:
    message = f"the checker rejected Referee's own certificate; please report this: {cause}"
    return Undecided(message, Reason.NO_EVIDENCE)


def _concave(problem: Problem, direction: list[mpq] | None) -> tuple[str, ...]:
    """The columns that move in a direction, if the cost does bend downwards there."""
    sign = -1 if problem.maximize else 1
    if direction is None or sign * form_at(problem.products, direction) >= 0:
        return ()
    return tuple(
        column.name for column, rate in zip(problem.columns, direction, strict=True) if rate
    )


class _Stream(Source):
    """A certificate that is read while it is written."""

    def __init__(self, lines: Iterator[str], limits: Limits, deadline: Deadline) -> None:
        super().__init__("<certificate>", "", limits, deadline)
        self._unread = lines
        self.kept: list[str] = []

    def lines(self) -> Iterator[str]:
        for line in self._unread:
            self.deadline.check()
            self.kept.append(line)
            yield line


def _checked(
    problem: Problem,
    result: Result,
    witness: Sequence[mpq] | None,
    options: Options,
    deadline: Deadline,
    in_outline: bool,
) -> Proof:
    stream = _Stream(result.certificate(deadline, witness, in_outline), options.limits, deadline)
    try:
        facts = check_certificate(stream, problem)
    except InvalidCertificate as error:
        raise _own_fault(error) from error
    if facts.widening is not None:
        raise _own_fault("it widens rows")
    return Proof(facts, Artifact(".vipr", partial(_text, stream.kept)))


def _text(lines: Iterable[str]) -> str:
    return "\n".join([*lines, ""])


def _by_duals(
    problem: Problem,
    goal: Goal | None,
    hint: tuple[mpq, ...] | None,
    duals: Sequence[mpq] | None,
    witness: Sequence[mpq] | None,
    deadline: Deadline,
) -> Proof | None:
    """An LP's point and bound, checked directly. None if they miss the goal and time remains."""
    hint = hint if witness is None else tuple(witness)
    if goal is None or hint is None:
        return None
    from referee.provers.linear.shortcut import Shortcut

    sign = -1 if problem.maximize else 1
    flat = flatten(problem, deadline)
    duals = None if duals is None else [sign * duals[i] for i in flat.rows]
    point, prices = Shortcut(flat, goal, deadline).run(hint, witness is not None, duals)
    facts, cost, least = Certified(problem.maximize), None, None
    grace = Deadline(deadline.remaining() + _GRACE_SECONDS)
    if point is not None:
        if (witness is None or tuple(point) != hint) and not is_feasible(problem, point, grace):
            return None
        facts.point, facts.value = point, objective_value(problem, point)
        cost = sign * (facts.value - problem.constant)
    if prices is not None and (least := least_cost(flat, prices, grace)) is not None:
        facts.bound = sign * least + problem.constant
    is_enough = cost is not None and goal(cost) <= (-inf if least is None else least)
    if not is_enough and not deadline.expired():
        return None
    by_row = None if prices is None or least is None else {flat.rows[i]: prices[i] for i in prices}

    def written() -> str:
        return _text(priced_result(problem.copy(), point, by_row).certificate(NEVER, witness))

    return Proof(facts, Artifact(".vipr", written), "" if is_enough else _limit(deadline))
