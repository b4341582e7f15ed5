"""An outside validator: one build, with its options and its limits."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple, Self, assert_never

from referee.limits import Deadline
from referee.solvers.adapters.known import ANY_EXECUTABLE
from referee.solvers.installation import Installation, find_executable
from referee.solvers.launchers import Program
from referee.solvers.machine import require_undisturbed
from referee.solvers.output import excerpt
from referee.solvers.process import Budget, Execution, Stop, execute
from referee.solvers.validators import dolmen, z3
from referee.verdict import Claim, Reason, UsageError

_INSTALL = {"dolmen": "opam install dolmen_bin", "z3": "pip install z3-solver"}


class _OutOfBudget(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class Validator(NamedTuple):
    kind: Literal["dolmen", "z3"]
    name: str
    arguments: tuple[str, ...]
    budget: Budget
    version: str
    sha256: str

    @classmethod
    def locate(cls, name: str, arguments: Sequence[str], budget: Budget) -> Self:
        """`name` is dolmen, z3, or the path of one. A program that isn't z3 is called as Dolmen."""
        name = os.path.abspath(name) if os.sep in name else name
        program = _find(name)
        execution = execute(program.program(["--version"]), Budget(min(budget.timeout + 1, 5)))
        version = excerpt(execution.stdout) if execution.status == 0 else ""
        is_z3 = os.path.basename(name) == "z3" or version.startswith("Z3")
        kind: Literal["dolmen", "z3"] = "z3" if is_z3 else "dolmen"
        return cls(kind, name, tuple(arguments), budget, version, program.fingerprint())

    def validate(
        self, problem: str, model: str, deadline: Deadline | None = None
    ) -> tuple[Claim, str]:
        """The claim that `model` satisfies a script with one query, and the validator's output."""
        installation = _find(self.name)
        if installation.fingerprint() != self.sha256:
            raise UsageError(f"{installation.path} is not the build that the run began with")
        log: list[str] = []
        deadline = deadline or Deadline(self.budget.timeout)

        def call(arguments: Sequence[str], stdin: str = "") -> Execution:
            argv = (installation.path, *self.arguments, *arguments)
            budget = self.budget._replace(timeout=deadline.remaining())
            execution = execute(Program(argv, deep_stack=self.kind == "dolmen"), budget, stdin)
            log.extend([execution.stdout, execution.stderr, f"; {self.kind} {execution.ending}\n"])
            self._require_within_budget(execution)
            return execution

        try:
            if self.kind == "z3":
                reason, summary = z3.validate(problem, model, call)
            else:
                with TemporaryDirectory(prefix="referee-") as folder:
                    reason, summary = dolmen.validate(problem, model, Path(folder), call)
        except _OutOfBudget as limit:
            reason, summary = limit.reason, str(limit)
        return Claim("model", reason, f"{self.kind} {summary}"), "".join(log)

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "budget": self.budget._asdict()}

    def _require_within_budget(self, execution: Execution) -> None:
        match execution.stop:
            case None:
                if execution.status:
                    require_undisturbed("the validator", execution.status, execution.last_words)
            case Stop.TIME:
                raise _OutOfBudget(Reason.VALIDATOR_TIMEOUT, f"took {self.budget.timeout:g} s")
            case Stop.MEMORY:
                raise _OutOfBudget(Reason.VALIDATOR_MEMORY, f"used {self.budget.memory_mb:,} MB")
            case Stop.OUTPUT:
                raise _OutOfBudget(Reason.UNSUPPORTED, f"wrote {self.budget.output_mb:,} MB")
            case unexpected:
                assert_never(unexpected)


def _find(name: str) -> Installation:
    path = find_executable(name)
    if path is None:
        how = f"; to get it: {_INSTALL[name]}" if name in _INSTALL else ""
        raise UsageError(f"the validator {name} is not installed{how}")
    return Installation(ANY_EXECUTABLE, path, None)
