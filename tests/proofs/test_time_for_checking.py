"""An unfinished search must leave time to check the gap that it has proved."""

from referee.judge.linear import evidence
from referee.judge.options import Options
from referee.limits import Deadline
from tests.linear.support import lp, problem_of


def test_a_tree_search_ends_before_an_explicit_limit(monkeypatch):
    limit, given, search = Deadline(10_000), [], evidence.Search

    def watched(problem, deadline, request):
        given.append((deadline.seconds, limit.remaining() - deadline.remaining()))
        return search(problem, deadline, request)

    monkeypatch.setattr(evidence, "Search", watched)
    evidence.prove(problem_of(lp("r: 2 x >= 1", "General\n x")), Options(deadline=limit))
    ((named, left),) = given
    assert named == 10_000 and 500 < left < 1500
