"""What an adapter says about its solver."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.judge.options import Family
from referee.solvers.process import Execution


class Call(NamedTuple):
    """One solve of a linear problem."""

    problem: str
    answer: str
    """The path where the solver is to write its answer."""
    options: Sequence[str]
    """The user's own arguments."""
    maximize: bool = False
    """Whether the problem is a maximisation whose file no longer says so."""
    fixed_format: bool = False
    """Whether only the columns of an MPS line tell its fields apart."""

    @property
    def is_lp_file(self) -> bool:
        return self.problem.endswith(".lp")


class Adapter:
    """The defaults fit a program that answers SMT-LIB on standard input."""

    name: str
    families: tuple[Family, ...] = (Family.SMT,)
    executable: str | None = None
    module: str | None = None
    """The wheel that `child/drive_<name>.py` runs. It is preferred to the executable."""
    install: str = ""
    """How to get the solver."""
    version_arguments: tuple[str, ...] = ("--version",)

    stdin_arguments: tuple[str, ...] = ()
    """What the executable needs to read SMT-LIB on standard input and print standard models."""
    incremental_arguments: tuple[str, ...] = ()

    reads_cplex_lp = True
    reads_objsense = True
    answers_on_stdout = False

    def query_limit(self, milliseconds: int) -> tuple[str, ...]:
        """Arguments that make the solver give up on each query after about this long."""
        return ()

    def version(self, output: str) -> str:
        return output.strip()

    def free_mps(self, text: str) -> str:
        """An MPS file whose names hold no spaces, marked as the solver needs it."""
        return text

    def linear_arguments(self, call: Call) -> list[str]:
        raise NotImplementedError(f"{self.name} has no command line for linear problems")

    def ended_well(self, execution: Execution) -> bool:
        return execution.status == 0

    def status(self, execution: Execution) -> str | None:
        """The status that the solver gave outside its answer, if the answer may lack it."""
        return None
