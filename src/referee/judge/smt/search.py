"""Asks the provers about goals that a model leaves, and keeps what they find for a replay."""

from typing import Final, NamedTuple

from referee.judge.options import Options
from referee.judge.smt.evidence import Certified, Satisfied, settle
from referee.judge.smt.model_text import evaluator_of
from referee.judge.smt.words.unsat import goal_not_settled
from referee.limits import Deadline
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.goals import Goal
from referee.smt.evaluation.substitution import Substitution
from referee.smt.evaluation.values import Element
from referee.smt.refutation.checker import check_certificate, is_certificate
from referee.smt.refutation.statement import InvalidCertificate, fingerprint
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.terms import LITERAL, Term, literal, subterms
from referee.source import Source
from referee.verdict import InputError, Reason, Undecided

# One hard goal must leave time for the next, which may refute the model.
_SHARE_OF_TIME: Final = 0.8


class Impossible(NamedTuple):
    """A certificate was checked."""

    core: set[int]
    """The places of the formulas that it needs."""


class Suggestion(NamedTuple):
    """A closed term for each constant that was asked about. Only evaluation can confirm them."""

    terms: dict[Term, Term]


def own_reason(undecided: Undecided) -> Reason:
    """Another solver's `unsat` on a goal of ours is no agreement with the answer."""
    reason = undecided.reason
    return Reason.NO_EVIDENCE if reason is None or reason is Reason.REFERENCE_AGREES else reason


class Search:
    """All the goals of one model share one time limit."""

    def __init__(self, query: Query, options: Options, stored: dict[str, str]) -> None:
        self.found: dict[str, str] = {}
        """The certificate or the model of each goal, by its fingerprint."""
        self._query = query
        self._options = options
        self._stored = stored
        self._deadline: Deadline = options.search_deadline()

    def satisfy(
        self, formulas: list[Term], constants: list[Term], evaluator: Evaluator
    ) -> Impossible | Suggestion:
        """Raises `Undecided` if it finds neither."""
        goal = Goal(self._query, formulas, evaluator.model.domains)
        key = fingerprint(goal.query)
        text = self.found.get(key) or self._stored.get(key)
        if text is None:
            result = self._settle(goal.query)
            if not isinstance(result, Satisfied):
                assert result.claim.artifact is not None
                self.found[key] = result.claim.artifact.text
                places = {each: place for place, each in enumerate(goal.query.assertions)}
                return Impossible({places[each] for each in result.core})
            text = result.model
        self.found[key] = text
        source = Source("evidence", text, self._options.limits, self._options.deadline)
        try:
            if is_certificate(source):
                return Impossible(set(check_certificate(goal.query, source).core))
            return Suggestion(self._terms(goal, text, constants, evaluator))
        except (InvalidCertificate, InputError, Malformed, Unsupported) as error:
            raise Undecided(f"the evidence is rejected: {error}", Reason.NO_EVIDENCE) from error

    def _settle(self, query: Query) -> Satisfied | Certified:
        if not self._options.prove:
            raise Undecided("no proof was sought", Reason.NO_EVIDENCE)
        seconds = self._deadline.remaining() * _SHARE_OF_TIME
        try:
            self._deadline.check()
            return settle(query, self._options._replace(hints=None, search_seconds=seconds))
        except Undecided as undecided:
            message = goal_not_settled(undecided, self._deadline.seconds)
            raise Undecided(message, own_reason(undecided)) from undecided

    def _terms(
        self, goal: Goal, model: str, constants: list[Term], ours: Evaluator
    ) -> dict[Term, Term]:
        theirs = evaluator_of(model, goal.query.scope, self._options)
        members = {theirs.value(term): element for element, term in goal.members.items()}
        expansion, translation = Substitution(theirs), Substitution(ours)
        terms = {}
        for each in constants:
            term = expansion.expand(goal.renamed.get(each, each))
            elements = {
                part: literal(members.get(part.value) or _anyone(part, ours), part.sort)
                for part in subterms([term])
                if part.op is LITERAL and isinstance(part.value, Element)
            }
            terms[each] = translation.replace(term, elements)
        return terms


def _anyone(stranger: Term, evaluator: Evaluator) -> Element:
    """A member of the model's own universe, in place of one that only the prover's model has."""
    members: list[Element] = evaluator.model.domains.values_of(stranger.sort)
    if not members:
        message = f"it needs a member of {stranger.sort} that the model does not name"
        raise Undecided(message, Reason.PARTIAL_MODEL)
    return members[0]
