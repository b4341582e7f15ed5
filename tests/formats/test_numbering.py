"""A stored SMT certificate names nodes by number, so the translation may never change."""

import zlib
from pathlib import Path

from tests.edges.test_refutation import node_of, statement_of

SAMPLE = Path(__file__).parent / "2" / "numbering.txt"


def numbering(text):
    """The term's literal, and a checksum of every node that it takes."""
    statement, *_ = statement_of()
    literal = node_of(statement, text)
    nodes = [(int(node.kind), node.args, _label(node)) for node in statement.graph.nodes]
    return f"{literal} {zlib.crc32(repr(nodes).encode()):08x}"


def _label(node):
    return [str(part) for part in node.label] if node.kind.name in ("SUM", "BOUND") else []


def test_each_term_gets_the_nodes_that_it_always_got():
    lines = SAMPLE.read_text("utf-8").splitlines()
    texts = [line.split(" ", 2)[2] for line in lines]
    assert [f"{numbering(text)} {text}" for text in texts] == lines
