"""Reads a printed model in each way that it may be meant, and weighs the verdicts on those."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from referee.judge.options import Options
from referee.judge.smt import words
from referee.judge.smt.replies import Replies
from referee.smt.dialects.definitions import ModelReader
from referee.smt.dialects.values import ValueReader
from referee.smt.evaluation.model import Model
from referee.smt.syntax.errors import IllFormed, Malformed, Unsupported
from referee.smt.syntax.scopes import Query
from referee.verdict import Claim, Outcome, Reason

if TYPE_CHECKING:
    from referee.smt.dialects.get_value import PrintedValue

Judge = Callable[[Model, "list[PrintedValue]"], Claim]


def judge_readings(
    query: Query, replies: Replies, entries: list[int], options: Options, judge: Judge
) -> Claim:
    """Old releases of z3 and CVC4 write `\\x00` in strings, and wrap a model in `(model`.

    A backslash that may have come from the problem is no sign of age, and an old solver would
    have read the problem's own strings differently too.
    """
    standard = _judge_as_read(query, replies, entries, options, judge, False)
    text = replies.transcript.tokens.text
    if "\\" not in text or "\\u" in text:
        return standard
    is_wrapped = any(reply.head == "model" for reply in replies.about_model)
    if not is_wrapped and standard.outcome is Outcome.VERIFIED:
        return standard
    legacy = _judge_as_read(query, replies, entries, options, judge, True)
    if legacy.outcome is standard.outcome:
        return standard
    may_be_echoed = any("\\" in script for script in {a.script_text for a in query.assertions})
    if not may_be_echoed and (is_wrapped or "\\x" in text):
        legacy.details += (words.OLD_ESCAPES,)
        return legacy
    if not is_wrapped and standard.outcome is not Outcome.REFUTED:
        return standard
    return words.unless(standard, words.OLD_ESCAPES).claim("model", Reason.AMBIGUOUS_CONVENTION)


def _judge_as_read(
    query: Query,
    replies: Replies,
    entries: list[int],
    options: Options,
    judge: Judge,
    legacy_strings: bool,
) -> Claim:
    tokens, model = replies.transcript.tokens, Model()
    reader = ValueReader(tokens, query.scope, model.domains, options.limits)
    reader.legacy_strings = legacy_strings
    definitions = ModelReader(reader, model)
    if options.kept is not None:
        options.kept["model"] = definitions
    values: list[PrintedValue] = []
    unread, misanswer = 0, None
    try:
        definitions.read(entries)
        if replies.value_lists:
            from referee.judge.smt.printed_values import read_printed

            values, unread, misanswer = read_printed(query, replies.value_lists, reader)
    except IllFormed as error:
        said = words.ill_formed(tokens.line(tokens.position()), error)
        return said.claim("model", Reason.ILL_FORMED_MODEL)
    except Malformed as error:
        source = replies.transcript.source
        raise source.error(tokens.line(tokens.position()), str(error)) from None
    except Unsupported as unsupported:
        return words.model_uses(unsupported).claim("model", Reason.UNSUPPORTED)
    if misanswer is not None:
        return misanswer.claim("model", Reason.WRONG_VALUE)
    claim = _circle(definitions)
    if claim is not None:
        return claim
    claim = judge(model, values)
    if claim.reason in (Reason.INVALID_MODEL, Reason.WRONG_VALUE) and reader.rounded_decimal:
        from referee.judge.smt.rounded import with_intervals

        loose = with_intervals(model, tokens, entries)
        if loose is None or judge(*loose).outcome is not Outcome.REFUTED:
            said = words.unless(claim, words.rounded(reader.rounded_decimal))
            claim = said.claim("model", Reason.PRINTED_PRECISION)
    if claim.reason is Reason.PARTIAL_MODEL and not model.definitions:
        claim.facts["unknown_names"] = definitions.strangers
    if unread := unread + claim.facts.pop("values_not_checked", 0):
        claim.facts["values_not_checked"] = unread
    return claim


def _circle(definitions: ModelReader) -> Claim | None:
    if not definitions.dependent:
        return None
    from referee.smt.dialects.circles import find_circle

    names = find_circle(definitions.model, definitions.dependent)
    if not names:
        return None
    if definitions.recursive.issuperset(names):
        return words.by_recursion(names[0]).claim("model", Reason.UNSUPPORTED)
    return words.in_a_circle(names).claim("model", Reason.ILL_FORMED_MODEL)
