"""Evaluates ground terms with our operators, and with those of z3 and cvc5."""

import cvc5
import z3

from referee.limits import DEFAULT_LIMITS, NEVER
from referee.smt.evaluation.values import Context
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.script import Script
from referee.smt.syntax.terms import LITERAL, subterms
from referee.source import Source


def read_term(text, declarations=""):
    script = Script(Source("term", f"{declarations}(assert (let ((t {text})) (= t t)))(check-sat)"))
    return next(script.queries()).assertions[0].term.args[0]


def evaluate(text, limits=DEFAULT_LIMITS, deadline=NEVER):
    root, context = read_term(text), Context(limits, deadline)
    for term in subterms([root]):
        if term.op is not LITERAL:
            term.value = term.op.apply(term, [arg.value for arg in term.args], context)
    return root.value


def equation(text, value):
    return f"(= {text} {value_text(value, read_term(text).sort)})"


def z3_says(commands):
    """The lines that z3 prints."""
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), commands).splitlines()


def z3_simplifies(formulas):
    return z3_says("".join(f"(simplify {formula})" for formula in formulas))


def cvc5_simplifies(formulas):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("fp-exp", "true")
    solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, "\n".join(formulas), "terms")
    return [str(solver.simplify(parser.nextTerm())) for _ in formulas]


def denied(formulas, simplifies):
    """The formulas that the peer does not find true."""
    return [f for f, answer in zip(formulas, simplifies(formulas), strict=True) if answer != "true"]
