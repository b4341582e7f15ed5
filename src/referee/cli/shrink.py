"""Make a problem on which a solver fails as small as it can be, keeping the proven failure.

Exit status: 1 if the solver fails and FILE is written; 0 if its answer is verified; 3 if undecided.
"""

import argparse
import os
from typing import Final, assert_never

from referee.cli import arguments, driving
from referee.cli.fuzz import add_subject, trial_of
from referee.cli.output import Exit, exit_status, print_json, printable, progress_line, write_text
from referee.fuzz.shrinking import DEFAULT_CALLS
from referee.judge.options import Family, family_of
from referee.limits import Deadline
from referee.runs.fuzz_shrink import Shrinking, reproduction
from referee.runs.fuzz_trial import WITNESS, Hearing, Trial
from referee.runs.summary import plural
from referee.solvers.solver import Solver
from referee.source import Source
from referee.verdict import JSON_FORMAT, Reason, UsageError

_SUFFIXES: Final = {Family.LINEAR: (".lp", ".mps"), Family.SMT: (".smt2",)}


def _calls(text: str) -> int:
    return 0 if text == "0" else arguments.positive_integer(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", metavar="PROBLEM", help="an MPS, LP or SMT-LIB file")
    add("--out", required=True, metavar="FILE", help="the small problem: .lp, .mps or .smt2")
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
    driving.add_solver(parser)
    add_subject(parser)
    driving.add_judging(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    source = Source.of(args.problem, arguments.limits_of(args))
    family = family_of(source)
    suffix = _format_of(source, family)
    wanted = _wanted_format(args, family) or suffix
    trial, text = _trial_of(args, source, family), source.read()
    hearing = trial.hold(Source(source.name, text, source.limits))
    if hearing.failure is None:
        return _nothing_to_shrink(hearing, args)
    shrinking = Shrinking(trial, suffix, text, hearing)
    before = shrinking.size
    # Both are tried again at the end: a fragile failure may survive them once it is small.
    shrinking.convert(wanted)
    is_anonymous = args.anonymize and shrinking.anonymize()
    try:
        with progress_line() as progress:
            shrinking.run(args.max_calls, Deadline(args.shrink_time), progress)
    finally:
        # An interruption still leaves the smallest problem so far.
        if not shrinking.convert(wanted):
            raise UsageError(f"the failure needs the format {suffix}: end --out in that")
        if args.anonymize and not (shrinking.anonymize() or is_anonymous):
            raise UsageError("the failure goes away with the names, so nothing is written")
        write_text(args.out, shrinking.text)
    _report(shrinking, before, _kept_witness(shrinking, args), args)
    return Exit.REFUTED


def _format_of(source: Source, family: Family) -> str:
    """The suffix that fits the content, which must be readable."""
    match family:
        case Family.LINEAR:
            from referee.linear.read import is_lp, read_problem

            read_problem(source)
            return ".lp" if is_lp(source) else ".mps"
        case Family.SMT:
            return ".smt2"
        case unexpected:
            assert_never(unexpected)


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
    solver = driving.solver_of(args)
    trial = trial_of(args, solver, family)
    if args.ref is not None:
        reference = Solver.locate(args.ref, args.ref_arg or (), budget=solver.budget)
        reference.require_family(family)
        return trial._replace(reference=reference)
    if args.witness is None:
        return trial
    witness = Source.of(args.witness, problem.limits)
    if not trial.models_in(witness, problem):
        raise UsageError(f"{args.witness} holds no verified model; `referee check` says why")
    return trial._replace(witness=witness.read())


def _nothing_to_shrink(hearing: Hearing, args: argparse.Namespace) -> Exit:
    row = hearing.examined.row
    if row.reason is Reason.UNREADABLE_INPUT:
        raise UsageError(row.detail)
    if args.json:
        print_json({**_judgement(hearing), "out": None})
    else:
        headline = f"{row.outcome.upper()}  {row.reason or ''}".rstrip()
        print(printable(f"{headline}\n\n  {row.detail}\n"))
        print(printable(f"No failure is proved: nothing to shrink, and {args.out} is not written."))
    return exit_status(row.outcome)


def _kept_witness(shrinking: Shrinking, args: argparse.Namespace) -> str | None:
    """The path of the user's witness as it fits the small problem, which is saved beside that."""
    witness = shrinking.hearing.examined.files.get(WITNESS)
    if args.witness is None or witness is None:
        return None
    write_text(path := f"{args.out}.{WITNESS}", witness)
    return path


def _judgement(hearing: Hearing) -> dict[str, object]:
    row, verdict = hearing.examined.row, hearing.examined.verdict
    told = {"format": JSON_FORMAT, "not_checked": [], "claims": []}
    return (told if verdict is None else verdict.to_json()) | {
        "verdict": row.outcome,
        "reason": row.reason,
        "detail": row.detail,
        "category": hearing.failure and hearing.failure.category,
    }


def _report(
    shrinking: Shrinking, before: str, witness: str | None, args: argparse.Namespace
) -> None:
    command = reproduction(shrinking.trial, args.out, witness)
    calls, after = shrinking.calls + 1, shrinking.size
    if args.json:
        sizes = {"before": before, "after": after}
        effort = {"calls": calls, "finished": shrinking.finished}
        told = {"out": args.out, **sizes, **effort, "command": command}
        print_json(_judgement(shrinking.hearing) | told)
        return
    row = shrinking.hearing.examined.row
    heading = (
        "" if "evidence.txt" in shrinking.hearing.examined.files else f"DEFECT  {row.reason}: "
    )
    lines = [heading + shrinking.hearing.evidence]
    if args.max_calls:
        lines.append(
            f"Shrunk from {before} to {after}, in {plural(calls, 'solver call')}"
            + ("." if shrinking.finished else "; the limit came before the last step.")
        )
    lines += [f"The problem is in {args.out} ({row.reason}).", f"Reproduce: {command}"]
    print(printable("\n".join(lines)))
