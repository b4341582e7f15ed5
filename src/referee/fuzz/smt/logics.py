"""The logics in which problems are generated."""

from collections.abc import Callable
from typing import Final, NamedTuple

from referee.fuzz.smt import theories as t
from referee.fuzz.smt.vocabulary import Vocabulary

# Shares of a run that names no profile. Solvers take long on a few of the hard problems, and
# need options for, or print partial models of, those that run only on request.
_USUAL: Final = 4
_HARD: Final = 1
_ON_REQUEST: Final = 0


class Logic(NamedTuple):
    name: str
    """What `set-logic` says."""
    description: str
    theories: tuple[Callable[[Vocabulary], None], ...]
    assertions: int
    """About how many random assertions make both answers equally likely."""
    weight: int = _USUAL
    partial: bool = False
    """Whether results that the standard leaves open may matter."""


_DIVISIONS: Final = (t.integers, t.integer_division)
_NONLINEAR: Final = (*_DIVISIONS, t.integer_products)
_STRINGS: Final = (t.integers, t.strings, t.string_positions)

LOGICS: Final = {
    "qf_uf": Logic("QF_UF", "uninterpreted functions", (t.uninterpreted_sort, t.functions), 6),
    "qf_idl": Logic("QF_IDL", "integer differences", (t.integer_differences,), 4),
    "qf_rdl": Logic("QF_RDL", "real differences", (t.real_differences,), 4),
    "qf_lia": Logic("QF_LIA", "linear integer arithmetic", (t.integers,), 5),
    # The standard keeps div, mod and abs out of the linear logics.
    "divisions": Logic("QF_NIA", "linear integer arithmetic, div, mod and abs", _DIVISIONS, 6, 8),
    "qf_lra": Logic("QF_LRA", "linear real arithmetic", (t.reals,), 6),
    "qf_lira": Logic("QF_LIRA", "integers and reals", (t.integers, t.reals, t.conversions), 7),
    "qf_nia": Logic("QF_NIA", "nonlinear integer arithmetic", _NONLINEAR, 6, _HARD),
    "qf_nra": Logic("QF_NRA", "nonlinear real arithmetic", (t.reals, t.real_products), 5, _HARD),
    "qf_uflia": Logic("QF_UFLIA", "functions of integers", (t.integers, t.functions), 11),
    "qf_uflra": Logic("QF_UFLRA", "functions of reals", (t.reals, t.functions), 11),
    "qf_bv": Logic("QF_BV", "bit-vectors of 1 to 16 bits", (t.bit_vectors,), 4),
    "qf_ufbv": Logic("QF_UFBV", "functions of bit-vectors", (t.bit_vectors, t.functions), 7),
    "qf_abv": Logic("QF_ABV", "arrays of bit-vectors", (t.bit_vectors, t.arrays), 6),
    "qf_ax": Logic(
        "QF_AX",
        "arrays of uninterpreted sorts",
        (t.uninterpreted_sort, t.uninterpreted_sort, t.arrays),
        7,
    ),
    "qf_alia": Logic("QF_ALIA", "arrays of integers", (t.integers, t.arrays), 9, _HARD),
    "qf_auflia": Logic(
        "QF_AUFLIA", "arrays and functions", (t.integers, t.arrays, t.functions), 12, _HARD
    ),
    "qf_dt": Logic("QF_DT", "enumerations, lists and records", (t.datatypes,), 5),
    "qf_ufdtlia": Logic(
        "QF_UFDTLIA", "datatypes and functions", (t.integers, t.datatypes, t.functions), 9
    ),
    "qf_fp": Logic("QF_FP", "Float32 sums, products and comparisons", (t.single_floats,), 3, _HARD),
    "qf_bvfp": Logic(
        "QF_BVFP", "Float32 and bit-vectors", (t.bit_vectors, t.single_floats), 4, _HARD
    ),
    "qf_s": Logic("QF_S", "strings and regular expressions", (t.strings,), 3, _HARD),
    "qf_slia": Logic("QF_SLIA", "strings with lengths, positions and numerals", _STRINGS, 4, _HARD),
    "bv": Logic("BV", "quantifiers over 1 to 4 bits", (t.quantifiers, t.bit_vectors), 4),
    "ufdt": Logic(
        "UFDT", "quantifiers over enumerations", (t.quantifiers, t.datatypes, t.functions), 8
    ),
    "small-floats": Logic(
        "QF_BVFP",
        "every floating-point operator, in formats of 7 to 10 bits",
        (t.bit_vectors, t.small_floats),
        4,
        _ON_REQUEST,
    ),
    "real-floats": Logic(
        "QF_FPLRA", "small floats and reals", (t.reals, t.small_floats), 4, _ON_REQUEST
    ),
    "replacements": Logic(
        "QF_SLIA",
        "strings with replace_all and replace_re",
        (*_STRINGS, t.string_replacements),
        3,
        _ON_REQUEST,
    ),
    "partial": Logic(
        "ALL",
        "division by zero, and selectors of the wrong constructor",
        (*_NONLINEAR, t.datatypes),
        6,
        _ON_REQUEST,
        partial=True,
    ),
}
