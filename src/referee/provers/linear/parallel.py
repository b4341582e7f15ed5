"""Searches subtrees in forked processes, which send their proofs back as plain tuples."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from gmpy2 import mpq

from referee.limits import NEVER, Deadline
from referee.provers.linear.model import Model
from referee.provers.linear.proof import Step, in_order
from referee.provers.linear.tree import Node

Found = tuple[Step | None, list[mpq] | None]
"""The step that closes a node, if it was found, and the best point."""

_LATE_SECONDS: Final = 0.5
_inherited: list[Callable[[int], Any]] = []
"""In a worker: what it does with the number of a node."""


def can_fork() -> bool:
    is_offered = "fork" in multiprocessing.get_all_start_methods()
    return is_offered and not multiprocessing.current_process().daemon


def in_parallel(
    model: Model, nodes: list[Node], work: Callable[[Node], Found], jobs: int, deadline: Deadline
) -> Iterator[tuple[Node, Found]]:
    """A step that exists before the fork has the same address in every process."""
    shared = {id(step): step for step in in_order(_steps(model, nodes), set(), deadline)}
    known = set(shared.values())

    def task(number: int) -> Any:
        proof, point = work(nodes[number])
        fresh = in_order([proof] if proof else [], known, NEVER)
        return number, [_packed(step, model) for step in fresh], proof and id(proof), point

    with multiprocessing.get_context("fork").Pool(jobs, _inherited.append, (task,)) as pool:
        results = pool.imap_unordered(_run, range(len(nodes)))
        for _ in nodes:
            seconds = None if deadline.seconds is None else deadline.remaining() + _LATE_SECONDS
            try:
                number, packed, last, point = results.next(seconds)
            except multiprocessing.TimeoutError:
                return
            steps: dict[int, Step] = {}
            for key, terms, sense, rhs, rule, cited, text, depths in packed:
                premises = [steps.get(k) or shared[k] for k in cited]
                terms = model.objective if terms is None else terms
                steps[key] = Step(terms, sense, rhs, rule, premises, text)
                steps[key].depths = depths
            yield nodes[number], (last and (steps.get(last) or shared[last]), point)


def _run(number: int) -> Any:
    return _inherited[0](number)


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
