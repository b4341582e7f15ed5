"""Shows that recursive definitions terminate, by the size-change principle.

A measure is a datatype parameter, or an integer linear form in the parameters. Each call
relates the caller's measures to the callee's. If every cycle of calls lowers some measure, which
the conditions on the way keep from falling for ever, then the definitions have a solution.
"""

from typing import Final, NamedTuple

from referee.smt.evaluation.guards import Form, Guards, linear_form, selector_path
from referee.smt.syntax.sorts import INT
from referee.smt.syntax.terms import LITERAL, Function, Term, subterms
from referee.smt.theories.core import AND, IMPLIES, ITE, OR
from referee.smt.theories.datatypes import constructors_of

_MAX_WORK: Final = 20_000

Measure = Term | frozenset[tuple[Term, int]]


class _Call(NamedTuple):
    caller: Function
    callee: Function
    args: list[Term]
    guards: Guards


class _Change(NamedTuple):
    """Each arc is a measure before, a measure after that is no larger, and whether it is less."""

    caller: Function
    callee: Function
    arcs: frozenset[tuple[Measure, Measure, bool]]

    def then(self, other: "_Change") -> "_Change":
        arcs = {
            (before, after, less or later_less)
            for before, middle, less in self.arcs
            for start, after, later_less in other.arcs
            if middle == start
        }
        needed = frozenset(arc for arc in arcs if arc[2] or (*arc[:2], True) not in arcs)
        return _Change(self.caller, other.callee, needed)


def doubtful_function(functions: list[Function]) -> Function | None:
    """One of `functions` that may not terminate, or None if all are shown to."""
    calls: list[_Call] = []
    for function in functions:
        found = _calls_in(function)
        if found is None:
            return function
        calls += found
    measures = {function: _measures(function, calls) for function in functions}
    steps = [_change(call, measures[call.caller], measures[call.callee]) for call in calls]
    seen = set(steps)
    pending = list(steps)
    while pending:
        change = pending.pop()
        repeats = change.caller is change.callee and change.then(change) == change
        descends = any(less and before == after for before, after, less in change.arcs)
        if (repeats and not descends) or len(seen) > _MAX_WORK:
            return change.caller
        longer = {change.then(step) for step in steps if step.caller is change.callee} - seen
        seen |= longer
        pending += longer
    return None


def _calls_in(function: Function) -> list[_Call] | None:
    """Each recursive call, once for every path to it; None if there are too many paths."""
    assert function.body is not None
    leads_to_call: set[Term] = set()
    for term in subterms([function.body]):
        is_call = isinstance(term.op, Function) and term.op.recursive
        if is_call or not leads_to_call.isdisjoint(term.args):
            leads_to_call.add(term)
    calls: list[_Call] = []
    pending = [(function.body, Guards())]
    for _ in range(_MAX_WORK):
        if not pending:
            return calls
        term, guards = pending.pop()
        op = term.op
        if isinstance(op, Function) and op.recursive:
            calls.append(_Call(function, op, term.args, guards))
        for index, arg in enumerate(term.args):
            reached = guards.given(term.args[0], index == 1) if op is ITE and index else guards
            if arg in leads_to_call:
                pending.append((arg, reached))
            if op is AND or op is OR or op is IMPLIES:
                guards = guards.given(arg, op is not OR)
    return None


def _measures(function: Function, calls: list[_Call]) -> set[Measure]:
    measures: set[Measure] = {each for each in function.variables if constructors_of(each.sort)}
    measures |= {frozenset({(each, 1)}) for each in function.variables if each.sort is INT}
    for call in calls:
        if call.caller is function:
            measures |= {form for form in call.guards.floors if _is_over(form, function)}
    return measures


def _is_over(form: frozenset[tuple[Term, int]], function: Function) -> bool:
    """Whether everything in `form` is a parameter, or is the same in every call."""
    return all(atom in function.variables or _is_fixed(atom) for atom, _ in form)


def _is_fixed(atom: Term) -> bool:
    return atom.closed and not any(
        isinstance(term.op, Function) and term.op.recursive for term in subterms([atom])
    )


def _change(call: _Call, befores: set[Measure], afters: set[Measure]) -> _Change:
    arguments = dict(zip(call.callee.variables, call.args, strict=True))
    arcs: set[tuple[Measure, Measure, bool]] = set()
    for after in afters:
        if isinstance(after, Term):
            path = selector_path(arguments[after])
            if path[0] in befores and call.guards.selects_fields(path):
                arcs.add((path[0], after, len(path) > 1))
            continue
        form = Form({}, 0)
        for atom, factor in after:
            passed = (
                _ceiling(arguments[atom], call.guards) if factor > 0 and atom in arguments else None
            )
            form = form.plus(passed or linear_form(arguments.get(atom, atom)), factor)
        before = form.variable_part()
        if before in befores and form.constant <= 0:
            arcs.add((before, after, form.constant < 0 and before in call.guards.floors))
    return _Change(call.caller, call.callee, frozenset(arcs))


def _ceiling(term: Term, guards: Guards) -> Form | None:
    """A linear upper bound of a quotient or a remainder."""
    if term.op.name not in ("div", "mod") or isinstance(term.op, Function):
        return None
    dividend, divisor = term.args
    if term.op.name == "div" and (divisor.op is not LITERAL or divisor.value < 2):
        return None
    above = linear_form(dividend if term.op.name == "div" else divisor)
    return Form(above.factors, above.constant - 1) if guards.is_positive(above) else None
