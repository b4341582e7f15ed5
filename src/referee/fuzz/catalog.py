"""The profiles and planted faults by name. Each family is imported only when it is asked for."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar, assert_never

from referee.fuzz.profile import Profile
from referee.judge.options import Family
from referee.solvers.solver import Solver
from referee.trials.fault import Fault
from referee.trials.judging import Judging
from referee.trials.trial import Trial
from referee.verdict import UsageError

_Entry = TypeVar("_Entry")


class Domain(StrEnum):
    """What `referee fuzz` generates."""

    MILP = "milp"
    LP = "lp"
    SMT = "smt"

    @property
    def family(self) -> Family:
        return Family.SMT if self is Domain.SMT else Family.LINEAR


def profiles_of(domain: Domain) -> Mapping[str, Profile]:
    match domain:
        case Domain.MILP | Domain.LP:
            from referee.fuzz.linear.generators import LP_PROFILES, MILP_PROFILES

            return MILP_PROFILES if domain is Domain.MILP else LP_PROFILES
        case Domain.SMT:
            from referee.fuzz.smt.generators import PROFILES

            return PROFILES
        case unexpected:
            assert_never(unexpected)


def faults_of(family: Family) -> Mapping[str, Fault]:
    match family:
        case Family.LINEAR:
            from referee.fuzz.linear.faults import FAULTS as LINEAR_FAULTS

            return LINEAR_FAULTS
        case Family.SMT:
            from referee.fuzz.smt.faults import FAULTS as SMT_FAULTS

            return SMT_FAULTS
        case unexpected:
            assert_never(unexpected)


def profile_named(domain: Domain, name: str) -> Profile:
    return _look_up(profiles_of(domain), name, f"{domain} profile")


def trial_for(
    family: Family, solver: Solver, judging: Judging, plant: str | None, oracle: bool
) -> Trial:
    """Raises `UsageError` for a combination that would not test what it names."""
    solver.require_family(family)
    fault = None if plant is None else _look_up(faults_of(family), plant, f"{family} fault")
    oracle = oracle or (fault is not None and fault.box_rule is not None)
    if oracle and family is not Family.LINEAR:
        raise UsageError("enumeration is an oracle for integer programs, not for SMT")
    if oracle and not judging.prove:
        raise UsageError("the oracle checks the very claims that --no-prove leaves out")
    if fault is not None and fault.builtin_only and solver.name != "builtin":
        raise UsageError(f"{fault.name} is planted in our own search: use --solver builtin")
    judging = judging if family is Family.LINEAR else judging._replace(claim=None)
    return Trial(solver, judging, fault=fault, oracle=oracle, in_process=True)


def _look_up(entries: Mapping[str, _Entry], name: str, noun: str) -> _Entry:
    for key, entry in entries.items():
        if key.lower() == name.lower():
            return entry
    raise UsageError(f"there is no {noun} {name}; there are: {', '.join(entries)}")
