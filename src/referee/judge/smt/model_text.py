"""Reads the text of a model that is already judged, to show it or to ask it for values."""

from referee.judge.options import Options
from referee.judge.smt.printed_values import adopt_values, read_printed
from referee.judge.smt.replies import Replies
from referee.smt.dialects.circles import find_circle
from referee.smt.dialects.definitions import ModelReader
from referee.smt.dialects.values import ValueReader
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.syntax.errors import Unsupported
from referee.smt.syntax.lexer import joined, name_of
from referee.smt.syntax.scopes import Query, Scope
from referee.smt.syntax.script import Script
from referee.smt.syntax.terms import Function
from referee.smt.syntax.transcript import Transcript, members
from referee.source import Source


def _entries(model: str) -> tuple[Transcript, list[int]]:
    transcript = Transcript(Source("model", model))
    replies = transcript.responses[-1].replies
    return transcript, [entry for reply in replies for entry in reply.entries]


def model_values(model: str) -> dict[str, str]:
    """The text of each symbol's value. That of a function is a `lambda`."""
    return _entry_values(*_entries(model))


def answer_values(problem: Source, answer: Source) -> dict[int, dict[str, str]]:
    """For a page: the printed values of each query that has any, by its number. None is judged."""
    script = Script(problem)
    transcript = Transcript(answer, script.text)
    responses = transcript.responses[1:] or transcript.responses
    values = {}
    for response, query in zip(responses, script.queries(), strict=False):
        replies = Replies(query, transcript, response)
        entries = _entry_values(transcript, replies.models[0] if replies.models else [])
        printed = {name: text for name, text in entries.items() if not _is_echo(name, query.scope)}
        for answered in replies.value_lists:
            pairs = map(members, members(transcript.words(answered.reply)))
            printed |= {joined(term): joined(value) for term, value in pairs}
        if printed:
            values[query.number] = printed
    return values


def _is_echo(token: str, scope: Scope) -> bool:
    """Whether the problem itself defines the name, so that a model's definition is ignored."""
    name = name_of(token)
    is_declared = any(isinstance(op, Function) and op.body is None for op in scope.ranked(name))
    return name in scope.symbols and not is_declared


def _entry_values(transcript: Transcript, entries: list[int]) -> dict[str, str]:
    tokens, values = transcript.tokens, {}
    for entry in entries:
        tokens.seek(entry)
        keyword = tokens.take() if tokens.take() == "(" else ""
        if keyword == "define-fun":
            name, parameters, _, body = (tokens.expression() for _ in range(4))
            words = body if len(parameters) == 2 else ["(", "lambda", *parameters, *body, ")"]
            values[name[0]] = joined(words)
        elif keyword in ("=", "function", "define-const"):
            symbol = tokens.take()
            if keyword != "=":
                tokens.expression()
            values[symbol] = joined(tokens.rest_of_list()[:-1])
    return values


def evaluator_of(model: str, scope: Scope, options: Options) -> Evaluator:
    return _read(*_entries(model), scope, options)[0]


def printed_evaluator(query: Query, replies: Replies, options: Options) -> Evaluator | None:
    """That of the first model and the printed values, with nothing chosen by us."""
    entries = replies.models[0] if replies.models else []
    try:
        evaluator, reader = _read(replies.transcript, entries, query.scope, options)
        adopt_values(read_printed(query, replies.value_lists, reader).values, evaluator)
    except Unsupported:
        return None
    return evaluator


def _read(
    transcript: Transcript, entries: list[int], scope: Scope, options: Options
) -> tuple[Evaluator, ValueReader]:
    model = Model()
    reader = ValueReader(transcript.tokens, scope, model.domains, options.limits)
    definitions = ModelReader(reader, model)
    definitions.read(entries)
    if find_circle(model, definitions.dependent):
        raise Unsupported("a model that is defined in a circle")
    return Evaluator(model, options.limits, options.search_deadline()), reader
