"""z3 as a validator: the model's definitions take the place of the problem's declarations.

The model is valid if the assertions can then not be false, and invalid if they cannot be true.
If they can be either, they depend on something that the model leaves open.
"""

from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Final

from referee.solvers.child.framing import Framer, head, items, tokens
from referee.solvers.context import assumptions
from referee.solvers.output import excerpt
from referee.solvers.process import Execution
from referee.solvers.script import QUERIES, Command, commands, parts
from referee.verdict import VERIFIED, Grounds, Reason

_SYMBOLS: Final = ("declare-fun", "declare-const")
_SORTS: Final = ("declare-sort", "define-sort", "declare-datatype", "declare-datatypes")
_MACROS: Final = ("define-fun", "define-const")
_OURS: Final = "referee!"
_RECURSIVE: Final = ("define-fun-rec", "define-funs-rec")


class _Unsupported(Exception):
    pass


def validate(
    problem: str, model: str, call: Callable[[Sequence[str], str], Execution]
) -> tuple[Grounds, str]:
    try:
        script = _substituted(list(commands(problem)), model)
    except _Unsupported as cause:
        return Reason.UNSUPPORTED, f"cannot be asked: {cause}"
    execution = call(["-smt2", "-in"], script)
    responses = [item for item in items(execution.stdout) if item != "unsupported"]
    output = execution.stdout + execution.stderr
    if "out of memory" in output:
        return Reason.VALIDATOR_MEMORY, "ran out of memory"
    if "timeout" in responses:
        return Reason.VALIDATOR_TIMEOUT, "reached its own time limit"
    if "Sorts (Array Bool " in output:
        return Reason.UNSUPPORTED, "finds a definition with other sorts than its declaration"
    match responses if execution.status == 0 else None:
        case ["unsat", "sat"]:
            return VERIFIED, "finds every assertion true under the model"
        case ["sat", "unsat"] if _may_need_spare_values(problem, model):
            return Reason.PARTIAL_MODEL, "needs the universe of a sort, which the model omits"
        case ["sat", "unsat"]:
            return Reason.INVALID_MODEL, "finds the assertions false under the model"
        case ["sat", "sat"]:
            return Reason.PARTIAL_MODEL, "finds that the assertions depend on a value left open"
        case _:
            return Reason.UNSUPPORTED, f"did not decide: {excerpt(output) or execution.ending}"


def _entries(model: str) -> list[str]:
    entries = items(model)
    if len(entries) == 1 and head(entries[0]) in ("(", ")", "model"):
        entries = [entry for entry in parts(entries[0]) if entry != "model"]
    for entry in entries:
        if head(entry) not in (*_SYMBOLS, *_SORTS, *_MACROS, "forall") or not parts(entry)[1:]:
            raise _Unsupported(f"the model holds {excerpt(entry)}")
    return entries


def _comments(model: str) -> Iterator[str]:
    """Those around the entries: a `;` in a string or a quoted name begins none."""
    is_wrapped = len(items(model)) == 1 and head(model) in ("(", ")", "model")
    framer = Framer()
    for before, _ in framer.feed((model.strip()[1:-1] if is_wrapped else model) + "\n"):
        yield from before.splitlines()
    yield from framer.rest()[0].splitlines()


def _substituted(problem: list[Command], model: str) -> str:
    """A script that asks whether the assertions can be false, and then whether they can be true."""
    if any(command.name in _RECURSIVE for command in problem):
        raise _Unsupported("a recursive definition is an axiom, which z3 does not check")
    declared = {_name(c.text): c.text for c in problem if c.name in _SYMBOLS}
    in_problem = {word.strip("|") for command in problem for word in tokens(command.text)}
    if any(word.startswith(_OURS) for word in in_problem) or _OURS in model:
        raise _Unsupported(f"names that start with {_OURS} are needed for the question")
    definitions = _definitions(declared, _entries(model), in_problem)
    universes = _universes(model, in_problem)
    lines = [_sort(command, universes) for command in problem if command.name in _SORTS]
    lines += [text for name, text in declared.items() if name not in definitions]
    lines += _in_dependency_order(definitions)
    lines += [_same_sorts(n, declared[n], text) for n, text in definitions.items() if n in declared]
    claims: list[str] = []
    for number, command in enumerate(problem):
        if command.name in _MACROS:
            lines.append(command.text)
        for term in _asserted(command):
            claims.append(f"referee!{number}!{len(claims)}")
            lines += [f"(declare-const {claims[-1]} Bool)", f"(assert (= {claims[-1]} {term}\n))"]
    lines += ["(declare-const referee!all Bool)"]
    lines += [f"(assert (= referee!all (and true {' '.join(claims)})))"]
    lines += ["(check-sat-assuming ((not referee!all)))", "(check-sat-assuming (referee!all))"]
    return "\n".join(lines) + "\n"


def _asserted(command: Command) -> list[str]:
    if command.name in QUERIES:
        return assumptions(command)
    return parts(command.text)[1:] if command.name == "assert" else []


def _definitions(
    declared: dict[str, str], entries: list[str], in_problem: set[str]
) -> dict[str, str]:
    """Those of declared symbols, and the helpers that they use. The rest could only cheat."""
    offered: dict[str, str] = {}
    for entry in entries:
        if head(entry) in _MACROS and offered.setdefault(_name(entry), entry) != entry:
            raise _Unsupported(f"the model defines {_name(entry)} twice")
    helpers = {name for name in offered if name not in in_problem and "!" in name}
    return {name: text for name, text in offered.items() if name in declared or name in helpers}


def _same_sorts(name: str, declaration: str, definition: str) -> str:
    """A command that z3 refuses unless both have the same sorts, by whatever aliases.

    z3 would take a Real for an Int anywhere else, but not inside the sort of an array.
    """
    sorts = [_signature(item) for item in (declaration, definition)]
    if len(sorts[0]) != len(sorts[1]):
        raise _Unsupported(f"the model gives {name} other sorts than its declaration")
    first, second = (f"(Array Bool {' '.join(each)})" for each in sorts)
    return f"(define-fun |{_OURS}sorts!{name}| ((a {first}) (b {second})) Bool (= a b))"


def _signature(item: str) -> list[str]:
    keyword, _, *rest = parts(item)
    if keyword.endswith("-const"):
        return rest[:1]
    parameters = parts(rest[0]) if rest else []
    named = keyword == "define-fun"
    return [*(parts(p)[-1] if named and parts(p) else p for p in parameters), *rest[1:2]]


def _in_dependency_order(definitions: dict[str, str]) -> list[str]:
    uses = {
        name: {word.strip("|") for word in tokens(parts(text)[-1])} & definitions.keys() - {name}
        for name, text in definitions.items()
    }
    try:
        return [definitions[name] for name in TopologicalSorter(uses).static_order()]
    except CycleError:
        raise _Unsupported("the model's definitions refer to each other") from None


def _universes(model: str, in_problem: set[str]) -> dict[str, dict[str, str]]:
    """The values that the model names in each uninterpreted sort. No name of the script is one."""
    universes: dict[str, dict[str, str]] = {}
    for value, sort in (*_printed_members(model), *_used_values(model)):
        if value.strip("|") not in in_problem:
            universes.setdefault(sort.strip("|"), {})[value.strip("|")] = value
    return universes


def _may_need_spare_values(problem: str, model: str) -> bool:
    """Whether a quantifier may range over a sort that we closed, although the model did not."""
    used, printed = ({s for _, s in each(model)} for each in (_used_values, _printed_members))
    return bool(used - printed) and not {"forall", "exists"}.isdisjoint(tokens(problem))


def _printed_members(model: str) -> Iterator[tuple[str, str]]:
    yield from ((parts(e)[1], parts(e)[-1]) for e in _entries(model) if head(e) in _SYMBOLS)
    sort = ""
    # cvc5 and CVC4 print a universe only in comments.
    for comment in _comments(model):
        match list(tokens(comment.lstrip(" \t;"))):
            case ["cardinality", "of", named, "is", _]:
                sort = named
            case ["rep:", value] | ["rep:", "(", "as", value, _, ")"]:
                yield value, sort


def _used_values(model: str) -> Iterator[tuple[str, str]]:
    words = list(tokens(model))
    for keyword, value, named in zip(words, words[1:], words[2:], strict=False):
        if keyword == "as" and value.lstrip("|").startswith("@"):
            yield value, named
    # z3 declares these only in the sorts that it has a cardinality for.
    for word in words:
        named, is_value, _ = word.strip("|").rpartition("!val!")
        if is_value and not word.startswith('"'):
            yield word, named


def _sort(command: Command, universes: dict[str, dict[str, str]]) -> str:
    """An enumeration keeps the values distinct, and the universe closed."""
    if command.name != "declare-sort" or _name(command.text) not in universes:
        return command.text
    constructors = " ".join(f"({value})" for value in universes[_name(command.text)].values())
    return f"(declare-datatypes (({parts(command.text)[1]} 0)) (({constructors})))"


def _name(item: str) -> str:
    return head(item, 2).partition(" ")[2].strip("|")
