from random import Random

import pytest

from referee.fuzz.smt.logics import LOGICS
from referee.sessions.faults import FAULTS, catches
from referee.sessions.generator import DEFAULT_LOGICS, generate
from referee.sessions.mutations import mutate
from referee.smt.syntax.printer import query_text
from referee.smt.syntax.script import Script
from referee.solvers.context import Context
from referee.solvers.script import QUERIES, commands
from referee.source import Source


def contexts(text):
    return [query_text(query) for query in Script(Source("session", text)).queries()]


@pytest.mark.parametrize("logic", LOGICS)
def test_sessions_and_their_mutations_are_well_formed(logic):
    for index in range(12 if logic in DEFAULT_LOGICS else 3):
        text = generate(logic, 7, index)
        assert text == generate(logic, 7, index) != generate(logic, 8, index)
        assert len(contexts(mutate(text, Random(index)))) >= len(contexts(text)) >= 3


def test_a_dozen_sessions_use_every_command():
    text = "".join(generate("qf_uflia", 1, index) for index in range(12))
    for part in ("(pop 2)", "(reset)", "(reset-assertions)", "-assuming", "(Bool)", "get-value"):
        assert part in text


def test_a_flattened_query_is_the_query_of_our_scope_stack():
    for index in range(24):
        text, context, flattened = generate("qf_uflra", 3, index), Context(), []
        for command in commands(text):
            context.apply(command)
            if command.name in QUERIES:
                flattened += contexts(context.flattened(command))
        assert flattened == contexts(text)


def test_each_planted_fault_is_caught():
    assert [catch.fault for catch in catches(seed=1, count=30) if catch.caught_by] == list(FAULTS)
