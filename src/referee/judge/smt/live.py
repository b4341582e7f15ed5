"""Answers SMT-LIB commands as they arrive. Each `sat` and `unsat` rests on checked evidence."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, TextIO

import referee
from referee.judge.options import Options
from referee.judge.smt.evidence import Certified, Satisfied, settle
from referee.judge.smt.model_text import evaluator_of
from referee.smt.evaluation.values import Open
from referee.smt.syntax.errors import Malformed, Unsupported
from referee.smt.syntax.lexer import Tokens, expression_spans, joined
from referee.smt.syntax.printer import Printer, value_text
from referee.smt.syntax.reader import Reader
from referee.smt.syntax.requests import OBJECTIVES, is_request
from referee.smt.syntax.scopes import Assertion, Query
from referee.smt.syntax.script import Script
from referee.smt.syntax.terms import Term
from referee.source import Source
from referee.verdict import InputError, Undecided

_NAME: Final = "<stdin>"
_UNREADABLE_STATUS: Final = 2
_QUOTED: Final = re.compile(r'"[^"]*"|\|[^|]*\||;[^\n]*')


def answer_commands(commands: Iterable[str], output: TextIO, options: Options) -> int:
    """Answer until `exit` or the end of the lines. The exit status is 2 after bad input, else 0."""
    session = _Session(options)
    for text, line in _whole_commands(commands):
        if response := session.respond(text, line):
            print(response, file=output, flush=True)
        if session.script.exited:
            break
    return _UNREADABLE_STATUS if session.met_bad_input else 0


def _whole_commands(lines: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each command with its line, as soon as the parentheses balance; at the end, what is left."""
    held: list[str] = []
    unclosed, depth, first = "", 0, 1
    for line in lines:
        held.append(line.removeprefix("\ufeff"))
        bare = _QUOTED.sub("", unclosed + line)
        unclosed = unclosed + line if '"' in bare or "|" in bare else ""
        depth += 0 if unclosed else bare.count("(") - bare.count(")")
        if depth <= 0 and not unclosed:
            yield from _split("".join(held), first)
            held, depth, first = [], 0, first + len(held)
    yield from _split("".join(held), first)


def _split(text: str, line: int) -> Iterator[tuple[str, int]]:
    done = 0
    for _, end in [*expression_spans(text), (0, len(text))]:
        if _QUOTED.sub(lambda match: match[0][0].strip(";"), text[done:end]).strip():
            yield text[done:end], line
        line += text.count("\n", done, end)
        done = end


def _string(text: str) -> str:
    return '"{}"'.format(" ".join(text.replace('"', '""').split()))


class _Refusal(Exception):
    """A well-formed request that has no answer now."""


class _Session:
    def __init__(self, options: Options) -> None:
        self.script = Script(Source(_NAME, "", options.limits))
        self.met_bad_input = False
        self._options = options
        self._settings: dict[str, str] = {}
        self._result: Satisfied | Certified | None = None
        self._assumptions: list[Assertion] = []
        self._why_unknown = ""
        self._doubt = ""
        """An unsupported command, after which no query can be trusted until a reset."""
        self._questions: dict[str, Callable[[Tokens], str]] = {
            "echo": Tokens.take,
            "get-info": self._info,
            "get-model": lambda _: self._model().rstrip(),
            "get-option": self._option,
            "get-proof": self._proof,
            "get-unsat-assumptions": self._unsat_assumptions,
            "get-unsat-core": self._unsat_core,
            "get-value": self._values,
            "set-info": lambda _: self._success(),
            "set-option": self._set_option,
        }

    def respond(self, text: str, line: int) -> str:
        try:
            return self._run(text, line)
        except InputError as error:
            self.met_bad_input = True
            return f"(error {_string(str(error))})"
        except (_Refusal, Undecided, Unsupported) as refusal:
            return f"(error {_string(str(refusal))})"

    def _run(self, text: str, line: int) -> str:
        try:
            query = self.script.feed(text, line)
        except Undecided as unsupported:
            self._doubt, self._result = str(unsupported), None
            return "unsupported"
        if query is not None:
            return self._check(query)
        command = self.script.command
        if command in self._questions:
            tokens = Tokens(text, first_line=line)
            tokens.take(), tokens.take()
            try:
                return self._questions[command](tokens)
            except Malformed as error:
                raise InputError(_NAME, tokens.line(tokens.position()), str(error)) from None
        if is_request(command) or command in OBJECTIVES:
            return "unsupported"
        self._result, response = None, self._success()
        if command == "reset":
            self._settings, self._doubt = {}, ""
        return response

    def _success(self) -> str:
        return "success" if self._settings.get(":print-success") == "true" else ""

    def _check(self, query: Query) -> str:
        self._result, self._why_unknown = None, self._doubt
        self._assumptions = query.assertions[len(query.scope.assertions) :]
        if self._doubt:
            return "unknown"
        try:
            self._result = settle(query, self._options)
        except (Undecided, MemoryError) as error:
            self._why_unknown = str(error) or "the memory ran out"
            return "unknown"
        return "sat" if isinstance(self._result, Satisfied) else "unsat"

    def _set_option(self, tokens: Tokens) -> str:
        keyword = tokens.take()
        self._settings[keyword] = joined(tokens.expression())
        return self._success()

    def _option(self, tokens: Tokens) -> str:
        keyword = tokens.take()
        is_off = keyword in (":print-success", ":global-declarations")
        default = (
            "true" if keyword.startswith(":produce-") else "false" if is_off else "unsupported"
        )
        return self._settings.get(keyword, default)

    def _info(self, tokens: Tokens) -> str:
        keyword = tokens.take()
        value = {
            ":assertion-stack-levels": str(self.script.scope.depth),
            ":error-behavior": "continued-execution",
            ":name": _string("referee"),
            ":reason-unknown": _string(self._why_unknown),
            ":version": _string(referee.__version__),
        }.get(keyword)
        return "unsupported" if value is None else f"({keyword} {value})"

    def _model(self) -> str:
        if not isinstance(self._result, Satisfied):
            raise _Refusal("there is no model: the last answer about these assertions was not sat")
        return self._result.model

    def _refutation(self) -> Certified:
        if not isinstance(self._result, Certified):
            raise _Refusal("the last answer about these assertions was not unsat")
        return self._result

    def _values(self, tokens: Tokens) -> str:
        evaluator = evaluator_of(self._model(), self.script.scope, self._options)
        reader = Reader(tokens, self.script.scope, self._options.limits)
        pairs = []
        tokens.expect("(")
        while not tokens.closes():
            start = tokens.position()
            text = joined(tokens.expression())
            tokens.seek(start)
            term = reader.term()
            value = evaluator.value(term)
            if isinstance(value, Open):
                raise _Refusal(f"the model leaves {text} open")
            pairs.append(f"({text} {value_text(value, term.sort)})")
        return f"({' '.join(pairs)})"

    def _proof(self, _: Tokens) -> str:
        artifact = self._refutation().claim.artifact
        assert artifact is not None
        return '(certificate "{}")'.format(artifact.text.replace('"', '""'))

    def _unsat_core(self, _: Tokens) -> str:
        return f"({' '.join(each.name for each in self._refutation().core if each.name)})"

    def _unsat_assumptions(self, _: Tokens) -> str:
        used = [each for each in self._refutation().core if each in self._assumptions]
        printer = Printer(self.script.scope.symbols)
        for name, meaning in self.script.scope.symbols.items():
            if isinstance(meaning, Term):
                printer.names.setdefault(meaning, name)
        return f"({' '.join(printer.text(each.term) for each in used)})"
