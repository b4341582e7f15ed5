"""What the closing summary of any run says about how far its rows were checked."""

import os
from collections import Counter
from itertools import islice

from referee.runs.findings import EARLIER_ANSWER
from referee.runs.folder import RunFolder
from referee.runs.rows import Row
from referee.trials.expectations import contradict
from referee.verdict.words import plural


class Remarks:
    def __init__(self, run: RunFolder) -> None:
        self._run = run
        self._validators = Counter[str]()
        self._not_checked = Counter[str]()
        self._widened = Counter[str]()
        self._disputed = Counter[str]()
        self._changed = 0

    def add(self, row: Row) -> None:
        self._not_checked.update(row.not_checked)
        if row.reason is None:
            self._validators[row.validator] += 1
        if contradict(row.declared_status, row.answer):
            self._disputed[row.input] += 1
        earlier = row.extra.get(EARLIER_ANSWER)
        self._changed += bool(earlier and row.answer) and row.answer != earlier
        if row.widened_logic:
            self._widened[row.widened_logic] += 1

    def notes(self) -> list[str]:
        run, notes = self._run, []
        if run.shard.total > 1:
            notes.append(f"This is shard {run.shard}; the other shards' inputs were not run.")
        if run.settings["stage"] == "timing":
            notes.append("Validate them with --from. To let timed rows exit 0: --allow no-claim.")
        if self._validators:
            notes.append(f"Verified by: {_listed(self._validators)}.")
        if self._not_checked:
            notes.append(f"Not checked: {_listed(self._not_checked)}.")
        for logic, rows in self._widened.items():
            notes.append(f"Judged under the logic {logic}, so not direct: {plural(rows, 'row')}.")
        if self._disputed:
            notes.append(
                f"The benchmark's :status disagrees with the solver on "
                f"{plural(len(self._disputed), 'input')}: {', '.join(islice(self._disputed, 3))}"
                + (", ..." if len(self._disputed) > 3 else ".")
            )
        if self._changed:
            notes.append(f"{plural(self._changed, 'answer')} changed since the earlier run.")
        return notes


def solver_title(run: RunFolder) -> str:
    solver = run.settings["solver"]
    name, version = os.path.basename(solver["name"]), solver["version"].partition(" [")[0][:60]
    return f"{name} ({version})" if version else name


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({plural(rows, 'row')})" for name, rows in counts.most_common())
