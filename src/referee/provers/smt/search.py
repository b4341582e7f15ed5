"""One attempt of our prover: encode the query, search in rounds, and write the proof."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.limits import Deadline, Limits, TimeLimit
from referee.provers.smt import sat
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.models import model_text
from referee.provers.smt.rounds import Rounds
from referee.provers.smt.theories.bitvectors import add_identities
from referee.provers.smt.transitivity import add_chords
from referee.smt.refutation.checker import MAGIC, VERSION
from referee.smt.refutation.statement import InvalidCertificate, fingerprint
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.scopes import Query
from referee.verdict import Reason, Undecided


class Plan(NamedTuple):
    instances: list[str]
    positions: Sequence[int] | None
    """Those of the assertions to use, from 1; None for all."""


class Certificate(NamedTuple):
    text: str


class Candidate(NamedTuple):
    """A model of what the encoding knows of the query, which may be less than all of it."""

    text: str
    gaps: list[str]
    """What the model may have wrong."""
    obstacle: Undecided | None
    """Why an assertion was left out, if one was."""


class Search:
    def __init__(self, query: Query, plan: Plan, limits: Limits, deadline: Deadline) -> None:
        self._query = query
        self.plan = plan
        self._limits = limits
        self._deadline = deadline
        self._obstacle: Undecided | None = None
        self._encoding: Encoding | None = None
        self._rounds: Rounds | None = None
        self._stage = "time to translate the assertions"

    def run(self) -> Certificate | Candidate:
        try:
            return self._attempt()
        except (InvalidCertificate, Malformed, Unsupported) as refusal:
            message = f"the checker refuses a step that the prover needs: {refusal}"
            raise Undecided(message, Reason.NO_EVIDENCE) from refusal

    def _attempt(self) -> Certificate | Candidate:
        query, encoding = self._query, self._encode()
        add_chords(encoding)
        add_identities(encoding)
        rounds = self._rounds = Rounds(encoding)
        self._stage = "time for the search"
        accepted = rounds.run() if rounds.start() else None
        if accepted is None:
            self._rounds, self._stage = None, "time for the propositional proof"
            steps = encoding.steps + list(rounds.theories.lemmas.values())
            result = sat.refute(steps, self._deadline)
            if not isinstance(result, set):
                header = f"{MAGIC} {VERSION} query {query.number} {fingerprint(query)}"
                return Certificate("\n".join([header, *encoding.preamble, *result, ""]))
            accepted = rounds.accepted(rounds.assignment(result))
        gaps = [str(self._obstacle)] if self._obstacle else []
        text = model_text(query, encoding.graph, accepted.values)
        return Candidate(text, gaps + accepted.gaps, self._obstacle)

    @property
    def has_quantifiers(self) -> bool:
        """Among the assertions that it has translated so far."""
        return self._encoding is not None and bool(self._encoding.statement.translator.bodies)

    def pending(self) -> list[str]:
        """What it was busy with when it was stopped."""
        busy = self._rounds.busy_with if self._rounds else ""
        return [f"time for {busy}" if busy else self._stage]

    def _encode(self) -> Encoding:
        """Leaves out what cannot be translated. That may have made nodes, so it starts afresh."""
        everything = range(1, len(self._query.assertions) + 1)
        parts: list[int | str] = [*(self.plan.positions or everything), *self.plan.instances]
        while True:
            encoding = self._encoding = Encoding(self._query, self._limits, self._deadline)
            literals, count = {}, len(parts)
            for part in list(parts):
                try:
                    if isinstance(part, int):
                        literals[part] = encoding.translate(part)
                    else:
                        encoding.instance(part)
                except TimeLimit:
                    raise
                except Undecided as obstacle:
                    parts.remove(part)
                    self._obstacle = obstacle
                    if encoding.graph.is_full:
                        break
            if len(parts) == count:
                for position, literal in literals.items():
                    encoding.assume(position, literal)
                if self.plan.instances:
                    encoding.use_instances()
                return encoding
