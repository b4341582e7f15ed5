"""`referee solve` as a solver: SMT-LIB on standard input, or PROBLEM ANSWER. It needs Referee."""

from __future__ import annotations

import sys

import referee
from referee.judge.options import Options
from referee.source import Source

from .options import named_values

_NO_LIMIT = 1e9


def main(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print("referee", referee.__version__)
        return 0
    files = [argument for argument in arguments if not argument.startswith("-")]
    named = dict(named_values(arguments[len(files) :]))
    options = Options(search_seconds=float(named.pop("time-limit", _NO_LIMIT)))
    if named:
        raise ValueError(f"builtin has no option {next(iter(named))}")
    if files:
        return _solve_linear(files[0], files[1], options)
    from referee.judge.smt.live import answer_commands

    with open(0, encoding="utf-8", errors="surrogateescape", newline="\n") as commands:
        return answer_commands(commands, sys.stdout, options)


def _solve_linear(problem_path: str, answer_path: str, options: Options) -> int:
    from referee.judge.linear.evidence import prove
    from referee.linear.answer import Status
    from referee.linear.read import read_problem
    from referee.linear.write import solution_text

    problem = read_problem(Source(problem_path))
    proof = prove(problem, options)
    with open(answer_path, "w", encoding="utf-8", errors="surrogateescape") as file:
        if proof.status is Status.OPTIMAL and proof.facts.point is not None:
            file.write(solution_text(problem, proof.facts.point, proof.status))
        else:
            file.write(f"status: {proof.status or Status.UNKNOWN}\n")
    return 0
