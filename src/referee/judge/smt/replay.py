"""The verdict on a file of SMT certificates, one for each of some queries."""

import re

from referee.judge.options import Options
from referee.limits import TimeLimit, claim_at_limit
from referee.smt.refutation.checker import (
    MAGIC,
    Refutation,
    check_certificate,
    read_header,
)
from referee.smt.refutation.statement import InvalidCertificate
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.source import Source
from referee.verdict import VERIFIED, Claim, Reason, UsageError, Verdict
from referee.verdict.words import plural

_NAME = "certificate"


def replay(problem: Source | None, certificate: Source, options: Options) -> Verdict:
    if problem is None:
        raise UsageError("an SMT certificate needs its problem: referee verify PROBLEM CERTIFICATE")
    parts = sorted(_parts(certificate), key=lambda part: read_header(part).query)
    script = Script(problem)
    query = script.next_query()
    claims = []
    for part in parts:
        number = read_header(part).query
        try:
            while query is not None and query.number < number:
                query = script.next_query()
            if query is None or query.number != number:
                raise InvalidCertificate(
                    f"the certificate is about another problem's query {number}"
                )
            claims.append(describe(_NAME, query, check_certificate(query, part)))
        except InvalidCertificate as error:
            claims.append(Claim(_NAME, Reason.INVALID_CERTIFICATE, str(error), query=number))
        except (TimeLimit, MemoryError) as limit:
            claims.append(claim_at_limit(_NAME, limit, number))
            break
    return Verdict(claims, answer="unsat")


def _parts(certificate: Source) -> list[Source]:
    """Each starts at its header, after as many blank lines as keep its line numbers true."""
    text = certificate.read()
    starts = [0, *[match.start() for match in re.finditer(rf"(?m)^[ \t]*{MAGIC}", text)][1:]]
    return [
        Source(
            certificate.name,
            "\n" * text.count("\n", 0, start) + text[start:end],
            certificate.limits,
            certificate.deadline,
        )
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
    ]


def describe(name: str, query: Query, refutation: Refutation) -> Claim:
    """The verified claim, with the core if any assertion has a name."""
    steps, used, total = sum(refutation.steps.values()), len(refutation.core), len(query.assertions)
    subject = "the assertion" if total == 1 else f"{used:,} of the {total:,} assertions"
    summary = f"a checked certificate of {plural(steps, 'step')} derives false from {subject}"
    facts: dict[str, object] = {"status": "unsat", "steps": steps, "rules": refutation.steps}
    details = []
    if any(assertion.name for assertion in query.assertions):
        names = [*filter(None, (query.assertions[index].name for index in refutation.core))]
        unnamed = [f"and {used - len(names):,} without a name"] if 0 < len(names) < used else []
        details.append(" ".join(["core:", *(names or ["no named assertion"]), *unnamed]))
        facts["core"] = names
    return Claim(name, VERIFIED, summary, details=details, facts=facts, query=query.number)
