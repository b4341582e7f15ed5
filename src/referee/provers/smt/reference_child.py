"""Asks z3 or cvc5 about a script, in a process of its own. It imports nothing of Referee.

Usage: SOLVER SECONDS PARENT [EXECUTABLE]. The request on standard input is JSON with `problem` and
`skolemized`, and the reply is JSON with `status` and `model` or `instances`. An executable gets
standard input as it is, and answers in SMT-LIB.
"""

import ctypes
import json
import os
import re
import resource
import signal
import sys
from collections.abc import Callable
from typing import Any

Reply = dict[str, Any]

_MEMORY_BYTES = 8 << 30
_PR_SET_PDEATHSIG = 1
_CVC5_OPTIONS = {"incremental": "false", "fp-exp": "true", "arrays-exp": "true"}
# Each axiom must keep its shape, or its tuples would not fit our quantifier.
_CVC5_INSTANCES = {
    "cond-var-split-quant": "off",
    "full-saturate-quant": "true",
    "miniscope-quant": "off",
    "prenex-quant": "none",
    "quant-alpha-equiv": "false",
    "quant-dsplit": "none",
    "var-elim-quant": "false",
    "var-ineq-elim-quant": "false",
}


def _z3_model(text: str) -> Reply:
    import z3

    context = z3.Context()
    status = z3.Z3_eval_smtlib2_string(context.ref(), text).split()[-1]
    model = z3.Z3_eval_smtlib2_string(context.ref(), "(get-model)") if status == "sat" else ""
    return {"status": status, "model": model}


def _z3_instances(text: str) -> Reply:
    import z3

    z3.set_param("pp.single_line", True)
    solver = z3.SimpleSolver()
    solver.from_string(text)
    axioms = {
        each.qid(): _z3_variables(each) for each in solver.assertions() if z3.is_quantifier(each)
    }
    instances = []

    def on_clause(proof: Any, _dependencies: object, _clause: object) -> None:
        if proof.decl().name() != "inst" or not z3.is_quantifier(axiom := proof.arg(0)):
            return
        for part in proof.children()[1:]:
            if z3.is_app(part) and part.decl().name() == "bind":
                values = dict(zip(_z3_variables(axiom), part.children(), strict=False))
                names = axioms.get(axiom.qid(), [])
                instances.append((axiom.qid(), [values.get(name) for name in names]))

    solver._hook = z3.OnClause(solver, on_clause)
    if solver.check() != z3.unsat:
        return {"status": "unknown"}
    texts = [(qid, [None if t is None else t.sexpr() for t in terms]) for qid, terms in instances]
    return {"status": "unsat", "instances": texts}


def _z3_variables(axiom: Any) -> list[str]:
    return [axiom.var_name(index) for index in range(axiom.num_vars())]


def _cvc5(text: str, options: dict[str, str]) -> tuple[Any, Callable[[str], str], str]:
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for name, value in {**_CVC5_OPTIONS, **options}.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver, symbols)

    def respond(commands: str) -> str:
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "query")
        output = ""
        while not (command := parser.nextCommand()).isNull():
            output = command.invoke(solver, symbols)
            if output.startswith("(error"):
                raise RuntimeError(output)
        return output

    return solver, respond, respond(text).split()[0]


def _cvc5_model(text: str) -> Reply:
    finite = {"finite-model-find": "true"} if "(forall " in text or "(exists " in text else {}
    _, respond, status = _cvc5(text, {"produce-models": "true", **finite})
    return {"status": status, "model": respond("(get-model)") if status == "sat" else ""}


def _cvc5_instances(text: str) -> Reply:
    solver, _, status = _cvc5(text, _CVC5_INSTANCES)
    if status != "unsat":
        return {"status": "unknown"}
    return {"status": status, "listing": os.fsdecode(solver.getInstantiations())}


def _in_any_logic(ask: Callable[[str], Reply], text: str) -> Reply:
    """A script may use more than its logic allows, or a logic that this solver does not know."""
    try:
        return ask(text)
    except Exception:
        if text.startswith("(set-logic ALL)"):
            raise
        return ask(re.sub(r"^.*", "(set-logic ALL)", text, count=1))


def _end_with(parent: int, seconds: int) -> None:
    """These limits hold even if the parent is killed, and they survive `exec`."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if os.getppid() != parent:
        sys.exit("the parent has ended")


def main(solver: str, seconds: str, parent: str, executable: str = "") -> None:
    _end_with(int(parent), int(seconds))
    if executable:
        os.execv(executable, [executable, "-in" if solver == "z3" else "--produce-models"])
    request = json.load(sys.stdin)
    instances, model = (
        (_z3_instances, _z3_model) if solver == "z3" else (_cvc5_instances, _cvc5_model)
    )
    reply = _in_any_logic(instances, request["skolemized"]) if request["skolemized"] else {}
    if reply.get("status") != "unsat":
        reply = _in_any_logic(model, request["problem"])
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
