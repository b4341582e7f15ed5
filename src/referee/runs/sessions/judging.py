"""Judges one query of a session: by evidence, and with the help of a reference if there is one."""

from collections.abc import Callable
from typing import NamedTuple

from referee.judge.smt.answer import judge_query
from referee.limits import TimeLimit, claim_at_limit
from referee.runs.validation import Judgement, Judging, ask_outside, label, with_fallback
from referee.smt.syntax.scopes import Query
from referee.solvers.answer import Failure, Reply
from referee.solvers.session import Turn
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import Claim, InputError, Outcome, Reason, Verdict

_RESPONSE = "response.rsmt2"


class Question(NamedTuple):
    number: int
    query: Query | Failure
    """As our own scope stack has it, or why our reader could not get this far."""
    flattened: Callable[[], str]
    """The same as a script with no scopes, for outside programs."""


class Ruling(NamedTuple):
    judgement: Judgement
    reference: str = ""
    """What the reference answered, or why it did not."""


def rule_on(question: Question, turn: Turn, judging: Judging, reference: Solver | None) -> Ruling:
    judgement = _validated(question, turn, judging)
    is_settled_model = turn.status == "sat" and judgement.verdict.outcome is not Outcome.UNDECIDED
    ruling = Ruling(judgement)
    if reference is not None and not is_settled_model:
        ruling = _with_reference(question, turn.status, judgement, judging, reference)
    for claim in ruling.judgement.verdict.claims:
        claim.query = question.number
    return ruling


def _validated(question: Question, turn: Turn, judging: Judging) -> Judgement:
    if turn.status == "unsat":
        return _judge(question, "unsat", judging) if judging.prove else _left_out("unsat")
    reply = Reply(turn.status, turn.model)
    values = "".join(f"({term} {value})" for term, value in turn.values)
    response = f"sat\n{turn.model}\n" + (f"({values})\n" if values else "")
    if judging.validator is None:
        first = _judge(question, response, judging)
    else:
        claim, log = ask_outside(judging.validator, question.flattened(), reply, 1)
        first = Judgement(Verdict([claim]), claim.reason, label(judging.validator), log)
        # An outside validator sees only the model.
        if values and (own := _judge(question, response, judging)).reason is Reason.WRONG_VALUE:
            return own
    if judging.fallback is None or first.verdict.outcome is not Outcome.UNDECIDED:
        return first
    first.verdict.claims[0].query = 1
    return with_fallback(first, judging.fallback, [question.flattened()], [reply])


def _judge(question: Question, response: str, judging: Judging) -> Judgement:
    name = "unsat" if response == "unsat" else "model"
    if isinstance(question.query, Failure):
        return _of(Claim(name, *question.query))
    options = judging.options()
    try:
        claim = judge_query(question.query, Source(_RESPONSE, response, judging.limits), options)
    except InputError as error:
        claim = Claim(name, Reason.PROTOCOL_ERROR, f"cannot be read: {error.cause}")
    except (TimeLimit, MemoryError) as limit:
        claim = claim_at_limit(name, limit)
    return _of(claim)._replace(reason=judging.in_a_run(claim.reason, options))


def _of(claim: Claim) -> Judgement:
    return Judgement(Verdict([claim]), claim.reason, "referee")


def _left_out(claim: str) -> Judgement:
    return Judgement(Verdict([], not_checked=[claim]), Reason.NO_CLAIM, "referee")


def _with_reference(
    question: Question, status: str, own: Judgement, judging: Judging, reference: Solver
) -> Ruling:
    """Its word decides nothing: where it disagrees, its model or our certificate does."""
    answer = reference.ask(Source("query.smt2", question.flattened(), judging.limits))
    if answer.failure is not None or answer.replies[0].status == "unknown":
        said = "unknown" if answer.failure is None else answer.failure.reason
        if own.reason is Reason.REFERENCE_AGREES:
            # Only the agreement of this reference is allowed to pass the gate.
            summary = f"there is no certificate, and the reference gave no decision ({said})"
            own = _of(Claim("unsat", Reason.NO_EVIDENCE, summary))
        return Ruling(own, said)
    (reply,) = answer.replies
    is_open = own.verdict.outcome is Outcome.UNDECIDED and not (own.reason and own.reason.is_defect)
    if not is_open or reply.status == status == "sat":
        return Ruling(own, reply.status)
    if reply.status == status:
        summary = "there is no certificate, and the reference answers unsat too"
        details = [claim.summary for claim in own.verdict.claims]
        claim = Claim("unsat", Reason.REFERENCE_AGREES, summary, details=details)
        return Ruling(_of(claim), reply.status)
    response = f"sat\n{reply.model}" if reply.status == "sat" else "unsat"
    (theirs,) = _judge(question, response, judging._replace(prove=True)).verdict.claims
    name = "model" if status == "sat" else "unsat"
    if theirs.outcome is not Outcome.VERIFIED:
        summary = f"the reference answers {reply.status}, and neither answer is proved"
        claim = Claim(name, Reason.REFERENCE_DISAGREES, summary, details=[theirs.summary])
    elif status == "sat":
        summary = f"no model exists: {theirs.summary}"
        claim = Claim(name, Reason.PROVEN_UNSAT, summary, artifact=theirs.artifact)
    else:
        summary = f"the reference's model is verified: {theirs.summary}"
        claim = Claim(name, Reason.MODEL_EXISTS, summary, details=reply.model.splitlines())
    return Ruling(_of(claim)._replace(log=own.log + answer.text), reply.status)
