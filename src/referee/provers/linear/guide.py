"""HiGHS, in floating point. Whatever it says is a suggestion, to be proved or dropped."""

from collections.abc import Sequence
from enum import Enum, auto
from math import frexp, inf, isfinite, ldexp
from typing import Any, Final

import highspy
import numpy as np
from gmpy2 import mpq

from referee.limits import Deadline
from referee.linear.problem import ZERO, Terms
from referee.linear.vipr.sums import form_at
from referee.provers.linear.curves import Curves, Perspectives
from referee.provers.linear.highs import STATUS, quiet_highs, run, tighten_tolerances
from referee.provers.linear.model import Model
from referee.provers.linear.proof import approximate
from referee.provers.linear.simplex import Start
from referee.provers.linear.system import Floats, floats

_UNLIMITED: Final = 2**31 - 1
_PROBE_ITERATIONS: Final = 60
_POLISH_ITERATIONS: Final = 2000
_INTERIOR_POINT_ROWS: Final = 2500
_HEURISTIC_NODES: Final = 500
# A bound farther away than this is taken to be this far, where it only sets a precision.
_WIDEST: Final = 1e9
# A quadratic cost is scaled to about this size, so that HiGHS's tolerances are small beside it.
_CURVED_SIZE: Final = 1e4


class Guess(Enum):
    OPTIMAL = auto()
    INFEASIBLE = auto()
    UNKNOWN = auto()


class Guide:
    """Follows the model's bounds by itself; it must be told of added and dropped rows."""

    def __init__(self, model: Model, deadline: Deadline) -> None:
        self._model = model
        self._deadline = deadline
        self._highs = quiet_highs()
        self._scales: Floats = np.zeros(0)
        """HiGHS sees each row multiplied by this."""
        self._widths: Floats = np.zeros(0)
        """How far a bound can move per unit of error in each row's dual."""
        self._integers = np.array(model.integers, dtype=np.intp)
        self._curves: Curves | None = None
        self._perspectives: Perspectives | None = None
        self._solution: Any = None
        self._costs = np.zeros(model.size)
        self._costs[list(model.cost)] = floats(list(model.cost.values()))
        largest = float(np.abs(self._costs).max(initial=0.0))
        self._scale = ldexp(1, -frexp(largest)[1]) if 1e-200 < largest < 0.5 else 1.0
        """HiGHS sees the cost multiplied by this."""
        low, high = np.array(model.low[: model.size]), np.array(model.high[: model.size])
        none = np.zeros(0, dtype=np.int32)
        costs = self._scale * self._costs
        self._highs.addCols(model.size, costs, low, high, 0, none, none, np.zeros(0))
        self.is_usable = self._highs.getNumCol() == model.size
        """HiGHS refuses numbers that are too large for it."""
        self.add_rows(model.size, scale=False)
        model.changed.clear()

    def add_rows(self, first: int, scale: bool = True) -> None:
        """Take over the model's variables from `first` on."""
        model = self._model
        rows = model.terms[first:]
        values = floats([value for row in rows for value in row.values()])
        lengths = np.array([len(row) for row in rows], dtype=np.int32)
        starts = (np.cumsum(lengths) - lengths).astype(np.int32)
        scales = np.ones(len(rows))
        if scale and rows and lengths.all():
            scales = np.ldexp(1.0, -np.frexp(np.maximum.reduceat(np.abs(values), starts))[1])
        self._scales = np.concatenate([self._scales, scales])
        self._highs.addRows(
            len(rows),
            np.array(model.low[first:]) * scales,
            np.array(model.high[first:]) * scales,
            len(values),
            starts,
            np.array([j for row in rows for j in row], dtype=np.int32),
            values * np.repeat(scales, lengths),
        )
        self.is_usable &= self._highs.getNumRow() == len(model.rows)

    def drop_rows(self, dropped: list[int]) -> None:
        rows = np.array(sorted(dropped), dtype=np.int32) - self._model.size
        self._highs.deleteRows(len(rows), rows)
        self._scales = np.delete(self._scales, rows)
        self._widths = np.delete(self._widths, rows[rows < len(self._widths)])

    def add_curves(self, anchor: Sequence[mpq] | None, cutoff: float) -> None:
        """Take over the quadratic cost. No row may be added afterwards."""
        model = self._model
        point = [ZERO] * model.size if anchor is None else list(anchor)
        near = floats(point)
        size = float(np.abs(self._costs) @ np.abs(near))
        size += abs(approximate(form_at(model.products, point)))
        largest = float(np.abs([*self._costs, *floats(list(model.products.values()))]).max())
        size = max(size, 1e-5 * largest) if size else largest
        self._scale = _CURVED_SIZE / size
        columns = np.arange(model.size, dtype=np.int32)
        self._highs.changeColsCost(model.size, columns, self._scale * self._costs)
        error = (approximate(model.value(point)) - cutoff) / 4
        error = error if 1e-9 * size < error < size else 1e-6 * size
        self._curves = Curves(self._highs, model.squares, self._scale, near, error)
        if model.switches:
            self._perspectives = Perspectives(self._highs, model.switches, self._scale, near)
        tighten_tolerances(self._highs, 1e-9)

    def curve_error(self) -> float:
        """How much the true cost at the solution exceeds the estimate."""
        assert self._curves is not None
        switched = sum(error for error, _ in self._switched_errors())
        return (self._curves.error(self._columns()) + switched) / self._scale

    def _switched_errors(self) -> list[tuple[float, float]]:
        perspectives = self._perspectives
        return [] if perspectives is None else perspectives.errors(self._solved().col_value)

    def refine_curves(self) -> None:
        assert self._curves is not None
        errors, total = self._switched_errors(), self.curve_error() * self._scale
        if self._curves.error(self._columns()) > total / 10:
            self._curves.refine(self._columns())
        if self._perspectives is not None:
            self._perspectives.refine(errors, total / (4 * len(errors)))

    def touches(self) -> list[dict[float, float]]:
        """Where the duals touch each switched square."""
        assert self._perspectives is not None
        return self._perspectives.touches(self._solved().row_dual)

    def touching_point(self) -> list[mpq] | None:
        """Where a quadratic cost has the tangent plane that goes with the duals."""
        if self._curves is None:
            return None
        return [mpq(x) for x in self._curves.touching_point(self._columns()).tolist()]

    def _follow_bounds(self) -> None:
        model = self._model
        columns = sorted(v for v in model.changed if v < model.size)
        if columns:
            low, high = [model.low[j] for j in columns], [model.high[j] for j in columns]
            self._highs.changeColsBounds(
                len(columns), np.array(columns, dtype=np.int32), np.array(low), np.array(high)
            )
        for variable in model.changed.difference(columns):
            self._set_bounds(variable, model.low[variable], model.high[variable])
        model.changed.clear()

    def _set_bounds(self, variable: int, low: float, high: float) -> None:
        if (row := variable - self._model.size) < 0:
            self._highs.changeColBounds(variable, low, high)
        else:
            self._highs.changeRowBounds(row, self._scales[row] * low, self._scales[row] * high)

    def _run(self, iterations: int = _UNLIMITED) -> highspy.HighsModelStatus:
        self._highs.setOptionValue("simplex_iteration_limit", iterations)
        self._solution = None
        return run(self._highs, self._deadline)

    def solve(self) -> Guess:
        if not self.is_usable:
            return Guess.UNKNOWN
        self._follow_bounds()
        status = self._run()
        if status != STATUS.kOptimal and not self._highs.getBasis().valid:
            # Presolving leaves no basis behind unless it finds an optimum.
            self._highs.setOptionValue("presolve", "off")
            self._highs.setOptionValue("solver", "simplex")
            status = self._run()
        while status == STATUS.kUnbounded and self._curves and self._curves.reach_out():
            status = self._run()
        if status == STATUS.kOptimal and isfinite(self.estimate()):
            return Guess.OPTIMAL
        return Guess.INFEASIBLE if status == STATUS.kInfeasible else Guess.UNKNOWN

    def solve_once(self) -> Guess:
        """Solve as well as HiGHS can, since exact pivots cost far more. It spoils later solves."""
        highs = self._highs
        if highs.getNumRow() > _INTERIOR_POINT_ROWS:
            highs.setOptionValue("solver", "ipm")
        guess = self.solve()
        if guess is Guess.OPTIMAL:
            highs.setOptionValue("solver", "simplex")
            tighten_tolerances(highs)
            self._run(_POLISH_ITERATIONS)
        return guess

    def estimate(self) -> float:
        constant = 0.0 if self._curves is None else self._curves.constant
        return (float(self._highs.getObjectiveValue()) + constant) / self._scale

    def noise(self) -> float:
        """How far the estimate may be off."""
        if self._curves is not None:
            return 1e-10 * _CURVED_SIZE / self._scale
        return 1e-9 * max(1 / self._scale, abs(self.estimate()))

    def _solved(self) -> Any:
        if self._solution is None:
            self._solution = self._highs.getSolution()
        return self._solution

    def _columns(self) -> Floats:
        return np.array(self._solved().col_value[: self._model.size])

    def fractional(self, tolerance: float) -> dict[int, float]:
        """The integer columns that are not whole."""
        values = self._columns()[self._integers]
        places = np.flatnonzero(np.abs(values - np.rint(values)) > tolerance)
        low, high = self._model.low, self._model.high
        pairs = zip(self._integers[places].tolist(), values[places].tolist(), strict=True)
        return {j: value for j, value in pairs if low[j] < value < high[j]}

    def row_value(self, variable: int) -> float:
        row = variable - self._model.size
        return float(self._solved().row_value[row] / self._scales[row])

    def values(self) -> list[float]:
        rows = np.array(self._solved().row_value[: len(self._scales)]) / self._scales
        return [*self._columns().tolist(), *rows.tolist()]

    def probe(self, variable: int, low: float, high: float) -> float:
        """Roughly the optimum with other bounds for one variable."""
        self._follow_bounds()
        self._model.changed.add(variable)
        self._set_bounds(variable, low, high)
        status = self._run(_PROBE_ITERATIONS)
        return inf if status == STATUS.kInfeasible else self.estimate()

    def duals(self, error: float) -> Terms:
        """Short fractions near the row duals, which cost the bound about `error` at most."""
        return self._shortened(np.array(self._solved().row_dual) / self._scale, error)

    def farkas_duals(self, error: float) -> Terms:
        _, exists, ray = self._highs.getDualRay()
        largest = float(np.abs(ray).max(initial=0.0)) if exists else 0.0
        return self._shortened(ray / largest, error) if 0 < largest < inf else {}

    def _shortened(self, duals: Floats, error: float) -> Terms:
        model = self._model
        if len(duals) < len(self._scales):
            return {}
        if new := range(model.size + len(self._widths), len(model.terms)):
            self._widths = np.concatenate([self._widths, [self._width(row) for row in new]])
        duals = duals[: len(self._scales)] * self._scales
        rows = np.flatnonzero(np.isfinite(duals) & (duals != 0))
        duals = duals[rows]
        places = 50 - np.frexp(duals)[1]
        if error:
            needed = -np.frexp(error / (len(rows) * self._widths[rows]))[1]
            places = np.minimum(places, np.maximum(needed, 0))
        places = np.minimum(places, 200)
        duals = np.ldexp(np.rint(np.ldexp(duals, places)), -places)
        lower, upper = model.lower, model.upper
        pairs = zip((rows + model.size).tolist(), duals.tolist(), strict=True)
        return {row: mpq(y) for row, y in pairs if y and (lower[row] if y > 0 else upper[row])}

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
        return {size + i: float(row[i] * self._scales[i]) for i in rows}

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
        highs = quiet_highs()
        highs.passModel(self._highs.getLp())
        integers = self._integers.astype(np.int32)
        highs.changeColsIntegrality(len(integers), integers, np.ones(len(integers), dtype=np.uint8))
        highs.setOptionValue("time_limit", seconds)
        highs.setOptionValue("mip_max_nodes", _HEURISTIC_NODES)
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.run()
        solution = highs.getSolution()
        values = list(solution.col_value)
        return values if solution.value_valid and all(map(isfinite, values)) else None
