"""Solve an LP, MILP or SMT problem exactly, and check the proof before printing the result."""

import argparse
import sys

from referee.cli import arguments
from referee.cli.output import Exit, print_json, printable, progress_line, write_text
from referee.judge.options import DEFAULT_SEARCH_SECONDS, Options
from referee.judge.solution import Solution, Unfinished
from referee.judge.solve import solve_source
from referee.limits import Deadline, collect_rarely
from referee.source import Source
from referee.verdict import Undecided, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "problem",
        metavar="PROBLEM",
        help="an MPS, LP or SMT-LIB file, or - to answer SMT-LIB commands as they arrive",
    )
    arguments.add_time_limit(parser)
    arguments.add_cores(parser)
    parser.add_argument("--certificate", metavar="OUT", help="save the proof to this file")
    arguments.add_json(parser)
    arguments.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    arguments.clear_outputs([args.problem], [args.certificate])
    if args.problem == "-":
        return _answer_commands(args)
    collect_rarely()
    limits, deadline = arguments.limits_of(args), Deadline(args.time_limit)
    try:
        with progress_line() as progress:
            options = Options(limits=limits, deadline=deadline, progress=progress, jobs=args.jobs)
            solution = solve_source(Source.of(args.problem, limits, deadline), options)
    except Unfinished as error:
        solution = error.so_far
    except Undecided as error:
        text = f"UNDECIDED  {error.reason}: {error}"
        facts = {"reason": error.reason, "message": str(error)}
        solution = Solution("undecided", text, facts=facts)
    try:
        if args.json:
            print_json(solution.to_json())
        else:
            print(printable(str(solution)))
    finally:
        # A reader that hangs up early, as `head` does, must not cost the proof.
        if args.certificate is not None and solution.certificate is not None:
            write_text(args.certificate, solution.certificate.text)
        elif args.certificate is not None:
            print(f"referee: {args.certificate} was not written: no certificate", file=sys.stderr)
    return Exit.UNDECIDED if solution.status == "undecided" else Exit.VERIFIED


def _answer_commands(args: argparse.Namespace) -> int:
    from referee.judge.smt.live import answer_commands

    if args.json or args.certificate is not None:
        raise UsageError("--json and --certificate need a problem file, not -")
    seconds = DEFAULT_SEARCH_SECONDS if args.time_limit is None else args.time_limit
    options = Options(limits=arguments.limits_of(args), search_seconds=seconds)
    return answer_commands(sys.stdin, sys.stdout, options)
