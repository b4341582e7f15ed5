"""Ask a solver for its answer to each problem of a corpus, and judge every answer."""

import argparse

from referee.cli import corpus_flags, run_flags
from referee.judge.options import Family, family_of
from referee.runs import corpus
from referee.source import Source
from referee.verdict import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus_flags.add_arguments(parser)
    run_flags.add_claim(parser)


def run(args: argparse.Namespace) -> int:
    trial, earlier = corpus_flags.trial_and_earlier(args, "run")
    selection = corpus_flags.selection_of(args, earlier, trial.solver.families)
    examples = {family_of(Source(each.path)): each.name for each in selection.inputs}
    for family, name in examples.items():
        trial.solver.require_family(family, name)
    if trial.judging.validator is not None and Family.LINEAR in examples:
        raise UsageError(f"{args.validator} validates only SMT, not {examples[Family.LINEAR]}")
    return run_flags.drive(corpus.plan(trial, selection, earlier), args)
