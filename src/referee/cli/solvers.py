"""List the solvers that are installed, and say how to get the rest."""

import argparse

from referee.cli import arguments
from referee.cli.output import Exit, print_json, printable
from referee.solvers.adapters.base import Adapter
from referee.solvers.adapters.known import ADAPTERS
from referee.solvers.installation import NotInstalled
from referee.solvers.solver import Solver
from referee.verdict import JSON_FORMAT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--solver-python", metavar="PYTHON", help="look in its environment")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    entries = [_describe(adapter, args.solver_python) for adapter in ADAPTERS.values()]
    if args.json:
        print_json({"format": JSON_FORMAT, "solvers": entries})
        return Exit.VERIFIED
    for entry in entries:
        state = entry["version"] or f"not installed: {entry['install']}"
        print(printable(f"{entry['name']:<9} {entry['solves']:<12} {state}"))
    return Exit.VERIFIED


def _describe(adapter: Adapter, python: str | None) -> dict[str, str | None]:
    try:
        solver = Solver.locate(adapter.name, python=python)
    except NotInstalled:
        solver = None
    return {
        "name": adapter.name,
        "solves": ", ".join(adapter.families),
        "version": solver and solver.version,
        "path": solver and solver.installation.path,
        "install": adapter.install,
    }
