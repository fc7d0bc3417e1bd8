"""Prices as people write them. The decimal mark is decided once for a column.

Cells are grouped by shape (every digit a 9), so a million of them need only a few judgements.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.prices.files.cells import Cells, distinct
from btcwolf.prices.files.refusal import Unreadable

_SHAPES = str.maketrans("0123456789", "9" * 10)
_GAPS = " '’"
_MINUS = "-−–"
# Around the digits may stand a sign and a currency, but no multiplier such as K or Mio.
_CURRENCY = r"[A-Z]{0,2}[^\w\s/:#<>.,]|[A-Z]{3,4}|zł|kr\.?|Kč|TL|Ft|Rp|Rs\.?|Fr\.|R|руб\.?|[円元원]"
_DRESS = rf"(?:[-−–+(')=\"\s]{{0,3}}+(?:{_CURRENCY})?[-−–+(')=\"\s]{{0,3}})"
_NUMBER = re.compile(
    rf"(?P<before>{_DRESS}|[^\x00-\x7f] ?)(?P<digits>[.,]?9(?:[9.,{_GAPS}]*9)?(?:[eE][-+]?9+)?)"
    rf"(?:[.,]-?)?(?P<after>{_DRESS})"
)
_MULTIPLIERS = {"K": 1e3, "k": 1e3, "M": 1e6, "B": 1e9, "万": 1e4, "亿": 1e8}
_PROBED = 200
_SPREADSHEET_ERRORS = ("#", "Err:")
_GRAMMAR = {
    mark: re.compile(
        rf"(?:9*|9{{1,3}}(?P<gap>[{other}{_GAPS}])(?:9{{2,3}}(?P=gap))*999)"
        rf"(?:[{mark}]9+)?(?:[eE][-+]?9+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", other + _GAPS) for mark, other in (".,", ",.")}
_FRACTION = re.compile(r"(?<![\d.,])0([.,])\d")


@dataclass(frozen=True)
class _Shape:
    """Where the digits are in a cell, their sign, and the decimal marks that they allow."""

    digits: slice
    sign: int
    marks: str
    marked: bool


def is_number(text: str) -> bool:
    return _judge(text.strip().translate(_SHAPES)) is not None


def has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some number here cannot do without."""
    texts = list(texts)
    shapes = (_judge(text.translate(_SHAPES)) for text in texts)
    marks = {shape.marks for shape in shapes if shape and len(shape.marks) == 1}
    return marks or set(_FRACTION.findall("\n".join(filter(is_number, texts))))


def read_numbers(cells: Cells, usual_mark: str | None, *, strict: bool = True) -> Floats:
    """NaN where a cell has no digit, or, unless `strict`, no number.

    `usual_mark` settles a column in which every number is like 1,234.
    """
    if (plain := _plain_numbers(cells)) is not None:
        return plain
    texts = cells.tolist()
    forms, places = distinct(_forms(texts))
    shapes = [_judge(form) for form in forms]
    first_rows = np.unique(places, return_index=True)[1].tolist()
    proofs: dict[str, int] = {}
    for form, shape, row in zip(forms, shapes, first_rows, strict=True):
        if (
            strict
            and shape is None
            and has_digit(form)
            and not form.startswith(_SPREADSHEET_ERRORS)
        ):
            raise Unreadable(f"has {cells.cite(row)}, which is not a price. Correct or empty it.")
        if shape and shape.marked:
            proofs.setdefault(shape.marks, row)

    def values(mark: str) -> Floats:
        table = _TO_PYTHON[mark]
        usable = [shape if shape and mark in shape.marks else None for shape in shapes]
        numbers = (
            shape.sign * float(text[shape.digits].translate(table)) if shape else np.nan
            for text, shape in zip(texts, map(usable.__getitem__, places.tolist()), strict=True)
        )
        return np.fromiter(numbers, np.float64, len(texts))

    marks = [mark for mark in ".," if mark in proofs]
    if len(marks) == 1 or not proofs:
        return values(marks[0] if marks else ".")
    if not marks and (mark := _settle(texts, values("."), values(","), usual_mark)):
        return values(mark)
    if not strict:
        return np.full(len(texts), np.nan)
    if marks:
        both = f"{cells.cite(proofs['.'])} but {cells.cite(proofs[','])}"
        raise Unreadable(f"mixes decimal points and commas: {both}. Save it with one of them.")
    raise Unreadable(
        f"has {cells.cite(proofs['.,'])}, and nothing shows whether that mark is for thousands or "
        "decimals. Save the prices without thousands marks and with two or four decimals."
    )


def read_amounts(cells: Cells, usual_mark: str | None, *, strict: bool = False) -> Floats:
    """Numbers that may end in a multiplier, as volumes do: 1.2K, 3.4M."""
    texts, scale = cells.texts, np.ones(len(cells.texts))
    for suffix, factor in _MULTIPLIERS.items():
        if (scaled := np.strings.endswith(texts, suffix)).any():
            texts = np.where(scaled, np.strings.rstrip(texts, f"{suffix} "), texts)
            scale[scaled] = factor
    with np.errstate(over="ignore"):
        return read_numbers(replace(cells, texts=texts), usual_mark, strict=strict) * scale


def _plain_numbers(cells: Cells) -> Floats | None:
    """The quick way, for a column of nothing but digits and a mark that its first rows prove."""
    texts, marks = cells.texts, proven_marks(cells[:_PROBED].tolist())
    if "." not in marks:
        if (np.strings.find(texts, ".") >= 0).any():
            return None
        texts = np.strings.replace(texts, ",", ".") if marks else texts
    try:
        with np.errstate(over="ignore"):
            return np.asarray(texts.astype(np.float64))
    except ValueError:
        return None


def _forms(texts: list[str]) -> list[str]:
    """One translation of the whole column is far quicker than one for each cell."""
    forms = "\n".join(texts).translate(_SHAPES).split("\n")
    return forms if len(forms) == len(texts) else [text.translate(_SHAPES) for text in texts]


def _settle(texts: list[str], point: Floats, comma: Floats, usual_mark: str | None) -> str | None:
    """By a leading zero, else by the reading without thousandfold jumps, else as usual."""
    if fraction := _FRACTION.search("\n".join(texts)):
        return fraction[1]
    known = np.isfinite(point) & (point != 0)
    point_jump, comma_jump = (
        np.abs(np.diff(np.log10(np.abs(values[known])))).max(initial=0) for values in (point, comma)
    )
    if abs(point_jump - comma_jump) > 2:
        return "." if point_jump < comma_jump else ","
    return usual_mark


@lru_cache(maxsize=4096)
def _judge(form: str) -> _Shape | None:
    match = _NUMBER.fullmatch(form) if len(form) < 100 else None
    if match is None:
        return None
    marks = "".join(mark for mark, rule in _GRAMMAR.items() if rule.fullmatch(match["digits"]))
    around = match["before"] + match["after"]
    negative = any(dash in around for dash in _MINUS) or ("(" in around and ")" in around)
    marked = "." in match["digits"] or "," in match["digits"]
    return (
        _Shape(slice(*match.span("digits")), -1 if negative else 1, marks, marked)
        if marks
        else None
    )
