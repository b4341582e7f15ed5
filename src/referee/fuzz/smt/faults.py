"""Planted faults of SMT solvers. Only `--plant` and `selftest` import them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from referee.fuzz.smt.outline import ROOT, Edit, Node, Outline
from referee.fuzz.smt.structure import Structure
from referee.solvers.child.framing import tokens
from referee.solvers.output import Output, Reply
from referee.source import Source
from referee.trials.fault import Ask, Fault

_TRUNCATING_DIV: Final = "(let ((n! A)) (ite (< n! 0) (- (div (- n!) B)) (div n! B)))"
_CHANGES: Final = {
    "Bool": "(not {})",
    "Int": "(+ {} 1)",
    "Real": "(+ {} 1.0)",
    "BitVec": "(bvnot {})",
    "String": '(str.++ {} "a")',
}

Alteration = Callable[[Outline], Edit]
Rewrite = Callable[[Outline, Reply], Reply]


def _misread(alter: Alteration, ask: Ask, source: Source) -> Output:
    """The solver's honest answer to an altered problem with the same symbols."""
    problem = Outline.of(source.read())
    return ask(Source(source.name, problem.after(alter(problem)).script()))


def _applications(problem: Outline, name: str) -> Iterator[tuple[Node, list[Node]]]:
    for term in Structure(problem).terms:
        if problem.head(term) == name:
            yield term, problem.members(term)[1:]


def _read_as(name: str, template: str, problem: Outline) -> Edit:
    """A binary operator is taken for `template`, in which A and B are its arguments."""
    return {
        term: [dict(zip("AB", arguments, strict=True)).get(t, t) for t in tokens(template)]
        for term, arguments in _applications(problem, name)
        if len(arguments) == 2
    }


def _drop_assertion(problem: Outline) -> Edit:
    assertions = [each for each in problem.members(ROOT) if problem.head(each) == "assert"]
    return dict.fromkeys(assertions[-1:], ())


def _misreported(rewrite: Rewrite, ask: Ask, source: Source) -> Output:
    """The honest answer, with each `sat` reply rewritten."""
    output = ask(source)
    if output.breakdown is not None:
        return output
    problem = Outline.of(source.read())
    replies = [rewrite(problem, r) if r.status == "sat" else r for r in output.replies]
    text = "".join(reply.text for reply in replies)
    return output._replace(text=text, replies=tuple(replies))


def _false_unsat(problem: Outline, reply: Reply) -> Reply:
    return Reply.of("unsat") if any(_applications(problem, "distinct")) else reply


def _corrupted_value(_: Outline, reply: Reply) -> Reply:
    model = Outline.of(reply.model)
    for node in reversed(range(len(model.tokens))):
        match model.head(node), model.members(node):
            case "define-fun", [_, _, parameters, sort, value] if not model.members(parameters):
                change = _CHANGES.get(model.tokens[sort + 2 * model.is_list(sort)])
                if change is not None:
                    edit = {value: [change.format(model.text(value))]}
                    return Reply.of("sat", model.after(edit).script())
    return reply


FAULTS: Final = {
    fault.name: fault
    for fault in (
        Fault(
            "corrupted-value",
            "the last constant of a model is printed with another value",
            "qf_lra",
            partial(_misreported, _corrupted_value),
        ),
        Fault(
            "truncating-div",
            "div rounds towards zero, as in C",
            "divisions",
            partial(_misread, partial(_read_as, "div", _TRUNCATING_DIV)),
        ),
        Fault(
            "false-unsat",
            "a problem with distinct is taken to be unsatisfiable",
            "qf_uf",
            partial(_misreported, _false_unsat),
        ),
        Fault(
            "dropped-assertion",
            "the last assertion is ignored",
            "qf_uf",
            partial(_misread, _drop_assertion),
        ),
        Fault(
            "flipped-sign",
            "a difference is taken for a sum",
            "qf_lra",
            partial(_misread, partial(_read_as, "-", "(+ A B)")),
        ),
        Fault(
            "weak-inequality",
            "< is taken for <=",
            "qf_lra",
            partial(_misread, partial(_read_as, "<", "(<= A B)")),
        ),
        Fault(
            "unsigned-comparison",
            "bvslt ignores the sign",
            "qf_bv",
            partial(_misread, partial(_read_as, "bvslt", "(bvult A B)")),
        ),
    )
}
