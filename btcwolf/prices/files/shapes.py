"""Whether a cell is a number, judged by its form: the same text with every digit a 9."""

import re
from dataclasses import dataclass
from functools import lru_cache

_NINES = str.maketrans("0123456789", "9" * 10)
GAPS = " '’"
_MINUS = "-−–"
# Around the digits may stand a sign and a currency, but no multiplier such as K or Mio.
_CURRENCY = r"[A-Z]{0,2}[^\w\s/:#<>.,]|[A-Z]{3,4}|zł|kr\.?|Kč|TL|Ft|Rp|Rs\.?|Fr\.|R|руб\.?|[円元원]"
_DRESS = rf"(?:[-−–+(')=\"\s]{{0,3}}+(?:{_CURRENCY})?[-−–+(')=\"\s]{{0,3}})"
_NUMBER = re.compile(
    rf"(?P<before>{_DRESS}|[^\x00-\x7f] ?)(?P<digits>[.,]?9(?:[9.,{GAPS}]*9)?(?:[eE][-+]?9+)?)"
    rf"(?:[.,]-?)?(?P<after>{_DRESS})"
)
_GRAMMAR = {
    mark: re.compile(
        rf"(?:9*|9{{1,3}}(?P<gap>[{other}{GAPS}])(?:9{{2,3}}(?P=gap))*999)"
        rf"(?:[{mark}]9+)?(?:[eE][-+]?9+)?"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Shape:
    """Where the digits are in a cell, their sign, and the decimal marks that they allow."""

    digits: slice
    sign: int
    marks: str
    marked: bool


def is_number(text: str) -> bool:
    return shape_of(text.strip().translate(_NINES)) is not None


def has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def forms_of(texts: list[str]) -> list[str]:
    """One translation of the whole column is far quicker than one for each cell."""
    forms = "\n".join(texts).translate(_NINES).split("\n")
    return forms if len(forms) == len(texts) else [text.translate(_NINES) for text in texts]


@lru_cache(maxsize=4096)
def shape_of(form: str) -> Shape | None:
    match = _NUMBER.fullmatch(form) if len(form) < 100 else None
    if match is None:
        return None
    marks = "".join(mark for mark, rule in _GRAMMAR.items() if rule.fullmatch(match["digits"]))
    if not marks:
        return None
    around = match["before"] + match["after"]
    negative = any(dash in around for dash in _MINUS) or ("(" in around and ")" in around)
    marked = "." in match["digits"] or "," in match["digits"]
    return Shape(slice(*match.span("digits")), -1 if negative else 1, marks, marked)
