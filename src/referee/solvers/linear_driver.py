"""Gets a linear solver's answer, giving it the user's own file wherever it can read that."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from referee.solvers.adapters.base import Call
from referee.solvers.adapters.known import ANY_EXECUTABLE
from referee.solvers.answer import Answer, Failure, excerpt, failure_of
from referee.solvers.installation import Installation
from referee.solvers.process import Budget, Execution, execute
from referee.source import Source
from referee.verdict import Reason

_OBJSENSE: Final = re.compile(r"^OBJSENSE\s+(MAX|MIN)\w*[ \t]*\n", re.M | re.I)
_ROWS: Final = re.compile(r"^ROWS[ \t]*$", re.M | re.I)
_COLUMNS: Final = re.compile(r"^COLUMNS[ \t]*\n", re.M | re.I)
_NAME_WITH_SPACE: Final = re.compile(r"^ [NLGE ]{2} (?=.{8}  |.{3,8}$)\S+ \S", re.M)


def ask_linear(
    installation: Installation, options: Sequence[str], problem: Source, budget: Budget
) -> Answer:
    adapter = installation.adapter
    text = problem.read()
    is_lp_file = problem.suffix == ".lp" or not (_ROWS.search(text) and _COLUMNS.search(text))
    if is_lp_file and not adapter.reads_cplex_lp:
        from referee.linear.read import read_problem
        from referee.linear.write import mps_text

        text, is_lp_file = mps_text(read_problem(problem)), False
    maximize = False
    if not is_lp_file and not adapter.reads_objsense and (sense := _OBJSENSE.search(text)):
        text, maximize = text[: sense.start()] + text[sense.end() :], sense[1].upper() == "MAX"
    fixed_format = not is_lp_file and _NAME_WITH_SPACE.search(text) is not None
    if not is_lp_file and not fixed_format:
        text = adapter.free_mps(text)
    suffix = ".lp" if is_lp_file else ".mps"
    execution, response = solve_file(
        installation, Call(suffix, ".sol", options, maximize, fixed_format), text, budget
    )
    failure = failure_of(execution, budget, adapter.ended_well(execution))
    if failure is None and not response.strip():
        said = excerpt((execution.stderr or execution.stdout).strip(), from_end=True)
        failure = Failure(Reason.PROTOCOL_ERROR, f"wrote no answer{said and ': '}{said}")
    return Answer(response, execution, failure, adapter.status(execution))


def solve_file(
    installation: Installation, call: Call, text: str, budget: Budget
) -> tuple[Execution, str]:
    """Run the solver on `text` in a scratch folder. `call` has only the suffixes of its files."""
    adapter = installation.adapter
    with TemporaryDirectory(prefix="referee-") as folder:
        problem, answer = (
            Path(folder, "problem" + call.problem),
            Path(folder, "answer" + call.answer),
        )
        problem.write_text(text, "utf-8", "surrogateescape")
        if installation.wheel:
            arguments = [str(problem), str(answer), *call.options]
        else:
            arguments = adapter.linear_arguments(
                call._replace(problem=str(problem), answer=str(answer))
            )
        execution = execute(installation.program(arguments), budget, answer_file=answer)
        names_no_file = adapter is ANY_EXECUTABLE and "{answer}" not in "\n".join(call.options)
        if adapter.answers_on_stdout or names_no_file:
            return execution, execution.stdout
        written = execution.stop is None and answer.exists()
        return execution, answer.read_text("utf-8", "surrogateescape") if written else ""
