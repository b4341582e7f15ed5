"""Parts of a model that share no row. Searched together, their trees would multiply."""

from copy import copy
from typing import NamedTuple

from referee.provers.linear.model import Model


class Block(NamedTuple):
    columns: list[int]
    rows: list[int]


def blocks_of(model: Model, branching: set[int]) -> list[Block]:
    """One for each part with a column in `branching`. The other parts make up the first."""
    seen: set[int] = set()
    blocks = [Block([], [])]
    for first in range(model.size):
        if first in seen:
            continue
        seen.add(first)
        columns, rows = [first], []
        for column in columns:
            for row in model.entries[column].keys() - seen:
                reached = model.terms[row].keys() - seen
                seen |= {row, *reached}
                rows.append(row)
                columns += reached
        if branching.isdisjoint(columns):
            blocks[0].columns.extend(columns)
            blocks[0].rows.extend(rows)
        else:
            blocks.append(Block(columns, rows))
    return blocks


def part_of(model: Model, block: Block) -> Model:
    """The columns keep their numbers, and the bounds their proofs."""
    part = copy(model)
    for name in ("terms", "integer", "lower", "upper", "low", "high"):
        setattr(part, name, getattr(model, name)[: model.size])
    part.changed = set()
    part.replace_rows(
        [(model.terms[i], model.lower[i], model.upper[i]) for i in sorted(block.rows)]
    )
    part.integers = sorted(j for j in block.columns if model.integer[j])
    part.set_objective({j: model.objective[j] for j in block.columns if j in model.objective})
    return part
