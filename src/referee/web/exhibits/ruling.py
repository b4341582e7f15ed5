"""The head of a result: a banner that says how much was established, and a line for each claim."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.judge.linear.findings import listing
from referee.linear.numbers import short_text, to_exact
from referee.verdict import Claim, Outcome, Verdict
from referee.web.words import reason_words, without_flags


class Banner(NamedTuple):
    tone: str
    title: str
    text: str


class ClaimLine(NamedTuple):
    label: str
    tone: str
    outcome: str
    summary: str
    notes: list[str]


# Only a plan that is proved best, or a model that is proved right, is green.
_VERIFIED: Final = {
    "optimal": Banner("verified", "VERIFIED OPTIMAL", "it holds, and nothing is better"),
    "infeasible": Banner("none", "VERIFIED INFEASIBLE", "no plan keeps every row and bound"),
    "unbounded": Banner("endless", "VERIFIED UNBOUNDED", "every plan has a better one"),
    "infeasible-or-unbounded": Banner("none", "VERIFIED: NO OPTIMUM", "there is no best plan"),
    "feasible": Banner("partial", "FEASIBLE ONLY", "the plan holds, but a better one may exist"),
    "model": Banner("verified", "VERIFIED SAT", "the model satisfies the problem"),
    "unsat": Banner("none", "VERIFIED UNSAT", "no model satisfies the problem"),
}
_ALL_HOLD: Final = Banner("verified", "VERIFIED", "every claim of the answer holds")
_USUAL_GAP: Final = to_exact("1e-4")
_NEED_A_SEARCH: Final = (*_VERIFIED, "core")
# The lines of a claim that only begin a list which the page has whole.
_LISTED: Final = re.compile(r".*\(off by .*|and [\d,]+ more|.* = \S+, not \S+( \(.*\))?")


def banner_of(verdict: Verdict) -> Banner:
    if (reason := verdict.reason) is not None:
        scope = "" if verdict.decisive is None else verdict.decisive.scope
        text = "; ".join(filter(None, [reason_words(reason), scope]))
        return Banner(verdict.outcome, verdict.outcome.upper(), text)
    names = {claim.claim for claim in verdict.claims}
    known = (banner for name, banner in _VERIFIED.items() if name in names)
    banner = _ALL_HOLD if _has_several_queries(verdict) else next(known, _ALL_HOLD)
    if "feasible" in names and "optimal" not in names:
        how = "checked" if "optimal" in verdict.not_checked else "claimed"
        phrases = [f"{banner.text}: optimality was not {how}", *(c.scope for c in verdict.claims)]
        return banner._replace(text="; ".join(filter(None, phrases)))
    text = banner.text if verdict.gist in ("", "optimal") else verdict.gist
    if verdict.not_checked:
        left = ", ".join(verdict.not_checked)
        return Banner("partial", "VERIFIED IN PART", f"{text}; not checked: {left}")
    if any(to_exact(claim.facts.get("gap", 0)) > _USUAL_GAP for claim in verdict.claims):
        return Banner("partial", "VERIFIED WITHIN A GAP", text)
    return banner._replace(text=text)


def claim_lines(verdict: Verdict, proves: bool) -> Iterator[ClaimLine]:
    several = _has_several_queries(verdict)
    for claim in verdict.claims:
        label = f"query {claim.query}: {claim.claim}" if several else claim.claim
        summary = claim.summary
        if claim.claim == "feasible" and claim.facts.get("violations") and "(off by" in summary:
            names = list(dict.fromkeys(each["name"] for each in claim.facts["violations"]))
            verb = "breaks" if claim.outcome is Outcome.REFUTED else "may break"
            summary = f"the plan {verb} {listing(names)}"
        yield ClaimLine(label, claim.outcome, claim.outcome, summary, list(_notes(claim)))
    for name in verdict.not_checked:
        is_waived = not proves and name in _NEED_A_SEARCH
        why = "no proof was sought, on request" if is_waived else "Referee did not judge this part"
        yield ClaimLine(name, "partial", "not checked", why, [])
    if verdict.outcome is Outcome.VERIFIED and verdict.scope and not verdict.not_checked:
        yield ClaimLine("optimal", "partial", "not claimed", "the answer does not say so", [])


def _has_several_queries(verdict: Verdict) -> bool:
    return any((claim.query or 1) > 1 for claim in verdict.claims)


def _notes(claim: Claim) -> Iterator[str]:
    facts = claim.facts
    has_list = facts.get("violations") or facts.get("changes")
    for detail in filter(None, map(without_flags, claim.details)):
        if not (has_list and _LISTED.fullmatch(detail)):
            yield detail
    allowances = []
    if "tolerance" in facts:
        allowances.append(f"tolerance {short_text(to_exact(facts['tolerance']))}")
    if "allowed_gap" in facts:
        allowances.append(f"allowed gap {short_text(100 * to_exact(facts['allowed_gap']))}%")
    if claim.artifact is not None and claim.outcome is Outcome.VERIFIED:
        allowances.append("proved by a certificate, which the exact checker accepted")
    if allowances:
        yield "; ".join(allowances)
