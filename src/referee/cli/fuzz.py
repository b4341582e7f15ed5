"""Cross-check a solver on generated problems, and shrink what fails."""

import argparse
from typing import Final

from referee.cli import arguments, run_flags
from referee.fuzz.campaign import Campaign
from referee.fuzz.catalog import Domain, trial_for
from referee.fuzz.findings import DEFAULT_SECONDS
from referee.fuzz.plan import plan
from referee.fuzz.variation import variants_of
from referee.judge.options import Family
from referee.solvers.process import Budget
from referee.solvers.solver import Solver
from referee.trials.trial import Trial
from referee.verdict import UsageError

_DEFAULT_COUNT: Final = 200
_BUDGET: Final = Budget(timeout=10)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    domains = [domain.value for domain in Domain]
    parser.add_argument(
        "domain", nargs="?", type=str.lower, choices=domains, help="what to generate"
    )
    group = parser.add_argument_group("the problems")
    add = group.add_argument
    extent = group.add_mutually_exclusive_group()
    extent.add_argument(
        "--count",
        type=arguments.positive_integer,
        metavar="N",
        help=f"problems for each seed (default: {_DEFAULT_COUNT})",
    )
    extent.add_argument(
        "--duration", type=run_flags.positive_seconds, metavar="S", help="go on for S seconds"
    )
    add("--seed", type=int, action="append", metavar="K", help="may be repeated (default: 1)")
    add("--profile", action="append", metavar="P", help="may be repeated (default: a mix)")
    add(
        "--vary",
        action="append",
        choices=("order", "presolve"),
        help="ask again with rows, columns or assertions shuffled, or with presolve switched",
    )
    add("--vary-arg", action="append", metavar="ARG", help="ask again with these solver arguments")
    run_flags.add_shrink_time(parser, DEFAULT_SECONDS)
    run_flags.add_solver(parser)
    add_trial(parser)
    run_flags.add_judging(parser)
    run_flags.add_run(parser)


def add_trial(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--oracle", choices=["enumeration"], help="a second opinion on small integer programs")
    add("--plant", metavar="FAULT", help="plant a fault; `referee selftest` lists them")
    run_flags.add_claim(parser)


def trial_of(args: argparse.Namespace, solver: Solver, family: Family) -> Trial:
    judging = run_flags.judging_of(args)
    return trial_for(family, solver, judging, args.plant, args.oracle is not None)


def run(args: argparse.Namespace) -> int:
    run_flags.begin(args, "fuzz")
    if args.domain is None:
        raise UsageError("say what to generate: milp, lp or smt")
    domain, solver = Domain(args.domain), run_flags.solver_of(args, _BUDGET)
    trial = trial_of(args, solver, domain.family)._replace(allowed=run_flags.allowed(args))
    variants = list(variants_of(args.vary or (), args.vary_arg or (), solver))
    campaign = Campaign.of(domain, trial, args.seed or [1], args.profile or (), variants)
    count = None if args.duration else args.count or _DEFAULT_COUNT
    return run_flags.drive(plan(campaign, trial, count, args.duration, args.shrink_time), args)
