"""Lifecycle probes: requests that are out of place on purpose, each in a process of its own.

A probe finds a defect only where no reading of the standard allows what the solver did. Otherwise
it reports the behaviour. The probes use only Booleans, so they fit every logic.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Final, NamedTuple

from referee.judge.check import judge
from referee.judge.options import Options
from referee.solvers.dialogue import Breach, Dialogue
from referee.solvers.output import is_refusal
from referee.solvers.process import Process
from referee.solvers.responses import is_model
from referee.solvers.script import GET_MODEL, Command, commands, setting
from referee.solvers.solver import Solver
from referee.source import Source
from referee.trials.trial import Trial
from referee.verdict import Outcome

_CHECK: Final = Command("check-sat", "(check-sat)")
_P: Final = "(declare-const p Bool)"
_HOLES: Final = 12
_LIMIT_MILLISECONDS: Final = 100
_BEFORE_INTERRUPT: Final = 0.2
_PATIENCE: Final = 3.0


class Observation(NamedTuple):
    probe: str
    behaviour: str
    is_defect: bool
    transcript: str

    def __str__(self) -> str:
        return f"{self.probe}: {self.behaviour}" + (" (defect)" if self.is_defect else "")


class _Defect(Exception):
    pass


class _Inconclusive(Exception):
    pass


def observe(trial: Trial, logic: str) -> Iterator[Observation]:
    solver = trial.solver
    probes: list[tuple[str, Solver, Callable[[Dialogue], str]]] = [
        ("model-after-assert", solver, partial(_model_after, "(assert (not p))")),
        ("model-after-pop", solver, partial(_model_after, "(pop 1)")),
        ("model-after-unsat", solver, _model_after_unsat),
        ("popped-name", solver, _popped_name),
        ("interrupt", solver, partial(_cancelled, True)),
    ]
    if limit := solver.installation.adapter.query_limit(_LIMIT_MILLISECONDS):
        probes.append(("time-limit", solver.with_arguments(*limit), partial(_cancelled, False)))
    for name, subject, probe in probes:
        with Process(subject.live_program(), subject.budget) as process:
            dialogue = Dialogue(process, subject.budget, trial.fault and trial.fault.tamper)
            is_defect = False
            try:
                dialogue.begin([setting("produce-models")])
                _tell(dialogue, f"(set-logic {logic}) {_P} (push 1) (assert p)")
                _answer(dialogue, "sat")
                dialogue.request(GET_MODEL)
                behaviour = probe(dialogue)
            except _Defect as defect:
                behaviour, is_defect = str(defect), True
            except _Inconclusive as cause:
                behaviour = f"not tested: {cause}"
            except Breach as breach:
                behaviour = f"broke off {dialogue.abort(breach)[1]}"
        yield Observation(name, behaviour, is_defect, dialogue.transcript)


def _tell(dialogue: Dialogue, text: str) -> None:
    for command in commands(text):
        dialogue.tell(command)


def _answer(dialogue: Dialogue, truth: str) -> None:
    status = dialogue.query(_CHECK)
    if status == "unknown":
        raise _Inconclusive("it answers unknown to a query about one Boolean")
    if status != truth:
        raise _Defect(f"answers {status} to a query about one Boolean that is {truth}")


def _offers_a_model(dialogue: Dialogue) -> bool:
    return is_model(dialogue.ask(GET_MODEL, _PATIENCE) or "")


def _model_after(command: str, dialogue: Dialogue) -> str:
    """Solvers that put off their work until the next query keep the model of the last."""
    _tell(dialogue, command)
    return "still offers a model" if _offers_a_model(dialogue) else "offers no model"


def _model_after_unsat(dialogue: Dialogue) -> str:
    _tell(dialogue, "(assert (not p))")
    _answer(dialogue, "unsat")
    if _offers_a_model(dialogue):
        raise _Defect("offers a model after unsat")
    return "offers no model"


def _popped_name(dialogue: Dialogue) -> str:
    _tell(dialogue, "(declare-const q Bool) (pop 1)")
    response = dialogue.ask(Command("assert", "(assert q)"))
    if response == "success":
        # It may put off the error, but it cannot answer.
        response = dialogue.ask(_CHECK)
        if response in ("sat", "unsat"):
            raise _Defect("accepts a name whose declaration was popped")
    return "refuses the name" if is_refusal(response) else "gives no answer"


def _cancelled(by_interrupt: bool, dialogue: Dialogue) -> str:
    """A hard unsatisfiable query is cancelled, between two easy ones with opposite models."""
    _tell(dialogue, _pigeonhole())
    status = dialogue.ask(_CHECK, _BEFORE_INTERRUPT if by_interrupt else _PATIENCE)
    if status is None and by_interrupt:
        dialogue.note("[SIGINT]")
        dialogue.process.interrupt()
        status = dialogue.listen(_PATIENCE)
    if status == "sat":
        raise _Defect("gives the stale answer sat to an unsatisfiable query that was cancelled")
    if status == "unsat":
        raise _Inconclusive("it solved the hard query first")
    if status is None:
        return "gives no answer: it ends, or goes on searching"
    behaviour = "answers unknown" if status == "unknown" else "reports an error"
    if status == "unknown" and _offers_a_model(dialogue):
        behaviour += ", offers a candidate model"
    _tell(dialogue, "(pop 1) (assert (not p))")
    status = dialogue.query(_CHECK)
    if status == "unknown":
        return f"{behaviour}, and answers unknown to the next query too"
    if status == "unsat":
        raise _Defect("answers unsat to a satisfiable query after a cancelled one")
    model = dialogue.request(GET_MODEL)
    problem = Source("probe.smt2", f"{_P} (assert (not p)) (check-sat)")
    verdict = judge(problem, Source("response", f"sat\n{model}"), Options())
    if verdict.outcome is Outcome.REFUTED:
        raise _Defect("gives a stale model after a cancelled query")
    return f"{behaviour}, and answers the next query afresh"


def _pigeonhole() -> str:
    seats = [[f"s{bird}_{hole}" for hole in range(_HOLES)] for bird in range(_HOLES + 1)]
    clauses = [f"(or {' '.join(row)})" for row in seats]
    for column in zip(*seats, strict=True):
        clauses += (f"(or (not {a}) (not {b}))" for a, b in combinations(column, 2))
    declarations = "".join(f"(declare-const {seat} Bool)" for row in seats for seat in row)
    return f"{declarations}(assert (and {' '.join(clauses)}))"
