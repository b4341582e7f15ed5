"""Shrink the same failures of z3 with `referee shrink` and with ddSMT (`pip install ddsmt`).

Both get the same test: the script is still valid, and the same failure is proven. ddSMT runs with
its default strategy and one job. Its calls count only the different valid scripts that it tried,
although it has no means to leave out the others. Sizes are in tokens.
"""

import argparse
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Thread

from referee.fuzz.shrinking import SmtShrinking
from referee.fuzz.smt.faults import FAULTS
from referee.fuzz.smt.generators import PROFILES
from referee.fuzz.smt.outline import Outline
from referee.fuzz.smt.steps.reading import flaws
from referee.limits import NEVER
from referee.solvers.process import Budget
from referee.solvers.solver import Solver
from referee.source import Source
from referee.trials.judging import Judging
from referee.trials.trial import Trial

# ddSMT starts a program for each test. This one only asks the process that holds the judge.
CLIENT = """#!{python} -IS
import _socket, sys
line = _socket.socket(_socket.AF_UNIX)
line.connect({address!r})
line.send(sys.argv[1].encode())
sys.exit(line.recv(1)[0])
"""
CORPUS_CASES = [
    ("wrong-answers/z3-second-query-short-string/problem.smt2", None),
]


def trial_of(fault):
    z3 = Solver.locate("z3", budget=Budget(timeout=2))
    if fault == "false-unsat":
        return Trial(z3, fault=FAULTS[fault], reference=z3)
    return Trial(z3, Judging(prove=False), fault=FAULTS.get(fault))


def failure_of(trial, text):
    return trial.run(Source("problem.smt2", text)).failure


def first_failure(profile, fault, seed):
    trial = trial_of(fault)
    for index in range(1000):
        text = PROFILES[profile].generate(seed, index).text
        if failure_of(trial, text) is not None:
            return f"{profile} {seed}-{index}", fault, text
    raise SystemExit(f"z3 does not fail on {profile} with {fault}")


def cases(corpus, seed):
    yield first_failure("ufdt", None, seed)
    yield first_failure("partial", None, seed)
    for fault in FAULTS.values():
        yield first_failure(fault.profile, fault.name, seed)
    for path, fault in CORPUS_CASES:
        yield path, fault, (corpus / path).read_text()


def by_referee(trial, text):
    shrinking = SmtShrinking(trial, ".smt2", text, trial.run(Source("problem.smt2", text)))
    shrinking.run(NEVER)
    return shrinking.text, 1 + shrinking.calls


def by_ddsmt(ddsmt, trial, text, folder):
    failure, known_flaws, answers = failure_of(trial, text), flaws(Outline.of(text)), {}

    def still_fails(path):
        outline = Outline.of(Path(path).read_text())
        script = outline.script()
        if script not in answers and flaws(outline) <= known_flaws:
            answers[script] = failure_of(trial, script) == failure
        return answers.get(script, False)

    def serve():
        while path := (line := server.accept()[0]).recv(4096):
            with line:
                line.send(bytes([still_fails(path.decode())]))

    address, client = str(folder / "judge"), folder / "client"
    client.write_text(CLIENT.format(python=sys.executable, address=address))
    client.chmod(0o700)
    problem, result = folder / "problem.smt2", folder / "result.smt2"
    problem.write_text(text)
    result.write_text(text)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(address)
        server.listen()
        Thread(target=serve, daemon=True).start()
        command = [ddsmt, "-qq", "--timeout", "600", problem, result, client]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return result.read_text(), len(answers)


def tokens(text):
    return len(Outline.of(text).tokens) - 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds smt/ and wrong-answers/")
    parser.add_argument("ddsmt", help="its executable")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print("| problem | planted fault | size | Referee | ddSMT | calls: Referee | ddSMT |")
    print("| --- " * 7 + "|")
    rows = []
    for name, fault, text in cases(args.corpus, args.seed):
        trial = trial_of(fault)
        if failure_of(trial, text) is None:
            raise SystemExit(f"this z3 does not fail on {name}")
        ours, our_calls = by_referee(trial, text)
        with tempfile.TemporaryDirectory() as folder:
            theirs, their_calls = by_ddsmt(args.ddsmt, trial, text, Path(folder))
        rows.append((tokens(text), tokens(ours), tokens(theirs), our_calls, their_calls))
        print("|", " | ".join(map(str, [name, fault or "none", *rows[-1]])), "|", flush=True)
    print("| all | |", " | ".join(str(sum(column)) for column in zip(*rows, strict=True)), "|")
    return int(any(row[1] > row[2] or row[3] >= row[4] for row in rows))


if __name__ == "__main__":
    raise SystemExit(main())
