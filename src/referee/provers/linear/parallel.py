"""Searches subtrees in forked processes, which send their proofs back as plain tuples."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import Any

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.provers.linear.forking import forked
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step, in_order
from referee.provers.linear.tree import Node

Found = tuple[Step | None, list[mpq] | None]
"""The step that closes a node, if it was found, and the best point."""


def in_parallel(
    model: Model, nodes: list[Node], work: Callable[[Node], Found], jobs: int, deadline: Deadline
) -> Generator[tuple[Node, Found], None, None]:
    """A step that exists before the fork has the same address in every process."""
    shared = {id(step): step for step in in_order(_steps(model, nodes), set(), deadline)}
    known = set(shared.values())

    def task(number: int) -> Any:
        proof, point = work(nodes[number])
        fresh = in_order([proof] if proof else [], known, NEVER)
        return number, [_packed(step, model) for step in fresh], proof and id(proof), point

    with closing(forked(task, len(nodes), jobs, deadline)) as results:
        for number, packed, last, point in results:
            steps: dict[int, Step] = {}
            for key, terms, sense, rhs, rule, cited, text, depths in packed:
                premises = [steps.get(k) or shared[k] for k in cited]
                terms = model.objective if terms is None else terms
                steps[key] = Step(terms, sense, rhs, rule, premises, text)
                steps[key].depths = depths
            yield nodes[number], (last and (steps.get(last) or shared[last]), point)


def _packed(step: Step, model: Model) -> tuple[Any, ...]:
    terms = None if step.terms is model.objective else step.terms
    cited = [id(premise) for premise in step.premises]
    return id(step), terms, step.sense, step.rhs, step.rule, cited, step.multipliers, step.depths


def _steps(model: Model, nodes: list[Node]) -> Iterable[Step]:
    found = [*model.given, *model.lower, *model.upper, model.fixed_cost]
    for node in {ancestor for last in nodes for ancestor in last.path()}:
        found += [node.bound, *(step for _, step in node.assumed)]
        found += [step for change in node.changes for step in change[2:]]
    return filter(None, found)
