"""`referee selftest`: plants a fault, and looks for it as a run would."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from referee.fuzz.campaign import Case
from referee.fuzz.catalog import Domain, faults_of, trial_for
from referee.fuzz.profile import Generated
from referee.judge.options import Family
from referee.solvers.process import Budget
from referee.solvers.solver import Solver
from referee.source import Source
from referee.trials.failure import Category
from referee.trials.judging import Judging
from referee.trials.trial import Trial

DEFAULT_COUNT: Final = 300


class Catch(NamedTuple):
    family: str
    fault: str
    description: str
    tries: int
    """How many problems or sessions it took, or were tried in vain."""
    caught_by: str | None = None
    """The reason for the finding. None if the fault survived."""
    convicted: str = ""


def catches(family: Family, seed: int, count: int) -> Iterator[Catch]:
    builtin = Solver.locate("builtin", budget=Budget(timeout=10))
    domain = Domain.SMT if family is Family.SMT else Domain.MILP
    for fault in faults_of(family).values():
        trial = trial_for(family, builtin, Judging(), fault.name, oracle=False)
        cases = (Case(domain, fault.profile, seed, index) for index in range(count))
        yield catch(family, trial, ((case.name, case.generate()) for case in cases))


def catch(group: str, planted: Trial, problems: Iterator[tuple[str, Generated]]) -> Catch:
    """Caught means that its side is convicted, on a problem that passes without it."""
    fault, tries = planted.fault, 0
    assert fault is not None
    side = "solver" if fault.box_rule is None else "oracle"
    sought = [Category.FAULT if fault.box_rule is None else Category.ORACLE_FAULT]
    # A fault of a solver's state may show only in the protocol.
    sought += [Category.DEFECT] if planted.live else []
    for tries, (name, (text, witness)) in enumerate(problems, 1):
        trial = planted._replace(witnesses=() if witness is None else (witness,))
        failure = trial.run(Source(name, text)).failure
        is_sought = failure is not None and failure.category in sought
        if failure and is_sought and not trial._replace(fault=None).run(Source(name, text)).failure:
            return Catch(group, fault.name, fault.description, tries, failure.reason, side)
    return Catch(group, fault.name, fault.description, tries)
