"""Reads `--solver-arg` for the solvers that come as wheels."""

from __future__ import annotations


def named_values(arguments: list[str]) -> list[tuple[str, str]]:
    """`name=value` or `--name value`; `--name` alone is true, and `--no-name` is false."""
    pairs: list[tuple[str, str]] = []
    awaits_a_value = False
    for argument in arguments:
        name, equals, value = argument.lstrip("-").partition("=")
        if awaits_a_value and not equals and not argument.startswith("-"):
            name, value = pairs.pop()[0], argument
        elif not equals:
            name, value = (name[3:], "false") if name.startswith("no-") else (name, "true")
        pairs.append((name, value))
        awaits_a_value = argument.startswith("-") and not equals
    return pairs
