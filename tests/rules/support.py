"""Textbook LPs from random floats, each with a row that is redundant or tight."""

import numpy as np
from scipy.optimize import linprog


def transport(rng):
    sources, sinks = rng.integers(2, 6), rng.integers(3, 8)
    supply, demand = rng.uniform(10, 100, sources), rng.uniform(10, 100, sinks)
    demand *= supply.sum() / demand.sum()
    rows = np.vstack(
        [np.kron(np.eye(sources), np.ones(sinks)), np.kron(np.ones(sources), np.eye(sinks))]
    )
    return {"c": rng.uniform(1, 900, sources * sinks), "A_eq": rows, "b_eq": np.r_[supply, demand]}


def flow(rng):
    nodes = rng.integers(4, 10)
    arcs = [
        (i, j)
        for i in range(nodes)
        for j in range(nodes)
        if i != j and (j == (i + 1) % nodes or rng.random() < 0.4)
    ]
    rows = np.zeros((nodes, len(arcs)))
    for k, (tail, head) in enumerate(arcs):
        rows[tail, k], rows[head, k] = 1, -1
    supply = rng.normal(0, 30, nodes)
    return {"c": rng.uniform(1, 20, len(arcs)), "A_eq": rows, "b_eq": supply - supply.mean()}


def blending(rng):
    """The shares of each ingredient sum to 1, so the mass row follows from the others."""
    parts, ingredients = rng.integers(3, 6), rng.integers(8, 14)
    shares = rng.dirichlet(np.ones(parts), ingredients).T
    batch = rng.uniform(50, 5000)
    target = shares @ rng.dirichlet(np.ones(ingredients)) * batch
    rows = np.vstack([shares, np.ones(ingredients)])
    return {"c": rng.uniform(1, 50, ingredients), "A_eq": rows, "b_eq": np.r_[target, batch]}


def markov(rng):
    """The long-run share of each state and action. The balance rows sum to zero."""
    states, actions = rng.integers(3, 9), rng.integers(2, 4)
    moves = rng.dirichlet(np.ones(states), states * actions).T
    rows = np.vstack([np.kron(np.eye(states), np.ones(actions)) - moves, np.ones(states * actions)])
    costs = rng.uniform(1, 10, states * actions)
    return {"c": costs, "A_eq": rows, "b_eq": np.r_[np.zeros(states), 1]}


def two_stage(rng):
    """A second objective, with the first held at the optimum that a solver reported."""
    height, width = rng.integers(3, 7), rng.integers(4, 9)
    rows, limits = rng.uniform(0.1, 5, (height, width)), rng.uniform(50, 200, height)
    first = -rng.uniform(1, 10, width)
    first[-2:] = 0
    rows[:, -2:] = 0
    spare = np.r_[rng.uniform(0, 0.1, width - 2), rng.uniform(1, 2, 2)]
    rows, limits = np.vstack([rows, spare]), np.r_[limits, 500 * rng.uniform(1, 2)]
    best = linprog(first, rows, limits).fun
    costs = -rng.uniform(1, 10, width)
    return {"c": costs, "A_ub": np.vstack([rows, first]), "b_ub": np.r_[limits, best]}


FAMILIES = (transport, flow, blending, markov, two_stage)


def textbook(family, seed):
    """scipy's arguments, and its result."""
    model = family(np.random.default_rng(seed))
    return model, linprog(**model)


def worse_plan(model, best, share):
    """A plan that scipy finds feasible, and worse by that share; None if there is none."""
    costs = model["c"]
    rows = np.vstack([model.get("A_ub", np.zeros((0, len(costs)))), -costs])
    limits = np.r_[model.get("b_ub", []), -best - share * abs(best)]
    return linprog(**model | {"A_ub": rows, "b_ub": limits}).x
