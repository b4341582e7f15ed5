"""z3 as a validator: the model's definitions take the place of the problem's declarations.

The model is valid if the assertions can then not be false, and invalid if they cannot be true.
If they can be either, they depend on something that the model leaves open.
"""

from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Final

from referee.solvers.answer import excerpt
from referee.solvers.child.framing import head, items, tokens
from referee.solvers.context import assumptions, parts
from referee.solvers.process import Execution
from referee.solvers.script import QUERIES, Command, commands
from referee.verdict import VERIFIED, Grounds, Reason

_SYMBOLS: Final = ("declare-fun", "declare-const")
_SORTS: Final = ("declare-sort", "define-sort", "declare-datatype", "declare-datatypes")
_MACROS: Final = ("define-fun", "define-const")
_RECURSIVE: Final = ("define-fun-rec", "define-funs-rec")


class _Unsupported(Exception):
    pass


def validate(
    problem: str, model: str, call: Callable[[Sequence[str], str], Execution]
) -> tuple[Grounds, str]:
    try:
        script = _substituted(list(commands(problem)), _entries(model))
    except _Unsupported as cause:
        return Reason.UNSUPPORTED, f"cannot be asked: {cause}"
    execution = call(["-smt2", "-in"], script)
    responses = [item for item in items(execution.stdout) if item != "unsupported"]
    output = execution.stdout + execution.stderr
    if "out of memory" in output:
        return Reason.VALIDATOR_MEMORY, "ran out of memory"
    if "timeout" in responses:
        return Reason.VALIDATOR_TIMEOUT, "reached its own time limit"
    match responses if execution.status == 0 else None:
        case ["unsat", "sat"]:
            return VERIFIED, "finds every assertion true under the model"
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


def _substituted(problem: list[Command], entries: list[str]) -> str:
    """A script that asks whether the assertions can be false, and then whether they can be true."""
    if any(command.name in _RECURSIVE for command in problem):
        raise _Unsupported("a recursive definition is an axiom, which z3 does not check")
    declared = {_name(c.text): c.text for c in problem if c.name in _SYMBOLS}
    definitions = _definitions(problem, declared, entries)
    universes = _universes(entries, declared)
    lines = [_sort(command, universes) for command in problem if command.name in _SORTS]
    lines += [text for name, text in declared.items() if name not in definitions]
    lines += _in_dependency_order(definitions)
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
    problem: list[Command], declared: dict[str, str], entries: list[str]
) -> dict[str, str]:
    """Those of declared symbols, and the helpers that they use. The rest could only cheat."""
    offered: dict[str, str] = {}
    for entry in entries:
        if head(entry) in _MACROS and offered.setdefault(_name(entry), entry) != entry:
            raise _Unsupported(f"the model defines {_name(entry)} twice")
    in_problem = {word.strip("|") for command in problem for word in tokens(command.text)}
    helpers = {name for name in offered if name not in in_problem and "!" in name}
    for name in offered.keys() & declared.keys():
        if _signature(offered[name]) != _signature(declared[name]) and not any(
            command.name == "define-sort" for command in problem
        ):
            raise _Unsupported(f"the model gives {name} other sorts than its declaration")
    return {name: text for name, text in offered.items() if name in declared or name in helpers}


def _signature(item: str) -> list[list[str]]:
    keyword, _, *rest = parts(item)
    if keyword.endswith("-const"):
        sorts = rest[:1]
    else:
        parameters = parts(rest[0]) if rest else []
        named = keyword == "define-fun"
        sorts = [*(parts(p)[-1] if named and parts(p) else p for p in parameters), *rest[1:2]]
    return [[word.strip("|") for word in tokens(sort)] for sort in sorts]


def _in_dependency_order(definitions: dict[str, str]) -> list[str]:
    uses = {
        name: {word.strip("|") for word in tokens(parts(text)[-1])} & definitions.keys() - {name}
        for name, text in definitions.items()
    }
    try:
        return [definitions[name] for name in TopologicalSorter(uses).static_order()]
    except CycleError:
        raise _Unsupported("the model's definitions refer to each other") from None


def _universes(entries: list[str], declared: dict[str, str]) -> dict[str, dict[str, None]]:
    """The values that the model names in each uninterpreted sort."""
    universes: dict[str, dict[str, None]] = {}
    for entry in entries:
        if head(entry) in _SYMBOLS and _name(entry) not in declared:
            universes.setdefault(parts(entry)[-1].strip("|"), {})[parts(entry)[1]] = None
        for value, sort in _abstract_values(list(tokens(entry)), declared):
            universes.setdefault(sort.strip("|"), {})[value] = None
    return universes


def _abstract_values(words: list[str], declared: dict[str, str]) -> Iterator[tuple[str, str]]:
    for keyword, value, sort in zip(words, words[1:], words[2:], strict=False):
        if keyword == "as" and value.lstrip("|").startswith("@"):
            yield value, sort
    # z3 declares these only in the sorts that it has a cardinality for.
    for word in words:
        sort, is_value, _ = word.strip("|").rpartition("!val!")
        if is_value and word.strip("|") not in declared:
            yield word, sort


def _sort(command: Command, universes: dict[str, dict[str, None]]) -> str:
    """An enumeration keeps the values distinct, and the universe closed."""
    if command.name != "declare-sort" or _name(command.text) not in universes:
        return command.text
    constructors = " ".join(f"({value})" for value in universes[_name(command.text)])
    return f"(declare-datatypes (({parts(command.text)[1]} 0)) (({constructors})))"


def _name(item: str) -> str:
    return head(item, 2).partition(" ")[2].strip("|")
