"""A list of names and values: MIPLIB's format, our own, or what a person or a spreadsheet saves.

Every line is read, or is a comment, or is named in a note, or has the file refused.
"""

from collections.abc import Iterator
from typing import Final

from referee.linear.answer import Answer, Printed, Status
from referee.linear.answers import remarks
from referee.linear.answers.decimals import DIGITS, Entry, decimal_mark, typed_number
from referee.linear.answers.records import DELIMITERS, NUMBER_LIKE, Record, read_records
from referee.linear.answers.sheet import Sheet
from referee.linear.answers.table import Layout, find_layout, is_header, refuse_split_numbers
from referee.linear.numbers import quoted, scaled

# pandas heads the column of a Series without a name with 0.
_SERIES: Final = ["", "0"]


def read(sheet: Sheet, column: str | None) -> Answer:
    return _Reader(sheet, column).read()


class _Reader:
    def __init__(self, sheet: Sheet, column: str | None) -> None:
        self.sheet = sheet
        self.column = column
        self.separator = ""
        self.layout = Layout(0, 1)
        self.summaries: list[tuple[Record, str, str]] = []
        """Each line such as "Total cost = 5", with its label and number."""
        self.unread: list[Record] = []
        self._last_found = -1

    def is_name(self, cell: str) -> bool:
        index = self.sheet.columns.find(_unmarked(cell), self._last_found + 1)
        if index is not None:
            self._last_found = index
        return index is not None

    def read(self) -> Answer:
        sheet = self.sheet
        records, self.separator = read_records(sheet, self.is_name)
        self._last_found = -1
        table = [record for record in records if not self._take_remark(record)]
        entries = self._wide_entries(table) or self._entries(table)
        objective, digits = self._objective()
        remarks.pass_over(sheet, sorted(self.unread, key=lambda record: record.line))
        if not entries and not objective:
            if sheet.status is None:
                raise sheet.error("the file holds neither values nor a status")
            return sheet.answer(False)
        point = decimal_mark(sheet, entries + objective, _numbers(table), self.separator)
        for entry in entries:
            sheet.line = entry.line
            printed = typed_number(sheet, entry.value, point)
            sheet.put_printed(sheet.column(_unmarked(entry.name)), printed)
        for entry in objective:
            sheet.line = entry.line
            value, radius = typed_number(sheet, entry.value, point, digits)
            is_in_cents = entry.value[-3:-2] == point and abs(value) >= 1 and entry.name != "=obj="
            sheet.objective = Printed(value, max(radius, scaled(5, -3)) if is_in_cents else radius)
        return sheet.answer(notes_omissions=True)

    def _take_remark(self, record: Record) -> bool:
        """Whether the record is no part of the table."""
        if record.line % 4096 == 0:
            self.sheet.source.deadline.check()
        if self.is_name(record.cells[0]):
            return False
        if remarks.is_comment(record, self.is_name):
            return True
        if self._has_name(record):
            return False
        if remarks.take_status(self.sheet, record, self.is_name):
            return True
        label, number = remarks.summary_of(record) or ("", "")
        if label and (remarks.objective_rank(self.sheet.problem, label) or remarks.is_total(label)):
            self.summaries.append((record, label, number))
            return True
        return False

    def _has_name(self, record: Record) -> bool:
        """A column may be called 5, and the 5 of "objective 5" is no name for that."""
        cells = record.cells
        named = cells[:-1] if len(cells) > 1 and NUMBER_LIKE.fullmatch(cells[-1]) else cells
        return any(map(self.is_name, named))

    def _wide_entries(self, table: list[Record]) -> list[Entry]:
        """Those of a table that has the names in one line and the values in the next."""
        if len(table) < 2 or not 1 < len(table[-2].cells) == len(table[-1].cells):
            return []
        *above, names, values = table
        pairs = [pair for pair in zip(names.cells, values.cells, strict=True) if pair[0]]
        is_wide = (
            2 * sum(self.is_name(name) for name, _ in pairs) > len(pairs)
            and not names.has_number()
            and not any(map(self.is_name, values.cells))
            and not any(map(self._has_name, above))
            and all(NUMBER_LIKE.fullmatch(value) for _, value in pairs if value)
        )
        if not is_wide:
            return []
        self.unread += above
        records = [Record(values.line, " ".join(pair), list(pair)) for pair in pairs]
        return [self._entry(record) for record in records if not self._take_remark(record)]

    def _entries(self, table: list[Record]) -> list[Entry]:
        sheet = self.sheet
        start = next((k for k, record in enumerate(table) if self._is_entry(record)), len(table))
        if start == len(table) and not any(record.has_number() for record in table):
            if table and sheet.status is None:
                sheet.line = table[0].line
                if is_header(table[-1], self.is_name):
                    raise sheet.error("the table has a header, but no values")
                raise sheet.error(
                    "this is neither a known solver's output nor a list of names and values"
                )
            self.unread += table
            return []
        while start and table[start - 1].has_number() and table[start - 1].cells != _SERIES:
            start -= 1
        end = len(table)
        while end > start and not (table[end - 1].has_number() or self._has_name(table[end - 1])):
            end -= 1
        if start >= end:
            start = next(k for k, record in enumerate(table) if record.has_number())
        rows = table[start:end]
        titles = self._titles(table[:start], rows[0])
        self.unread += table[end:]
        self.layout = find_layout(sheet, titles, rows, self.is_name, self.column)
        refuse_split_numbers(sheet, rows, self.layout, len(titles), self.separator)
        return [self._entry(record) for record in rows]

    def _is_entry(self, record: Record) -> bool:
        """A column may be called `name`, and a sentence may mention one."""
        is_sentence = self.separator == "blanks" and len(record.cells) > 2
        return self._has_name(record) and (
            record.has_number() or not (is_header(record, self.is_name) or is_sentence)
        )

    def _titles(self, above: list[Record], first: Record) -> list[str]:
        """The header's cells. The other lines `above` the table are titles, and are not read."""
        headers = []
        for record in reversed(above):
            if self._heads(record, first):
                headers.append(record)
            elif record.has_number():
                if headers:
                    break
                self.sheet.line = record.line
                raise self.sheet.unknown("column", record.cells[0], self.sheet.columns)
        # A row of units may stand below the real header.
        header = max(headers, key=lambda each: is_header(each, self.is_name), default=None)
        self.unread += [record for record in above if record is not header]
        return [] if header is None else header.cells

    def _heads(self, record: Record, first: Record) -> bool:
        """Only real delimiters tell the cells of a header from the words of a sentence."""
        if self.separator in DELIMITERS:
            is_full = len(record.cells) > 2 and all(record.cells[1:]) and not record.has_number()
            return is_full or record.cells == _SERIES or is_header(record, self.is_name)
        is_aligned = len(record.text.split()) == len(first.cells) or self.separator[-1] in ",=:"
        return is_aligned and is_header(record, self.is_name) and not remarks.may_claim(record)

    def _entry(self, record: Record) -> Entry:
        name, value = record.cell(self.layout.name), record.cell(self.layout.value)
        if not (name and value):
            self.sheet.line = record.line
            if not name:
                raise self.sheet.error("a value has no name")
            raise self.sheet.malformed(f"{quoted(name)} has no value")
        return Entry(record.line, name, value)

    def _objective(self) -> tuple[list[Entry], int]:
        """The line that states the objective, if one does, and its least digits.

        A line that only seems to, such as "Total cost", is often rounded to fewer.
        """
        sheet = self.sheet
        ranks = [remarks.objective_rank(sheet.problem, label) for _, label, _ in self.summaries]
        best = max([1, *ranks])
        found = [each for each, rank in zip(self.summaries, ranks, strict=True) if rank == best]
        if len({number for _, _, number in found}) > 1:
            sheet.line = found[1][0].line
            raise sheet.error("the objective is given twice")
        self.unread += [each[0] for each in self.summaries if each not in found]
        if not found:
            return [], DIGITS
        record, label, number = found[0]
        if label.lower().startswith("optimal") and sheet.status is None:
            sheet.set_status(label, Status.OPTIMAL)
        if len(record.cells) > 2 and self.separator != "blanks":
            numbers = [cell for cell in record.cells if NUMBER_LIKE.fullmatch(cell)]
            if len(numbers) > 1:
                self.unread.append(record)
                return [], DIGITS
        return [Entry(record.line, label, number)], DIGITS if best == 2 else 1


def _unmarked(name: str) -> str:
    """CBC's CSV puts ** before the name of a value that is out of its bounds."""
    return name[3:] if name.startswith("** ") else name


def _numbers(table: list[Record]) -> Iterator[Entry]:
    """The cells that can only be amounts. A date or a code such as 1.2.3 shows no decimal mark."""
    for record in table:
        for cell in record.cells:
            marks = cell.count(".") + cell.count(",")
            if marks == 1 and cell.lstrip("-").replace(".", "").replace(",", "").isdigit():
                yield Entry(record.line, "", cell)
