"""Says what a search for a certificate or a model came to."""

from typing import Final

from referee.judge.smt.evidence import Satisfied, Unsettled
from referee.judge.smt.model_text import model_values
from referee.judge.smt.words import Words
from referee.smt.syntax.lexer import brief
from referee.verdict import Claim, Reason, Undecided

_MOST_VALUES_SHOWN: Final = 8


def not_found(undecided: Undecided) -> Words:
    summary, *details = str(undecided).split("\n")
    return Words(summary, details, undecided.facts if isinstance(undecided, Unsettled) else {})


def satisfied(found: Satisfied, subject: str) -> Words:
    values = model_values(found.model)
    details = [brief(f"{name} = {value}", 100) for name, value in values.items()]
    if len(details) > _MOST_VALUES_SHOWN:
        hidden = len(details) - _MOST_VALUES_SHOWN
        details[_MOST_VALUES_SHOWN:] = [f"and {hidden:,} more; --certificate saves the whole model"]
    finder = "the built-in prover" if found.finder == "builtin" else found.finder
    facts = {"model": found.model, "values": values, "found_by": found.finder}
    summary = f"{subject} true under a model that {finder} found"
    return Words(summary, [*details, *found.check.details], facts)


def goal_not_settled(undecided: Undecided, seconds: float | None) -> str:
    """What other solvers say of our own goal is left out: it is no opinion on the answer."""
    if undecided.reason is Reason.TIME_LIMIT:
        return f"the search did not end within its {seconds:g} s"
    if not isinstance(undecided, Unsettled):
        return str(undecided)
    missing = [f"missing: {each}" for each in undecided.facts["missing"]]
    return "\n".join(["found neither a certificate nor values that decide it", *missing])


def no_model_exists(proof: Claim) -> Words:
    return Words(f"no model exists: {proof.summary}", proof.details, proof.facts)


def core_subject(name: str) -> str:
    if name == "core":
        return "the core and the assertions that it may leave out are"
    return "the printed assumptions and every assertion are"


def core_holds(name: str, size: int) -> Words:
    subject = f"core of {size:,} is" if name == "core" else f"assumptions ({size:,}) are"
    return Words(
        f"a checked certificate shows that the printed {subject} enough", (), {"size": size}
    )


def names_nothing(name: str, member: str) -> Words:
    wanted = "named assertion or assumption" if name == "core" else "assumption"
    return Words(f"{brief(member)} is no {wanted} of this query", facts={"name": member})
