"""Our own branch and bound as a solver under test: unchecked, and in this process."""

from time import monotonic, process_time
from typing import Final

from referee.limits import Deadline, TimeLimit
from referee.linear.answer import Status
from referee.linear.read import read_problem
from referee.linear.write import solution_text
from referee.provers.linear.search import Search
from referee.solvers.output import Breakdown, Output
from referee.solvers.process import Budget, Execution
from referee.source import Source
from referee.verdict import Reason

_UNMEASURED_MEMORY: Final = 0.0


def ask_builtin(source: Source, budget: Budget, search: type[Search] = Search) -> Output:
    started, cpu = monotonic(), process_time()
    text, breakdown = _solve(source, Deadline(budget.timeout), search)
    cpu, wall = process_time() - cpu, monotonic() - started
    return Output(text, Execution(0, None, "", "", cpu, wall, _UNMEASURED_MEMORY), breakdown)


def _solve(
    source: Source, deadline: Deadline, search: type[Search]
) -> tuple[str, Breakdown | None]:
    problem = read_problem(source)
    if problem.products or any(row.products for row in problem.rows):
        return "", Breakdown(Reason.SOLVER_UNSUPPORTED, "this search takes no quadratic terms")
    try:
        result = search(problem, deadline).run()
        if result.status is Status.STOPPED:
            deadline.check()
    except TimeLimit as limit:
        return "", Breakdown(Reason.SOLVER_TIMEOUT, str(limit))
    if result.status is Status.OPTIMAL and result.point is not None:
        return solution_text(problem, result.point, result.status), None
    return f"status: {result.status}\n", None
