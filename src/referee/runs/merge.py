"""Joins the shards of a run into one run folder."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from referee.runs.findings import moved
from referee.runs.folder import RESULTS, RunFolder, differences
from referee.runs.work import Conclusion
from referee.runs.writer import AGREED, open_run
from referee.verdict import InputError, UsageError

_OF_ONE_SHARD = ("format", "revision", "id", "status", "started", "finished", "summary")


def merge(
    shards: Sequence[RunFolder], out: Path, conclude: Callable[[RunFolder], Conclusion]
) -> None:
    _require_one_run(shards)
    for shard in shards:
        _require_every_row(shard)
        if out.resolve().is_relative_to(shard.path.resolve()):
            raise UsageError(f"--out must lie outside {shard.path}")
    metadata = {key: value for key, value in shards[0].metadata.items() if key not in _OF_ONE_SHARD}
    metadata |= {
        "shard": "0/1",
        "columns": max((shard.metadata["columns"] for shard in shards), key=len),
        "selected": sum(shard.metadata["selected"] for shard in shards),
        "seconds": sum(shard.metadata["seconds"] for shard in shards),
        "invocation": None,
        "merged_from": [
            {
                "folder": str(shard.path),
                **{k: shard.metadata[k] for k in ("id", "shard", "machine")},
            }
            for shard in shards
        ],
    }
    with open_run(out, metadata, resume=False) as writer:
        home = writer.run.home
        for shard in shards:
            for name in ("inputs", "findings"):
                if (shard.path / name).is_dir():
                    shutil.copytree(shard.path / name, out / name, True, dirs_exist_ok=True)
            for entry in shard.entries():
                writer.add_rows(
                    [replace(r, command=moved(r.command, r.folder, home)) for r in entry.rows]
                )
        writer.sort()
        findings = (
            finding._replace(command=moved(finding.command, finding.folder, home))
            for shard in shards
            for finding in shard.findings()
        )
        writer.complete(findings, conclude(writer.run))


def _require_one_run(shards: Sequence[RunFolder]) -> None:
    first = shards[0]
    seen: dict[int, RunFolder] = {}
    for run in shards:
        if not run.complete:
            raise UsageError(f"{run.path} is not complete; finish it with --resume first")
        old, new = (
            {"shards": each.shard.total, **{key: each.metadata[key] for key in AGREED}}
            for each in (first, run)
        )
        if changed := list(differences(old, new)):
            raise UsageError(f"{run.path} does not match {first.path}: {'; '.join(changed)}")
        if (twin := seen.setdefault(run.shard.number, run)) is not run:
            raise UsageError(f"shard {run.shard} is repeated: {twin.path} and {run.path}")
    total = first.shard.total
    # A shard past the last input is empty, and cannot have been run.
    needed = range(min(total, first.settings["size"] or total))
    if len(seen) < len(needed):
        missing = next(number for number in needed if number not in seen)
        raise UsageError(f"shard {missing}/{total} is missing; {len(seen)} of {total} were given")


def _require_every_row(run: RunFolder) -> None:
    number, total = run.shard
    wanted = range(number, number + total * run.metadata["selected"], total)
    if [entry.rows[0].index for entry in run.entries()] != list(wanted):
        cause = f"it does not hold exactly the {len(wanted):,} inputs of shard {run.shard}"
        raise InputError(str(run.path / RESULTS), None, cause)
