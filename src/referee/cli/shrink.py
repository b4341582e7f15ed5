"""Make a problem on which a solver fails as small as it can be, keeping the proven failure.

Exit status: 1 if the solver fails and FILE is written; 0 if its answer is verified; 3 if undecided.
"""

import argparse
import os
from contextlib import closing
from typing import Final

from referee.cli import arguments, run_flags
from referee.cli.fuzz import add_trial, trial_of
from referee.cli.output import Exit, exit_status, print_json, printable, progress_line, write_text
from referee.fuzz.shrinking import LinearShrinking, SmtShrinking, shrinking_of, suffix_of
from referee.judge.options import Family, family_of
from referee.limits import NEVER, Deadline
from referee.runs.worker import Worker
from referee.source import Source
from referee.trials.command import shrink_command
from referee.trials.record import WITNESS_FILE, Record
from referee.trials.shrinking import DEFAULT_CALLS
from referee.trials.trial import Trial
from referee.verdict import JSON_FORMAT, Outcome, Reason, UsageError
from referee.verdict.words import plural

_SUFFIXES: Final = {Family.LINEAR: (".lp", ".mps"), Family.SMT: (".smt2",)}


def _calls(text: str) -> int:
    return 0 if text == "0" else arguments.positive_integer(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", metavar="PROBLEM", help="an MPS, LP or SMT-LIB file")
    add("--out", metavar="FILE", help="the small problem: .lp, .mps or .smt2")
    add("--anonymize", action="store_true", help="drop every name and comment")
    add(
        "--max-calls",
        type=_calls,
        default=DEFAULT_CALLS,
        metavar="N",
        help=f"solver calls to spend (default: {DEFAULT_CALLS:,}; 0 only shows the failure)",
    )
    add("--shrink-time", type=arguments.seconds, metavar="S", help="stop shrinking after S seconds")
    second = parser.add_mutually_exclusive_group()
    second.add_argument("--witness", metavar="FILE", help="a model that refutes the solver's unsat")
    second.add_argument("--ref", metavar="R", help="another solver, to find such models")
    add("--ref-arg", action="append", metavar="ARG", help="one argument for it")
    run_flags.add_solver(parser)
    add_trial(parser)
    run_flags.add_judging(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    os.chdir(args.directory or ".")
    if args.out is None and args.max_calls:
        raise UsageError("give --out FILE for the small problem, or --max-calls 0")
    source = Source.of(args.problem, arguments.limits_of(args))
    family, suffix = family_of(source), suffix_of(source)
    wanted = (args.out and _wanted_format(args, family)) or suffix
    trial, text = _trial_of(args, source, family), source.read()
    with closing(Worker()) as worker:
        record = worker.run(trial, Source(source.name, text, source.limits))
        if record.failure is None:
            return _nothing_to_shrink(record, args)
        shrinking = shrinking_of(trial, suffix, text, record, worker.run)
        before = shrinking.size
        if args.out is not None:
            _shrink_into(shrinking, wanted, args)
    _report(shrinking, before, args)
    return Exit.REFUTED


def _shrink_into(
    shrinking: SmtShrinking | LinearShrinking, suffix: str, args: argparse.Namespace
) -> None:
    # Both are tried again at the end: a fragile failure may survive them once it is small.
    shrinking.convert(suffix)
    is_anonymous = args.anonymize and shrinking.anonymize()
    try:
        with progress_line() as progress:
            shrinking.run(Deadline(args.shrink_time), args.max_calls, progress)
    finally:
        # An interruption still leaves the smallest problem so far.
        if not shrinking.convert(suffix):
            raise UsageError(f"the failure needs the format {shrinking.suffix}: end --out in that")
        if args.anonymize and not (shrinking.anonymize() or is_anonymous):
            raise UsageError("the failure goes away with the names, so nothing is written")
        write_text(args.out, shrinking.text)
        if args.witness is not None and shrinking.record.witness is not None:
            args.witness = f"{args.out}.{WITNESS_FILE}"
            write_text(args.witness, shrinking.record.witness)


def _wanted_format(args: argparse.Namespace, family: Family) -> str | None:
    out: str = args.out
    suffix = os.path.splitext(out)[1].lower()
    if os.path.isdir(out) or not os.path.isdir(os.path.dirname(out) or "."):
        raise UsageError(f"--out must be a file in a folder that exists, and {out} is not")
    if os.path.exists(out) and os.path.exists(args.problem) and os.path.samefile(out, args.problem):
        raise UsageError("--out is the problem itself, which is to stay untouched")
    if suffix in _SUFFIXES[family]:
        return suffix
    if suffix != Source(out).suffix or any(suffix in known for known in _SUFFIXES.values()):
        raise UsageError(f"--out must end in {' or '.join(_SUFFIXES[family])}")
    return None


def _trial_of(args: argparse.Namespace, problem: Source, family: Family) -> Trial:
    if family is Family.LINEAR and (args.witness or args.ref):
        raise UsageError("--witness and --ref serve SMT problems; a linear one needs neither")
    solver = run_flags.solver_of(args)
    trial = trial_of(args, solver, family)._replace(reference=run_flags.reference_of(args, solver))
    if args.witness is None:
        return trial
    from referee.trials.reference import verified_models

    witness = Source.of(args.witness, problem.limits)
    if not verified_models(witness, problem, trial.judging.options(NEVER)):
        raise UsageError(f"{args.witness} holds no verified model; `referee check` says why")
    return trial._replace(witnesses=(witness.read(),))


def _nothing_to_shrink(record: Record, args: argparse.Namespace) -> Exit:
    if record.reason is Reason.UNREADABLE_INPUT:
        raise UsageError(record.detail)
    if args.json:
        print_json({**_to_json(record), "out": None})
    else:
        headline = f"{record.outcome.upper()}  {record.reason or ''}".rstrip()
        print(printable(f"{headline}\n\n  {record.detail}\n"))
        print("No failure is proved: nothing to shrink, and no file is written.")
    is_ours = record.reason is Reason.VALIDATOR_CRASH
    return Exit.INTERNAL_ERROR if is_ours else exit_status(record.outcome)


def _to_json(record: Record) -> dict[str, object]:
    told = {"format": JSON_FORMAT, "not_checked": [], "claims": []}
    return (told if record.verdict is None else record.verdict.to_json()) | {
        "verdict": record.outcome,
        "reason": record.reason,
        "detail": record.detail,
        "category": record.failure and record.failure.category,
    }


def _report(
    shrinking: SmtShrinking | LinearShrinking, before: str, args: argparse.Namespace
) -> None:
    record, calls, after = shrinking.record, shrinking.calls + 1, shrinking.size
    problem = args.out or args.problem
    witness = args.witness and os.path.abspath(args.witness)
    command = shrink_command(shrinking.trial, os.path.abspath(problem), witness)
    if args.json:
        effort = {"calls": calls, "finished": shrinking.finished}
        told = {"out": args.out, "before": before, "after": after, **effort, "command": command}
        print_json(_to_json(record) | told)
        return
    heading = "" if record.outcome is Outcome.REFUTED else f"DEFECT  {record.reason}: "
    lines = [heading + record.evidence]
    if args.max_calls:
        lines.append(
            f"Shrunk from {before} to {after}, in {plural(calls, 'solver call')}"
            + ("." if shrinking.finished else "; the limit came before the last step.")
        )
    lines += [f"The problem is in {problem} ({record.reason}).", f"Reproduce: {command}"]
    print(printable("\n".join(lines)))
