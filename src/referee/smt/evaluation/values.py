"""The values of terms.

Bool is `bool`, a bit-vector is its unsigned `int`, a string is `str`, and numbers are as in
`numbers`. Values that are exact (see `is_exact`) are equal exactly when `==` says so.
"""

from typing import Any

from referee.limits import Deadline, Limits
from referee.smt.syntax.sorts import Sort
from referee.smt.syntax.terms import Op, Term
from referee.verdict import Reason, Undecided


class Inexact:
    """A value that may equal another although `==` says that they differ."""


class Open(Inexact):
    """A value that is not known: `term` applied to `operands`. It is equal to itself.

    `cause` is where the ignorance starts: a symbol that the model omits, a result that the
    standard leaves open, or something that we cannot evaluate.
    """

    def __init__(self, term: Term, operands: list[Any], cause: "Open | None") -> None:
        self.term = term
        self.operands = operands
        self.cause: Open = self if cause is None else cause.cause
        self.unsupported = ""
        """On a cause: what we cannot evaluate. Empty where the model is to blame."""
        self.choices: list[Any] | None = None
        """On a cause: the only results that the standard permits."""
        self.assumed: Any = None
        """The value that it is taken to have for now."""


class Probe(Open):
    """Stands for every value that is not among those that it has been compared with."""

    def __init__(self, term: Term, unsupported: str = "") -> None:
        super().__init__(term, [], None)
        self.unsupported = unsupported
        self.compared: dict[Any, None] = {}


class Unspecified:
    """What an operator returns where the standard leaves its result open."""

    def __init__(self, choices: list[Any] | None = None) -> None:
        self.choices = choices


class Element:
    """A member of an uninterpreted sort. A model makes each once."""

    def __init__(self, name: str, sort: Sort) -> None:
        self.name = name
        self.sort = sort


class Data:
    """A constructor applied to values. `Context.construct` makes each once."""

    def __init__(self, constructor: Op, fields: list[Any]) -> None:
        self.constructor = constructor
        self.fields = fields
        self.exact: bool = all(is_exact(field) for field in fields)


class Language(Inexact):
    """A regular language. `expression` belongs to the theory of strings."""

    def __init__(self, expression: Any) -> None:
        self.expression = expression


def is_exact(value: object) -> bool:
    if isinstance(value, int):
        return True
    if isinstance(value, Data):
        return value.exact
    return not isinstance(value, Inexact)


def first_open(values: list[Any]) -> Open | None:
    for value in values:
        if isinstance(value, Open):
            return value
    return None


class Context:
    """What an operator may ask of the evaluation that it is part of."""

    def __init__(self, limits: Limits, deadline: Deadline) -> None:
        self.limits = limits
        self.deadline = deadline
        self._reserved = 0

    def reserve(self, size: int) -> None:
        """Look at the clock, and count `size` bytes that a large value is about to take."""
        self.deadline.check()
        self._reserved += size
        if self._reserved > self.limits.max_size:
            limit = self.limits.max_size
            message = f"the values need more than {limit:,} bytes; --max-size raises this"
            raise Undecided(message, Reason.MEMORY_LIMIT)

    def unknown(self, term: Term, operands: list[Any], cause: Open) -> Any:
        """The value of `term` on `operands`, which cannot be told without knowing `cause`."""
        raise NotImplementedError

    def unsupported(self, term: Term, operands: list[Any], what: str) -> Any:
        """The value of `term` on `operands`, which we cannot compute because of `what`."""
        raise NotImplementedError

    def construct(self, constructor: Op, fields: list[Any]) -> Data:
        raise NotImplementedError

    def size_of(self, sort: Sort) -> int:
        """How many values the sort has, up to `domains.MANY`; 0 where that is not known."""
        raise NotImplementedError

    def may_grow(self, sort: Sort) -> bool:
        """Whether the sort may have more values than `size_of` and `values_of` know."""
        raise NotImplementedError

    def values_of(self, sort: Sort) -> list[Any]:
        """Every value of a small sort, and none of any other."""
        raise NotImplementedError
