"""Which tool wrote an answer, by its first lines. Only that tool's reader is then loaded."""

import re
from typing import Final

# The module that reads each form, and how the form starts: in lower case, with single blanks.
_STARTS: Final = (
    ("highs", r"model status$|columns\nindex|\d++ \d++ : number of columns and rows"),
    (
        "cbc",
        r"(?:optimal|(?:integer )?infeasible|unbounded|stopped on|status unknown)"
        r".*? - objective value",
    ),
    ("glpk", r"c problem:|problem:.*+\nrows:|s (?:bas|mip|ipt) \d++ \d++ "),
    ("scip", r"solution status:|no solution available|objective value:.*+(?:\Z|\n.*\(obj:)"),
    ("cplex", r"<\?xml|<cplex|<!"),
    ("gurobi", r"(?=#)(?:.*+\n){0,2}?# ?objective value ?="),
    ("documents", r'\{\s?["}]'),
    (
        "xpress",
        r'name(?: .*+)?\n[csdr] \S|problem statistics$|\d++,"[^"\n]*+","[a-z] ?","[^"]{2}",',
    ),
    ("python_mip", r"feasible solution - objective "),
    (
        "lp_solve",
        r"(?:.*+\n)*?(?:value of objective function:|actual values of the variables|model name:"
        r"|(?:this problem is (?:infeasible|unbounded)|suboptimal solution|timeout|user aborted"
        r"|accuracy error|out of memory|the b&b routine failed)$|the model is sub-optimal\.)",
    ),
)
_ENOUGH: Final = 2000


def origin(opening: list[str]) -> str | None:
    """The name of the module that reads it; None for a plain list or table."""
    text = "\n".join(" ".join(line[:_ENOUGH].lower().split()) for line in opening)
    return next((name for name, start in _STARTS if re.match(start, text, re.MULTILINE)), None)
