"""Runs a task in a limited child process, and passes its events on as they come."""

import json
import sys
from collections.abc import Callable, Mapping
from typing import Final, assert_never

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import Send

from referee.solvers.launchers import Program
from referee.solvers.process import Budget, Execution, Process, Stop

BUDGET: Final = Budget(timeout=180, memory_mb=2048, output_mb=64)
_PATIENCE: Final = 0.1


async def relay(
    task: str, fields: Mapping[str, str], request: Request, send: Send, stopping: Callable[[], bool]
) -> None:
    """The last event says how it ended. A client cancels it by hanging up."""

    async def emit(text: str, more: bool = True) -> None:
        await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

    # With -P, a file in the working folder cannot stand in for a module.
    program = Program((sys.executable, "-P", "-m", "referee.web.live.tasks", task))
    with await run_in_threadpool(Process, program, BUDGET) as process:
        process.send(json.dumps(fields))
        process.close_input()
        headers = [(b"content-type", b"application/x-ndjson")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        unfinished = ""
        while (text := await run_in_threadpool(_more, process)) is not None:
            if await request.is_disconnected():
                return
            if stopping():
                ending: Mapping[str, object] = {"error": "The server was stopped."}
                break
            lines, newline, unfinished = (unfinished + text).rpartition("\n")
            await emit(lines + newline)
        else:
            ending = _ending(await run_in_threadpool(process.finish))
    await emit(json.dumps(ending) + "\n", more=False)


def _more(process: Process) -> str | None:
    """What it prints within a moment; None at its end, the only time when reading does not wait."""
    patient_until = process.elapsed + _PATIENCE
    text = process.read(_PATIENCE)
    return text if text or process.elapsed >= patient_until else None


def _ending(execution: Execution) -> dict[str, object]:
    match execution.stop:
        case None if execution.status == 0:
            return {"done": True}
        case None:
            print(execution.stderr, file=sys.stderr)
            return {"error": f"Internal error: the work {execution.ending}. See the server's log."}
        case Stop.TIME:
            limit = f"{BUDGET.timeout:g} seconds"
        case Stop.MEMORY:
            limit = f"{BUDGET.memory_mb:,} MB of memory"
        case Stop.OUTPUT:
            limit = f"{BUDGET.output_mb:,} MB of output"
        case unexpected:
            assert_never(unexpected)
    return {"error": f"The work passed the page's limit of {limit}. Use the command line for it."}
