"""Numbers as people and spreadsheets write them, with either decimal mark."""

import re
from collections.abc import Iterable
from typing import Final

from referee.linear.answer import Printed
from referee.linear.answers.sheet import Sheet
from referee.linear.numbers import quoted, short_decimal
from referee.linear.packed import POWERS

_GROUPED_BY: Final = {
    mark: re.compile(rf"[-+\u2212]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})++(?:\{point}\d*)?")
    for mark, point in (",.", ".,")
}
_SPACED: Final = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_SPREADSHEET_SEPARATORS: Final = ("\t", ";")
DIGITS: Final = 6


class Entry:
    __slots__ = ("line", "name", "value")

    def __init__(self, line: int, name: str, value: str) -> None:
        self.line = line
        self.name = name
        self.value = value


def decimal_mark(
    sheet: Sheet, entries: list[Entry], others: Iterable[Entry], separator: str
) -> str:
    """The mark that some value, or else one of the table's `others`, shows to be the decimal one.

    Alone, 1,234 may be either. So may 1.234, in the forms that a spreadsheet saves.
    """
    shown, doubtful = _marks(entries)
    if len(shown) == 2:
        sheet.line = shown[","].line
        raise sheet.error(
            f"{quoted(shown[','].value)} and {quoted(shown['.'].value)} differ in decimal mark"
        )
    if doubtful and not shown:
        shown = _marks(others)[0]
    if len(shown) == 1:
        return next(iter(shown))
    for mark, entry in doubtful.items():
        if mark == "," or separator in _SPREADSHEET_SEPARATORS:
            sheet.line = entry.line
            raise sheet.error(
                f"the {'comma' if mark == ',' else 'point'} in {quoted(entry.value)} may mark "
                f"decimals or thousands: write {entry.value.replace(mark, '.')}0 "
                f"or {entry.value.replace(mark, '')}"
            )
        if entry.value.endswith("0"):
            sheet.warn(f"the point in {quoted(entry.value)} is read as a decimal point")
    return "."


def _marks(entries: Iterable[Entry]) -> tuple[dict[str, Entry], dict[str, Entry]]:
    """By mark: the first entry that shows it to be decimal, and the first that leaves it open."""
    shown: dict[str, Entry] = {}
    doubtful: dict[str, Entry] = {}
    for entry in entries:
        text = entry.value
        if "." in shown and short_decimal(text)[1] >= 0:
            continue
        last = max(text.rfind("."), text.rfind(","))
        if last < 0:
            continue
        mark = text[last]
        if mark in shown and text.count(mark) == 1:
            continue
        if not _GROUPED_BY[mark].fullmatch(text):
            shown.setdefault(mark, entry)
        elif text.count(mark) > 1:
            shown.setdefault("." if mark == "," else ",", entry)
        else:
            doubtful.setdefault(mark, entry)
    return shown, doubtful


def typed_number(sheet: Sheet, text: str, point: str, digits: int = DIGITS) -> Printed:
    """A whole number is exact. Any other is taken to be rounded, to `digits` or more."""
    mantissa, places = short_decimal(text)
    if places == 0 or (places > 0 and point == "."):
        return sheet.decimal(mantissa, -places, digits if mantissa % POWERS[places] else None)
    plain = text
    if " " in text or "'" in text or not text.isascii():
        plain = _SPACED.sub("", text).replace("\u2212", "-")
    thousands = "," if point == "." else "."
    if thousands in plain and _GROUPED_BY[thousands].fullmatch(plain):
        plain = plain.replace(thousands, "")
    if point == ",":
        plain = plain.replace(",", ".")
    is_whole = plain.rstrip("0").removesuffix(".").lstrip("+-").isdigit()
    return sheet.number(plain, None if is_whole else digits)
