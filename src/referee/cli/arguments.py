"""Flags that several commands share."""

import argparse
import os
from math import isfinite

from referee.limits import DEFAULT_LIMITS, Limits
from referee.verdict import UsageError

_LIMIT_HELP = {
    "max_size": "bytes in one file, unpacked",
    "max_exponent": "magnitude of a decimal exponent",
    "max_bit_width": "bits in a bit-vector or floating-point sort",
    "max_digits": "digits in an SMT number",
    "max_steps": "recursive calls and quantifier instances in one query",
}


def seconds(text: str) -> float:
    value = float(text)
    if not isfinite(value) or value < 0:
        raise argparse.ArgumentTypeError(f"{text} is not a number of seconds")
    return value


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a positive whole number")
    return int(text)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_time_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--time-limit",
        type=seconds,
        metavar="S",
        help="stop after S seconds (default: 10 for the search, no limit for the rest)",
    )


def add_cores(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=positive_integer,
        default=1,
        metavar="N",
        help="cores for the search through a MILP (default: 1)",
    )


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--claim",
        choices=("optimal", "infeasible", "unbounded", "infeasible-or-unbounded", "sat", "unsat"),
        metavar="STATUS",
        help="the status to judge where the answer prints none, such as optimal",
    )
    parser.add_argument(
        "--column", metavar="NAME", help="the heading or number of a table's column with the plan"
    )


def add_judging(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-prove",
        dest="prove",
        action="store_false",
        help="leave out the claims that need a search, such as optimal and unsat",
    )
    add_allowances(parser)


def add_allowances(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tolerance", metavar="T", help="for feasibility (default: 1e-5, scaled; 0 is exact)"
    )
    parser.add_argument(
        "--gap",
        metavar="G",
        help="for optimality, relative (default: 1e-5 for an LP, 1e-4 for a MILP)",
    )


def add_limits(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits on input")
    for name, default in DEFAULT_LIMITS._asdict().items():
        group.add_argument(
            "--" + name.replace("_", "-"),
            type=positive_integer,
            default=default,
            metavar="N",
            help=f"{_LIMIT_HELP[name]} (default: {default:,})",
        )


def limits_of(args: argparse.Namespace) -> Limits:
    return Limits(**{name: getattr(args, name) for name in Limits._fields})


def require_distinct(inputs: list[str | None], outputs: list[str | None]) -> None:
    taken = list(filter(None, inputs))
    for path in filter(None, outputs):
        if os.path.realpath(path) in map(os.path.realpath, taken):
            raise UsageError(f"{path} is named twice and would be overwritten; choose another name")
        taken.append(path)


def clear_outputs(inputs: list[str | None], outputs: list[str | None]) -> None:
    """Remove what an earlier call wrote, so that it cannot pass for this call's result."""
    require_distinct(inputs, outputs)
    for path in filter(None, outputs):
        if os.path.isfile(path) and os.path.islink(path):
            os.truncate(path, 0)
        elif os.path.isfile(path):
            os.remove(path)
