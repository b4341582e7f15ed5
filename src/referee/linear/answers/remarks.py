"""The lines of a list that are not values: comments, a status, the objective, a title."""

import re
from typing import Final

from referee.linear.answer import Status
from referee.linear.answers.records import IsName, Record
from referee.linear.answers.sheet import Sheet
from referee.linear.answers.table import is_header
from referee.linear.numbers import quoted
from referee.linear.problem import Problem

_STATUSES: Final = {status.value.replace("-", " "): status for status in Status} | {
    "feasible": Status.STOPPED,
    "suboptimal": Status.STOPPED,
    "time limit": Status.STOPPED,
    "time limit reached": Status.STOPPED,
    "not solved": Status.UNKNOWN,
    "undefined": Status.UNKNOWN,
    "infeas": Status.INFEASIBLE,
}
_LABEL: Final = re.compile(r"(?:(?:model|solver?|solution) )?status |termination condition ")
_FILLER: Final = frozenset({"the", "an", "a", "problem", "model", "is", "solution", "found", "was"})
_CLAIM: Final = re.compile(r"optim[au]|feasib|unbound", re.IGNORECASE)
_OPTIMAL_TITLE: Final = re.compile(
    r"optimal(?: \w+)? (?:plan|solution|values|schedule)(?: for .*)?"
)
_SUMMARY: Final = re.compile(
    r"""[\s,;|"]*+(=obj=|[^\W\d][\w ()]*?)(?<! )[\s":=,;|]++[$€£]?([-+\u2212]?\.?\d.*)""",
    re.IGNORECASE,
)
_OBJECTIVE_WORDS: Final = frozenset({"=obj=", "obj", "objval", "objective"})
_QUALIFIERS: Final = frozenset(
    {"total", "optimal", "best", "max", "min", "maximum", "minimum", "value", "function", "of"}
)
_LONGEST: Final = 300


def is_comment(record: Record, is_name: IsName) -> bool:
    """A row may start with # too: with #N/A, say, or with its number."""
    text = record.text.lstrip().lower()
    if not text.startswith("#"):
        is_rule = not text.strip("-=+|: \t")
        return is_rule or text.startswith(("```", "sep=", '"sep=', "dtype: ")) or _is_pandas(text)
    if _is_spreadsheet_error(record, is_name) or is_name(record.cells[0]):
        return False
    if text.startswith("# ") and record.cells[0] == "#":
        return True
    is_row = any(map(is_name, record.cells[1:])) and record.has_number()
    return not (is_row or (record.cells[0] == "#" and is_header(record, is_name)))


def _is_spreadsheet_error(record: Record, is_name: IsName) -> bool:
    """Each language has its own, such as #BEZUG! or #YOK, and all are one word in capitals."""
    word = record.cells[0][1:]
    is_capital = word == word.upper() and " " not in word and any(map(str.isalpha, word))
    is_marked = word.endswith(("!", "?")) or "/" in word or word == "NV"
    return is_capital and (is_marked or (record.has_number() and not is_name(word)))


def _is_pandas(text: str) -> bool:
    return text.startswith("name: ") and ", dtype: " in text


def status_of(text: str) -> Status | None:
    """The status that words such as "Optimal solution found" or "NOT_SOLVED" state."""
    words = [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _FILLER]
    return _STATUSES.get(" ".join(words))


def take_status(sheet: Sheet, record: Record, is_name: IsName) -> bool:
    """Note the status, if that is what the record states."""
    words = " ".join(re.findall(r"[^\W_]+", record.text[:_LONGEST].lower()))
    label = _LABEL.match(words)
    if label is not None:
        words = words[label.end() :]
    status = status_of(words)
    is_one_cell = not re.search(r"\w[,;|\t]+\w", record.text[:_LONGEST])
    if label is None and not is_one_cell:
        return False
    if label is None and status is None and _OPTIMAL_TITLE.fullmatch(words):
        status = Status.OPTIMAL
    if status is None and (label is None or is_header(record, is_name)):
        return False
    sheet.line = record.line
    if status is None and words.isdigit():
        raise sheet.error(f"each tool has its own meaning for status {words}: write it as a word")
    if sheet.status not in (None, status) and status is not None:
        raise sheet.error("the status is given twice")
    sheet.set_status(words, status)
    return True


def summary_of(record: Record) -> tuple[str, str] | None:
    """The label and the number of a line such as "Total profit = 270"."""
    match = _SUMMARY.fullmatch(record.text[:_LONGEST].rstrip(' \t",;|$€£'))
    if match is None or len(record.text) > _LONGEST:
        return None
    return match[1], match[2]


def objective_rank(problem: Problem, label: str) -> int:
    """2 if `label` names the objective, 1 if it is what such a problem optimises, or else 0."""
    words = set(label.lower().replace("_", " ").split())
    own = set(problem.objective_name.lower().replace("_", " ").split())
    telling = words - _QUALIFIERS
    if words == own or (telling and (telling <= _OBJECTIVE_WORDS or telling == own - _QUALIFIERS)):
        return 2
    usual = {"profit"} if problem.maximize else {"cost"}
    return int(telling == usual or words == {"optimal", "value"})


def is_total(label: str) -> bool:
    return label.lower().partition(" ")[0] in ("total", "sum", "subtotal", "grand")


def may_claim(record: Record) -> bool:
    return _CLAIM.search(record.text) is not None


def pass_over(sheet: Sheet, records: list[Record]) -> None:
    """Say which lines are not read. One that may be a status is refused."""
    for record in records:
        if may_claim(record):
            sheet.line = record.line
            raise sheet.error(
                f"{quoted(record.text.strip())} may state a status: write a line such as "
                "'status: optimal', or start this one with #"
            )
    if records:
        first = records[0]
        more = f", nor are {len(records) - 1:,} more" if records[1:] else ""
        text = quoted(first.text.strip(" \t,;"))
        sheet.warn(f"line {first.line}, {text}, is not part of the plan and is not checked{more}")
