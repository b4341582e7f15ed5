"""Finds a theory's operator by name. Floating point and strings are loaded on first use."""

from typing import Final

from referee.smt.syntax.terms import Op
from referee.smt.theories import arithmetic, arrays, bitvectors, core, extensions

_LOADED: Final[dict[str, Op]] = {
    **core.OPERATORS,
    **arithmetic.OPERATORS,
    **arrays.OPERATORS,
    **bitvectors.OPERATORS,
    **extensions.OPERATORS,
}
_FLOAT_PREFIXES: Final = ("fp", "to_fp", "round", "RN", "RT", "NaN", "+oo", "-oo", "+zero", "-zero")
_STRING_PREFIXES: Final = ("str.", "re.", "int.to", "char")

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
    if name.startswith(_FLOAT_PREFIXES):
        from referee.smt.theories.floats import OPERATORS as FLOAT_OPERATORS

        _LOADED.update(FLOAT_OPERATORS)
    elif name.startswith(_STRING_PREFIXES):
        from referee.smt.theories.strings import OPERATORS as STRING_OPERATORS

        _LOADED.update(STRING_OPERATORS)
    return _LOADED.get(name)


def is_foreign(name: str) -> bool:
    return name in _FOREIGN or name.startswith(_FOREIGN_PREFIXES)
