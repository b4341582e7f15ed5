"""A `pulp.LpProblem`."""

from operator import attrgetter
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum
from referee.linear.modellers.values import digits_of, gap_with_constant, held_answer
from referee.verdict import UsageError

_STATUSES: Final = {
    1: (Status.OPTIMAL, "Optimal"),
    0: (Status.UNKNOWN, "Not Solved"),
    -1: (Status.INFEASIBLE, "Infeasible"),
    -2: (Status.UNBOUNDED, "Unbounded"),
    -3: (Status.UNKNOWN, "Undefined"),
}
_MERELY_FEASIBLE: Final = 2
_SENSES: Final = {-1: "<", 0: "=", 1: ">"}
# PuLP adds a column of its own to a problem without an objective.
_DUMMY: Final = "__dummy"


def read_model(model: Any) -> Draft:
    draft = Draft(attrgetter("name"))
    draft.ignored.add(_DUMMY)
    for variable in model.variables():
        if draft.find(variable) is not None:
            raise UsageError(f"two of the PuLP problem's variables are named {variable.name}")
        if variable.name != _DUMMY:
            # Any other word, even "integer" or "binary", reaches the solver as continuous.
            is_integer = variable.cat == "Integer"
            draft.add_column(
                variable, variable.name, variable.lowBound, variable.upBound, is_integer
            )
    _note_categories(draft)
    objective = Sum() if model.objective is None else _sum(model.objective)
    draft.set_objective(objective, model.sense == -1)
    unnamed = 0
    for constraint in _constraints(model):
        unnamed += not constraint.name
        name = constraint.name or f"_C{unnamed}"
        draft.add_comparison(name, _sum(constraint), _SENSES[constraint.sense], 0)
    for kind, sets in ((1, model.sos1), (2, model.sos2)):
        for name, members in sets.items():
            draft.add_sos(str(name), kind, members.items())
    return draft


def read_answer(model: Any, result: None, draft: Draft) -> Answer | None:
    if model.status == 0 and model.solver is None:
        return None
    status, text = _STATUSES[model.status]
    if status is Status.OPTIMAL and model.sol_status == _MERELY_FEASIBLE:
        status, text = Status.STOPPED, "Solution Found"
    values = [variable.varValue for variable in draft.variables]
    value = None if model.objective is None else model.objective.value()
    # PuLP keeps only the gap that was allowed, and its solvers keep it in two ways.
    gap = getattr(model.solver, "optionsDict", {}).get(
        "gapRel", getattr(model.solver, "gapRel", None)
    )
    return held_answer(
        draft.problem,
        status,
        text,
        values,
        objective=value,
        gap=gap_with_constant(gap, value, draft.problem),
        # In a maximum, the signs depend on the solver that PuLP called.
        duals=None if draft.problem.maximize else [each.pi for each in _constraints(model)],
        digits=digits_of(values),
    )


def _constraints(model: Any) -> list[Any]:
    # PuLP 3.3 turns the mapping of constraints into a method.
    return list(model.constraints() if callable(model.constraints) else model.constraints.values())


def _sum(expression: Any) -> Sum:
    pairs = [(variable, a) for variable, a in expression.items() if variable.name != _DUMMY]
    return Sum(pairs, expression.constant)


def _note_categories(draft: Draft) -> None:
    for variable in draft.variables:
        if variable.cat != "Integer" and str(variable.cat).lower() != "continuous":
            note = f"PuLP takes cat={variable.cat!r}, as {variable.name} has it, for continuous"
            draft.problem.warnings.append(note)
            return
