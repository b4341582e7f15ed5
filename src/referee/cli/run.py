"""Ask a solver for its answer to each problem of a corpus, and judge every answer."""

import argparse

from referee.cli import driving, staging
from referee.judge.options import Family, family_of
from referee.runs import corpus
from referee.source import Source
from referee.verdict import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    staging.add_arguments(parser)
    parser.add_argument(
        "--claim",
        choices=["optimal"],
        help="judge a linear answer that prints no status as if it said this",
    )


def run(args: argparse.Namespace) -> int:
    driving.recall(args, "run")
    solver, earlier = staging.solver_and_earlier(args, "run")
    judging = staging.judging_of(args)._replace(claim=args.claim)
    selection = staging.selection_of(args, earlier, solver.families)
    examples = {family_of(Source(each.path)): each.name for each in reversed(selection.inputs)}
    for family, name in examples.items():
        solver.require_family(family, name)
    if judging.validator is not None and Family.LINEAR in examples:
        raise UsageError(f"{args.validator} validates only SMT, not {examples[Family.LINEAR]}")
    job = corpus.CorpusJob(solver, judging, args.timing, args.expect_sat)
    return driving.drive(corpus.plan(job, selection, earlier), args)
