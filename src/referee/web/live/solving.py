"""A model solved for the page: the relaxation beside the integer plan, and its explanation."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from referee.judge.linear.evidence import gap_text
from referee.judge.linear.explain.choice import explain_problem
from referee.judge.linear.solve import solve_problem
from referee.judge.options import Family, Options, family_of
from referee.judge.solution import Unfinished
from referee.judge.solve import solve_source
from referee.linear.answer import Status
from referee.linear.numbers import short_text, to_exact
from referee.linear.problem import Problem
from referee.linear.read import read_problem
from referee.source import Source
from referee.verdict import Undecided
from referee.web.exhibits.cards import Block, Card, Figure, figure
from referee.web.exhibits.linear import explanation_cards, optimum_card, relaxation_of
from referee.web.exhibits.plan import plan_card, point_of

_TONES: Final = {"optimal": "verified", "sat": "verified", "unbounded": "endless"}
_WITHOUT_OPTIMUM: Final = {
    "infeasible": "It is proved that no plan keeps every row and bound.",
    "unbounded": "It is proved that every plan has a better one.",
}


class Side(NamedTuple):
    title: str
    tone: str
    status: str
    text: str
    objective: Figure | None = None
    blocks: Sequence[Block] = ()
    printed: str = ""


class Solved(NamedTuple):
    sides: Sequence[Side]
    cautions: Sequence[str] = ()
    cards: Sequence[Card] = ()


def solved(source: Source, options: Options) -> Solved:
    if family_of(source) is Family.SMT:
        return Solved([_smt(source, options)])
    problem = read_problem(source)
    if problem.has_integers():
        sides = [
            _linear("Relaxation", relaxation_of(problem), options),
            _linear("Integer plan", problem, options),
        ]
    else:
        sides = [_linear("Plan", problem, options)]
    status, cards = sides[-1].status, []
    if status in _WITHOUT_OPTIMUM or (status == Status.OPTIMAL and problem.is_plain_lp()):
        explanation = explain_problem(problem, None, None, options)
        cards = list(explanation_cards(source, problem, explanation))
    notes = [f"Note: {warning}" for warning in problem.warnings]
    if status in _WITHOUT_OPTIMUM:
        # The explanation takes the place of the plan.
        why = cards.pop(0)
        sides[-1], notes = sides[-1]._replace(blocks=why.blocks), [*why.cautions, *notes]
    return Solved(sides, notes, cards)


def _smt(source: Source, options: Options) -> Side:
    try:
        solution = solve_source(source, options)
    except Undecided as undecided:
        return Side("Answer", "undecided", "undecided", str(undecided))
    tone = _TONES.get(solution.status, "none")
    return Side("Answer", tone, solution.status, "With checked evidence.", printed=str(solution))


def _linear(title: str, problem: Problem, options: Options) -> Side:
    try:
        solution = solve_problem(problem, options)
    except Unfinished as unfinished:
        return _best_found(title, problem, unfinished)
    except Undecided as undecided:
        return Side(title, "undecided", "undecided", str(undecided))
    status = solution.status
    side = Side(title, _TONES.get(status, "none"), status, _WITHOUT_OPTIMUM.get(status, ""))
    if solution.objective is None:
        return side
    return side._replace(
        text=f"The {'highest' if problem.maximize else 'lowest'} objective, proved with no gap.",
        objective=figure(to_exact(solution.objective)),
        blocks=optimum_card(title, problem, solution).blocks,
    )


def _best_found(title: str, problem: Problem, unfinished: Unfinished) -> Side:
    proved = unfinished.so_far.to_json()["so_far"]
    if "values" not in proved:
        return Side(title, "undecided", "undecided", str(unfinished))
    text = "The best plan that was found. It holds, but a better one may exist"
    value = to_exact(proved["objective"])
    if "bound" in proved:
        bound = to_exact(proved["bound"])
        text += f"; none is better than {short_text(bound)}, a gap of {gap_text(value, bound)}"
    card = plan_card(title, problem, point_of(problem, proved["values"]))
    return Side(title, "undecided", "not proved best", f"{text}.", figure(value), card.blocks)
