"""Bitwuzla's wheel as a program that answers SMT-LIB on standard input."""

from __future__ import annotations

import ctypes
import os

import bitwuzla

from .framing import error_response, head, standard_input

_flush = ctypes.CDLL(None).fflush


def main(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print("Bitwuzla", bitwuzla.version(), bitwuzla.git_id())
        return 0
    parser = _parser(arguments, "")
    leading_options: str | None = ""
    for command in standard_input():
        try:
            parser.parse(command, False, False)
        except bitwuzla.BitwuzlaException as error:
            # The parser is unusable after an error, so this ends as Bitwuzla's own program does.
            print(error_response(error), flush=True)
            return 1
        _flush(None)
        name = head(command)
        if name == "exit":
            break
        if name == "set-option" and leading_options is not None:
            leading_options += command
            parser = _parser(arguments, leading_options)
        elif name != "set-info":
            leading_options = "" if name == "reset" else None
    return 0


def _parser(arguments: list[str], commands: str) -> bitwuzla.Parser:
    """The options are fixed when the first call to `parse` ends, so that one must set them all."""
    options = bitwuzla.Options()
    options.set_args(*arguments)
    parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
    if commands:
        output = os.dup(1)
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        parser.parse(commands, False, False)
        _flush(None)
        os.dup2(output, 1)
        os.close(output)
    return parser
