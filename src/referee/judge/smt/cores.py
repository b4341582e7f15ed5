"""Judges a printed unsat core or set of unsat assumptions: it must be unsatisfiable by itself.

A core stands with the assertions that have no name, and assumptions with all the assertions.
"""

from typing import NamedTuple

from referee.judge.options import Options
from referee.judge.smt.evidence import Satisfied, settle
from referee.judge.smt.replies import ASSUMPTIONS, CORE, Answered
from referee.judge.smt.words import unsat as words
from referee.smt.syntax.errors import IllFormed, Malformed, Unsupported
from referee.smt.syntax.lexer import Tokens, joined, name_of
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.scopes import Assertion, Query, Scope
from referee.smt.syntax.terms import LITERAL, Function, Term, Variable, subterms
from referee.smt.syntax.transcript import Transcript, members
from referee.smt.theories.core import NOT
from referee.verdict import VERIFIED, Claim, Reason, Undecided


class Core(NamedTuple):
    name: str
    """That of its claim."""
    size: int
    kept: list[Assertion]
    """All that it claims to be unsatisfiable."""
    stranger: str
    """A member that names nothing which it may name."""


def read_core(
    query: Query, transcript: Transcript, answered: Answered, options: Options
) -> Core | None:
    """None for a list that may well be right, but that we cannot follow."""
    command = answered.request.command if answered.request else ""
    name = "assumptions" if command == ASSUMPTIONS else "core"
    asserted = query.scope.assertions
    assumed = query.assertions[len(asserted) :]
    # z3 answers both commands alike, and cvc5 calls an assertion by any name that its formula has.
    candidates = [each for each in asserted if each.name or command != ASSUMPTIONS] + assumed
    by_name = {each.name: each for each in candidates if each.name}
    shapes = _Shapes(candidates)
    printed = members(transcript.words(answered.reply))
    listed: set[Assertion] = set()
    lists_assumptions, lists_unnamed = command == ASSUMPTIONS, False
    for member in printed:
        named = by_name.get(name_of(member[0])) if len(member) == 1 else None
        if named is not None:
            listed.update([named, *(each for each in assumed if each.term is named.term)])
            continue
        term = _term(member, query.scope, options)
        if term is None or not (same := shapes.like(term)):
            is_certain = command and _is_stranger(member, term, query)
            return Core(name, len(printed), [], joined(member)) if is_certain else None
        listed.update(same)
        lists_assumptions |= _is_literal(member, term) and same[-1] in assumed
        lists_unnamed |= len(member) > 1 and not any(a.name or a in assumed for a in same)
    lists_names = command == CORE or not (command or assumed)
    # One that spells out an assertion without a name, as cvc5 can, must list all that it needs.
    given = {a for a in asserted if not (lists_names and (a.name or lists_unnamed))}
    kept = [each for each in asserted if each in listed or each in given]
    # The standard lets a core rest on all the assumptions. One that lists any must list enough.
    kept += [each for each in assumed if each in listed or not lists_assumptions]
    return Core(name, len(printed), kept, "")


def judge_core(query: Query, core: Core, used: list[Assertion] | None, options: Options) -> Claim:
    """`used` is what a checked certificate of the whole query needs, if there is one."""
    if core.stranger:
        return words.names_nothing(core.name, core.stranger).claim(core.name, Reason.WRONG_CORE)
    if used is None or not set(used) <= set(core.kept):
        part = Query(query.number, query.scope, [])
        part.assertions = core.kept
        try:
            found = settle(part, options._replace(hints=None))
        except Undecided as undecided:
            reason = undecided.reason or Reason.NO_EVIDENCE
            return words.not_found(undecided).claim(core.name, reason)
        if isinstance(found, Satisfied):
            said = words.satisfied(found, words.core_subject(core.name))
            return said.claim(core.name, Reason.WRONG_CORE, found.check.artifact or found.artifact)
    return words.core_holds(core.name, core.size).claim(core.name, VERIFIED)


def _term(member: list[str], scope: Scope, options: Options) -> Term | None:
    # Reading `:named` would add to the scope.
    if ":named" in member:
        return None
    try:
        return Reader(Tokens(" ".join(member)), scope, options.limits).term()
    except (IllFormed, Malformed, Unsupported):
        return None


def _is_stranger(member: list[str], term: Term | None, query: Query) -> bool:
    """A solver may rewrite a formula, or give the name of a part of an assertion."""
    if term is None:
        return len(member) == 1 and name_of(member[0]) not in query.scope.symbols
    if _is_literal(member, term):
        return True
    return len(member) == 1 and term not in subterms(each.term for each in query.assertions)


def _is_literal(member: list[str], term: Term) -> bool:
    """Whether it is written as a declared constant, or the negation of one."""
    is_negated = term.op is NOT and len(member) == 4
    atom, word = (term.args[0], member[2]) if is_negated else (term, member[0])
    return isinstance(atom.op, Function) and not atom.args and atom.op.name == name_of(word)


class _Shapes:
    """Finds the assertions that are written like a term."""

    def __init__(self, assertions: list[Assertion]) -> None:
        self._assertions = assertions
        self._numbers: dict[object, int] = {}
        self._by_number: dict[int, list[Assertion]] = {}

    def like(self, term: Term) -> list[Assertion]:
        if not self._by_number:
            for each in self._assertions:
                self._by_number.setdefault(self._number(each.term), []).append(each)
        return self._by_number.get(self._number(term), [])

    def _number(self, root: Term) -> int:
        numbers: dict[Term, int] = {}
        for term in subterms([root]):
            op = term.op
            head = term.value if op is LITERAL else op if isinstance(op, Function) else repr(op)
            key = (head, isinstance(op, Variable), term.sort, *[numbers[a] for a in term.args])
            numbers[term] = self._numbers.setdefault(key, len(self._numbers))
        return numbers[root]
