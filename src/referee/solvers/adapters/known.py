"""Every adapter, by the name that `--solver` takes."""

from typing import Final

from referee.judge.options import Family
from referee.solvers.adapters.base import Adapter, Call
from referee.solvers.adapters.linear import Cbc, Glpk, Highs, LpSolve, Scip
from referee.solvers.adapters.smt import Z3, Bitwuzla, Cvc5, Yices


class Builtin(Adapter):
    """`referee solve`, in a process of its own like any other solver."""

    name = "builtin"
    families = (Family.LINEAR, Family.SMT)
    module = "referee"

    def query_limit(self, milliseconds: int) -> tuple[str, ...]:
        return (f"--time-limit={milliseconds / 1000}",)


class AnyExecutable(Adapter):
    """It gets SMT-LIB on standard input, or any problem as the file that `{problem}` names."""

    name = "executable"
    families = (Family.LINEAR, Family.SMT)

    def linear_arguments(self, call: Call) -> list[str]:
        return [
            option.replace("{problem}", call.problem).replace("{answer}", call.answer)
            for option in call.options
        ]


ADAPTERS: Final[dict[str, Adapter]] = {
    kind.name: kind()
    for kind in (Z3, Cvc5, Yices, Bitwuzla, Highs, Scip, Cbc, Glpk, LpSolve, Builtin)
}
ANY_EXECUTABLE: Final = AnyExecutable()
