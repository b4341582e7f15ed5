"""Explain an infeasible, unbounded or optimal linear problem, or a plan that breaks it."""

import argparse

from referee.cli import arguments
from referee.cli.output import Exit, print_json, printable, progress_line
from referee.judge.explain import explain_input
from referee.judge.options import Options
from referee.limits import Deadline, collect_rarely


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="an MPS or LP file")
    parser.add_argument("answer", metavar="ANSWER", nargs="?", help="a solver's output, or a plan")
    parser.add_argument(
        "--move",
        action="append",
        default=[],
        metavar="NAME",
        help="a row or column whose limits a mend may change; repeat it, or use * for any text",
    )
    arguments.add_reading(parser)
    arguments.add_allowances(parser)
    arguments.add_time_limit(parser)
    arguments.add_json(parser)
    arguments.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    collect_rarely()
    with progress_line() as progress:
        options = Options(
            claim=args.claim,
            column=args.column,
            tolerance=args.tolerance,
            gap=args.gap,
            limits=arguments.limits_of(args),
            deadline=Deadline(args.time_limit),
            progress=progress,
        )
        explanation = explain_input(args.problem, args.answer, options, args.move)
    if args.json:
        print_json(explanation.to_json())
    else:
        print(printable(str(explanation)))
    return Exit.VERIFIED if explanation.complete else Exit.UNDECIDED
