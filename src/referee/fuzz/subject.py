"""What is put to the test: a solver, perhaps with a planted fault, perhaps against the oracle."""

from typing import TYPE_CHECKING, NamedTuple, Self

from referee.fuzz.catalog import fault_named
from referee.fuzz.fault import Fault, OracleFault
from referee.judge.options import Family
from referee.solvers.answer import Answer
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import UsageError

if TYPE_CHECKING:
    from referee.fuzz.linear.settlement import Settlement
    from referee.linear.answer import Answer as LinearAnswer
    from referee.linear.problem import Problem


class Subject(NamedTuple):
    solver: Solver
    family: Family
    plant: str | None = None
    oracle: bool = False

    @classmethod
    def of(cls, solver: Solver, family: Family, plant: str | None, oracle: bool) -> Self:
        """Raises `UsageError` for a combination that would not test what it names."""
        solver.require_family(family)
        if oracle and family is not Family.LINEAR:
            raise UsageError("enumeration is an oracle for integer programs, not for SMT")
        if plant is None:
            return cls(solver, family, None, oracle)
        fault = fault_named(family, plant)
        if isinstance(fault, Fault) and fault.builtin_only and solver.name != "builtin":
            raise UsageError(f"{fault.name} is planted in our own search: use --solver builtin")
        return cls(solver, family, fault.name, oracle or isinstance(fault, OracleFault))

    def ask(self, problem: Source) -> Answer:
        fault = self._fault
        return fault.ask(self._ask, problem) if isinstance(fault, Fault) else self._ask(problem)

    def settle(self, problem: "Problem", said: "LinearAnswer") -> "Settlement":
        """What the solver `said`, against the oracle. Raises `enumeration.Refusal`."""
        from referee.fuzz.linear.settlement import settle

        fault = self._fault
        if isinstance(fault, OracleFault):
            return settle(problem, said, fault.box_rule)
        return settle(problem, said)

    def flags(self) -> list[str]:
        """Those that name it again, besides the solver's."""
        oracle = ["--oracle", "enumeration"] if self.oracle else []
        return oracle + ([] if self.plant is None else ["--plant", self.plant])

    @property
    def _fault(self) -> Fault | OracleFault | None:
        return None if self.plant is None else fault_named(self.family, self.plant)

    def _ask(self, problem: Source) -> Answer:
        solver = self.solver
        is_plain_builtin = solver.name == "builtin" and not solver.arguments and not solver.python
        if self.family is Family.LINEAR and is_plain_builtin:
            from referee.fuzz.linear.builtin import ask_builtin

            return ask_builtin(problem, solver.budget)
        return solver.ask(problem)
