"""Gives each theory its turn, the cheap work first."""

from collections.abc import Callable, Iterable

from referee.provers.smt.assignment import Assignment
from referee.provers.smt.encoding import Encoding
from referee.provers.smt.theories.arrays import Arrays
from referee.provers.smt.theories.bitvectors import Conversions
from referee.provers.smt.theories.datatypes import Datatypes
from referee.provers.smt.theories.evaluation import Evaluation
from referee.provers.smt.theories.nonlinear import Nonlinear
from referee.provers.smt.theories.quantifiers import Quantifiers
from referee.provers.smt.theories.theory import Theory, name_of
from referee.smt.refutation.graph import Kind
from referee.smt.syntax.sorts import BOOL, FLOATING_POINT, ROUNDING_MODE, STRING, SortSymbol
from referee.smt.syntax.terms import Function, Opaque


class Laws:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._evaluation = Evaluation(encoding)
        kinds = (Arrays, Datatypes, Conversions, Nonlinear)
        self._quantifiers = Quantifiers(encoding)
        others = [kind(encoding) for kind in kinds]
        self._theories: list[Theory] = [self._evaluation, *others, self._quantifiers]
        self._introduced: set[int] = set()

    def introduce(self, numbers: Iterable[int]) -> None:
        nodes = self._encoding.graph.nodes
        fresh = [number for number in numbers if number not in self._introduced]
        self._load({nodes[n].sort.symbol for m in fresh for n in (m, *nodes[m].args[:2]) if n > 0})
        for number in fresh:
            self._introduced.add(number)
            node = nodes[number]
            if node.sort is not BOOL or node.kind in (Kind.APPLY, Kind.EQUAL):
                for theory in self._theories:
                    theory.introduce(number, node, name_of(node))

    def _load(self, sorts: set[SortSymbol]) -> None:
        """Strings and floats take long to import, so they join when they are first met."""
        kinds: list[type[Theory]] = []
        if STRING.symbol in sorts:
            from referee.provers.smt.theories.strings import Strings

            kinds.append(Strings)
        if FLOATING_POINT in sorts or ROUNDING_MODE.symbol in sorts:
            from referee.provers.smt.theories.floats import Floats

            kinds.append(Floats)
        present = set(map(type, self._theories))
        self._theories[1:1] = [kind(self._encoding) for kind in kinds if kind not in present]

    def introduce_ground(self, numbers: Iterable[int]) -> None:
        """Their values make few new nodes, so they need not wait until they matter."""
        nodes, values = self._encoding.graph.nodes, self._encoding.statement.values
        for number in numbers:
            if (name := name_of(nodes[number])) and values.of(number) is not None:
                self._evaluation.introduce(number, nodes[number], name)

    def refine(self, assignment: Assignment, is_congruent: bool) -> list[str]:
        """Returns the subjects of the theories that added something."""
        evaluation, *others = self._theories
        # The other theories count on each class having at most one literal.
        stages: list[list[tuple[Theory, Callable[[Assignment], None]]]] = [
            [(evaluation, evaluation.refine)],
            [(theory, theory.refine) for theory in others],
            [(theory, theory.persist) for theory in [*others, evaluation]],
            [(self._quantifiers, self._quantifiers.guess)],
        ]
        if not is_congruent:
            # Only arrays and datatypes can do without functions being functions.
            stages = [[(t, t.refine) for t in others if isinstance(t, Arrays | Datatypes)]]
        active: list[str] = []
        for stage in stages:
            for theory, turn in () if active else stage:
                size = self._encoding.size
                turn(assignment)
                active += [theory.subject] * (self._encoding.size > size)
        return active

    def hasten(self, assignment: Assignment) -> list[str]:
        """Products need not wait until the integers have whole values, which may be never."""
        size = self._encoding.size
        for theory in self._theories:
            if isinstance(theory, Nonlinear):
                theory.refine(assignment)
                theory.persist(assignment)
        return [Nonlinear.subject] * (self._encoding.size > size)

    def gaps(self, assignment: Assignment) -> list[str]:
        """What the assignment may have wrong, although no theory objects to it."""
        statement, found = self._encoding.statement, dict[str, None]()
        binders = {each.binder for each in statement.numbered}
        for number in assignment.applications:
            node = self._encoding.graph.nodes[number]
            if isinstance(node.label, Opaque):
                found[f"{node.label.name} is not supported"] = None
            elif node.label in binders:
                found[Quantifiers.subject] = None
            elif isinstance(node.label, Function) and node.label.body is not None:
                found[f"induction on the definition of {node.label.name}"] = None
            elif name_of(node) and statement.values.of(number) is None:
                found[f"more laws of {_subject(name_of(node))}"] = None
        return list(found)


def _subject(name: str) -> str:
    """The operator's theory, or the operator itself if the laws say little of it."""
    if name in ("*", "/", "div", "mod"):
        return Nonlinear.subject
    if name in ("select", "store", "const"):
        return Arrays.subject
    if name.startswith(("str.", "re.")) and not name.startswith("str.replace_"):
        return "strings"
    is_float = name.startswith(("fp", "to_fp")) and not name.endswith(("bv", "rem"))
    return "floating point" if is_float else name
