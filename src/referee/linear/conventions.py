"""The corners of the file formats on which established readers disagree."""

from enum import Enum
from typing import Final, NamedTuple


class Readings(NamedTuple):
    ours: str
    theirs: str = ""
    """Completes a sentence that starts with a solver's name."""
    solvers: tuple[str, ...] = ()
    """Those known to take the other reading. The rest agree with us or refuse the file."""


class Corner(Enum):
    NEGATIVE_UPPER = Readings(
        "a negative UP bound leaves the lower bound at 0",
        "makes the lower bound -infinity after a negative UP bound",
        ("cbc", "cplex", "docplex", "gurobi"),
    )
    LP_NEGATIVE_UPPER = Readings("a negative upper bound leaves the lower bound at 0")
    MARKER_LOWER_ONLY = Readings(
        "an integer marker column with only a lower bound has no upper bound",
        "keeps the upper bound 1 of an integer marker column",
        ("glpk",),
    )
    MARKER_NO_BOUNDS = Readings(
        "an integer marker column with no bounds is binary",
        "gives an integer marker column no upper bound",
        ("lp_solve",),
    )
    MARKER_SEMICONTINUOUS = Readings(
        "an integer marker column with an SC bound stays integer",
        "makes a column with an SC bound continuous",
        ("highs",),
    )
    OBJECTIVE_RHS = Readings(
        "the RHS of the objective row is the negated objective constant",
        "adds the RHS of the objective row as the constant, where others subtract it",
        ("glpk", "lp_solve"),
    )
    OBJSENSE = Readings("OBJSENSE is obeyed: maximise", "ignores OBJSENSE and minimises", ("cbc",))
    INLINE_OBJSENSE = Readings(
        "OBJSENSE on one line is obeyed: maximise",
        "ignores an OBJSENSE on one line and minimises",
        ("cbc", "cplex", "lp_solve"),
    )
    SENSE_COMMENT = Readings(
        "*SENSE:Maximize is only a comment: minimise, or add an OBJSENSE section",
        "may have maximised, which a file of PuLP's says only in a comment",
        # A list of values, which names no solver, may be PuLP's own.
        ("", "cbc", "cplex", "glpk", "gurobi", "highs", "lp_solve", "scip"),
    )
    OBJNAME = Readings(
        "OBJNAME is obeyed", "ignores OBJNAME and optimises the first N row", ("highs",)
    )
    SECOND_SET = Readings(
        "only the first RHS, RANGES or BOUNDS set counts",
        "merges all RHS, RANGES and BOUNDS sets",
        ("highs", "lp_solve"),
    )
    REPEATED_VALUE = Readings(
        "of a repeated bound, RHS or range, the last wins",
        "keeps the first of a repeated bound, RHS or range",
        ("gurobi", "highs"),
    )
    BINARY_AFTER_BOUND = Readings(
        "BV replaces a column's earlier bounds",
        "keeps a tighter bound that comes before BV",
        ("gurobi", "scip"),
    )
    LOWER_AFTER_BINARY = Readings(
        "LO after BV leaves the upper bound at 1", "drops BV's upper bound after LO", ("scip",)
    )
    ZERO_SEMICONTINUOUS = Readings(
        "an SC bound of 0 is no upper bound",
        "takes an SC bound of 0 to be the upper bound 0",
        ("cplex", "docplex", "gurobi", "highs", "scip"),
    )
    FREE_AFTER_UPPER = Readings(
        "free removes an earlier upper bound",
        "keeps an upper bound that comes before free",
        ("cbc", "gurobi", "scip"),
    )
    LP_REPEATED_BOUND = Readings("of a repeated bound, the last wins")
    REPEATED_COEFFICIENT = Readings(
        "repeated coefficients are summed",
        "keeps the first of a repeated coefficient",
        ("gurobi", "highs"),
    )
    REPEATED_COST = Readings(
        "repeated costs are summed", "keeps the last of a repeated cost", ("cplex", "scip")
    )
    REPEATED_TERM = Readings("the coefficients of a repeated term are summed")
    SPLIT_COLUMN = Readings("entries of one column that are not adjacent are merged")
    TINY_COEFFICIENT = Readings(
        "a coefficient of 1e-9 or less is kept",
        "drops coefficients of 1e-9 or less",
        ("highs", "scip"),
    )
    D_EXPONENT = Readings(
        "D marks an exponent, so 1.5D1 is 15", "stops reading a number at a D", ("scip",)
    )
    HUGE_LIMIT = Readings(
        "a bound or RHS of 1e20 or more is infinite",
        "takes a bound or RHS of 1e20 or more as finite",
        ("glpk", "lp_solve"),
    )
    VAST_LIMIT = Readings(
        "a bound or RHS of 1e30 or more is infinite",
        "takes a bound or RHS of 1e30 or more as finite",
        ("glpk",),
    )
    OBJECTIVE_CONSTANT = Readings(
        "the constant in the objective is kept", "drops the objective's constant", ("cbc", "gurobi")
    )
    PULP_FILE = Readings("a file that PuLP wrote lacks any constant that its objective had")
    CPLEX_MPS = Readings("a file that CPLEX wrote minimises, though its model may have maximised")
    LEFT_CONSTANT = Readings(
        "a constant on the left-hand side moves to the right",
        "drops a constant on the left-hand side",
        ("highs",),
    )
    TWO_SIDED_ROW = Readings("a row with two sides is a range")
    BINARY_BOUNDS = Readings(
        "the bounds of a Binary column are intersected with 0..1",
        "lets a Binary column keep its other bounds",
        ("glpk", "highs"),
    )
    SHORT_KEYWORD = Readings(
        "gen and bin declare integer columns",
        "does not know the headings gen and bin, and loses integrality",
        ("cbc",),
    )

    @property
    def readings(self) -> Readings:
        return self.value


# So common, and so widely agreed, that a warning would be noise.
UNREMARKED: Final = frozenset(
    {
        Corner.MARKER_NO_BOUNDS,
        Corner.SHORT_KEYWORD,
        Corner.CPLEX_MPS,
        Corner.PULP_FILE,
        Corner.REPEATED_COST,
    }
)
# A command-line flag decides these, so a solver may take either reading.
OPTIONAL: Final = frozenset({Corner.OBJSENSE, Corner.INLINE_OBJSENSE, Corner.SENSE_COMMENT})
