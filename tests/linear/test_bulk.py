"""Reading an MPS file in bulk gives just what reading it line by line gives."""

import random

import pytest

from referee.linear.bulk import Bulk
from referee.linear.formats.builder import Builder
from referee.linear.formats.mps import read_mps
from referee.source import Source
from referee.verdict import InputError

ODD_NUMBERS = (
    *("0", "-0.0", "+3", "5.", "-.5", "1e-09", "1.1e-09", "1E-08", "1e+25", "1e+02", "2e5", "007"),
    *("0.000123456789012345678", "1234567890123456789", "999999999999999999", "-1.5E+01"),
)
FAULTS = ("1.2.3", "-", "--1", "1e+0x", "e+01", ".e+01", "1,5", "3/4", "1.5D1", "1-2", "nan")
ROWS = ["r", "r1", "r10", "eight__8", "nine____9", "q" * 40, "'MARKER", "$r", "1"]


class Pieces(Source):
    def blocks(self):
        lines = self.read().splitlines(keepends=True)
        return ("".join(lines[k : k + 23]) for k in range(0, len(lines), 23))


def random_file(rng):
    def number():
        if rng.random() < 0.002:
            return rng.choice(FAULTS)
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-5, 5)
        return rng.choice([repr(value), f"{value:.16e}", f"{value:.3f}", rng.choice(ODD_NUMBERS)])

    lines = ["NAME", "ROWS", " N obj", " N spare", *(f" L {row}" for row in ROWS), "COLUMNS"]
    for j in range(25):
        name = f"x{j if rng.random() > 0.005 else 0}"
        if rng.random() < 0.2:
            lines.append(f" {name} 'MARKER' '{rng.choice(['INTORG', 'INTEND'])}'")
        rows = rng.sample(["obj", "spare", *ROWS], rng.randint(1, 9))
        if rng.random() < 0.015:
            rows.append(rng.choice([rows[-1], "r100", "nine____", "q" * 41]))
        while rows:
            pairs = [f"{rows.pop()}\t{number()}" for _ in range(min(len(rows), rng.randint(1, 2)))]
            lines.append(f"  {name}  {'  '.join(pairs)}" + rng.choice([""] * 30 + [" $ a b"]))
            if rng.random() < 0.02:
                lines.append(rng.choice(["", "* a comment on r 5"]))
    lines += [rng.choice(["RHS", " RHS"]), *(f" x24 {row} 7" for row in ROWS), "ENDATA"]
    return "\n".join(lines)


def reading(text, bulk_from):
    def new_builder():
        builder = Builder(Pieces("problem", text), frozenset())
        builder.bulk_from = bulk_from
        return builder

    try:
        problem = read_mps(new_builder).problem
    except InputError as error:
        return str(error)
    rows = [(row.name, list(row.terms.items()), row.upper) for row in problem.rows]
    columns = [(c.name, c.cost, c.integer, c.line) for c in problem.columns]
    return rows, columns, problem.warnings


@pytest.mark.parametrize("seed", range(3))
def test_both_readings_agree(seed, monkeypatch):
    finished, finish = [], Bulk.finish
    monkeypatch.setattr(Bulk, "finish", lambda self: finished.append(finish(self)) or finished[-1])
    rng = random.Random(seed)
    for _ in range(50):
        text = random_file(rng)
        assert reading(text, 0) == reading(text, 10**9)
    assert finished.count(True) > 15
