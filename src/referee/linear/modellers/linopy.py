"""A `linopy.Model`, such as the one that PyPSA keeps in `network.model`."""

from collections.abc import Iterator
from itertools import product
from math import isfinite, isnan
from typing import Any, Final

from referee.linear.answer import Answer, Status
from referee.linear.modellers.draft import Draft, Sum, indexed, make_binary
from referee.linear.modellers.values import digits_of, held_answer
from referee.linear.problem import Problem

# By termination condition. Any other claims nothing.
_STATUSES: Final = {
    "optimal": Status.OPTIMAL,
    "infeasible": Status.INFEASIBLE,
    "unbounded": Status.UNBOUNDED,
    "infeasible_or_unbounded": Status.INFEASIBLE_OR_UNBOUNDED,
    **dict.fromkeys(("time_limit", "iteration_limit", "terminated_by_limit"), Status.STOPPED),
    **dict.fromkeys(("suboptimal", "imprecise"), Status.STOPPED),
}
_MASKED: Final = -1
_DROPPED: Final = "linopy drops each row that has no variable left"


def read_model(model: Any) -> Draft:
    """Variables are known by their labels."""
    draft = Draft(int)
    for name, variable in model.variables.items():
        _read_variable(str(name), variable, draft)
    for name, constraint in model.constraints.items():
        _read_constraint(str(name), constraint, draft)
    expression = model.objective.expression
    coefficients, labels = expression.coeffs.values.ravel().tolist(), expression.vars
    if "_factor" in labels.dims:
        factors = labels.transpose(..., "_factor").values.reshape(-1, 2).tolist()
    else:
        factors = [[label, _MASKED] for label in labels.values.ravel().tolist()]
    terms = [(pair, a) for pair, a in zip(factors, coefficients, strict=True) if not isnan(a)]
    pairs = [(max(pair), a) for pair, a in terms if pair.count(_MASKED) == 1]
    triples = [(pair[0], pair[1], a) for pair, a in terms if _MASKED not in pair]
    draft.set_objective(Sum(pairs, 0, triples), model.objective.sense == "max")
    return draft


def _cells(labels: Any, *arrays: Any) -> Iterator[tuple[Any, ...]]:
    """The label and each array's entry, or its terms, wherever the label is not masked."""
    tables = []
    for array in (labels, *arrays):
        values = array.broadcast_like(labels).transpose(*labels.dims, ...).values
        tables.append(values.reshape(labels.size, *values.shape[labels.ndim :]).tolist())
    return (cell for cell in zip(*tables, strict=True) if cell[0] != _MASKED)


def _names(name: str, labels: Any) -> Iterator[str]:
    axes = [
        [",".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in labels.get_index(dim)]
        for dim in labels.dims
    ]
    places = zip(product(*axes), labels.values.ravel().tolist(), strict=True)
    return (indexed(name, place) for place, label in places if label != _MASKED)


def _read_variable(name: str, variable: Any, draft: Draft) -> None:
    labels, flag = variable.labels, variable.attrs.get
    cells = _cells(labels, variable.lower, variable.upper)
    for text, (label, lower, upper) in zip(_names(name, labels), cells, strict=True):
        column = draft.add_column(
            label, text, lower, upper, flag("integer"), flag("semi_continuous")
        )
        if flag("binary"):
            make_binary(column)
    if flag("sos_type"):
        along = flag("sos_dim")
        sets = labels.transpose(..., along).values.reshape(-1, labels.sizes[along]).tolist()
        for k, members in enumerate(sets):
            present = [(label, place) for place, label in enumerate(members) if label != _MASKED]
            draft.add_sos(indexed(name, [k] * (len(sets) > 1)), int(flag("sos_type")), present)


def _read_constraint(name: str, constraint: Any, draft: Draft) -> None:
    data = constraint.data
    labels, arrays = data.labels, [data.vars, data.coeffs, data.sign, data.rhs]
    if getattr(constraint, "is_indicator", False):
        arrays += [data.binary_var, data.binary_val]
    for text, cell in zip(_names(name, labels), _cells(labels, *arrays), strict=True):
        _, variables, coefficients, sense, side, *switch = cell
        terms = zip(variables, coefficients, strict=True)
        pairs = [(label, a) for label, a in terms if label != _MASKED and not isnan(a)]
        indicator = (switch[0], switch[1]) if switch else None
        draft.add_comparison(text, Sum(pairs), sense, side, indicator)
        # A frozen constraint masked such rows when it was made, and sends the rest to the solver.
        if not (pairs or switch or type(constraint).__name__ == "CSRConstraint"):
            _release(draft.problem)


def _release(problem: Problem) -> None:
    """linopy drops a row whose variables are all masked, whatever its limit."""
    row = problem.rows[-1]
    is_missed = (row.lower or 0) > 0 or (row.upper or 0) < 0
    if is_missed and not any(note.startswith(_DROPPED) for note in problem.warnings):
        problem.warnings.append(f"{_DROPPED}, such as {row.name}, although 0 misses its limit")
    row.lower = row.upper = None


def read_answer(model: Any, result: None, draft: Draft) -> Answer | None:
    if model.status == "initialized":
        return None
    text, value = str(model.termination_condition), model.objective.value
    status = _STATUSES.get(text, Status.UNKNOWN)
    if model.status != "ok" or value is None or not isfinite(value):
        return Answer(status, status_text=text)
    values = [x for _, each in model.variables.items() for x in _entries(each, "solution")]
    duals = [x for _, each in model.constraints.items() for x in _entries(each, "dual")]
    duals = [x if row.terms else 0 for x, row in zip(duals, draft.problem.rows, strict=True)]
    report = getattr(getattr(model, "solver", None), "report", None)
    return held_answer(
        draft.problem,
        status,
        text,
        values,
        objective=value,
        gap=None if report is None else report.mip_gap,
        duals=duals,
        digits=digits_of(values),
    )


def _entries(holder: Any, key: str) -> list[Any]:
    data = holder.data
    if key not in data:
        return [None for _ in _cells(data.labels)]
    return [value for _, value in _cells(data.labels, data[key])]
