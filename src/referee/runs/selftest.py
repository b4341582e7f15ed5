"""`referee selftest`: plants every fault in turn, and looks for it as a run would."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.fuzz.campaign import Case
from referee.fuzz.catalog import Domain, faults_of
from referee.fuzz.failure import Category
from referee.fuzz.fault import Fault, OracleFault
from referee.fuzz.subject import Subject
from referee.judge.options import Family
from referee.runs.fuzz_trial import Trial
from referee.solvers.process import Budget
from referee.solvers.solver import Solver
from referee.source import Source

DEFAULT_COUNT: Final = 300
SESSION: Final = "session"
GROUPS: Final = (*map(str, Family), SESSION)


class Catch(NamedTuple):
    family: str
    fault: str
    description: str
    tries: int
    """How many problems or sessions it took, or were tried in vain."""
    caught_by: str | None = None
    """The reason for the finding. None if the fault survived."""
    convicted: str = ""


def catches(group: str, seed: int, count: int) -> Iterator[Catch]:
    if group == SESSION:
        yield from _session_catches(seed, count)
        return
    builtin = Solver.locate("builtin", budget=Budget(timeout=10))
    for fault in faults_of(Family(group)).values():
        yield _catch(builtin, Family(group), fault, seed, count)


def _catch(
    builtin: Solver, family: Family, fault: Fault | OracleFault, seed: int, count: int
) -> Catch:
    """Caught means that its side is convicted, on a problem that passes without it."""
    planted = Subject.of(builtin, family, fault.name, oracle=False)
    sought = Category.ORACLE_FAULT if isinstance(fault, OracleFault) else Category.FAULT
    survived = Catch(family, fault.name, fault.description, count)
    for index in range(count):
        case = Case(Domain.SMT if family is Family.SMT else Domain.MILP, fault.profile, seed, index)
        text, witness = case.generate()
        problem = Source(case.name, text)
        hearing = Trial(planted, witness=witness).hold(problem)
        if hearing.failure is None or hearing.failure.category is not sought:
            continue
        if Trial(planted._replace(plant=None), witness=witness).hold(problem).failure is None:
            reason = hearing.failure.reason
            return survived._replace(tries=index + 1, caught_by=reason, convicted=hearing.convicted)
    return survived


def _session_catches(seed: int, count: int) -> Iterator[Catch]:
    from referee.runs.sessions.planted import FAULTS, first_catch

    for fault in FAULTS.values():
        tries, reason = first_catch(fault.name, seed, count) or (count, None)
        convicted = "" if reason is None else "solver"
        yield Catch(SESSION, fault.name, fault.description, tries, reason, convicted)
