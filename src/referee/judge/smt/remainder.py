"""Judges what evaluation leaves of a model: quantifiers, and values that are open.

A result that the standard leaves open may be chosen. A symbol that the model omits may not: it
must do with every value. A refutation holds for every choice, so none follows a choice.
"""

from typing import Any, Final

from referee.judge.smt.printed_values import is_free_choice
from referee.judge.smt.quantifiers import Quantifiers, Residue
from referee.judge.smt.search import Impossible, Search, own_reason
from referee.judge.smt.words import all_true
from referee.judge.smt.words import model as words
from referee.judge.smt.words import values as value_words
from referee.limits import TimeLimit
from referee.smt.dialects.get_value import PrintedValue
from referee.smt.evaluation.evaluator import Evaluator, Frame
from referee.smt.evaluation.goals import constant
from referee.smt.evaluation.substitution import Substitution
from referee.smt.evaluation.values import Open
from referee.smt.syntax.scopes import Assertion
from referee.smt.syntax.terms import Function, Term, literal, subterms
from referee.smt.theories.core import AND, EQUALS, NOT, OR
from referee.verdict import VERIFIED, Claim, Reason, Undecided

# An open result may be the operand of another. Each round chooses one such layer.
_MOST_ROUNDS: Final = 16


class Remainder:
    def __init__(
        self,
        assertions: list[Assertion],
        values: list[PrintedValue],
        adopted: list[PrintedValue],
        evaluator: Evaluator,
        search: Search,
    ) -> None:
        self._evaluator = evaluator
        self._search = search
        self._formulas: dict[Assertion | PrintedValue, Term] = {a: a.term for a in assertions}
        self._formulas.update({each: EQUALS.make([each.term, each.value]) for each in values})
        plain = Substitution(Evaluator(evaluator.model, evaluator.limits, evaluator.deadline))
        self._adopted = {a: plain.expand(EQUALS.make([a.term, a.value])) for a in adopted}
        """Evaluation knows an adopted `(f 1)`, but a goal about `(f n)` has to be told of it."""
        self._left: dict[Assertion | PrintedValue, Residue] = {}
        self._chosen: dict[Open, Any] = {}
        self._is_consistent = False
        """Whether some values of the omitted symbols satisfy all that is left."""
        self._simplify()

    def judge(self, total: int, tries_omitted: bool) -> Claim:
        """`total` counts all the assertions. Without `tries_omitted`, omitted symbols stay open."""
        false = {each: left for each, left in self._left.items() if left.truth is False}
        if false:
            return self._refuted(list(false), next(iter(false.values())).witnesses)
        for assertion in self._assertions():
            obstacle = self._left[assertion].obstacle
            if isinstance(obstacle, Undecided):
                return words.stopped(assertion, obstacle).claim("model", own_reason(obstacle))
        causes = {each: self._cause(self._left[each]) for each in self._assertions()}
        try:
            conflict = self._choose(tries_omitted)
            if conflict is not None:
                return self._refuted(conflict, None)
            holds = not self._assertions() or (tries_omitted and self._every_value_works())
        except TimeLimit:
            raise
        except Undecided:
            holds = not self._assertions()
        if not holds:
            first = self._assertions()[0]
            reason = Reason.UNSUPPORTED if causes[first].unsupported else Reason.PARTIAL_MODEL
            return words.depends_on(first, causes[first]).claim("model", reason)
        claim = words.with_choices(all_true(total), self._chosen).claim("model", VERIFIED)
        values = [left for each, left in self._left.items() if isinstance(each, PrintedValue)]
        if not self._is_consistent or any(left.truth is False for left in values):
            claim.facts["values_not_checked"] = len(values)
        return claim

    def _assertions(self) -> list[Assertion]:
        return [each for each in self._left if isinstance(each, Assertion)]

    def _simplify(self) -> None:
        """Keep in `_left` what is not shown to be true."""
        self._quantifiers = Quantifiers(self._evaluator, self._search)
        residues = {each: self._quantifiers.residue(term) for each, term in self._formulas.items()}
        self._left = {each: left for each, left in residues.items() if left.truth is not True}
        self._formulas = {each: left.term for each, left in self._left.items()}

    def _refuted(
        self, culprits: list[Assertion | PrintedValue], witnesses: dict[Term, Term] | None
    ) -> Claim:
        """Each is false or, without `witnesses`, they cannot all be true."""
        assertions = [each for each in culprits if isinstance(each, Assertion)]
        values = [each for each in culprits if isinstance(each, PrintedValue)]
        if witnesses is not None and assertions:
            said = words.false_at(assertions, witnesses, self._evaluator)
        elif values:
            return value_words.inconsistent(values, assertions).claim("model", Reason.WRONG_VALUE)
        else:
            said = words.false_however_filled(assertions)
        return said.claim("model", Reason.INVALID_MODEL)

    def _choose(self, tries_omitted: bool) -> list[Assertion | PrintedValue] | None:
        """Choose open results. Return what cannot hold together, if no choice helps."""
        for _ in range(_MOST_ROUNDS):
            formulas = [left.term for left in self._left.values()]
            places = self._open_results(formulas)
            if not formulas or not (places or (tries_omitted and not self._chosen)):
                break
            constants = {each: constant(each.term.sort) for each in places.values()}
            named = {part: constants[each] for part, each in places.items()}
            goals = [self._quantifiers.substitution.replace(each, named) for each in formulas]
            goals += self._adopted.values()
            goals += [_permitted(each, term) for each, term in constants.items() if each.choices]
            found = self._search.satisfy(goals, list(constants.values()), self._evaluator)
            if isinstance(found, Impossible):
                stated = [*self._left, *self._adopted]
                culprits = [each for place, each in enumerate(stated) if place in found.core]
                self._is_consistent = False
                return None if self._chosen else culprits or None
            self._is_consistent = not self._forgets_facts(goals)
            values = {each: self._evaluator.value(found.terms[c]) for each, c in constants.items()}
            if not self._assume(values):
                break
            self._simplify()
        return None

    def _forgets_facts(self, goals: list[Term]) -> bool:
        """Whether a model of the goals may break a definition that was not put into them."""
        model = self._evaluator.model
        return any(
            model.definitions.get(part.op, part.op).body is not None
            if isinstance(part.op, Function)
            else model.override_for(part) is not None
            for part in subterms(goals)
        )

    def _open_results(self, formulas: list[Term]) -> dict[Term, Open]:
        """The applications whose result the standard leaves open, on operands that are known."""
        places = {}
        for part in subterms(formulas):
            value = self._evaluator.value(part) if part.closed else None
            if isinstance(value, Open) and is_free_choice(value) and self._is_ours(value):
                places[part] = value
        return places

    def _is_ours(self, unknown: Open) -> bool:
        """Whether it is no symbol, and the model says nothing of it but that it is itself."""
        model, op = self._evaluator.model, unknown.term.op
        override = model.override_for(unknown.term)
        if override is None or override.body is None:
            return not isinstance(op, Function)
        plain = Evaluator(model.without_overrides(), self._evaluator.limits)
        said = plain.value(override.body, Frame(override.variables, unknown.operands))
        return isinstance(said, Open) and said.term.op is op and said.operands == unknown.operands

    def _assume(self, values: dict[Open, Any]) -> bool:
        """Whether any of the values is known and permitted."""
        count = len(self._chosen)
        for unknown, value in values.items():
            if not isinstance(value, Open) and (not unknown.choices or value in unknown.choices):
                self._evaluator.assume(unknown, value)
                self._chosen[unknown] = value
        return len(self._chosen) > count

    def _every_value_works(self) -> bool:
        together = AND.make([self._left[each].term for each in self._assertions()])
        found = self._search.satisfy([NOT.make([together])], [], self._evaluator)
        return isinstance(found, Impossible)

    def _cause(self, left: Residue) -> Open:
        hidden = left.obstacle
        unknown: Open = hidden if isinstance(hidden, Open) else self._evaluator.value(left.term)
        return unknown.cause


def _permitted(unknown: Open, term: Term) -> Term:
    cases = [literal(value, term.sort) for value in unknown.choices or []]
    return OR.make([EQUALS.make([term, case]) for case in cases])
