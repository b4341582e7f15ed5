"""The three outcomes, and the reasons why a claim is not verified."""

from enum import StrEnum
from typing import Final, Literal, TypeAlias


class Outcome(StrEnum):
    VERIFIED = "verified"
    REFUTED = "refuted"
    UNDECIDED = "undecided"


class Reason(StrEnum):
    """Why a claim is not verified."""

    INVALID_MODEL = "invalid-model"
    ILL_FORMED_MODEL = "ill-formed-model"
    WRONG_VALUE = "wrong-value"
    WRONG_CORE = "wrong-core"
    BETTER_MODEL = "better-model"
    MODEL_EXISTS = "model-exists"
    PROVEN_UNSAT = "proven-unsat"
    VIOLATED_CONSTRAINT = "violated-constraint"
    WRONG_OBJECTIVE = "wrong-objective"
    BETTER_POINT = "better-point"
    FEASIBLE_POINT = "feasible-point"
    TOLERANCE_LEAK = "tolerance-leak"
    PROVEN_BOUNDED = "proven-bounded"
    PROVEN_INFEASIBLE = "proven-infeasible"
    WRONG_PRICES = "wrong-prices"
    INVALID_CERTIFICATE = "invalid-certificate"
    WRONG_RESULT = "wrong-result"

    PARTIAL_MODEL = "partial-model"
    NO_EVIDENCE = "no-evidence"
    NO_CLAIM = "no-claim"
    REFERENCE_AGREES = "reference-agrees"
    PRINTED_PRECISION = "printed-precision"
    ROUNDED_DATA = "rounded-data"
    NOT_CONVEX = "not-convex"
    AMBIGUOUS_CONVENTION = "ambiguous-convention"
    FAULT_SURVIVED = "fault-survived"
    UNSUPPORTED = "unsupported"
    TIME_LIMIT = "time-limit"
    MEMORY_LIMIT = "memory-limit"
    STEP_LIMIT = "step-limit"

    SOLVER_TIMEOUT = "solver-timeout"
    SOLVER_MEMORY = "solver-memory"
    SOLVER_UNKNOWN = "solver-unknown"
    SOLVER_UNSUPPORTED = "solver-unsupported"
    VALIDATOR_TIMEOUT = "validator-timeout"
    VALIDATOR_MEMORY = "validator-memory"
    VALIDATOR_CRASH = "validator-crash"
    UNREADABLE_INPUT = "unreadable-input"

    SOLVER_CRASH = "solver-crash"
    PROTOCOL_ERROR = "protocol-error"
    ANSWER_CHANGED = "answer-changed"
    REFERENCE_DISAGREES = "reference-disagrees"

    @property
    def outcome(self) -> Outcome:
        return Outcome.REFUTED if self in REFUTATIONS else Outcome.UNDECIDED

    @property
    def is_defect(self) -> bool:
        """Whether this undecided reason fails a run as a refutation does."""
        return self in _DEFECTS


VERIFIED: Final = Outcome.VERIFIED
Grounds: TypeAlias = Reason | Literal[Outcome.VERIFIED]
"""What a check concludes. It excludes None, so a forgotten reason is a type error, not a pass."""

# Each reason that refutes, with its headline.
REFUTATIONS: Final = {
    Reason.INVALID_MODEL: "the model does not satisfy the problem",
    Reason.ILL_FORMED_MODEL: "the model is ill-formed",
    Reason.WRONG_VALUE: "a printed value is wrong",
    Reason.WRONG_CORE: "the printed core is not an unsatisfiable part of the problem",
    Reason.BETTER_MODEL: "the answer is not optimal",
    Reason.MODEL_EXISTS: "the problem is satisfiable",
    Reason.PROVEN_UNSAT: "the problem is unsatisfiable",
    Reason.VIOLATED_CONSTRAINT: "the answer is not feasible",
    Reason.WRONG_OBJECTIVE: "the printed objective is not the value of the printed point",
    Reason.BETTER_POINT: "the answer is feasible, but it is not optimal",
    Reason.FEASIBLE_POINT: "the problem has a feasible point",
    Reason.TOLERANCE_LEAK: "the answer is only feasible thanks to the tolerance",
    Reason.PROVEN_BOUNDED: "the problem is bounded",
    Reason.PROVEN_INFEASIBLE: "the problem is infeasible",
    Reason.WRONG_PRICES: "the printed prices do not prove the printed objective",
    Reason.INVALID_CERTIFICATE: "the certificate does not prove its claim",
    Reason.WRONG_RESULT: "the verifier rejects the subject's result",
}
_DEFECTS: Final = frozenset(
    {Reason.SOLVER_CRASH, Reason.PROTOCOL_ERROR, Reason.ANSWER_CHANGED, Reason.REFERENCE_DISAGREES}
)
