"""Both readers against highspy, on random files that our own writers had no part in."""

import random

import pytest

from referee.linear.read import read_problem
from referee.linear.write import lp_text, mps_text
from referee.source import Source
from tests.linear.support import quiet_highs, random_problem

SEEDS = range(60)
INF = float("inf")


def ours(path):
    problem = read_problem(Source.of(path))
    names = [column.name for column in problem.columns]

    def sides(each):
        lower, upper = each.lower, each.upper
        return -INF if lower is None else float(lower), INF if upper is None else float(upper)

    numbers = {"maximize": problem.maximize, "constant": float(problem.constant)}
    for c in problem.columns:
        numbers[c.name, "lower"], numbers[c.name, "upper"] = sides(c)
        numbers[c.name, "cost"] = float(c.cost)
        numbers[c.name, "kind"] = c.integer + 2 * c.semicontinuous
    for i, row in enumerate(problem.rows):
        numbers[i, "lower"], numbers[i, "upper"] = sides(row)
        numbers |= {(i, names[j]): float(value) for j, value in row.terms.items() if value}
    for (i, j), value in problem.products.items():
        numbers[frozenset((names[i], names[j]))] = float(value)
    return numbers


def theirs(path):
    model = quiet_highs(path).getModel()
    lp, names = model.lp_, model.lp_.col_names_
    numbers = {"maximize": lp.sense_.name == "kMaximize", "constant": lp.offset_}
    for j, name in enumerate(names):
        numbers[name, "lower"], numbers[name, "upper"] = lp.col_lower_[j], lp.col_upper_[j]
        numbers[name, "cost"] = lp.col_cost_[j]
        numbers[name, "kind"] = int(lp.integrality_[j]) if lp.integrality_ else 0
    for i in range(lp.num_row_):
        numbers[i, "lower"], numbers[i, "upper"] = lp.row_lower_[i], lp.row_upper_[i]
    numbers |= {(i, names[j]): value for j, i, value in entries(lp.a_matrix_)}
    for j, i, value in entries(model.hessian_):
        numbers[frozenset((names[i], names[j]))] = value / 2 if i == j else value
    return numbers


def entries(matrix):
    starts, indices, values = matrix.start_, matrix.index_, matrix.value_
    for j in range(len(starts) - 1):
        yield from ((j, indices[k], values[k]) for k in range(*starts[j : j + 2]) if values[k])


def assert_agree(path):
    # HiGHS rounds the sum of a side and its range, so equality would be too strict.
    assert ours(path) == pytest.approx(theirs(path), rel=1e-13, abs=1e-11)


def size(rng):
    value = rng.choice([rng.randint(1, 50), rng.uniform(0.01, 1), rng.uniform(1, 5000)])
    text = format(value, rng.choice(["g", ".3f", ".12e", ".2E", ".17g"]))
    return text.removeprefix("0") if rng.random() < 0.3 else text


def signed(rng):
    return rng.choice(["", "", "-", "+"]) + size(rng)


def random_mps(rng):
    def card(*fields):
        return " " + rng.choice([" ", "   ", "\t"]).join(fields)

    def pairs(first, rows):
        while rows:
            count = rng.choice([1, 2])
            yield card(first, *(field for row in rows[:count] for field in (row, signed(rng))))
            rows = rows[count:]

    def some(items):
        return rng.sample(items, rng.randint(1, len(items)))

    rows = [f"row{i}" for i in range(rng.randint(1, 6))]
    columns = [f"col{j}" for j in range(rng.randint(1, 8))]
    lines = ["NAME random", *rng.choice([[], ["OBJSENSE", "  MAX"], ["OBJSENSE", "  MIN"]])]
    lines += ["ROWS", " N cost", *(card(rng.choice("LGE"), row) for row in rows), "COLUMNS"]
    bounds = []
    for column in columns:
        cards = list(pairs(column, some(["cost", *rows])))
        kinds = ["", "UP", "LO", "LO UP", "FX", "FR", "MI", "MI UP", "PL", "BV"]
        if rng.random() < 0.3:
            cards = [card("m", "'MARKER'", "'INTORG'"), *cards, card("m", "'MARKER'", "'INTEND'")]
        else:
            kinds += ["LI", "UI", "LI UI", "SC", "LO SC"]
        lines += cards + rng.choice([[], ["* a comment"]])
        for kind in rng.choice(kinds).split():
            value = {"LO": signed, "FX": signed, "UP": size, "SC": size}.get(kind)
            values = [value(rng)] if value else [str(rng.randint(1, 9))] * (kind in ("LI", "UI"))
            bounds.append(card(kind, "bnd", column, *values))
    lines += ["RHS", *pairs("rhs", some(["cost", *rows])), "RANGES", *pairs("rng", some(rows))]
    lines += ["BOUNDS", *bounds]
    if rng.random() < 0.3:
        lower_triangle = [(a, b) for a in columns for b in columns if a <= b]
        lines += ["QUADOBJ", *(card(a, b, size(rng)) for a, b in sorted(some(lower_triangle)))]
    return "\n".join([*lines, "ENDATA", ""])


def random_lp(rng):
    def expression(names):
        terms = [(rng.choice("+-"), rng.choice(["", size(rng)]), name) for name in names]
        return "".join(f"{rng.choice(blanks)}{sign} {a} {name}" for sign, a, name in terms)

    blanks = [" ", " ", "\t", "\n ", " \\ a comment\n "]
    columns = [rng.choice(["x", "y_", "z.", "w#"]) + str(j) for j in range(rng.randint(1, 8))]
    objective = expression(columns) + rng.choice(["", f" + {size(rng)}"])
    if rng.random() < 0.3:
        product = f" + {size(rng)} {columns[0]} * {columns[-1]}" * (len(columns) > 1)
        objective += f" + [ {size(rng)} {columns[0]} ^ 2{product} ] / 2"
    lines = [rng.choice(["Maximize", "MIN", "minimize", "max"]), f" obj:{objective}"]
    lines.append(rng.choice(["Subject To", "st", "s.t.", "such that"]))
    for i in range(rng.randint(1, 6)):
        body = expression(rng.choices(columns, k=rng.randint(1, 4)))
        label = rng.choice(["", f"row{i}:"])
        lines.append(f" {label}{body} {rng.choice(['<=', '>=', '='])} {signed(rng)}")
    sections = {"Bounds": [], "General": [], "Binary": []}
    for name in columns:
        kind = rng.choice(["Bounds", "Bounds", "General", "Binary"])
        forms = [f"{name} <= {size(rng)}", f"{name} >= {signed(rng)}", f"{name} = {signed(rng)}"]
        forms += [f"-{size(rng)} <= {name} <= {size(rng)}", f"-inf <= {name} <= {signed(rng)}"]
        if kind != "Binary":
            sections["Bounds"].append(rng.choice([*forms, f"{name} free", ""]))
        if kind != "Bounds":
            sections[kind].append(name)
    for heading, statements in sections.items():
        lines += [heading, *(f" {statement}" for statement in statements)]
    return "\n".join([*lines, "End", ""])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "generate"), [("a.mps", random_mps), ("a.lp", random_lp)])
def test_random_files(tmp_path, name, generate, seed):
    path = tmp_path / name
    path.write_text(generate(random.Random(seed)))
    assert_agree(path)


@pytest.mark.parametrize("seed", SEEDS[:20])
@pytest.mark.parametrize("name", ["written.mps", "written.lp"])
def test_files_that_highspy_writes(tmp_path, name, seed):
    source = tmp_path / "a.mps"
    source.write_text(mps_text(random_problem(seed, integers=seed % 2 == 1)))
    quiet_highs(source).writeModel(str(tmp_path / name))
    assert_agree(tmp_path / name)


@pytest.mark.parametrize("seed", SEEDS[:20])
@pytest.mark.parametrize(("name", "write"), [("a.mps", mps_text), ("a.lp", lp_text)])
def test_files_that_we_write(tmp_path, name, write, seed):
    path = tmp_path / name
    path.write_text(write(random_problem(seed, integers=seed % 2 == 1)))
    assert_agree(path)
