"""What the page asks for, done in a child process: `python -m referee.web.live.tasks TASK`.

The request is JSON on standard input, and each line of the output is one event. A request holds
texts and labels only, so it cannot name a file or a program.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any, Final

from referee.judge.options import Family, Options
from referee.limits import collect_rarely
from referee.source import Source
from referee.verdict import InputError, Undecided, UsageError
from referee.web.answer import Optimality, checked, result_of
from referee.web.exhibits.listing import Mark, listing_of
from referee.web.live import choices
from referee.web.live.solving import solved
from referee.web.pages import fragment

Request = Mapping[str, str]
Events = Iterator[dict[str, Any]]


def check(request: Request) -> Events:
    problem, answer = _source(request, "problem"), _source(request, "answer")
    claim, optimality = request["claim"], Optimality(request["optimality"])
    if claim == "optimal":
        claim, optimality = "", Optimality.CHECK
    try:
        it = checked(problem, answer, _options(request)._replace(claim=claim or None), optimality)
        yield {"html": fragment("checked.html", result=result_of(it, it.options))}
    except (InputError, UsageError) as error:
        yield _refusal(error, problem, answer)


def solve(request: Request) -> Events:
    problem = _source(request, "problem")
    try:
        yield {"html": fragment("solved.html", solved=solved(problem, _options(request)))}
    except InputError as error:
        yield _refusal(error, problem)


def cross_check(request: Request) -> Events:
    """The problems and the trial of `referee fuzz milp --profile classic --oracle enumeration`."""
    from referee.fuzz.catalog import Domain, profile_named, trial_for
    from referee.solvers.solver import Solver
    from referee.trials.judging import Judging
    from referee.trials.record import AGREED

    solver, profile = Solver.locate("builtin"), profile_named(Domain.MILP, "classic")
    trial = trial_for(Family.LINEAR, solver, Judging(), request["plant"] or None, oracle=True)
    for seed, index in product(choices.SEEDS, range(choices.PROBLEMS_PER_SEED)):
        text = profile.generate(seed, index).text
        record = trial.run(Source("problem.lp", text))
        event: dict[str, Any] = {"seed": seed, "index": index}
        if (settlement := record.settlement) is not None:
            dispute = {**event, "text": text, "settlement": settlement}
            event["direction"] = settlement.direction
            event["convicted"] = record.convicted
            event["html"] = fragment("dispute.html", dispute=dispute)
        elif record.oracle != AGREED:
            raise Undecided(record.detail, record.reason)
        yield event


_TASKS: Final[dict[str, Callable[[Request], Events]]] = {
    "check": check,
    "solve": solve,
    "cross-check": cross_check,
}


def _source(request: Request, role: str) -> Source:
    """Its name tells an error in the problem from one in an answer of the same name."""
    name = request[f"{role}_name"]
    is_unique = role == "problem" or name != request["problem_name"]
    return Source(name if name and is_unique else role, request[role])


def _options(request: Request) -> Options:
    return Options(search_seconds=float(request["seconds"]))


def _refusal(error: InputError | UsageError, *sources: Source) -> dict[str, Any]:
    marked = None
    if isinstance(error, InputError) and error.line is not None:
        for source in sources:
            if source.name == error.file:
                # The fault may be that it has no lines to show.
                with suppress(InputError):
                    marked = listing_of(source, [Mark([error.line])])
    return {"html": fragment("refusal.html", message=str(error), listing=marked)}


if __name__ == "__main__":
    collect_rarely()
    for event in _TASKS[sys.argv[1]](json.load(sys.stdin)):
        print(json.dumps(event), flush=True)
