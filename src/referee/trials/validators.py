"""Judges the reply to one query: by our own checkers, or by an outside validator and a fallback."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from referee.judge.smt.response import judge_printed
from referee.smt.syntax.scopes import Query
from referee.solvers.output import Reply
from referee.solvers.validators.outside import Validator
from referee.source import Source
from referee.trials.judging import Allowance, Judging, Watch
from referee.trials.record import RESPONSE_FILES, Record
from referee.verdict import Claim, InputError, Outcome, Reason, Verdict


class Question(NamedTuple):
    record: Record
    """As it was recorded, with no judgement."""
    reply: Reply
    query: Query | Claim
    """As our own scope stack has it, or why our reader could not get this far."""
    flattened: Callable[[], str]
    """The same as a script with no scopes, for outside programs."""

    def decided(self, verdict: Verdict, validator: str = "referee") -> Record:
        for claim in verdict.claims:
            claim.query = self.record.query
        checked = [str(c.claim) for c in verdict.claims if c.outcome is not Outcome.UNDECIDED]
        if checked[:1] == ["model"] and self.has_values and "values" not in verdict.not_checked:
            checked.insert(1, "values")
        return replace(self.record.judged(verdict, validator), checked=tuple(checked))

    @property
    def has_values(self) -> bool:
        return not self.reply.text.rstrip().endswith(self.reply.model)


class Validators:
    def __init__(self, judging: Judging, watch: Watch, certifies: bool) -> None:
        """With `certifies`, we judge `unsat` ourselves although the validator is an outside one."""
        self.judging = judging
        self.allowance = judging.allowance(watch)
        self._certifies = certifies
        self._outside = {
            each: Allowance(each.budget.timeout, Reason.VALIDATOR_TIMEOUT, watch)
            for each in (judging.validator, judging.fallback)
            if each is not None
        }

    def renew(self) -> None:
        for allowance in (self.allowance, *self._outside.values()):
            allowance.renew()

    def judge(self, question: Question) -> Record:
        first, fallback = self._first(question), self.judging.fallback
        assert first.verdict is not None
        if fallback is None or question.reply.status != "sat" or "model" in first.checked:
            return first
        claim, log = self._ask(fallback, question)
        record = first
        if claim.outcome is not Outcome.UNDECIDED:
            claim.details = (f"{first.validator} could not decide: {first.detail}",)
            unchecked = [*first.not_checked, *(["values"] if question.has_values else [])]
            verdict = Verdict([claim, *first.verdict.claims[1:]], not_checked=unchecked)
            record = question.decided(verdict, "z3-fallback")
        return replace(record, validator_log=first.validator_log + log)

    def own(self, question: Question, prove: bool = False) -> Record:
        """`prove` overrides `--no-prove`."""
        query, reply = question.query, question.reply
        name = "model" if reply.status == "sat" else "unsat"
        options = self.judging.options(self.allowance)
        options = options._replace(prove=options.prove or prove)
        file = RESPONSE_FILES[question.record.family]
        with self.allowance:
            try:
                if isinstance(query, Claim):
                    verdict = Verdict([Claim(name, query.grounds, query.summary)])
                else:
                    printed = Source(file, reply.text, options.limits, self.allowance)
                    verdict = judge_printed(query, printed, options)
            except InputError as error:
                summary = f"cannot be read: {error.cause}"
                verdict = Verdict([Claim(name, Reason.PROTOCOL_ERROR, summary)])
            return self.judging.at_limit(question.decided(verdict), self.allowance)

    def _first(self, question: Question) -> Record:
        validator, status = self.judging.validator, question.reply.status
        if validator is None or (status == "unsat" and self._certifies):
            return self.own(question)
        label = "z3-only" if validator.kind == "z3" else validator.kind
        if status == "unsat":
            claim = Claim("unsat", Reason.NO_EVIDENCE, f"{validator.kind} checks only models")
            return question.decided(Verdict([claim]), label)
        claim, log = self._ask(validator, question)
        verdict = Verdict([claim])
        if question.has_values:
            # An outside validator sees only the model.
            own = self.own(question)
            assert own.verdict is not None
            if own.reason is Reason.WRONG_VALUE:
                return own
            unchecked = [*own.not_checked, *([] if "values" in own.checked else ["values"])]
            verdict = Verdict([claim, *own.verdict.claims[1:]], not_checked=unchecked)
        return replace(question.decided(verdict, label), validator_log=log)

    def _ask(self, validator: Validator, question: Question) -> tuple[Claim, str]:
        with self._outside[validator] as allowance:
            return validator.validate(question.flattened(), question.reply.model, allowance)
