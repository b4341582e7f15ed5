"""Nodes, definitions and the rules' clauses, held against what they mean at small values."""

from itertools import product
from math import floor, prod

import pytest
from gmpy2 import mpq

from referee.limits import DEFAULT_LIMITS, NEVER
from referee.smt.refutation.checker import check_certificate, is_certificate
from referee.smt.refutation.graph import TRUE, Kind
from referee.smt.refutation.laws import law_text, laws, sort_names
from referee.smt.refutation.quantifiers import quantifiers_of
from referee.smt.refutation.rules import CLAUSE_RULES, NODE_RULES
from referee.smt.refutation.statement import InvalidCertificate, Statement, Step, fingerprint
from referee.smt.syntax.errors import IllFormed, Malformed
from referee.smt.syntax.sorts import BOOL, INT, REAL
from referee.smt.syntax.terms import literal as literal_of
from referee.source import Source
from referee.verdict import InputError, Undecided
from tests.unsat.support import query_of, script

HALVES = [mpq(k, 2) for k in (-3, 0, 1, 2)]
RANGES = dict.fromkeys("pq", (False, True)) | dict.fromkeys("xy", HALVES)
RANGES |= dict.fromkeys("ij", (-4, -1, 0, 1, 3)) | dict.fromkeys("vw", (0, 1, 6, 15))


def statement_of(*texts, formula="true"):
    statement = Statement(query_of(script(formula)), DEFAULT_LIMITS, NEVER)
    return statement, *[node_of(statement, text) for text in texts]


def node_of(statement, text):
    return statement.translator.node(statement.instance_reader(text).term())


def take(statement, rule, witness, literals=(), text=""):
    return (NODE_RULES | CLAUSE_RULES)[rule](statement, Step(list(literals), witness, text))


def meanings(graph, names):
    """For each choice of values, those and the value of each literal. Every definition holds."""
    for values in product(*(RANGES[name] for name in names)):
        known, given = {TRUE: True, -TRUE: False}, dict(zip(names, values, strict=True))
        for number, node in enumerate(graph.nodes[2:], 2):
            known[number] = meaning(node, [known[arg] for arg in node.args], given)
            known[-number] = not known[number]
            assert node.sort is not INT or known[number] == floor(known[number])
        for clauses in graph.definitions.values():
            assert all(any(known[literal] for literal in clause) for clause in clauses)
        yield values, known


def meaning(node, args, given):
    match node.kind, node.label:
        case Kind.AND, _:
            return all(args)
        case Kind.XOR, _:
            return args[0] != args[1]
        case Kind.ITE, _:
            return args[1] if args[0] else args[2]
        case Kind.EQUAL, _:
            return args[0] == args[1]
        case Kind.BOUND, (limit, strict):
            return args[0] < limit if strict else args[0] <= limit
        case Kind.SUM, factors:
            return sum(factor * arg for factor, arg in zip(factors, args, strict=True))
        case Kind.WORD, _:
            return sum(bit << place for place, bit in enumerate(args))
        case Kind.BIT, place:
            return bool(args[0] >> place & 1)
        case Kind.APPLY, ("floor", divisor):
            return floor(mpq(args[0]) / divisor)
    return prod(args) if node.label.name in ("*", "ubv_to_int") else given[node.label.name]


def test_terms_with_variables():
    for names, text, expected in [
        ("pq", "(ite p true q)", lambda p, q: p or q),
        ("pq", "(ite p false q)", lambda p, q: not p and q),
        ("pq", "(ite p q true)", lambda p, q: not p or q),
        ("pq", "(ite (not p) q false)", lambda p, q: not p and q),
        ("pq", "(ite p q (not q))", lambda p, q: p == q),
        ("pq", "(xor p (not p) q)", lambda p, q: not q),
        ("pq", "(or (and p (not p)) (=> p q))", lambda p, q: not p or q),
        ("pij", "(ite p i j)", lambda p, i, j: i if p else j),
        ("pvw", "(ite p v w)", lambda p, v, w: v if p else w),
        ("vw", "(= v w)", lambda v, w: v == w),
        ("ij", "(and (= i i) (= i j))", lambda i, j: i == j),
        ("ij", "(< (- (* 2 i) (* 4 j)) 3)", lambda i, j: 2 * i - 4 * j < 3),
        ("ij", "(> (- (* 2 i) (* 4 j)) (- 3))", lambda i, j: 2 * i - 4 * j > -3),
        ("ij", "(>= (* 3 i) (+ j 3))", lambda i, j: 3 * i >= j + 3),
        ("ix", "(<= (+ (/ x 2.0) i) 0.25)", lambda i, x: x / 2 + i <= mpq(1, 4)),
        ("xy", "(>= x y)", lambda x, y: x >= y),
        ("i", "(<= i i)", lambda i: True),
        ("i", "(<= i (+ i 1))", lambda i: True),
        ("i", "(<= (+ i 1) i)", lambda i: False),
        ("i", "(+ i (* 2 3) (div 7 2) (to_int (- 0.5)))", lambda i: i + 8),
        ("ij", "(* 2 i 3 j)", lambda i, j: 6 * i * j),
        ("ij", "(- (abs i) j (- j))", lambda i, j: abs(i)),
        ("i", "(div i 3)", lambda i: i // 3),
        ("i", "(div i (- 3))", lambda i: -(i // 3)),
        ("i", "(div i 1)", lambda i: i),
        ("i", "(mod i (- 3))", lambda i: i % 3),
        ("i", "((_ divisible 2) i)", lambda i: i % 2 == 0),
        ("x", "(to_int x)", floor),
        ("x", "(is_int x)", lambda x: x == floor(x)),
    ]:
        statement, node = statement_of(text)
        for values, known in meanings(statement.graph, names):
            assert known[node] == expected(*values), (text, values)


def test_definitions_say_all_that_a_node_means():
    statement, i, j, p, choice, third = statement_of("i", "j", "p", "(ite p i j)", "(div i 3)")
    graph, equal = statement.graph, statement.equal
    assert graph.definitions[choice] == [[-p, equal(choice, i)], [p, equal(choice, j)]]
    bounds = ["(<= (* 3 (div i 3)) i)", "(< i (+ (* 3 (div i 3)) 3))"]
    assert graph.definitions[third] == [[node_of(statement, bound)] for bound in bounds]
    same, below, above = equal(i, j), graph.at_most(i, j), graph.at_most(j, i)
    assert graph.definitions[same] == [[same, -below, -above], [-same, below], [-same, above]]
    assert take(statement, "define", [same, 3]) == [-same, above]


def test_what_has_no_rule_is_a_function_of_its_arguments():
    pairs = ["(div i j)", "(div j i)", "(mod i j)", "(mod i 0)", "(div i 0)", "(^ i 2)", "(^ i 0)"]
    pairs += ["(/ x y)", "(/ x 0.0)", "(^ x y)", '"a"', '"b"']
    statement, *nodes = statement_of(*pairs)
    assert len(set(nodes)) == len(nodes)
    kinds = [statement.graph.nodes[node].kind for node in nodes]
    assert kinds == [Kind.APPLY] * 10 + [Kind.VALUE] * 2
    for text in ("RNE", "(_ +zero 3 4)"):
        term = statement.instance_reader(text).term()
        value = statement.values.of(statement.translator.node(term))
        node = statement.translator.node(literal_of(value, term.sort))
        assert statement.graph.nodes[node] == (Kind.VALUE, value, (), term.sort)
    assert statement.graph.sort(node_of(statement, "(to_real i)")) is REAL
    for text in ("(^ i j)", "(^ i (- 1))"):
        with pytest.raises(Undecided, match="may be negative"):
            node_of(statement, text)


def test_the_clauses_of_rules_hold():
    for names, rule, texts in [
        ("xy", "product", ["(>= x 0.5)", "(< y 1.0)"]),
        ("xy", "product", ["(> x 0.0)", "(<= y 0.0)"]),
        ("ix", "expand", ["(* (+ x 1.0) (- x (to_real i)) (to_real i))"]),
        ("v", "digits", ["v"]),
    ]:
        statement, *nodes = statement_of(*texts)
        clause = take(statement, rule, nodes)
        assert TRUE not in clause
        for _, known in meanings(statement.graph, names):
            assert any(known[literal] for literal in clause), texts


def test_a_bound_is_the_sum_that_it_lists():
    statement, i, x, wanted = statement_of("i", "x", "(<= (- (* 2.0 (to_real i)) (* 3.0 x)) 5.0)")
    assert take(statement, "bound", [5, 2, i, -3, x]) == [wanted]


def test_the_polynomial_of_a_word():
    for text in [
        "(bvsub v w (bvnot v))",
        "(bvmul (bvneg v) (bvadd w #x3) v)",
        "(bvadd (bvshl v #x2) (bvshl w #x7) (bvshl v w))",
        "(bvadd (bvand v #x3) (bvlshr v #x1) (bvor v #x0))",
    ]:
        statement, *_, word = statement_of("v", "w", text)
        terms = statement.polynomials.of(word).items()
        for _, known in meanings(statement.graph, "vw"):
            total = sum(c * prod(known[factor] for factor in factors) for factors, c in terms)
            assert total % 16 == known[word], text


def test_a_multiplication_by_any_constant():
    statement, *nodes = statement_of(*[f"(bvmul v #x{digit:x})" for digit in range(16)])
    for (v,), known in meanings(statement.graph, "v"):
        assert [known[node] for node in nodes] == [v * digit % 16 for digit in range(16)]


def follows(statement, rule, witness, literals=()):
    try:
        take(statement, rule, witness, literals)
    except InvalidCertificate:
        return False
    return True


def test_a_ring_step_with_two_multiples():
    texts = "v", "w", "(= v #x1)", "(= w #x2)", "(= (bvmul v w) #x2)"
    statement, _, w, one, two, goal = statement_of(*texts)
    for sign in (1, -1):
        witness = [goal, one, sign, w, 0, two, sign, 0]
        assert follows(statement, "ring", witness) == (sign == -1)
    assert take(statement, "ring", [goal, one, -1, w, 0, two, -1, 0]) == [-one, -two, goal]
    assert take(statement, "ring", [one, two, 0, 0, one, 1, 0]) == [-two, -one, one]


def test_each_multiplier_of_farkas_is_positive():
    statement, low, high, spare = statement_of("(<= x 1.0)", "(>= x 1.0)", "(< y 0.0)")
    assert not follows(statement, "farkas", [1, 1, 0], [-low, -high, -spare])
    statement, low, high = statement_of("(<= (* 2.0 x) 1.0)", "(>= x 0.75)")
    assert follows(statement, "farkas", [1, 1], [-low, -high])


def test_which_nodes_are_congruent():
    for left, right, expected in [
        ("(R a c)", "(R b c)", True),
        ("(R a c)", "(R c b)", False),
        ("(= a c)", "(= c b)", True),
        ("(= a c)", "(= c (f b))", False),
        ("(= a c)", "(R a c)", False),
        ("(= (f a) c)", "true", False),
        ("(R a b)", "true", False),
        ("(and p q)", "(xor p q)", False),
        ("(<= x 1.0)", "(<= x 0.0)", False),
    ]:
        statement, *_, same, one, other = statement_of("a", "c", "b", "(= a b)", left, right)
        for sign in (1,) if other == TRUE else (1, -1):
            clause = [-same, sign * one, -sign * other]
            assert follows(statement, "congruence", [one, other], clause) == expected, left
    statement, *nodes = statement_of("(ubv_to_int v)", "(ubv_to_int w)", "(= v w)")
    goal = statement.equal(*nodes[:2])
    assert follows(statement, "congruence", [*nodes[:2], goal, TRUE], [-nodes[2], goal])
    assert not follows(statement, "congruence", [*nodes[:2], goal, TRUE], [nodes[2], goal])
    statement, i, real, both = statement_of("(+ i 1)", "(to_real (+ i 1))", "(or p (not p))")
    assert not follows(statement, "congruence", [i, real], [both])


def test_an_equation_is_congruent_to_its_mirror_image():
    texts = "a", "c", "b", "(= a b)", "(= a c)", "(= c b)", "(g (= a c))", "(g (= c b))"
    statement, _, _, _, same, *pairs = statement_of(*texts)
    goal = statement.equal(*pairs[2:])
    assert follows(statement, "congruence", [*pairs, goal, TRUE], [-same, goal])


def test_a_concatenation_unfolds_into_halves():
    texts = '(str.++ s t "a" "b")', '(str.++ (str.++ s t) (str.++ "a" "b"))'
    statement, flat, halves = statement_of(*texts)
    assert take(statement, "unfold", [flat]) == [statement.equal(flat, halves)]
    s, graph = node_of(statement, "s"), statement.graph
    lone = graph.add(Kind.APPLY, graph.nodes[flat].label, [s], graph.sort(s))
    assert take(statement, "unfold", [lone]) == [statement.equal(lone, s)]


def test_a_law_gets_the_sizes_and_the_parts_of_its_sort():
    statement, *nodes = statement_of("d", "((as const (Array Int Bool)) true)")
    number, array = map(statement.graph.sort, nodes)
    assert sort_names(array, array) == {"Index": INT, "Element": BOOL}
    name = next(name for name, text in laws().items() if "EXPONENT) (_ bv1 FRACTION)" in text)
    assert "(_ bv0 3) (_ bv1 3)" in law_text(name, number)


def test_a_hint_must_be_unit():
    statement, p, q = statement_of("p", "q")
    statement.clauses = {1: frozenset([p, q]), 2: frozenset([-p, -q]), 3: frozenset([p])}
    assert not follows(statement, "lrat", [1, 2])
    assert not follows(statement, "lrat", [3, 3])
    assert follows(statement, "lrat", [3, 2], [-q])


def test_a_construction_is_higher_than_its_fields():
    statement, tail, whole = statement_of("l", "(link i l)")
    [literal], graph = take(statement, "height", [whole]), statement.graph
    high, low = [graph.add(Kind.APPLY, ("height",), [node], INT) for node in (whole, tail)]
    assert literal == -graph.at_most(high, low)


def test_instances_and_skolem_terms_have_the_sign_of_their_quantifier():
    for name, sign in [("forall", 1), ("exists", -1)]:
        statement, body = statement_of("(P a)", formula=f"({name} ((u U)) (P u))")
        atom = statement.assertion(1)
        take(statement, "instance", [], text="(instance 1 a)")
        take(statement, "skolem", [], [atom])
        witness = node_of(statement, "(P sk!1!1)")
        clauses = [[-sign * atom, sign * body], [sign * atom, -sign * witness]]
        assert statement.graph.definitions[atom] == clauses
        assert not follows(statement, "skolem", [], [-atom])


def test_skolem_terms_and_abstract_values_are_fresh():
    formula = "(and (exists ((u U) (z U)) (R u z)) (exists ((u U)) (P u)))"
    texts = "sk!1!1", "sk!1!2", "sk!2!1", "(as @u U)", "(as @z U)", "(as @u Int)", "(as a U)"
    statement, *nodes = statement_of(*texts, formula=formula)
    assert len(set(nodes)) == len(nodes)
    assert [node_of(statement, text) for text in ("(as @u U)", "a")] == [nodes[3], nodes[6]]
    with pytest.raises(Malformed):
        node_of(statement, "(as nobody U)")


def test_quantifiers_are_numbered_in_the_order_of_the_script():
    def every(name, body=""):
        return f"(forall (({name} Int)) {body or f'(> {name} 0)'})"

    text = f"""(declare-const p Bool) (define-fun used () Bool {every("c")})
    (define-fun-rec loop ((n Int)) Bool {every("e", "(loop (+ e n))")})
    (assert (and p p {every("a", every("b"))})) (assert used) (assert {every("d")}) (check-sat)"""
    found = quantifiers_of(query_of(text))
    assert [each.binder.variables[0].op.name for each in found] == list("abcde")
    assert [variable.op.name for variable in found[-1].outer] == ["n"]


def test_a_qid_names_a_quantifier_only_if_no_other_has_it():
    formulas = [f"(forall ((u U)) (! (R u {x}) :qid {qid}))" for x, qid in ("ak", "bk", "cz")]
    statement, *_ = statement_of(formula=f"(and {' '.join(formulas)})")
    assert statement.instance_reader("(instance z a)").instance().quantifier.number == 3
    with pytest.raises(IllFormed):
        statement.instance_reader("(instance k a)").instance()


def test_the_encoding_is_limited(monkeypatch):
    monkeypatch.setattr("referee.smt.refutation.graph.MAX_SIZE", 5)
    statement, *_ = statement_of("p", "q", "(and p q)")
    with pytest.raises(Undecided, match="more than 5 parts"):
        node_of(statement, "i")
    limits = DEFAULT_LIMITS._replace(max_digits=100_000)
    monkeypatch.undo()
    statement = Statement(query_of(script("true")), limits, NEVER)
    with pytest.raises(Undecided, match="digits"):
        node_of(statement, "(* {0} (* {0} i))".format("9" * 60_000))


def test_the_values_of_ground_nodes():
    for text, value in [
        ("(- 3)", -3),
        ("0", 0),
        ("0.5", mpq(1, 2)),
        ("#x6", 6),
        ("true", True),
        ("false", False),
        ('(str.len (str.++ (str.++ "a" "a") (str.++ "a" "a") (str.at "a" 0)))', 5),
        ('(str.len (str.++ "a" "bc"))', 3),
        ('(not (str.prefixof "a" "ab"))', None),
        ("(+ i 1)", None),
        ("(bvand v #x1)", None),
        ("((as const (Array Int Int)) 0)", None),
    ]:
        statement, node = statement_of(text)
        assert statement.values.of(node) == value, text
    statement, atom, ground = statement_of('(str.prefixof "a" s)', '"b"')
    clause = take(statement, "evaluate", [-atom, node_of(statement, '"a"'), ground])
    assert clause == [node_of(statement, '(distinct s "b")'), -atom]


def test_definitions_are_expanded_or_unfolded():
    text = """(declare-const i Int)
    (define-fun less ((a Int) (b Int)) Int (- a b))
    (define-fun-rec up ((n Int)) Int (+ (up n) n))
    (assert (= (less i 1) (less 1 i))) (assert (> (up i) 0)) (check-sat)"""
    statement = Statement(query_of(text), DEFAULT_LIMITS, NEVER)
    assert statement.assertion(1) == node_of(statement, "(= (- i 1) (- 1 i))")
    call, body = node_of(statement, "(up i)"), node_of(statement, "(+ (up i) i)")
    assert take(statement, "unfold", [call]) == [statement.equal(call, body)]


def test_a_term_step_names_nodes_that_exist():
    statement, i, total = statement_of("i", "(+ i 1)")
    assert take(statement, "term", [], text=f"(+ #{i} 1)") == [total]
    assert take(statement, "term", [], text="#1") == [TRUE]
    for number in (0, len(statement.graph.nodes)):
        with pytest.raises(Malformed, match="no node"):
            take(statement, "term", [], text=f"#{number}")


def test_a_whole_certificate():
    query = query_of(script("q) (assert p) (assert (not p)"))
    header = f"referee-smt-certificate 2 query 1 {fingerprint(query)}"
    steps = ["assert 1 2 0 2", "; a remark", "", "assert 2 -2 0 3", "lrat 3 0 1 2"]

    def checked(*lines):
        return check_certificate(query, Source("proof", "\n".join(lines)))

    assert checked(header, *steps) == ([1, 2], {"assert": 2, "lrat": 1})
    assert checked(header, "translate 2 2", *steps).core == [1, 2]
    for lines in ([header, *steps[:-1]], [header], [header + "0", *steps]):
        with pytest.raises(InvalidCertificate):
            checked(*lines)
    for old, new in [("query", "goal"), ("query 1", "query x"), ("query 1", "query 1 1")]:
        with pytest.raises(InputError, match="expected"):
            checked(header.replace(old, new), *steps)
    assert [is_certificate(Source("file", text)) for text in (header, "")] == [True, False]
    first = header.replace(" 2 ", " 1 ")
    assert checked(first, "assert 1 3 0 2", "assert 2 -3 0 3", steps[-1]).core == [1, 2]


def test_problems_that_differ_have_other_fingerprints():
    formulas = ["(< i 1)", "(< i 2)", "(< 1 i)", "(> i 1)", "(< j 1)"]
    formulas += [f"(forall ((n {sort})) p)" for sort in ("Int", "Real")]
    texts = [script(each) for each in [*formulas, "(exists ((n Int)) p)"]]
    texts += [f"(define-fun-rec f () Int {n}) (assert (> f 0)) (check-sat)" for n in "01"]
    assert len({fingerprint(query_of(text)) for text in texts}) == len(texts)


def test_a_product_of_too_high_a_degree_is_refused():
    statement, i = statement_of("i")
    half, times = {(i,) * 128: 1}, statement.polynomials.times
    assert times(half, half) == {(i,) * 256: 1}
    with pytest.raises(Undecided, match="too large"):
        times(half, {(i,) * 129: 1})
