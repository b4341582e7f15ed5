"""The closing words of a run of sessions: exactly what was checked."""

from collections import Counter
from enum import StrEnum
from typing import Final

from referee.runs.folder import RunFolder
from referee.runs.remarks import Remarks, solver_title
from referee.runs.rows import Row
from referee.runs.work import Conclusion
from referee.verdict import Reason
from referee.verdict.words import plural

PROBES: Final = "probes"
COLUMNS: Final = ("session", "queries", "logic", "checked", "reference", PROBES)
_DECISIONS: Final = ("sat", "unsat")


class Standing(StrEnum):
    """What became of a whole session."""

    PASSED = "passed"
    PREFIX = "prefix"
    FAILED = "failed"
    REJECTED = "logic-rejected"
    UNDECIDED = "undecided"


def conclude(run: RunFolder) -> Conclusion:
    remarks, counts, standings = Remarks(run), Counter[str](), Counter[str]()
    rejected, logics, probes = Counter[str](), Counter[str](), ""
    for entry in run.entries():
        last = entry.rows[-1]
        standing = last.extra["session"] or Standing.UNDECIDED
        standings[standing] += 1
        (rejected if standing == Standing.REJECTED else logics)[last.extra["logic"]] += 1
        probes = probes or last.extra[PROBES]
        counts["in the files"] += int(last.extra["queries"] or 0)
        for row in entry.rows:
            remarks.add(row)
            counts.update(_tallies(row))
    solver, sessions = solver_title(run), plural(standings.total(), "session")
    if run.settings["stage"] == "timing":
        answered = f"{counts['sat'] + counts['unsat']:,} of {_queries(counts['queries'])}"
        claim, notes = f"{solver} answered {answered} in {sessions}. No answer was validated.", []
    else:
        claim = f"{solver} passed {standings[Standing.PASSED]:,} of {sessions} to the end."
        notes = [*_what_was_checked(run, counts), *_probe_notes(probes)]
    if counts["queries"] < counts["in the files"]:
        claim += (
            f" Only a prefix was sent of those with more than {run.settings['prefix']:,} queries:"
            f" {counts['queries']:,} of {counts['in the files']:,} queries in all."
        )
    if named := sorted(filter(None, logics)):
        notes.append(f"Logics: {', '.join(named)}.")
    if rejected:
        notes.append(
            f"The solver rejected {', '.join(sorted(rejected))} in "
            f"{plural(rejected.total(), 'session')}, which makes the gate invalid."
        )
    gave_up = counts["unknown"] > 0 and not counts["sat"] + counts["unsat"]
    return Conclusion(claim, notes + remarks.notes(), invalid=bool(rejected) or gave_up)


def _queries(count: int) -> str:
    return plural(count, "query", "queries")


def _tallies(row: Row) -> list[str]:
    reference = row.extra["reference"]
    holds = {
        "queries": row.query is not None,
        row.answer: True,
        **{f"verified {name}": row.reason is None for name in row.extra["checked"].split()},
        "agreed": row.reason is Reason.REFERENCE_AGREES,
        "overruled": row.reason is None and {row.answer, reference} == {*_DECISIONS},
        "unanswered": reference not in ("", *_DECISIONS),
    }
    return [name for name, does in holds.items() if does]


def _probe_notes(probes: str) -> list[str]:
    if not probes:
        return ["The lifecycle probes come with the first generated session, and did not run."]
    return ["Lifecycle probes:", *(f"  {line}" for line in probes.split("\t"))]


def _what_was_checked(run: RunFolder, counts: Counter[str]) -> list[str]:
    notes = [
        f"Of {_queries(counts['queries'])}: "
        f"{counts['verified model']:,} of {counts['sat']:,} sat models verified "
        f"({counts['verified values']:,} with get-value), and "
        f"{counts['verified unsat']:,} of {counts['unsat']:,} unsat answers certified."
    ]
    if run.settings["reference"] is not None:
        notes.append(
            f"Apart from those, the reference agrees with "
            f"{plural(counts['agreed'], 'unsat answer')} with no certificate."
        )
    if counts["overruled"]:
        notes.append(f"The reference was shown wrong on {counts['overruled']:,} of the queries.")
    if counts["unanswered"]:
        notes.append(f"The reference gave no decision on {counts['unanswered']:,} of the queries.")
    return notes
