"""HiGHS, in floating point. Whatever it says is a suggestion, to be proved or dropped."""

from enum import Enum, auto
from math import frexp, inf, isfinite, ldexp
from typing import Any, Final

import highspy
import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from referee.limits import Deadline
from referee.linear.problem import Terms
from referee.provers.linear.model import Model
from referee.provers.linear.proof import approximate
from referee.provers.linear.simplex import Start

Floats = NDArray[np.float64]
_STATUS: Final = highspy.HighsModelStatus
_UNLIMITED: Final = 2**31 - 1
_PROBE_ITERATIONS: Final = 60
_POLISH_ITERATIONS: Final = 2000
_TIGHTEST_TOLERANCE: Final = 1e-10
_INTERIOR_POINT_ROWS: Final = 2500
_HEURISTIC_NODES: Final = 500
# A bound farther away than this is taken to be this far, where it only sets a precision.
_WIDEST: Final = 1e9


class Guess(Enum):
    OPTIMAL = auto()
    INFEASIBLE = auto()
    UNKNOWN = auto()


class Guide:
    """Follows the model's bounds by itself; it must be told of added and dropped rows."""

    def __init__(self, model: Model, deadline: Deadline) -> None:
        self._model = model
        self._deadline = deadline
        self._highs = _quiet_highs()
        self._scales: list[float] = []
        """HiGHS sees each row multiplied by this."""
        self._widths: list[float] = []
        """How far a bound can move per unit of error in each row's dual."""
        cost = np.zeros(model.size)
        cost[list(model.cost)] = [approximate(value) for value in model.cost.values()]
        low, high = np.array(model.low[: model.size]), np.array(model.high[: model.size])
        none = np.zeros(0, dtype=np.int32)
        self._highs.addCols(model.size, cost, low, high, 0, none, none, np.zeros(0))
        self.add_rows(model.size, scale=False)
        model.changed.clear()

    @property
    def is_usable(self) -> bool:
        """HiGHS refuses numbers that are too large for it."""
        shape = (self._highs.getNumCol(), self._highs.getNumRow())
        return shape == (self._model.size, len(self._model.terms) - self._model.size)

    def add_rows(self, first: int, scale: bool = True) -> None:
        """Take over the model's variables from `first` on."""
        model = self._model
        rows = model.terms[first:]
        values = [[approximate(value) for value in row.values()] for row in rows]
        scales = [ldexp(1, -frexp(max(map(abs, row)))[1]) if scale else 1.0 for row in values]
        self._scales += scales
        lengths = np.array([len(row) for row in rows], dtype=np.int32)
        entries = np.array([value for row in values for value in row]) * np.repeat(scales, lengths)
        self._highs.addRows(
            len(rows),
            np.array(model.low[first:]) * scales,
            np.array(model.high[first:]) * scales,
            len(entries),
            (np.cumsum(lengths) - lengths).astype(np.int32),
            np.array([j for row in rows for j in row], dtype=np.int32),
            entries,
        )

    def drop_rows(self, dropped: list[int]) -> None:
        rows = sorted(variable - self._model.size for variable in dropped)
        self._highs.deleteRows(len(rows), np.array(rows, dtype=np.int32))
        for row in reversed(rows):
            del self._scales[row]
        self._widths.clear()

    def _follow_bounds(self) -> None:
        model = self._model
        columns = sorted(v for v in model.changed if v < model.size)
        if columns:
            low, high = [model.low[j] for j in columns], [model.high[j] for j in columns]
            self._highs.changeColsBounds(
                len(columns), np.array(columns, dtype=np.int32), np.array(low), np.array(high)
            )
        for variable in model.changed.difference(columns):
            row = variable - model.size
            scale = self._scales[row]
            self._highs.changeRowBounds(
                row, scale * model.low[variable], scale * model.high[variable]
            )
        model.changed.clear()

    def _run(self, iterations: int = _UNLIMITED) -> highspy.HighsModelStatus:
        self._deadline.check()
        self._highs.setOptionValue("simplex_iteration_limit", iterations)
        seconds = self._highs.getRunTime() + self._deadline.remaining()
        self._highs.setOptionValue("time_limit", seconds)
        self._highs.run()
        status: highspy.HighsModelStatus = self._highs.getModelStatus()
        return status

    def solve(self) -> Guess:
        if not self.is_usable:
            return Guess.UNKNOWN
        self._follow_bounds()
        status = self._run()
        if status != _STATUS.kOptimal and not self._highs.getBasis().valid:
            # Presolving leaves no basis behind unless it finds an optimum.
            self._highs.setOptionValue("presolve", "off")
            self._highs.setOptionValue("solver", "simplex")
            status = self._run()
        if status == _STATUS.kOptimal and isfinite(self.estimate()):
            return Guess.OPTIMAL
        return Guess.INFEASIBLE if status == _STATUS.kInfeasible else Guess.UNKNOWN

    def solve_once(self) -> Guess:
        """Solve as well as HiGHS can, since exact pivots cost far more. It spoils later solves."""
        highs = self._highs
        if highs.getNumRow() > _INTERIOR_POINT_ROWS:
            highs.setOptionValue("solver", "ipm")
        guess = self.solve()
        if guess is Guess.OPTIMAL:
            highs.setOptionValue("solver", "simplex")
            for kind in ("primal", "dual"):
                highs.setOptionValue(f"{kind}_feasibility_tolerance", _TIGHTEST_TOLERANCE)
            self._run(_POLISH_ITERATIONS)
        return guess

    def estimate(self) -> float:
        return float(self._highs.getObjectiveValue())

    def columns(self) -> list[float]:
        return list(self._highs.getSolution().col_value)

    def values(self) -> list[float]:
        solution = self._highs.getSolution()
        rows = np.array(solution.row_value) / self._scales
        return [*solution.col_value, *rows.tolist()]

    def probe(self, column: int, low: float, high: float) -> float:
        """Roughly the optimum with other bounds for one column."""
        highs = self._highs
        self._follow_bounds()
        self._model.changed.add(column)
        highs.changeColBounds(column, low, high)
        status = self._run(_PROBE_ITERATIONS)
        return inf if status == _STATUS.kInfeasible else self.estimate()

    def duals(self, error: float) -> Terms:
        """Short fractions near the row duals, which cost the bound about `error` at most."""
        return self._shortened(np.array(self._highs.getSolution().row_dual), error)

    def farkas_duals(self, error: float) -> Terms:
        _, exists, ray = self._highs.getDualRay()
        largest = float(np.abs(ray).max(initial=0.0)) if exists else 0.0
        return self._shortened(ray / largest, error) if 0 < largest < inf else {}

    def _shortened(self, duals: Floats, error: float) -> Terms:
        model = self._model
        if len(duals) != len(self._scales):
            return {}
        for variable in range(model.size + len(self._widths), len(model.terms)):
            self._widths.append(self._width(variable))
        duals = duals * self._scales
        rows = np.flatnonzero(np.isfinite(duals) & (duals != 0)).tolist()
        short = {}
        for row, dual in zip(rows, duals[rows].tolist(), strict=True):
            if model.lower[model.size + row] if dual > 0 else model.upper[model.size + row]:
                places = -frexp(error / (len(rows) * self._widths[row]))[1]
                places = min(max(places, 0), 50 - frexp(dual)[1], 200)
                if value := ldexp(round(ldexp(dual, places)), -places):
                    short[model.size + row] = mpq(value)
        return short

    def _width(self, row: int) -> float:
        model = self._model
        return 1.0 + sum(
            abs(approximate(value)) * min(max(model.high[j] - model.low[j], 1.0), _WIDEST)
            for j, value in model.terms[row].items()
        )

    def basic_variables(self) -> list[int]:
        size = self._model.size
        status, basic = self._highs.getBasicVariables()
        if status != highspy.HighsStatus.kOk:
            return []
        return [v if v >= 0 else size - 1 - v for v in basic.tolist()]

    def inverse_row(self, place: int) -> dict[int, float]:
        """The rows that add up to the tableau row of `basic_variables()[place]`."""
        _, row = self._highs.getBasisInverseRow(place)
        size = self._model.size
        rows = np.flatnonzero(np.abs(row) > 1e-11).tolist()
        return {size + i: float(row[i]) * self._scales[i] for i in rows}

    def start(self, guess: Guess) -> Start | None:
        basis = self._highs.getBasis()
        if not self.is_usable or not basis.valid:
            return None
        codes = [status.value for status in (*basis.col_status, *basis.row_status)]
        kinds = highspy.HighsBasisStatus
        is_basic, is_upper = kinds.kBasic.value, kinds.kUpper.value
        basic = [v for v, code in enumerate(codes) if code == is_basic]
        at_upper = [v for v, code in enumerate(codes) if code == is_upper]
        return Start(basic, at_upper, self._suspect(basic) if guess is Guess.INFEASIBLE else None)

    def _suspect(self, basic: list[int]) -> int | None:
        """The one basic variable that the Farkas ray involves."""
        duals = self.farkas_duals(1e-9)
        weights = self._model.expand(duals) | duals
        return max((v for v in basic if v in weights), key=lambda v: abs(weights[v]), default=None)

    def integer_point(self, seconds: float) -> list[float] | None:
        """The best point that a short run of HiGHS's own search finds."""
        if not self.is_usable:
            return None
        highs = _quiet_highs()
        highs.passModel(self._highs.getLp())
        integers = np.array(sorted(self._model.statement.integers), dtype=np.int32)
        highs.changeColsIntegrality(len(integers), integers, np.ones(len(integers), dtype=np.uint8))
        highs.setOptionValue("time_limit", seconds)
        highs.setOptionValue("mip_max_nodes", _HEURISTIC_NODES)
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.run()
        solution = highs.getSolution()
        values = list(solution.col_value)
        return values if solution.value_valid and all(map(isfinite, values)) else None


def _quiet_highs() -> Any:
    # highspy's type stubs leave out methods that it has, such as `getDualRay`.
    highs_class: Any = highspy.Highs
    highs = highs_class()
    highs.setOptionValue("output_flag", False)
    return highs
