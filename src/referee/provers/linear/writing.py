"""The text of a certificate, line by line, with only the steps that its conclusion needs."""

from collections.abc import Iterator
from typing import Final

from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import Terms
from referee.linear.vipr.rules import EQUAL, GREATER, LESS, Constraint
from referee.linear.vipr.sections import EXTENDED
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step, in_order, terms_text

_LETTERS: Final = {GREATER: "G", EQUAL: "E", LESS: "L"}


def certificate_lines(
    model: Model, conclusion: Step | None, solutions: dict[str, list[mpq]], deadline: Deadline
) -> Iterator[str]:
    """`conclusion` is an absurdity or a bound."""
    statement, given = model.statement, model.given
    is_extended = bool(statement.products or statement.conditions)
    yield f"VER {EXTENDED if is_extended else '1.0'}"
    yield f"VAR {model.size}"
    yield from statement.names
    yield f"INT {len(statement.integers)}"
    yield " ".join(map(str, sorted(statement.integers)))
    yield f"OBJ {'max' if statement.maximize else 'min'}"
    yield terms_text(statement.objective)
    yield f"CON {len(given)} {sum(owner < model.size for owner in statement.owners)}"
    for k, step in enumerate(given):
        deadline.check()
        yield f"C{k} {_constraint_text(step)}"
    if is_extended:
        yield from _extensions(model)
    yield f"RTP {_relation(model, conclusion, solutions.get('best'))}"
    yield f"SOL {len(solutions)}"
    for name, values in solutions.items():
        yield f"{name} {terms_text({j: value for j, value in enumerate(values) if value})}"
    yield from _derivations(model, [] if conclusion is None else [conclusion], deadline)


def _extensions(model: Model) -> Iterator[str]:
    statement = model.statement
    yield f"QUAD {len(statement.products)}"
    for (i, j), value in statement.products.items():
        yield f"{i} {j} {value!s}"
    yield f"COND {len(statement.conditions)}"
    for condition in statement.conditions:
        if condition.kind:
            members = map(str, [len(condition.members), *condition.members])
            yield f"sos{condition.kind} {' '.join(members)}"
        else:
            yield f"either {_case_text(condition.first)} {_case_text(condition.second)}"
    yield f"SQUARES {len(model.squares)}"
    for weight, terms in model.squares:
        yield f"{weight!s} {terms_text(terms)}"


def _case_text(case: list[Constraint]) -> str:
    return " ".join([str(len(case)), *map(_constraint_text, case)])


def _relation(model: Model, conclusion: Step | None, point: list[mpq] | None) -> str:
    if conclusion is not None and conclusion.terms is not model.objective:
        return "infeas"
    bound = None if conclusion is None else conclusion.rhs
    value = None if point is None else model.statement.value(point)
    lower, upper = (value, bound) if model.statement.maximize else (bound, value)
    return f"range {'-inf' if lower is None else lower!s} {'inf' if upper is None else upper!s}"


def _constraint_text(step: Step | Constraint, objective: Terms | None = None) -> str:
    terms = "OBJ" if step.terms is objective else terms_text(step.terms)
    return f"{_LETTERS[step.sense]} {step.rhs!s} {terms}"


def _derivations(model: Model, conclusions: list[Step], deadline: Deadline) -> Iterator[str]:
    """Each step after its premises, marked with its last use so that a checker can drop it."""
    order = in_order(conclusions, set(model.given), deadline)
    indices = {step: str(k) for k, step in enumerate([*model.given, *order])}
    last_use: dict[Step, str] = {}
    for step in order:
        last_use.update(dict.fromkeys(step.premises, indices[step]))
    yield f"DER {len(order)}"
    for step in order:
        stated = _constraint_text(step, model.objective)
        reason = " ".join([step.rule, *_arguments(step, [indices[p] for p in step.premises])])
        yield f"D{indices[step]} {stated} {{ {reason} }} {last_use.get(step, '-1')}"


def _arguments(step: Step, cited: list[str]) -> list[str]:
    words = step.multipliers.split()
    if step.rule in ("lin", "rnd"):
        return [str(len(cited)), *map(" ".join, zip(cited, words, strict=True))]
    if step.rule == "or":
        first, second = cited[: int(words[2]) + 1], cited[int(words[2]) + 1 :]
        cases = [[case[0], str(len(case) - 1), *case[1:]] for case in (first, second)]
        return [*words[:2], *cases[0], *cases[1]]
    return [*words, *cited]
