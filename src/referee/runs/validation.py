"""Judges one answer in a run: by our own checkers, or by an outside validator."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from referee.judge.check import judge
from referee.judge.options import DEFAULT_SEARCH_SECONDS, Options
from referee.limits import DEFAULT_LIMITS, Deadline, Limits
from referee.runs.pools import DEFAULT_VALIDATOR_MEMORY_MB
from referee.solvers.answer import Reply
from referee.solvers.context import Context
from referee.solvers.script import QUERIES, commands
from referee.solvers.validators.outside import Validator
from referee.source import Source
from referee.verdict import Claim, Outcome, Reason, Verdict


class Judging(NamedTuple):
    prove: bool = True
    claim: str | None = None
    tolerance: str | None = None
    gap: str | None = None
    time_limit: float | None = None
    timeout: float | None = None
    memory_mb: int = DEFAULT_VALIDATOR_MEMORY_MB
    limits: Limits = DEFAULT_LIMITS
    validator: Validator | None = None
    """None is our own."""
    fallback: Validator | None = None
    widen_logic: str = ""

    def options(self, claim: str | None = None) -> Options:
        """For a judgement that starts now."""
        given = [limit for limit in (self.time_limit, self.timeout) if limit is not None]
        return Options(
            prove=self.prove,
            claim=claim or self.claim,
            tolerance=self.tolerance,
            gap=self.gap,
            limits=self.limits,
            deadline=Deadline(min(given, default=None)),
            search_seconds=DEFAULT_SEARCH_SECONDS if self.time_limit is None else self.time_limit,
        )

    def in_a_run(self, reason: Reason | None, options: Options) -> Reason | None:
        """A limit that our judge reached, as a run names it."""
        timed_out = options.deadline.seconds == self.timeout and options.deadline.expired()
        if reason is Reason.TIME_LIMIT and timed_out:
            return Reason.VALIDATOR_TIMEOUT
        return Reason.VALIDATOR_MEMORY if reason is Reason.MEMORY_LIMIT else reason

    def check_flags(self, claim: str | None = None) -> list[str]:
        """The flags with which `referee check` judges alike."""
        values = {
            "claim": claim or self.claim,
            "tolerance": self.tolerance,
            "gap": self.gap,
            "time-limit": self.time_limit,
            **{
                name.replace("_", "-"): value
                for name, value in self.limits._asdict().items()
                if value != getattr(DEFAULT_LIMITS, name)
            },
        }
        flags = [f"--{name}={value}" for name, value in values.items() if value is not None]
        return flags + ["--no-prove"] * (not self.prove)

    def validator_flags(self) -> list[str]:
        flags = ["--widen-logic", self.widen_logic] if self.widen_logic else []
        if self.validator is not None:
            flags += ["--validator", self.validator.name]
            flags += [f"--validator-arg={word}" for word in self.validator.arguments]
        return flags + (["--fallback", "z3"] if self.fallback else [])

    def to_json(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "limits": self.limits._asdict(),
            "validator": "referee" if self.validator is None else self.validator.to_json(),
            "fallback": self.fallback and self.fallback.to_json(),
        }


class Judgement(NamedTuple):
    verdict: Verdict
    reason: Reason | None
    validator: str
    log: str = ""
    """What outside validators printed."""


def judge_own(problem: Source, response: Source, judging: Judging, claim: str | None) -> Judgement:
    options = judging.options(claim)
    timed = Source(problem.name, problem.read(), options.limits, options.deadline)
    verdict = judge(timed, response, options)
    return Judgement(verdict, judging.in_a_run(verdict.reason, options), "referee")


def judge_smt(
    problem: Source, response: Source, replies: Sequence[Reply], judging: Judging
) -> Judgement:
    if judging.widen_logic:
        problem = Source(problem.name, widened(problem.read(), judging.widen_logic), problem.limits)
    if judging.validator is None:
        first = judge_own(problem, response, judging, None)
    else:
        claims, logs = [], []
        for number, (text, reply) in enumerate(zip(_queries(problem), replies, strict=True), 1):
            claim, log = ask_outside(judging.validator, text, reply, number)
            claims.append(claim)
            logs.append(log)
        verdict = Verdict(claims)
        first = Judgement(verdict, verdict.reason, label(judging.validator), "".join(logs))
    if judging.fallback is None or first.verdict.outcome is not Outcome.UNDECIDED:
        return first
    return with_fallback(first, judging.fallback, _queries(problem), replies)


def label(validator: Validator) -> str:
    return "z3-only" if validator.kind == "z3" else validator.kind


def ask_outside(validator: Validator, query: str, reply: Reply, number: int) -> tuple[Claim, str]:
    if reply.status != "sat":
        summary = f"{validator.kind} checks only models"
        return Claim(reply.status, Reason.NO_EVIDENCE, summary, query=number), ""
    claim, log = validator.validate(query, reply.model)
    claim.query = number
    return claim, log


def with_fallback(
    first: Judgement, fallback: Validator, queries: list[str], replies: Sequence[Reply]
) -> Judgement:
    claims, logs = list(first.verdict.claims), [first.log]
    for position, claim in enumerate(claims):
        number = claim.query or 1
        is_whole = claim.query is not None or len(replies) == 1
        if is_whole and claim.outcome is Outcome.UNDECIDED and replies[number - 1].status == "sat":
            second, log = ask_outside(fallback, queries[number - 1], replies[number - 1], number)
            logs.append(log)
            if second.outcome is not Outcome.UNDECIDED:
                second.details = (f"{first.validator} could not decide: {claim.summary}",)
                claims[position] = second
    verdict = Verdict(claims, not_checked=first.verdict.not_checked)
    judged = {claim.query or 1 for claim in claims}
    # A limit may have ended the first validator before it reached the later queries.
    skipped = any(r.status == "sat" and n not in judged for n, r in enumerate(replies, 1))
    skipped |= len(judged) < len(replies) and not verdict.not_checked
    if verdict.outcome is Outcome.UNDECIDED or (skipped and verdict.outcome is Outcome.VERIFIED):
        return first._replace(log="".join(logs))
    return Judgement(verdict, verdict.reason, "z3-fallback", "".join(logs))


def widened(text: str, logic: str) -> str:
    script = list(commands(text))
    replacement = f"(set-logic {logic})"
    pieces = [c.before + (replacement if c.name == "set-logic" else c.text) for c in script]
    has_logic = any(command.name == "set-logic" for command in script)
    return "".join([replacement * (not has_logic), *pieces, "\n"])


def _queries(problem: Source) -> list[str]:
    """Each query as a script of its own."""
    return list(_flatten(problem.read()))


def _flatten(text: str) -> Iterator[str]:
    context = Context()
    for command in commands(text):
        context.apply(command)
        if command.name in QUERIES:
            yield context.flattened(command)
