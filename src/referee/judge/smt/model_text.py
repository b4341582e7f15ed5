"""Reads the text of a model that is already verified, to show it or to ask it for values."""

from referee.judge.options import Options
from referee.smt.dialects.definitions import ModelReader
from referee.smt.dialects.values import ValueReader
from referee.smt.evaluation.evaluator import Evaluator
from referee.smt.evaluation.model import Model
from referee.smt.syntax.lexer import joined
from referee.smt.syntax.scopes import Scope
from referee.smt.syntax.transcript import Transcript
from referee.source import Source


def _entries(model: str) -> tuple[Transcript, list[int]]:
    transcript = Transcript(Source("model", model))
    return transcript, [entry for entries in transcript.responses[-1].models for entry in entries]


def model_values(model: str) -> dict[str, str]:
    """The text of each symbol's value. That of a function is a `lambda`."""
    transcript, entries = _entries(model)
    tokens, values = transcript.tokens, {}
    for entry in entries:
        tokens.seek(entry)
        if tokens.take() == "(" and tokens.take() == "define-fun":
            name, parameters, _, body = (tokens.expression() for _ in range(4))
            words = body if len(parameters) == 2 else ["(", "lambda", *parameters, *body, ")"]
            values[name[0]] = joined(words)
    return values


def evaluator_of(model: str, scope: Scope, options: Options) -> Evaluator:
    transcript, entries = _entries(model)
    parsed = Model()
    reader = ValueReader(transcript.tokens, scope, parsed.domains, options.limits)
    ModelReader(reader, parsed).read(entries)
    return Evaluator(parsed, options.limits, options.search_deadline())
