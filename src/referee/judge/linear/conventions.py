"""Tell a wrong answer from a right answer to the solver's own reading of the file."""

from collections.abc import Iterator
from itertools import product
from typing import Final, NamedTuple

from referee.linear.answer import Answer, Printed, Status
from referee.linear.conventions import OPTIONAL, Corner
from referee.linear.problem import Problem
from referee.linear.read import read_problem
from referee.source import Source
from referee.verdict import Claim, Outcome, Reason

_SOLVER_NAMES: Final = {
    "highs": "HiGHS",
    "scip": "SCIP",
    "cbc": "CBC",
    "glpk": "GLPK",
    "cplex": "CPLEX",
    "docplex": "DOcplex",
    "gurobi": "Gurobi",
    "pyomo": "Pyomo",
    "xpress": "Xpress",
}


class Reading(NamedTuple):
    """A problem and its answer as the solver may have meant them, and the habits that assumes."""

    problem: Problem
    answer: Answer
    habits: list[str]


def other_readings(source: Source, problem: Problem, answer: Answer) -> Iterator[Reading]:
    """The solver's known ways of reading this file and of printing this answer."""
    known = [corner for corner in problem.corners if answer.solver in corner.readings.solvers]
    choices = [[(), (corner,)] if corner in OPTIONAL else [(corner,)] for corner in known]
    for choice in product(*choices):
        corners: list[Corner] = [corner for chosen in choice for corner in chosen]
        theirs = read_problem(source, frozenset(corners)) if corners else problem
        habits = [corner.readings.theirs for corner in corners]
        if answer.maximize not in (None, theirs.maximize):
            theirs = theirs.copy()
            theirs.maximize = not theirs.maximize
            sense = "maximised" if theirs.maximize else "minimised"
            habits.append(f"says that it {sense}, which the file does not ask for")
        if habits:
            yield Reading(theirs, answer, habits)
        for meant, habit in _other_meanings(theirs, answer):
            yield Reading(theirs, meant, [*habits, habit])
    if answer.solver == "python-mip" and problem.objective_place is not None:
        theirs = problem.copy()
        theirs.maximize = True
        yield Reading(theirs, answer, ["leaves out of its MPS files that it maximises"])


def _other_meanings(problem: Problem, answer: Answer) -> Iterator[tuple[Answer, str]]:
    if answer.solver == "cbc" and problem.maximize and answer.objective is not None:
        yield _negated(answer), "may print a maximum negated"
    if answer.at_gap and answer.status is Status.OPTIMAL:
        habit = "stops at the gap that its user allows, which this file omits; --gap states it"
        yield answer._replace(status=Status.STOPPED), habit
    if Corner.PULP_FILE in problem.corners and not answer.solver and answer.objective is not None:
        yield answer._replace(objective=None), "leaves an objective's constant out of its files"
    if answer.doubt:
        yield Answer(Status.UNKNOWN, solver=answer.solver), answer.doubt


def _negated(answer: Answer) -> Answer:
    """Prices are left out: releases that negate the maximum differ in what they do to them."""
    objective = answer.objective and Printed(-answer.objective.value, answer.objective.radius)
    return answer._replace(objective=objective, duals=None, reduced_costs=None)


def excused(claims: list[Claim], theirs: list[Claim], reading: Reading) -> list[Claim]:
    """`claims`, less the refutations that vanish in the solver's reading.

    An answer that is wrong in both readings stays refuted, even if for different reasons.
    """
    wrong = {claim.claim for claim in theirs if claim.outcome is Outcome.REFUTED}
    refuted = {claim.claim for claim in claims if claim.outcome is Outcome.REFUTED}
    if wrong and not wrong & refuted:
        return claims
    return [
        _ambiguous(claim, reading) if claim.claim in refuted - wrong else claim for claim in claims
    ]


def _ambiguous(claim: Claim, reading: Reading) -> Claim:
    solver = _SOLVER_NAMES.get(reading.answer.solver, reading.answer.solver)
    if not solver:
        solver = "PuLP" if Corner.PULP_FILE in reading.problem.corners else "the solver"
    return Claim(
        claim.claim,
        Reason.AMBIGUOUS_CONVENTION,
        f"it depends on a convention: {solver} {', and '.join(reading.habits)}",
        details=[f"as we read the files, {claim.summary}", *claim.details],
        facts=claim.facts | {"conventions": reading.habits},
    )
