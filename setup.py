"""Compiles the hot trusted modules with mypyc. Everything else is in pyproject.toml."""

import os
import sys
from glob import glob

from setuptools import setup

# One library per family, so that checking an SMT model loads nothing of the linear one.
COMPILED = {
    "referee.smt._compiled": [
        "smt/evaluation/arrays.py",
        "smt/syntax/applications.py",
        "smt/syntax/builtins.py",
        "smt/syntax/copies.py",
        "smt/syntax/declarations.py",
        "smt/evaluation/domains.py",
        "smt/evaluation/equality.py",
        "smt/evaluation/evaluator.py",
        "smt/syntax/forms.py",
        "smt/syntax/lexer.py",
        "smt/evaluation/model.py",
        "smt/syntax/names.py",
        "smt/syntax/numbers.py",
        "smt/syntax/operators.py",
        "smt/syntax/reader.py",
        "smt/syntax/scopes.py",
        "smt/syntax/script.py",
        "smt/syntax/sort_reader.py",
        "smt/syntax/sorts.py",
        "smt/evaluation/tables.py",
        "smt/syntax/terms.py",
        "smt/syntax/transcript.py",
        "smt/evaluation/values.py",
        "smt/dialects/definitions.py",
        "smt/dialects/get_value.py",
        "smt/dialects/overrides.py",
        "smt/dialects/values.py",
        "smt/dialects/yices.py",
        "smt/refutation/quantifiers.py",
        "smt/theories/arithmetic.py",
        "smt/theories/arrays.py",
        "smt/theories/bitvectors.py",
        "smt/theories/core.py",
        "smt/theories/datatypes.py",
        "smt/theories/extensions.py",
    ],
    "referee.linear._compiled": [
        "linear/numbers.py",
        "linear/packed.py",
        "linear/problem.py",
        "linear/point.py",
        "linear/sums.py",
        "linear/whole.py",
        "linear/digits.py",
        "linear/violation.py",
        "linear/answers/cbc.py",
        "linear/answers/decimals.py",
        "linear/answers/glpk.py",
        "linear/answers/gurobi.py",
        "linear/answers/highs.py",
        "linear/answers/names.py",
        "linear/answers/plain.py",
        "linear/answers/records.py",
        "linear/answers/scip.py",
        "linear/answers/sheet.py",
        "linear/answers/table.py",
        "linear/formats/builder.py",
        "linear/formats/lp.py",
        "linear/formats/lp_bounds.py",
        "linear/formats/lp_plain.py",
        "linear/formats/lp_tokens.py",
        "linear/formats/mps.py",
        "linear/formats/mps_bounds.py",
        "linear/formats/mps_extensions.py",
        "linear/formats/mps_matrix.py",
        "linear/vipr/*.py",
    ],
}
DIRECT_CALLS = ["-fno-semantic-interposition", "-fno-plt"]


def extensions():
    # Only a wheel is compiled: an editable install must keep running the source.
    if os.environ.get("REFEREE_COMPILE") == "0" or "bdist_wheel" not in sys.argv:
        return []
    from mypyc.build import mypycify

    groups = [(sorted(modules(patterns)), library) for library, patterns in COMPILED.items()]
    paths = [path for group, _ in groups for path in group]
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent"]
    level = os.environ.get("MYPYC_OPT_LEVEL", "2")
    built = mypycify([*flags, *paths], separate=groups, opt_level=level, debug_level="0")
    for extension in built:
        # Without a C compiler the same modules run as plain Python.
        extension.optional = True
        if sys.platform == "linux":
            # Or else no call within a library is inlined, and each goes through its symbol table.
            extension.extra_compile_args = [*extension.extra_compile_args, *DIRECT_CALLS]
    return built


def modules(patterns):
    for pattern in patterns:
        yield from (p for p in glob(f"src/referee/{pattern}") if not p.endswith("__init__.py"))


setup(ext_modules=extensions(), options={"build_ext": {"parallel": len(COMPILED)}})
