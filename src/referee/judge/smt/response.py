"""Judges all that a solver printed for one query. Each part is judged, or named as not checked."""

from referee.judge.options import Options
from referee.judge.smt import words
from referee.judge.smt.model import ModelJudge
from referee.judge.smt.replies import Answered, Replies
from referee.limits import TimeLimit, claim_at_limit
from referee.smt.syntax.scopes import Assertion, Query
from referee.smt.syntax.terms import Function
from referee.smt.syntax.transcript import Response, Transcript
from referee.source import Source
from referee.verdict import VERIFIED, Claim, Outcome, Reason, Undecided, UsageError, Verdict


def judge_printed(query: Query, printed: Source, options: Options) -> Verdict:
    """Judge the text of one response: a status, and the replies to any of `query.requests`.

    The first claim is about the status. Text that cannot be read raises `InputError`.
    """
    transcript = Transcript(printed)
    response = responses_of(transcript, options)[0]
    judge = ResponseJudge(transcript, options)
    judge.judge(query, response)
    return judge.verdict([response])


def responses_of(transcript: Transcript, options: Options) -> list[Response]:
    """One for each query. An answer with no status gets the one that the caller claims."""
    if options.claim not in (None, "sat", "unsat"):
        raise UsageError(f"an SMT answer can claim sat or unsat, not {options.claim}")
    preamble, *responses = transcript.responses
    if responses:
        return responses
    if not transcript.tokens.text.strip():
        raise transcript.source.error(1, "the answer is empty")
    if options.claim is None and not any(r.entries or r.head == "(" for r in preamble.replies):
        cause = "found no sat, unsat or unknown, and no model"
        raise transcript.source.error(1, cause + words.last_error(transcript.errors))
    preamble.status = options.claim or "sat"
    return [preamble]


class ResponseJudge:
    """Collects the claims of one response after another."""

    def __init__(self, transcript: Transcript, options: Options) -> None:
        self.claims: list[Claim] = []
        self.met_limit = False
        self.not_checked: list[str] = []
        self._unanswered: list[str] = []
        self._transcript = transcript
        self._options = options

    def verdict(self, responses: list[Response]) -> Verdict:
        return Verdict(
            self.claims,
            answer=" ".join(response.status for response in responses),
            not_checked=dict.fromkeys(self.not_checked),
            warnings=words.solver_errors(self._transcript.errors)
            + words.no_reply(self._unanswered),
        )

    def judge(self, query: Query, response: Response) -> None:
        first = len(self.claims)
        try:
            replies = Replies(query, self._transcript, response)
            if response.status == "unsat":
                self._unsat(query, replies)
            elif response.status == "sat":
                self._sat(query, replies)
            else:
                self._unknown(query, replies, response.status)
            self.not_checked += replies.not_checked
            self._unanswered += replies.unanswered
        except (Undecided, MemoryError) as stop:
            name = claim_name(response.status) if len(self.claims) == first else "replies"
            self.claims.append(stopped_claim(name, stop))
            self.met_limit = isinstance(stop, TimeLimit | MemoryError)
        for claim in self.claims[first:]:
            claim.query = query.number

    def _sat(self, query: Query, replies: Replies) -> None:
        claim = self._model(query, replies)
        optimization = query.optimization
        if optimization is None or claim.outcome is Outcome.REFUTED:
            return
        from referee.judge.smt.objectives import judge_objectives

        holds = claim.outcome is Outcome.VERIFIED
        claims, not_checked = judge_objectives(query, optimization, replies, holds, self._options)
        self.claims += claims
        self.not_checked += not_checked

    def _model(self, query: Query, replies: Replies) -> Claim:
        options = self._options
        is_bare = not (replies.models or replies.value_lists) and _has_symbols(query)
        own = options._replace(prove=False) if is_bare else options
        claim = ModelJudge(query, replies, own, tries_omitted=True).judge()
        if is_bare and claim.reason is not None:
            from referee.judge.smt.unsat import refute_sat

            refutation = refute_sat(query, options) if options.prove else None
            if refutation is not None:
                claim = refutation
            elif claim.outcome is Outcome.UNDECIDED:
                claim = words.NO_MODEL.claim("model", Reason.NO_EVIDENCE)
        if claim.reason is Reason.PARTIAL_MODEL and not replies.models:
            claim.details += (words.ONLY_VALUES,)
        self.claims.append(claim)
        if claim.facts.get("values_not_checked"):
            self.not_checked.append("values")
        return claim

    def _unknown(self, query: Query, replies: Replies, status: str) -> None:
        has_model = any(replies.models) or bool(replies.value_lists)
        if has_model and self._options.claim == "sat":
            self._model(query, replies)
            self.not_checked += ["objective"] * bool(replies.objectives)
            return
        self.claims.append(words.no_claim(status, has_model).claim("unknown", Reason.NO_CLAIM))
        self.not_checked += ["model"] * has_model

    def _unsat(self, query: Query, replies: Replies) -> None:
        options, optimization, used = self._options, query.optimization, None
        if options.prove:
            from referee.judge.smt.unsat import judge_unsat

            claim, used = judge_unsat(query, options)
            ends_a_front = optimization and optimization.repeats and optimization.priority != "lex"
            if ends_a_front and used is None:
                claim = words.END_OF_FRONT.claim("unsat", Reason.NO_CLAIM)
            self.claims.append(claim)
            if claim.reason in (Reason.MODEL_EXISTS, Reason.NO_CLAIM):
                return
        else:
            self.not_checked.append("unsat")
        first = len(self.claims)
        for answered in replies.cores:
            self._core(query, replies, answered, used)
        if used is None and any(each.outcome is Outcome.VERIFIED for each in self.claims[first:]):
            self.claims[first - 1] = words.BY_ITS_CORE.claim("unsat", VERIFIED)

    def _core(
        self, query: Query, replies: Replies, answered: Answered, used: list[Assertion] | None
    ) -> None:
        from referee.judge.smt.cores import judge_core, read_core

        core = read_core(query, self._transcript, answered, self._options)
        if core is None:
            self.not_checked += ["core"] if answered.request else replies.unjudged_name()
        elif self._options.prove or core.stranger:
            self.claims.append(judge_core(query, core, used, self._options))
        else:
            self.not_checked.append(core.name)


def stopped_claim(name: str, stop: Undecided | MemoryError) -> Claim:
    if isinstance(stop, TimeLimit | MemoryError):
        return claim_at_limit(name, stop)
    return Claim(name, stop.reason or Reason.NO_EVIDENCE, str(stop))


def claim_name(status: str) -> str:
    return {"sat": "model", "unsat": "unsat"}.get(status, "answer")


def _has_symbols(query: Query) -> bool:
    """Without any, `sat` alone is a whole model."""
    return any(isinstance(d, Function) and d.body is None for d in query.scope.declarations)
