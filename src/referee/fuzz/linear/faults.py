"""Planted faults of linear solvers and of the oracle. Only `--plant` and `selftest` import them."""

from collections.abc import Callable
from functools import partial
from typing import Final

from gmpy2 import mpq

from referee.linear.answer import Status
from referee.linear.numbers import nearest_integer
from referee.linear.point import activity
from referee.linear.problem import ONE, ZERO, Problem
from referee.linear.read import read_answer, read_problem
from referee.linear.write import lp_text, mps_text, solution_text
from referee.provers.enumeration import Box, derive_box
from referee.provers.linear.proof import Step, absurdity
from referee.provers.linear.search import Search
from referee.provers.linear.tree import Node
from referee.solvers.builtin import ask_builtin
from referee.solvers.output import Output
from referee.solvers.process import Budget
from referee.source import Source
from referee.trials.fault import Ask, Fault

_CAP: Final = 3
Rewrite = Callable[[Problem, list[mpq]], str | None]


class _WithoutPhaseOne(Search):
    def solve_node(self, node: Node) -> Step | None:
        """The `x >= k` child would need a phase one, and the refusal is read as "nothing here"."""
        if node.is_up and node.assumption is not None and len(node.assumption.terms) == 1:
            return absurdity([node.assumption], [ONE])
        return super().solve_node(node)


def _drop_up_branch(_: Ask, source: Source) -> Output:
    return ask_builtin(source, Budget(timeout=10), _WithoutPhaseOne)


def _capped_box(problem: Problem) -> Box:
    return [range(max(r.start, -_CAP), min(r.stop, _CAP + 1)) for r in derive_box(problem)]


def _misread(alter: Callable[[Problem], None], ask: Ask, source: Source) -> Output:
    """The solver's honest answer to an altered problem with the same rows and columns."""
    problem = read_problem(source)
    alter(problem)
    return ask(Source(source.name, (lp_text if source.suffix == ".lp" else mps_text)(problem)))


def _flip_sign(problem: Problem) -> None:
    for column in problem.columns[-1:]:
        column.cost = -column.cost


def _drop_row(problem: Problem) -> None:
    for row in problem.rows[-1:]:
        row.terms = {}
        row.lower = None if row.lower is None else ZERO
        row.upper = None if row.upper is None else ZERO


def _misreported(rewrite: Rewrite, ask: Ask, source: Source) -> Output:
    """The honest answer, unless it has a point that `rewrite` turns into another answer."""
    output = ask(source)
    if output.breakdown is not None:
        return output
    problem = read_problem(source)
    point = read_answer(Source("answer", output.text), problem).point
    text = None if point is None else rewrite(problem, point.values)
    return output if text is None else output._replace(text=text, status=None)


def _false_infeasible(problem: Problem, point: list[mpq]) -> str | None:
    is_tight = any(activity(row, point) in (row.lower, row.upper) for row in problem.rows)
    return f"status: {Status.INFEASIBLE}\n" if is_tight else None


def _false_unbounded(problem: Problem, point: list[mpq]) -> str | None:
    is_open = any(x and c.upper is None for c, x in zip(problem.columns, point, strict=True))
    return f"status: {Status.UNBOUNDED}\n" if is_open else None


def _corrupted_value(problem: Problem, point: list[mpq]) -> str | None:
    return solution_text(problem, [*point[:-1], point[-1] + ONE], Status.OPTIMAL)


def _rounded_relaxation(ask: Ask, source: Source) -> Output:
    def relax(problem: Problem) -> None:
        for column in problem.columns:
            column.integer = False

    def rounded(problem: Problem, point: list[mpq]) -> str:
        pairs = zip(problem.columns, point, strict=True)
        whole = [nearest_integer(x) if column.integer else x for column, x in pairs]
        return solution_text(problem, whole, Status.OPTIMAL)

    return _misreported(rounded, partial(_misread, relax, ask), source)


NEED_INTEGERS: Final = ("drop-up-branch", "capped-box", "rounded-relaxation")
FAULTS: Final[dict[str, Fault]] = {
    fault.name: fault
    for fault in (
        Fault(
            "drop-up-branch",
            "branch and bound takes every x >= k child to be empty",
            "classic",
            _drop_up_branch,
            builtin_only=True,
        ),
        Fault(
            "capped-box",
            f"the enumeration tries no value past {_CAP}",
            "classic",
            box_rule=_capped_box,
        ),
        Fault(
            "flipped-sign",
            "the last column's cost is negated",
            "classic",
            partial(_misread, _flip_sign),
        ),
        Fault("dropped-row", "the last row is ignored", "small-box", partial(_misread, _drop_row)),
        Fault(
            "false-infeasible",
            "a row with no slack at the optimum is taken to be violated",
            "classic",
            partial(_misreported, _false_infeasible),
        ),
        Fault(
            "false-unbounded",
            "a nonzero column with no upper bound is taken to grow for ever",
            "classic",
            partial(_misreported, _false_unbounded),
        ),
        Fault(
            "corrupted-value",
            "the last column is printed too large by 1",
            "classic",
            partial(_misreported, _corrupted_value),
        ),
        Fault(
            "rounded-relaxation",
            "the optimum of the relaxation is rounded",
            "classic",
            _rounded_relaxation,
        ),
    )
}
