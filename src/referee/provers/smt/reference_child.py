"""Asks z3 or cvc5 about a script, in a process of its own.

Usage: SOLVER SECONDS PARENT [EXECUTABLE]. The request on standard input is JSON: `problem`, and
what `Skolemized.request` gives. Each reply is a line of JSON with `status`, and perhaps `model`,
`core` or `instances`. An executable gets standard input as it is, and answers in SMT-LIB.
"""

import ctypes
import json
import os
import re
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from referee.provers.smt.z3_instances import Tuples, in_any_logic, without_multipliers, z3_instances

Reply = dict[str, Any]

_MEMORY_BYTES = 8 << 30
_PR_SET_PDEATHSIG = 1
_LIST_INSTANCES = "(get-instantiations)"
_GLANCE_BUDGET = "1000000"
_CORE_BUDGET = "3000000"
_POLITENESS = 4
_SHRINKINGS = 2
_SMALL_CORE = 50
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


Respond = Callable[[str], str]
"""Runs commands, and returns what the last one prints. It raises at an error."""


def _z3(options: dict[str, str]) -> Respond:
    import z3

    context = z3.Context()

    def respond(commands: str) -> str:
        return str(z3.Z3_eval_smtlib2_string(context.ref(), commands)).strip()

    respond("".join(f"(set-option :{name} {value})" for name, value in options.items()))
    return respond


def _cvc5(options: dict[str, str]) -> Respond:
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for name, value in {**_CVC5_OPTIONS, **options}.items():
        solver.setOption(name, value)

    def respond(commands: str) -> str:
        if commands == _LIST_INSTANCES:
            return os.fsdecode(solver.getInstantiations())
        parser, output = cvc5.InputParser(solver, symbols), ""
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "query")
        while not (command := parser.nextCommand()).isNull():
            output = command.invoke(solver, symbols)
            if output.startswith("(error"):
                raise RuntimeError(output)
        return output.strip()

    return respond


def _loaded(solver: str, options: dict[str, str], text: str) -> Respond:
    start = _z3 if solver == "z3" else _cvc5
    try:
        (respond := start(options))(text)
    except Exception:
        if text.startswith("(set-logic ALL)"):
            raise
        (respond := start(options))(in_any_logic(text))
    return respond


def _status(respond: Respond) -> str:
    return respond("(check-sat)").split("(")[0].split()[-1]


def _model(solver: str, text: str, limits: dict[str, str]) -> Reply:
    options = {"produce-models": "true", **limits}
    if solver == "cvc5" and ("(forall " in text or "(exists " in text):
        options["finite-model-find"] = "true"
    respond = _loaded(solver, options, text.removesuffix("(check-sat)\n"))
    status = _status(respond)
    return {"status": status, "model": respond("(get-model)") if status == "sat" else ""}


def _cvc5_instances(text: str) -> Iterator[Tuples | None]:
    """From lists like `(instantiations q1 ( a b ) ( a c ))`."""
    respond = _loaded("cvc5", _CVC5_INSTANCES, text)
    if _status(respond) != "unsat":
        return
    open_lists: list[list[Any]] = [[]]
    for token in re.findall(
        r"""[()]|\|[^|]*\||"(?:[^"]|"")*"|[^\s()]+""", respond(_LIST_INSTANCES)
    ):
        if token == "(":
            open_lists.append([])
        elif token != ")":
            open_lists[-1].append(token)
        else:
            items = open_lists.pop()
            open_lists[-1].append(items if len(open_lists) < 3 else f"({' '.join(items)})")
    lists = [each for each in open_lists[0] if each[0] == "instantiations"]
    yield [(qid, terms) for _, qid, *rows in lists if isinstance(qid, str) for terms in rows]


def _core(solver: str, request: Reply, tuples: Tuples) -> Reply:
    """The assertions and the instances that suffice, or else all the instances."""
    options = {"produce-unsat-assumptions": "true"}
    options |= {"rlimit": _CORE_BUDGET} if solver == "z3" and tuples else {}
    options |= {"incremental": "true"} if solver == "cvc5" else {}
    respond, named = _loaded(solver, options, request["ground"]), {}
    for index, (qid, terms) in enumerate(tuples):
        sorts = request["sorts"].get(qid, ())
        spare = [f"(declare-const j!{index}!{k} {sort})" for k, sort in enumerate(sorts)]
        words = " ".join(term or f"j!{index}!{k}" for k, term in enumerate(terms))
        guard = f"(declare-const j!{index} Bool)(assert (=> j!{index} (i!{qid} {words})))"
        # An instance that names one of the solver's own symbols cannot be read back.
        with suppress(Exception):
            respond("".join(spare if None in terms else ()) + guard)
            named[f"j!{index}"] = qid, terms
    core = [*request["guards"], *named]
    for _ in range(_SHRINKINGS):
        if not respond(f"(check-sat-assuming ({' '.join(core)}))").endswith("unsat"):
            break
        size, core = len(core), respond("(get-unsat-assumptions)").strip("()").split()[::-1]
        positions = sorted(int(name[2:]) for name in core if name not in named)
        reply = {"core": positions, "instances": [named[n] for n in core if n in named]}
        if len(core) < _SMALL_CORE or len(core) > size * 0.8:
            return reply
    else:
        return reply
    return {"instances": tuples}


def _shrunk(solver: str, request: Reply, tuples: Tuples) -> Reply:
    """A core that needs no multiplier is the better one."""
    simpler = without_multipliers(request["ground"])
    if simpler is not request["ground"] and tuples and solver == "z3":
        with suppress(Exception):
            if "core" in (reply := _core(solver, {**request, "ground": simpler}, tuples)):
                return reply
    return _core(solver, request, tuples)


def _replies(solver: str, request: Reply) -> Iterator[Reply]:
    shrinker, is_unsat = "z3" if find_spec("z3") else solver, False
    gathered: dict[str, tuple[str, list[str | None]]] = {}
    guards = "".join(f"(assert {name})" for name in request["guards"])
    instances = z3_instances if solver == "z3" else _cvc5_instances
    flat = request["ground"] + guards + request["axioms"]
    for attempt, tuples in enumerate(instances(flat) if request["axioms"] else ()):
        if attempt == 1:
            # Where there is one core, the other solver and our prover now have more hope.
            os.nice(_POLITENESS)
        if tuples is None:
            # The query itself may be much easier than its flat form.
            if attempt == 0:
                reply = _model(solver, request["problem"], {"rlimit": _GLANCE_BUDGET})
                yield from [reply] * (reply["status"] in ("sat", "unsat"))
                if reply["status"] == "sat":
                    return
            continue
        before = len(gathered)
        gathered.update({repr(each): each for each in tuples})
        if is_unsat and len(gathered) == before:
            continue
        is_unsat = True
        yield {"status": "unsat"}
        yield (reply := {"status": "unsat", **_shrunk(shrinker, request, list(gathered.values()))})
        if "core" in reply:
            return
    if not is_unsat:
        yield (reply := _model(solver, request["problem"], {}))
        if reply["status"] == "unsat" and not request["axioms"] and len(request["guards"]) > 2:
            yield {"status": "unsat", **_shrunk(shrinker, request, [])}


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
    for reply in _replies(solver, json.load(sys.stdin)):
        print(json.dumps(reply), flush=True)
