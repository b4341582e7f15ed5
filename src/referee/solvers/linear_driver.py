"""Gets a linear solver's answer, giving it the user's own file wherever it can read that."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from referee.solvers.adapters.base import Call
from referee.solvers.adapters.known import ANY_EXECUTABLE
from referee.solvers.installation import Installation
from referee.solvers.machine import require_room
from referee.solvers.output import Breakdown, Output, breakdown_of, excerpt, lacks_a_feature
from referee.solvers.process import Budget, Execution, execute
from referee.source import Source
from referee.verdict import Reason

_OBJSENSE: Final = re.compile(r"^OBJSENSE\s+(MAX|MIN)\w*[ \t]*\n", re.M | re.I)
_ROWS: Final = re.compile(r"^ROWS[ \t]*$", re.M | re.I)
_COLUMNS: Final = re.compile(r"^COLUMNS[ \t]*\n", re.M | re.I)
# In the fixed format, fields start in columns 2, 5, 15, 25, 40 and 50.
_OFF_THE_FIELDS: Final = re.compile(r"^ (.{2}|.{11,12}|.{21,22}|.{35,37}|.{46,47})\S", re.M)
_ODD_NAME: Final = re.compile(r"^ .. ( {10}\S|(?=.{8}  |.{3,8}$)\S{1,6} \S)", re.M)


def ask_linear(
    installation: Installation, options: Sequence[str], problem: Source, budget: Budget
) -> Output:
    adapter = installation.adapter
    text = "".join(problem.blocks())
    is_lp_file = problem.suffix == ".lp" or not (_ROWS.search(text) and _COLUMNS.search(text))
    if is_lp_file and not adapter.reads_cplex_lp:
        from referee.linear.read import read_problem
        from referee.linear.write import mps_text

        text, is_lp_file = mps_text(read_problem(problem)), False
    maximize = False
    if not is_lp_file and not adapter.reads_objsense and (sense := _OBJSENSE.search(text)):
        text, maximize = text[: sense.start()] + text[sense.end() :], sense[1].upper() == "MAX"
    fixed_format = not is_lp_file and _needs_fixed_format(text)
    if not is_lp_file and not fixed_format:
        text = adapter.free_mps(text)
    suffix = ".lp" if is_lp_file else ".mps"
    execution, response = solve_file(
        installation, Call(suffix, ".sol", options, maximize, fixed_format), text, budget
    )
    breakdown = breakdown_of(execution, budget, adapter.ended_well(execution))
    if breakdown is None and not response.strip():
        said = excerpt(execution.last_words, from_end=True)
        reason = Reason.SOLVER_UNSUPPORTED if lacks_a_feature(said) else Reason.PROTOCOL_ERROR
        breakdown = Breakdown(reason, f"wrote no answer{said and ': '}{said}")
    return Output(response, execution, breakdown, adapter.status(execution))


def _needs_fixed_format(text: str) -> bool:
    """Whether a name is blank or holds a space, so that only its place on the line tells it."""
    return _ODD_NAME.search(text) is not None and _OFF_THE_FIELDS.search(text) is None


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
        response = answer.read_bytes().decode(errors="surrogateescape") if written else ""
        if execution.stop is None:
            require_room(answer)
        return execution, response
