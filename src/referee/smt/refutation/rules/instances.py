"""Instances of the problem's quantifiers and of the theories' laws, and Skolem terms."""

from referee.smt.refutation import quantifiers
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step


def instance(statement: Statement, step: Step) -> list[int]:
    reader = statement.instance_reader(step.text)
    read = reader.instance()
    if reader.tokens.peek():
        raise InvalidCertificate("there is text after the instance")
    nodes = [statement.translator.node(term, reader.nodes.items()) for term in read.terms]
    quantifiers.instantiate(statement.translator, read.quantifier, nodes)
    return []


def skolem(statement: Statement, step: Step) -> list[int]:
    step.numbers(0)
    for atom in step.literals:
        quantifier = statement.quantifiers.get(statement.node(atom).label)
        if quantifier is None or atom < 0:
            raise InvalidCertificate(f"node {atom} is not a quantified formula")
        quantifiers.skolemize(statement.translator, quantifier, atom)
    return step.literals


def law(statement: Statement, step: Step) -> list[int]:
    """The named law holds of any nodes that have the sorts of its variables."""
    sorts = [statement.node(number).sort for number in step.numbers(max(len(step.witness), 1))]
    variables, body = statement.law(step.text, sorts[0], sorts[-1])
    if sorts != [variable.sort for variable in variables]:
        wanted = " ".join(str(variable.sort) for variable in variables)
        raise InvalidCertificate(f"this law needs nodes of the sorts {wanted}")
    return [statement.translator.node(body, zip(variables, step.witness, strict=True))]
