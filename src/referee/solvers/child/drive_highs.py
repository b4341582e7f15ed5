"""HiGHS's wheel as a program: PROBLEM ANSWER [NAME=VALUE ...]."""

from __future__ import annotations

import highspy

from .options import named_values


def main(arguments: list[str]) -> int:
    highs = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    if arguments == ["--version"]:
        print("HiGHS", highs.version(), highs.githash())
        return 0
    problem, answer, *options = arguments
    for name, value in named_values(options):
        _require(highs.setOptionValue(name, value), f"set {name} to {value}")
    _require(highs.readModel(problem), "read the problem")
    _require(highs.run(), "solve the problem")
    _require(highs.writeSolution(answer, 0), "write its solution")
    return 0


def _require(status: highspy.HighsStatus, action: str) -> None:
    if status == highspy.HighsStatus.kError:
        raise RuntimeError(f"HiGHS could not {action}")
