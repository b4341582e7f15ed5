"""Replay a certificate, with no solver. Given PROBLEM, confirm that it is about that problem."""

import argparse

from referee.cli import arguments
from referee.cli.output import print_verdict
from referee.judge.verify import verify
from referee.limits import collect_rarely


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", nargs="?", help="an MPS, LP or SMT-LIB file")
    parser.add_argument(
        "certificate",
        metavar="CERTIFICATE",
        help="a file saved by --certificate, or any certificate in VIPR format",
    )
    parser.add_argument(
        "--time-limit", type=arguments.seconds, metavar="S", help="stop after S seconds"
    )
    arguments.add_json(parser)
    arguments.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    collect_rarely()
    limits = arguments.limits_of(args)
    verdict = verify(args.problem, args.certificate, time_limit=args.time_limit, limits=limits)
    return print_verdict(verdict, args.json)
