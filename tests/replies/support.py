"""What the solvers themselves print for a script, and short forms of a verdict."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

from tests.smt.support import verdict_of
from tests.support import require_tool

PROGRAMS = {"z3": ["z3", "-in"], "yices": ["yices-smt2", "--incremental"]}
# These two wheels have no program.
LIBRARIES = {
    "cvc5": """
import cvc5, sys
terms = cvc5.TermManager()
solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
solver.setOption("incremental", "true")
parser = cvc5.InputParser(solver, symbols)
parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.stdin.read(), "script")
while not (command := parser.nextCommand()).isNull():
    print(command.invoke(solver, symbols), end="")
""",
    "bitwuzla": """
import bitwuzla, sys
bitwuzla.Parser(bitwuzla.TermManager(), bitwuzla.Options()).parse(sys.stdin.read(), False, False)
""",
}


def printed_by(solver, script):
    command = PROGRAMS.get(solver) or [sys.executable, "-c", LIBRARIES[solver]]
    require_tool(solver, shutil.which(command[0]) if solver in PROGRAMS else find_spec(solver))
    run = subprocess.run(command, input=script, capture_output=True, text=True, check=False)
    assert run.stdout, run.stderr
    return run.stdout


def outcomes(script, answer, **options):
    """Such as "unsat core:wrong-core -proof": each claim, any reason, and what is not checked."""
    verdict = verdict_of(script, answer, search_seconds=120, **options)
    claims = [
        f"{each.claim}:{each.reason}" if each.reason else each.claim for each in verdict.claims
    ]
    return " ".join([*claims, *(f"-{name}" for name in verdict.not_checked)])
