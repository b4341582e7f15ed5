"""Generated sessions: a few episodes, each aimed at state that a solver may keep wrongly."""

from collections.abc import Callable, Sequence
from typing import Final

from referee.fuzz.profile import random_for
from referee.fuzz.smt.logics import LOGICS
from referee.fuzz.smt.vocabulary import BOOL
from referee.sessions.writer import SessionWriter
from referee.verdict import UsageError

DEFAULT_LOGICS: Final = ("qf_uf", "qf_lra", "qf_lia", "qf_uflra", "qf_uflia")
_EPISODES_EACH: Final = 3


def nested_pops(session: SessionWriter) -> None:
    """Levels are popped in other groups than they were pushed in, and some stay."""
    for count in (session.rng.randint(1, 3), 1):
        session.push(count)
        session.declare(session.sort())
        session.state_some()
    session.check()
    session.pop(2)
    session.state_some(1)
    session.check()


def scope_restoration(session: SessionWriter) -> None:
    formula = session.formula()
    for claim in (formula, f"(not {formula})"):
        with session.scope():
            session.state(claim)
            session.check()


def redeclaration(session: SessionWriter) -> None:
    """One name in three scopes: twice at one sort, and then at another."""
    sort = session.sort()
    value = session.terms.term(sort, 1)
    for relation in ("=", "distinct"):
        with session.scope():
            session.write(f"(declare-const again {sort})")
            session.state(f"({relation} again {value})")
            session.check()
    with session.scope():
        session.write("(declare-const again Bool)")
        session.state(f"(xor again {session.formula()})")
        session.check()


def capturing_macros(session: SessionWriter) -> None:
    """A parameter and a `let` take the names of constants that the macros still mean."""
    with session.scope():
        sort = session.sort()
        x, y = session.declare(sort), session.declare(sort)
        session.write(f"(define-fun inner (({x} {sort})) Bool (= {x} {y}))")
        session.write(f"(define-fun outer (({y} {sort})) Bool (inner {y}))")
        session.state(f"(let (({y} {x})) (not (outer {y})))")
        session.check()
    with session.scope():
        session.write(f"(define-fun inner () Bool {session.formula()})")
        session.write(session.terms.define())
        session.state(f"(= inner {session.formula()})")
        session.check()


def unsat_cycle(session: SessionWriter) -> None:
    with session.scope():
        first, second = session.formula(), session.formula()
        session.state(f"(or {first} {second})")
        for _ in range(session.rng.randint(1, 2)):
            session.check()
            with session.scope():
                session.state(f"(not {first})", f"(not {second})")
                session.check()
        session.check()


def reassertion(session: SessionWriter) -> None:
    formulas = [session.formula() for _ in range(3)]
    for order in (formulas, formulas[::-1]):
        with session.scope():
            session.state(*order)
            session.check()


def atoms_after_unsat(session: SessionWriter) -> None:
    """An atom is first seen while the context is inconsistent, and used once it no longer is."""
    formula, atom = session.formula(), session.terms.term(BOOL, 2)
    with session.scope():
        session.state(formula, f"(not {formula})")
        session.check()
        session.state(atom)
        session.check()
    with session.scope():
        session.state(session.rng.choice([atom, f"(not {atom})"]))
        session.check()


def repeated_checks(session: SessionWriter) -> None:
    session.check()
    session.check()
    session.state_some(1)
    session.check()


def assumptions(session: SessionWriter) -> None:
    """What is assumed for one query must not outlast it."""
    with session.scope():
        p, q = session.declare(BOOL), session.declare(BOOL)
        formula = session.formula()
        session.state(f"(=> {p} {formula})", f"(=> {q} (not {formula}))")
        choices = [(p,), (p, q), (f"(not {p})", q), (f"(not {q})",), ()]
        for literals in session.rng.sample(choices, 3):
            session.check(*literals)


def _around(restart: Callable[[SessionWriter], None]) -> Callable[[SessionWriter], None]:
    def episode(session: SessionWriter) -> None:
        formula = session.formula()
        session.state(formula)
        if session.rng.random() < 0.5:
            session.push()
        if session.rng.random() < 0.5:
            session.state(f"(not {formula})")
        session.check()
        restart(session)
        session.state_some()
        session.check()

    return episode


def boolean_arguments(session: SessionWriter) -> None:
    """Bool has two values, so a function of it has at most two results."""
    with session.scope():
        function = session.declare_function((BOOL,), session.sort())
        results = [f"({function} {a})" for a in (session.declare(BOOL), session.formula(), "true")]
        session.state(f"(distinct {' '.join(results[:2])})")
        session.check()
        with session.scope():
            session.state(f"(distinct {' '.join(results)})")
            session.check()
        session.check()


_EPISODES: Final = (
    nested_pops,
    scope_restoration,
    redeclaration,
    capturing_macros,
    unsat_cycle,
    reassertion,
    atoms_after_unsat,
    repeated_checks,
    assumptions,
    _around(SessionWriter.reset),
    _around(SessionWriter.reset_assertions),
)


def logics_named(names: Sequence[str]) -> tuple[str, ...]:
    for name in names:
        if name.lower() not in LOGICS:
            known = ", ".join(LOGICS).upper()
            raise UsageError(f"sessions are not generated in {name}, but in: {known}")
    return tuple(dict.fromkeys(name.lower() for name in names)) or DEFAULT_LOGICS


def generate(logic: str, seed: int, index: int) -> str:
    """Consecutive indices lead with different episodes, so that a short run has them all."""
    rng = random_for(f"session {logic}", seed, index)
    session = SessionWriter(LOGICS[logic], rng)
    episodes = [*_EPISODES, *[boolean_arguments] * session.terms.vocabulary.has_functions]
    chosen = [episodes.pop(index % len(episodes)), *rng.sample(episodes, _EPISODES_EACH - 1)]
    rng.shuffle(chosen)
    session.state_some(1)
    for episode in chosen:
        episode(session)
    return "\n".join([*session.lines, ""])
