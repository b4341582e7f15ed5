"""Words for `prices`."""

from typing import assert_never

from referee.judge.linear.findings import numbers
from referee.judge.linear.prices import Finding, Priced, Ruling
from referee.judge.linear.wording.phrases import first_lines
from referee.linear.numbers import short_text
from referee.linear.problem import ZERO, Row
from referee.verdict import Claim


def prices_claim(ruling: Ruling) -> Claim:
    causes, bound = ruling.causes, short_text(ruling.bound)
    facts = numbers(bound=ruling.bound)
    details: list[str] = []
    match ruling.finding:
        case Finding.WRONG_SIGN:
            summary, facts = _wrong_sign(causes[0], ruling), {}
            details = first_lines((_wrong_sign(c, ruling) for c in causes[1:]), ruling.total - 1)
        case Finding.WEAK_BOUND:
            distance = short_text(abs(ruling.value - ruling.bound), 6)
            summary = f"they imply only the bound {bound}, {distance} from the point's value"
            details = first_lines((_not_tight(cause, ruling) for cause in causes), ruling.total)
        case Finding.WRONG_REDUCED_COST:
            summary = f"{_price(causes[0])}, not {short_text(ruling.printed)}"
        case Finding.BEATEN:
            summary = "no prices can prove the point optimal, since a feasible point is better"
            lines = (f"below the tolerance, {_price(cause)}" for cause in causes)
            details, facts = first_lines(lines, ruling.total), {}
        case Finding.RIGHT:
            lead = "within the tolerance, " if causes else ""
            summary = f"{lead}their signs are right, and they imply the bound {bound}"
        case unexpected:
            assert_never(unexpected)
    return Claim("prices", ruling.grounds, summary, details=details, facts=facts)


def _price(priced: Priced) -> str:
    if isinstance(priced.owner, Row):
        return f"row {priced.owner.name} has the price {short_text(priced.price)}"
    return f"the prices give {priced.owner.name} the reduced cost {short_text(priced.price)}"


def _side(priced: Priced, ruling: Ruling) -> str:
    return "lower" if priced.wants_lower(ruling.maximize) else "upper"


def _wrong_sign(priced: Priced, ruling: Ruling) -> str:
    return f"{_price(priced)}, a sign that needs a finite {_side(priced, ruling)} limit"


def _not_tight(priced: Priced, ruling: Ruling) -> str:
    distance = short_text(abs(priced.value.value - (priced.limit(ruling.maximize) or ZERO)))
    return f"{_price(priced)}, but it is {distance} from its {_side(priced, ruling)} limit"
