"""python-mip and OR-Tools each ship CBC, and whichever is loaded second fails.

So this file is not collected with the rest: test_every_tool.py runs it in another process.
"""

import mip

import referee
from tests.modellers import test_every_tool as shared
from tests.modellers import workshop
from tests.modellers.workshop import assert_refused


def test_as_the_other_tools(tmp_path):
    shared.test_the_solved_model_and_wrong_plans(workshop.mip)
    shared.test_prices_keep_their_signs(workshop.mip, 1)
    shared.test_prices_keep_their_signs(workshop.mip, -1)
    shared.test_an_infeasible_model(workshop.mip)


def test_its_file(tmp_path):
    shared.test_the_file_gives_the_same_verdicts(workshop.mip, tmp_path)


def test_what_it_cannot_show():
    model = mip.Model(solver_name="CBC")
    x, y = (model.add_var(name, ub=1, var_type="B") for name in "xy")
    assert_refused(model, "has not been run")
    assert "add_lazy_constr" in referee.check(model, {"x": 1}).warnings[0]
    model.add_sos([(x, 1), (y, 2)], 1)
    assert_refused(model, "special ordered sets")
    model.lazy_constrs_generator = mip.ConstrsGenerator()
    assert_refused(model, "lazy_constrs_generator")
