"""Linear problems, printed numbers and proved facts, in short forms."""

from gmpy2 import mpq

from referee.judge.linear.evidence import Proof
from referee.limits import TimeLimit
from referee.linear.answer import Vector
from referee.linear.vipr.checker import Certified
from referee.verdict import Reason
from tests.linear.support import exact, lp, problem_of

WHOLE = "General\n y"
LATE = TimeLimit("late", Reason.TIME_LIMIT)


def numbers(text):
    return exact(*text.split())


def vector(text):
    """Values, then `~` and their radii."""
    values, _, radii = text.partition("~")
    return Vector(numbers(values), numbers(radii)) if radii else Vector.exact(numbers(values))


def model(objective, rows="r: x + y >= 0", rest="", maximize=False):
    problem = problem_of(lp(rows, rest, objective))
    problem.maximize = maximize
    return problem


def limits(items):
    return [(each.lower, each.upper) for each in items]


def proof_of(bound=None, value=None, limit="", **facts):
    """Its point is that of a problem which minimises the first of two columns."""
    certified = Certified(False)
    certified.bound, certified.value = (None if x is None else mpq(x) for x in (bound, value))
    certified.point = None if value is None else [certified.value, mpq(0)]
    for name, fact in facts.items():
        setattr(certified, name, fact)
    return Proof(certified, None, limit)


def scripted(*results):
    """A search that gives, or raises, each of these in turn."""
    waiting = iter(results)

    def search(*_):
        result = next(waiting)
        if isinstance(result, Exception):
            raise result
        return result

    return search


def in_short(verdict):
    """Such as "feasible objective:wrong-objective -optimal"."""
    claims = [f"{c.claim}:{c.reason}" if c.reason else c.claim for c in verdict.claims]
    return " ".join([*claims, *(f"-{name}" for name in verdict.not_checked)])
