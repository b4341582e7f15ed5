"""The errors that Referee raises on purpose."""

from typing import TYPE_CHECKING

from referee.verdict.reasons import Reason

if TYPE_CHECKING:
    from referee.verdict.judgement import Verdict


class RefereeError(Exception):
    """The base of every error that Referee raises on purpose."""


class UsageError(RefereeError, ValueError):
    """A wrong call."""


class InputError(RefereeError):
    """A file that cannot be read. `line` is None where no single line is at fault."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{where}: {self.cause}"


class _NotVerified(RefereeError):
    def __init__(
        self, message: str, reason: Reason | None = None, verdict: "Verdict | None" = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.verdict = verdict


class Refuted(_NotVerified):
    """The answer is wrong; `verdict` holds the evidence."""


class Undecided(_NotVerified):
    """There is no proof either way; `reason` says why."""
