"""The wording of SMT verdicts. Nothing in this package decides anything.

This module has what any check may need. The others are loaded when there is more to say.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Function
from referee.verdict import Artifact, Claim, Grounds
from referee.verdict.words import plural

_MOST_ERRORS_SHOWN: Final = 3
_MOST_NAMES_SHOWN: Final = 8


class Words(NamedTuple):
    """All of a claim but what the rules decide."""

    summary: str
    details: Sequence[str] = ()
    facts: Mapping[str, Any] = {}

    def claim(self, name: str, grounds: Grounds, artifact: Artifact | None = None) -> Claim:
        summary, details, facts = self
        return Claim(name, grounds, summary, details=details, facts=facts, artifact=artifact)


NO_MODEL: Final = Words("the answer is sat, but it prints no model")
END_OF_FRONT: Final = Words("this unsat only ends the list of optima, and claims nothing else")
BY_ITS_CORE: Final = Words("a checked certificate shows that the printed core is unsatisfiable")
ONLY_VALUES: Final = "the answer prints only some values; (get-model) prints them all"
OLD_ESCAPES: Final = "the model's strings have the escapes from before SMT-LIB 2.6, such as \\x00"


def all_true(count: int) -> Words:
    subject = "the assertion is" if count == 1 else f"all {count:,} assertions are"
    return Words(f"{subject} true under the model", facts={"assertions": count})


def unnamed_members(counts: Mapping[Sort, int]) -> tuple[str, ...]:
    return tuple(
        f"with {plural(count, 'member')} of {sort} that it does not name"
        for sort, count in counts.items()
        if count
    )


def no_claim(status: str, has_model: bool) -> Words:
    hint = ["--claim sat judges the model that follows it"] * has_model
    return Words(f"the solver answered {status}, which claims nothing", hint)


def unless(claim: Claim, doubt: str) -> Words:
    return Words(f"{claim.summary}, unless {doubt}", claim.details, claim.facts)


def rounded(decimal: str) -> str:
    return f"{decimal} is a rounded irrational: Yices prints those as decimals"


def ill_formed(line: int, error: Exception) -> Words:
    return Words(f"line {line} of the answer: {error}", facts={"answer_line": line})


def model_uses(unsupported: Exception) -> Words:
    return Words(f"the model uses {unsupported}")


def by_recursion(name: str) -> Words:
    return Words(f"the model defines {name} by recursion")


def in_a_circle(names: list[str]) -> Words:
    circle = " uses ".join([*names[:_MOST_NAMES_SHOWN], names[0]])
    return Words(f"{names[0]} is defined in a circle: {circle}")


def not_terminating(function: Function) -> Words:
    summary = f"the recursive definition of {function.name} is not shown to terminate"
    return Words(f"{summary}, so it may be a false axiom")


def solver_errors(errors: list[str]) -> list[str]:
    lines = [f"the solver printed an error: {error}" for error in errors[:_MOST_ERRORS_SHOWN]]
    hidden = len(errors) - len(lines)
    return [*lines, f"the solver printed {plural(hidden, 'more error')}"] if hidden else lines


def no_reply(commands: list[str]) -> list[str]:
    return [f"the answer has no reply to {command}" for command in dict.fromkeys(commands)]


def last_error(errors: list[str]) -> str:
    return f"; the solver printed the error {errors[-1]}" if errors else ""
