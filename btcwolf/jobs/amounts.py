"""Prices, sums and percentages as people write them: 65k, $67,143, 1.2m, -5%."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from btcwolf.errors import InputError, named

_AMOUNT = re.compile(
    r"""(?P<sign>[-+]?) (?P<currency>[$€£¥]?) (?P<inner_sign>-?)
    (?P<digits> [1-9]\d{0,2} (?:[,_]\d{3})+ (?:\.\d*)? | (?:\d+\.?\d* | \.\d+) (?:e[-+]?\d{1,3})? )
    \s? (?P<unit> bn | [kmb%] )?""",
    re.VERBOSE | re.ASCII,
)
_POWERS = {"k": 3, "m": 6, "b": 9, "bn": 9}


@dataclass(frozen=True)
class Amount:
    text: str
    value: float
    percent: bool
    signed: bool
    bare: bool  # no unit and no currency, so it may be a percentage that lost its sign

    @classmethod
    def read(cls, name: str, given: object) -> "Amount":
        """`name` is the option's, for the message."""
        text = str(given).strip()
        found = _AMOUNT.fullmatch(text.lower().replace("−", "-"))
        sign = found["sign"] + found["inner_sign"] if found else ""
        if not found or len(sign) > 1 or (found["currency"] and found["unit"] == "%"):
            comma = " A comma only separates thousands." * ("," in text)
            wanted = "a number such as 67143, $67,143, 65k or 2%"
            raise refusal(name, f"takes {wanted}, not {text!r}.{comma}")
        digits = Decimal(sign + re.sub("[,_]", "", found["digits"]))
        value = float(digits.scaleb(_POWERS.get(found["unit"], 0)))
        if not math.isfinite(value):
            raise refusal(name, f"is too large: {text}.")
        bare = not (found["unit"] or found["currency"])
        return cls(text, value, found["unit"] == "%", bool(sign), bare)


def refusal(name: str, why: str) -> InputError:
    return InputError(f"{named(name)} {why}", name)
