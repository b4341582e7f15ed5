"""A solver under test: one build, with its options and its limits."""

import os
import re
import shutil
from collections.abc import Sequence
from functools import partial
from typing import Any, Final, NamedTuple, Self

from referee.judge.options import Family
from referee.solvers.adapters.base import Call
from referee.solvers.adapters.known import ADAPTERS, ANY_EXECUTABLE
from referee.solvers.child.framing import head, items
from referee.solvers.installation import Installation, find
from referee.solvers.launchers import Program
from referee.solvers.linear_driver import ask_linear, solve_file
from referee.solvers.output import Output, excerpt
from referee.solvers.process import Budget, execute
from referee.solvers.script import STATUSES, SplitScript
from referee.solvers.smt_driver import ask_batch, ask_live
from referee.source import Source
from referee.verdict import UsageError

DEFAULT_BUDGET: Final = Budget()
_CANNOT_START: Final = 126


class Solver(NamedTuple):
    """It can be sent to another machine, where it finds the same build or refuses to run."""

    name: str
    arguments: tuple[str, ...]
    python: str | None
    budget: Budget
    version: str
    sha256: str

    @classmethod
    def locate(
        cls,
        name: str,
        arguments: Sequence[str] = (),
        python: str | None = None,
        budget: Budget = DEFAULT_BUDGET,
        expected_revision: str | None = None,
    ) -> Self:
        """Raises `UsageError` if the solver is missing or is not the expected revision."""
        if python is not None:
            python = os.path.abspath(shutil.which(python) or python)
        if os.sep in name:
            name = os.path.abspath(name)
        elif name.lower() in ADAPTERS:
            name = name.lower()
        solver = cls(name, tuple(arguments), python, budget, "", "")
        if not solver.takes_files and any("{answer}" in argument for argument in arguments):
            raise UsageError("{answer} needs {problem} among the solver's arguments too")
        installation = find(name, python, solver.takes_files)
        version = solver._version(installation, patient=expected_revision is not None)
        if expected_revision is not None and expected_revision not in version:
            raise UsageError(
                f"the solver is not revision {expected_revision}: "
                + (f"its version is {excerpt(version)}" if version else "it tells no version")
            )
        return solver._replace(version=version, sha256=installation.fingerprint())

    @property
    def takes_files(self) -> bool:
        return any("{problem}" in argument for argument in self.arguments)

    @property
    def installation(self) -> Installation:
        installation = find(self.name, self.python, self.takes_files)
        if installation.fingerprint() != self.sha256:
            raise UsageError(
                f"{installation.path} on {os.uname().nodename} is not the build "
                f"that the run began with (SHA-256 {self.sha256})"
            )
        return installation

    @property
    def families(self) -> tuple[Family, ...]:
        adapter = self.installation.adapter
        on_stdin = adapter is ANY_EXECUTABLE and not self.takes_files
        return (Family.SMT,) if on_stdin else adapter.families

    def require_family(self, family: Family, problem: str = "this") -> None:
        if family in self.families:
            return
        refusal = f"{self.name} does not solve {family} problems, and {problem} is one"
        if self.installation.adapter is ANY_EXECUTABLE:
            refusal += "; to give it a file, add --solver-arg={problem} --solver-arg={answer}"
        raise UsageError(refusal)

    def with_arguments(self, *more: str) -> Self:
        return self._replace(arguments=(*self.arguments, *more))

    def ask_linear(self, problem: Source) -> Output:
        return ask_linear(self.installation, self.arguments, problem, self.budget)

    def ask_smt(self, script: SplitScript) -> Output:
        if not self.takes_files:
            return ask_live(self.live_program(script.is_incremental), script, self.budget)
        call = Call(".smt2", ".rsmt2", self.arguments)
        batch = partial(solve_file, self.installation, call, budget=self.budget)
        return ask_batch(batch, script, self.budget)

    @property
    def identity(self) -> str:
        """The same for all builds of a known solver, under any file name, since they share bugs."""
        names = [self.installation.adapter.name, *re.findall(r"\w+", self.version.lower())]
        unknown = " ".join([self.sha256, *self.arguments])
        return next((name for name in names if name in ADAPTERS), unknown)

    def live_program(self, incremental: bool = True) -> Program:
        """The solver as it answers SMT-LIB on standard input."""
        installation = self.installation
        adapter = installation.adapter
        needed = (
            *(() if installation.wheel else adapter.stdin_arguments),
            *(adapter.incremental_arguments if incremental else ()),
        )
        added = [argument for argument in needed if argument not in self.arguments]
        return installation.program([*added, *self.arguments])

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "version": self.version,
            "sha256": self.sha256,
            "arguments": list(self.arguments),
            "python": self.python,
            "limits": self.budget._asdict(),
        }

    def _version(self, installation: Installation, patient: bool) -> str:
        adapter = installation.adapter
        if adapter is ANY_EXECUTABLE:
            return self._version_of_unknown(installation, Budget(20 if patient else 3, output_mb=1))
        arguments = ("--version",) if installation.wheel else adapter.version_arguments
        execution = execute(installation.program(arguments), Budget(20, output_mb=1))
        if execution.status == _CANNOT_START or (installation.wheel and execution.status):
            raise _cannot_start(installation, execution.stderr)
        return adapter.version(execution.stdout)

    def _version_of_unknown(self, installation: Installation, budget: Budget) -> str:
        """What it prints for `--version`, and for SMT-LIB's own question."""
        plain = [
            word for word in self.arguments if "{problem}" not in word and "{answer}" not in word
        ]
        execution = execute(installation.program([*plain, "--version"]), budget)
        if execution.status == _CANNOT_START:
            raise _cannot_start(installation, execution.stderr)
        said = execution.stdout or execution.stderr
        # A program that ignores its arguments may answer as if it had been given a problem.
        told = [said] if execution.status == 0 and not said.lstrip().startswith(STATUSES) else []
        if not self.takes_files and execution.stop is None:
            question = "(get-info :version)\n(exit)\n"
            responses = execute(installation.program(plain), budget, question).stdout[:2000]
            told += [item for item in items(responses) if head(item) == ":version"]
        return " ".join(" ".join(text[:2000] for text in told).split())


def _cannot_start(installation: Installation, stderr: str) -> UsageError:
    return UsageError(f"{installation.path} cannot be started: {excerpt(stderr)}")
