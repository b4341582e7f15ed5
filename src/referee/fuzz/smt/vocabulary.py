"""The sorts and operators that one generated problem may use. Sorts and terms are SMT-LIB text."""

from collections import defaultdict
from collections.abc import Callable
from random import Random
from typing import Final, NamedTuple

BOOL: Final = "Bool"


class Operator(NamedTuple):
    template: str
    """The term, with a `str.format` field for each argument."""
    domain: tuple[str, ...]


def application(head: str, arity: int) -> str:
    return f"({head}{' {}' * arity})" if arity else head


class Vocabulary:
    """Each theory adds to it.

    A sort need not be a real one: "coefficient" has literals and no symbols, which is how a
    product stays linear.
    """

    def __init__(self, rng: Random, partial: bool) -> None:
        self.rng = rng
        self.partial = partial
        """Whether results that the standard leaves open may matter."""
        self.commands: list[str] = []
        self.sorts: list[str] = []
        """Those of which symbols are declared."""
        self.finite_sorts: list[str] = [BOOL]
        """Those that are small enough to quantify over."""
        self.operators: dict[str, list[Operator]] = defaultdict(list)
        """By result sort."""
        self.literals: dict[str, Callable[[], str]] = {BOOL: self.one_of("true", "false")}
        self.values: dict[str, Callable[[], str]] = {}
        """What a model may say of a sort that has no literals."""
        self.atom_depths = [1, 2, 2, 3]
        """Lower in theories where solvers take long on deep terms."""
        self.has_functions = False
        self.has_quantifiers = False

    def one_of(self, *texts: str) -> Callable[[], str]:
        return lambda: self.rng.choice(texts)

    def value(self, sort: str) -> str:
        return (self.values.get(sort) or self.literals[sort])()

    def add_sort(self, sort: str) -> None:
        self.sorts.append(sort)
        self.add("= = distinct", sort, sort, BOOL)
        self.add("distinct", sort, sort, sort, BOOL)
        self.add("ite", BOOL, sort, sort, sort)

    def add(self, heads: str, *sorts: str) -> None:
        """Operators with these argument sorts and the last as result. A repeat is likelier."""
        for head in heads.split():
            self.add_template(application(head, len(sorts) - 1), *sorts)

    def add_template(self, template: str, *sorts: str) -> None:
        self.operators[sorts[-1]].append(Operator(template, sorts[:-1]))

    def add_partial(self, template: str, defined: str, otherwise: str, *sorts: str) -> None:
        """An operator whose result is open unless `defined`, where `otherwise` can stand in."""
        guarded = f"(ite {defined} {template} {otherwise})"
        self.add_template(template if self.partial else guarded, *sorts)
