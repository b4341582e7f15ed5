"""Asks a solver about a problem, and judges what it says."""

from dataclasses import replace
from time import monotonic
from typing import Final, Self

from referee.judge.options import Family, family_of
from referee.solvers.output import Output
from referee.solvers.script import SplitScript
from referee.solvers.session import converse
from referee.source import Source
from referee.trials.judging import Watch
from referee.trials.record import Record
from referee.trials.settings import Settings
from referee.verdict import InputError, Reason

_UNWATCHED: Final = Watch()
_PLAIN_BUILTIN: Final = ("builtin", (), None)


class Trial(Settings):
    def with_arguments(self, *arguments: str) -> Self:
        return self._replace(solver=self.solver.with_arguments(*arguments))

    def run(self, problem: Source, watch: Watch = _UNWATCHED) -> Record:
        """Raises `MachineFault` rather than return a record that the machine may have caused."""
        started = monotonic()
        try:
            script = self._script(problem)
            record = self._judge(problem, script, self._ask(problem, script), watch)
        except InputError as error:
            record = Record(Reason.UNREADABLE_INPUT, str(error))
        return replace(record, seconds=monotonic() - started)

    def _script(self, problem: Source) -> SplitScript | None:
        if family_of(problem) is Family.LINEAR:
            return None
        return SplitScript.of(problem, evidence=not self.timing).prefix(self.prefix)

    def _ask(self, problem: Source, script: SplitScript | None) -> Output:
        solver, fault = self.solver, self.fault
        if fault is not None and fault.ask is not None:
            sound = self._replace(fault=None)
            return fault.ask(lambda altered: sound._ask(altered, sound._script(altered)), problem)
        if script is not None and self.live:
            return converse(solver, script, fault and fault.tamper)
        if script is not None:
            return solver.ask_smt(script)
        if self.in_process and (solver.name, solver.arguments, solver.python) == _PLAIN_BUILTIN:
            from referee.solvers.builtin import ask_builtin

            return ask_builtin(problem, solver.budget)
        return solver.ask_linear(problem)

    def _judge(
        self, problem: Source, script: SplitScript | None, output: Output, watch: Watch
    ) -> Record:
        """Each family is imported only when it is met."""
        if script is not None:
            from referee.trials.smt import judge_output

            return judge_output(self, problem.name, script, output, watch)
        from referee.trials.linear import judge_solution

        return judge_solution(self, problem, output, watch)
