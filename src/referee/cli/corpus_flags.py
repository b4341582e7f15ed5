"""The flags that only `run` and `session` share: files to select, stages and validators."""

import argparse
import re
from collections.abc import Collection
from typing import Final

from referee.cli import arguments, run_flags
from referee.judge.options import Family
from referee.runs.folder import RunFolder
from referee.runs.replay import open_earlier, require_same_solver, successful_inputs
from referee.runs.selection import Selection, select
from referee.solvers.process import Budget
from referee.solvers.solver import Solver
from referee.solvers.validators.outside import Validator
from referee.trials.expectations import Expectation
from referee.trials.judging import Judging
from referee.trials.trial import Trial
from referee.verdict import UsageError

_OUTSIDE_SECONDS: Final = 60.0


def logic_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", text):
        raise argparse.ArgumentTypeError(f"{text} is not the name of a logic")
    return text.upper()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="FILE|DIR", help="problems, or folders of them")
    run_flags.add_solver(parser)
    add = parser.add_argument_group("selection").add_argument
    add("--manifest", metavar="FILE", help="a list of problems: one on each line, or a CSV table")
    add("--root", metavar="DIR", help="where relative paths start (default: beside the manifest)")
    add(
        "--options-header",
        metavar="LABEL",
        help="give the solver the options in each file's comments, such as `; COMMAND-LINE: -i`",
    )
    add("--limit", type=arguments.positive_integer, metavar="N", help="take only the first N")
    add = parser.add_argument_group("stages").add_argument
    add("--timing", action="store_true", help="record answers, time and memory; validate nothing")
    add("--from", dest="earlier", metavar="RUN", help="replay the successful sat rows of this run")
    add("--expect-sat", action="store_true", help="count a changed answer as a defect")
    add = parser.add_argument_group("validators").add_argument
    add("--validator", metavar="V", help="referee (the default), dolmen, z3, or the path of one")
    add("--validator-arg", action="append", metavar="ARG", help="one argument for it")
    add("--fallback", metavar="z3", help="try z3 on a model that the validator cannot decide")
    add("--widen-logic", type=logic_name, metavar="L", help="validate under this logic instead")
    add(
        "--require-direct",
        action="store_true",
        help="fail on anything but a pass by the first validator under the original logic",
    )
    run_flags.add_judging(parser)
    run_flags.add_run(parser)


def trial_and_earlier(args: argparse.Namespace, kind: str) -> tuple[Trial, RunFolder | None]:
    run_flags.begin(args, kind)
    solver, earlier = _solver_and_earlier(args, kind)
    trial = Trial(solver, _judging_of(args), args.timing, Expectation(args.expect_sat))
    return trial._replace(allowed=run_flags.allowed(args)), earlier


def _solver_and_earlier(args: argparse.Namespace, kind: str) -> tuple[Solver, RunFolder | None]:
    """With `--from`, the earlier run supplies the solver and the limits that are not given."""
    if args.earlier is None:
        return run_flags.solver_of(args), None
    if args.paths or args.manifest or args.timing:
        raise UsageError("--from selects and validates: it takes no files, --manifest or --timing")
    earlier = open_earlier(args.earlier, kind, args.out)
    recorded = earlier.settings["solver"]
    if args.solver is None:
        args.solver = recorded["name"]
        args.solver_arg = args.solver_arg or recorded["arguments"]
        args.solver_python = args.solver_python or recorded["python"]
    solver = run_flags.solver_of(args, Budget(**recorded["limits"]))
    require_same_solver(earlier, solver)
    return solver, earlier


def selection_of(
    args: argparse.Namespace, earlier: RunFolder | None, families: Collection[Family]
) -> Selection:
    limits = arguments.limits_of(args)
    if earlier is not None:
        return successful_inputs(earlier, args.limit, limits)
    if not args.paths and args.manifest is None:
        raise UsageError("nothing is selected: name files or folders, or give --manifest or --from")
    return select(
        args.paths, args.manifest, args.root, args.limit, families, limits, args.options_header
    )


def _judging_of(args: argparse.Namespace) -> Judging:
    name = None if args.validator == "referee" else args.validator
    if args.timing and (name or args.fallback or args.widen_logic or args.require_direct):
        raise UsageError("--timing validates nothing; give the validator's flags with --from")
    if args.validator_arg and name is None:
        raise UsageError("--validator-arg needs an outside --validator")
    budget = Budget(args.validator_timeout or _OUTSIDE_SECONDS, args.validator_memory)
    fallback = args.fallback and Validator.locate(args.fallback, (), budget)
    if fallback and fallback.kind != "z3":
        raise UsageError("--fallback takes z3, or the path of a z3")
    return run_flags.judging_of(args)._replace(
        validator=name and Validator.locate(name, args.validator_arg or (), budget),
        fallback=fallback,
        widen_logic=args.widen_logic or "",
    )
