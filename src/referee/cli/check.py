"""Judge a solver's answer to an LP, MILP or SMT problem."""

import argparse
import gc
import glob
import os
import re
import sys

from referee.cli import arguments
from referee.cli.output import print_verdict, progress_line, write_text
from referee.judge.check import judge_files
from referee.judge.options import Options
from referee.limits import Deadline
from referee.source import Source
from referee.verdict import Outcome, Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help="an MPS, LP or SMT-LIB file")
    parser.add_argument("answer", metavar="ANSWER", help="the solver's output, or - for stdin")
    arguments.add_reading(parser)
    arguments.add_judging(parser)
    arguments.add_time_limit(parser)
    arguments.add_cores(parser)
    parser.add_argument("--hints", metavar="FILE", help="quantifier instances that prove unsat")
    parser.add_argument("--certificate", metavar="OUT", help="save the evidence to this file")
    parser.add_argument("--html", metavar="FILE", help="write the verdict as one page to pass on")
    arguments.add_json(parser)
    arguments.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    inputs = [args.problem, args.answer, args.hints]
    arguments.clear_outputs(inputs, [args.certificate, args.html, *_of_queries(args.certificate)])
    # One verdict makes millions of objects and little garbage.
    gc.set_threshold(50_000_000, 1000)
    # What holds itself is never freed once it is frozen below, which saves time.
    kept: dict[str, object] = {}
    kept["itself"] = kept
    limits = arguments.limits_of(args)
    with progress_line() as progress:
        options = Options(
            prove=args.prove,
            claim=args.claim,
            tolerance=args.tolerance,
            gap=args.gap,
            hints=None if args.hints is None else Source.of(args.hints, limits),
            limits=limits,
            deadline=Deadline(args.time_limit),
            progress=progress,
            column=args.column,
            jobs=args.jobs,
            kept=kept,
        )
        if args.html is None:
            verdict = judge_files(args.problem, args.answer, options)
        else:
            from referee.web.answer import answer_html, checked

            # The page reads them again, which a pipe allows only through the same source.
            problem = Source.of(args.problem, limits, options.deadline)
            answer = Source.of(args.answer, limits, options.deadline)
            result = checked(problem, answer, options)
            verdict = result.verdict
    # The process is about to end, and need not search all that it read for garbage first.
    gc.freeze()
    try:
        return print_verdict(verdict, args.json)
    finally:
        # A reader that hangs up early, as `head` does, must not cost the files.
        if args.certificate is not None:
            _save_evidence(verdict, args.certificate)
        if args.html is not None:
            write_text(args.html, answer_html(problem, answer, result))


def _of_queries(path: str | None) -> list[str]:
    """The files of further queries that an earlier check has saved beside `path`."""
    if path is None:
        return []
    stem, suffix = os.path.splitext(path)
    name = re.compile(rf"{re.escape(stem)}\.query\d+{re.escape(suffix)}")
    return list(filter(name.fullmatch, glob.glob(f"{glob.escape(stem)}.query*")))


def _save_evidence(verdict: Verdict, path: str) -> None:
    """Save the evidence of the verdict to `path`, and that of further queries beside it."""
    claims = [claim for claim in verdict.claims if claim.artifact is not None]
    claims.sort(key=lambda claim: claim.outcome is not Outcome.REFUTED)
    if not claims:
        print(
            f"referee: {path} was not written: this verdict has no evidence to save",
            file=sys.stderr,
        )
    stem, suffix = os.path.splitext(path)
    for claim in claims:
        if claim.artifact is not None and (claim is claims[0] or claim.query is not None):
            target = path if claim is claims[0] else f"{stem}.query{claim.query}{suffix}"
            write_text(target, claim.artifact.text)
