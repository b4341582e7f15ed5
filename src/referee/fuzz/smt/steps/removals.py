"""Steps whose edits can be made together, so that one solver call tests many of them."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from referee.fuzz.smt.outline import Edit, Node
from referee.fuzz.smt.steps.draft import ASSOCIATIVE, Draft
from referee.fuzz.smt.steps.literals import simplest
from referee.fuzz.smt.steps.reading import NEED_AN_ANSWER
from referee.fuzz.smt.structure import Binding, Kind
from referee.solvers.context import levels
from referee.solvers.script import QUERIES, Command

_FRAME: Final = ("declare-", "define-", "set-logic", "push", "pop", "reset")
_VARIADIC: Final = ASSOCIATIVE | {"=", "distinct", "<", "<=", ">", ">="}


def commands(draft: Draft) -> Iterator[Edit]:
    """Drop a command that the others don't build on. A query takes its requests along."""
    head = draft.outline.head
    requests: list[Node] = []
    last_query = True
    for command in reversed(draft.commands):
        name = head(command)
        if name in NEED_AN_ANSWER:
            requests.append(command)
        if name in QUERIES:
            others = (other for other in draft.commands if other != command)
            if not last_query or any(head(other) in QUERIES for other in others):
                yield dict.fromkeys([command, *requests], ())
            requests, last_query = [], False
        elif not name.startswith(_FRAME):
            yield {command: ()}


def scopes(draft: Draft) -> Iterator[Edit]:
    """Drop the levels that a `pop` takes back from a `push`, or those that are never popped."""
    outline = draft.outline
    counts: dict[Node, int] = {}
    pushed: list[tuple[Node, int]] = []

    def without(count: int, *nodes: Node) -> Edit:
        left = {node: counts[node] - count for node in nodes}
        return {n: ["(", n + 1, str(left[n]), ")"] if left[n] else [] for n in nodes}

    for command in draft.commands:
        name = outline.head(command)
        if name in ("push", "pop"):
            counts[command] = count = levels(Command(name, outline.text(command)))
            if name == "push" or not count:
                pushed.append((command, count))
            while name == "pop" and count and pushed:
                push, level_count = pushed.pop()
                taken = min(count, level_count)
                yield without(taken, push, command) if taken else without(0, push)
                pushed += [(push, level_count - taken)] if level_count > taken else []
                count -= taken
        elif name.startswith("reset"):
            yield from (without(count, push) for push, count in pushed)
            pushed = []
    yield from (without(count, push) for push, count in pushed)


def resets(draft: Draft) -> Iterator[Edit]:
    """Drop a reset with all that it takes back, or else with the settings that it calls for."""
    head = draft.outline.head
    start = 0
    for index, command in enumerate(draft.commands):
        if head(command) == "reset":
            yield dict.fromkeys(draft.commands[start : index + 1], ())
            settings = takewhile(lambda c: head(c).startswith("set-"), draft.commands[index + 1 :])
            yield dict.fromkeys([command, *settings], ())
            start = index + 1
        elif head(command) == "reset-assertions":
            yield {command: ()}
    if start:
        yield dict.fromkeys(draft.commands[start - 1 :], ())


def unused_names(draft: Draft) -> Iterator[Edit]:
    return ({site: ()} for site in draft.unused)


def annotations(draft: Draft) -> Iterator[Edit]:
    outline = draft.outline
    needed = {outline.parents[b.name] for b in draft.bindings if b.kind is Kind.LABEL and b.uses}
    for term in draft.terms:
        if outline.head(term) == "!" and term not in needed:
            yield {term: [term + 2]}


def arguments(draft: Draft) -> Iterator[Edit]:
    """Drop one of many arguments or assumptions."""
    outline = draft.outline
    for term, parts in draft.parts.items():
        if outline.head(term) in _VARIADIC and len(parts) > 2:
            yield from ({part: ()} for part in parts)
    for command in draft.commands:
        if outline.head(command) in ("check-sat-assuming", "get-value"):
            terms = outline.members(command + 2)
            yield from ({term: ()} for term in terms[outline.head(command) == "get-value" :])


def cheap_inlinings(draft: Draft) -> Iterator[Edit]:
    """Spell out a name that is used once, or that stands for an atom."""
    for binding in draft.bindings:
        value = binding.value
        if value is not None and (len(binding.uses) == 1 or draft.outline.size(value) == 1):
            yield inlined(draft, binding, value)


def inlined(draft: Draft, binding: Binding, value: Node) -> Edit:
    """A call becomes a `let` of the parameters."""
    outline = draft.outline
    edit: dict[Node, list[str | Node]] = {} if binding.site is None else {binding.site: []}
    for use in binding.uses:
        if binding.kind is not Kind.FUNCTION:
            edit[use] = [value]
            continue
        call = outline.parents[use]
        pairs = zip(outline.members(binding.name + 1), outline.members(call)[1:], strict=False)
        bound = [piece for pair, argument in pairs for piece in ("(", pair + 1, argument, ")")]
        edit[call] = ["(", "let", "(", *bound, ")", value, ")"]
    return edit


def shared_terms(draft: Draft) -> Iterator[Edit]:
    """Let a name stand for a literal, which cuts off the names that only it used."""
    for binding in reversed(draft.bindings):
        if binding.value is not None and draft.outline.size(binding.value) > 1:
            yield from ({binding.value: each} for each in simplest(draft.sort(binding.value))[:1])
