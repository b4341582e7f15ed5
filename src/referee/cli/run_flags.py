"""The flags that `run`, `session`, `fuzz` and `shrink` share."""

import argparse
import errno
import os
import re
import signal
import sys
import tempfile
from pathlib import Path
from typing import Final, NoReturn

from referee.cli import arguments
from referee.cli.run_output import print_how_to_resume, print_run, progress_bar
from referee.judge.options import Family, Options
from referee.runs.engine import Setup, carry_out
from referee.runs.folder import METADATA, RunFolder
from referee.runs.plan import Plan
from referee.runs.pools import Placement
from referee.runs.work import Gate, Shard
from referee.solvers.adapters.known import ADAPTERS
from referee.solvers.process import Budget
from referee.solvers.solver import DEFAULT_BUDGET, Solver
from referee.trials.judging import DEFAULT_MEMORY_MB, Judging
from referee.verdict import Outcome, Reason, UsageError

_DISK_IS_FULL: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_ALLOWABLE: Final = [
    reason
    for reason in Reason
    if reason.outcome is Outcome.UNDECIDED
    and not reason.is_defect
    and reason is not Reason.VALIDATOR_CRASH
]


def megabytes(text: str) -> int:
    match = re.fullmatch(r"(\d{1,9}) ?(?:([MG])i?B?)?", text.strip(), re.I)
    if match is None or int(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a size in megabytes, such as 500 or 4G")
    return int(match[1]) * (1024 if match[2] in ("G", "g") else 1)


def positive_seconds(text: str) -> float:
    if (value := arguments.seconds(text)) == 0:
        raise argparse.ArgumentTypeError("it must be more than 0 seconds")
    return value


def _shard(text: str) -> str:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if match is None or int(match[1]) >= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text} is not I/N with I from 0 to N-1")
    return text


def _allowance(text: str) -> list[str]:
    for name in (names := text.split(",")):
        if name not in _ALLOWABLE:
            raise argparse.ArgumentTypeError(
                f"{name} cannot be allowed; these can: {', '.join(_ALLOWABLE)}"
            )
    return names


def add_solver(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the solver under test")
    add = group.add_argument
    add("--solver", metavar="S", help=f"{', '.join(ADAPTERS)}, or the path of an executable")
    add(
        "--solver-arg",
        action="append",
        metavar="ARG",
        help="one argument for it, as --solver-arg=-v; {problem} and {answer} stand for files",
    )
    add("--solver-python", metavar="PYTHON", help="take the solver from this Python's environment")
    add("--directory", metavar="DIR", help="change to this folder first, as a solver may need")
    add("--expected-revision", metavar="TEXT", help="run only if the solver's version holds TEXT")
    add(
        "--timeout",
        type=positive_seconds,
        metavar="S",
        help=f"seconds on the clock for each input (default: {DEFAULT_BUDGET.timeout:g})",
    )
    add(
        "--memory",
        type=megabytes,
        metavar="MB",
        help=f"for all its processes together (default: {DEFAULT_BUDGET.memory_mb})",
    )
    add(
        "--max-output",
        type=megabytes,
        metavar="MB",
        help=f"for each input (default: {DEFAULT_BUDGET.output_mb})",
    )


def solver_of(args: argparse.Namespace, default: Budget = DEFAULT_BUDGET) -> Solver:
    if args.solver is None:
        raise UsageError("--solver is required; `referee solvers` lists the known ones")
    budget = Budget(
        args.timeout or default.timeout,
        args.memory or default.memory_mb,
        args.max_output or default.output_mb,
    )
    options = args.solver_arg or ()
    return Solver.locate(args.solver, options, args.solver_python, budget, args.expected_revision)


def reference_of(args: argparse.Namespace, solver: Solver) -> Solver | None:
    if args.ref is None:
        if args.ref_arg:
            raise UsageError("--ref-arg needs --ref")
        return None
    reference = Solver.locate(args.ref, args.ref_arg or (), budget=solver.budget)
    reference.require_family(Family.SMT)
    if reference.identity == solver.identity:
        warn("--ref is the solver itself: its models count, and its agreement does not")
    return reference


def warn(text: str) -> None:
    print(f"referee: warning: {text}", file=sys.stderr)


def add_judging(parser: argparse.ArgumentParser) -> None:
    arguments.add_judging(parser)
    arguments.add_time_limit(parser)
    parser.add_argument(
        "--validator-timeout",
        type=positive_seconds,
        metavar="S",
        help="for judging one answer (default: none for ours, 60 for an outside validator)",
    )
    parser.add_argument(
        "--validator-memory",
        type=megabytes,
        default=DEFAULT_MEMORY_MB,
        metavar="MB",
        help=f"for judging one answer (default: {DEFAULT_MEMORY_MB})",
    )
    arguments.add_limits(parser)


def add_claim(parser: argparse.ArgumentParser) -> None:
    told = "the status of a linear answer that prints none"
    parser.add_argument("--claim", choices=["optimal"], help=told)


def add_shrink_time(parser: argparse.ArgumentParser, default: float) -> None:
    told = f"for each kind of finding (default: {default:g}; 0 shrinks nothing)"
    add = parser.add_argument
    add("--shrink-time", type=arguments.seconds, default=default, metavar="S", help=told)


def judging_of(args: argparse.Namespace) -> Judging:
    if args.tolerance is not None or args.gap is not None:
        from referee.judge.linear.answer import check_options

        check_options(Options(tolerance=args.tolerance, gap=args.gap))
    return Judging(
        prove=args.prove,
        claim=getattr(args, "claim", None),
        tolerance=args.tolerance,
        gap=args.gap,
        time_limit=args.time_limit,
        timeout=args.validator_timeout,
        memory_mb=args.validator_memory,
        limits=arguments.limits_of(args),
    )


def allowed(args: argparse.Namespace) -> tuple[Reason, ...]:
    return tuple(map(Reason, args.allow or ()))


def add_run(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the run")
    add = group.add_argument
    add("--out", metavar="DIR", help="a new folder for the results (default: a temporary one)")
    add("--resume", action="store_true", help="finish the run in --out; alone, with its settings")
    add("--shard", type=_shard, metavar="I/N", help="take every Nth input, from the Ith (from 0)")
    add(
        "--jobs",
        type=arguments.positive_integer,
        metavar="N",
        help="worker processes (default: one for each core, or one with --timing)",
    )
    add("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")
    add(
        "--allow",
        type=_allowance,
        action="extend",
        metavar="REASON",
        help="let rows that are undecided for this reason pass the gate",
    )
    arguments.add_json(parser)
    parser.set_defaults(default_of=parser.get_default)


def begin(args: argparse.Namespace, kind: str) -> None:
    """With `--resume` and no solver, take each flag that is not given from the run itself."""
    os.chdir(args.directory or ".")
    if args.resume and args.out is None:
        raise UsageError("--resume needs --out, the folder of the run")
    if not args.resume or args.solver is not None or not Path(args.out, METADATA).exists():
        return
    run = RunFolder(args.out)
    invocation = run.metadata.get("invocation")
    if run.kind != kind or invocation is None:
        raise UsageError(f"{args.out} was not begun by `referee {kind}`")
    args.out = os.path.abspath(args.out)
    os.chdir(invocation["directory"])
    for name, value in invocation["arguments"].items():
        if getattr(args, name, None) in (args.default_of(name), []):
            setattr(args, name, value)


def drive(plan: Plan, args: argparse.Namespace, implied: tuple[Reason, ...] = ()) -> int:
    """Carry out `plan` as the flags say. `implied` reasons are allowed besides `--allow`."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    jobs = args.jobs or (1 if getattr(args, "timing", False) else cores)
    unrecorded = ("default_of", "out", "resume", "json", "scheduler", "directory")
    args.out = args.out or os.path.join(tempfile.mkdtemp(prefix="referee-run-"), "run")
    setup = Setup(
        Path(args.out),
        args.resume,
        Shard(*map(int, (args.shard or "0/1").split("/"))),
        Gate(allowed(args) + implied, getattr(args, "require_direct", False)),
        Placement(jobs, args.scheduler, args.validator_memory),
        {
            "directory": os.getcwd(),
            "arguments": {k: v for k, v in vars(args).items() if k not in unrecorded},
        },
    )
    # A batch system ends a job with SIGTERM, which is to be as orderly as Ctrl-C.
    signal.signal(signal.SIGTERM, _stop)
    try:
        with progress_bar() as progress:
            carry_out(plan, setup, progress)
    except (KeyboardInterrupt, OSError, MemoryError) as error:
        if (setup.out / METADATA).exists():
            print_how_to_resume(args.out)
        if isinstance(error, OSError) and error.errno in _DISK_IS_FULL:
            raise UsageError(
                f"the run in {args.out} cannot be written: {error.strerror}"
            ) from error
        raise
    return print_run(RunFolder(args.out), args.json)


def _stop(number: int, _: object) -> NoReturn:
    print(f"referee: stopped by {signal.Signals(number).name}", file=sys.stderr)
    raise KeyboardInterrupt
