"""Runs the search, and keeps only what the trusted checker accepts of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

from gmpy2 import mpq

from referee.judge.options import Options
from referee.limits import Deadline, TimeLimit
from referee.linear.answer import Status
from referee.linear.numbers import magnitude, scaled, short_text
from referee.linear.problem import ONE, Problem
from referee.linear.vipr.checker import Certified, check_certificate
from referee.linear.vipr.rules import InvalidCertificate
from referee.provers.linear.search import Goal, Search
from referee.source import Source
from referee.verdict import Artifact, Reason, Undecided

# What a search has proved by its deadline is still worth checking for this long.
_GRACE_SECONDS: Final = 2.0


class Proof(NamedTuple):
    """Checked facts about a problem. `limit` says why the search stopped, if time ran out."""

    facts: Certified
    certificate: Artifact
    limit: str

    @property
    def status(self) -> Status | None:
        facts = self.facts
        if facts.infeasible:
            return Status.INFEASIBLE
        if facts.ray is not None:
            return Status.UNBOUNDED
        return Status.OPTIMAL if facts.value is not None and facts.value == facts.bound else None

    @property
    def gap(self) -> mpq | None:
        value, bound = self.facts.value, self.facts.bound
        return None if value is None or bound is None else relative(value - bound, value)

    def so_far(self) -> str:
        """What an unfinished search has shown."""
        value, bound, gap = self.facts.value, self.facts.bound, self.gap
        if value is not None and gap is not None:
            within = f"within {percent_at_most(gap)} of optimal"
            return f"a feasible point reaches {short_text(value)}, {within}"
        if value is not None:
            return f"a feasible point reaches {short_text(value)}, and no bound is proved"
        if bound is not None:
            return f"no feasible point was found, and none is better than {short_text(bound)}"
        return "no feasible point was found, and no bound is proved"

    def unfinished(self) -> tuple[Reason, str]:
        """Why this proof does not settle the question, and a message."""
        if self.limit:
            return Reason.TIME_LIMIT, f"{self.limit}; {self.so_far()}"
        return Reason.NO_EVIDENCE, f"the search ended without a proof; {self.so_far()}"


def relative(difference: mpq, value: mpq) -> mpq:
    return abs(difference) / max(ONE, abs(value))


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
    """Without a `goal`, the search aims at gap 0. Raises `Undecided` if it shows nothing."""
    if extensions := problem.extensions():
        raise Undecided(f"there are no proofs for {' or '.join(extensions)}", Reason.UNSUPPORTED)
    deadline = options.search_deadline()
    # The search gets a copy, so that no fault of its own can alter what the checker compares with.
    result = Search(problem.copy(), deadline, goal, options.progress).run(hint)
    limit = f"the time limit of {deadline.seconds:g} s was reached" if deadline.expired() else ""
    if options.progress is not None:
        options.progress("checking the certificate")
    try:
        return _checked(problem, result.certificate, options, limit)
    except TimeLimit:
        limit = f"the time limit of {deadline.seconds:g} s was reached while checking the proof"
    try:
        return _checked(problem, partial(result.certificate, in_outline=True), options, limit)
    except TimeLimit as error:
        raise TimeLimit(limit, Reason.TIME_LIMIT) from error


def _checked(
    problem: Problem, write: Callable[[Deadline], str], options: Options, limit: str
) -> Proof:
    grace = Deadline(options.deadline.remaining() + _GRACE_SECONDS)
    text = write(grace)
    limits = options.limits._replace(max_size=len(text))
    try:
        facts = check_certificate(Source("<certificate>", text, limits, grace), problem)
    except InvalidCertificate as error:
        message = f"the checker rejected Referee's own certificate; please report this: {error}"
        raise Undecided(message, Reason.NO_EVIDENCE) from error
    return Proof(facts, Artifact(".vipr", text), limit)
