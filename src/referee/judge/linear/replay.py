"""The verdict on a VIPR certificate."""

from typing import Any

from referee.judge.linear.findings import widening_facts, widening_text
from referee.linear.numbers import exact_text, short_text
from referee.linear.problem import Problem
from referee.linear.vipr.checker import Certified, check_certificate
from referee.linear.vipr.rules import InvalidCertificate
from referee.source import Source
from referee.verdict import VERIFIED, Claim, Reason, Verdict
from referee.verdict.words import plural

_NAME = "certificate"


def replay(problem: Problem | None, certificate: Source) -> Verdict:
    try:
        facts = check_certificate(certificate, problem)
    except InvalidCertificate as error:
        return Verdict([Claim(_NAME, Reason.INVALID_CERTIFICATE, str(error))])
    status, summary = _conclusion(facts)
    if not status:
        return Verdict([Claim(_NAME, Reason.NO_CLAIM, summary)])
    if problem is None:
        subject = "about the problem that it states; give PROBLEM to confirm which that is"
    else:
        subject = "about the given problem"
    numbers = {"objective": facts.value, "bound": facts.bound}
    details = [f"{plural(facts.steps, 'step')}, {subject}"]
    rounding: dict[str, Any] = {}
    if problem is not None and facts.widening:
        details.append(f"its point needs a widening of {widening_text(problem, facts.widening)}")
        rounding = widening_facts(problem, facts.widening)
    if problem is not None and facts.raised:
        details.append("its objective is made convex by a change of at most 1e-9 of some squares")
        rounding["raised"] = {
            problem.columns[j].name: exact_text(a) for j, a in facts.raised.items()
        }
    claim = Claim(
        _NAME,
        VERIFIED,
        summary,
        details=details,
        facts={
            "status": status,
            **{key: exact_text(value) for key, value in numbers.items() if value is not None},
            "steps": facts.steps,
            **rounding,
        },
        scope="to the rounding of the data" if rounding else "",
    )
    return Verdict([claim], answer=status, warnings=[] if problem is None else problem.warnings)


def _conclusion(facts: Certified) -> tuple[str, str]:
    """A word for what is proved, and a sentence."""
    if facts.infeasible:
        return "infeasible", "the problem is infeasible"
    if facts.ray is not None:
        return "unbounded", "the problem is unbounded"
    if facts.value is not None and facts.value == facts.bound:
        return "optimal", f"the optimum is {short_text(facts.value)}"
    parts = []
    if facts.value is not None:
        parts.append(f"a feasible point reaches {short_text(facts.value)}")
    if facts.bound is not None:
        parts.append(f"no point is better than {short_text(facts.bound)}")
    if not parts:
        return "", "the certificate states no bound and lists no solution"
    return "feasible" if facts.bound is None else "bounded", ", and ".join(parts)
