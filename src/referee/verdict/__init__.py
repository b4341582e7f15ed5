"""The vocabulary of both families: outcomes, reasons, claims, verdicts and errors."""

from referee.verdict.attachments import Artifact, Record, Records
from referee.verdict.errors import InputError, RefereeError, Refuted, Undecided, UsageError
from referee.verdict.judgement import JSON_FORMAT, Claim, Verdict
from referee.verdict.reasons import VERIFIED, Grounds, Outcome, Reason

__all__ = [
    "JSON_FORMAT",
    "VERIFIED",
    "Artifact",
    "Claim",
    "Grounds",
    "InputError",
    "Outcome",
    "Reason",
    "Record",
    "Records",
    "RefereeError",
    "Refuted",
    "Undecided",
    "UsageError",
    "Verdict",
]
