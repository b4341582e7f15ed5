"""Why a file could not be read, where the reader that stopped is not the one to know."""

import re
from difflib import get_close_matches
from itertools import islice
from typing import Final

from referee.linear.numbers import quoted
from referee.source import Source

_HEADINGS: Final = (
    *("Minimize", "Maximize", "Subject To", "Bounds", "General", "Generals", "Integer", "Integers"),
    *("Binary", "Binaries", "Semi-Continuous", "General Constraints", "End"),
)
_MPS_HEADINGS: Final = ("ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "OBJSENSE", "ENDATA")
_LANGUAGES: Final = (
    (
        r"(?:/\*|//|(?:max|min)\w*\s*:).*;",
        "lp_solve's own LP format, which is not CPLEX's: "
        "convert it with lp_solve -parse FILE -wfmps FILE.mps",
    ),
    (
        r"(?:#[^\n]*+\n)*+(?:var|set|param)\s.*;",
        "an AMPL or MathProg model: write it as MPS, with glpsol --check -m FILE --wfreemps OUT",
    ),
    (r"[gb]3 \d+ \d+", "an AMPL .nl file: export the model as MPS or LP"),
    (r"STATISTICS\n", "SCIP's CIP format: write the problem as MPS or LP"),
)
_LOGS: Final = (
    ("Welcome to the CBC", "CBC", "-solution FILE"),
    ("Running HiGHS", "HiGHS", "--solution_file FILE"),
    ("GLPSOL", "GLPK", "-w FILE"),
    ("SCIP version", "SCIP", "write solution FILE"),
    ("Gurobi Optimizer version", "Gurobi", "ResultFile=FILE.sol"),
    ("Welcome to IBM", "CPLEX", "write FILE.sol"),
)
_VALUE_LINE: Final = re.compile(r"[^\s<>]++(?:\s*+[=:]\s*+|\s++)[-+]?[\d.]\S*+|\S*[,;]-?[\d.]++")
_PROBLEM_LINE: Final = re.compile(r"(?:subject to|s\.t\.|st|such that|rows):?", re.IGNORECASE)
_SHORT: Final = 200


def mistyped_heading(text: str, is_mps: bool = False) -> str | None:
    """Says so if `text` is nearly a section's heading."""
    headings = {heading.lower(): heading for heading in (_MPS_HEADINGS if is_mps else _HEADINGS)}
    word = " ".join(text[:40].lower().split())
    if word in headings or not word.replace(" ", "").replace("-", "").isalpha():
        return None
    close = get_close_matches(word, headings, 1, 0.8)
    if not close:
        return None
    return f"{quoted(text.strip())} is not a section: did you mean {headings[close[0]]}?"


def mistyped_near(source: Source, line: int, is_mps: bool) -> tuple[int, str] | None:
    """A mistyped heading on that line or just above it, where a reader went astray."""
    above = [each for each in enumerate(islice(source.lines(), line), 1) if each[1].strip()]
    for number, text in reversed(above[-3:]):
        if cause := mistyped_heading(text, is_mps):
            return number, cause
    return None


def other_language(opening: list[str]) -> str | None:
    """Which language a model is in, if it is one that we know and do not read."""
    text = "".join(line[:_SHORT] + line[_SHORT:][-1:] + "\n" for line in opening)
    for pattern, language in _LANGUAGES:
        if re.match(pattern, text, re.DOTALL | re.IGNORECASE):
            return f"this is in {language}"
    return None


def lists_values(opening: list[str]) -> bool:
    listed = sum(_VALUE_LINE.fullmatch(line[:_SHORT]) is not None for line in opening)
    return 2 * listed >= len(opening) and not is_problem(opening)


def is_problem(opening: list[str]) -> bool:
    first = next((line for line in opening if not line.startswith(("\\", "*"))), "").lower()
    return first.startswith(("min", "max", "name", "rows", "objsense")) and (
        first in ("minimize", "maximize") or any(map(_PROBLEM_LINE.fullmatch, opening))
    )


def other_output(opening: list[str]) -> str | None:
    """What a solver's output is, if it is one that we know and that holds no answer to read."""
    if any(line.startswith("# = Solver Results") for line in opening[:3]):
        return "these are Pyomo's results in YAML: write them with format='json'"
    for start, solver, option in _LOGS:
        if any(line.startswith(start) for line in opening[:20]):
            return f"this is {solver}'s log, not its solution file, which {option} writes"
    return None
