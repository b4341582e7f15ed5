"""Checks the DER section as it streams by, and forgets what no later step may cite."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from gmpy2 import mpq

from referee.linear.vipr import rules
from referee.linear.vipr.rules import Constraint, InvalidCertificate
from referee.linear.vipr.statement import Statement
from referee.linear.vipr.sums import without_long_denominators
from referee.linear.vipr.words import Words, index_of, indices_of
from referee.verdict import Reason, Undecided

if TYPE_CHECKING:
    from referee.linear.vipr.convexity import Square, Tangents

_LONG_NUMBER: Final = 150


class Derivations:
    def __init__(
        self, words: Words, statement: Statement, squares: list[Square] | None, best: mpq | None
    ) -> None:
        """`squares` is None in a plain VIPR file, which has none of our own rules."""
        self._words = words
        self._statement = statement
        self._squares = squares
        self._tangents: Tangents | None = None
        self._best = best
        self.objective = statement.whole_objective()
        self._names = statement.names
        if statement.products:
            self._names = [*self._names, "(products)", *[f"{name}^2" for name in self._names]]
        self.conditions: set[int] = set()
        """The conditions that a step has branched on."""
        self._known = dict(enumerate(statement.constraints))
        self._expiring: dict[int, list[int]] = {}
        self._index = len(statement.constraints)
        self.uncited = set(self._known)
        """The statement's constraints that no step has cited."""
        self.last_combination: tuple[list[int], list[mpq]] = ([], [])
        """The constraints that the latest `lin` or `rnd` cited, and their multipliers."""

    def check_next(self) -> Constraint:
        """Read and check one step. The result carries the assumptions that it rests on."""
        words = self._words
        name = words.name()
        try:
            stated = words.constraint(len(self._names), self.objective)
            words.expect("{")
            stated.assumptions = self._justify(stated)
            words.expect("}")
            self._remember(stated, words.word())
        except InvalidCertificate as error:
            raise InvalidCertificate(f"step {name}: {error}") from None
        words.skip_remark("global")
        return stated

    def _justify(self, stated: Constraint) -> frozenset[int]:
        rule = self._words.word()
        statement = self._statement
        if rule == "asm":
            return frozenset([self._index])
        if rule == "uns":
            return self._unsplit(stated)
        if rule == "or" and self._squares is not None:
            return self._either(stated)
        if rule == "lin":
            derived = self._combination()
        elif rule == "rnd":
            derived = rules.rnd(self._combination(), statement.integers)
        elif rule == "sol":
            derived = rules.sol(self.objective, statement.maximize, self._best, statement.integers)
        elif rule in ("tan", "bent", "sqr") and self._squares is not None and statement.products:
            derived = self._tangent(rule, self._squares)
        else:
            raise InvalidCertificate(f"there is no rule {rule[:40]}")
        self._require(derived, stated)
        return derived.assumptions

    def _combination(self) -> Constraint:
        first = self._words.word()
        if first in ("weak", "incomplete"):
            message = f"line {self._words.line} has a step marked {first}; viprcomp completes it"
            raise Undecided(message, Reason.UNSUPPORTED)
        words = self._words.take(2 * index_of(first))
        cited, texts = indices_of(words[::2]), words[1::2]
        multipliers = self._words.numbers(texts)
        self.last_combination = (cited, multipliers)
        premises = self._cited(cited)
        if len(texts) > 1 and max(map(len, texts)) > _LONG_NUMBER:
            scaled, scale = without_long_denominators(multipliers)
            return rules.lin([rules.lin(premises, scaled)], [1 / scale])
        return rules.lin(premises, multipliers)

    def _unsplit(self, stated: Constraint) -> frozenset[int]:
        cited = indices_of(self._words.take(4))
        one, one_branch, other, other_branch = self._cited(cited)
        rules.uns(one_branch, other_branch, self._statement.integers)
        self._require(one, stated)
        self._require(other, stated)
        return (one.assumptions - {cited[1]}) | (other.assumptions - {cited[3]})

    def _tangent(self, rule: str, squares: list[Square]) -> Constraint:
        from referee.linear.vipr import convexity

        words, size = self._words, len(self._statement.names)
        if rule == "sqr":
            if (column := words.count()) >= size:
                raise InvalidCertificate(f"there is no column {column}")
            return convexity.square_tangent(size, column, words.number(words.word()))
        if self._tangents is None:
            self._tangents = convexity.Tangents(self._statement, squares, words.source.deadline)
        if rule == "tan":
            return self._tangents.at(words.point(size))
        return self._tangents.bent(words.point(size), words.terms(size, words.count()))

    def _either(self, stated: Constraint) -> frozenset[int]:
        words, conditions = self._words, self._statement.conditions
        number = words.count()
        if number >= len(conditions):
            raise InvalidCertificate(f"there is no condition {number}")
        self.conditions.add(number)
        remaining = rules.NO_ASSUMPTIONS
        for case in conditions[number].cases(words.count()):
            (proved,) = self._cited([words.count()])
            self._require(proved, stated)
            discharged = indices_of(words.take(words.count()))
            rules.within(case, self._cited(discharged), self._names)
            remaining |= proved.assumptions.difference(discharged)
        return remaining

    def _cited(self, indices: list[int]) -> list[Constraint]:
        known = self._known
        self.uncited.difference_update(indices)
        try:
            return [known[index] for index in indices]
        except KeyError as error:
            index = error.args[0]
        why = "is not an earlier one" if index >= self._index else "was marked as finished"
        raise InvalidCertificate(f"it cites constraint {index}, which {why}")

    def _require(self, derived: Constraint, stated: Constraint) -> None:
        if derived.dominates(stated):
            return
        names = self._names
        cause = f"it states {stated.describe(names)}, but proves {derived.describe(names)}"
        differing = [j for j, _ in derived.terms.items() ^ stated.terms.items()]
        if differing:
            cause += f"; the coefficients of {names[min(differing)]} differ"
        raise InvalidCertificate(cause)

    def _remember(self, constraint: Constraint, last_use: str) -> None:
        self._known[self._index] = constraint
        if last_use != "-1":
            expiry = max(index_of(last_use), self._index)
            self._expiring.setdefault(expiry, []).append(self._index)
        if self._index in self._expiring:
            for index in self._expiring.pop(self._index):
                del self._known[index]
        self._index += 1
