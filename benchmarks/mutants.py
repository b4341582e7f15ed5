"""Mutation testing of the trusted code with mutmut: each part against its own quick tests.

A part is copied to build/mutants/PART, where `mutmut results` and `mutmut show NAME` tell what
survived. A later run keeps the results of functions that have not changed.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
# A folder of src/referee, its modules, and their tests.
PARTS = {
    "point": (
        "linear",
        "point whole sums digits widening",
        "edges/test_point linear/test_point rules/test_disguises",
    ),
    "vipr": (
        "linear/vipr",
        "*",
        "edges/test_vipr proofs/test_vipr proofs/test_extended_certificates "
        "proofs/test_rounded_convexity",
    ),
    "refutation": (
        "smt/refutation",
        "*",
        "edges/test_refutation formats/test_numbering "
        "unsat/test_rules unsat/test_checker unsat/test_translation",
    ),
    "linear-rules": (
        "judge/linear",
        "allowances answer conventions evidence no_optimum objects optimal point prices replay "
        "rounded_optimal rounding solve status window",
        "edges/test_linear_rules edges/test_linear_verdicts edges/test_rounded_rules "
        "rules/test_allowances rules/test_disguises rules/test_rounding proofs/test_claims "
        "proofs/test_solve proofs/test_large proofs/test_rounded_convexity",
    ),
    "smt-rules": (
        "judge",
        "check options verify smt/answer smt/assertions smt/cores smt/evidence smt/model "
        "smt/model_evidence smt/model_text smt/objectives smt/optima smt/printed_values "
        "smt/quantifiers smt/readings smt/remainder smt/replay smt/replies smt/response "
        "smt/rounded smt/search smt/solve smt/universes smt/unsat",
        "edges/test_smt_rules edges/test_smt_objectives "
        "smt/test_cheating smt/test_open_values replies/test_cores replies/test_objectives "
        "replies/test_quantified replies/test_values smt/test_transcripts smt/test_universes "
        "smt/test_recursion smt/test_dialects smt/test_finite_sorts smt/test_scripts "
        "unsat/test_claims unsat/test_checker unsat/test_lying_provers formats/test_stored",
    ),
}
# Parts of the names of tests that are too slow to run for each mutant.
SLOW = (
    "viprchk no_damaged no_edit literal_negated looping keep_their_points broken_prover guide "
    "real_solvers z3 horn an_echo exactly_when every_size every_input[4 and_connectives "
    "cut_short near_those wrong_guide nobody_reads the_command several_jobs on_a_count "
    "only_the_last_digit rounded_irrational to_terminate that_terminate solve_answers as_z3 "
    "to_narrow"
)
# Most of these reword messages, or pass None and so crash at once.
RARELY_TELLING = ["string", "argument"]
ALIVE = ("survived", "no tests", "not checked")
SETTINGS = {
    "source_paths": ["src"],
    "also_copy": ["examples"],
    "pytest_add_cli_args": [
        "--tb=no",
        "--assert=plain",
        "-pno:cacheprovider",
        "-pno:unraisableexception",
    ],
    "timeout_multiplier": 3,
    "timeout_constant": 2,
    "use_git_change_detection": False,
    "track_dependencies": False,
}


def prepare(part, wide):
    folder = ROOT / "build" / "mutants" / (f"{part}-wide" if wide else part)
    unwanted = shutil.ignore_patterns("__pycache__", "*.so", "*.egg-info")
    for name in ("src", "tests", "examples"):
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(ROOT / name, folder / name, ignore=unwanted)
    package, modules, tests = PARTS[part]
    selection = [f"tests/{name}.py" for name in tests.split()]
    selection += ["-k", f"not ({' or '.join(SLOW.split())})"]
    settings = SETTINGS | {
        "disable_mutation_types": ["string.lower", "string.upper"] if wide else RARELY_TELLING,
        "only_mutate": [f"src/referee/{package}/{name}.py" for name in modules.split()],
        "pytest_add_cli_args_test_selection": selection,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    project = (ROOT / "pyproject.toml").read_text("utf-8")
    (folder / "pyproject.toml").write_text("\n".join([project, "[tool.mutmut]", *lines]), "utf-8")
    return folder


def mutmut(folder, *arguments, **keywords):
    program = [sys.executable, "-c", "from mutmut.__main__ import cli; cli()"]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "REFEREE_CORPUS": "none"}
    return subprocess.run([*program, *arguments], cwd=folder, env=environment, **keywords)


def outcomes(folder):
    """By the name of each mutant."""
    listing = mutmut(folder, "results", "--all=true", capture_output=True, text=True, check=True)
    return dict(line.strip().split(": ") for line in listing.stdout.splitlines())


def sample(folder, size):
    # mutmut has no command that only makes the mutants. This makes them, and then fails.
    mutmut(folder, "run", "--max-children", "1", "no-such-mutant", capture_output=True)
    names = sorted(outcomes(folder))
    return random.Random(0).sample(names, min(size, len(names)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--only", nargs="+", default=[], help="patterns for the mutants' names")
    parser.add_argument("--sample", type=int, help="run only this many of each part, seeded")
    parser.add_argument("--again", action="store_true", help="run only what survived last time")
    parser.add_argument("--wide", action="store_true", help="also change strings and arguments")
    parser.add_argument("--jobs", default=str(CORES), help="how many to run at once")
    options = parser.parse_args()
    for part in options.parts:
        folder = prepare(part, options.wide)
        names = sample(folder, options.sample) if options.sample else options.only
        if options.again:
            names = [name for name, outcome in outcomes(folder).items() if outcome in ALIVE]
        mutmut(folder, "run", "--max-children", options.jobs, *names, check=True)
        print(part, dict(Counter(outcomes(folder).values())))
