"""The quantifier instances that z3 needs for a flat script. This runs in `reference_child`."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from threading import Event, Thread
from time import process_time
from typing import Any

_TURNS = 6
_FIRST_SECONDS = 0.8
_POLL_SECONDS = 0.02
_OWN_SYMBOL = r"(elem|k|\S+!val)!\d+"
_MULTIPLIERS = ("bvmul", "bvudiv", "bvurem", "bvsdiv", "bvsrem", "bvshl", "bvlshr", "bvashr")
_UNKNOWN = "!unknown"

Tuples = list[tuple[str, list[str | None]]]
"""Each instance as a `:qid` and terms, of which None is one that the solver has dropped."""


def in_any_logic(text: str) -> str:
    """A script may use more than its logic allows, or a logic that this solver does not know."""
    return re.sub(r"^.*", "(set-logic ALL)", text, count=1)


@contextmanager
def _budget(seconds: float, interrupt: Callable[[], None]) -> Iterator[None]:
    """In CPU time, so that a busy machine changes the pace and not the plan."""
    end, done = process_time() + seconds, Event()

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            if process_time() > end:
                interrupt()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def without_multipliers(text: str) -> str:
    """With unknown functions for the costly operators of wide words. Few proofs need more."""
    widths = set(map(int, re.findall(r"\(_ BitVec (\d+)\)", text)))
    renamed = re.sub(rf"\(({'|'.join(_MULTIPLIERS)}) ", rf"(\1{_UNKNOWN} ", text)
    if renamed == text or max(widths, default=0) < 32:
        return text
    sorts = [f"(_ BitVec {width})" for width in widths | {8, 16, 32, 64, 128, 256}]
    lines = [f"(declare-fun {f}{_UNKNOWN} ({s} {s}) {s})" for f in _MULTIPLIERS for s in sorts]
    return in_any_logic(renamed).replace("\n", "".join(lines), 1)


def z3_instances(whole: str) -> Iterator[Tuples | None]:
    """None for each try that fails. z3's luck varies widely, so several ways take turns."""
    import z3

    z3.set_param("pp.single_line", True, "warning", False)
    simpler = without_multipliers(whole)
    ways = [(simpler, True)] * (simpler is not whole) + [(whole, True), (whole, False)]
    for turn, (text, by_proof) in product(range(_TURNS), ways):
        context = z3.Context(proof=by_proof)
        is_plain = by_proof and turn % 2 == 0
        solver = z3.Solver(ctx=context) if is_plain else z3.SimpleSolver(ctx=context)
        if turn % 2:
            # As program verifiers run it: by the structure of the formula, and sparing instances.
            solver.set("auto_config", False, "case_split", 3, "qi.eager_threshold", 5.0)
        solver.set("random_seed", turn, "mbqi", text is whole)
        try:
            solver.add(z3.parse_smt2_string(text, ctx=context))
        except z3.Z3Exception:
            if text is not whole:
                continue
            solver.add(z3.parse_smt2_string(in_any_logic(text), ctx=context))
        axioms = {q.qid(): _variables(q) for q in solver.assertions() if z3.is_quantifier(q)}
        made = [] if by_proof else _listen(solver)
        with _budget(_FIRST_SECONDS * 2**turn, solver.interrupt):
            answer = solver.check()
        if answer == z3.unsat:
            tuples: Tuples = []
            for axiom, terms in _used(solver.proof()) if by_proof else map(_bound, made):
                if z3.is_quantifier(axiom) and axiom.qid() in axioms:
                    texts = [term.sexpr().replace(_UNKNOWN, "") for term in terms]
                    # A constant that z3 made up stands for any value.
                    known = [None if re.fullmatch(_OWN_SYMBOL, each) else each for each in texts]
                    values = dict(zip(_variables(axiom), known, strict=False))
                    tuples.append((axiom.qid(), [values.get(v) for v in axioms[axiom.qid()]]))
            yield tuples
        elif text is whole and (
            answer == z3.sat or (not by_proof and "incomplete" in solver.reason_unknown())
        ):
            return
        else:
            yield None


def _listen(solver: Any) -> list[Any]:
    """The list that each instance will be added to."""
    import z3

    made = []

    def on_clause(proof: Any, _dependencies: object, _clause: object) -> None:
        if proof.decl().name() == "inst":
            made.append(proof)

    solver._hook = z3.OnClause(solver, on_clause)
    return made


def _bound(instance: Any) -> tuple[Any, list[Any]]:
    import z3

    axiom, *parts = instance.children()
    binds = [part for part in parts if z3.is_app(part) and part.decl().name() == "bind"]
    return axiom, binds[0].children() if binds else []


def _used(proof: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Each instance in a proof, which concludes (or (not AXIOM) ...)."""
    import z3

    seen, pending = set(), [proof]
    while pending:
        step = pending.pop()
        if step.get_id() in seen:
            continue
        seen.add(step.get_id())
        if z3.is_quantifier(step) or not step.num_args():
            continue
        if step.decl().kind() == z3.Z3_OP_PR_QUANT_INST:
            first = step.arg(0).arg(0)
            yield first.arg(0) if z3.is_not(first) else first, step.decl().params()
        pending += [step.arg(index) for index in range(step.num_args() - 1)]


def _variables(axiom: Any) -> list[str]:
    return [axiom.var_name(index) for index in range(axiom.num_vars())]
