"""The Strings theory, with its regular expressions. A string is a `str` of code points."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, Final

from referee.smt.evaluation.values import Context, Language, first_open
from referee.smt.syntax.errors import IllFormed
from referee.smt.syntax.numbers import integer_text, parse_integer
from referee.smt.syntax.operators import (
    Aware,
    AwareMeaning,
    Rule,
    Strict,
    chain,
    signature,
    table,
    variadic,
)
from referee.smt.syntax.sorts import BOOL, INT, REGLAN, STRING, Sort
from referee.smt.syntax.terms import Op, Term
from referee.smt.theories import regex_expressions as expressions
from referee.smt.theories.arithmetic import admit
from referee.smt.theories.regex import Automaton
from referee.smt.theories.regex_expressions import MAX_CHARACTER, UNBOUNDED, Regex
from referee.smt.theories.strings_literals import parse_legacy_literal, parse_literal, quote
from referee.verdict import Reason, Undecided

__all__ = ["OPERATORS", "parse_legacy_literal", "parse_literal", "quote"]

# A character takes up to four bytes, and every intermediate string is kept.
_BYTES_PER_CHARACTER: Final = 20
_SHORT_LENGTH: Final = 1 << 16


def _admit_length(length: int, context: Context) -> None:
    limit = context.limits.max_size // _BYTES_PER_CHARACTER
    if length > limit:
        message = f"a string grows past {limit:,} characters; --max-size raises this"
        raise Undecided(message, Reason.MEMORY_LIMIT)
    context.reserve(length if length > _SHORT_LENGTH else 0)


def _join(context: Context, pieces: list[str], between: str = "") -> str:
    _admit_length(sum(map(len, pieces)) + len(between) * (len(pieces) - 1), context)
    return between.join(pieces)


def _power(context: Context, text: str, times: int) -> str:
    if not text or times <= 0:
        return ""
    _admit_length(len(text) * times, context)
    return text * times


def _substring(text: str, start: int, length: int = 1) -> str:
    return text[start : start + length] if start >= 0 and length > 0 else ""


def _index_of(text: str, pattern: str, start: int = 0) -> int:
    return text.find(pattern, start) if 0 <= start <= len(text) else -1


def _replace(context: Context, text: str, pattern: str, new: str) -> str:
    return _join(context, text.split(pattern, 1) if pattern else ["", text], new)


def _replace_all(context: Context, text: str, pattern: str, new: str) -> str:
    return _join(context, text.split(pattern), new) if pattern else text


def _replace_match(context: Context, text: str, pattern: Language, new: str) -> str:
    if pattern.expression.nullable:
        return _join(context, [new, text])
    span = next(Automaton(context).shortest_matches(pattern.expression, text), None)
    return text if span is None else _join(context, [text[: span[0]], new, text[span[1] :]])


def _replace_matches(context: Context, text: str, pattern: Language, new: str) -> str:
    kept: list[str] = []
    position = 0
    for start, end in Automaton(context).shortest_matches(pattern.expression, text):
        kept.append(text[position:start])
        position = end
    return _join(context, [*kept, text[position:]], new)


def _is_member(context: Context, text: str, language: Language) -> bool:
    return Automaton(context).matches(language.expression, text)


def _is_numeral(text: str) -> bool:
    return text.isascii() and text.isdigit()


def _to_integer(context: Context, text: str) -> int:
    if not _is_numeral(text):
        return -1
    admit(3 * len(text.lstrip("0")), context)
    return parse_integer(text)


def _character_sort(op: Op, args: list[Term]) -> Sort:
    if op.indices[0] > MAX_CHARACTER:
        raise IllFormed(f"no character has a code above #x{MAX_CHARACTER:X}")
    return signature(STRING)(op, args)


def _index_of_sort(op: Op, args: list[Term]) -> Sort:
    """z3 lets the start be left out."""
    start = [] if len(args) == 2 else [INT]
    return signature(STRING, STRING, *start, INT)(op, args)


def _loop_sort(op: Op, args: list[Term]) -> Sort:
    """Before version 2.6 the bounds were arguments, and the upper one could be left out."""
    if len(op.indices) > 2 or not (op.indices or 2 <= len(args) <= 3):
        raise IllFormed("re.loop takes two bounds, as in (_ re.loop 1 3)")
    bounds = [] if op.indices else [INT] * (len(args) - 1)
    return signature(REGLAN, *bounds, REGLAN)(op, args)


def _loop(term: Term, values: list[Any], context: Context) -> Any:
    bounds = [*term.op.indices, *values[1:]]
    if min(bounds) < 0:
        return context.unsupported(term, values, "re.loop with a negative bound")
    most = bounds[1] if len(bounds) == 2 else UNBOUNDED
    return Language(expressions.loop(values[0].expression, bounds[0], most))


def _repetition(term: Term, values: list[Any]) -> Any:
    times = term.op.indices[0]
    return Language(expressions.loop(values[0].expression, times, times))


def _concatenation(*parts: Regex) -> Regex:
    return reduce(lambda rest, part: expressions.sequence(part, rest), reversed(parts))


def _difference(first: Regex, *others: Regex) -> Regex:
    return expressions.intersection([first, *map(expressions.complement, others)])


def _on_known(meaning: AwareMeaning) -> AwareMeaning:
    def guarded(term: Term, values: list[Any], context: Context) -> Any:
        cause = first_open(values)
        if cause is not None:
            return context.unknown(term, values, cause)
        return meaning(term, values, context)

    return guarded


def _plain(name: str, rule: Rule, function: Callable[..., Any]) -> Op:
    """An operator whose result is no longer than an operand, and takes linear time."""

    def meaning(term: Term, values: list[Any], context: Context) -> Any:
        result = function(*values)
        _admit_length(len(result) if isinstance(result, str) else 0, context)
        return result

    return Aware(name, rule, _on_known(meaning))


def _limited(name: str, rule: Rule, function: Callable[..., Any]) -> Op:
    """An operator whose function takes the context first, to keep within its limits."""
    return Aware(name, rule, _on_known(lambda _, values, context: function(context, *values)))


def _regular(name: str, rule: Rule, build: Callable[..., Regex]) -> Op:
    def meaning(term: Term, values: list[Any]) -> Any:
        parts = [value.expression if isinstance(value, Language) else value for value in values]
        return Language(build(*parts))

    return Strict(name, rule, meaning)


_RELATION: Final = signature(STRING, STRING, BOOL)
_REPLACEMENT: Final = signature(STRING, STRING, STRING, STRING)
_REGEX_REPLACEMENT: Final = signature(STRING, REGLAN, STRING, STRING)
_UNARY: Final = signature(REGLAN, REGLAN)
_ASSOCIATIVE: Final = variadic(REGLAN, REGLAN, 1)

_CURRENT: Final = table(
    Strict("char", _character_sort, lambda term, _: chr(term.op.indices[0]), 1),
    _limited("str.++", variadic(STRING, STRING, 1), lambda context, *s: _join(context, list(s))),
    _plain("str.len", signature(STRING, INT), len),
    Strict("str.<", variadic(STRING, BOOL), chain(operator.lt)),
    Strict("str.<=", variadic(STRING, BOOL), chain(operator.le)),
    _plain("str.at", signature(STRING, INT, STRING), _substring),
    _plain("str.substr", signature(STRING, INT, INT, STRING), _substring),
    _plain("str.prefixof", _RELATION, lambda prefix, text: text.startswith(prefix)),
    _plain("str.suffixof", _RELATION, lambda suffix, text: text.endswith(suffix)),
    _plain("str.contains", _RELATION, operator.contains),
    _plain("str.indexof", _index_of_sort, _index_of),
    _limited("str.replace", _REPLACEMENT, _replace),
    _limited("str.replace_all", _REPLACEMENT, _replace_all),
    _limited("str.replace_re", _REGEX_REPLACEMENT, _replace_match),
    _limited("str.replace_re_all", _REGEX_REPLACEMENT, _replace_matches),
    _plain("str.is_digit", signature(STRING, BOOL), lambda s: len(s) == 1 and _is_numeral(s)),
    _plain("str.to_code", signature(STRING, INT), lambda s: ord(s) if len(s) == 1 else -1),
    _plain(
        "str.from_code", signature(INT, STRING), lambda n: chr(n) if 0 <= n <= MAX_CHARACTER else ""
    ),
    _limited("str.to_int", signature(STRING, INT), _to_integer),
    _plain("str.from_int", signature(INT, STRING), lambda n: integer_text(n) if n >= 0 else ""),
    # z3 prints long runs in its models with this.
    _limited("str.power", signature(STRING, INT, STRING), _power),
    _limited("str.in_re", signature(STRING, REGLAN, BOOL), _is_member),
    _regular("str.to_re", signature(STRING, REGLAN), expressions.word),
    _regular("re.none", signature(REGLAN), lambda: expressions.NOTHING),
    _regular("re.all", signature(REGLAN), lambda: expressions.EVERYTHING),
    _regular("re.allchar", signature(REGLAN), lambda: expressions.ANY_CHARACTER),
    _regular("re.range", signature(STRING, STRING, REGLAN), expressions.character_range),
    _regular("re.++", _ASSOCIATIVE, _concatenation),
    _regular("re.union", _ASSOCIATIVE, lambda *parts: expressions.union(parts)),
    _regular("re.inter", _ASSOCIATIVE, lambda *parts: expressions.intersection(parts)),
    _regular("re.diff", variadic(REGLAN, REGLAN), _difference),
    _regular("re.comp", _UNARY, expressions.complement),
    _regular("re.*", _UNARY, lambda body: expressions.loop(body, 0, UNBOUNDED)),
    _regular("re.+", _UNARY, lambda body: expressions.loop(body, 1, UNBOUNDED)),
    _regular("re.opt", _UNARY, lambda body: expressions.loop(body, 0, 1)),
    Strict("re.^", _UNARY, _repetition, 1),
    Aware("re.loop", _loop_sort, _on_known(_loop), -1),
)
_FORMER_NAMES: Final = {
    "str.in.re": "str.in_re",
    "str.in-re": "str.in_re",
    "str.to.re": "str.to_re",
    "str.to-re": "str.to_re",
    "str.to.int": "str.to_int",
    "str.to-int": "str.to_int",
    "int.to.str": "str.from_int",
    "str.from-int": "str.from_int",
    "str.code": "str.to_code",
    "str.replaceall": "str.replace_all",
    "re.nostr": "re.none",
    "re.empty": "re.none",
    "re.complement": "re.comp",
}

OPERATORS: Final = _CURRENT | {former: _CURRENT[name] for former, name in _FORMER_NAMES.items()}
