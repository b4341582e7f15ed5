"""SCIP's wheel as a program: PROBLEM ANSWER [NAME=VALUE ...]."""

from __future__ import annotations

import pyscipopt

from .options import named_values

# The words of SCIP's own program, which the library leaves out of a solution file.
_STATUS_LINES = {
    "optimal": "optimal solution found",
    "inforunbd": "infeasible or unbounded",
    "timelimit": "time limit reached",
    "memlimit": "memory limit reached",
    "gaplimit": "gap limit reached",
    "nodelimit": "node limit reached",
    "totalnodelimit": "total node limit reached",
    "stallnodelimit": "stall node limit reached",
    "sollimit": "solution limit reached",
    "bestsollimit": "solution improvement limit reached",
    "restartlimit": "restart limit reached",
    "primallimit": "primal limit reached",
    "duallimit": "dual limit reached",
    "userinterrupt": "user interrupt",
    "terminate": "termination signal received",
}


def main(arguments: list[str]) -> int:
    model = pyscipopt.Model()
    if arguments == ["--version"]:
        model.printVersion()
        return 0
    problem, answer, *options = arguments
    for name, value in named_values(options):
        kind = type(model.getParam(name))
        model.setParam(name, value.lower() in ("true", "1") if kind is bool else kind(value))
    model.readProblem(problem)
    model.optimize()
    point = "no solution available\n"
    if model.getNSols() > 0:
        model.writeBestSol(answer)
        with open(answer, encoding="utf-8", errors="surrogateescape") as file:
            point = file.read()
    status = model.getStatus()
    with open(answer, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(f"solution status: {_STATUS_LINES.get(status, status)}\n{point}")
    return 0
