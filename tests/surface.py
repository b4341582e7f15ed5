"""Describes what a program can rely on: names, arguments, flags, reasons and JSON keys.

Run under a release, it prints that release's record for `tests/formats/surface/`.
"""

import argparse
import contextlib
import inspect
import io
import json
import tempfile
from importlib import import_module
from pathlib import Path

import referee
from referee.cli.main import COMMANDS, main

ROOT = Path(__file__).resolve().parent.parent
CALLS = [
    "check examples/plan.lp examples/plan.sol",
    "check examples/plan.lp examples/plan.wrong.sol",
    "check examples/plan.lp examples/plan.sol --no-prove",
    "check examples/plan.lp {broken}",
    "check examples/shifts.smt2 examples/shifts.out",
    "check examples/shifts.smt2 examples/shifts.wrong.out",
    "check examples/overtime.smt2 examples/overtime.out",
    "check {lp} {lp_answer}",
    "check {infeasible} {infeasible_answer}",
    "solve examples/plan.lp",
    "solve examples/shifts.smt2",
    "solve examples/overtime.smt2",
    "solve {lp}",
    "solve {infeasible}",
    "solve tests/formats/1/ray.lp",
    "verify tests/formats/1/plan.lp tests/formats/1/plan.vipr",
    "verify tests/formats/1/ray.lp tests/formats/1/ray.vipr",
    "verify tests/formats/1/steps.smt2 tests/formats/1/steps.cert",
    "ledger tests/formats/1/runs",
]
FILES = {
    "broken": "chairs 100\ntables 5\ncabinets 8\n",
    "lp": "Maximize\n x + y\nSubject To\n a: x + 2 y <= 4\n b: 3 x + y <= 7\nEnd\n",
    "lp_answer": "status: optimal\nx 2\ny 1\n",
    "infeasible": "Minimize\n x\nSubject To\n a: x + y >= 2\n b: x <= 1\nBounds\n y <= 0\nEnd\n",
    "infeasible_answer": "status: infeasible\n",
}


def parameters(function):
    return [
        f"{position if p.kind is p.POSITIONAL_OR_KEYWORD else p.kind.name} {p.name}"
        + ("" if p.default is p.empty else f"={p.default!r}" if is_plain(p.default) else "=")
        for position, p in enumerate(inspect.signature(function).parameters.values())
    ]


def is_plain(value):
    return value is None or type(value) in (bool, int, float, str)


def python_names():
    names = {"reasons": [f"{r.name} {r} {r.outcome} {r.is_defect}" for r in referee.Reason]}
    for name in referee.__all__:
        item = getattr(referee, name)
        if not inspect.isclass(item):
            names[name] = parameters(item)
            continue
        own = [cls for cls in item.__mro__ if cls.__module__.startswith("referee")]
        names[name] = sorted({key for cls in own for key in vars(cls) if key[0] != "_"})
        if any("__init__" in vars(cls) for cls in own) and name not in ("Outcome", "Reason"):
            names[f"{name}()"] = parameters(item.__init__)
    return names


def flags(command):
    parser = argparse.ArgumentParser()
    import_module(f"referee.cli.{command}").add_arguments(parser)
    positional = [action for action in parser._actions if not action.option_strings]
    words = [f"{k} {'optional' * (a.nargs in ('?', '*'))}" for k, a in enumerate(positional)]
    for action in parser._actions:
        for flag in action.option_strings:
            words.append(f"{flag} {action.nargs}")
            words += [f"{flag} required"] if action.required else []
            words += [f"{flag}={choice}" for choice in action.choices or ()]
    return words


def key_paths(data, path=""):
    if isinstance(data, list):
        return {found for item in data for found in key_paths(item, f"{path}[]")}
    # Which rules a proof uses is data, though they are keys.
    if not isinstance(data, dict) or path.endswith(".rules"):
        return {f"{path} {type(data).__name__}"}
    return {found for key, value in data.items() for found in key_paths(value, f"{path}.{key}")}


def json_keys(call):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(ROOT):
        paths = {name: Path(folder, name) for name in FILES}
        for name, path in paths.items():
            path.write_text(FILES[name])
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            status = main([*(word.format(**paths) for word in call.split()), "--json"])
    return [f"exit {status}", *sorted(key_paths(json.loads(printed.getvalue())))]


def surface():
    return {
        **python_names(),
        **{f"referee {command}": flags(command) for command in COMMANDS},
        **{f"referee {call} --json": json_keys(call) for call in CALLS},
    }


if __name__ == "__main__":
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
