"""A small process that starts solvers one at a time, and ends all that each one leaves.

It does four things that Referee's own process cannot. It outlives a `kill -9` of Referee, to end
the solver. It adopts orphans, so a child that left its session is still found. It is small, and
Linux counts the parent's size into a child's peak memory. And it imports a solver's wheel once,
so that each start is only a fork.

Usage: launcher.py SOCKET [DRIVER]. A request is a line of JSON with three descriptors. The replies
are a line with the process id, and a line with the status and usage once the whole tree has ended.
A lone newline ends the tree early.
"""

from __future__ import annotations

import ctypes
import json
import os
import resource
import select
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 126
_ALTERED_SIGNALS = (signal.SIGCHLD, signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ)


def serve(channel: socket.socket, driver: ModuleType | None) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    _set_soft_limit(resource.RLIMIT_CORE, 0)
    channel.set_inheritable(False)
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    while True:
        line, streams = _receive(channel)
        if not line:
            return
        if not streams:
            continue
        request = json.loads(line)
        pid = (driver is None and _spawn(request, streams)) or os.fork()
        if pid == 0:
            signal.set_wakeup_fd(-1)
            for descriptor in (channel.detach(), woken, wake):
                os.close(descriptor)
            _become_solver(request, streams, driver)
        for descriptor in streams:
            os.close(descriptor)
        tree = _Tree(pid)
        try:
            channel.sendall(b"%d\n" % pid)
            asked = channel.fileno()
            while tree.status is None and asked not in select.select([asked, woken], [], [])[0]:
                os.read(woken, 4096)
                tree.reap()
        finally:
            tree.end()
        channel.sendall(json.dumps([tree.status, tree.cpu, tree.peak]).encode() + b"\n")


def _receive(channel: socket.socket) -> tuple[bytes, list[int]]:
    line, streams = b"", []
    while not line.endswith(b"\n"):
        data, descriptors, _, _ = socket.recv_fds(channel, 1 << 16, 3)
        if not data:
            return b"", []
        line += data
        streams += descriptors
    return line, streams


def _spawn(request: list[Any], streams: list[int]) -> int:
    """It saves the fork, which costs more than a quick solver does. Where it cannot, it gives 0."""
    argv, directory, environment, deep_stack = request
    actions: list[Any] = [(os.POSIX_SPAWN_DUP2, fd, target) for target, fd in enumerate(streams)]
    actions += [(os.POSIX_SPAWN_CLOSE, fd) for fd in streams]
    if deep_stack:
        return 0
    try:
        os.chdir(directory)
        return os.posix_spawn(
            argv[0],
            argv,
            environment,
            file_actions=actions,
            setsid=True,
            setsigdef=_ALTERED_SIGNALS,
        )
    except (OSError, NotImplementedError):
        return 0


def _become_solver(request: list[Any], streams: list[int], driver: ModuleType | None) -> None:
    status = _CANNOT_START
    try:
        argv, directory, environment, deep_stack = request
        os.setsid()
        for target, descriptor in enumerate(streams):
            os.dup2(descriptor, target)
            os.close(descriptor)
        for number in _ALTERED_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        if deep_stack:
            _set_soft_limit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK)[1])
        os.chdir(directory)
        if driver is None:
            os.execve(argv[0], argv, environment)
        status = 1
        status = driver.main(argv)
    except BaseException as error:  # noqa: BLE001 - the solver's failure, told as a process tells it
        cause = "cannot be started" if status == _CANNOT_START else type(error).__name__
        print(f"{cause}: {error}", file=sys.stderr)
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            ctypes.CDLL(None).fflush(None)
        os._exit(status)


def _set_soft_limit(kind: int, value: int) -> None:
    resource.setrlimit(kind, (value, resource.getrlimit(kind)[1]))


class _Tree:
    def __init__(self, root: int) -> None:
        self.root = root
        self.status: int | None = None
        self.cpu = 0.0
        self.peak = 0

    def reap(self) -> bool:
        """Collect the children that have ended, and say whether any other is left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            self.cpu += usage.ru_utime + usage.ru_stime
            self.peak = max(self.peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
            if pid == self.root:
                self.status = os.waitstatus_to_exitcode(status)

    def end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.root, signal.SIGKILL)
        while self.reap():
            for pid in _children() if self.status is not None else [self.root]:
                os.kill(pid, signal.SIGKILL)
            select.select([], [], [], 0.001)


def _children() -> list[int]:
    found = []
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with suppress(FileNotFoundError, ProcessLookupError, PermissionError):
            with open(f"/proc/{name}/stat", "rb") as stat:
                parent = int(stat.read().rpartition(b")")[2].split()[1])
            if parent == os.getpid():
                found.append(int(name))
    return found


def _load(driver: str) -> ModuleType:
    """Import a driver under a package name of its own, which does not import Referee."""
    package = ModuleType("referee_child")
    package.__path__ = [os.path.dirname(os.path.abspath(__file__))]
    sys.modules[package.__name__] = package
    return import_module(f"{package.__name__}.{driver}")


if __name__ == "__main__":
    with suppress(ConnectionError):
        serve(socket.socket(fileno=int(sys.argv[1])), _load(sys.argv[2]) if sys.argv[2:] else None)
