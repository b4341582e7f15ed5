"""The cards of a linear answer: what it breaks, what is better, why, and the plan itself."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

from gmpy2 import mpq

from referee.judge.explanation import Explanation
from referee.judge.linear.explain.choice import explain_problem
from referee.judge.linear.solve import solve_problem
from referee.judge.options import Options
from referee.judge.solution import Solution
from referee.linear.answer import Answer, Status
from referee.linear.numbers import short_text, to_exact
from referee.linear.problem import Problem
from referee.source import Source
from referee.verdict import Claim, Outcome, Reason, Undecided, Verdict
from referee.verdict.words import plural
from referee.web.exhibits.cards import Block, Card, Figure, Line, figure, table
from referee.web.exhibits.explained import explanation_card
from referee.web.exhibits.faults import Demand, Places, conflict_demands, faults_of
from referee.web.exhibits.plan import NO_FAULT, Prices, plan_card, point_of

_BROKEN: Final = (Reason.VIOLATED_CONSTRAINT, Reason.TOLERANCE_LEAK)
_BETTER: Final = {
    Outcome.REFUTED: "A better plan",
    Outcome.UNDECIDED: "A plan that may be better",
    Outcome.VERIFIED: "A better plan, inside the allowed gap",
}


def answer_cards(
    source: Source, problem: Problem, answer: Answer, verdict: Verdict, options: Options
) -> Iterator[Card]:
    """`options` limit the search for an explanation, and `source` the search for lines."""
    plan = None if answer.point is None else answer.point.values
    at_fault, is_marked = NO_FAULT, False
    for claim in verdict.claims:
        if plan is not None and claim.facts.get("violations") and not is_marked:
            places, faults = Places(problem), faults_of(claim.facts["violations"])
            at_fault, is_marked = places.at_fault(faults, claim.outcome), True
            yield places.card(faults, plan, claim.outcome)
            yield from _marked(source, places, [fault.demand for fault in faults])
        yield from _evidence(problem, claim)
    is_explained = options.prove and _is_worth_explaining(problem, verdict)
    explanation = _explanation(problem, plan, verdict, options) if is_explained else None
    # What to do next comes before the plan, and prices after it.
    if explanation is not None and (plan is None or at_fault is not NO_FAULT):
        yield from explanation_cards(None if is_marked else source, problem, explanation)
        explanation = None
    if plan is not None:
        prices = _printed_prices(problem, answer, verdict)
        yield plan_card("The answer's plan", problem, plan, prices, at_fault)
    if explanation is not None:
        yield from explanation_cards(source, problem, explanation)
    elif options.prove and plan is not None and not is_explained:
        yield from _relaxation(problem, options)


def explanation_cards(
    source: Source | None, problem: Problem, explanation: Explanation
) -> Iterator[Card]:
    card = explanation_card(explanation)
    yield card._replace(cautions=[each for each in card.cautions if each not in problem.warnings])
    for part in explanation.parts:
        if part.kind == "conflict" and source is not None:
            yield from _marked(source, Places(problem), list(conflict_demands(part)))


def relaxation_of(problem: Problem) -> Problem:
    relaxed = problem.copy()
    for column in relaxed.columns:
        column.integer = False
    return relaxed


def optimum_card(title: str, problem: Problem, optimum: Solution) -> Card:
    prices = Prices(about="Only an LP has prices.")
    if problem.is_plain_lp():
        prices = Prices({"Price": optimum.prices}, {"Reduced cost": optimum.reduced_costs})
    return plan_card(title, problem, point_of(problem, optimum.values), prices)


def _explanation(
    problem: Problem, plan: list[mpq] | None, verdict: Verdict, options: Options
) -> Explanation:
    # Only to prepare a search takes long on a large problem.
    if options.deadline.expired():
        return Explanation("undecided", f"{Reason.TIME_LIMIT}: the check used up the time")
    return explain_problem(problem, plan, verdict, options)


def _is_worth_explaining(problem: Problem, verdict: Verdict) -> bool:
    """The optimum of a MILP has no prices, and its explanation would only prove it again."""
    if any(claim.reason in _BROKEN or claim.facts.get("unbounded") for claim in verdict.claims):
        return True
    if verdict.answer in (Status.INFEASIBLE, Status.UNBOUNDED, Status.INFEASIBLE_OR_UNBOUNDED):
        return verdict.reason in (None, Reason.PROVEN_INFEASIBLE)
    is_feasible = bool(verdict.claims) and verdict.claims[0].outcome is Outcome.VERIFIED
    return is_feasible and problem.is_plain_lp()


def _marked(source: Source, places: Places, demands: Sequence[Demand]) -> Iterator[Card]:
    try:
        listing = places.listing(source, demands)
    except Undecided as limit:
        yield Card("file", "In the problem", cautions=[f"Its lines are not shown: {limit}."])
    else:
        if listing is not None:
            yield Card("file", "In the problem", listing=listing)


def _evidence(problem: Problem, claim: Claim) -> Iterator[Card]:
    if changes := claim.facts.get("changes"):
        yield _changes(problem, claim, changes)
    elif claim.reason is Reason.FEASIBLE_POINT:
        yield plan_card("A feasible plan", problem, point_of(problem, claim.facts["point"]))
    if widening := claim.facts.get("widening"):
        yield _widening(widening["rows"])


def _changes(problem: Problem, claim: Claim, changes: Sequence[Mapping[str, Any]]) -> Card:
    keys = ("value", "better", "gain")
    lines = (Line(c["name"], "", [figure(to_exact(c[key])) for key in keys]) for c in changes)
    title = _BETTER[claim.outcome]
    text = f"It changes {plural(len(changes), 'column')}"
    text += ", the largest effect on the objective first." if changes[1:] else "."
    if same := problem.own_columns() - len(changes):
        text += f" {plural(same, 'other')} stay{'s' * (same == 1)} the same."
    changed = table(["Column", "Answer", "Better plan", "Gain"], lines, len(changes))
    return Card("changes", title, text, [Block(table=changed)])


def _widening(amounts: Mapping[str, str]) -> Card:
    def line(name: str, amount: mpq) -> Line:
        return Line(name, "", [Figure(short_text(amount, 2), figure(amount).exact)])

    lines = (line(name, to_exact(amount)) for name, amount in amounts.items())
    text = (
        "The problem's numbers were rounded, and its rows disagree in their last digits."
        f" This result widens {plural(len(amounts), 'row')} by as little as is needed."
    )
    widened = table(["Row", "Widened by"], lines, len(amounts))
    return Card("rounding", "The rounding of the data", text, [Block(table=widened)])


def _printed_prices(problem: Problem, answer: Answer, verdict: Verdict) -> Prices:
    if answer.duals is None or not problem.is_plain_lp():
        return Prices()
    prices = dict(zip((row.name for row in problem.rows), answer.duals.values, strict=True))
    costs = {}
    if answer.reduced_costs is not None:
        names = (column.name for column in problem.columns)
        costs = {"Reduced cost": dict(zip(names, answer.reduced_costs.values, strict=True))}
    standing = next((c.outcome for c in verdict.claims if c.claim == "prices"), "not checked")
    return Prices({"Price": prices}, costs, f"These prices are the solver's own: {standing}.")


def _relaxation(problem: Problem, options: Options) -> Iterator[Card]:
    """An integer plan has no prices, so those of the relaxation stand beside its own plan."""
    if not problem.has_integers() or problem.extensions() or options.deadline.expired():
        return
    title, relaxed = "The relaxation, where integers may be split", relaxation_of(problem)
    try:
        optimum = solve_problem(relaxed, options)
    except Undecided as undecided:
        yield Card("relaxation", title, cautions=[f"It was not solved: {undecided}."])
        return
    if optimum.status == Status.OPTIMAL:
        card = optimum_card(title, relaxed, optimum)
        text = f"{card.text} This is another plan, and its prices are only a guide."
        yield card._replace(kind="relaxation", text=text)
