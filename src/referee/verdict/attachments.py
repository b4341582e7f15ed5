"""What comes with a verdict. It can cost more than the check, so it is made only on demand."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")
Record: TypeAlias = dict[str, str | float | None]


class OnDemand(Generic[T]):
    """A value, or the function that makes it. Another process gets the value."""

    def __init__(self, source: T | Callable[[], T]) -> None:
        self._source = source

    def get(self) -> T:
        value: T = self._source() if callable(self._source) else self._source
        self._source = value
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return OnDemand, (self.get(),)


class Records(NamedTuple):
    """A plan as `pandas.DataFrame` takes it. The numbers are floats, for display."""

    columns: Sequence[Record] = ()
    rows: Sequence[Record] = ()


class Artifact:
    """Evidence as a file that `referee verify` or `referee check` replays."""

    def __init__(self, suffix: str, text: str | Callable[[], str]) -> None:
        self.suffix = suffix
        self._text: OnDemand[str] = OnDemand(text)

    @property
    def text(self) -> str:
        return self._text.get()

    def __iter__(self) -> Iterator[str]:
        return iter((self.suffix, self.text))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Artifact | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<Artifact {self.suffix}>"
