"""Runs z3 and cvc5, where they are installed, for a model, a core or quantifier instances."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, Any, Final, NamedTuple

from referee.limits import Deadline
from referee.provers.smt.skolemized import Skolemized
from referee.smt.syntax.lexer import brief
from referee.smt.syntax.printer import script_text
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.terms import Opaque, subterms
from referee.verdict import Undecided

SOLVERS: Final = ("z3", "cvc5")
_ROOT: Final = str(Path(__file__).parents[3])
_CHILD: Final = (
    f"import sys; sys.path.append({_ROOT!r});"
    "from referee.provers.smt.reference_child import main; main(*sys.argv[1:])"
)
_LONGEST_ALARM: Final = 1_000_000
_TERMS_PRINTED_A_SECOND: Final = 50_000


class Opinion(NamedTuple):
    solver: str
    status: str
    """Its answer, or else "failed"."""
    text: str
    """The model, or what went wrong."""
    instances: list[str] | None = None
    core: list[int] | None = None
    """The positions of assertions that suffice, with the instances."""


class _Job:
    def __init__(
        self, process: "subprocess.Popen[bytes]", output: IO[str], errors: IO[str]
    ) -> None:
        self.process = process
        self.output = output
        self.errors = errors
        self.position = 0
        """How many bytes of the output have been read."""


class References:
    """Whatever it starts is killed when `cleanup` closes."""

    def __init__(self, query: Query, deadline: Deadline, cleanup: ExitStack) -> None:
        self._query = query
        self._deadline = deadline
        self._cleanup = cleanup
        self._started = monotonic()
        opaque: dict[object, str] = {}
        terms = subterms([assertion.term for assertion in query.assertions])
        for term in terms:
            if isinstance(term.op, Opaque):
                opaque[term] = f"{term.op.name} is not supported"
            elif opaque and (inner := [opaque[arg] for arg in term.args if arg in opaque]):
                opaque[term] = inner[0]
        self.left_out = next(iter(opaque.values()), "")
        """Why the solvers do not get every assertion, if they do not."""
        self._positions = [k for k, a in enumerate(query.assertions, 1) if a.term not in opaque]
        self._skolemized = Skolemized(query, self._positions)
        self.waiting = [name for name in SOLVERS if find_spec(name) or shutil.which(name)]
        self.installed = bool(self.waiting)
        if len(terms) > _TERMS_PRINTED_A_SECOND * (deadline.remaining() + 1):
            # Printing does not look at the clock.
            self.waiting = []
        self.needs_instances = self._skolemized.has_universals
        self.running: dict[str, _Job] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self.waiting or self.running)

    @property
    def seconds(self) -> float:
        """Since the last solver was started."""
        return monotonic() - self._started

    def trivial_instances(self) -> list[str]:
        return self._skolemized.trivial_instances()

    @cached_property
    def _request(self) -> dict[str, Any]:
        query = self._query
        roots = [query.assertions[position - 1].term for position in self._positions]
        problem = script_text(query.scope, query.scope.declarations, roots, query.logic)
        return {"problem": problem, **self._skolemized.request()}

    def start_next(self) -> None:
        solver = self.waiting.pop(0)
        seconds = int(min(self._deadline.remaining(), _LONGEST_ALARM)) + 2
        command = [sys.executable, "-P", "-c", _CHILD, solver, str(seconds), str(os.getpid())]
        request, output, errors = (self._scratch_file() for _ in range(3))
        executable = None if find_spec(solver) else shutil.which(solver)
        try:
            text = (
                f"{self._request['problem']}(get-model)\n"
                if executable
                else json.dumps(self._request)
            )
        except Undecided as unprintable:
            self.left_out, self.waiting = str(unprintable), []
            return
        request.write(text)
        request.seek(0)
        command += [executable] if executable else []
        process = subprocess.Popen(command, stdin=request, stdout=output, stderr=errors)
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        self.running[solver], self._started = _Job(process, output, errors), monotonic()

    def _scratch_file(self) -> IO[str]:
        file = TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        return self._cleanup.enter_context(file)

    def opinions(self) -> Iterator[Opinion]:
        """Those that are new. A solver may follow `unsat` with a second that has its hints."""
        for solver, job in list(self.running.items()):
            ended, file = job.process.poll() is not None, job.output.fileno()
            # The child shares the file's offset, so this must read without moving it.
            fresh = os.pread(file, os.fstat(file).st_size - job.position, job.position)
            text = fresh[: fresh.rfind(b"\n") + 1].decode(errors="replace")
            if ended:
                del self.running[solver]
            replies = [
                json.loads(line) for line in text.splitlines() if line.startswith('{"status"')
            ]
            job.position += fresh.rfind(b"\n") + 1 if replies else 0
            yield from [self._opinion(solver, reply) for reply in replies]
            if ended and not job.position:
                yield _last_words(solver, job, text)

    def _opinion(self, solver: str, reply: dict[str, Any]) -> Opinion:
        steps = [self._skolemized.instance(*each) for each in reply.get("instances", ())]
        instances = [step for step in steps if step] if "instances" in reply else None
        return Opinion(
            solver, reply["status"], reply.get("model", ""), instances, reply.get("core")
        )


def _last_words(solver: str, job: _Job, text: str) -> Opinion:
    """The answer of an executable, or else why the solver failed."""
    status, _, model = text.partition("\n")
    if status in ("sat", "unsat", "unknown"):
        return Opinion(solver, status, model, [])
    job.errors.seek(0)
    lines = (job.errors.read().strip() or status).splitlines()
    cause = lines[-1] if lines else f"exit status {job.process.returncode}"
    return Opinion(solver, "failed", brief(cause, 120))
