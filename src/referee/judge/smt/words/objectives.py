"""Says what became of the objectives."""

from collections.abc import Sequence
from typing import Any

from referee.judge.options import Options
from referee.judge.smt.evidence import Satisfied
from referee.judge.smt.model_text import evaluator_of
from referee.judge.smt.optima import Optimum
from referee.judge.smt.words import Words
from referee.judge.smt.words.unsat import satisfied
from referee.smt.evaluation.values import is_exact
from referee.smt.syntax.requests import Objective
from referee.smt.syntax.scopes import Query

Targets = Sequence[tuple[Objective, Optimum]]


def other_value(objective: Objective, optimum: Optimum, value: Any) -> Words:
    summary = f"{objective.name} is printed as {optimum.value}, but the model makes it {value}"
    facts = {"term": objective.name, "printed": str(optimum.value), "value": str(value)}
    return Words(summary, facts=facts)


def out_of_reach(targets: Targets) -> Words:
    return Words(f"a checked certificate shows that no model has {_listed(targets)}")


def attained(targets: Targets, is_box: bool) -> Words:
    facts = {"objectives": [[each.name, str(optimum.value)] for each, optimum in targets]}
    subject = "checked models, one for each, have" if is_box else "a checked model has"
    return Words(f"{subject} {_listed(targets)}", facts=facts)


def none_better(targets: Targets, priority: str) -> Words:
    verb = "dominates" if priority == "pareto" else "improves on"
    return Words(f"a checked certificate shows that no model {verb} {_listed(targets)}")


def better(targets: Targets, found: Satisfied, query: Query, options: Options) -> Words:
    evaluator = evaluator_of(found.model, query.scope, options)
    values = [(each.name, evaluator.value(each.term)) for each, _ in targets]
    theirs = " and ".join(f"{name} = {value}" for name, value in values if is_exact(value))
    _, details, facts = satisfied(found, "")
    summary = f"{_listed(targets)} is not optimal: a checked model has {theirs or 'better values'}"
    return Words(summary, details, facts)


def _listed(targets: Targets) -> str:
    return " and ".join(_stated(*each) for each in targets)


def _stated(objective: Objective, optimum: Optimum) -> str:
    if optimum.value is None:
        return f"{objective.name} beyond every bound"
    return f"{objective.name} {'=' if optimum.is_attained else 'just short of'} {optimum.value}"
