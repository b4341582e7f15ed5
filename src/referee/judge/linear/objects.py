"""Judge what an analyst has in hand: a PuLP problem, a `highspy.Highs`, or scipy's result."""

from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any, Final

from referee.judge.linear.answer import judge_parsed
from referee.judge.options import Options
from referee.linear.answer import Answer, Printed, Status, Vector
from referee.linear.answers import highs
from referee.linear.formats.builder import add_product
from referee.linear.matrices import (
    broadcast,
    column_of,
    linear_problem,
    lower_limit,
    matrix_rows,
    number,
    upper_limit,
)
from referee.linear.numbers import magnitude, scaled
from referee.linear.problem import ZERO, Problem, Row, Sos
from referee.verdict import UsageError, Verdict

_FLOAT_DIGITS: Final = 15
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
_HIGHS_FEASIBLE: Final = 2
_SCIPY_STATUSES: Final = {
    0: Status.OPTIMAL,
    1: Status.STOPPED,
    2: Status.INFEASIBLE,
    3: Status.UNBOUNDED,
}
_LINPROG_ONLY: Final = frozenset({"A_ub", "b_ub", "A_eq", "b_eq"})
_SCIPY_SETTINGS: Final = frozenset({"method", "options", "callback", "x0"})


def judge_objects(problem: object, answer: object, options: Options) -> Verdict:
    if isinstance(problem, Mapping):
        return judge_parsed(*_from_scipy(problem, answer), options)
    classes = {cls.__name__ for cls in type(problem).__mro__}
    if not classes & {"LpProblem", "Highs", "_Highs"}:
        raise UsageError(
            f"cannot check a {type(problem).__name__}: give two paths, a solved PuLP problem, "
            "a highspy.Highs, or scipy's keyword arguments as a dict with its result"
        )
    if answer is not None:
        raise UsageError(f"a solved {type(problem).__name__} holds its own answer")
    convert = _from_pulp if "LpProblem" in classes else _from_highs
    return judge_parsed(*convert(problem), options)


def _printed(value: Any, digits: int = _FLOAT_DIGITS) -> Printed:
    exact = number(value, "the solution")
    return Printed(exact, scaled(5, magnitude(exact) - digits) if exact else ZERO)


def _vector(values: Iterable[Any], count: int, digits: int = _FLOAT_DIGITS) -> Vector:
    numbers = [_printed(value, digits) for value in values]
    if len(numbers) != count:
        raise UsageError(f"the solution has {len(numbers)} values where the problem needs {count}")
    return Vector([each.value for each in numbers], [each.radius for each in numbers])


def _with_gap(answer: Answer, gap: float | None, bound: float | None) -> Answer:
    if gap is None or bound is None or not (isfinite(gap) and isfinite(bound)):
        return answer
    return answer._replace(gap=_printed(gap).value, bound=_printed(bound))


def _from_pulp(model: Any) -> tuple[Problem, Answer]:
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
    point = _vector((v.valueOrDefault() for v in variables), len(variables), _PULP_DIGITS)
    value = None if model.objective is None else model.objective.value()
    objective = None if value is None else _printed(value)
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


def _from_highs(solver: Any) -> tuple[Problem, Answer]:
    problem = _highs_problem(solver.getModel())
    text = solver.modelStatusToString(solver.getModelStatus())
    solution, info = solver.getSolution(), solver.getInfo()
    if text == "Not Set":
        raise UsageError("the Highs object has not been run since its model last changed")
    status = highs.status_of(text) or Status.UNKNOWN
    answer = Answer(status, solver="highs", digits=_FLOAT_DIGITS, status_text=text)
    stopped_at_point = status is Status.STOPPED and info.primal_solution_status == _HIGHS_FEASIBLE
    if not (status is Status.OPTIMAL or stopped_at_point):
        return problem, answer
    answer = answer._replace(
        point=_vector(solution.col_value, len(problem.columns)),
        objective=_printed(info.objective_function_value),
    )
    if problem.has_integers():
        answer = _with_gap(answer, info.mip_gap, info.mip_dual_bound)
    if solution.dual_valid and problem.is_plain_lp() and problem.rows:
        answer = answer._replace(duals=_vector(solution.row_dual, len(problem.rows)))
    return problem, answer


def _highs_problem(model: Any) -> Problem:
    lp = model.lp_
    codes = [int(code) for code in lp.integrality_] or [0] * lp.num_col_
    columns = [
        column_of(name, number(cost, name), lower, upper, code)
        for name, cost, lower, upper, code in zip(
            _named(lp.col_names_, lp.num_col_, "c"),
            *(lp.col_cost_, lp.col_lower_, lp.col_upper_, codes),
            strict=True,
        )
    ]
    rows = [
        Row(name, {}, lower_limit(lower, name), upper_limit(upper, name))
        for name, lower, upper in zip(
            _named(lp.row_names_, lp.num_row_, "r"), lp.row_lower_, lp.row_upper_, strict=True
        )
    ]
    by_column = lp.a_matrix_.format_.name == "kColwise"
    for outer, inner, value in _entries(lp.a_matrix_):
        i, j = (inner, outer) if by_column else (outer, inner)
        rows[i].terms[j] = number(value, rows[i].name)
    problem = Problem(columns, rows, lp.sense_.name == "kMaximize", number(lp.offset_, "offset"))
    is_square = model.hessian_.format_.name == "kSquare"
    for i, j, value in _entries(model.hessian_):
        if value:
            share = 2 if is_square or i == j else 1
            add_product(problem.products, i, j, number(value, "the Hessian") / share)
    return problem


def _named(names: list[str], count: int, prefix: str) -> list[str]:
    return [name or f"{prefix}{k}" for k, name in enumerate([*names, *[""] * (count - len(names))])]


def _entries(matrix: Any) -> list[tuple[int, int, float]]:
    starts, indices, values = matrix.start_, matrix.index_, matrix.value_
    return [
        (outer, indices[k], values[k])
        for outer in range(len(starts) - 1)
        for k in range(starts[outer], starts[outer + 1])
    ]


def _from_scipy(arguments: Mapping[str, Any], result: object) -> tuple[Problem, Answer]:
    if not isinstance(result, Mapping) or "status" not in result:
        raise UsageError("scipy's keyword arguments need the result of linprog or milp")
    given = {name: value for name, value in arguments.items() if name not in _SCIPY_SETTINGS}
    # The two functions read a pair of sequences in `bounds` differently.
    is_linprog = "constraints" not in given and ("slack" in result or given.keys() & _LINPROG_ONLY)
    known = {"c", "bounds", "integrality", *(_LINPROG_ONLY if is_linprog else ["constraints"])}
    if "c" not in given or given.keys() - known:
        raise UsageError(f"expected c and any of {', '.join(sorted(known - {'c'}))}")
    problem = linear_problem(**given) if is_linprog else _milp_problem(**given)
    return problem, _scipy_answer(problem, result)


def _milp_problem(
    c: Any, integrality: Any = None, bounds: Any = None, constraints: Any = None
) -> Problem:
    from scipy.optimize import Bounds, LinearConstraint

    count = len(linear_problem(c).columns)
    box = Bounds(0) if bounds is None else bounds if isinstance(bounds, Bounds) else Bounds(*bounds)
    pairs = zip(broadcast(box.lb, count, "bounds"), broadcast(box.ub, count, "bounds"), strict=True)
    problem = linear_problem(c, bounds=list(pairs), integrality=integrality)
    for block in _constraint_blocks(constraints, LinearConstraint):
        rows = matrix_rows(block.A, count, "constraints")
        lowers, uppers = (
            broadcast(side, len(rows), "constraints") for side in (block.lb, block.ub)
        )
        for terms, lower, upper in zip(rows, lowers, uppers, strict=True):
            name = f"r{len(problem.rows)}"
            problem.rows.append(
                Row(name, terms, lower_limit(lower, name), upper_limit(upper, name))
            )
    return problem


def _constraint_blocks(constraints: Any, block: type) -> list[Any]:
    """As `milp` takes them: one block or several, each an object or a tuple (A, lower, upper)."""
    if constraints is None or isinstance(constraints, block):
        return [] if constraints is None else [constraints]
    if len(constraints) == 3:
        try:
            return [block(*constraints)]
        except (TypeError, ValueError):
            pass  # Then they are three blocks.
    return [each if isinstance(each, block) else block(*each) for each in constraints]


def _scipy_answer(problem: Problem, result: Mapping[str, Any]) -> Answer:
    message = str(result.get("message", ""))
    status = _SCIPY_STATUSES.get(result["status"], Status.UNKNOWN)
    if "unbounded or infeasible" in message:
        status = Status.INFEASIBLE_OR_UNBOUNDED
    elif "Model error" in message:
        status = Status.UNKNOWN
    answer = Answer(status, status_text=message)
    stopped_at_point = status is Status.STOPPED and problem.has_integers()
    if result.get("x") is None or not (status is Status.OPTIMAL or stopped_at_point):
        return answer
    value = result.get("fun")
    answer = answer._replace(
        point=_vector(result["x"], len(problem.columns)),
        objective=None if value is None else _printed(value),
        digits=_FLOAT_DIGITS,
    )
    if not problem.is_plain_lp():
        return _with_gap(answer, result.get("mip_gap"), result.get("mip_dual_bound"))
    marginals = [result.get(kind, {}).get("marginals") for kind in ("ineqlin", "eqlin")]
    if any(each is None for each in marginals) or not problem.rows:
        return answer
    return answer._replace(duals=_vector([*marginals[0], *marginals[1]], len(problem.rows)))
