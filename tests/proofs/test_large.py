"""The methods for large problems, made to work on small ones whose optimum is known."""

import multiprocessing
import os
import random
import signal
from itertools import product
from math import inf

import pytest
from gmpy2 import mpq

from referee.judge.linear import evidence
from referee.judge.linear.replay import replay
from referee.judge.options import Options
from referee.limits import Deadline
from referee.linear.problem import Column, Problem, Row
from referee.provers.linear import explorer, highs, lu, relaxation, root, shortcut, tree
from referee.provers.linear.forking import forked
from referee.source import Source
from tests.proofs.support import feasible_points, tiny_problem

PATIENT = Options(search_seconds=300)
GAP = mpq(1, 10**5)


def within_gap(best):
    return inf if best is None else best - GAP


def planted_lp(seed):
    """A degenerate LP with free and one-sided columns, built around its optimum and its duals."""
    rng = random.Random(seed)
    point = [mpq(rng.choice([0, rng.randint(1, 99)]), 7) for _ in range(14)]
    rows, duals = [], []
    for i in range(10):
        terms = {j: mpq(rng.randint(-99, 99), 10) for j in rng.sample(range(14), rng.randint(1, 6))}
        value, kind = sum(a * point[j] for j, a in terms.items()), rng.choice("EGGL")
        rows.append(
            Row(f"r{i}", terms, *{"E": [value] * 2, "G": [value], "L": [None, value + 1]}[kind])
        )
        duals.append(mpq(rng.randint(-9 * (kind == "E"), 9 * (kind != "L")), 3))
    columns = []
    for j, value in enumerate(point):
        cost = sum(y * row.terms.get(j, 0) for y, row in zip(duals, rows, strict=True))
        lower = rng.choice([None, mpq(0)]) if value else mpq(0)
        columns.append(Column(f"x{j}", lower, None, cost + (0 if value else rng.randint(0, 2))))
    return Problem(columns, rows), point, duals


def printed(values):
    return [mpq(f"{float(value):.14e}") for value in values]


@pytest.mark.parametrize("swells", [False, True])
@pytest.mark.parametrize("has_duals", [False, True])
def test_printed_values_become_an_exact_point_and_a_safe_bound(monkeypatch, swells, has_duals):
    monkeypatch.setattr(evidence, "_SMALL", 0)
    monkeypatch.setattr(lu, "_HASTY_BITS", 0 if swells else 4000)
    direct = 0
    for seed in range(15):
        problem, point, duals = planted_lp(seed)
        optimum = sum(c.cost * x for c, x in zip(problem.columns, point, strict=True))
        proof = evidence.prove(
            problem, PATIENT, within_gap, printed(point), printed(duals) if has_duals else None
        )
        assert optimum - GAP <= proof.facts.bound <= optimum <= proof.facts.value <= optimum + GAP
        saved = replay(problem, Source("saved", proof.certificate.text)).claims[0]
        assert mpq(saved.facts["bound"]) == proof.facts.bound
        direct += not proof.facts.steps
    assert direct >= 12


def test_what_the_shortcut_returns_is_checked(monkeypatch):
    monkeypatch.setattr(evidence, "_SMALL", 0)
    for seed in range(12):
        problem, point, duals = planted_lp(seed)
        optimum = sum(c.cost * x for c, x in zip(problem.columns, point, strict=True))
        wrong = shortcut.Found([x - seed % 2 for x in point], {0: mpq(seed - 5), -1: mpq(1)})
        monkeypatch.setattr(shortcut.Shortcut, "run", lambda *_, found=wrong: found)
        facts = evidence.prove(problem, PATIENT, within_gap, point, duals).facts
        assert facts.bound <= optimum <= facts.value


def side_by_side(parts):
    whole = Problem()
    for part in parts:
        first, sign = len(whole.columns), -1 if part.maximize else 1
        for c in part.columns:
            whole.add_column(
                Column(f"v{len(whole.columns)}", c.lower, c.upper, sign * c.cost, True)
            )
        for row in part.rows:
            terms = {first + j: a for j, a in row.terms.items()}
            whole.rows.append(Row(f"r{len(whole.rows)}", terms, row.lower, row.upper))
    return whole


@pytest.mark.parametrize("maximize", [False, True])
def test_presolving_fixing_and_blocks_keep_the_optimum_of_looping(monkeypatch, maximize):
    monkeypatch.setattr(relaxation, "_TINY", -1)
    looped = [(part, feasible_points(part)) for part in map(tiny_problem, range(90))]
    looped = [(part, points) for part, points in looped if points]
    for first in range(0, len(looped) - 2, 3):
        group = looped[first : first + 3]
        problem = side_by_side([part for part, _ in group])
        optimum = sum(points[0][0] * (-1 if part.maximize else 1) for part, points in group)
        if maximize:
            problem.maximize, optimum = True, -optimum
            for column in problem.columns:
                column.cost = -column.cost
        hint = [mpq(x) for _, points in group for x in points[min(first % 2, len(points) - 1)][1]]
        facts = evidence.prove(problem, PATIENT, None, hint).facts
        assert facts.bound == facts.value == optimum, first


def fleet(seed):
    """Vans that cost the same at five depots, two trucks, and loads that they must carry."""
    rng = random.Random(seed)
    costs = [100] * 5 + [rng.randint(130, 190) for _ in range(2)]
    loads = [[cost + rng.randint(-9, 9) for cost in costs] for _ in range(3)]
    needs = [rng.randint(400, 900) for _ in loads]
    columns = [Column(f"x{j}", mpq(0), mpq(2), mpq(cost), True) for j, cost in enumerate(costs)]
    rows = [
        Row(f"r{i}", dict(enumerate(map(mpq, load))), mpq(needs[i])) for i, load in enumerate(loads)
    ]
    plans = [
        plan
        for plan in product(range(3), repeat=7)
        if all(sum(map(int.__mul__, load, plan)) >= needs[i] for i, load in enumerate(loads))
    ]
    return Problem(columns, rows), min(sum(map(int.__mul__, costs, plan)) for plan in plans)


def test_branching_on_a_count_keeps_the_optimum(monkeypatch):
    monkeypatch.setattr(relaxation, "_TINY", -1)
    monkeypatch.setattr(root, "add_cuts", lambda *_: None)
    branch, variables = tree.Tree.branch, []

    def noted(self, variable, *rest):
        variables.append(variable)
        return branch(self, variable, *rest)

    monkeypatch.setattr(tree.Tree, "branch", noted)
    for seed in range(12):
        problem, optimum = fleet(seed)
        facts = evidence.prove(problem, PATIENT).facts
        assert facts.bound == facts.value == optimum, seed
    assert max(variables) >= 7


def test_a_plan_is_still_proved_when_the_dual_method_runs_out_of_its_turn(monkeypatch):
    monkeypatch.setattr(evidence, "_SMALL", 0)
    monkeypatch.setattr(evidence, "Search", None)
    run, turns = highs.run, []

    def impatient(solver, deadline, seconds=inf):
        turns.append(seconds)
        return run(solver, deadline) if seconds == inf else highs.STATUS.kTimeLimit

    monkeypatch.setattr(highs, "run", impatient)
    for seed in range(8):
        problem, point, _ = planted_lp(seed)
        optimum = sum(c.cost * x for c, x in zip(problem.columns, point, strict=True))
        facts = evidence.prove(problem, PATIENT, within_gap, point).facts
        assert optimum - GAP <= facts.bound <= optimum, seed
    assert min(turns) < inf


def prove_with_two_jobs(monkeypatch):
    """A knapsack, beside dynamic programming. Returns whether a worker closed a subtree."""
    monkeypatch.setattr(explorer, "_NODES_PER_JOB", 3)
    rng = random.Random(1)
    weights = [rng.randint(200, 400) for _ in range(14)]
    columns = [
        Column(f"x{j}", upper=mpq(1), cost=mpq(w + 30), integer=True) for j, w in enumerate(weights)
    ]
    room = sum(weights) // 2
    problem = Problem(
        columns, [Row("r", dict(enumerate(map(mpq, weights))), None, mpq(room))], True
    )
    best = [0] * (room + 1)
    for w in weights:
        best = [max(value, best[k - w] + w + 30 if k >= w else 0) for k, value in enumerate(best)]
    lines = []
    facts = evidence.prove(problem, PATIENT._replace(jobs=2, progress=lines.append)).facts
    assert facts.bound == facts.value == best[room]
    assert not multiprocessing.active_children()
    return any("on 2 cores" in line for line in lines)


def test_several_jobs_prove_what_one_does(monkeypatch):
    assert prove_with_two_jobs(monkeypatch)


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, lambda *_: None])
def test_several_jobs_end_at_the_deadline_however_the_caller_takes_sigterm(handler):
    before = signal.signal(signal.SIGTERM, handler)
    try:
        assert list(forked(lambda _: signal.pause(), 3, 2, Deadline(0))) == []
    finally:
        signal.signal(signal.SIGTERM, before)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("is_killed", [True, False])
def test_several_jobs_that_fail_leave_their_subtrees_to_the_caller(is_killed, monkeypatch, capfd):
    def fail(*_):
        if is_killed:
            os.kill(os.getpid(), signal.SIGKILL)
        raise MemoryError

    monkeypatch.setattr("referee.provers.linear.parallel._packed", fail)
    assert not prove_with_two_jobs(monkeypatch)
    assert not capfd.readouterr().err
