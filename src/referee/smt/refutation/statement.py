"""A query as nodes, and the steps of a certificate that add more nodes."""

from hashlib import sha256

from referee.limits import Deadline, Limits
from referee.smt.refutation import quantifiers
from referee.smt.refutation.graph import ONE, Graph, is_numeric
from referee.smt.refutation.rules import InvalidCertificate
from referee.smt.refutation.translation import Translator
from referee.smt.syntax.lexer import Tokens
from referee.smt.syntax.printer import value_text
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.terms import LITERAL, Binder, Function, Term, subterms


def fingerprint(query: Query) -> str:
    """Names the query, whatever its layout, comments and `let`s. Soundness does not rest on it."""
    functions = [each for each in query.scope.declarations if isinstance(each, Function)]
    roots = [each.body for each in functions + query.recursive if each.body is not None]
    roots += [assertion.term for assertion in query.assertions]
    numbers: dict[Term, int] = {}
    lines: dict[str, int] = {}
    for term in subterms(roots):
        op = term.op
        head = value_text(term.value, term.sort) if op is LITERAL else repr(op)
        if isinstance(op, Binder):
            head += str([(variable.op, variable.sort) for variable in op.variables])
        line = f"{head} {term.sort} {[numbers[arg] for arg in term.args]}"
        numbers[term] = lines.setdefault(line, len(lines))
    text = "\n".join([*lines, str([numbers[root] for root in roots])])
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


class Statement:
    def __init__(self, query: Query, limits: Limits, deadline: Deadline) -> None:
        self.graph = Graph(deadline)
        self._translator = Translator(self.graph, limits)
        self.assertions = [self._translator.node(each.term) for each in query.assertions]
        """The literal of each."""
        found = quantifiers.quantifiers_of(query)
        self.quantifiers = {quantifier.binder: quantifier for quantifier in found}
        self._reader = quantifiers.InstanceReader(query, found, limits)

    def instance(self, text: str) -> None:
        tokens = self._reader.tokens = Tokens(text)
        quantifiers.instantiate(self._translator, self._reader.instance())
        if tokens.peek():
            raise InvalidCertificate("there is text after the instance")

    def skolem(self, atom: int) -> None:
        self._require_nodes([atom])
        quantifier = self.quantifiers.get(self.graph.nodes[atom].label)
        if quantifier is None:
            raise InvalidCertificate(f"node {atom} is not a quantified formula")
        quantifiers.skolemize(self._translator, quantifier, atom)

    def equal(self, left: int, right: int) -> int:
        self._require_nodes([left, right])
        if self.graph.sort(left) is not self.graph.sort(right):
            raise InvalidCertificate(f"nodes {left} and {right} differ in sort")
        return self.graph.equal(left, right)

    def bound(self, limit: int, coefficients: list[int], nodes: list[int]) -> int:
        """The literal which says that the sum of coefficient times node is at most `limit`."""
        self._require_nodes(nodes)
        if len(coefficients) != len(nodes) or not all(
            is_numeric(self.graph.sort(n)) for n in nodes
        ):
            raise InvalidCertificate("a bound needs pairs of a coefficient and a numeric node")
        return self.graph.nonpositive([(-limit, ONE), *zip(coefficients, nodes, strict=True)])

    def _require_nodes(self, nodes: list[int]) -> None:
        if not all(0 < node < len(self.graph.nodes) for node in nodes):
            raise InvalidCertificate(f"the nodes so far are 1 to {len(self.graph.nodes) - 1}")
