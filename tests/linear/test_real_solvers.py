"""Every style of every installed solver: right answers pass, and wrong ones do not."""

import pytest
from gmpy2 import mpq

import referee
from referee.linear.problem import Row
from referee.linear.read import read_answer
from referee.linear.write import lp_text, mps_text
from referee.source import Source
from tests.linear.support import (
    BAKERY,
    STYLES,
    lp,
    portable,
    problem_of,
    quiet_highs,
    random_problem,
    solved,
)

every_style = pytest.mark.parametrize("style", STYLES)
BAKERY_MPS = mps_text(portable(problem_of(BAKERY)))


@every_style
@pytest.mark.parametrize("seed", range(4))
def test_the_point_that_is_read_has_the_optimal_value(tmp_path, style, seed):
    problem = portable(random_problem(seed, integers=seed % 2 == 1))
    as_lp = seed > 1 and not style.startswith("lp_solve")
    name, write = ("a.lp", lp_text) if as_lp else ("a.mps", mps_text)
    paths = solved(style, tmp_path, name, write(problem))
    assert referee.check(*paths, prove=False).outcome == "verified"
    reference = quiet_highs(paths[0])
    reference.run()
    point = read_answer(Source.of(paths[1]), problem_of(write(problem))).point
    value = sum(c.cost * x for c, x in zip(problem.columns, point.values, strict=True))
    assert float(value) == pytest.approx(reference.getObjectiveValue(), rel=1e-4)


@every_style
def test_the_answer_to_a_looser_problem_is_refuted(tmp_path, style):
    problem, answer = solved(style, tmp_path, "a.mps", BAKERY_MPS)
    problem.write_text(BAKERY_MPS.replace("2500.5", "2400.5"))
    verdict = referee.check(problem, answer, prove=False)
    assert verdict.reason == "violated-constraint"
    assert "row flour" in verdict.decisive.summary


@every_style
def test_the_answer_to_another_problem_is_refused(tmp_path, style):
    problem, answer = solved(style, tmp_path, "a.mps", BAKERY_MPS)
    problem.write_text(lp("r: x + y >= 1"))
    with pytest.raises(referee.InputError, match="another problem"):
        referee.check(problem, answer, prove=False)


@pytest.mark.parametrize("style", [s for s in STYLES if not s.startswith(("scip", "highs-old"))])
@pytest.mark.parametrize("integers", [False, True])
def test_what_is_printed_for_an_infeasible_problem_is_not_verified(tmp_path, style, integers):
    problem = portable(random_problem(1, integers))
    terms = {0: mpq(1), 1: mpq(1)}
    problem.rows += [Row("low", terms, None, mpq(1)), Row("high", terms, mpq(2), None)]
    verdict = referee.check(*solved(style, tmp_path, "a.mps", mps_text(problem)), prove=False)
    assert verdict.answer != "optimal"
    assert verdict.outcome != "verified"


@every_style
def test_a_truncated_answer_is_refused_or_says_the_same(tmp_path, style):
    _, answer = solved(style, tmp_path, "a.mps", BAKERY_MPS)
    problem, text = problem_of(BAKERY_MPS), answer.read_text()
    whole = read_answer(Source("answer", text), problem)
    for end in range(len(text)):
        try:
            part = read_answer(Source("answer", text[:end]), problem)
        except referee.InputError:
            continue
        # A format that leaves out zeros cannot show that whole lines are missing.
        assert part.omitted > whole.omitted or part.point.values == whole.point.values, text[:end]


@every_style
@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", " \n\n"),
    ],
)
def test_line_ends_change_nothing(tmp_path, style, respell):
    _, answer = solved(style, tmp_path, "a.mps", BAKERY_MPS)
    problem, text = problem_of(BAKERY_MPS), answer.read_text()
    assert read_answer(Source("a", respell(text)), problem) == read_answer(
        Source("a", text), problem
    )
