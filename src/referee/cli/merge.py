"""Join the shards of a run into one run folder."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Final

from referee.cli import arguments
from referee.cli.run_output import print_run
from referee.runs.folder import RunFolder
from referee.runs.merge import merge
from referee.verdict import UsageError

# Where each kind of run has its `conclude`.
_MODULES: Final = {
    "run": "runs.corpus",
    "session": "sessions.conclusion",
    "fuzz": "fuzz.conclusion",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shards", nargs="+", metavar="DIR", help="the folder of each shard")
    parser.add_argument("--out", required=True, metavar="DIR", help="a new folder for the whole")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    shards = [RunFolder(path) for path in args.shards]
    if shards[0].kind not in _MODULES:
        raise UsageError(f"{shards[0].path} is of an unknown kind: {shards[0].kind}")
    merge(shards, Path(args.out), import_module(f"referee.{_MODULES[shards[0].kind]}").conclude)
    return print_run(RunFolder(args.out), args.json)
