"""Picks the subcommand, and turns errors into exit statuses.

Each subcommand is a module of this package with `add_arguments(parser)` and `run(args)`.
Only the chosen one is imported.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Final

from referee.cli.output import Exit, printable
from referee.verdict import InputError, Undecided, UsageError

COMMANDS: Final = {
    "check": "judge a solver's answer to a problem",
    "solve": "solve a problem exactly, with a checked proof",
    "explain": "say why a model is infeasible or a plan fails, and what to change",
    "verify": "replay a certificate, with no solver",
    "run": "validate a solver over a corpus",
    "session": "validate live incremental SMT sessions",
    "fuzz": "cross-check a solver on generated problems",
    "shrink": "make a failing problem small",
    "selftest": "plant faults, and show that each is caught",
    "solvers": "list the solvers that are installed",
    "merge": "join the shards of a run",
    "ledger": "list the runs in a folder",
    "report": "write runs as an HTML or JUnit report",
    "serve": "open the local page",
}
_HELP_WIDTH: Final = 88


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.BROKEN_PIPE
    except (InputError, UsageError, OSError) as error:
        return _fail(str(error), Exit.USAGE)
    except Undecided as error:
        return _fail(f"undecided ({error.reason}): {error}", Exit.UNDECIDED)
    except MemoryError:
        return _fail("undecided (memory-limit): the memory ran out", Exit.UNDECIDED)
    except KeyboardInterrupt:
        return _fail("interrupted", Exit.INTERRUPTED)
    except Exception:  # noqa: BLE001 - our own failure must not look like a verdict
        import traceback

        traceback.print_exc()
        return _fail("internal error; please report it with the text above", Exit.INTERNAL_ERROR)
    return status


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        return _overview(arguments)
    name = arguments[0]
    command = import_module(f"referee.cli.{name}")
    parser = argparse.ArgumentParser(
        prog=f"referee {name}",
        description=command.__doc__,
        allow_abbrev=False,
        # Without a width, argparse imports shutil and its compressors to ask the terminal.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=_HELP_WIDTH),
    )
    command.add_arguments(parser)
    return int(command.run(parser.parse_intermixed_args(arguments[1:])))


def _overview(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="referee",
        description="Check the answers of LP, MILP and SMT solvers in exact arithmetic.",
        epilog="Exit status: 0 verified, 1 refuted, 2 a wrong call or bad input, 3 undecided.",
    )
    parser.add_argument("--version", action="version", version=_version())
    commands = parser.add_subparsers(metavar="COMMAND", title="commands")
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    parser.parse_args(arguments)
    parser.print_help(sys.stderr)
    return Exit.USAGE


def _version() -> str:
    from importlib.util import find_spec

    from referee import __version__

    spec = find_spec("referee.smt.syntax.terms")
    plain = spec is None or str(spec.origin).endswith(".py")
    return f"referee {__version__} ({'plain Python' if plain else 'compiled with mypyc'})"


def _fail(message: str, status: Exit) -> int:
    print(f"referee: {printable(message)}", file=sys.stderr)
    return status
