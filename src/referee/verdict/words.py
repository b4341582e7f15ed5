"""Wording that every part of Referee shares."""


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """As "1 row" or "1,200 rows". `nouns` is a plural that takes more than an s."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"
