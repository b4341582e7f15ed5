"""A running program, with limits on the time, memory and output of its whole tree."""

import codecs
import os
import select
import signal
from contextlib import suppress
from enum import Enum, auto
from math import inf
from pathlib import Path
from time import monotonic
from typing import Final, NamedTuple, Self

from referee.solvers.launchers import Launcher, Program

MEGABYTE: Final = 1 << 20
KEPT_OF_A_LOG: Final = MEGABYTE
_FIRST_LOOK: Final = 0.05
_SLOWEST_LOOK: Final = 0.25
_CHUNK: Final = 1 << 16


class Budget(NamedTuple):
    """Seconds on the clock; megabytes of resident memory; megabytes of output."""

    timeout: float = 60.0
    memory_mb: int = 4096
    output_mb: int = 256


class Stop(Enum):
    """The limit that ended a program."""

    TIME = auto()
    MEMORY = auto()
    OUTPUT = auto()


class Execution(NamedTuple):
    status: int
    stop: Stop | None
    stdout: str
    stderr: str
    cpu: float
    wall: float
    peak_mb: float
    abandoned: bool = False
    """Whether we ended it, within its limits, having no more use for it."""

    @property
    def last_words(self) -> str:
        """The end of its log, then that of its errors."""
        return "\n".join([self.stdout[-1000:].strip(), self.stderr[-1000:].strip()]).strip()

    @property
    def ending(self) -> str:
        if self.status >= 0:
            return f"exited with status {self.status}"
        return f"was ended by signal {-self.status} ({signal.strsignal(-self.status)})"


class Process:
    """Use it in `with`: nothing that the program started is left afterwards."""

    def __init__(self, program: Program, budget: Budget, answer_file: Path | None = None) -> None:
        self._budget = budget
        self._answer_file = answer_file
        self._launcher = Launcher.take(program.wheel)
        (stdin, self._stdin), (self._stdout, stdout), (stderr_end, stderr) = (
            os.pipe() for _ in range(3)
        )
        self._open = {self._stdin, self._stdout, stderr_end}
        try:
            self.pid = self._launcher.start(program, [stdin, stdout, stderr])
        except BaseException:
            self._close(*self._open)
            raise
        finally:
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)
        os.set_blocking(self._stdin, False)
        self._output = {self._stdout: bytearray(), stderr_end: bytearray()}
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._delivered = 0
        self._unsent = bytearray()
        self._input_ends = False
        self._started = monotonic()
        self._next_look = self._started + _FIRST_LOOK
        self._peak = 0
        self._idle_looks = 0
        self._exited = False
        self._killed = False
        self.stop: Stop | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._killed:
            self.kill()

    @property
    def starved(self) -> bool:
        """Whether the program has read all that was sent, and does nothing but wait for more."""
        return self._idle_looks >= 3

    @property
    def elapsed(self) -> float:
        return monotonic() - self._started

    def send(self, text: str) -> None:
        if self._stdin in self._open:
            self._unsent += text.encode(errors="surrogateescape")
            self._idle_looks = 0
            self._write()

    def close_input(self) -> None:
        self._input_ends = True
        self._idle_looks = 0
        self._write()

    def interrupt(self) -> None:
        """Do as Ctrl-C does on a terminal."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGINT)

    def read(self, seconds: float | None = None) -> str:
        """More of standard output. Nothing if it has ended, starved, or taken `seconds`."""
        output = self._output[self._stdout]
        until = inf if seconds is None else monotonic() + seconds
        text = ""
        while not text:
            while len(output) == self._delivered:
                late = monotonic() >= until
                if late or self._stdout not in self._open or self.stop or self.starved:
                    return ""
                self._pump()
            chunk = output[self._delivered : self._delivered + _CHUNK]
            text = self._decoder.decode(chunk)
            self._delivered += len(chunk)
        return text

    def prolong(self, seconds: float) -> None:
        """Go on past the time limit, to learn why it was reached."""
        self._budget = self._budget._replace(timeout=self._budget.timeout + seconds)
        self.stop = None

    def finish(self, grace: float | None = None) -> Execution:
        """Close the input, and wait for the end, a limit, or `grace` seconds."""
        self.close_input()
        until = inf if grace is None else monotonic() + grace
        while self.stop is None and (not self._exited or self._open & self._output.keys()):
            if monotonic() >= until:
                break
            self._pump()
        return self.kill()

    def kill(self) -> Execution:
        """Call it once. Of a program that reached a limit, only the start of the output is kept."""
        wall, self._killed = self.elapsed, True
        try:
            usage = self._launcher.finish()
        finally:
            self._close(*self._open)
        self._peak = max(self._peak, usage.peak_bytes)
        self._enforce_sizes()
        abandoned = not self._exited and self.stop is None
        kept = KEPT_OF_A_LOG if self.stop or abandoned else None
        out, err = (data[:kept].decode(errors="surrogateescape") for data in self._output.values())
        return Execution(
            usage.status, self.stop, out, err, usage.cpu, wall, self._peak / MEGABYTE, abandoned
        )

    def _pump(self) -> None:
        """Wait for one thing to happen, and then enforce the limits."""
        poll = select.poll()
        for descriptor in self._open:
            if descriptor != self._stdin:
                poll.register(descriptor, select.POLLIN)
            elif self._unsent:
                poll.register(descriptor, select.POLLOUT)
        if not self._exited:
            poll.register(self._launcher.channel, select.POLLIN)
        end = self._started + self._budget.timeout
        for descriptor, _ in poll.poll(1000 * max(0.0, min(self._next_look, end) - monotonic())):
            self._idle_looks = 0
            if descriptor == self._stdin:
                self._write()
            elif descriptor not in self._output:
                self._exited = True
            elif data := os.read(descriptor, _CHUNK):
                self._output[descriptor] += data
                if sum(map(len, self._output.values())) > self._budget.output_mb * MEGABYTE:
                    self.stop = Stop.OUTPUT
            else:
                self._close(descriptor)
        now = monotonic()
        if now >= end:
            self.stop = self.stop or Stop.TIME
        elif now >= self._next_look:
            self._next_look = now + min(_SLOWEST_LOOK, _FIRST_LOOK + (now - self._started) / 20)
            self._look()

    def _write(self) -> None:
        if self._unsent and self._stdin in self._open:
            try:
                del self._unsent[: os.write(self._stdin, self._unsent[:_CHUNK])]
            except BlockingIOError:
                return
            except BrokenPipeError:
                self._close(self._stdin)
        if self._input_ends and not self._unsent:
            self._close(self._stdin)

    def _look(self) -> None:
        # Imported here, since most solvers end before the first look.
        from referee.solvers.census import take_census

        census = take_census(self._launcher.pid)
        waits = census.all_waiting and self._stdin in self._open and not self._unsent
        self._idle_looks = self._idle_looks + 1 if waits else 0
        self._peak = max(self._peak, census.resident)
        self._enforce_sizes()

    def _enforce_sizes(self) -> None:
        if self._peak > self._budget.memory_mb * MEGABYTE:
            self.stop = self.stop or Stop.MEMORY
        answer = self._answer_file
        if answer and answer.exists() and answer.stat().st_size > self._budget.output_mb * MEGABYTE:
            self.stop = self.stop or Stop.OUTPUT

    def _close(self, *descriptors: int) -> None:
        for descriptor in self._open.intersection(descriptors):
            self._open.remove(descriptor)
            os.close(descriptor)


def execute(
    program: Program, budget: Budget, stdin: str = "", answer_file: Path | None = None
) -> Execution:
    with Process(program, budget, answer_file) as process:
        process.send(stdin)
        return process.finish()
