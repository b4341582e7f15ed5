"""Two quick proofs that a conflict needs its members, which spare a search for each one."""

from collections import defaultdict
from heapq import heapify, heappop, heappush
from math import ceil, floor, lcm
from typing import Final

from gmpy2 import mpq

from referee.judge.linear.explain.members import Member, limit_of, terms_of
from referee.limits import Deadline
from referee.linear.problem import ZERO, Problem, Terms
from referee.linear.vipr.sums import add_multiple

_PRIME: Final = 2**61 - 1


def is_circuit(problem: Problem, weights: dict[Member, mpq], deadline: Deadline) -> bool:
    """Whether these linear members contradict each other, and no fewer do, in real numbers.

    The weighted sum must read 0 >= something positive. If the rank is one less than the count,
    that sum is the only dependence, so any fewer members are independent and can all be tight.
    """
    total: Terms = {}
    demand = ZERO
    vectors = []
    for member, weight in weights.items():
        limit = limit_of(problem, member)
        if limit is None or not weight or weight * member.side < 0:
            return False
        vectors.append(terms_of(problem, member.owner))
        add_multiple(total, weight, vectors[-1])
        demand += weight * limit
    return not total and demand > 0 and _least_rank(vectors, deadline) == len(vectors) - 1


def _least_rank(vectors: list[Terms], deadline: Deadline) -> int:
    """The rank modulo a prime, which is never above the true one. Short rows go first."""
    rows = dict(enumerate(map(_residues, vectors)))
    holders = defaultdict(set)
    for i, row in rows.items():
        for j in row:
            holders[j].add(i)
    waiting = [(len(row), i) for i, row in rows.items()]
    heapify(waiting)
    rank = 0
    while waiting:
        deadline.check()
        length, i = heappop(waiting)
        if i not in rows or len(rows[i]) != length or not (row := rows.pop(i)):
            continue
        rank += 1
        for j in row:
            holders[j].remove(i)
        pivot = min(row, key=lambda j: len(holders[j]))
        inverse = pow(row[pivot], -1, _PRIME)
        for k in list(holders[pivot]):
            other = rows[k]
            factor = other[pivot] * inverse % _PRIME
            for j, value in row.items():
                other[j] = (other.get(j, 0) - factor * value) % _PRIME
                holders[j].add(k)
                if not other[j]:
                    del other[j]
                    holders[j].remove(k)
            heappush(waiting, (len(other), k))
    return rank


def _residues(terms: Terms) -> dict[int, int]:
    scale = lcm(*(int(value.denominator) for value in terms.values()))
    return {j: residue for j, value in terms.items() if (residue := int(value * scale) % _PRIME)}


def rotate(
    problem: Problem,
    members: set[Member],
    start: Member,
    point: Terms,
    needed: set[Member],
    deadline: Deadline,
) -> None:
    """Add to `needed` the linear members that alone are missed by some point near `point`.

    `point` misses only `start`. Where moving one column mends that member and breaks exactly one
    other, the new point shows that the other is needed too, and the walk goes on from there.
    """
    demands = {m: (terms_of(problem, m.owner), limit_of(problem, m) or ZERO) for m in members}
    holders = defaultdict(list)
    for member, (terms, _) in demands.items():
        for j in terms:
            holders[j].append(member)
    slacks = {
        member: sum((a * point[j] for j, a in terms.items()), -limit)
        for member, (terms, limit) in demands.items()
    }
    waiting = [(start, slacks)]
    while waiting:
        deadline.check()
        missed, slacks = waiting.pop()
        for j, coefficient in demands[missed][0].items():
            step = -slacks[missed] / coefficient
            if problem.columns[j].integer:
                step = mpq(ceil(step) if step > 0 else floor(step))
            moved = {m: slacks[m] + step * demands[m][0][j] for m in holders[j]}
            broken = [m for m, slack in moved.items() if slack and slack * m.side <= 0]
            if len(broken) == 1 and missed not in broken and broken[0] not in needed:
                needed.add(broken[0])
                # A bound has one column, whose only move leads back.
                if len(demands[broken[0]][0]) > 1:
                    waiting.append((broken[0], slacks | moved))
