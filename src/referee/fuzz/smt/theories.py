"""What each theory adds to a vocabulary. One that builds on another's sorts comes after it."""

from fractions import Fraction
from typing import Final

from referee.fuzz.smt.vocabulary import BOOL, Vocabulary
from referee.smt.syntax import sorts
from referee.smt.syntax.printer import value_text
from referee.smt.theories.strings_literals import quote

INT: Final = "Int"
REAL: Final = "Real"
STRING: Final = "String"
_REGLAN: Final = "RegLan"
_MODE: Final = "RoundingMode"
_ORDERINGS: Final = "< <= > >="


def _integer(words: Vocabulary) -> str:
    rng = words.rng
    large = rng.choice([-1, 1]) * (2 ** rng.choice([7, 31, 64]) + rng.randint(-1, 1))
    return value_text(large if rng.random() < 0.02 else rng.randint(-5, 6), sorts.INT)


def _real(words: Vocabulary) -> str:
    rng = words.rng
    return value_text(Fraction(rng.randint(-6, 7), rng.choice([1, 1, 1, 2, 3, 10])), sorts.REAL)


def _linear(words: Vocabulary, sort: str, *coefficients: str) -> None:
    words.add_sort(sort)
    words.literals[f"{sort} coefficient"] = words.one_of(*coefficients)
    words.add("+ + -", sort, sort, sort)
    words.add("+", sort, sort, sort, sort)
    words.add("-", sort, sort)
    words.add("* *", f"{sort} coefficient", sort, sort)
    words.add(_ORDERINGS, sort, sort, BOOL)


def integers(words: Vocabulary) -> None:
    words.literals[INT] = lambda: _integer(words)
    _linear(words, INT, "2", "3", "5", "(- 2)", "(- 3)")


def integer_division(words: Vocabulary) -> None:
    words.add("div div mod", INT, "Int coefficient", INT)
    words.add("abs", INT, INT)


def reals(words: Vocabulary) -> None:
    words.literals[REAL] = lambda: _real(words)
    _linear(words, REAL, "2.0", "0.5", "3.0", "(- 2.0)", "(/ 1.0 3.0)")


def conversions(words: Vocabulary) -> None:
    words.add("to_real to_real", INT, REAL)
    words.add("to_int", REAL, INT)
    words.add("is_int", REAL, BOOL)


def integer_products(words: Vocabulary) -> None:
    words.add("* * *", INT, INT, INT)
    for name in ("div", "mod"):
        words.add_partial(f"({name} {{0}} {{1}})", "(distinct {1} 0)", "{0}", INT, INT, INT)


def real_products(words: Vocabulary) -> None:
    words.add("* * *", REAL, REAL, REAL)
    words.add_template("(* {0} {0})", REAL, REAL)
    words.add_partial("(/ {0} {1})", "(distinct {1} 0.0)", "{0}", REAL, REAL, REAL)


def _differences(words: Vocabulary, sort: str) -> None:
    words.sorts.append(sort)
    words.literals["bound"] = words.values[sort]
    words.add(f"{_ORDERINGS} = distinct", sort, sort, BOOL)
    for name in [*_ORDERINGS.split() * 2, "="]:
        words.add_template(f"({name} (- {{}} {{}}) {{}})", sort, sort, "bound", BOOL)


def integer_differences(words: Vocabulary) -> None:
    words.values[INT] = lambda: value_text(words.rng.randint(-4, 4), sorts.INT)
    _differences(words, INT)


def real_differences(words: Vocabulary) -> None:
    words.values[REAL] = lambda: _real(words)
    _differences(words, REAL)


def uninterpreted_sort(words: Vocabulary) -> None:
    name = f"U{len(words.sorts)}"
    words.commands.append(f"(declare-sort {name} 0)")
    words.values[name] = lambda: f"(as @{name}_{words.rng.randrange(3)} {name})"
    words.add_sort(name)


def functions(words: Vocabulary) -> None:
    words.has_functions = True


def quantifiers(words: Vocabulary) -> None:
    words.has_quantifiers = True


def arrays(words: Vocabulary) -> None:
    index, element = words.sorts[0], words.sorts[-1]
    sort = f"(Array {index} {element})"

    def value() -> str:
        text = f"((as const {sort}) {words.value(element)})"
        for _ in range(words.rng.randint(0, 3)):
            text = f"(store {text} {words.value(index)} {words.value(element)})"
        return text

    words.values[sort] = value
    words.add_sort(sort)
    words.add("store store store", sort, index, element, sort)
    words.add("select " * (2 + len(words.operators[element]) // 2), sort, index, element)


def datatypes(words: Vocabulary) -> None:
    element = words.sorts[0] if words.sorts else "Colour"
    words.commands += [
        "(declare-datatype Colour ((red) (green) (blue)))",
        f"(declare-datatype Chain ((end) (link (first {element}) (rest Chain))))",
        "(declare-datatype Pair ((pair (left Colour) (right Chain))))",
    ]

    def chain() -> str:
        return "end" if words.rng.random() < 0.5 else f"(link {words.value(element)} {chain()})"

    words.literals["Colour"] = words.one_of("red", "green", "blue")
    words.literals["Chain"] = chain
    words.literals["Pair"] = lambda: f"(pair {words.value('Colour')} {chain()})"
    words.finite_sorts.append("Colour")
    for sort in ("Colour", "Chain", "Pair"):
        words.add_sort(sort)
    words.add("link link", element, "Chain", "Chain")
    words.add("pair pair", "Colour", "Chain", "Pair")
    words.add("left", "Pair", "Colour")
    words.add("right", "Pair", "Chain")
    words.add_template("((_ is end) {})", "Chain", BOOL)
    words.add_template("((_ is red) {})", "Colour", BOOL)
    words.add_template("(match {} ((end {}) ((link h t) t)))", "Chain", "Chain", "Chain")
    words.add_partial("(first {0})", "((_ is link) {0})", "{1}", "Chain", element, element)
    words.add_partial("(rest {0})", "((_ is link) {0})", "end", "Chain", "Chain")


def _bits(words: Vocabulary, width: int) -> str:
    top = (1 << width) - 1
    edges = [0, 1, top, top // 2, top // 2 + 1, width & top]
    number = words.rng.choice(edges) if words.rng.random() < 0.5 else words.rng.randint(0, top)
    return value_text(number, sorts.bit_vector(width))


def _bit_vector(words: Vocabulary, width: int) -> str:
    sort = f"(_ BitVec {width})"
    words.literals[sort] = lambda: _bits(words, width)
    return sort


def _operations_at(words: Vocabulary, width: int) -> str:
    sort = _bit_vector(words, width)
    words.add_sort(sort)
    if width <= 4:
        words.finite_sorts.append(sort)
    words.add("bvnot bvneg", sort, sort)
    words.add("bvand bvor bvxor bvnand bvnor bvxnor bvshl bvlshr bvashr", sort, sort, sort)
    words.add("bvadd bvadd bvsub bvmul bvudiv bvurem bvsdiv bvsrem bvsmod", sort, sort, sort)
    words.add("bvult bvule bvugt bvuge bvslt bvsle bvsgt bvsge = =", sort, sort, BOOL)
    for side in ("left", "right"):
        words.add_template(f"((_ rotate_{side} {words.rng.randrange(width)}) {{}})", sort, sort)
    words.add_template("(= (bvcomp {} {}) #b1)", sort, sort, BOOL)
    return sort


def bit_vectors(words: Vocabulary) -> None:
    width = words.rng.choice([1, 2, 3, 4] if words.has_quantifiers else [1, 2, 3, 4, 4, 5, 8])
    short, long = _operations_at(words, width), _operations_at(words, 2 * width)
    words.add("concat concat", short, short, long)
    for head in (f"zero_extend {width}", f"sign_extend {width}", "repeat 2"):
        words.add_template(f"((_ {head}) {{}})", short, long)
    for low in (0, width // 2, width):
        words.add_template(f"((_ extract {low + width - 1} {low}) {{}})", long, short)


def _floats(words: Vocabulary, exponent_bits: int, precision: int) -> str:
    indices = f"{exponent_bits} {precision}"
    sort = f"(_ FloatingPoint {indices})"

    def literal() -> str:
        if words.rng.random() < 0.2:
            return f"(_ {words.rng.choice(['+zero', '-zero', '+oo', '-oo', 'NaN'])} {indices})"
        return f"(fp {' '.join(_bits(words, n) for n in (1, exponent_bits, precision - 1))})"

    words.literals[sort] = literal
    words.literals[_MODE] = words.one_of("RNE", "RNA", "RTP", "RTN", "RTZ")
    words.add_sort(sort)
    words.add("fp.abs fp.neg fp.neg", sort, sort)
    words.add("fp.add fp.add fp.sub fp.mul", _MODE, sort, sort, sort)
    words.add("fp.roundToIntegral", _MODE, sort, sort)
    words.add("fp.leq fp.lt fp.geq fp.gt fp.eq", sort, sort, BOOL)
    words.add("fp.isNormal fp.isSubnormal fp.isZero fp.isInfinite fp.isNaN", sort, BOOL)
    words.add("fp.isNegative fp.isPositive", sort, BOOL)
    for name in ("fp.min", "fp.max"):
        words.add_partial(f"({name} {{0}} {{1}})", "(not (fp.isZero {0}))", "{1}", sort, sort, sort)
    _float_conversions(words, sort, indices)
    return sort


def _float_conversions(words: Vocabulary, sort: str, indices: str) -> None:
    bit_vector_sorts = [other for other in words.sorts if other.startswith("(_ BitVec")]
    for source in bit_vector_sorts:
        for head in ("to_fp", "to_fp_unsigned"):
            words.add_template(f"((_ {head} {indices}) {{}} {{}})", _MODE, source, sort)
    for target in bit_vector_sorts[1:]:
        # The longer sort has two bits or more, so it holds 0 and 1.
        fits = f"(fp.leq (_ +zero {indices}) {{1}} ((_ to_fp {indices}) RNE #b01))"
        width = target.removeprefix("(_ BitVec ").removesuffix(")")
        for head in ("fp.to_ubv", "fp.to_sbv"):
            term = f"((_ {head} {width}) {{0}} {{1}})"
            words.add_partial(term, fits, "{2}", _MODE, sort, target, target)
    if REAL in words.sorts:
        words.add_template(f"((_ to_fp {indices}) {{}} {{}})", _MODE, "Real coefficient", sort)
        finite = "(or (fp.isNormal {0}) (fp.isSubnormal {0}))"
        words.add_partial("(fp.to_real {0})", finite, "0.0", sort, REAL)


def single_floats(words: Vocabulary) -> None:
    """Float32, which every solver has, without the operators that take them minutes."""
    words.atom_depths = [1, 1, 2]
    _floats(words, 8, 24)


def small_floats(words: Vocabulary) -> None:
    exponent_bits, precision = words.rng.choice([(3, 4), (3, 5), (4, 4), (4, 6)])
    sort = _floats(words, exponent_bits, precision)
    words.add("fp.div", _MODE, sort, sort, sort)
    words.add("fp.fma", _MODE, sort, sort, sort, sort)
    words.add("fp.sqrt", _MODE, sort, sort)
    words.add("fp.rem", sort, sort, sort)
    through = f"((_ to_fp {exponent_bits} {precision}) {{0}} ((_ to_fp 3 3) {{0}} {{1}}))"
    words.add_template(through, _MODE, sort, sort)
    encoding = _bit_vector(words, exponent_bits + precision)
    words.add_template(f"((_ to_fp {exponent_bits} {precision}) {{}})", encoding, sort)


def strings(words: Vocabulary) -> None:
    rng = words.rng
    alphabet = rng.choice(["ab", "ab", "abc", "a01", 'a"\\\0\U0002ffff'])

    def literal() -> str:
        return quote("".join(rng.choices(alphabet, k=rng.choice([0, 1, 1, 2, 2, 3, 4]))))

    words.literals[STRING] = literal
    words.add_sort(STRING)
    words.atom_depths = [1, 2, 2]
    words.add("str.++ " * 6, STRING, STRING, STRING)
    words.add("str.replace", STRING, STRING, STRING, STRING)
    words.add(
        "str.prefixof str.suffixof str.contains = " * 2 + "str.< str.<=", STRING, STRING, BOOL
    )
    words.add("str.in_re " * 8, STRING, _REGLAN, BOOL)

    def regex() -> str:
        others = ['(re.range "a" "b")', '(re.range "0" "a")', "re.allchar", "re.all", "re.none"]
        return f"(str.to_re {literal()})" if rng.random() < 0.6 else rng.choice(others)

    words.literals[_REGLAN] = regex
    words.add("re.++ re.++ re.union re.union re.inter re.diff", _REGLAN, _REGLAN, _REGLAN)
    words.add("re.* re.* re.+ re.opt re.comp", _REGLAN, _REGLAN)
    words.add_template(f"((_ re.^ {rng.randint(0, 3)}) {{}})", _REGLAN, _REGLAN)
    words.add_template(f"((_ re.loop {rng.randint(0, 2)} 3) {{}})", _REGLAN, _REGLAN)


def string_positions(words: Vocabulary) -> None:
    words.add("str.len str.len str.len str.len str.to_int str.to_code", STRING, INT)
    words.add("str.indexof", STRING, STRING, INT, INT)
    words.add("str.at", STRING, INT, STRING)
    words.add("str.substr str.substr", STRING, INT, INT, STRING)
    words.add("str.from_int str.from_code", INT, STRING)
    words.add("str.is_digit", STRING, BOOL)


def string_replacements(words: Vocabulary) -> None:
    words.add("str.replace_all", STRING, STRING, STRING, STRING)
    words.add("str.replace_re str.replace_re_all", STRING, _REGLAN, STRING, STRING)
