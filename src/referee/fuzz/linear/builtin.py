"""Our own branch and bound as a solver under test: unchecked, and in this process."""

from time import monotonic, process_time
from typing import Final

from referee.limits import Deadline, TimeLimit
from referee.linear.answer import Status
from referee.linear.read import read_problem
from referee.linear.write import solution_text
from referee.provers.linear.search import Search
from referee.solvers.answer import Answer, Failure
from referee.solvers.process import Budget, Execution
from referee.source import Source
from referee.verdict import Reason

_UNMEASURED_MEMORY: Final = 0.0


def ask_builtin(source: Source, budget: Budget, search: type[Search] = Search) -> Answer:
    started, cpu = monotonic(), process_time()
    text, failure = _solve(source, Deadline(budget.timeout), search)
    cpu, wall = process_time() - cpu, monotonic() - started
    return Answer(text, Execution(0, None, "", "", cpu, wall, _UNMEASURED_MEMORY), failure)


def _solve(source: Source, deadline: Deadline, search: type[Search]) -> tuple[str, Failure | None]:
    problem = read_problem(source)
    if extensions := problem.extensions():
        return "", Failure(Reason.SOLVER_UNKNOWN, f"builtin does not solve {extensions[0]}")
    try:
        result = search(problem, deadline).run()
        if result.status is Status.STOPPED:
            deadline.check()
    except TimeLimit as limit:
        return "", Failure(Reason.SOLVER_TIMEOUT, str(limit))
    if result.status is Status.OPTIMAL and result.point is not None:
        return solution_text(problem, result.point, result.status), None
    return f"status: {result.status}\n", None
