"""The command that runs a trial again, with the same options and limits, from any folder."""

import os
import shlex
from collections.abc import Iterator, Sequence

from referee.limits import DEFAULT_LIMITS
from referee.solvers.solver import DEFAULT_BUDGET, Solver
from referee.trials.judging import DEFAULT_MEMORY_MB
from referee.trials.trial import Trial


def command_for(verb: str, trial: Trial, words: Sequence[str]) -> str:
    """`words` select the problem, by paths that are absolute."""
    return shlex.join(["referee", verb, *words, *_flags(trial)])


def only(index: int, flag: str) -> list[str]:
    """Selects one of a series, of which `flag` takes the first so many."""
    return [f"{flag}={index + 1}", f"--shard={index}/{index + 1}"]


def shrink_command(trial: Trial, problem: str, witness: str | None) -> str:
    """`referee shrink` is the command that takes a planted fault, the oracle and a witness."""
    given = [] if witness is None else ["--witness", witness]
    return command_for("shrink", trial, [problem, *given, "--max-calls", "0"])


def _flags(trial: Trial) -> Iterator[str]:
    solver, judging = trial.solver, trial.judging
    yield from _named("solver", solver)
    if trial.reference is not None:
        yield from _named("ref", trial.reference)
    validator, fallback = judging.validator, judging.fallback
    yield from (f"--validator-arg={word}" for word in (validator.arguments if validator else ()))
    values: dict[str, object] = {
        "solver-python": solver.python,
        "timeout": solver.budget.timeout,
        "directory": os.getcwd() if _names_a_file_here(trial) else None,
        "plant": trial.fault and trial.fault.name,
        "oracle": "enumeration" if trial.oracle else None,
        "prefix": trial.prefix,
        "claim": judging.claim,
        "tolerance": judging.tolerance,
        "gap": judging.gap,
        "time-limit": judging.time_limit,
        "validator": validator and validator.name,
        "fallback": fallback and fallback.name,
        "widen-logic": judging.widen_logic or None,
        "validator-timeout": judging.timeout,
    }
    limits = zip(
        ("memory", "max-output", "validator-memory", *DEFAULT_LIMITS._fields),
        (*solver.budget[1:], judging.memory_mb, *judging.limits),
        (*DEFAULT_BUDGET[1:], DEFAULT_MEMORY_MB, *DEFAULT_LIMITS),
        strict=True,
    )
    values |= {name.replace("_", "-"): value for name, value, usual in limits if value != usual}
    for name, value in values.items():
        if value is not None:
            yield f"--{name}={str(value).removesuffix('.0') if isinstance(value, float) else value}"
    switches = {
        "--no-prove": not judging.prove,
        "--timing": trial.timing,
        "--expect-sat": trial.expectation.binds,
    }
    yield from (flag for flag, is_on in switches.items() if is_on)


def _named(role: str, solver: Solver) -> list[str]:
    return [f"--{role}", solver.name, *(f"--{role}-arg={word}" for word in solver.arguments)]


def _names_a_file_here(trial: Trial) -> bool:
    programs = (trial.solver, trial.reference, trial.judging.validator)
    words = [word for program in programs if program for word in program.arguments]
    paths = [*words, *(word.partition("=")[2] for word in words)]
    return any(os.path.exists(path) and not os.path.isabs(path) for path in paths)
