"""Gives terms their values under a model, with an explicit stack.

Each term caches its value beside a stamp: the evaluator's for a closed term, and the frame's for
one with variables. So a shared term is evaluated once, however often it is used.
"""

from collections.abc import Iterator
from itertools import count, product
from typing import Any, Final

from referee.limits import DEFAULT_LIMITS, NEVER, Deadline, Limits
from referee.smt.evaluation.arrays import NO_ENTRIES, Array, Computed
from referee.smt.evaluation.model import Model
from referee.smt.evaluation.tables import leading_rows
from referee.smt.evaluation.values import (
    Context,
    Data,
    Open,
    Probe,
    Unspecified,
    first_open,
    is_exact,
)
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.numbers import LONG_BITS
from referee.smt.syntax.operators import Builtin
from referee.smt.syntax.sorts import UNINTERPRETED, Sort
from referee.smt.syntax.terms import LITERAL, TO_REAL, Binder, Function, Op, Term, Variable
from referee.smt.theories.core import AND, IMPLIES, ITE, OR
from referee.smt.theories.datatypes import DatatypeOp
from referee.verdict import Reason, Undecided

_STAMPS: Final = count(1)
# Quantifiers and lambdas are evaluated by recursion.
_MAX_NESTING: Final = 64
_TERMS_BETWEEN_CLOCK_CHECKS: Final = 256


class Frame:
    """The values of the variables in one call, or in one instance of a binder."""

    def __init__(self, variables: list[Term], values: list[Any]) -> None:
        self.variables = variables
        self.values = values
        self.stamp: int = next(_STAMPS)

    def fill_caches(self) -> None:
        for index in range(len(self.variables)):
            variable = self.variables[index]
            variable.value, variable.stamp = self.values[index], self.stamp


TOP: Final = Frame([], [])


class _Step:
    """A term that waits for the values of its operands and then, if it is a call, of a body."""

    def __init__(self, term: Term, frame: Frame, parent: "_Step | None") -> None:
        self.term = term
        self.frame = frame
        self.parent = parent
        self.values: list[Any] = []


class _Table:
    def __init__(self, variables: list[Term], default: Term) -> None:
        self.variables = variables
        self.results: dict[tuple[Any, ...], Term] = {}
        self.default = default


class Evaluator(Context):
    def __init__(
        self, model: Model, limits: Limits = DEFAULT_LIMITS, deadline: Deadline = NEVER
    ) -> None:
        super().__init__(limits, deadline)
        self.model = model
        self.work = 0
        """How many terms have been evaluated."""
        self._steps_left: int = limits.max_steps
        self._nesting = 0
        self._stamp: int = next(_STAMPS)
        self._calls: dict[tuple[Any, ...], Any] = {}
        self._tables: dict[Term, _Table | None] = {}
        self._opens: dict[tuple[Any, ...], Open] = {}
        self._inside_overrides: Evaluator | None = None

    def assume(self, unknown: Open, value: Any) -> None:
        """From now on `unknown` has `value`; None makes it open again."""
        unknown.assumed = value
        self._stamp = next(_STAMPS)
        self._calls = {}
        self._tables = {}

    def cached(self, term: Term, frame: Frame) -> Any:
        """The value of `term` if that takes no work, or else None."""
        if term.op is LITERAL or term.stamp == (self._stamp if term.closed else frame.stamp):
            return term.value
        if term.closed or not isinstance(term.op, Variable):
            return None
        frame.fill_caches()
        assert term.stamp == frame.stamp, "a variable is used outside its scope"
        return term.value

    def value(self, term: Term, frame: Frame = TOP) -> Any:
        value = self.cached(term, frame)
        if value is not None:
            return value
        if self._nesting >= _MAX_NESTING:
            message = f"quantifiers and lambdas nest more than {_MAX_NESTING} deep"
            raise Undecided(message, Reason.UNSUPPORTED)
        self._nesting += 1
        try:
            return self._run(_Step(term, frame, None))
        finally:
            self._nesting -= 1

    def _run(self, step: _Step) -> Any:
        while True:
            outcome = self._advance(step)
            if isinstance(outcome, _Step):
                step = outcome
                continue
            term = step.term
            term.value = outcome
            term.stamp = self._stamp if term.closed else step.frame.stamp
            self.work += 1
            if self.work % _TERMS_BETWEEN_CLOCK_CHECKS == 0:
                self.deadline.check()
            parent = step.parent
            if parent is None:
                return outcome
            parent.values.append(outcome)
            step = parent

    def _advance(self, step: _Step) -> Any:
        """The value of the step's term, or else a step that must come first."""
        term, values = step.term, step.values
        op = term.op
        if isinstance(op, Binder):
            return self._bind(term, op, step.frame)
        while True:
            operand = self._branch(step) if op is ITE else _next_operand(term, values)
            if operand is None:
                break
            value = self.cached(operand, step.frame)
            if value is None:
                return _Step(operand, step.frame, step)
            values.append(value)
        if isinstance(op, Builtin):
            if term.sort.bits > LONG_BITS or (values and term.args[-1].sort.bits > LONG_BITS):
                # The value of a term with variables gives way to its next one.
                self.reserve(term.sort.bits // 8 if term.closed else 0)
            result = op.apply(term, values, self)
        elif isinstance(op, Function):
            return self._call(step, op)
        elif isinstance(op, DatatypeOp):
            result = op.apply(term, values, self)
        else:
            return values[0] if op is TO_REAL else self.unsupported(term, values, op.name)
        if isinstance(result, Unspecified):
            return self._unspecified(term, values, result.choices)
        return result

    def _branch(self, step: _Step) -> Term | None:
        """The next operand of an `ite`. An open condition needs both branches."""
        args, values = step.term.args, step.values
        if not values:
            chosen = None if step.term.closed else self._look_up(step.term, step.frame)
            if chosen is None:
                return args[0]
            values.append(True)
            return chosen
        if isinstance(values[0], Open):
            return args[len(values)] if len(values) < 3 else None
        return None if len(values) == 2 else args[1 if values[0] else 2]

    def _look_up(self, term: Term, frame: Frame) -> Term | None:
        if term not in self._tables:
            self._tables[term] = self._tabulate(term)
        table = self._tables[term]
        if table is None:
            return None
        key = [self.cached(variable, frame) for variable in table.variables]
        if not _all_exact(key):
            return None
        return table.results.get(tuple(key), table.default)

    def _tabulate(self, term: Term) -> _Table | None:
        table: _Table | None = None
        for row in leading_rows(term):
            self._tables.setdefault(row.term, None)
            key = [self.value(part) for part in row.keys]
            if not _all_exact(key):
                break
            if table is None:
                table = _Table(row.variables, term)
            table.results.setdefault(tuple(key), row.term.args[1])
            table.default = row.term.args[2]
        return table

    def _call(self, step: _Step, op: Function) -> Any:
        term, values = step.term, step.values
        if len(values) > len(term.args):
            result = values.pop()
            if values and not op.generic:
                self._calls[(op, *values)] = result
            return result
        function = self.model.definitions.get(op, op)
        body = function.body
        if body is None:
            return self._open(term, values, None)
        if body.closed or not values:
            result = self.cached(body, TOP)
        else:
            result = self._calls.get((op, *values))
        if result is not None:
            return result
        # Recursion on an open value would follow both branches for ever.
        cause = first_open(values) if function.recursive else None
        if cause is not None:
            return self.unknown(term, values, cause)
        if function.recursive or (step.frame is not TOP and function is op):
            self._spend_step()
        frame = Frame(function.variables, values) if values else TOP
        result = self.cached(body, frame)
        return _Step(body, frame, step) if result is None else result

    def _spend_step(self) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            limit = self.limits.max_steps
            message = f"more than {limit:,} calls and instances are needed; --max-steps raises this"
            raise Undecided(message, Reason.STEP_LIMIT)

    def _bind(self, term: Term, binder: Binder, frame: Frame) -> Any:
        captured = [self.cached(variable, frame) for variable in binder.free]
        if binder.name == "lambda":
            variables, body = binder.free + binder.variables, term.args[0]
            element_at = lambda index: self._instance(body, Frame(variables, [*captured, index]))  # noqa: E731
            return Array(Computed(element_at), NO_ENTRIES)
        instance_count = 1
        for variable in binder.variables:
            sort = variable.sort
            _refuse_polymorphism(sort)
            instance_count *= len(self.values_of(sort)) + self.may_grow(sort)
            if not 0 < instance_count <= self.limits.max_steps:
                return self.unsupported(term, captured, f"a quantifier over {sort}")
        decisive = binder.name == "exists"
        cause: Open | None = None
        for instance in self.instances(binder, frame):
            value = self._instance(term.args[0], instance)
            if value is decisive:
                doubtful = self._doubtful_member(instance.values[len(captured) :])
                if doubtful is None:
                    return decisive
                value = doubtful
            if cause is None and isinstance(value, Open):
                cause = value
        return not decisive if cause is None else self.unknown(term, captured, cause)

    def _doubtful_member(self, values: list[Any]) -> Open | None:
        """One that stands for unnamed values, of which there may be none. No sort is empty."""
        for value in values:
            if isinstance(value, Open) and self.values_of(value.term.sort):
                return value
        return None

    def _range(self, variable: Term) -> list[Any]:
        """The values that are known, and one that stands for any that the model does not name."""
        known = self.values_of(variable.sort)
        if not self.may_grow(variable.sort):
            return known
        # Where every named member is listed, this one is none of them.
        is_apart = bool(known) and variable.sort.symbol.kind == UNINTERPRETED
        return [*known, Probe(variable) if is_apart else Open(variable, [], None)]

    def instances(self, binder: Binder, frame: Frame) -> Iterator[Frame]:
        variables = binder.free + binder.variables
        captured = [self.cached(variable, frame) for variable in binder.free]
        for values in product(*[self._range(variable) for variable in binder.variables]):
            yield Frame(variables, [*captured, *values])

    def _instance(self, body: Term, frame: Frame) -> Any:
        if self._nesting > 1 or len(frame.variables) > 1:
            self._spend_step()
        return self.value(body, frame)

    def _unspecified(self, term: Term, operands: list[Any], choices: list[Any] | None) -> Any:
        override = self.model.override_for(term)
        if override is not None and override.body is not None:
            if self._inside_overrides is None:
                plain = self.model.without_overrides()
                self._inside_overrides = Evaluator(plain, self.limits, self.deadline)
            value = self._inside_overrides.value(override.body, Frame(override.variables, operands))
            if not isinstance(value, Open):
                if choices is not None and value not in choices:
                    raise IllFormed(f"the model gives {term.op} a result that the standard forbids")
                return value
        result = self._open(term, operands, None)
        if isinstance(result, Open):
            result.choices = choices
        return result

    def _open(self, term: Term, operands: list[Any], cause: Open | None) -> Any:
        """The same operator on the same operands gives the same open value."""
        sorts = [term.sort, *[arg.sort for arg in term.args]]
        for sort in sorts:
            _refuse_polymorphism(sort)
        key = (term.op, *sorts, *operands)
        unknown = self._opens.get(key)
        if unknown is None:
            unknown = self._opens[key] = Open(term, operands, cause)
        return unknown if unknown.assumed is None else unknown.assumed

    def unknown(self, term: Term, operands: list[Any], cause: Open) -> Any:
        return self._open(term, operands, cause)

    def unsupported(self, term: Term, operands: list[Any], what: str) -> Any:
        result = self._open(term, operands, None)
        if isinstance(result, Open):
            result.unsupported = what
        return result

    def construct(self, constructor: Op, fields: list[Any]) -> Data:
        return self.model.domains.construct(constructor, fields)

    def size_of(self, sort: Sort) -> int:
        return self.model.domains.size_of(sort)

    def may_grow(self, sort: Sort) -> bool:
        return self.model.domains.may_grow(sort)

    def values_of(self, sort: Sort) -> list[Any]:
        return self.model.domains.values_of(sort)


def _next_operand(term: Term, values: list[Any]) -> Term | None:
    known = len(values)
    if known >= len(term.args):
        return None
    op = term.op
    if known and (op is AND or op is OR or op is IMPLIES) and values[-1] is (op is OR):
        return None
    return term.args[known]


def _all_exact(values: list[Any]) -> bool:
    return all(is_exact(value) for value in values)


def _refuse_polymorphism(sort: Sort) -> None:
    # An open value here would stand for a different value at each instance of the sort.
    if sort.generic:
        raise Undecided(f"an open value of the polymorphic sort {sort}", Reason.UNSUPPORTED)
