"""What the commands share on the way out: exit statuses, verdicts and progress."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Final, assert_never

from referee.verdict import Outcome, Verdict

# Names come from users' files, and must not steer the terminal.
_CONTROLS: Final = {
    code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code not in (9, 10)
}


class Exit(IntEnum):
    VERIFIED = 0
    REFUTED = 1
    USAGE = 2
    UNDECIDED = 3
    INTERNAL_ERROR = 70
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def exit_status(outcome: Outcome) -> Exit:
    match outcome:
        case Outcome.VERIFIED:
            return Exit.VERIFIED
        case Outcome.REFUTED:
            return Exit.REFUTED
        case Outcome.UNDECIDED:
            return Exit.UNDECIDED
        case unexpected:
            assert_never(unexpected)


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def print_json(data: object) -> None:
    import json

    print(json.dumps(data, indent=2))


def print_verdict(verdict: Verdict, as_json: bool) -> Exit:
    if as_json:
        print_json(verdict.to_json())
    else:
        print(printable(str(verdict)))
    return exit_status(verdict.outcome)


def write_text(path: str, text: str) -> None:
    with open(path, "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(text)


@contextmanager
def progress_line() -> Iterator[Callable[[str], None] | None]:
    """A status line on a terminal, erased at the end; None where there is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return

    def show(text: str) -> None:
        print(f"\r\x1b[K{printable(text)}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")
