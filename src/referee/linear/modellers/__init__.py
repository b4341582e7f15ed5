"""Problems and answers that Python objects hold, one tool to a module.

An adapter reads all of a model's meaning or refuses it by name, and leaves the model as it was.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Final, NamedTuple, Protocol, cast

from referee.linear.answer import Answer
from referee.linear.modellers.draft import Draft
from referee.verdict import UsageError


class Adapter(Protocol):
    """`result` is the tool's own record of a solve, or None."""

    def read_model(self, model: Any) -> Draft: ...

    def read_answer(self, model: Any, result: Any, draft: Draft) -> Answer | None:
        """None if the model holds no answer."""


class Tool(NamedTuple):
    """Its objects are known by package and class name, so nothing is imported to look."""

    module: str
    package: str
    model: str
    results: tuple[str, ...] = ()

    def adapter(self) -> Adapter:
        return cast(Adapter, import_module(f"{__name__}.{self.module}"))

    def owns(self, value: object, names: tuple[str, ...]) -> bool:
        return any(
            cls.__name__ in names and f"{cls.__module__}.".startswith(f"{self.package}.")
            for cls in type(value).__mro__
        )


_TOOLS: Final = (
    Tool("cvxpy", "cvxpy", "Problem"),
    Tool("docplex", "docplex.mp", "Model", ("SolveSolution",)),
    Tool("gurobi", "gurobipy", "Model"),
    Tool("highs", "highspy", "_Highs"),
    Tool("linopy", "linopy", "Model"),
    Tool("mathopt", "ortools.math_opt", "Model", ("SolveResult",)),
    Tool("mip", "mip", "Model"),
    Tool("pulp", "pulp", "LpProblem"),
    Tool("pyomo", "pyomo", "BlockData", ("SolverResults", "Results")),
    Tool("pywraplp", "ortools.linear_solver.pywraplp", "Solver"),
    Tool("scip", "pyscipopt", "Model", ("Solution",)),
)


def read_held(model: object, answer: object) -> tuple[Draft, Answer | None]:
    """The model, and its answer unless `answer` is something other than the tool's own result."""
    if isinstance(model, Mapping):
        from referee.linear.modellers.scipy import read_call

        return read_call(model, answer)
    for tool in _TOOLS:
        if tool.owns(model, (tool.model,)):
            adapter = tool.adapter()
            draft = adapter.read_model(model)
            is_own = answer is None or tool.owns(answer, tool.results)
            return draft, adapter.read_answer(model, answer, draft) if is_own else None
    raise UsageError(
        f"cannot read a {type(model).__module__}.{type(model).__name__}: give a path, scipy's "
        "keyword arguments as a dict, or a model of CVXPY, docplex, gurobipy, highspy, linopy, "
        "OR-Tools (pywraplp or MathOpt), PuLP, Pyomo, PySCIPOpt or python-mip"
    )
