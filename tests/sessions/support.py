"""A sound incremental solver, and ways to make it misbehave."""

from referee.solvers.installation import find
from tests.runs.support import program, require_solver, run

SESSION = """(set-logic QF_LIA)
(declare-const x Int)
(assert (> x 0))
(check-sat)
(get-value (x (+ x 1)))
(push 1)
(assert (< x 0))
(check-sat)
(get-model)
(pop 1)
(assert (> x 7))
(check-sat)
"""

# It passes each line to Yices, after running `before`, and prints what comes back after `after`.
_PROXY = """
import os, signal, subprocess, sys, time
if "--version" in sys.argv:
    sys.exit(print("proxy 1.0"))
options = [{yices!r}, "--incremental", "--smt2-model-format"]
yices = subprocess.Popen(options, stdin=-1, stdout=-1, text=True)
queries, flush = 0, True
for line in sys.stdin:
    queries += line.startswith("(check-sat")
    {before}
    print(line, end="", file=yices.stdin, flush=True)
    response = yices.stdout.readline()
    while response.count("(") > response.count(")"):
        response += yices.stdout.readline()
    {after}
    print(response, end="", flush=flush)
    if line.startswith("(exit"):
        break
{finally_}
"""


def proxy(folder, before="pass", after="pass", finally_="pass"):
    require_solver("yices")
    yices = find("yices", None, False).path
    source = _PROXY.format(yices=yices, before=before, after=after, finally_=finally_)
    return program(folder / "proxy", source)


def session(solver, out, *arguments):
    return run(solver, out, "--shrink-time=0", *arguments, command="session")


def script_in(folder, text=SESSION):
    (folder / "a.smt2").write_text(text)
    return folder / "a.smt2"
