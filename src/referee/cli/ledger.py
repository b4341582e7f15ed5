"""List the runs that were made in a folder, and which of them validates which."""

import argparse
import os
from pathlib import Path
from typing import Any

from referee.cli import arguments
from referee.cli.output import Exit, print_json, printable
from referee.runs.ledger import read_ledger
from referee.verdict import JSON_FORMAT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "place", nargs="?", default=".", metavar="DIR", help="the folder that holds the run folders"
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    entries = read_ledger(Path(args.place))
    if args.json:
        print_json({"format": JSON_FORMAT, "runs": entries})
        return Exit.VERIFIED
    table = [["folder", "id", "started", "kind", "solver", "inputs", "gate", "rows", "links"]]
    table += [_cells(entry) for entry in entries]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        print(printable("  ".join(map(str.ljust, cells, widths)).rstrip()))
    return Exit.VERIFIED


def _cells(entry: dict[str, Any]) -> list[str]:
    sources = [entry["from"]] if entry["from"] else []
    links = [f"validates {os.path.basename(run['folder'])} ({run['id']})" for run in sources]
    if entry["merged_from"]:
        links.append("joins " + ", ".join(run["folder"] for run in entry["merged_from"]))
    counts = (f"{c['rows']} {c['reason'] or c['verdict']}" for c in entry["counts"] or ())
    return [
        entry["folder"],
        entry["id"],
        entry["started"].removesuffix("+00:00") + "Z",
        entry["kind"] + " (timing)" * (entry["stage"] == "timing"),
        os.path.basename(entry["solver"]["name"] or ""),
        str(entry["selected"] or "") + f" (shard {entry['shard']})" * (entry["shard"] != "0/1"),
        entry["gate"] or "incomplete",
        ", ".join(counts),
        "; ".join(links),
    ]
