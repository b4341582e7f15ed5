"""All that a request may hold."""

import json
from collections.abc import Mapping, Sequence
from typing import Final

from referee.verdict import UsageError

SEEDS: Final = range(1, 6)
PROBLEMS_PER_SEED: Final = 220
MOST_MEGABYTES: Final = 10
CLAIMS: Final = ("optimal", "infeasible", "unbounded", "sat", "unsat")
SECONDS: Final = ("10", "60")
PLANTS: Final = {
    "drop-up-branch": "The solver skips every branch that rounds a variable up.",
    "capped-box": "The enumeration searches too small a box.",
}

# The fields of each task with their choices, of which the first is the default. None is any text.
_PROBLEM: Final = {"problem": None, "problem_name": None, "seconds": SECONDS}
FIELDS: Final[Mapping[str, Mapping[str, Sequence[str] | None]]] = {
    "check": {
        **_PROBLEM,
        "answer": None,
        "answer_name": None,
        "claim": ("", *CLAIMS),
        # Of a linear plan. By default it is checked where the answer claims it.
        "optimality": ("", "check", "skip"),
    },
    "solve": _PROBLEM,
    "cross-check": {"plant": ("", *PLANTS)},
}


def read_request(task: str, body: bytes) -> dict[str, str]:
    """Every field of the task, as text. Raises `UsageError` for anything else."""
    try:
        given = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the request is not JSON: {error}") from error
    fields = FIELDS[task]
    if not isinstance(given, dict) or not given.keys() <= fields.keys():
        raise UsageError(f"the request must be an object with only: {', '.join(fields)}")
    request = {name: allowed[0] if allowed else "" for name, allowed in fields.items()} | given
    for name, allowed in fields.items():
        if not isinstance(request[name], str):
            raise UsageError(f"{name} must be text")
        if allowed and request[name] not in allowed:
            raise UsageError(f"{name} must be one of: {', '.join(filter(None, allowed))}")
    return request
