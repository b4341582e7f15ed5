"""A prover that lies or meddles costs a verdict at most."""

import random

import pytest

from referee.provers.smt import inquiry, search
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.steps import Step
from referee.smt.refutation.checker import MAGIC, VERSION
from referee.smt.refutation.statement import fingerprint
from referee.smt.syntax.terms import FALSE, LITERAL, Function, subterms
from referee.smt.theories.datatypes import constructors_of
from tests.unsat.support import THEORY_TWINS, claim_unsat, query_of, script

SATISFIABLE = "(and (< 1 i 3) (distinct l end) (= (h i) 7))"


def add_false(query):
    query.assertions[0].term = FALSE


def change_a_number(query):
    for term in subterms([query.assertions[0].term]):
        if term.op is LITERAL and term.value == 3:
            term.value = 2


def change_an_argument(query):
    query.assertions[0].term.args[0] = FALSE


def define_a_function(query):
    function = query.scope.symbols["h"]
    assert isinstance(function, Function)
    function.body = query.assertions[0].term.args[0].args[0]
    function.variables = [query.scope.symbols["j"]]


def drop_a_constructor(query):
    sort = query.scope.symbols["l"].sort
    sort.symbol.constructors = constructors_of(sort)[:1]
    query.assertions[0].term.args[0] = sort.symbol.constructors[0].tester.make(
        [query.scope.symbols["l"]]
    )


@pytest.mark.parametrize(
    "meddle",
    [add_false, change_a_number, change_an_argument, define_a_function, drop_a_constructor],
)
def test_a_prover_cannot_change_the_query(meddle, monkeypatch):
    text = script(SATISFIABLE)

    class Meddler(search.Search):
        def run(self):
            meddle(self._query)
            found = super().run()
            assert isinstance(found, search.Certificate), "the changed query has a proof"
            header = f"{MAGIC} {VERSION} query 1 {fingerprint(query_of(text))}"
            return search.Certificate("\n".join([header, *found.text.split("\n")[1:]]))

    monkeypatch.setattr(inquiry, "Search", Meddler)
    claim = claim_unsat(text)
    assert (claim.outcome, claim.reason) == ("undecided", "no-evidence")
    assert "the checker rejected" in claim.summary


@pytest.mark.parametrize(("formula", "old", "new"), THEORY_TWINS)
def test_a_prover_that_overstates_its_facts(formula, old, new, monkeypatch):
    """It loses a literal of a clause, or negates a fact, in the search and in the certificate."""
    honest, rng = Encoding.fact, random.Random(formula)

    def overstated(self, rule, *witness, about=0, name=""):
        count = self.fact_count
        clause = honest(self, rule, *witness, about=about, name=name)
        if self.fact_count > count and rng.random() < 0.5:
            lie = clause[1:] or [-clause[0]]
            words = self.preamble.pop(
                max(
                    k
                    for k, line in enumerate(self.preamble)
                    if line.startswith(f"{rule} {self.fact_count} ")
                )
            ).split(" ")
            self.preamble.append(" ".join([*words[:2], *map(str, lie), *words[2 + len(clause) :]]))
            self.steps.append(Step(rule, lie, witness, self.fact_count))
            self.require(lie)
        return clause

    monkeypatch.setattr(Encoding, "fact", overstated)
    monkeypatch.setattr(inquiry.Inquiry, "_consult", lambda self: self._stalled)
    assert claim_unsat(script(formula.replace(old, new)), search_seconds=0.15).outcome != "verified"


def test_a_wrong_model_refutes_nothing(monkeypatch):
    monkeypatch.setattr(
        search.Search, "run", lambda _: search.Candidate("((define-fun i () Int 2))", [], None)
    )
    assert claim_unsat(script("(< 1 i 2)")).outcome == "undecided"
