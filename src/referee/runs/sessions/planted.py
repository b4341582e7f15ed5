"""The session faults of `referee selftest`, each planted on our own solver."""

from referee.fuzz.sessions.faults import FAULTS
from referee.fuzz.sessions.generator import generate
from referee.runs.sessions.hearing import Hearing
from referee.runs.validation import Judging
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import Reason

__all__ = ["FAULTS", "first_catch"]


def first_catch(fault: str, seed: int, count: int) -> tuple[int, Reason] | None:
    """How many sessions it took, and the reason. One counts only if it passes without the fault."""
    sound = Hearing(Solver.locate("builtin"), Judging())
    for index in range(count):
        session = Source("session.smt2", generate("qf_lra", seed, index))
        reason = sound._replace(plant=fault).hear(session).first_finding
        if reason is not None and sound.hear(session).first_finding is None:
            return index + 1, reason
    return None
