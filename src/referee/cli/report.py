"""Write run, session or fuzz folders as one self-contained HTML page, or as JUnit XML."""

import argparse
from pathlib import Path

from referee.cli.output import Exit, printable, write_text
from referee.runs.folder import FINDINGS, METADATA, RESULTS
from referee.verdict import UsageError
from referee.web.report.junit import junit_xml
from referee.web.report.page import report_html
from referee.web.report.reading import read_runs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="DIR", help="run folders, the oldest first")
    parser.add_argument("--out", metavar="FILE", help="write the HTML page to this file")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML to this file")


def run(args: argparse.Namespace) -> int:
    formats = ((args.out, report_html), (args.junit, junit_xml))
    wanted = [(path, render) for path, render in formats if path is not None]
    if not wanted:
        raise UsageError("give --out FILE, --junit FILE, or both")
    runs = read_runs(args.folders)
    records = (METADATA, RESULTS, FINDINGS)
    taken = {(each.folder.path / name).resolve() for each in runs for name in records}
    for path, _ in wanted:
        if Path(path).resolve() in taken:
            raise UsageError(f"{path} belongs to a run or to the other format; choose another name")
        taken.add(Path(path).resolve())
    for each in runs:
        print(printable(f"{each.label}: gate {each.summary.gate}, {each.summary.why}"))
    for path, render in wanted:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_text(path, render(runs))
        print(printable(f"Wrote {path}"))
    return Exit.VERIFIED
