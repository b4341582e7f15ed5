"""Take a live SMT solver through incremental sessions, and judge each query and the protocol."""

import argparse
from typing import Final

from referee.cli import arguments, corpus_flags, run_flags
from referee.judge.options import Family, family_of
from referee.runs.folder import RunFolder
from referee.runs.selection import Inputs, Selection
from referee.sessions.faults import FAULTS
from referee.sessions.findings import DEFAULT_SECONDS
from referee.sessions.generator import DEFAULT_LOGICS, logics_named
from referee.sessions.plan import Sessions, plan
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
    run_flags.add_shrink_time(parser, DEFAULT_SECONDS)
    corpus_flags.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    trial, earlier = corpus_flags.trial_and_earlier(args, "session")
    trial.solver.require_family(Family.SMT, "a session")
    if trial.solver.takes_files:
        raise UsageError("a session goes to standard input, so {problem} has no meaning here")
    if args.timing and args.ref:
        raise UsageError("--timing validates nothing; give --ref with --from")
    if args.tolerance is not None or args.gap is not None:
        run_flags.warn("--tolerance and --gap do nothing in a session, which is judged exactly")
    selection, sessions = _sessions(args, earlier)
    trial = trial._replace(
        live=True,
        prefix=args.prefix or (earlier.settings["prefix"] if earlier else None),
        reference=run_flags.reference_of(args, trial.solver),
        fault=FAULTS[args.plant] if args.plant else None,
    )
    implied = (Reason.REFERENCE_AGREES,) if trial.reference else ()
    return run_flags.drive(
        plan(trial, sessions, selection, earlier, args.shrink_time), args, implied
    )


def _sessions(args: argparse.Namespace, earlier: RunFolder | None) -> tuple[Selection, Sessions]:
    has_files = bool(args.paths or args.manifest or earlier)
    if earlier and (args.count or args.mutate):
        raise UsageError("--from replays that run's sessions: it takes no --count or --mutate")
    if args.mutate and not has_files:
        raise UsageError("--mutate needs files to mutate")
    if args.logic and has_files and not args.count:
        raise UsageError("--logic is for generated sessions: add --count")
    if not has_files and not (args.count or args.logic or args.seed is not None):
        raise UsageError("nothing is selected: name files or folders, or give --count")
    selection, count = Selection(Inputs(), arguments.limits_of(args)), args.count or 0
    if has_files:
        selection = corpus_flags.selection_of(args, earlier, [Family.SMT])
    else:
        count = count or _DEFAULT_COUNT
    for each in selection.inputs:
        if family_of(Source(each.path)) is not Family.SMT:
            raise UsageError(f"{each.name} is not an SMT-LIB script")
    if args.limit:
        count = min(count, args.limit - len(selection.inputs))
    seed = 1 if args.seed is None else args.seed
    logics = logics_named(args.logic or ()) if count else ()
    return selection, Sessions(len(selection.inputs), args.mutate or 0, count, seed, logics)
