"""What the trusted reader says of an outline: what is wrong with it, and what its terms are."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Final

from referee.fuzz.smt.outline import ROOT, Node, Outline
from referee.smt.syntax.operators import Strict
from referee.smt.syntax.script import Script
from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Op, Term
from referee.solvers.script import QUERIES
from referee.source import Source
from referee.verdict import InputError, Undecided

NEED_AN_ANSWER: Final = (
    *("get-model", "get-value", "get-assignment"),
    *("get-proof", "get-unsat-core", "get-unsat-assumptions"),
)
_NEED_NO_LOGIC: Final = ("set-info", "set-option", "get-info", "get-option", "echo", "reset")
_PROBE: Final = "referee!probe"


def flaws(outline: Outline) -> Counter[str]:
    """Each way in which the script is not valid, mostly by the command that is at fault."""
    found: Counter[str] = Counter()
    script = Script(Source("script", ""))
    has_logic = has_answer = has_query = False
    for command in outline.members(ROOT):
        name = outline.head(command)
        if not _accepts(script, outline.text(command)):
            found[name] += 1
        if name == "set-logic":
            found["second logic"] += has_logic
        elif not has_logic and name not in _NEED_NO_LOGIC:
            found["no logic"] = 1
        found["no answer"] += name in NEED_AN_ANSWER and not has_answer
        has_logic = name == "set-logic" or (has_logic and name != "reset")
        has_answer = name in QUERIES or (has_answer and name.startswith(("get-", "set-", "echo")))
        has_query |= name in QUERIES
    found["no query"] += not has_query
    return +found


def meanings(outline: Outline, terms: Iterable[Node]) -> dict[Node, Term]:
    """The terms that the reader understands. A function that is put around each sees them."""
    found: dict[Node, Term] = {}

    def record(_: Op, args: list[Term]) -> Sort:
        found[int(args[0].value)] = args[1]
        return args[1].sort

    def identity(_: Term, values: list[Any]) -> Any:
        return values[1]

    probed = outline.tokens.copy()
    for term in terms:
        probed[term] = f"({_PROBE} {term} {probed[term]}"
        probed[outline.ends[term] - 1] += ")"
    probe = Strict(_PROBE, record, identity)
    script = Script(Source("script", ""))
    for command in outline.members(ROOT):
        script.scope.symbols.setdefault(_PROBE, probe)
        _accepts(script, " ".join(probed[command : outline.ends[command]]))
    return found


def _accepts(script: Script, command: str) -> bool:
    try:
        script.feed(command)
    except (InputError, Undecided):
        return False
    return True
