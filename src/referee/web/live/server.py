"""The server: one page and three tasks, for a browser on this machine only."""

import re
import socket
import tomllib
from collections.abc import Callable
from typing import Final

import uvicorn
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse
from starlette.types import Receive, Scope, Send

from referee.verdict import UsageError
from referee.web.live import choices
from referee.web.live.child import relay
from referee.web.pages import page, static_text

_MOST_TASKS: Final = 4
# Any port, since a tunnel may change it. Another name is a site that resolves itself to us.
_LOOPBACK: Final = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_PAGE_HEADERS: Final = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
}


def serve(listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM."""
    site = _Site(lambda: server.should_exit)
    server: uvicorn.Server = uvicorn.Server(
        uvicorn.Config(
            site, log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=5
        )
    )
    server.run([listener])


class _Site:
    def __init__(self, stopping: Callable[[], bool]) -> None:
        self._stopping = stopping
        self._running = 0
        self._page = page(
            "live.html",
            styles=["listing.css", "verdict.css", "live.css"],
            scripts=[
                "element.js",
                "tabs.js",
                "task.js",
                "drafts.js",
                "editors.js",
                "crosscheck.js",
            ],
            choices=choices,
            examples=tomllib.loads(static_text("examples.toml")),
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            _require_local(request)
            task = scope["path"].removeprefix("/")
            if task and task not in choices.FIELDS:
                raise HTTPException(404)
            if request.method not in (["POST"] if task else ["GET", "HEAD"]):
                raise HTTPException(405)
            if task:
                await self._perform(task, request, send)
            else:
                await HTMLResponse(self._page, headers=_PAGE_HEADERS)(scope, receive, send)
        except HTTPException as refusal:
            await JSONResponse({"error": refusal.detail}, refusal.status_code)(scope, receive, send)
        except ClientDisconnect:
            return

    async def _perform(self, task: str, request: Request, send: Send) -> None:
        try:
            fields = choices.read_request(task, await _body(request))
        except UsageError as error:
            raise HTTPException(400, str(error)) from error
        if self._running >= _MOST_TASKS:
            raise HTTPException(429, f"{_MOST_TASKS} tasks are running. Cancel one, or wait.")
        self._running += 1
        try:
            await relay(task, fields, request, send, self._stopping)
        finally:
            self._running -= 1


def _require_local(request: Request) -> None:
    host = request.headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        raise HTTPException(403, "This page answers only as 127.0.0.1 or localhost.")
    if request.headers.get("origin") not in (None, f"http://{host}"):
        raise HTTPException(403, "This page answers no other site.")


async def _body(request: Request) -> bytes:
    # Another site can send no such request without asking first, and is then refused.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "The request must be application/json.")
    most, body = choices.MOST_MEGABYTES * 10**6, bytearray()
    too_large = HTTPException(
        413, f"The page takes at most {choices.MOST_MEGABYTES} MB. Use the command line for more."
    )
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)
