"""Judges the model that a solver printed after `sat`."""

from referee.judge.options import Options
from referee.judge.smt.assertions import judge_assertions
from referee.limits import TimeLimit
from referee.smt.dialects.definitions import ModelReader
from referee.smt.dialects.get_value import PrintedValue, read_values
from referee.smt.dialects.values import ValueReader
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.syntax.errors import IllFormed, Malformed, Unsupported
from referee.smt.syntax.scopes import Query
from referee.smt.syntax.transcript import Response, Transcript
from referee.source import Source
from referee.verdict import Claim, Outcome, Reason, Undecided, Verdict

# A definition that may not terminate leaves only a refutation to find, and gets this share.
_DOUBTFUL_STEPS_DIVISOR = 50


def judge_model(query: Query, model: Source, options: Options) -> Claim:
    """Judge the text of a model, in any dialect, with or without `sat` before it."""
    transcript = Transcript(model)
    return judge_response(query, transcript, transcript.responses[-1], options)


def judge_response(
    query: Query, transcript: Transcript, response: Response, options: Options
) -> Claim:
    """The worst claim among the models of `response`; a script may ask for the model twice."""
    models = [entries for entries in response.models if entries] or [[]]
    claims = [_judge(query, transcript, entries, response, options) for entries in models]
    worst = Verdict(claims).decisive
    claim = claims[0] if worst is None else worst
    if claim.reason is Reason.PARTIAL_MODEL and not response.models and not response.value_lists:
        claim = Claim("model", Reason.NO_EVIDENCE, "the answer is sat, but it prints no model")
    claim.query = query.number
    return claim


def _judge(
    query: Query, transcript: Transcript, entries: list[int], response: Response, options: Options
) -> Claim:
    claim = _judge_as_read(query, transcript, entries, response, options, False)
    text = transcript.tokens.text
    if "\\" in text and "\\u" not in text:
        legacy = _judge_as_read(query, transcript, entries, response, options, True)
        if legacy.outcome is not claim.outcome:
            return _by_its_escapes(claim, legacy, query, text)
    return claim


def _by_its_escapes(standard: Claim, legacy: Claim, query: Query, text: str) -> Claim:
    """Old releases of z3 and CVC4 write `\\x00` in strings, and wrap a model in `(model`.

    A backslash that may have come from the problem is no sign of age, and an old solver would
    have read the problem's own strings differently too.
    """
    note = "the model's strings have the escapes from before SMT-LIB 2.6, such as \\x00"
    is_wrapped = "(model" in text
    may_be_echoed = any("\\" in script for script in {a.script_text for a in query.assertions})
    if not may_be_echoed and (is_wrapped or "\\x" in text):
        legacy.details += (note,)
        return legacy
    if not is_wrapped and standard.outcome is not Outcome.REFUTED:
        return standard
    summary = f"{standard.summary}, unless {note}"
    return Claim("model", Reason.AMBIGUOUS_CONVENTION, summary, facts=standard.facts)


def _judge_as_read(
    query: Query,
    transcript: Transcript,
    entries: list[int],
    response: Response,
    options: Options,
    legacy_strings: bool,
) -> Claim:
    tokens, model = transcript.tokens, Model()
    reader = ValueReader(tokens, query.scope, model.domains, options.limits)
    reader.legacy_strings = legacy_strings
    definitions = ModelReader(reader, model)
    try:
        definitions.read(entries)
        printed = [pair for start in response.value_lists for pair in read_values(reader, start)]
    except IllFormed as error:
        line = tokens.line(tokens.position())
        summary = f"line {line} of the answer: {error}"
        return Claim("model", Reason.ILL_FORMED_MODEL, summary, facts={"answer_line": line})
    except Malformed as error:
        raise transcript.source.error(tokens.line(tokens.position()), str(error)) from None
    except Unsupported as unsupported:
        return Claim("model", Reason.UNSUPPORTED, f"the model uses {unsupported}")
    claim = _circle(definitions)
    if claim is None:
        claim = _evaluate(query, model, printed, options)
    if claim.outcome is Outcome.REFUTED and reader.rounded_decimal:
        claim.details += (
            f"{reader.rounded_decimal} may be a rounded irrational: Yices prints those as decimals",
        )
    if claim.reason is Reason.PARTIAL_MODEL and not model.definitions:
        claim.facts["unknown_names"] = definitions.strangers
    return claim


def _circle(definitions: ModelReader) -> Claim | None:
    if not definitions.dependent:
        return None
    from referee.smt.dialects.circles import find_circle

    names = find_circle(definitions.model, definitions.dependent)
    if not names:
        return None
    if definitions.recursive.issuperset(names):
        return Claim("model", Reason.UNSUPPORTED, f"the model defines {names[0]} by recursion")
    summary = f"{names[0]} is defined in a circle: {' uses '.join([*names[:8], names[0]])}"
    return Claim("model", Reason.ILL_FORMED_MODEL, summary)


def _evaluate(query: Query, model: Model, printed: list[PrintedValue], options: Options) -> Claim:
    limits, doubtful = options.limits, None
    if query.recursive:
        from referee.smt.evaluation.termination import doubtful_function

        doubtful = doubtful_function(query.recursive)
    if doubtful is not None:
        limits = limits._replace(max_steps=limits.max_steps // _DOUBTFUL_STEPS_DIVISOR)
    evaluator = Evaluator(model, limits, options.deadline)
    try:
        claim = _judge_all(query, evaluator, printed)
    except IllFormed as error:
        return Claim("model", Reason.ILL_FORMED_MODEL, str(error))
    except TimeLimit:
        raise
    except Undecided as undecided:
        claim = Claim("model", undecided.reason or Reason.NO_EVIDENCE, str(undecided))
    if doubtful is None or claim.outcome is Outcome.REFUTED:
        return claim
    summary = f"the recursive definition of {doubtful.name} is not shown to terminate"
    return Claim("model", Reason.UNSUPPORTED, f"{summary}, so it may be a false axiom")


def _judge_all(query: Query, evaluator: Evaluator, printed: list[PrintedValue]) -> Claim:
    if not printed:
        return judge_assertions(query.assertions, evaluator)
    from referee.judge.smt.printed_values import adopt_values, wrong_value

    adopt_values(printed, evaluator)
    claim = judge_assertions(query.assertions, evaluator)
    wrong = None if claim.outcome is Outcome.REFUTED else wrong_value(printed, evaluator)
    return claim if wrong is None else wrong
