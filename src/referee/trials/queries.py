"""Makes one record of those of a script's queries."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from referee.solvers.output import Output
from referee.trials.record import Record
from referee.verdict import VERIFIED, Outcome, Reason, Verdict


def joined(records: Sequence[Record], output: Output) -> Record:
    gravest = min(records, key=_gravity)
    verdicts = [record.verdict for record in records if record.verdict is not None]
    not_checked = tuple(dict.fromkeys(name for each in records for name in each.not_checked))
    answer = " ".join(reply.status for reply in output.replies)
    verdict = Verdict(
        [claim for verdict in verdicts for claim in verdict.claims],
        answer=answer,
        not_checked=not_checked,
        warnings=dict.fromkeys(line for verdict in verdicts for line in verdict.warnings),
    )
    whole = replace(gravest, answer=answer, output=output, queries=tuple(records), query=None)
    if gravest.grounds is VERIFIED:
        whole = whole.judged(verdict, gravest.validator)
    elif records[1:] and gravest.reason is not Reason.NO_CLAIM:
        whole = replace(whole, detail=f"query {gravest.query}: {gravest.detail}")
    declared = [record.declared_status for record in records]
    helped = any(record.validator == "z3-fallback" for record in records)
    return replace(
        whole,
        verdict=verdict if verdicts else None,
        not_checked=not_checked,
        validator="z3-fallback" if helped else whole.validator,
        validator_log="".join(record.validator_log for record in records),
        declared_status=" ".join(each or "unknown" for each in declared) if any(declared) else "",
    )


def against_allowances(record: Record, allowed: Collection[Reason]) -> Record:
    """One allowed reason must not carry an answer's other undecided claims through the gate."""
    if record.reason not in allowed:
        return record
    passing = (None, Reason.NO_CLAIM, *allowed)
    for part in record.queries or [record]:
        lead = f"query {part.query}: " if record.queries[1:] else ""
        if part.reason not in passing:
            return replace(record, grounds=part.grounds, detail=lead + part.detail)
        if part.verdict is None or part.reason is None:
            continue
        # The part's reason stands for the verdict's, which a reference or a limit may reword.
        for claim in part.verdict.claims:
            if claim.reason not in (*passing, part.verdict.reason):
                detail = f"{lead}{claim.claim}: {claim.summary}"
                return replace(record, grounds=claim.grounds, detail=detail)
    return record


def _gravity(record: Record) -> tuple[bool, ...]:
    """Gravest first. A query that was left out on request does not keep the others from passing."""
    is_left_out = record.verdict is not None and not record.verdict.claims
    return (
        record.outcome is not Outcome.REFUTED,
        record.failure is None,
        record.verdict is not None and not record.symptom,
        is_left_out and record.reason is Reason.NO_CLAIM,
        record.grounds is VERIFIED,
    )


def cut_short(kept: Sequence[Record], cause: Record) -> Record:
    """The record of a trial that was ended, from what its `Watch` kept. Nothing unjudged passes."""
    starts = [place for place, record in enumerate(kept) if record.query is None]
    if not starts:
        return cause
    whole, *judged = kept[starts[-1] :]
    latest = {record.query: record for record in (*(whole.queries or [whole]), *judged)}
    pending = [q for q, r in latest.items() if r.reason is Reason.NO_CLAIM and r.verdict is None]
    for query in pending or [q for q, record in latest.items() if record.reason is None][-1:]:
        latest[query] = replace(latest[query], grounds=cause.grounds, detail=cause.detail)
    if whole.queries and whole.output is not None:
        latest[None] = joined(list(latest.values()), whole.output)
    return replace(latest[None], validator_log=cause.validator_log)
