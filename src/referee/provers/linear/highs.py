"""Setting up HiGHS, and running it within a deadline."""

from math import inf
from typing import Any, Final

import highspy
import numpy as np

from referee.limits import Deadline
from referee.provers.linear.system import Floats, Indices, System

STATUS: Final = highspy.HighsModelStatus
TIGHTEST_TOLERANCE: Final = 1e-10
_NOISE: Final = 1e-9
_PRIMAL_SIMPLEX: Final = 4
_DUAL_SECONDS_PER_ENTRY: Final = 3e-6


def quiet_highs() -> Any:
    # highspy's type stubs leave out methods that it has, such as `getDualRay`.
    highs_class: Any = highspy.Highs
    highs = highs_class()
    highs.setOptionValue("output_flag", False)
    return highs


def loaded(
    costs: Floats, low: Floats, high: Floats, rows: Indices, columns: Indices, entries: Floats
) -> Any:
    """An LP from its entries, in any order. `low` and `high` list the columns, then the rows."""
    highs, size = quiet_highs(), len(costs)
    none = np.zeros(0, dtype=np.int32)
    highs.addCols(size, costs, low[:size], high[:size], 0, none, none, np.zeros(0))
    order = np.argsort(rows, kind="stable")
    starts = np.searchsorted(rows[order], np.arange(len(low) - size)).astype(np.int32)
    indices = columns[order].astype(np.int32)
    highs.addRows(
        len(starts), low[size:], high[size:], len(entries), starts, indices, entries[order]
    )
    return highs


def run_from(highs: Any, places: Indices, deadline: Deadline, is_feasible: bool = False) -> bool:
    """Each column, then each row, is at its lower limit (-1), its upper one (1), or basic (0).

    HiGHS trims and fills this up to a regular basis. If that one is too ill-conditioned, it starts
    afresh. The result says whether it found an optimum.
    """
    kinds = highspy.HighsBasisStatus
    by_place = (kinds.kBasic, kinds.kUpper, kinds.kLower)
    statuses = [by_place[place] for place in places.tolist()]
    basis = highspy.HighsBasis()
    size = highs.getNumCol()
    basis.col_status, basis.row_status, basis.alien = statuses[:size], statuses[size:], True
    highs.setBasis(basis)
    turn = _DUAL_SECONDS_PER_ENTRY * highs.getNumNz() + 0.05 if is_feasible else inf
    status = run(highs, deadline, turn)
    if status == STATUS.kTimeLimit:
        # The dual method is the quicker while its pivots stay sparse. But it gives up a feasible
        # start, and may then take as long as from no start at all.
        _, strategy = highs.getOptionValue("simplex_strategy")
        highs.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
        highs.setBasis(basis)
        status = run(highs, deadline)
        highs.setOptionValue("simplex_strategy", strategy)
    if status == STATUS.kOptimal:
        return True
    highs.clearSolver()
    return run(highs, deadline) == STATUS.kOptimal


def solved_near(
    system: System, costs: Floats, point: Floats, reach: float, deadline: Deadline
) -> Any | None:
    """HiGHS at an optimum, from the basis that a point suggests; None if it finds none.

    No column may move by more than `reach` times one more than its size.
    """
    values, sizes = system.roughly(point), 1 + system.sizes(point)
    at_lower, at_upper = (
        values - system.low <= _NOISE * sizes,
        system.high - values <= _NOISE * sizes,
    )
    sizes[system.size :] = np.inf
    low, high = (
        np.maximum(system.low, values - reach * sizes),
        np.minimum(system.high, values + reach * sizes),
    )
    highs = loaded(costs, low, high, system.entry_rows, system.entry_columns, system.entries)
    is_loaded = (highs.getNumCol(), highs.getNumRow()) == (system.size, system.height)
    places = np.where(at_lower, -1, at_upper)
    return highs if is_loaded and run_from(highs, places, deadline, is_feasible=True) else None


def run(highs: Any, deadline: Deadline, seconds: float = inf) -> highspy.HighsModelStatus:
    deadline.check()
    highs.setOptionValue("time_limit", highs.getRunTime() + min(seconds, deadline.remaining()))
    highs.run()
    status: highspy.HighsModelStatus = highs.getModelStatus()
    return status


def tighten_tolerances(highs: Any, tolerance: float = TIGHTEST_TOLERANCE) -> None:
    for kind in ("primal", "dual"):
        highs.setOptionValue(f"{kind}_feasibility_tolerance", tolerance)
