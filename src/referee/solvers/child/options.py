"""Reads `--solver-arg` for the solvers that come as wheels."""

from __future__ import annotations


def named_values(arguments: list[str]) -> list[tuple[str, str]]:
    """`name=value`, with or without dashes; `--name` is true and `--no-name` is false."""
    pairs = []
    for argument in arguments:
        name, equals, value = argument.lstrip("-").partition("=")
        if not equals:
            name, value = (name[3:], "false") if name.startswith("no-") else (name, "true")
        pairs.append((name, value))
    return pairs
