"""The LP and MILP solvers."""

import re

from referee.judge.options import Family
from referee.solvers.adapters.base import Adapter, Call
from referee.solvers.process import Execution


class LinearAdapter(Adapter):
    families = (Family.LINEAR,)

    def version(self, output: str) -> str:
        """The first line with a digit: the rest is a banner."""
        lines = (line for line in output.splitlines() if any(map(str.isdigit, line)))
        return next(lines, "").strip()


class Highs(LinearAdapter):
    name = executable = "highs"
    module = "highspy"
    install = "pip install highspy"

    def linear_arguments(self, call: Call) -> list[str]:
        return [*call.options, "--model_file", call.problem, "--solution_file", call.answer]


class Scip(LinearAdapter):
    name = executable = "scip"
    module = "pyscipopt"
    install = "pip install pyscipopt"

    def linear_arguments(self, call: Call) -> list[str]:
        script = f'read "{call.problem}" optimize write solution "{call.answer}" quit'
        return [*call.options, "-c", script]


class Cbc(LinearAdapter):
    name = executable = "cbc"
    install = "apt install coinor-cbc"
    version_arguments = ("-quit",)
    reads_objsense = False

    def version(self, output: str) -> str:
        return "CBC " + super().version(output).removeprefix("Version: ")

    def free_mps(self, text: str) -> str:
        """Without this word, it takes short names for fields in the fixed columns."""
        return re.sub(r"(?m)^NAME\b.*", "NAME          problem FREE", text, count=1)

    def ended_well(self, execution: Execution) -> bool:
        return execution.status == 0 and "Current model not valid" not in execution.stdout

    def linear_arguments(self, call: Call) -> list[str]:
        sense = ["-maximize"] if call.maximize else []
        return [call.problem, *sense, *call.options, "-solve", "-solution", call.answer]


class Glpk(LinearAdapter):
    name = "glpk"
    executable = "glpsol"
    install = "apt install glpk-utils"
    reads_objsense = False

    def linear_arguments(self, call: Call) -> list[str]:
        form = "--lp" if call.is_lp_file else "--mps" if call.fixed_format else "--freemps"
        sense = ["--max"] if call.maximize else []
        return [form, call.problem, *sense, *call.options, "-w", call.answer]

    def status(self, execution: Execution) -> str | None:
        """Its file says "undefined" whenever presolve or the relaxation settles the problem."""
        log = execution.stdout
        if "HAS NO PRIMAL FEASIBLE SOLUTION" in log or "HAS NO FEASIBLE SOLUTION" in log:
            return "infeasible"
        if "HAS NO DUAL FEASIBLE SOLUTION" in log or "HAS UNBOUNDED" in log:
            return "infeasible-or-unbounded"
        return None


class LpSolve(LinearAdapter):
    name = executable = "lp_solve"
    install = "apt install lp-solve"
    version_arguments = ("-h",)
    reads_objsense = False
    reads_cplex_lp = False
    answers_on_stdout = True

    def version(self, output: str) -> str:
        return "lp_solve " + super().version(output).rpartition(" ")[2].removesuffix(":")

    def linear_arguments(self, call: Call) -> list[str]:
        sense = ["-max"] if call.maximize else []
        return [
            "-mps" if call.fixed_format else "-fmps",
            call.problem,
            "-S3",
            "-mps_negobjconst",
            *sense,
            *call.options,
        ]

    def ended_well(self, execution: Execution) -> bool:
        """It exits with the result of the solve, and with 1 also when it cannot read the file."""
        return 0 <= execution.status < 100 and "Unable to read model" not in execution.stderr

    def status(self, execution: Execution) -> str | None:
        return "optimal" if execution.status == 0 else None
