"""Runs z3 and cvc5, where they are installed, for a model or for quantifier instances."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.util import find_spec
from tempfile import TemporaryFile
from typing import IO, Final, NamedTuple

from referee.limits import Deadline
from referee.provers.smt.skolemized import Skolemized
from referee.smt.syntax.lexer import Tokens, brief
from referee.smt.syntax.printer import query_text
from referee.smt.syntax.scopes import Query

SOLVERS: Final = ("z3", "cvc5")
_CHILD: Final = os.path.join(os.path.dirname(__file__), "reference_child.py")
_LONGEST_ALARM: Final = 1_000_000


class Opinion(NamedTuple):
    solver: str
    status: str
    """Its answer, or else "failed"."""
    text: str
    """The model, or what went wrong."""
    instances: list[str]


class _Job(NamedTuple):
    process: "subprocess.Popen[bytes]"
    output: IO[str]
    errors: IO[str]
    speaks_json: bool


class References:
    """Whatever it starts is killed when `cleanup` closes."""

    def __init__(self, query: Query, deadline: Deadline, cleanup: ExitStack) -> None:
        self._deadline = deadline
        self._cleanup = cleanup
        self._problem = query_text(query)
        self.skolemized = Skolemized(query)
        self._flat = self.skolemized.text() if self.skolemized.quantifiers else ""
        self.waiting = [name for name in SOLVERS if find_spec(name) or shutil.which(name)]
        self.running: dict[str, _Job] = {}

    def start_next(self) -> None:
        solver = self.waiting.pop(0)
        seconds = int(min(self._deadline.remaining(), _LONGEST_ALARM)) + 2
        command = [sys.executable, "-P", _CHILD, solver, str(seconds), str(os.getpid())]
        request, output, errors = (self._scratch_file() for _ in range(3))
        executable = None if find_spec(solver) else shutil.which(solver)
        if executable is None:
            json.dump({"problem": self._problem, "skolemized": self._flat}, request)
        else:
            command.append(executable)
            request.write(f"{self._problem}(get-model)\n")
        request.seek(0)
        process = subprocess.Popen(command, stdin=request, stdout=output, stderr=errors)
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        self.running[solver] = _Job(process, output, errors, executable is None)

    def _scratch_file(self) -> IO[str]:
        file = TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        return self._cleanup.enter_context(file)

    def finished(self) -> Iterator[Opinion]:
        for solver, job in list(self.running.items()):
            if job.process.poll() is not None:
                del self.running[solver]
                yield self._opinion(solver, job)

    def _opinion(self, solver: str, job: _Job) -> Opinion:
        job.output.seek(0)
        job.errors.seek(0)
        text = job.output.read()
        status, _, model = text.partition("\n")
        if not job.speaks_json and status in ("sat", "unsat", "unknown"):
            return Opinion(solver, status, model, [])
        if not job.speaks_json or job.process.returncode:
            lines = (job.errors.read().strip() or status).splitlines()
            cause = lines[-1] if lines else f"exit status {job.process.returncode}"
            return Opinion(solver, "failed", brief(cause, 120), [])
        reply = json.loads(text.splitlines()[-1])
        tuples = [*reply.get("instances", ()), *_cvc5_tuples(reply.get("listing", ""))]
        steps = [self.skolemized.instance(qid, terms) for qid, terms in tuples]
        return Opinion(solver, reply["status"], reply.get("model", ""), [s for s in steps if s])


def _cvc5_tuples(listing: str) -> Iterator[tuple[str, list[str]]]:
    """From lists like `(instantiations q1 ( a b ) ( a c ))`."""
    tokens = Tokens(listing)
    while tokens.peek():
        if tokens.take() != "instantiations":
            continue
        qid = " ".join(tokens.expression())
        while not tokens.closes():
            tokens.expect("(")
            terms = []
            while not tokens.closes():
                terms.append(" ".join(tokens.expression()))
            yield qid, terms
