"""A verdict, and the claims that it is made of.

The classes are written out, because importing `dataclasses` costs more than a small check.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final, NoReturn, Self, assert_never

from referee.verdict.attachments import Artifact, OnDemand, Record, Records
from referee.verdict.errors import Refuted, Undecided
from referee.verdict.reasons import REFUTATIONS, VERIFIED, Grounds, Outcome, Reason

JSON_FORMAT: Final = 1
_CLAIM_NOUNS: Final = {
    "optimal": "optimality",
    "infeasible": "infeasibility",
    "unbounded": "unboundedness",
    "infeasible-or-unbounded": "infeasibility or unboundedness",
    "unsat": "unsatisfiability",
}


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
    headline where the answer claims less than a reader may expect. `records` sets out the judged
    plan of a linear problem, when `rows` or `columns` is first used.
    """

    __slots__ = ("_records", "answer", "claims", "not_checked", "scope", "warnings")

    def __init__(
        self,
        claims: Iterable[Claim],
        *,
        answer: str = "",
        not_checked: Iterable[str] = (),
        warnings: Iterable[str] = (),
        scope: str = "",
        records: Callable[[], Records] = Records,
    ) -> None:
        self._records: OnDemand[Records] = OnDemand(records)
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
            cause = self.scope if decisive is None else decisive.scope
            phrases = [REFUTATIONS.get(reason, reason), cause]
        return "; ".join(dict.fromkeys(filter(None, phrases)))

    @property
    def rows(self) -> Sequence[Record]:
        """The name, value, limits, slack and price of each row at the answer's point."""
        return self._records.get().rows

    @property
    def columns(self) -> Sequence[Record]:
        """The name, value, bounds, cost and reduced cost of each column."""
        return self._records.get().columns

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

    def _repr_html_(self) -> str:
        from referee.verdict.notebook import verdict_html

        return verdict_html(self)
