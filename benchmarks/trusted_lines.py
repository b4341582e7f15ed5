"""Counts the lines that each kind of verdict must trust.

Each kind is judged once, in a process of its own. Every module that this loads is counted whole,
but for the provers and the command line. Blank lines, comments and docstrings are left out.
"""

import ast
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "src"
KINDS = {
    "A plan is feasible": "check examples/plan.lp examples/plan.sol --no-prove",
    "A plan is optimal": "check examples/plan.lp examples/plan.sol",
    "A linear certificate": "verify tests/formats/1/plan.lp tests/formats/1/plan.vipr",
    "An SMT model": "check examples/shifts.smt2 examples/shifts.out",
    "An SMT `unsat`": "check examples/overtime.smt2 examples/overtime.out",
}
PROGRAM = """
import sys
from referee.cli.main import main
assert main(sys.argv[2:]) == 0
open(sys.argv[1], "w").write(" ".join(sys.modules))
"""


def loaded_files(command):
    with tempfile.NamedTemporaryFile("r") as names:
        subprocess.run(
            [sys.executable, "-c", PROGRAM, names.name, *command.split()],
            cwd=ROOT,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        modules = [name.split(".") for name in names.read().split()]
    paths = [
        SOURCE.joinpath(*parts)
        for parts in modules
        if parts[0] == "referee" and parts[1:2] not in (["provers"], ["cli"])
    ]
    files = [path / "__init__.py" if path.is_dir() else path.with_suffix(".py") for path in paths]
    return [file for file in files if file.is_file()]


def code_lines(file):
    text = file.read_text("utf-8")
    prose = {
        number
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for number in range(node.lineno, node.end_lineno + 1)
    }
    lines = enumerate(map(str.strip, text.splitlines()), 1)
    return sum(bool(line) and line[0] != "#" and number not in prose for number, line in lines)


if __name__ == "__main__":
    print("| Verdict | Files | Lines of code | All lines |\n| --- | --- | --- | --- |")
    for kind, command in KINDS.items():
        files = loaded_files(command)
        total = sum(len(file.read_text("utf-8").splitlines()) for file in files)
        print(f"| {kind} | {len(files)} | {sum(map(code_lines, files)):,} | {total:,} |")
