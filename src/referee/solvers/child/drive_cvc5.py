"""cvc5's wheel as a program that answers SMT-LIB on standard input."""

from __future__ import annotations

import cvc5

from .framing import error_response, head, standard_input
from .options import named_values

# The library knows only the long names.
_SHORT = {"-i": "--incremental", "-m": "--produce-models", "-q": "--verbosity=-1"}


class _Instance:
    def __init__(self, arguments: list[str]) -> None:
        # Releases before 1.2 have no term manager.
        self.terms = cvc5.TermManager() if hasattr(cvc5, "TermManager") else None
        self.solver = cvc5.Solver(self.terms) if self.terms else cvc5.Solver()
        # The defaults of cvc5's own program, where the library's differ.
        self.solver.setOption("incremental", "false")
        self.solver.setOption("output-language", "smt2")
        for name, value in named_values([_SHORT.get(word, word) for word in arguments]):
            self.solver.setOption(name, value)
        self.symbols = cvc5.SymbolManager(self.terms or self.solver)
        self.parser = cvc5.InputParser(self.solver, self.symbols)

    def respond(self, text: str) -> str:
        try:
            self.parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "stdin")
            return str(self.parser.nextCommand().invoke(self.solver, self.symbols))
        except RuntimeError as error:
            return error_response(error) + "\n"


def main(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        print("cvc5", cvc5.Solver().getVersion().decode())
        return 0
    instance = _Instance(arguments)
    for command in standard_input():
        name = head(command)
        if name == "reset":
            confirms = instance.solver.getOption("print-success") == "true"
            instance = _Instance(arguments)
            print("success\n" if confirms else "", end="", flush=True)
        else:
            print(instance.respond(command), end="", flush=True)
        if name == "exit":
            break
    return 0
