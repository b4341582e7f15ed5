"""Keeps a planted answer in step with a problem that shrinks."""

from referee.fuzz.smt.outline import ROOT, Outline
from referee.fuzz.smt.structure import Structure


def fitted(witness: str, text: str) -> str:
    """`witness` without the definitions of symbols that `text` does not declare."""
    problem, answer = Outline.of(text), Outline.of(witness)
    declared = {problem.name(binding.name) for binding in Structure(problem).bindings}
    definitions = [each for item in answer.members(ROOT) for each in answer.members(item)]
    gone = [each for each in definitions if answer.name(each + 2) not in declared]
    return answer.after(dict.fromkeys(gone, ())).script()
