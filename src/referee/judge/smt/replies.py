"""Tells which command each list of a response answers, and names what nothing judges.

A harness may add commands, and a solver may refuse some, so shapes decide before order does.
"""

from typing import Final, NamedTuple

from referee.smt.syntax.requests import Request
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.transcript import Kind, Reply, Response, Transcript, members

CORE: Final = "get-unsat-core"
ASSUMPTIONS: Final = "get-unsat-assumptions"
_JUDGED: Final = frozenset(
    {CORE, ASSUMPTIONS, "get-model", "get-value", "get-assignment", "get-objectives"}
)
# What these print claims nothing about the problem.
_PRINT_WORDS: Final = frozenset({"echo", "get-option", "help"})
_CHATTER: Final = _PRINT_WORDS | {"get-info"}
# These print a term, which may be an atom, or look like an entry of a Yices model.
_PRINT_TERMS: Final = frozenset({"eval", "simplify", "display"})


class Answered(NamedTuple):
    reply: Reply
    request: Request | None
    """None where it is not certain which command asked."""


class Replies:
    def __init__(self, query: Query, transcript: Transcript, response: Response) -> None:
        self.transcript = transcript
        self.models: list[list[int]] = []
        """For each model, where its entries start."""
        self.value_lists: list[Answered] = []
        self.objectives: list[Reply] = []
        self.cores: list[Answered] = []
        self.evidence = [each for each in response.replies if each.kind is Kind.EVIDENCE]
        self.about_model: list[Reply] = []
        """The lists that the verdict on the model rests on, in order."""
        self._requests = query.requests
        self._commands = {request.command for request in query.requests}
        self._unjudged = sorted(self._commands - _JUDGED - _CHATTER)
        rest = [each for each in response.replies if each.kind is not Kind.EVIDENCE]
        # After any other status, z3 prints objectives that claim nothing.
        if query.optimization is not None:
            self.objectives = [each for each in rest if each.head == "objectives"]
            rest = [each for each in rest if each.head != "objectives"]
        if response.status == "unsat":
            rest = self._take_cores(rest)
        else:
            offered, rest = rest, self._take_values(self._take_models(rest))
            unused = set(rest)
            self.about_model = [each for each in offered if each not in unused]
        self.not_checked = self._name(rest, response)
        due = {"sat": ("get-value", self.value_lists), "unsat": (CORE, self.cores)}
        command, found = due.get(response.status, ("", []))
        is_missing = command in self._commands and not (found or rest or transcript.declined)
        self.unanswered = [command] * is_missing
        """The command that the script gives for this status, if nothing answers it."""

    def _take_models(self, replies: list[Reply]) -> list[Reply]:
        taken = [each for each in replies if each.kind is Kind.MODEL and each.entries]
        self.models = [each.entries for each in taken]
        is_term = bool(self._commands & _PRINT_TERMS)
        bare = [r for r in replies if r.kind is Kind.ENTRY and not (is_term and r.head == "=")]
        if bare:
            self.models.append([each.position for each in bare])
        if not self.models:
            # Any further `()` is an empty list of values.
            taken = [each for each in replies if each.kind is Kind.MODEL][:1]
            self.models = [each.entries for each in taken]
        used = {*taken, *bare}
        return [each for each in replies if each not in used]

    def _take_values(self, replies: list[Reply]) -> list[Reply]:
        requests = [r for r in self._requests if r.command in ("get-value", "get-assignment")]
        unmatched: list[Reply] = []
        rest: list[Reply] = []
        for reply in replies:
            words = [] if reply.kind is Kind.MODEL else self.transcript.words(reply)
            pairs = [members(each) for each in members(words)]
            terms = [pair[0] for pair in pairs if len(pair) == 2]
            request = next((each for each in requests if terms and each.terms == terms), None)
            if len(terms) < len(pairs):
                rest.append(reply)
            elif request is None:
                unmatched.append(reply)
            else:
                requests.remove(request)
                self.value_lists.append(Answered(reply, request))
        in_order = self._in_order(unmatched, requests)
        self.value_lists += [each for each in in_order if each.reply.head == "(" or each.request]
        return rest

    def _take_cores(self, replies: list[Reply]) -> list[Reply]:
        requests = [each for each in self._requests if each.command in (CORE, ASSUMPTIONS)]
        if len(replies) != len(requests) or self._unjudged:
            cores = [each for each in replies if self._lists_literals(each)]
        else:
            cores = replies
        # An empty list could answer any command.
        self.cores = [
            c for c in self._in_order(cores, requests) if c.request or c.reply.head != ")"
        ]
        return [each for each in replies if each not in [core.reply for core in self.cores]]

    def _lists_literals(self, reply: Reply) -> bool:
        literals = members(self.transcript.words(reply))
        return all(len(each) == 1 or (len(each) == 4 and each[1] == "not") for each in literals)

    def _in_order(self, replies: list[Reply], requests: list[Request]) -> list[Answered]:
        may_be_foreign = self.transcript.declined and self._unjudged
        if len(replies) == len(requests) and not may_be_foreign:
            return [Answered(*pair) for pair in zip(replies, requests, strict=True)]
        return [Answered(reply, None) for reply in replies]

    def unjudged_name(self) -> list[str]:
        """What a list that nothing judges may be."""
        names = [
            "proof" if each == "get-proof" else f"replies to {each}" for each in self._unjudged
        ]
        return names or ["other output"]

    def _name(self, rest: list[Reply], response: Response) -> list[str]:
        is_chatter = self._commands & _PRINT_WORDS and not self._unjudged
        return self.unjudged_name() if rest or (response.has_words and not is_chatter) else []
