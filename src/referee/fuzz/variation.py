"""Ways to set a solver against itself: the same problem, asked differently."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Final, NamedTuple, Self, assert_never

from referee.judge.options import Family
from referee.solvers.script import commands
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import UsageError

# The arguments that turn presolve the other way from the solver's default.
_PRESOLVE: Final = {
    "highs": ("--presolve=off",),
    "scip": ("presolving/maxrounds=0",),
    "cbc": ("-presolve", "off", "-preprocess", "off"),
    "glpk": ("--nopresol", "--nointopt"),
    "lp_solve": ("-presolverow",),
    "z3": ("tactic.default_tactic=smt",),
    "cvc5": ("--simplification=none",),
}


class Variant(NamedTuple):
    name: str = ""
    """Empty for the problem as generated and the solver as given."""
    arguments: tuple[str, ...] = ()
    shuffled: bool = False

    @classmethod
    def named(cls, name: str, solver: Solver) -> Self:
        if name == "order":
            return cls(name, shuffled=True)
        installation = solver.installation
        known = installation.adapter.name
        # SCIP's own program takes its parameters only from a file.
        if known not in _PRESOLVE or (known == "scip" and not installation.wheel):
            raise UsageError(f"no switch for presolve is known for {solver.name}: use --vary-arg")
        return cls(name, _PRESOLVE[known])

    def flags(self) -> list[str]:
        if self.name in ("order", "presolve"):
            return [f"--vary={self.name}"]
        return [f"--vary-arg={word}" for word in self.arguments]


def variants_of(
    names: Sequence[str], arguments: Sequence[str], solver: Solver
) -> Iterator[Variant]:
    yield Variant()
    yield from (Variant.named(name, solver) for name in dict.fromkeys(names))
    if arguments:
        yield Variant(" ".join(arguments), tuple(arguments))


def shuffled(problem: Source, family: Family, random: Random) -> str:
    """A generated problem with its rows and columns, or its assertions, in another order."""
    match family:
        case Family.LINEAR:
            from referee.linear.read import read_problem
            from referee.linear.write import lp_text

            parsed = read_problem(problem)
            order = random.sample(range(len(parsed.columns)), len(parsed.columns))
            twin = parsed.with_columns(order)
            random.shuffle(twin.rows)
            return lp_text(twin)
        case Family.SMT:
            script = list(commands(problem.read()))
            assertions = [command for command in script if command.name == "assert"]
            random.shuffle(assertions)
            return "".join(
                f"{(assertions.pop() if command.name == 'assert' else command).text}\n"
                for command in script
            )
        case unexpected:
            assert_never(unexpected)
