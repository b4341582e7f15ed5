"""Judges SMT texts without files."""

from referee.judge.check import judge
from referee.judge.options import Options
from referee.source import Source

LIST = "(declare-datatypes ((List 0)) (((nil) (cons (head Int) (tail List)))))"
COLOUR = "(declare-datatypes ((Colour 0)) (((red) (green) (blue))))"


def verdict_of(script, answer, **options):
    options = Options(**options)
    texts = {"problem.smt2": script, "answer.txt": answer}
    sources = [Source(name, text, options.limits, options.deadline) for name, text in texts.items()]
    return judge(*sources, options)


def model_verdict(script, model="", **options):
    return verdict_of(f"{script}\n(check-sat)", f"sat\n({model})", **options)


def result(script, model="", **options):
    """The reason, or "verified", for the definitions `model` as the answer to `script`."""
    return model_verdict(script, model, **options).reason or "verified"


def truth(formula, script="", model=""):
    """True or False for a formula that is decided both as it is and negated; else the reason."""
    formulas = (formula, f"(not {formula})")
    results = [result(f"{script}(assert {each})", model, prove=False) for each in formulas]
    if set(results) == {"verified", "invalid-model"}:
        return results[0] == "verified"
    assert results[0] == results[1]
    return results[0]
