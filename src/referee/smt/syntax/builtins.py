"""Finds a theory's operator by name. Theories that many scripts lack are loaded on first use."""

from importlib import import_module
from typing import Final

from referee.smt.syntax.terms import Op
from referee.smt.theories import arithmetic, arrays, core

_LOADED: Final[dict[str, Op]] = {**core.OPERATORS, **arithmetic.OPERATORS, **arrays.OPERATORS}
# How the names of each theory's operators start.
_PREFIXES: Final[dict[str, tuple[str, ...]]] = {
    "bitvectors": (
        *("bv", "concat", "repeat", "extract", "zero_", "sign_", "rotate_"),
        *("ubv_", "sbv_", "int_to_", "int2", "nat2"),
    ),
    "floats": ("fp", "to_fp", "round", "RN", "RT", "NaN", "+oo", "-oo", "+zero", "-zero"),
    "strings": ("str.", "re.", "int.to", "char"),
    "extensions": ("implies", "if", "at-", "pb", "partial-", "linear-", "tree-", "piecewise-"),
}

# Operators and sorts of solvers' own theories: `unsupported`, where any other name is a mistake.
_FOREIGN_PREFIXES: Final = (
    *("seq.", "set.", "bag.", "rel.", "ff.", "tuple", "table.", "sep.", "nullable.", "real."),
    *("str.", "re.", "fp.", "int.", "char.", "fmf.", "bv", "ext_rotate_", "#f"),
)
_FOREIGN: Final = frozenset(
    {"sin", "cos", "tan", "csc", "sec", "cot", "asin", "acos", "atan", "sinh", "cosh", "tanh"}
    | {"exp", "log", "sqrt", "pi", "euler", "rem", "iand", "witness", "choice", "eqrange"}
    | {"arcsin", "arccos", "arctan", "arccsc", "arcsec", "arccot", "asinh", "acosh", "atanh"}
    | {"map", "default", "update", "update-field", "transitive-closure"}
    | {"union", "intersection", "setminus", "complement", "subset", "member", "singleton"}
    | {"insert", "card", "mkTuple", "pto", "sep", "wand", "bit2bool", "mkbv", "to_ieee_bv"}
    | {"div_total", "mod_total", "/_total", "divides", "bag", "piand"}
)
FOREIGN_SORTS: Final = frozenset(
    {"Seq", "Set", "Bag", "Tuple", "UnitTuple", "Relation", "Table", "Nullable", "FiniteField"}
    | {"List", "RegEx", "Unicode", "Char"}
)


def builtin(name: str) -> Op | None:
    op = _LOADED.get(name)
    if op is not None:
        return op
    for theory, prefixes in _PREFIXES.items():
        if name.startswith(prefixes):
            _LOADED.update(import_module(f"referee.smt.theories.{theory}").OPERATORS)
    return _LOADED.get(name)


def is_foreign(name: str) -> bool:
    return name in _FOREIGN or name.startswith(_FOREIGN_PREFIXES)
