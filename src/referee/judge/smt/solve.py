"""Solves each query of an SMT-LIB script, with checked evidence."""

from referee.judge.options import Options
from referee.judge.smt.evidence import Satisfied, settle
from referee.judge.smt.model_text import model_values
from referee.judge.solution import Solution
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.source import Source
from referee.verdict import Artifact, Undecided


def solve_smt(problem: Source, options: Options) -> Solution:
    """The printed form is an answer that `check` accepts. The status is that of the last query."""
    script = Script(problem)
    solutions: list[Solution] = []
    try:
        for query in script.queries():
            solutions.append(_solve(query, options))
    except Undecided as undecided:
        if not solutions:
            raise
        earlier = " ".join(solution.status for solution in solutions)
        message = f"query {len(solutions) + 1}: {undecided}\nthe earlier answers are: {earlier}"
        raise Undecided(message, undecided.reason) from undecided
    if not solutions:
        raise problem.error(script.line, "there is no check-sat: is the file cut short?")
    return solutions[0] if len(solutions) == 1 else _together(solutions)


def _solve(query: Query, options: Options) -> Solution:
    result = settle(query, options)
    if isinstance(result, Satisfied):
        remarks = [f"; {line}" for line in (result.check.summary, *result.check.details)]
        # The word tells `check` that the model is not claimed to be optimal.
        remarks += ["unsupported ; the objectives are ignored"] * bool(query.optimization)
        text = "\n".join(["sat", result.model.rstrip(), *remarks])
        values, facts = model_values(result.model), {"model": result.model}
        return Solution(
            "sat",
            text,
            values=values,
            facts=facts,
            certificate=result.check.artifact or result.artifact,
        )
    claim = result.claim
    remarks = [
        f"; {line}" for remark in (claim.summary, *claim.details) for line in remark.split("\n")
    ]
    text = "\n".join(["unsat", *remarks])
    return Solution("unsat", text, facts=claim.facts, certificate=claim.artifact)


def _together(solutions: list[Solution]) -> Solution:
    last = solutions[-1]
    refutations = [s.certificate.text for s in solutions if s.status == "unsat" and s.certificate]
    return Solution(
        last.status,
        "\n".join(map(str, solutions)),
        values=last.values,
        facts={**last.to_json(), "queries": [solution.to_json() for solution in solutions]},
        certificate=Artifact(".cert", "".join(refutations)) if refutations else None,
    )
