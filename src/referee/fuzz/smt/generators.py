"""Random SMT problems: some built around a planted model, and some left to chance."""

from functools import partial
from random import Random
from typing import Final

from referee.fuzz.profile import Generated, Profile
from referee.fuzz.smt.logics import LOGICS, Logic
from referee.fuzz.smt.terms import RandomTerms
from referee.judge.options import Options
from referee.judge.smt.model import judge_model
from referee.smt.syntax.script import Script
from referee.source import Source
from referee.verdict import Reason

_PLANTED_SHARE: Final = 1 / 3


def planted(logic: Logic, rng: Random) -> Generated:
    """A satisfiable problem: each random formula is negated if it is false in a random model."""
    terms = RandomTerms(logic, rng)
    commands = _preamble(terms)
    model = terms.random_model()
    script = Script(Source("problem", "\n".join(commands)))
    script.next_query()
    for _ in range(_assertion_count(logic, rng)):
        formula = terms.formula()
        query = script.feed(f"(check-sat-assuming ({formula}))")
        assert query is not None
        reason = judge_model(query, Source("model", model), Options()).reason
        # The others depend on a result that the standard leaves open.
        if reason in (None, Reason.INVALID_MODEL):
            commands.append(
                f"(assert {formula})" if reason is None else f"(assert (not {formula}))"
            )
    text = _script(commands)
    if "(as @" in model:
        # One formula may need spare elements in a sort, and another need that there are none.
        whole = Script(Source("problem", text)).next_query()
        assert whole is not None
        if judge_model(whole, Source("model", model), Options()).reason is not None:
            return planted(logic, rng)
    return Generated(text, f"sat\n{model}\n")


def unplanted(logic: Logic, rng: Random) -> Generated:
    """A problem with enough assertions to be unsatisfiable more often than not."""
    terms = RandomTerms(logic, rng)
    commands = _preamble(terms)
    commands += (f"(assert {terms.formula()})" for _ in range(_assertion_count(logic, rng)))
    return Generated(_script(commands))


def _preamble(terms: RandomTerms) -> list[str]:
    return [*terms.header(), *(terms.define() for _ in range(terms.rng.choice([0, 0, 1, 2])))]


def _assertion_count(logic: Logic, rng: Random) -> int:
    return rng.randint(logic.assertions // 2 + 1, 2 * logic.assertions)


def _script(commands: list[str]) -> str:
    return "\n".join([*commands, "(check-sat)\n"])


def _either(logic: Logic, rng: Random) -> Generated:
    return (planted if rng.random() < _PLANTED_SHARE else unplanted)(logic, rng)


PROFILES: Final = {
    name: Profile(name, logic.description, partial(_either, logic), logic.weight)
    for name, logic in LOGICS.items()
}
