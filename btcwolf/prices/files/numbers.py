"""Prices as people write them. The decimal mark is decided once for a column.

Cells are grouped by shape, so a million of them need only a few judgements.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.prices.faults.zeros import is_price
from btcwolf.prices.files.cells import Cells, distinct
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.shapes import GAPS, forms_of, has_digit, is_number, shape_of

_MULTIPLIERS = {"K": 1e3, "k": 1e3, "M": 1e6, "B": 1e9, "万": 1e4, "亿": 1e8}
_PROBED = 200
_SPREADSHEET_ERRORS = ("#", "Err:")
_TO_PYTHON = {mark: str.maketrans(mark, ".", other + GAPS) for mark, other in (".,", ",.")}
_FRACTION = re.compile(r"(?<![\d.,])0([.,])\d")


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some number here cannot do without."""
    texts = list(texts)
    shapes = map(shape_of, forms_of(texts))
    marks = {shape.marks for shape in shapes if shape and len(shape.marks) == 1}
    return marks or set(_FRACTION.findall("\n".join(filter(is_number, texts))))


def read_numbers(cells: Cells, usual_mark: str | None, *, strict: bool = True) -> Floats:
    """NaN where a cell has no digit, or, unless `strict`, no number.

    `usual_mark` settles a column in which every number is like 1,234.
    """
    if (plain := _plain_numbers(cells)) is not None:
        return plain
    column = _Column(cells)
    if strict:
        column.refuse_strays()
    proofs = column.proofs()
    marks = [mark for mark in ".," if mark in proofs]
    if len(marks) == 1 or not proofs:
        return column.values(marks[0] if marks else ".")
    if not marks and (mark := column.likelier_mark() or usual_mark):
        return column.values(mark)
    if strict:
        raise _unsettled(cells, proofs)
    return np.full(len(cells.texts), np.nan)


def read_amounts(cells: Cells, usual_mark: str | None, *, strict: bool = False) -> Floats:
    """Numbers that may end in a multiplier, as volumes do: 1.2K, 3.4M."""
    texts, scale = cells.texts, np.ones(len(cells.texts))
    for suffix, factor in _MULTIPLIERS.items():
        if (scaled := np.strings.endswith(texts, suffix)).any():
            texts = np.where(scaled, np.strings.rstrip(texts, f"{suffix} "), texts)
            scale[scaled] = factor
    with np.errstate(over="ignore"):
        return read_numbers(replace(cells, texts=texts), usual_mark, strict=strict) * scale


class _Column:
    """Cells grouped by shape. `_places` gives each row's group, and `_firsts` each group's row."""

    def __init__(self, cells: Cells) -> None:
        self._cells, self._texts = cells, cells.tolist()
        self._forms, self._places = distinct(forms_of(self._texts))
        self._shapes = list(map(shape_of, self._forms))
        self._firsts = np.unique(self._places, return_index=True)[1].tolist()

    def refuse_strays(self) -> None:
        for form, shape, row in zip(self._forms, self._shapes, self._firsts, strict=True):
            if shape is None and has_digit(form) and not form.startswith(_SPREADSHEET_ERRORS):
                cited = self._cells.cite(row)
                raise Unreadable(f"has {cited}, which is not a price. Correct or empty it.")

    def proofs(self) -> dict[str, int]:
        """The first row whose mark must be ".", must be ",", or may be either: ".,"."""
        proofs: dict[str, int] = {}
        for shape, row in zip(self._shapes, self._firsts, strict=True):
            if shape and shape.marked:
                proofs.setdefault(shape.marks, row)
        return proofs

    def values(self, mark: str) -> Floats:
        table = _TO_PYTHON[mark]
        usable = [shape if shape and mark in shape.marks else None for shape in self._shapes]
        shapes = map(usable.__getitem__, self._places.tolist())
        numbers = (
            shape.sign * float(text[shape.digits].translate(table)) if shape else np.nan
            for text, shape in zip(self._texts, shapes, strict=True)
        )
        return np.fromiter(numbers, np.float64, len(self._texts))

    def likelier_mark(self) -> str | None:
        """By a leading zero, else by the reading without thousandfold jumps."""
        if fraction := _FRACTION.search("\n".join(self._texts)):
            return fraction[1]
        readings = np.array([self.values("."), self.values(",")])
        known = is_price(readings[0])
        point, comma = np.abs(np.diff(np.log10(np.abs(readings[:, known])))).max(1, initial=0)
        if abs(point - comma) > 2:
            return "." if point < comma else ","
        return None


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


def _unsettled(cells: Cells, proofs: dict[str, int]) -> Unreadable:
    if "." in proofs:
        both = f"{cells.cite(proofs['.'])} but {cells.cite(proofs[','])}"
        return Unreadable(f"mixes decimal points and commas: {both}. Save it with one of them.")
    return Unreadable(
        f"has {cells.cite(proofs['.,'])}, and nothing shows whether that mark is for thousands or "
        "decimals. Save the prices without thousands marks and with two or four decimals."
    )
