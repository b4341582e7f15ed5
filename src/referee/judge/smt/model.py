"""Judges the model that a solver printed after `sat`, with the values that it printed."""

from typing import TYPE_CHECKING, Final

from referee.judge.options import Options
from referee.judge.smt.assertions import by_cases, evaluate
from referee.judge.smt.readings import judge_readings
from referee.judge.smt.replies import Replies
from referee.judge.smt.universes import with_spare_members
from referee.judge.smt.words import all_true, not_terminating
from referee.limits import TimeLimit
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.transcript import Transcript
from referee.source import Source
from referee.verdict import VERIFIED, Claim, Outcome, Reason, Undecided, Verdict

if TYPE_CHECKING:
    from referee.judge.smt.search import Search
    from referee.smt.dialects.get_value import PrintedValue

# A definition that may not terminate leaves only a refutation to find, and gets this share.
_DOUBTFUL_STEPS_DIVISOR: Final = 50


def judge_model(query: Query, model: Source, options: Options) -> Claim:
    """Judge the text of a prover's model, with or without `sat` before it.

    The symbols that it omits stay open: a search for them would be the search that is under way.
    """
    transcript = Transcript(model)
    replies = Replies(query, transcript, transcript.responses[-1])
    return ModelJudge(query, replies, options, tries_omitted=False).judge()


class ModelJudge:
    def __init__(
        self, query: Query, replies: Replies, options: Options, tries_omitted: bool
    ) -> None:
        self._query = query
        self._replies = replies
        self._options = options
        self._tries_omitted = tries_omitted
        self._search: Search | None = None
        self._model = Model()
        self._needs_search = False

    def judge(self) -> Claim:
        """The worst claim among the models; a script may ask for the model twice."""
        claims = [
            judge_readings(self._query, self._replies, entries, self._options, self._judge)
            for entries in self._replies.models or [[]]
        ]
        worst = Verdict(claims).decisive
        claim = claims[0] if worst is None else worst
        claim.query = self._query.number
        if self._search is not None and claim.outcome is not Outcome.UNDECIDED:
            from referee.judge.smt.model_evidence import model_evidence

            claim.artifact = model_evidence(self._query, self._replies, self._search.found)
        return claim

    def _judge(self, model: Model, values: "list[PrintedValue]") -> Claim:
        """Evaluation is far quicker than a search, so it tries each size of the universes first."""
        self._model, self._needs_search = model, False
        claim = with_spare_members(model, lambda sized: self._judge_sized(sized, values, None))
        is_open = claim.outcome is Outcome.UNDECIDED or claim.facts.get("values_not_checked")
        search = self._open_search() if is_open and self._needs_search else None
        if search is None:
            return claim
        return with_spare_members(model, lambda sized: self._judge_sized(sized, values, search))

    def _judge_sized(
        self, model: Model, values: "list[PrintedValue]", search: "Search | None"
    ) -> Claim:
        limits, doubtful = self._options.limits, None
        if self._query.recursive:
            from referee.smt.evaluation.termination import doubtful_function

            doubtful = doubtful_function(self._query.recursive)
        if doubtful is not None:
            limits = limits._replace(max_steps=limits.max_steps // _DOUBTFUL_STEPS_DIVISOR)
        try:
            claim = self._evaluate(Evaluator(model, limits, self._options.deadline), values, search)
        except IllFormed as error:
            return Claim("model", Reason.ILL_FORMED_MODEL, str(error))
        except TimeLimit:
            raise
        except Undecided as undecided:
            claim = Claim("model", undecided.reason or Reason.NO_EVIDENCE, str(undecided))
        if doubtful is None or claim.outcome is Outcome.REFUTED:
            return claim
        return not_terminating(doubtful).claim("model", Reason.UNSUPPORTED)

    def _evaluate(
        self, evaluator: Evaluator, values: "list[PrintedValue]", search: "Search | None"
    ) -> Claim:
        assertions = self._query.assertions
        adopted: list[PrintedValue] = []
        if values:
            from referee.judge.smt.printed_values import adopt_values

            adopted = adopt_values(values, evaluator)
        false, stopped, unsettled = evaluate(assertions, evaluator)
        if not (false or stopped or unsettled or values):
            return all_true(len(assertions)).claim("model", VERIFIED)
        from referee.judge.smt.printed_values import compare_values
        from referee.judge.smt.words import model as words
        from referee.judge.smt.words.values import wrong_value

        if false:
            return words.false_assertions(false, evaluator).claim("model", Reason.INVALID_MODEL)
        wrong, open_values = compare_values(values, evaluator)
        if wrong:
            return wrong_value(wrong[0], evaluator).claim("model", Reason.WRONG_VALUE)
        for assertion, cause in stopped.items():
            reason = cause.reason or Reason.NO_EVIDENCE
            return words.stopped(assertion, cause).claim("model", reason)
        conflict, remaining = by_cases(list(unsettled), evaluator)
        if conflict:
            return words.false_however_filled(conflict).claim("model", Reason.INVALID_MODEL)
        self._needs_search |= bool(remaining or open_values)
        if (remaining or open_values) and search is not None:
            from referee.judge.smt.remainder import Remainder

            remainder = Remainder(remaining, open_values, adopted, evaluator, search)
            # In a universe whose size we chose, an omitted symbol could not take every value.
            is_sized = evaluator.model is not self._model
            return remainder.judge(len(assertions), self._tries_omitted and not is_sized)
        if remaining:
            unknown = unsettled[remaining[0]].cause
            reason = Reason.UNSUPPORTED if unknown.unsupported else Reason.PARTIAL_MODEL
            return words.depends_on(remaining[0], unknown).claim("model", reason)
        claim = all_true(len(assertions)).claim("model", VERIFIED)
        claim.facts["values_not_checked"] = len(open_values)
        return claim

    def _open_search(self) -> "Search | None":
        if self._search is None and (self._options.prove or self._replies.evidence):
            from referee.judge.smt.model_evidence import stored_evidence
            from referee.judge.smt.search import Search

            self._search = Search(self._query, self._options, stored_evidence(self._replies))
        return self._search
