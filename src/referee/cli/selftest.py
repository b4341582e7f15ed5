"""Plant each known fault in our own solver or oracle, and show what catches it and how soon."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

from referee.cli import arguments
from referee.cli.output import Exit, print_json, progress_line
from referee.fuzz.selftest import DEFAULT_COUNT, Catch, catches
from referee.judge.options import Family
from referee.sessions import faults as session
from referee.verdict import JSON_FORMAT
from referee.verdict.words import plural

_GROUPS: dict[str, Callable[[int, int], Iterator[Catch]]] = {
    **{family.value: partial(catches, family) for family in Family},
    session.GROUP: session.catches,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--only", action="append", choices=_GROUPS, help="plant just this family's faults")
    add("--seed", type=int, default=1, metavar="K", help="for the problems (default: 1)")
    add(
        "--count",
        type=arguments.positive_integer,
        default=DEFAULT_COUNT,
        metavar="N",
        help=f"a fault that passes this many problems has survived (default: {DEFAULT_COUNT})",
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    results: list[Catch] = []
    with progress_line() as progress:
        for group in dict.fromkeys(args.only or _GROUPS):
            for catch in _GROUPS[group](args.seed, args.count):
                results.append(catch)
                if progress is not None:
                    progress(f"{plural(len(results), 'fault')} planted")
    survivors = [catch.fault for catch in results if catch.caught_by is None]
    if args.json:
        faults = [catch._asdict() for catch in results]
        print_json({"format": JSON_FORMAT, "passed": not survivors, "faults": faults})
    else:
        print(_table(results, survivors))
    return Exit.REFUTED if survivors else Exit.VERIFIED


def _table(results: list[Catch], survivors: list[str]) -> str:
    caught = f"caught {len(results) - len(survivors)} of {len(results)} planted faults"
    headline = f"FAILED  {caught}; not {', '.join(survivors)}" if survivors else f"PASSED  {caught}"
    rows = [("family", "fault", "caught by", "convicted", "after", "what is planted")]
    for family, fault, description, tries, caught_by, convicted in results:
        after = plural(tries, family if family == session.GROUP else "problem")
        rows.append((family, fault, caught_by or "SURVIVED", convicted, after, description))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([headline, "", *lines])
