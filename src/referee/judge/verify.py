"""`referee.verify`: replay a certificate of either family, with no solver."""

import os

from referee.judge.options import Family, Options, family_of
from referee.limits import DEFAULT_LIMITS, Deadline, Limits, TimeLimit, claim_at_limit
from referee.source import Source
from referee.verdict import Claim, Reason, Undecided, UsageError, Verdict


def verify(
    problem: object,
    certificate: str | os.PathLike[str] | None = None,
    *,
    time_limit: float | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Verdict:
    """Replay a certificate: `verify(certificate)` or `verify(problem, certificate)`.

    Both are paths; `problem` may also come from `linear_problem`. Given the problem, this also
    confirms that the certificate is about it. Unreadable input raises `InputError`.
    """
    options = Options(limits=limits, deadline=Deadline(time_limit))
    subject, path = (None, problem) if certificate is None else (problem, certificate)
    if not isinstance(path, str | os.PathLike):
        raise UsageError("the certificate must be a path")
    try:
        if isinstance(subject, str | os.PathLike):
            subject = Source.of(subject, limits, options.deadline)
        return _replay(subject, Source.of(path, limits, options.deadline), options)
    except (TimeLimit, MemoryError) as limit:
        return Verdict([claim_at_limit("certificate", limit)])
    except Undecided as error:
        return Verdict([Claim("certificate", error.reason or Reason.NO_EVIDENCE, str(error))])


def _replay(problem: object, certificate: Source, options: Options) -> Verdict:
    from referee.linear.vipr.checker import is_vipr

    if is_vipr(certificate):
        return _replay_linear(problem, certificate)
    from referee.judge.smt.model_evidence import is_model_evidence, replay_model

    if is_model_evidence(certificate):
        return replay_model(problem, certificate, options)
    from referee.judge.smt.replay import replay
    from referee.smt.refutation.checker import is_certificate

    if not is_certificate(certificate):
        cause = "neither a VIPR nor an SMT certificate; `referee check` replays a point or a model"
        raise certificate.error(1, cause)
    if problem is None or (isinstance(problem, Source) and family_of(problem) is Family.SMT):
        return replay(problem, certificate, options)
    return _other_family("an SMT")


def _replay_linear(problem: object, certificate: Source) -> Verdict:
    from referee.judge.linear.replay import replay
    from referee.linear.problem import Problem

    if problem is None or isinstance(problem, Problem):
        return replay(problem, certificate)
    if not isinstance(problem, Source):
        raise UsageError("the problem must be a path, or come from referee.linear_problem")
    if family_of(problem) is Family.SMT:
        return _other_family("a linear")
    from referee.linear.read import read_problem

    return replay(read_problem(problem), certificate)


def _other_family(kind: str) -> Verdict:
    summary = f"the certificate is about another problem: {kind} one"
    return Verdict([Claim("certificate", Reason.INVALID_CERTIFICATE, summary)])
