"""Finds a solver on this machine, and says which build it is."""

import hashlib
import json
import os
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from referee.solvers.adapters.base import Adapter
from referee.solvers.adapters.known import ADAPTERS, ANY_EXECUTABLE
from referee.solvers.launchers import Program, Wheel
from referee.solvers.process import Budget, execute
from referee.verdict import UsageError

# Run by the solver's Python. It finds the wheel without importing it.
_FIND_MODULE: Final = """
import importlib.util, json, sys
spec = importlib.util.find_spec(sys.argv[1])
print(json.dumps(spec and spec.origin))
"""


class NotInstalled(UsageError):
    pass


class Installation(NamedTuple):
    adapter: Adapter
    path: str
    """The executable, or the wheel's module."""
    wheel: Wheel | None

    def program(self, arguments: list[str] | tuple[str, ...]) -> Program:
        return Program((*arguments,) if self.wheel else (self.path, *arguments), self.wheel)

    def fingerprint(self) -> str:
        """The SHA-256 of the executable, or of the wheel's code. It follows a rebuild."""
        files = _code_files(self.path) if self.wheel else (self.path,)
        if self.adapter.name == "builtin":
            return _digest(files, ())
        return _digest(files, tuple((s.st_mtime_ns, s.st_size) for s in map(os.stat, files)))


@cache
def find(name: str, python: str | None, has_placeholders: bool) -> Installation:
    """The solver that `--solver` names. A path to a known solver's program gets its adapter."""
    if python is not None and not shutil.which(python):
        raise UsageError(f"--solver-python: {python} is not an executable")
    adapter = ADAPTERS.get(name.lower())
    if adapter is not None and not has_placeholders:
        return _find_known(adapter, python)
    path = find_executable((adapter and adapter.executable) or name, python)
    if path is None:
        raise UsageError(
            f"{name} is not an executable, nor one of {', '.join(ADAPTERS)}"
            + ("; give each option as its own --solver-arg=..." if " " in name else "")
        )
    by_program = {known.executable: known for known in ADAPTERS.values() if not has_placeholders}
    return Installation(by_program.get(os.path.basename(path), ANY_EXECUTABLE), path, None)


def find_executable(name: str, python: str | None = None) -> str | None:
    """Look beside the Python first, where pip puts programs. Another Python's are only there."""
    folders = [os.path.dirname(python or sys.executable), *([] if python else os.get_exec_path())]
    path = shutil.which(name, path=os.pathsep.join(folders))
    return path and os.path.abspath(path)


def _find_known(adapter: Adapter, python: str | None) -> Installation:
    if adapter.module is not None and (origin := _find_module(adapter.module, python)):
        return Installation(
            adapter, origin, Wheel(f"drive_{adapter.name}", python or sys.executable)
        )
    if adapter.executable is not None and (path := find_executable(adapter.executable, python)):
        return Installation(adapter, path, None)
    where = f" for {python}" if python else ""
    raise NotInstalled(f"{adapter.name} is not installed{where}; to get it: {adapter.install}")


def _find_module(module: str, python: str | None) -> str | None:
    if python is None:
        from importlib.util import find_spec

        spec = find_spec(module)
        return None if spec is None else spec.origin
    execution = execute(Program((python, "-c", _FIND_MODULE, module)), Budget())
    if execution.status != 0:
        raise UsageError(f"{python} {execution.ending}: {execution.stderr.strip()}")
    origin: str | None = json.loads(execution.stdout.splitlines()[-1])
    return origin


@cache
def _code_files(origin: str) -> tuple[str, ...]:
    module = Path(origin)
    if module.name != "__init__.py":
        return (origin,)
    package = module.parent
    patterns = (f"{package.name}/**/*.py", f"{package.name}/**/*.so*", f"{package.name}.libs/*")
    found = (path for pattern in patterns for path in package.parent.glob(pattern))
    return tuple(sorted(map(str, found)))


@cache
def _digest(files: tuple[str, ...], _stamps: object) -> str:
    digests = [file_digest(path) for path in files]
    return digests[0] if len(files) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def file_digest(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
