"""Measures whole processes, so that start-up counts as it does for a user."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float
    status: int
    stdout: str


def measure(command) -> Usage:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(word) for word in command], stdin=subprocess.DEVNULL, stdout=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Usage(cpu, wall, usage.ru_maxrss / 1024, process.returncode, output.read())


def medians(commands, repeats) -> list[Usage]:
    """Each command's middle run by CPU time. Every run must succeed.

    The commands take turns, so that a change in the machine's load meets them alike.
    """
    rounds = [[measure(command) for command in commands] for _ in range(repeats)]
    for usages in rounds:
        for command, usage in zip(commands, usages, strict=True):
            if usage.status:
                sys.exit(f"{command[0]} failed:\n{usage.stdout}")
    return [sorted(usages)[repeats // 2] for usages in zip(*rounds, strict=True)]


def referee(*arguments) -> list:
    """The command that is installed beside this Python."""
    return [Path(sys.executable).with_name("referee"), *arguments]


def corpus_argument(description=None) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder that holds smt/ and lp/")
    return parser.parse_args().corpus
