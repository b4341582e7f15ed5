"""What the pages say where the command line prints a code or names a flag."""

import re
from typing import Final

from referee.verdict.reasons import REFUTATIONS, Reason

REASONS: Final = REFUTATIONS | {
    Reason.PARTIAL_MODEL: "the model leaves out values that matter",
    Reason.NO_EVIDENCE: "no proof was found either way",
    Reason.NO_CLAIM: "the answer claims nothing that can be checked",
    Reason.REFERENCE_AGREES: "another solver agrees, which is no proof",
    Reason.PRINTED_PRECISION: "too few digits are printed",
    Reason.ROUNDED_DATA: "it turns on the last digits of the data",
    Reason.NOT_CONVEX: "the objective is not convex, so no bound can be proved",
    Reason.AMBIGUOUS_CONVENTION: "it depends on how the file is read",
    Reason.FAULT_SURVIVED: "a planted fault went unnoticed",
    Reason.UNSUPPORTED: "it uses something that Referee does not support",
    Reason.TIME_LIMIT: "the time ran out",
    Reason.MEMORY_LIMIT: "the memory ran out",
    Reason.STEP_LIMIT: "the evaluation took too many steps",
    Reason.SOLVER_TIMEOUT: "the solver ran out of time",
    Reason.SOLVER_MEMORY: "the solver ran out of memory",
    Reason.SOLVER_UNKNOWN: "the solver gave up",
    Reason.SOLVER_UNSUPPORTED: "the solver does not support the problem",
    Reason.VALIDATOR_TIMEOUT: "the validator ran out of time",
    Reason.VALIDATOR_MEMORY: "the validator ran out of memory",
    Reason.VALIDATOR_CRASH: "the validator crashed",
    Reason.UNREADABLE_INPUT: "the input cannot be read",
    Reason.SOLVER_CRASH: "the solver crashed",
    Reason.PROTOCOL_ERROR: "the solver's reply cannot be read",
    Reason.ANSWER_CHANGED: "the solver changed its answer",
    Reason.REFERENCE_DISAGREES: "another solver disagrees",
}
_FOR_A_TERMINAL: Final = re.compile(r"^`referee explain.*|(^|; )--[a-z].*")


def reason_words(reason: Reason) -> str:
    return REASONS.get(reason, reason.replace("-", " "))


def without_flags(text: str) -> str:
    """A line of a verdict, less its advice about the command line."""
    return _FOR_A_TERMINAL.sub("", text)
