"""A solved `pulp.LpProblem`."""

from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.matrices import (
    column_of,
    lower_limit,
    number,
    upper_limit,
)
from referee.linear.modellers.values import printed, vector
from referee.linear.problem import ZERO, Problem, Row, Sos
from referee.verdict import UsageError

# PuLP reads its values back from CBC's file.
_PULP_DIGITS: Final = 8
_PULP_STATUSES: Final = {
    1: (Status.OPTIMAL, "Optimal"),
    0: (Status.UNKNOWN, "Not Solved"),
    -1: (Status.INFEASIBLE, "Infeasible"),
    -2: (Status.UNBOUNDED, "Unbounded"),
    -3: (Status.UNKNOWN, "Undefined"),
}
_PULP_MERELY_FEASIBLE: Final = 2


def from_pulp(model: Any) -> tuple[Problem, Answer]:
    """Prices are left out: their signs depend on the solver that PuLP called."""
    # PuLP adds a column of its own to a problem without an objective.
    variables = [variable for variable in model.variables() if variable.name != "__dummy"]
    problem = _pulp_problem(model, variables)
    status, text = _PULP_STATUSES[model.status]
    if model.status == 0 and model.solver is None:
        raise UsageError("the PuLP problem has not been solved")
    if status is not Status.OPTIMAL:
        return problem, Answer(status, status_text=text)
    if model.sol_status == _PULP_MERELY_FEASIBLE:
        status, text = Status.STOPPED, "Solution Found"
    used = {j for row in problem.rows for j, value in row.terms.items() if value}
    for j, variable in enumerate(variables):
        if variable.varValue is None and (j in used or problem.columns[j].cost):
            raise UsageError(f"{variable.name} has no value: solve the problem as it now stands")
    point = vector((v.valueOrDefault() for v in variables), len(variables), _PULP_DIGITS)
    value = None if model.objective is None else model.objective.value()
    objective = None if value is None else printed(value)
    return problem, Answer(status, point, objective, digits=_PULP_DIGITS, status_text=text)


def _pulp_problem(model: Any, variables: list[Any]) -> Problem:
    places = {variable.name: j for j, variable in enumerate(variables)}
    if len(places) != len(variables):
        raise UsageError("two of the PuLP problem's variables share a name")

    def terms(expression: Any) -> dict[int, Any]:
        pairs = ((variable.name, value) for variable, value in expression.items())
        return {places[name]: number(value, name) for name, value in pairs if name in places}

    columns = [
        column_of(v.name, ZERO, v.lowBound, v.upBound, int(v.cat != "Continuous"))
        for v in variables
    ]
    problem = Problem(columns, maximize=model.sense == -1)
    if model.objective is not None:
        problem.constant = number(model.objective.constant, "the objective")
        for j, cost in terms(model.objective).items():
            columns[j].cost = cost
    # PuLP 3.3 turns the mapping of constraints into a method.
    listed = model.constraints() if callable(model.constraints) else model.constraints.values()
    unnamed = 0
    for constraint in listed:
        unnamed += not constraint.name
        name = constraint.name or f"_C{unnamed}"
        lower = None if constraint.sense < 0 else lower_limit(-constraint.constant, name)
        upper = None if constraint.sense > 0 else upper_limit(-constraint.constant, name)
        problem.rows.append(Row(name, terms(constraint), lower, upper))
    for kind, sets in ((1, model.sos1), (2, model.sos2)):
        problem.sos += [Sos(str(name), kind, terms(members)) for name, members in sets.items()]
    return problem
