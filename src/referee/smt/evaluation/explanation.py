"""Says in words why a formula is false, or what it depends on."""

from typing import Any, Final

from referee.smt.evaluation.evaluator import TOP, Evaluator, Frame
from referee.smt.evaluation.values import Open
from referee.smt.syntax.printer import sketch, value_text
from referee.smt.syntax.terms import LITERAL, Binder, Function, Term, Variable
from referee.smt.theories.core import AND, IMPLIES, ITE, NOT, OR

_MOST_VALUES: Final = 10
_MOST_VISITED: Final = 2000
_WIDTH: Final = 100


class Explanation:
    """The smallest part of a formula that decides it, its truth, and the values within it."""

    def __init__(self, evaluator: Evaluator, formula: Term) -> None:
        self._evaluator = evaluator
        self.values: dict[str, str] = {}
        self.call = ""
        """The use of a definition in the formula through which that part is reached."""
        conditions: list[tuple[Term, Frame]] = []
        term, frame = formula, TOP
        while (deeper := self._deciding_part(term, frame)) is not None:
            if term.op is ITE or (term.op is IMPLIES and deeper[0] is term.args[-1]):
                conditions.append((term.args[0], frame))
            if isinstance(term.op, Function) and not self.call:
                self.call = sketch(term, _WIDTH)
            term, frame = deeper
        self.part = sketch(term, _WIDTH)
        self.truth = value_text(evaluator.value(term, frame), term.sort)
        for operand in term.args if not isinstance(term.op, Binder) else []:
            self._show(operand, frame)
        self._show_symbols(term, frame)
        for condition, outer in reversed(conditions):
            self._show(condition, outer)

    def _deciding_part(self, term: Term, frame: Frame) -> tuple[Term, Frame] | None:
        evaluator, op, args = self._evaluator, term.op, term.args
        truth = evaluator.value(term, frame)
        if op is NOT or (op in (AND, OR) and len(args) == 1):
            return args[0], frame
        if op is (OR if truth else AND):
            return next((arg, frame) for arg in args if evaluator.value(arg, frame) is truth)
        if op is IMPLIES and not truth:
            return args[-1], frame
        if op is ITE and not isinstance(condition := evaluator.value(args[0], frame), Open):
            return args[1 if condition else 2], frame
        if isinstance(op, Binder) and truth is (op.name == "exists"):
            instances = evaluator.instances(op, frame)
            return next((args[0], i) for i in instances if evaluator.value(args[0], i) is truth)
        if isinstance(op, Function) and op.body is not None and not op.recursive:
            return op.body, Frame(op.variables, [evaluator.value(arg, frame) for arg in args])
        return None

    def _show_symbols(self, root: Term, frame: Frame) -> None:
        terms = [root]
        seen = {root}
        for term in terms:
            if len(terms) > _MOST_VISITED:
                return
            if term is not root and isinstance(term.op, Function | Variable):
                self._show(term, frame)
            inner = term.op.free if isinstance(term.op, Binder) else term.args
            terms += [arg for arg in dict.fromkeys(inner) if arg not in seen]
            seen.update(inner)

    def _show(self, term: Term, frame: Frame) -> None:
        value = self._evaluator.cached(term, frame)
        if value is not None and term.op is not LITERAL and len(self.values) < _MOST_VALUES:
            text, printed = sketch(term, _WIDTH), value_text(value, term.sort, _WIDTH)
            if text != printed:
                self.values.setdefault(text, printed)


def open_term_text(cause: Open) -> str:
    """The application whose result is open, with the values of its operands."""
    term = cause.term
    operands: list[Any] = [
        sketch(arg, 40) if isinstance(value, Open) else value_text(value, arg.sort, 40)
        for arg, value in zip(term.args, cause.operands, strict=False)
    ]
    return f"({term.op} {' '.join(operands)})" if operands else str(term.op)
