"""What else may stand in the place of a function: a map, `(as OP SORT)`, an overloaded name."""

from typing import Final

from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.sorts import ARRAY, Sort
from referee.smt.syntax.terms import Op, Ranked, Term, coerce, unsorted
from referee.smt.theories import arrays


class Overloaded(Op):
    """A name with several meanings, of which the sorts choose one.

    `builtin` is a theory's operator of that name. It counts only where none of the others fits.
    """

    def __init__(self, name: str, meanings: list[Term | Op], builtin: Op | None = None) -> None:
        super().__init__(name)
        self.meanings = meanings
        self.builtin = builtin

    def make(self, args: list[Term]) -> Term:
        return self.make_as(args, None)

    def make_as(self, args: list[Term], wanted: Sort | None) -> Term:
        fits: list[Term] = []
        problems: list[str] = []
        for meaning in self.meanings:
            try:
                fits.append(_apply(meaning, list(args), wanted))
            except IllFormed as problem:
                problems.append(str(problem))
        # A meaning that takes an integer goes before one that would make it a real.
        fits = [term for term in fits if term.args == args] or fits
        if not fits:
            if self.builtin is None:
                raise IllFormed("; ".join(problems[:3]))
            return _apply(self.builtin, args, wanted)
        if len(fits) == 1:
            return fits[0]
        if wanted is not None:
            raise IllFormed(f"this {self.name} fits more than one of its declarations")
        return unsorted(self.name, args, lambda sort: self.make_as(args, sort))


def _apply(meaning: Term | Op, args: list[Term], wanted: Sort | None) -> Term:
    if isinstance(meaning, Op):
        return meaning.make(args) if wanted is None else Ascribed(meaning, wanted).make(args)
    if args or (wanted is not None and wanted is not meaning.sort):
        raise IllFormed(f"{meaning.op} is a constant of the sort {meaning.sort}")
    return meaning


class Ascribed(Op):
    def __init__(self, op: Op, sort: Sort) -> None:
        super().__init__(op.name)
        self.op = op
        self.sort = sort

    def make(self, args: list[Term]) -> Term:
        op = self.op
        if isinstance(op, Ranked):
            return op.make_as(args, self.sort)
        if isinstance(op, Overloaded):
            return op.make_as(args, self.sort)
        return coerce(op.make(args), self.sort)


class ConstantArray(Op):
    """`(as const SORT)`, where the sort was written with `index_count` indices."""

    def __init__(self, sort: Sort, index_count: int) -> None:
        super().__init__("const")
        self.sort = sort
        self.index_count = index_count

    def make(self, args: list[Term]) -> Term:
        sorts = [self.sort]
        while len(sorts) < self.index_count and args and args[0].sort is not sorts[-1].args[1]:
            sorts.append(sorts[-1].args[1])
        for sort in reversed(sorts):
            args = [arrays.constant_array(sort, args)]
        return args[0]


class Applied(Op):
    """A map: `(f x)` is `(select f x)`."""

    def __init__(self, name: str, mapping: Term) -> None:
        super().__init__(name)
        self.mapping = mapping

    def make(self, args: list[Term]) -> Term:
        return arrays.SELECT.make([self.mapping, *args])


class Instantiated(Op):
    """A polymorphic constant map; its arguments tell its sort."""

    def __init__(self, constant: Ranked) -> None:
        super().__init__(constant.name)
        self.constant = constant

    def make(self, args: list[Term]) -> Term:
        domain: list[Sort] = []
        result = self.constant.result
        while len(domain) < len(args) and result.symbol is ARRAY:
            domain.append(result.args[0])
            result = result.args[1]
        sort = Ranked(self.name, domain, result).make(args).sort
        for arg in reversed(args):
            sort = ARRAY.of((arg.sort, sort))
        return arrays.SELECT.make([self.constant.make_as([], sort), *args])


class _MapApplication(Op):
    def make(self, args: list[Term]) -> Term:
        op = args[0].op if args else None
        if isinstance(op, Ranked) and op.generic and not op.domain:
            return Instantiated(op).make(args[1:])
        return arrays.SELECT.make(args)


APPLY: Final = _MapApplication("@")
