"""The bounded claim that ends a run of `referee fuzz`. It never says that a solver is correct."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final

from referee.runs.folder import RunFolder
from referee.runs.remarks import Remarks, solver_title
from referee.runs.work import Conclusion
from referee.trials.failure import Category
from referee.trials.record import AGREED, REFUSED
from referee.verdict.words import plural

COLUMNS: Final = (
    *("profile", "seed", "problem_index", "variant"),
    *("oracle", "convicted", "category", "kind"),
)
_DESCRIBED: Final = 3


def conclude(run: RunFolder) -> Conclusion:
    remarks, cells = Remarks(run), {name: Counter[str]() for name in COLUMNS[3:]}
    profiles, seeds, verified = Counter[str](), set[int](), 0
    for row in run.rows():
        remarks.add(row)
        verified += row.reason is None
        profiles[row.extra["profile"]] += 1
        seeds.update(map(int, row.extra["seed"].split()))
        for name, counts in cells.items():
            counts.update(row.extra[name].split() if name == "convicted" else [row.extra[name]])
    settings, solver = run.settings, solver_title(run)
    if settings["plant"] is not None:
        solver += f", with {settings['plant']} planted,"
    if settings["oracle"] is None:
        showing = f"gave verified answers on {verified:,}"
    else:
        showing = f"agreed with enumeration on {cells['oracle'][AGREED]:,}"
    described = {name: text for name, text in settings["profiles"].items() if profiles[name]}
    claim = (
        f"{solver} {showing} of {plural(profiles.total(), 'problem')},"
        f" {_seeds(sorted(seeds))}, {_profiles(described)}."
    )
    return Conclusion(claim, [*_notes(run, cells), *remarks.notes()])


def _notes(run: RunFolder, cells: dict[str, Counter[str]]) -> Iterator[str]:
    settings, categories, oracle = run.settings, cells["category"], cells["oracle"]
    counted = [plural(categories[Category.FAULT], "fault")]
    if settings["domain"] != "smt":
        counted += [
            plural(categories[Category.TOLERANCE_LEAK], "tolerance leak"),
            f"{plural(categories[Category.WITHIN_GAP], 'answer')} within the solver's own gap",
        ]
    counted += [plural(count, "defect") for count in [categories[Category.DEFECT]] if count]
    yield f"Counted apart: {', '.join(counted)}."
    if disputes := {name: n for name, n in oracle.items() if name not in ("", AGREED, REFUSED)}:
        directions = ", ".join(f"{count:,} {name}" for name, count in disputes.items())
        convicted = [f"the {side} on {n:,}" for side, n in sorted(cells["convicted"].items())]
        yield f"Disagreements with enumeration: {directions}."
        yield f"Substitution convicted {' and '.join(convicted) or 'neither side'}."
    if oracle[REFUSED]:
        yield f"Enumeration refused {plural(oracle[REFUSED], 'problem')}."
    if settings["variants"]:
        yield f"Each problem was asked again, varying: {'; '.join(settings['variants'])}."
    if settings["plant"] is not None and not any(cells["kind"]):
        yield f"The planted fault {settings['plant']} survived: these problems did not expose it."


def _seeds(seeds: Sequence[int]) -> str:
    if len(seeds) > 2 and seeds[-1] - seeds[0] == len(seeds) - 1:
        return f"seeds {seeds[0]} to {seeds[-1]}"
    return f"seed{'s' * (len(seeds) != 1)} {', '.join(map(str, seeds))}"


def _profiles(described: dict[str, str]) -> str:
    is_few = len(described) <= _DESCRIBED
    names = (f"{name} ({text})" if is_few else name for name, text in described.items())
    return f"profile{'s' * (len(described) != 1)} {', '.join(names)}"
