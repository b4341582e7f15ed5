"""The profiles and planted faults by name. Each family is imported only when it is asked for."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar, assert_never

from referee.fuzz.fault import Fault, OracleFault
from referee.fuzz.profile import Profile
from referee.judge.options import Family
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


def faults_of(family: Family) -> Mapping[str, Fault | OracleFault]:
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


def fault_named(family: Family, name: str) -> Fault | OracleFault:
    return _look_up(faults_of(family), name, f"{family} fault")


def _look_up(entries: Mapping[str, _Entry], name: str, noun: str) -> _Entry:
    for key, entry in entries.items():
        if key.lower() == name.lower():
            return entry
    raise UsageError(f"there is no {noun} {name}; there are: {', '.join(entries)}")
