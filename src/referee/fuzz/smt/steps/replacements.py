"""Steps that offer a few alternatives for one term or one name. Each is tested on its own."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Final

from referee.fuzz.smt.outline import Edit, Node
from referee.fuzz.smt.steps.draft import Draft
from referee.fuzz.smt.steps.literals import folded, shorter, simplest
from referee.fuzz.smt.steps.removals import inlined
from referee.fuzz.smt.structure import Binding, Kind
from referee.solvers.child.framing import tokens

_OPPOSITES: Final = {"=": "distinct", "distinct": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_OPPOSITES.update(
    (f"bv{sign}{one}", f"bv{sign}{other}")
    for sign in "su"
    for one, other in (("lt", "ge"), ("le", "gt"), ("gt", "le"), ("ge", "lt"))
)
# Trying every pair of things is for small terms only.
_SMALL: Final = 60


def coarse(draft: Draft, term: Node) -> Iterator[Edit]:
    """A compound term becomes a literal, or a near part of itself."""
    if draft.parts[term]:
        yield from ({term: literal} for literal in simplest(draft.sort(term)))
        parts = [*_far_parts(draft, term), *_near_parts(draft, term)]
        yield from ({term: [part]} for part in parts if _can_rise(draft, part, term))


def _near_parts(draft: Draft, term: Node) -> list[Node]:
    """The outermost terms of its sort in it, smallest first."""
    found, pending = [], [*draft.parts[term]]
    while pending:
        part = pending.pop()
        if _fits(draft, part, term):
            found.append(part)
        else:
            pending += draft.parts[part]
    return sorted(found, key=draft.outline.size)


def _far_parts(draft: Draft, term: Node) -> Iterator[Node]:
    """Half way down its longest branch, a quarter of the way, and so on: chains can be long."""
    branch, part = [], term
    while draft.parts[part]:
        part = max(draft.parts[part], key=draft.outline.size)
        branch += [part] if _fits(draft, part, term) else []
    depth = len(branch)
    while (depth := depth // 2) > 1:
        yield branch[depth]


def _fits(draft: Draft, part: Node, term: Node) -> bool:
    """Where a sort is not known, the solver's complaint will tell."""
    sorts = {draft.sort(part), draft.sort(term)}
    return len(sorts) == 1 or None in sorts


def _can_rise(draft: Draft, part: Node, term: Node) -> bool:
    return not any(term <= binding.name < part for binding in draft.names_in(part))


def fine(draft: Draft, term: Node) -> Iterator[Edit]:
    """A term becomes anything simpler, together with its copies and then alone."""
    outline = draft.outline
    span = outline.span(term)
    copies = [t for t in draft.terms if outline.size(t) == len(span) and outline.span(t) == span]
    for places in [copies, [term]] if len(copies) > 1 and term == copies[0] else [[term]]:
        yield from (dict.fromkeys(places, pieces) for pieces in _simpler(draft, term))
        if draft.parts[term] and draft.names_in(term):
            yield from _as_new_constant(draft, places)


def _simpler(draft: Draft, term: Node) -> Iterator[Sequence[str | Node]]:
    outline, sort = draft.outline, draft.sort(term)
    yield from simplest(sort)
    if not draft.parts[term]:
        yield from ([literal] for literal in shorter(outline.tokens[term]))
        return
    # A name in the place of a coefficient would take a linear problem out of its logic.
    if draft.names_in(term):
        yield from ([each.name] for each in draft.constants[sort][:3] if each.name < term)
    elif term in draft.meanings:
        yield from folded(draft.meanings[term])
    if outline.size(term) <= _SMALL:
        inside = (part for part in range(term + 1, outline.ends[term]) if part in draft.parts)
        for part in sorted(inside, key=outline.size):
            if _fits(draft, part, term) and _can_rise(draft, part, term):
                yield [part]
    inner = draft.parts[term][0]
    if outline.head(term) == "not" and outline.head(inner) in _OPPOSITES:
        yield ["(", _OPPOSITES[outline.head(inner)], *draft.parts[inner], ")"]


def _as_new_constant(draft: Draft, places: list[Node]) -> Iterator[Edit]:
    outline, sort = draft.outline, draft.sort(places[0])
    if sort is None or sort.generic:
        return
    taken = {outline.name(binding.name) for binding in draft.bindings}
    name = next(name for number in count() if (name := f"x{number}") not in taken)
    command = draft.command_of(places[0])
    declaration = ["(", "declare-const", name, *tokens(str(sort)), ")"]
    yield {
        **dict.fromkeys(places, (name,)),
        command: [*declaration, "(", *outline.members(command), ")"],
    }


def names(draft: Draft, binding: Binding) -> Iterator[Edit]:
    """Do without a name, or without a part of its declaration."""
    outline, site = draft.outline, binding.site
    if binding.value is not None:
        yield inlined(draft, binding, binding.value)
    if binding.kind is Kind.CONSTANT and binding.uses:
        yield from _substitutions(draft, binding)
    if binding.kind is Kind.CONSTRUCTOR and not binding.uses:
        is_listed = outline.parents[binding.name] == binding.name - 1
        yield {binding.name - is_listed: ()}
    if binding.kind is Kind.SELECTOR and not binding.uses:
        field = outline.parents[binding.name]
        owner = next(b for b in draft.bindings if b.name == outline.parents[field] + 1)
        yield _without_argument(draft, owner, field)
    if site is not None and binding.kind is Kind.FUNCTION and outline.parents[binding.name] == site:
        parameters = outline.members(binding.name + 1)
        yield from (_without_argument(draft, binding, each) for each in parameters)
    if site is not None and binding.kind is Kind.CONSTANT and outline.head(site) == "declare-fun":
        yield {site + 1: ["declare-const"], binding.name + 1: []}


def _substitutions(draft: Draft, binding: Binding) -> Iterator[Edit]:
    """A constant becomes a literal, an earlier constant, or what it is said to equal."""
    outline, sort = draft.outline, draft.sort(binding.uses[0])
    yield from (dict.fromkeys(binding.uses, literal) for literal in simplest(sort))
    earlier = (other.name for other in draft.constants[sort][:3] if other.name < binding.name)
    yield from (dict.fromkeys(binding.uses, (name,)) for name in earlier)
    for use in binding.uses:
        equation = outline.parents[use]
        sides = [side for side in draft.parts.get(equation, []) if side != use]
        if outline.head(equation) == "=" and sides and binding not in draft.names_in(sides[0]):
            above = outline.parents[equation]
            gone = {above: []} if outline.head(above) == "assert" else {equation: ["true"]}
            yield {**dict.fromkeys(binding.uses, outline.span(sides[0])), **gone}


def _without_argument(draft: Draft, function: Binding, parameter: Node) -> Edit:
    outline = draft.outline
    parameters = [p for p in outline.members(outline.parents[parameter]) if p != function.name]
    index = parameters.index(parameter) + 1
    edit: dict[Node, list[str]] = {parameter: []}
    for use in function.uses:
        call = outline.parents[use]
        members = outline.members(call)
        if members[0] == use and len(members) == len(parameters) + 1:
            edit.update({members[index]: []} if members[2:] else {call: [outline.tokens[use]]})
    return edit
