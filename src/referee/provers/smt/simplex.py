"""The simplex method of Dutertre and de Moura, in exact arithmetic.

A variable is a numeric node. A value is a pair (a, b) for a + b * delta, where delta is positive
and as small as the strict bounds need. Numbers start as Python integers, which are several times
quicker than fractions, and stay so while the pivots are 1 or -1.
"""

from typing import Any, Final

from gmpy2 import mpq

from referee.provers.smt.steps import Step
from referee.smt.refutation.graph import ONE, Form, Graph, Kind

Value = tuple[Any, Any]
Bound = tuple[Value, int]
"""A limit, and the literal that set it."""

_PIVOTS_BEFORE_BLAND: Final = 200


def _plain(number: Any) -> Any:
    return int(number) if number.denominator == 1 else number


class Simplex:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.values: dict[int, Value] = {}
        self.lower: dict[int, Bound] = {}
        self.upper: dict[int, Bound] = {}
        self.leaves: list[int] = []
        self.sums: dict[int, Form] = {}
        self.rows: dict[int, Form] = {}
        """Each basic variable in terms of the others. A sum with no bound may have no row."""
        self.columns: dict[int, set[int]] = {}
        """The rows in which each non-basic variable occurs."""
        self.limits: dict[int, tuple[int, Bound]] = {}
        """The variable and the bound of each literal."""
        self.suspects: set[int] = set()
        """Includes every basic variable that is out of bounds."""
        self._undo: list[tuple[dict[int, Bound], int, Bound | None]] = []

    def add_variable(self, node: int, start: int = 0) -> None:
        if self.graph.nodes[node].kind is Kind.SUM:
            self.sums[node] = {leaf: _plain(c) for leaf, c in self.graph.form([(1, node)]).items()}
            for leaf in self.sums[node]:
                if leaf != ONE:
                    self.add_variable(leaf)
        elif node not in self.values:
            self.leaves.append(node)
            self.values[node] = (start, 0)
            self.columns[node] = set()

    def add_literal(self, literal: int) -> None:
        node, limit, strict = self.graph.bound(literal)
        if node not in self.sums:
            self.add_variable(node)
        margin = (-1 if literal > 0 else 1) if strict else 0
        self.limits[literal] = node, ((_plain(limit), margin), literal)

    def value(self, node: int) -> Value:
        return self.evaluate(self.sums[node]) if node in self.sums else self.values[node]

    def evaluate(self, form: Form) -> Value:
        real = margin = 0
        for node, coefficient in form.items():
            a, b = (1, 0) if node == ONE else self.values[node]
            real += coefficient * a
            if b:
                margin += coefficient * b
        return real, margin

    def mark(self) -> int:
        return len(self._undo)

    def backtrack(self, mark: int) -> None:
        undo = self._undo
        while len(undo) > mark:
            bounds, node, old = undo.pop()
            if old is None:
                del bounds[node]
            else:
                bounds[node] = old

    def assign(self, literal: int) -> Step | None:
        node, bound = self.limits[literal]
        limit, is_upper = bound[0], literal > 0
        ours, theirs = (self.upper, self.lower) if is_upper else (self.lower, self.upper)
        old = ours.get(node)
        if old is not None and (old[0] <= limit if is_upper else old[0] >= limit):
            return None
        opposite = theirs.get(node)
        if opposite is not None and (limit < opposite[0] if is_upper else limit > opposite[0]):
            return Step("farkas", [-literal, -opposite[1]], (1, 1))
        self._undo.append((ours, node, old))
        ours[node] = bound
        if node not in self.values:
            self._add_row(node)
        if self.values[node] > limit if is_upper else self.values[node] < limit:
            if node in self.rows:
                self.suspects.add(node)
            else:
                self._move(node, limit)
        return None

    def _add_row(self, node: int) -> None:
        row: Form = {}
        for leaf, factor in self.sums[node].items():
            if leaf in self.rows:
                for other, coefficient in self.rows[leaf].items():
                    row[other] = row.get(other, 0) + factor * coefficient
            else:
                row[leaf] = row.get(leaf, 0) + factor
        self.rows[node] = {other: coefficient for other, coefficient in row.items() if coefficient}
        for other in self.rows[node]:
            self.columns[other].add(node)
        self.values[node] = self.evaluate(self.sums[node])

    def _drop_idle_rows(self, column: set[int]) -> None:
        """Most sums have no bound at any one time, and their rows are not worth updating."""
        lower, upper, sums = self.lower, self.upper, self.sums
        for node in [n for n in column if n not in lower and n not in upper and n in sums]:
            for other in self.rows.pop(node):
                self.columns[other].remove(node)
            del self.values[node]

    def _move(self, node: int, target: Value) -> None:
        """Give a non-basic variable another value."""
        values, rows, column = self.values, self.rows, self.columns[node]
        real, margin = target[0] - values[node][0], target[1] - values[node][1]
        values[node] = target
        for basic in column:
            coefficient = rows[basic][node]
            a, b = values[basic]
            values[basic] = (a + coefficient * real, b + coefficient * margin if margin else b)
        self.suspects |= column

    def check(self) -> Step | None:
        """Bring every variable within its bounds, or return the bounds that forbid it."""
        pivots = 0
        while self.suspects:
            basic = self._first_violated()
            if not basic:
                break
            lower = self.lower.get(basic)
            rising = lower is not None and self.values[basic] < lower[0]
            pivots += 1
            if pivots % 16 == 0:
                self.graph.deadline.check()
            entering = self._entering(basic, rising, pivots > _PIVOTS_BEFORE_BLAND)
            if not entering:
                return self._conflict(basic, rising)
            self._pivot(basic, entering, (self.lower if rising else self.upper)[basic][0])
        return None

    def _first_violated(self) -> int:
        values, lower, upper = self.values, self.lower, self.upper
        self.suspects = {
            node
            for node in self.suspects
            if (node in lower and values[node] < lower[node][0])
            or (node in upper and values[node] > upper[node][0])
        }
        return min(self.suspects, default=0)

    def _entering(self, basic: int, rising: bool, bland: bool) -> int:
        """A variable that can move `basic` the right way: the one in the fewest rows."""
        values, lower, upper, columns = self.values, self.lower, self.upper, self.columns
        best, least = 0, 1 << 60
        for node, coefficient in self.rows[basic].items():
            cost = node if bland else len(columns[node])
            if cost < least:
                bound = (upper if (coefficient > 0) == rising else lower).get(node)
                if bound is None or bound[0] != values[node]:
                    best, least = node, cost
        return best

    def _conflict(self, basic: int, rising: bool) -> Step:
        clause = [-(self.lower if rising else self.upper)[basic][1]]
        multipliers = [1]
        for node, coefficient in self.rows[basic].items():
            clause.append(-(self.upper if (coefficient > 0) == rising else self.lower)[node][1])
            multipliers.append(abs(coefficient))
        return Step("farkas", clause, multipliers)

    def _pivot(self, leaving: int, entering: int, target: Value) -> None:
        rows, columns, values = self.rows, self.columns, self.values
        self._drop_idle_rows(columns[entering])
        inverse = _plain(1 / mpq(rows[leaving][entering]))
        (a, b), (real, margin) = values[entering], values[leaving]
        step = (a + (target[0] - real) * inverse, b + (target[1] - margin) * inverse)
        self._move(entering, step)
        self.suspects.add(entering)
        old = rows.pop(leaving)
        del old[entering]
        solved = {node: -coefficient * inverse for node, coefficient in old.items()}
        for node in solved:
            columns[node].remove(leaving)
            columns[node].add(entering)
        solved[leaving] = inverse
        columns[leaving] = {entering}
        users = columns.pop(entering)
        users.remove(leaving)
        entries = [(node, coefficient, columns[node]) for node, coefficient in solved.items()]
        for basic in users:
            row = rows[basic]
            factor = row.pop(entering)
            for node, coefficient, column in entries:
                if node not in row:
                    row[node] = factor * coefficient
                    column.add(basic)
                elif total := row[node] + factor * coefficient:
                    row[node] = total
                else:
                    del row[node]
                    column.remove(basic)
        rows[entering] = solved

    def concrete(self, distinct: list[int]) -> dict[int, Any]:
        """Rational values that meet the bounds, and keep apart those of `distinct` that differ."""
        delta = mpq(1)
        ordered = [(bound[0], self.values[node]) for node, bound in self.lower.items()]
        ordered += [(self.values[node], bound[0]) for node, bound in self.upper.items()]
        for (a, b), (c, d) in ordered:
            while a + b * delta > c + d * delta:
                delta /= 2
        apart = {self.value(node) for node in distinct}
        while len({a + b * delta for a, b in apart}) < len(apart):
            delta /= 2
        pairs = {node: self.value(node) for node in (*self.leaves, *distinct)}
        return {node: a + b * delta for node, (a, b) in pairs.items()}
