"""A named text to read: a file, perhaps compressed, standard input, or a string."""

import io
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import IO, Final, Self

from referee.limits import DEFAULT_LIMITS, NEVER, Deadline, Limits
from referee.verdict import InputError

_DECOMPRESSORS: Final = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_BLOCK: Final = 1 << 18
# Past this much unpacked text, the rest is measured before any more of it is kept.
_MEASURE_FROM: Final = 1 << 25


class Source:
    """Text with a name for messages, read within `limits` and by `deadline`.

    A byte-order mark is dropped. Bytes that are not UTF-8 survive as surrogates, so a name in
    another encoding still matches itself.
    """

    def __init__(
        self,
        name: str,
        text: str | None = None,
        limits: Limits = DEFAULT_LIMITS,
        deadline: Deadline = NEVER,
    ) -> None:
        """Without `text`, `name` is a path, or "-" for standard input."""
        self.name = name
        self.limits = limits
        self.deadline = deadline
        self._text = text

    @classmethod
    def of(
        cls,
        path: str | os.PathLike[str],
        limits: Limits = DEFAULT_LIMITS,
        deadline: Deadline = NEVER,
    ) -> Self:
        """The source at `path`. A pipe is read at once, so that it too can be read twice."""
        source = cls(os.fspath(path), None, limits, deadline)
        if source.name == "-":
            return cls("<stdin>", source.read(), limits, deadline)
        if not os.path.isfile(source.name):
            return cls(source.name, source.read(), limits, deadline)
        return source

    @property
    def suffix(self) -> str:
        """The lower-case suffix under any compression: ".mps" for "PLAN.MPS.gz"."""
        stem, suffix = os.path.splitext(self.name.lower())
        return os.path.splitext(stem)[1] if suffix in _DECOMPRESSORS else suffix

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self.name, line, cause)

    def read(self) -> str:
        """The text with its own line ends: in an SMT-LIB string they are characters."""
        return "".join(self._chunks(newline=""))

    def blocks(self) -> Iterator[str]:
        """The text in pieces that each end with a whole line. Every line end is "\\n"."""
        unfinished: list[str] = []
        for chunk in self._chunks(newline=None):
            lines, newline, rest = chunk.rpartition("\n")
            if newline:
                yield "".join([*unfinished, lines, newline])
                unfinished.clear()
            unfinished.append(rest)
        if last := "".join(unfinished):
            yield last

    def lines(self) -> Iterator[str]:
        """Each line, without its end."""
        for block in self.blocks():
            yield from block.removesuffix("\n").split("\n")

    def _chunks(self, newline: str | None) -> Iterator[str]:
        size = 0
        measured = self._text is not None or not os.path.isfile(self.name)
        for chunk in self._decoded(newline):
            if size == 0 and "\0" in chunk:
                raise self.error(
                    1, "not UTF-8 text: it is UTF-16, binary, or compressed without the suffix"
                )
            size += len(chunk)
            if not measured and size > _MEASURE_FROM:
                measured = True
                self._measure()
            self._admit(size)
            yield chunk

    def _measure(self) -> None:
        if self._decompressor is None:
            self._admit(os.path.getsize(self.name))
            return
        size = 0
        for chunk in self._decoded(newline=""):
            size += len(chunk)
            self._admit(size)

    def _admit(self, size: int) -> None:
        self.deadline.check()
        if size > self.limits.max_size:
            raise self.error(
                None, f"larger than {self.limits.max_size:,} bytes unpacked; --max-size raises this"
            )

    @property
    def _decompressor(self) -> str | None:
        return _DECOMPRESSORS.get(os.path.splitext(self.name.lower())[1])

    def _decoded(self, newline: str | None) -> Iterator[str]:
        try:
            with self._open(newline) as stream:
                while chunk := stream.read(_BLOCK):
                    yield chunk
        except MemoryError:
            raise
        except Exception as error:
            # Each decompressor has its own classes for a damaged file.
            cause = getattr(error, "strerror", None) or f"cannot be unpacked: {error}"
            raise self.error(None, cause) from error

    def _open(self, newline: str | None) -> IO[str]:
        if self._text is not None:
            return io.StringIO(self._text.removeprefix("\ufeff"), newline=newline)
        stream: IO[bytes]
        if self.name == "-":
            stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
        else:
            opener = import_module(self._decompressor).open if self._decompressor else open
            stream = opener(self.name, "rb")
        return io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline)
