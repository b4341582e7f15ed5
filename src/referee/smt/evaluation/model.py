"""What a model says: a definition for each symbol that it gives, and the values of the sorts."""

from referee.smt.evaluation.domains import Domains
from referee.smt.syntax.sorts import Sort, bind, substitute
from referee.smt.syntax.terms import Function, Op, Term


class Model:
    def __init__(self, domains: Domains | None = None) -> None:
        self.domains = Domains() if domains is None else domains
        self.definitions: dict[Function, Function] = {}
        """For a declared symbol, a function of the same rank that has a body."""
        self.overrides: dict[str | Op, list[Function]] = {}
        """For a selector, or the name of a builtin: its results where the standard has none."""

    def override_for(self, term: Term) -> Function | None:
        actual = [*[arg.sort for arg in term.args], term.sort]
        for function in self.overrides.get(term.op) or self.overrides.get(term.op.name, []):
            # `div0` may leave out the divisor.
            used = [*actual[: len(function.domain)], term.sort]
            if instantiates([*function.domain, function.result], used):
                return function
        return None

    def over(self, domains: Domains) -> "Model":
        """The same definitions, with other universes."""
        model = Model(domains)
        model.definitions, model.overrides = self.definitions, self.overrides
        return model

    def without_overrides(self) -> "Model":
        model = Model(self.domains)
        model.definitions = self.definitions
        return model


def instantiates(patterns: list[Sort], sorts: list[Sort]) -> bool:
    """Whether some choice of the sort parameters in `patterns` gives `sorts`."""
    if len(patterns) != len(sorts):
        return False
    bindings: dict[Sort, Sort] = {}
    for pattern, sort in zip(patterns, sorts, strict=True):
        bind(pattern, sort, bindings)
    return [substitute(pattern, bindings) for pattern in patterns] == sorts
