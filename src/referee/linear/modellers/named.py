"""An answer given as values: a sequence, a mapping or a pandas Series."""

from collections.abc import Iterable, Iterator
from typing import Any

from referee.linear.answer import Answer, Printed, Vector
from referee.linear.answers.implied import fill_implied
from referee.linear.answers.names import Names
from referee.linear.general import completed
from referee.linear.matrices import as_list
from referee.linear.modellers.draft import Draft, indexed
from referee.linear.modellers.values import is_fixed, printed
from referee.linear.numbers import quoted
from referee.linear.problem import ZERO, Problem
from referee.verdict import UsageError
from referee.verdict.words import plural


def read_values(problem: Problem, given: Any, draft: Draft | None = None) -> Answer:
    """A column that is left out is 0, unless the problem fixes it."""
    count = problem.own_columns()
    if hasattr(given, "columns"):
        raise UsageError("a data frame is no answer: give its column of values, indexed by name")
    if hasattr(given, "items") and not _is_numbered(given, problem):
        values = _by_name(problem, given, draft)
    else:
        listed = as_list(given, "the answer")
        if len(listed) != count:
            given = plural(len(listed), "value")
            raise UsageError(f"the answer has {given} where the problem needs {count}")
        values = [
            _value(x, column.name) for x, column in zip(listed, problem.columns, strict=False)
        ]
    fill_implied(problem, values)
    for j, column in enumerate(problem.columns[:count]):
        if values[j] is None and is_fixed(column):
            values[j] = Printed(column.lower)
        if values[j] is None and draft is not None and j in draft.generated:
            raise UsageError(f"the answer needs {column.name} too, which the tool added")
    numbers = [value or Printed(ZERO) for value in values]
    point = Vector([each.value for each in numbers], [each.radius for each in numbers])
    return Answer(point=completed(problem, point), omitted=values.count(None))


def _is_numbered(given: Any, problem: Problem) -> bool:
    """A Series that was given no index holds the values in order."""
    is_default = type(getattr(given, "index", None)).__name__ == "RangeIndex"
    names = {column.name for column in problem.columns}
    return is_default and not any(str(key) in names for key in given.index)


def _by_name(problem: Problem, given: Any, draft: Draft | None) -> list[Printed | None]:
    names = Names([column.name for column in problem.columns[: problem.own_columns()]])
    values: list[Printed | None] = [None] * len(names.names)
    for key, entry in given.items():
        for name, value in _leaves(_name_of(key, problem, draft), (), entry):
            if draft is not None and name in draft.ignored:
                continue
            j = names.find(name)
            if j is None:
                raise UsageError(f"the problem has no column {quoted(name)}: {_hint(name, names)}")
            if values[j] is not None:
                raise UsageError(f"column {quoted(name)} is given twice")
            values[j] = _value(value, name)
    return values


def _name_of(key: Any, problem: Problem, draft: Draft | None) -> str:
    """A key is a name, or a variable of the tool."""
    name = getattr(key, "VarName", getattr(key, "name", key))
    j = None if name is key or draft is None else draft.find(key)
    return str(name() if callable(name) else name) if j is None else problem.columns[j].name


def _leaves(name: str, index: tuple[Any, ...], entry: Any) -> Iterator[tuple[str, Any]]:
    """An array or a mapping under `x` gives `x[0]` or `x[Oslo]`, and so on."""
    if hasattr(entry, "columns"):
        entry = entry.T
    if hasattr(entry, "items"):
        parts = entry.items()
    else:
        entry = entry.tolist() if hasattr(entry, "tolist") else entry
        if isinstance(entry, str | bytes) or not isinstance(entry, Iterable):
            yield indexed(name, index), entry
            return
        parts = enumerate(entry)
    for key, part in parts:
        yield from _leaves(name, (*index, *(key if isinstance(key, tuple) else [key])), part)


def _value(value: Any, name: str) -> Printed:
    return printed(value, what=f"the value of {name}")


def _hint(name: str, names: Names) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, names.names[:10_000], 1)
    return f"did you mean {quoted(close[0])}?" if close else names.why_unknown(name)
