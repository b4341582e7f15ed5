"""The headings of the two file formats, by which they are also told apart."""

import re
from typing import Final

LP_HEADING: Final = re.compile(
    r"""\s*+(?:
      (?P<unsupported>scenario) | (?P<functions>general\s++constr(?:aint)?s?|gen\s*+cons|g\.c\.)
    | (?P<costs>pwlobj) | (?P<curves>pwl)
    | (?P<minimize>minimi[sz]e|minimum|min) | (?P<maximize>maximi[sz]e|maximum|max)
    | (?P<rows>subject\s++to|such\s++that|s\.t\.|st\.?|user\s++cuts
        |lazy\s++constraints(?:\s++[123]\s*+$)?)
    | (?P<bounds>bounds?) | (?P<general>generals?|integers?|int) | (?P<binary>binary|binaries)
    | (?P<gen>gen) | (?P<bin>bin) | (?P<semi>semi-continuous|semis?) | (?P<sos>sos) | (?P<end>end)
    )(?=\s|$|:\s*+$)""",
    re.IGNORECASE | re.VERBOSE,
)
ROW_SECTIONS: Final = frozenset({"ROWS", "LAZYCONS", "USERCUTS"})
PREAMBLE: Final = ROW_SECTIONS | {"NAME", "OBJSENSE", "OBJSENS", "OBJNAME"}
QUADRATIC_SECTIONS: Final = frozenset({"QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX"})
GENERAL_SECTIONS: Final = frozenset({"GENCONS", "PWLOBJ", "PWLNAM", "PWLCON"})
MPS_SECTIONS: Final = (
    PREAMBLE
    | QUADRATIC_SECTIONS
    | GENERAL_SECTIONS
    | {"COLUMNS", "RHS", "RANGES", "BOUNDS", "SOS", "INDICATORS", "ENDATA"}
)
