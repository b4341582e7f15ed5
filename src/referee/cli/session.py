"""Take a live SMT solver through incremental sessions, and judge each query and the protocol."""

import argparse
from typing import Final

from referee.cli import arguments, driving, staging
from referee.fuzz.sessions.faults import FAULTS
from referee.fuzz.sessions.generator import DEFAULT_LOGICS, logics_named
from referee.judge.options import Family, family_of
from referee.runs.folder import RunFolder
from referee.runs.selection import Selection
from referee.runs.sessions.findings import DEFAULT_SHRINK_SECONDS
from referee.runs.sessions.hearing import Hearing
from referee.runs.sessions.plan import Programme, SessionJob, plan
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import Reason, UsageError

_DEFAULT_COUNT: Final = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("sessions").add_argument
    number = arguments.positive_integer
    add("--count", type=number, metavar="N", help="generate N sessions")
    add("--seed", type=int, metavar="K", help="for generated sessions and mutations (default: 1)")
    add(
        "--logic",
        type=lambda text: text.replace(",", " ").split(),
        action="extend",
        metavar="L",
        help=f"to generate in; may be repeated (default: {', '.join(DEFAULT_LOGICS).upper()})",
    )
    add("--mutate", type=number, metavar="N", help="add N mutations of each file")
    add("--prefix", type=number, metavar="N", help="send each session only up to query N")
    add("--ref", metavar="R", help="a solver that is also asked what no model settles")
    add("--ref-arg", action="append", metavar="ARG", help="one argument for it")
    add("--plant", choices=FAULTS, metavar="FAULT", help=f"plant one of: {', '.join(FAULTS)}")
    add(
        "--shrink-time",
        type=arguments.seconds,
        default=DEFAULT_SHRINK_SECONDS,
        metavar="S",
        help=f"for each kind of failure (default: {DEFAULT_SHRINK_SECONDS:g}; 0 shrinks nothing)",
    )
    staging.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    driving.recall(args, "session")
    solver, earlier = staging.solver_and_earlier(args, "session")
    solver.require_family(Family.SMT, "a session")
    if solver.takes_files:
        raise UsageError("a session goes to standard input, so {problem} has no meaning here")
    selection, programme = _sessions(args, earlier)
    prefix = args.prefix or (earlier.settings["prefix"] if earlier else None)
    judging, reference = staging.judging_of(args), _reference(args, solver)
    hearing = Hearing(solver, judging, args.timing, args.expect_sat, reference, prefix, args.plant)
    return driving.drive(
        plan(SessionJob(hearing, programme), selection, earlier, args.shrink_time),
        args,
        implied=(Reason.REFERENCE_AGREES,) if reference else (),
    )


def _sessions(args: argparse.Namespace, earlier: RunFolder | None) -> tuple[Selection, Programme]:
    has_files = bool(args.paths or args.manifest or earlier)
    if earlier and (args.count or args.mutate):
        raise UsageError("--from replays that run's sessions: it takes no --count or --mutate")
    if args.mutate and not has_files:
        raise UsageError("--mutate needs files to mutate")
    if args.logic and has_files and not args.count:
        raise UsageError("--logic is for generated sessions: add --count")
    if not has_files and not (args.count or args.logic or args.seed is not None):
        raise UsageError("nothing is selected: name files or folders, or give --count")
    selection, count = Selection([], arguments.limits_of(args)), args.count or 0
    if has_files:
        selection = staging.selection_of(args, earlier, [Family.SMT])
    else:
        count = count or _DEFAULT_COUNT
    for each in selection.inputs:
        if family_of(Source(each.path)) is not Family.SMT:
            raise UsageError(f"{each.name} is not an SMT-LIB script")
    if args.limit:
        count = min(count, args.limit - len(selection.inputs))
    seed = 1 if args.seed is None else args.seed
    logics = logics_named(args.logic or ()) if count else ()
    return selection, Programme(len(selection.inputs), args.mutate or 0, count, seed, logics)


def _reference(args: argparse.Namespace, solver: Solver) -> Solver | None:
    if args.ref is None:
        if args.ref_arg:
            raise UsageError("--ref-arg needs --ref")
        return None
    if args.timing:
        raise UsageError("--timing validates nothing; give --ref with --from")
    reference = Solver.locate(args.ref, args.ref_arg or (), budget=solver.budget)
    reference.require_family(Family.SMT, "a session")
    return reference
