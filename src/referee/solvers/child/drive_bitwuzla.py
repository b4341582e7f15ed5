"""Bitwuzla's wheel as a program that answers SMT-LIB on standard input."""

from __future__ import annotations

import ctypes

import bitwuzla

from .framing import error_response, head, standard_input


def main(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print("Bitwuzla", bitwuzla.version(), bitwuzla.git_id())
        return 0
    options = bitwuzla.Options()
    options.set_args(*arguments)
    terms = bitwuzla.TermManager()
    parser = bitwuzla.Parser(terms, options)
    flush = ctypes.CDLL(None).fflush
    for command in standard_input():
        try:
            parser.parse(command, False, False)
        except bitwuzla.BitwuzlaException as error:
            # The parser is unusable after an error, so this ends as Bitwuzla's own program does.
            print(error_response(error), flush=True)
            return 1
        flush(None)
        if head(command) == "exit":
            break
    return 0
