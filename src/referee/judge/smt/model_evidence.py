"""The evidence for a model that needed a search: the answer, and what each goal came to.

It is an answer that `check` reads like any other, and `verify` replays it with no prover.
"""

import re
from typing import Final

from referee.judge.options import Family, Options, family_of
from referee.judge.smt.model import ModelJudge
from referee.judge.smt.replies import Replies
from referee.smt.syntax.lexer import joined
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.script import Script
from referee.smt.syntax.transcript import EVIDENCE, Transcript
from referee.source import Source
from referee.verdict import Artifact, Claim, Reason, UsageError, Verdict

_MAGIC: Final = "; referee-smt-model"
_VERSION: Final = "1"
_GAPS: Final = (Reason.NO_EVIDENCE, Reason.PARTIAL_MODEL, Reason.UNSUPPORTED)


def model_evidence(query: Query, replies: Replies, found: dict[str, str]) -> Artifact:
    lines = [f"{_MAGIC} {_VERSION} query {query.number}", "sat"]
    for reply in replies.about_model:
        words = replies.transcript.words(reply)
        # A comment that names a universe must keep a line of its own.
        lines.append(joined(f"\n{word}\n" if word[0] == ";" else word for word in words))
    for key, text in found.items():
        lines.append('({} {} "\n{}")'.format(EVIDENCE, key, text.replace('"', '""')))
    # Putting the model in may decide a quantifier with no goal. A replay must do that too.
    lines += [f"({EVIDENCE})"] * (not found)
    return Artifact(".rsmt2", "\n".join([*lines, ""]))


def stored_evidence(replies: Replies) -> dict[str, str]:
    """The certificate or the model of each goal, by its fingerprint. None of it is trusted."""
    entries = [replies.transcript.words(reply) for reply in replies.evidence]
    return {each[2]: each[3][1:-1].replace('""', '"') for each in entries if len(each) == 5}


def is_model_evidence(source: Source) -> bool:
    return next((line for line in source.lines() if line.strip()), "").lstrip().startswith(_MAGIC)


def replay_model(problem: object, evidence: Source, options: Options) -> Verdict:
    if not isinstance(problem, Source):
        raise UsageError("an SMT model needs its problem: referee verify PROBLEM EVIDENCE")
    transcript = Transcript(evidence)
    header = re.match(rf"\s*{_MAGIC} {_VERSION} query (\d{{1,18}})\s", transcript.tokens.text)
    if header is None:
        raise evidence.error(1, f"this release reads only {_MAGIC} {_VERSION} query NUMBER")
    number = int(header[1])
    queries = Script(problem).queries() if family_of(problem) is Family.SMT else iter(())
    query = next((each for each in queries if each.number == number), None)
    if query is None:
        summary = f"the evidence is about another problem's query {number}"
        return Verdict([Claim("certificate", Reason.INVALID_CERTIFICATE, summary)])
    replies = Replies(query, transcript, transcript.responses[-1])
    claim = ModelJudge(query, replies, options._replace(prove=False), tries_omitted=True).judge()
    if claim.reason in _GAPS:
        claim = Claim("certificate", Reason.INVALID_CERTIFICATE, claim.summary, query=number)
    return Verdict([claim], answer="sat")
