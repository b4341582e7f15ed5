"""`referee.crosscheck`: set any calculation against a second opinion, on generated inputs."""

import operator
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from random import Random
from typing import Any, Final, NamedTuple

from referee.verdict import VERIFIED, Claim, Reason, UsageError, Verdict

Calculation = Callable[[Any], Any]
Test = Callable[[Any, Any], object]

_SHOWN: Final = 200
_CONVICTIONS: Final = {
    (False, True): ("subject", "the verifier convicts the subject"),
    (True, False): ("oracle", "the verifier convicts the oracle"),
    (False, False): ("both", "the verifier convicts both"),
    (True, True): (None, "the verifier accepts both"),
}


def crosscheck(
    subject: Calculation,
    oracle: Calculation,
    inputs: Any,
    *,
    verifier: Test | None = None,
    planted: Mapping[str, Calculation] | Iterable[Calculation] = (),
    agree: Test = operator.eq,
    count: int = 200,
    seed: int = 0,
) -> Verdict:
    """Compare `subject(x)` with `oracle(x)` on up to `count` draws from the strategy `inputs`.

    `verifier(x, result)` says whether a result is right, and so which side is wrong in a dispute.
    Each of the `planted` variants is a faulty subject, and the same inputs must expose it. The
    verdict's claim is bounded: agreement on these inputs, never that the subject is correct.
    """
    search = _Search(oracle, inputs, verifier, agree, count, seed)
    dispute, tried = search.run(subject, shrink=True)
    if dispute is not None:
        return Verdict([dispute.claim(seed)])
    agreement = Claim(
        "agreement",
        VERIFIED,
        f"{_name(subject)} agreed with {_name(oracle)} on {tried:,} of {tried:,} inputs, "
        f"seed {seed}, from {_shown(inputs)}",
        facts={"inputs": tried, "seed": seed},
    )
    variants = planted.items() if isinstance(planted, Mapping) else [(_name(v), v) for v in planted]
    return Verdict([agreement, *(search.expose(name, variant) for name, variant in variants)])


class _Dispute(NamedTuple):
    input: Any
    reason: Reason
    finding: str
    convicted: str | None = None

    def claim(self, seed: int) -> Claim:
        facts = {"input": repr(self.input), "convicted": self.convicted, "seed": seed}
        summary = f"on {_shown(self.input)}, {self.finding}"
        return Claim("agreement", self.reason, summary, facts=facts)


class _Search:
    def __init__(
        self,
        oracle: Calculation,
        inputs: Any,
        verifier: Test | None,
        agree: Test,
        count: int,
        seed: int,
    ) -> None:
        try:
            from hypothesis.strategies import SearchStrategy
        except ImportError:
            raise UsageError("crosscheck needs Hypothesis: install referee[crosscheck]") from None
        if not isinstance(inputs, SearchStrategy):
            raise UsageError(
                "inputs must be a Hypothesis strategy; sampled_from makes one of a list"
            )
        if count < 1:
            raise UsageError("count must be at least 1")
        self.oracle = oracle
        self.inputs = inputs
        self.verifier = verifier
        self.agree = agree
        self.count = count
        self.seed = seed

    def run(self, subject: Calculation, shrink: bool) -> tuple[_Dispute | None, int]:
        """The smallest dispute found, and how many inputs it took to meet the first."""
        from hypothesis import HealthCheck, Phase, find, settings
        from hypothesis.errors import NoSuchExample, Unsatisfiable

        disputes: list[_Dispute] = []
        tried = 0

        def is_disputed(value: Any) -> bool:
            nonlocal tried
            tried += not disputes
            dispute = self._dispute(subject, value)
            # Shrinking keeps to the kind of failure that it started from.
            if dispute is None or (disputes and dispute.reason is not disputes[0].reason):
                return False
            disputes.append(dispute)
            return True

        chosen = settings(
            max_examples=self.count,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        try:
            find(self.inputs, is_disputed, settings=chosen, random=Random(self.seed))
        except (NoSuchExample, Unsatisfiable):
            if not tried:
                raise UsageError("the strategy gave no input") from None
        return (disputes[-1] if disputes else None), tried

    def expose(self, name: str, variant: Calculation) -> Claim:
        dispute, tried = self.run(variant, shrink=False)
        facts = {"variant": name, "inputs": tried}
        if dispute is None:
            summary = f"{name} survived {tried:,} inputs, so they are too weak to tell"
            return Claim("planted", Reason.FAULT_SURVIVED, summary, facts=facts)
        summary = f"{name} was caught by input {tried:,}, {_shown(dispute.input)}"
        return Claim("planted", VERIFIED, summary, facts=facts)

    def _dispute(self, subject: Calculation, value: Any) -> _Dispute | None:
        results = []
        for side, calculation in (("subject", subject), ("oracle", self.oracle)):
            try:
                results.append(calculation(deepcopy(value)))
            except Exception as error:  # noqa: BLE001 - whatever it raises is the finding
                return _Dispute(value, Reason.SOLVER_CRASH, f"the {side} raises {_shown(error)}")
        ours, theirs = results
        finding = f"the subject gives {_shown(ours)} and the oracle {_shown(theirs)}"
        agreed = bool(self.agree(ours, theirs))
        if self.verifier is None:
            return None if agreed else _Dispute(value, Reason.REFERENCE_DISAGREES, finding)
        we_hold, they_hold = (bool(self.verifier(deepcopy(value), each)) for each in results)
        if agreed and we_hold and they_hold:
            return None
        convicted, ruling = _CONVICTIONS[we_hold, they_hold]
        reason = Reason.REFERENCE_DISAGREES if we_hold else Reason.WRONG_RESULT
        return _Dispute(value, reason, f"{finding}; {ruling}", convicted)


def _name(calculation: Calculation) -> str:
    return str(getattr(calculation, "__name__", type(calculation).__name__))


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _SHOWN else text[: _SHOWN - 3] + "..."
