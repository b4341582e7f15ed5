"""Judges the claim that a query is unsatisfiable."""

from typing import Final

from referee.judge.options import Options
from referee.judge.smt.evidence import Satisfied, settle
from referee.judge.smt.model_text import model_values
from referee.limits import claim_at_limit
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.scopes import Query
from referee.verdict import Claim, Reason, Undecided

_MOST_VALUES_SHOWN: Final = 8


def judge_unsat(query: Query, options: Options) -> Claim:
    """Verified by a certificate, or refuted by a model. Either is the claim's artifact."""
    try:
        result = settle(query, options)
    except MemoryError as limit:
        return claim_at_limit("unsat", limit, query.number)
    except Undecided as undecided:
        summary, *details = str(undecided).split("\n")
        reason = undecided.reason or Reason.NO_EVIDENCE
        return Claim("unsat", reason, summary, details=details, query=query.number)
    return _refuted(query, result) if isinstance(result, Satisfied) else result.claim


def _refuted(query: Query, found: Satisfied) -> Claim:
    values = model_values(found.model)
    details = [brief(f"{name} = {value}", 100) for name, value in values.items()]
    if len(details) > _MOST_VALUES_SHOWN:
        hidden = len(details) - _MOST_VALUES_SHOWN
        details[_MOST_VALUES_SHOWN:] = [f"and {hidden:,} more; --certificate saves the whole model"]
    finder = "the built-in prover" if found.finder == "builtin" else found.finder
    return Claim(
        "unsat",
        Reason.MODEL_EXISTS,
        f"every assertion is true under a model that {finder} found",
        details=details,
        facts={"model": found.model, "values": values, "found_by": found.finder},
        artifact=found.artifact,
        query=query.number,
    )
