"""The vocabulary of both families: outcomes, reasons, claims, verdicts and errors.

The classes are written out, because importing `dataclasses` costs more than a small check.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, Final, Literal, NamedTuple, NoReturn, Self, TypeAlias, assert_never

JSON_FORMAT: Final = 1


class Outcome(StrEnum):
    VERIFIED = "verified"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Reason(StrEnum):
    """Why a claim is not verified."""

    INVALID_MODEL = "invalid-model"
    ILL_FORMED_MODEL = "ill-formed-model"
    WRONG_VALUE = "wrong-value"
    WRONG_CORE = "wrong-core"
    BETTER_MODEL = "better-model"
    MODEL_EXISTS = "model-exists"
    PROVEN_UNSAT = "proven-unsat"
    VIOLATED_CONSTRAINT = "violated-constraint"
    WRONG_OBJECTIVE = "wrong-objective"
    BETTER_POINT = "better-point"
    FEASIBLE_POINT = "feasible-point"
    TOLERANCE_LEAK = "tolerance-leak"
    PROVEN_BOUNDED = "proven-bounded"
    PROVEN_INFEASIBLE = "proven-infeasible"
    WRONG_PRICES = "wrong-prices"
    INVALID_CERTIFICATE = "invalid-certificate"
    WRONG_RESULT = "wrong-result"

    PARTIAL_MODEL = "partial-model"
    NO_EVIDENCE = "no-evidence"
    NO_CLAIM = "no-claim"
    REFERENCE_AGREES = "reference-agrees"
    PRINTED_PRECISION = "printed-precision"
    ROUNDED_DATA = "rounded-data"
    NOT_CONVEX = "not-convex"
    AMBIGUOUS_CONVENTION = "ambiguous-convention"
    FAULT_SURVIVED = "fault-survived"
    UNSUPPORTED = "unsupported"
    TIME_LIMIT = "time-limit"
    MEMORY_LIMIT = "memory-limit"
    STEP_LIMIT = "step-limit"

    SOLVER_TIMEOUT = "solver-timeout"
    SOLVER_MEMORY = "solver-memory"
    SOLVER_UNKNOWN = "solver-unknown"
    SOLVER_UNSUPPORTED = "solver-unsupported"
    VALIDATOR_TIMEOUT = "validator-timeout"
    VALIDATOR_MEMORY = "validator-memory"
    VALIDATOR_CRASH = "validator-crash"
    UNREADABLE_INPUT = "unreadable-input"

    SOLVER_CRASH = "solver-crash"
    PROTOCOL_ERROR = "protocol-error"
    ANSWER_CHANGED = "answer-changed"
    REFERENCE_DISAGREES = "reference-disagrees"

    @property
    def outcome(self) -> Outcome:
        return Outcome.REFUTED if self in _REFUTATIONS else Outcome.UNDECIDED

    @property
    def is_defect(self) -> bool:
        """Whether this undecided reason fails a run as a refutation does."""
        return self in _DEFECTS


VERIFIED: Final = Outcome.VERIFIED
Grounds: TypeAlias = Reason | Literal[Outcome.VERIFIED]
"""What a check concludes. It excludes None, so a forgotten reason is a type error, not a pass."""

# Each reason that refutes, with its headline.
_REFUTATIONS: Final = {
    Reason.INVALID_MODEL: "the model does not satisfy the problem",
    Reason.ILL_FORMED_MODEL: "the model is ill-formed",
    Reason.WRONG_VALUE: "a printed value is wrong",
    Reason.WRONG_CORE: "the printed core is not an unsatisfiable part of the problem",
    Reason.BETTER_MODEL: "the model satisfies the problem, but it is not optimal",
    Reason.MODEL_EXISTS: "the problem is satisfiable",
    Reason.PROVEN_UNSAT: "the problem is unsatisfiable",
    Reason.VIOLATED_CONSTRAINT: "the answer is not feasible",
    Reason.WRONG_OBJECTIVE: "the printed objective is not the value of the printed point",
    Reason.BETTER_POINT: "the answer is feasible, but it is not optimal",
    Reason.FEASIBLE_POINT: "the problem has a feasible point",
    Reason.TOLERANCE_LEAK: "the answer is only feasible thanks to the tolerance",
    Reason.PROVEN_BOUNDED: "the problem is bounded",
    Reason.PROVEN_INFEASIBLE: "the problem is infeasible",
    Reason.WRONG_PRICES: "the printed prices do not prove the printed objective",
    Reason.INVALID_CERTIFICATE: "the certificate does not prove its claim",
    Reason.WRONG_RESULT: "the verifier rejects the subject's result",
}
_DEFECTS: Final = frozenset(
    {Reason.SOLVER_CRASH, Reason.PROTOCOL_ERROR, Reason.ANSWER_CHANGED, Reason.REFERENCE_DISAGREES}
)
_CLAIM_NOUNS: Final = {
    "optimal": "optimality",
    "infeasible": "infeasibility",
    "unbounded": "unboundedness",
    "infeasible-or-unbounded": "infeasibility or unboundedness",
    "unsat": "unsatisfiability",
}


class Artifact(NamedTuple):
    """Evidence as a file that `referee verify` or `referee check` replays."""

    suffix: str
    text: str


class Claim:
    """One thing that an answer asserts, and what became of it.

    It is made with `Outcome.VERIFIED`, or with the reason why not. `summary` is one line for a
    person and `details` are the lines below it. `facts` is the same evidence as JSON data, with
    exact numbers as strings. `scope` is a phrase for the headline that limits or sizes the result.
    """

    __slots__ = ("artifact", "claim", "details", "facts", "query", "reason", "scope", "summary")

    def __init__(
        self,
        claim: str,
        reason: Grounds,
        summary: str,
        *,
        details: Iterable[str] = (),
        facts: Mapping[str, Any] | None = None,
        artifact: Artifact | None = None,
        query: int | None = None,
        scope: str = "",
    ) -> None:
        self.claim = claim
        # Callers outside this package may also say verified with None, as they always could.
        self.reason: Reason | None = None if reason is VERIFIED else reason
        self.scope = scope
        self.summary = summary
        self.details = tuple(details)
        self.facts = dict(facts or {})
        self.artifact = artifact
        self.query = query

    @property
    def outcome(self) -> Outcome:
        return Outcome.VERIFIED if self.reason is None else self.reason.outcome

    @property
    def grounds(self) -> Grounds:
        return VERIFIED if self.reason is None else self.reason

    @property
    def evidence(self) -> dict[str, Any]:
        return {"summary": self.summary, "details": list(self.details), **self.facts}

    def to_json(self) -> dict[str, Any]:
        return {
            "claim": self.claim,
            **({} if self.query is None else {"query": self.query}),
            "verdict": self.outcome,
            "reason": self.reason,
            "evidence": self.evidence,
        }

    def __bool__(self) -> NoReturn:
        raise TypeError("a claim has three outcomes: compare its `outcome`")

    def __repr__(self) -> str:
        return f"<Claim {self.claim} {self.reason or self.outcome}: {self.summary}>"


class Verdict:
    """The judgement of a whole answer.

    `answer` is the status that the solver gave, `not_checked` names the parts of the answer
    that were not judged, and `warnings` say how the files were read. `scope` is a phrase for the
    headline where the answer claims less than a reader may expect.
    """

    __slots__ = ("answer", "claims", "not_checked", "scope", "warnings")

    def __init__(
        self,
        claims: Iterable[Claim],
        *,
        answer: str = "",
        not_checked: Iterable[str] = (),
        warnings: Iterable[str] = (),
        scope: str = "",
    ) -> None:
        self.scope = scope
        self.claims = tuple(claims)
        self.answer = answer
        self.not_checked = tuple(not_checked)
        self.warnings = tuple(warnings)

    @property
    def decisive(self) -> Claim | None:
        """The first refuted claim, or else the first undecided one."""
        for outcome in (Outcome.REFUTED, Outcome.UNDECIDED):
            for claim in self.claims:
                if claim.outcome is outcome:
                    return claim
        return None

    @property
    def reason(self) -> Reason | None:
        if not self.claims:
            return Reason.NO_CLAIM
        decisive = self.decisive
        return None if decisive is None else decisive.reason

    @property
    def outcome(self) -> Outcome:
        reason = self.reason
        return Outcome.VERIFIED if reason is None else reason.outcome

    @property
    def headline(self) -> str:
        headline = self.outcome.upper()
        if self.not_checked:
            nouns = " and ".join(_CLAIM_NOUNS.get(name, name) for name in self.not_checked)
            headline += f" ({nouns} not checked)"
        return f"{headline}  {self.gist}" if self.gist else headline

    @property
    def gist(self) -> str:
        """What the headline says after the outcome: the cause, and how much was established."""
        reason, decisive = self.reason, self.decisive
        if reason is None:
            phrases = [self.scope, *(claim.scope for claim in self.claims)]
        else:
            phrases = [_REFUTATIONS.get(reason, reason), "" if decisive is None else decisive.scope]
        return "; ".join(dict.fromkeys(filter(None, phrases)))

    def require(self) -> Self:
        """Return this verdict if it is verified; raise `Refuted` or `Undecided` if not."""
        match self.outcome:
            case Outcome.VERIFIED:
                return self
            case Outcome.REFUTED:
                raise Refuted(str(self), self.reason, self)
            case Outcome.UNDECIDED:
                raise Undecided(str(self), self.reason, self)
            case unexpected:
                assert_never(unexpected)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": JSON_FORMAT,
            "verdict": self.outcome,
            "reason": self.reason,
            "headline": self.headline,
            "answer": self.answer,
            "not_checked": list(self.not_checked),
            "warnings": list(self.warnings),
            "claims": [claim.to_json() for claim in self.claims],
        }

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict has three outcomes: compare its `outcome`, or call `require()`")

    def __str__(self) -> str:
        several = any((claim.query or 1) > 1 for claim in self.claims)
        labels = [f"query {c.query}: {c.claim}" if several else c.claim for c in self.claims]
        label_width = max(map(len, labels), default=0)
        outcome_width = max((len(claim.outcome) for claim in self.claims), default=0)
        rows = []
        for label, claim in zip(labels, self.claims, strict=True):
            lead = f"  {label:<{label_width}}  {claim.outcome:<{outcome_width}}  "
            rows.append(lead + claim.summary)
            rows.extend(" " * len(lead) + line for line in claim.details)
        notes = [f"note: {warning}" for warning in self.warnings]
        return "\n\n".join("\n".join(part) for part in ([self.headline], rows, notes) if part)

    def __repr__(self) -> str:
        return f"<Verdict {self.headline}>"


class RefereeError(Exception):
    """The base of every error that Referee raises on purpose."""


class UsageError(RefereeError, ValueError):
    """A wrong call."""


class InputError(RefereeError):
    """A file that cannot be read. `line` is None where no single line is at fault."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{where}: {self.cause}"


class _NotVerified(RefereeError):
    def __init__(
        self, message: str, reason: Reason | None = None, verdict: Verdict | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.verdict = verdict


class Refuted(_NotVerified):
    """The answer is wrong; `verdict` holds the evidence."""


class Undecided(_NotVerified):
    """There is no proof either way; `reason` says why."""
