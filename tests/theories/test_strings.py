import random

import pytest

from referee.limits import DEFAULT_LIMITS, NEVER, Deadline, Limits, TimeLimit
from referee.smt.evaluation.values import Context
from referee.smt.syntax.errors import Unsupported
from referee.smt.theories.regex import equivalent, language_text
from referee.smt.theories.strings import parse_legacy_literal, parse_literal, quote
from referee.verdict import Reason, Undecided
from tests.theories.support import (
    cvc5_simplifies,
    denied,
    equation,
    evaluate,
    z3_says,
    z3_simplifies,
)

CONTEXT = Context(DEFAULT_LIMITS, NEVER)
SHAPES = [
    *(f"(str.{name} S)" for name in ("len", "is_digit", "to_code", "to_int")),
    *(f"(str.{name} S S)" for name in ("<", "<=", "prefixof", "suffixof", "contains")),
    *(f"(str.{name} S S S)" for name in ("++", "replace", "replace_all")),
    *("(str.at S I)", "(str.substr S I I)", "(str.indexof S S I)"),
    *("(str.from_code I)", "(str.from_int I)"),
    *("(str.in_re S R)", "(str.replace_re S R S)", "(str.replace_re_all S R S)"),
]
REGEX_SHAPES = [
    *(f"(re.{name} R R)" for name in ("++", "++", "union", "inter", "diff")),
    *(f"(re.{name} R)" for name in ("*", "+", "opt", "comp")),
    *("(re.++ R R R)", "((_ re.^ N) R)", "((_ re.loop N N) R)"),
]
REGEX_LEAVES = ["re.none", "re.all", "re.allchar", '(re.range "a" "b")', '(re.range "b" "a")']


def random_string(rng):
    alphabet = rng.choice(["ab", "ab", "a", "019", 'a"\\\0\U0002ffff\u0661'])
    return quote("".join(rng.choices(alphabet, k=rng.choice([0, 1, 1, 2, 3, 6]))))


def random_regex(rng, depth):
    if depth and rng.random() < 0.85:
        return fill(rng, rng.choice(REGEX_SHAPES), depth - 1)
    word = quote("".join(rng.choices("ab", k=rng.randint(0, 2))))
    return rng.choice(REGEX_LEAVES) if rng.random() < 0.3 else f"(str.to_re {word})"


def fill(rng, shape, depth=3):
    parts = {
        "S": lambda: random_string(rng),
        "I": lambda: rng.choice(["(- 1)", "0", "0", "1", "2", "3", "7", "196607", "196608"]),
        "N": lambda: str(rng.randint(0, 3)),
        "R": lambda: random_regex(rng, depth),
    }
    words = shape.replace(")", " )").split()
    return " ".join(parts[word]() if word in parts else word for word in words)


def equations(shape, count):
    rng = random.Random(shape)
    terms = [fill(rng, shape) for _ in range(count)]
    return [equation(term, evaluate(term)) for term in terms]


@pytest.mark.parametrize("shape", SHAPES)
def test_operator_agrees_with_cvc5(shape):
    assert denied(equations(shape, 400 if "R" in shape else 120), cvc5_simplifies) == []


@pytest.mark.parametrize(
    "shape",
    [
        "(str.in_re S R)",
        "(str.in.re S (str.to.re S))",
        "(str.in_re S (re.range S S))",
        "(str.in_re S (re.loop R N))",
        "(str.in_re S (re.loop R 1 3))",
        "(str.to.int S)",
        "(int.to.str I)",
        "(str.indexof S S)",
        "(str.len (str.power S N))",
    ],
)
def test_operator_agrees_with_z3(shape):
    assert denied(equations(shape, 100), z3_simplifies) == []


def test_equivalence_agrees_with_z3():
    rng = random.Random(1)
    pairs = [(random_regex(rng, 2), random_regex(rng, 2)) for _ in range(100)]
    ours = [equivalent(evaluate(left), evaluate(right), CONTEXT) for left, right in pairs]
    query = "(push)(assert (xor (str.in_re s {}) (str.in_re s {})))(check-sat)(pop)"
    theirs = z3_says("(declare-const s String)" + "".join(query.format(*pair) for pair in pairs))
    assert ours == [answer == "unsat" for answer in theirs]
    assert any(ours)


def test_a_language_reads_back_from_its_text():
    rng = random.Random(2)
    for _ in range(200):
        language = evaluate(random_regex(rng, 3))
        assert equivalent(language, evaluate(language_text(language)), CONTEXT)


def test_the_alphabet_ends_where_the_standard_says():
    every = evaluate(r'(re.union (re.range "\u{0}" "a") (re.range "b" "\u{2ffff}"))')
    all_but_one = evaluate(r'(re.range "\u{0}" "\u{2fffe}")')
    assert equivalent(every, evaluate("re.allchar"), CONTEXT)
    assert not equivalent(all_but_one, evaluate("re.allchar"), CONTEXT)


@pytest.mark.parametrize(
    ("token", "standard", "legacy"),
    [
        ('"a""b"', 'a"b', 'a"b'),
        (r'"\u0041\u{42}\u{00043}"', "ABC", r"\u0041\u{42}\u{00043}"),
        (r'"\u{2FFFF}"', "\U0002ffff", r"\u{2FFFF}"),
        (r'"\u{30000}\u{}\u{000041}\u41"', *[r"\u{30000}\u{}\u{000041}\u41"] * 2),
        (r'"\u{5c}u{41}"', r"\u{41}", r"\u{5c}u{41}"),
        (r'"\x00\n\\x41"', r"\x00\n\\x41", "\0\n\\x41"),
    ],
)
def test_literals(token, standard, legacy):
    assert parse_literal(token) == standard
    assert parse_legacy_literal(token) == legacy
    assert parse_literal(quote(standard)) == standard


def test_a_raw_accent_is_named_as_ambiguous():
    with pytest.raises(Unsupported, match=r"\\u\{e9\}"):
        parse_literal('"café"')


def test_a_character_by_its_code():
    assert evaluate("(_ char #x41)") == "A"


def test_patterns_that_make_a_backtracker_explode():
    text, a = quote("a" * 20_000), '(str.to_re "a")'
    nested = f'(re.++ (re.* (re.++ (re.* {a}) (re.* {a}))) (str.to_re "b"))'
    assert evaluate(f"(str.in_re {text} {nested})") is False
    assert evaluate(f'(str.replace_re_all {text} {nested} "")') == "a" * 20_000
    assert evaluate(f"(str.in_re {text} ((_ re.loop 0 1000000000000) (re.opt {a})))") is True


@pytest.mark.parametrize(
    ("opening", "closing", "repeats"),
    [
        ('(re.++ (str.to_re "a") ', ")", 5001),
        ("(re.++ ", ' (str.to_re "a"))', 5001),
        ("(re.comp (re.union re.none ", "))", 1),
        ('(re.inter (re.* re.allchar) (re.union (str.to_re "b") ', "))", 1),
    ],
)
def test_deep_expressions(opening, closing, repeats):
    regex = opening * 5000 + '(str.to_re "a")' + closing * 5000
    assert evaluate(f"(str.in_re {quote('a' * repeats)} {regex})") is True


@pytest.mark.parametrize(
    "term",
    [
        '(str.power "ab" 1000000000000)',
        '(let ((s "ab"))' + "(let ((s (str.++ s s)))" * 60 + "s" + ")" * 61,
        '(let ((s "aa"))' + '(let ((s (str.replace_all s "a" s)))' * 9 + "s" + ")" * 10,
    ],
    ids=["power", "doubling", "squaring"],
)
def test_growth_is_refused(term):
    with pytest.raises(Undecided, match="--max-size") as refusal:
        evaluate(term, Limits(max_size=10**6))
    assert refusal.value.reason is Reason.MEMORY_LIMIT


def test_an_exponential_automaton_is_refused():
    suffix = '(re.++ re.all (str.to_re "a") ((_ re.^ 40) re.allchar))'
    left, right = evaluate(suffix), evaluate(f"(re.++ re.all {suffix})")
    with pytest.raises(Undecided, match="--max-steps"):
        equivalent(left, right, Context(Limits(max_steps=1000), NEVER))


def test_matching_keeps_to_the_deadline():
    with pytest.raises(TimeLimit):
        evaluate('(str.in_re "aa" (re.+ (str.to_re "a")))', deadline=Deadline(0))
