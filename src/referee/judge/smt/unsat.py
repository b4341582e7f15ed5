"""Judges `unsat`, and a `sat` that comes with no model: a search decides both."""

from referee.judge.options import Options
from referee.judge.smt.evidence import Certified, Satisfied, settle
from referee.judge.smt.words import unsat as words
from referee.smt.syntax.scopes import Assertion, Query
from referee.verdict import Claim, Reason, Undecided


def judge_unsat(query: Query, options: Options) -> tuple[Claim, list[Assertion] | None]:
    """Verified by a certificate, whose core comes with it, or refuted by a model."""
    try:
        found = settle(query, options)
    except Undecided as undecided:
        reason = undecided.reason or Reason.NO_EVIDENCE
        return words.not_found(undecided).claim("unsat", reason), None
    if isinstance(found, Satisfied):
        said = words.satisfied(found, "every assertion is")
        return said.claim(
            "unsat", Reason.MODEL_EXISTS, found.check.artifact or found.artifact
        ), None
    return found.claim, found.core


def refute_sat(query: Query, options: Options) -> Claim | None:
    """The refutation of `sat`, if a certificate is found."""
    try:
        found = settle(query, options)
    except Undecided:
        return None
    if not isinstance(found, Certified):
        return None
    return words.no_model_exists(found.claim).claim(
        "model", Reason.PROVEN_UNSAT, found.claim.artifact
    )
