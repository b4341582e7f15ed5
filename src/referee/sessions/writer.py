"""Writes a well-formed incremental script, keeping track of what is in scope."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from referee.fuzz.smt.logics import Logic
from referee.fuzz.smt.terms import RandomTerms, Symbol
from referee.fuzz.smt.vocabulary import BOOL
from referee.smt.syntax.script import Script
from referee.source import Source


class SessionWriter:
    def __init__(self, logic: Logic, rng: Random) -> None:
        self.rng = rng
        self.terms = RandomTerms(logic, rng)
        self.lines: list[str] = []
        self._levels: list[int] = []
        """How many symbols there were at each push."""
        self._since_reset = 0
        self._retired: set[str] = set()
        self.lines += self.terms.header()

    def write(self, command: str) -> None:
        if self._retired:
            command = re.sub(r"[^\s()]+", lambda m: m[0] + "_" * (m[0] in self._retired), command)
        self.lines.append(command)

    def state(self, *formulas: str) -> None:
        for formula in formulas:
            self.write(f"(assert {formula})")

    def state_some(self, most: int = 2) -> None:
        self.state(*(self.formula() for _ in range(self.rng.randint(1, most))))

    def formula(self) -> str:
        return self.terms.formula(self.rng.randint(1, 2))

    def sort(self) -> str:
        return self.rng.choice(self.terms.vocabulary.sorts)

    def declare(self, sort: str) -> str:
        """The name of a new constant. After a pop, it is a name that was used before."""
        self.write(self.terms.declare(sort))
        return self.terms.symbols[-1].name

    def declare_function(self, domain: tuple[str, ...], sort: str) -> str:
        name = f"f{len(self.terms.symbols)}"
        self.terms.symbols.append(Symbol(name, domain, sort, declared=True))
        self.write(f"(declare-fun {name} ({' '.join(domain)}) {sort})")
        return name

    def check(self, *assumptions: str) -> None:
        """A query, and at times a `get-value`, which is sent only if the answer is `sat`."""
        self.write(
            f"(check-sat-assuming ({' '.join(assumptions)}))" if assumptions else "(check-sat)"
        )
        if self.rng.random() < 0.5:
            constants = [
                each.name for each in self.terms.symbols if each.declared and not each.domain
            ]
            asked = self.rng.sample(constants, min(2, len(constants)))
            if not self.terms.vocabulary.has_quantifiers:
                asked.append(self.terms.term(self.rng.choice([BOOL, self.sort()]), 1))
            self.write(f"(get-value ({' '.join(asked)}))")

    def push(self, count: int = 1) -> None:
        self._levels += [len(self.terms.symbols)] * count
        self.write(f"(push {count})")

    def pop(self, count: int = 1) -> None:
        del self.terms.symbols[self._levels[-count] :]
        del self._levels[-count:]
        self.write(f"(pop {count})")

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.push()
        yield
        self.pop()

    def reset(self) -> None:
        self._retired.clear()
        self._begin_again("(reset)")
        self._since_reset = len(self.lines)
        self.lines += self.terms.header()

    def reset_assertions(self) -> None:
        """The standard drops the declarations and z3 keeps them, so no name is used again."""
        if self._retired:
            self.reset()
        script = Script(Source("session", "\n".join(self.lines[self._since_reset :])))
        for _ in script.queries():
            pass
        self._retired = {*script.scope.symbols, *script.scope.sorts}
        self._begin_again("(reset-assertions)")
        for command in self.terms.header()[1:]:
            self.write(command)

    def _begin_again(self, command: str) -> None:
        self.lines.append(command)
        self._levels.clear()
        self.terms.symbols.clear()
