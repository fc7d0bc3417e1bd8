"""A file without a last line break may stop inside its last cell, which then holds nothing.

Many whole files end so too, so the cell must differ from those above it as only a stump would.
"""

import numpy as np

from btcwolf.prices.faults.zeros import is_price
from btcwolf.prices.files.body import Body
from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.columns import Columns
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.numbers import read_numbers

_COMPARED, _NEAR = 1_000, 20
_HABIT = 10  # rows that it takes to show how many decimals a column has
_FAR = 5
_RARE = 0.001  # of whole files may end in a number that is rounder than any before it


def blank_a_cut_date(layout: Layout, body: Body) -> None:
    dates = body.columns[layout.date]
    if body.lengths[-1] == layout.date + 1 and _is_cut_date(dates):
        dates.texts[-1] = ""


def blank_a_cut_number(
    layout: Layout, body: Body, cells: dict[int, Cells], chosen: Columns
) -> tuple[str, ...]:
    """Empty the cell in which the file breaks off, if it does, and say so where that matters."""
    column = int(body.lengths[-1]) - 1
    if column not in chosen.used():
        return ()
    short = body.lengths[-1] < min(body.lengths[-2:][0], len(layout.names))
    if not (short or (column != chosen.volume and _is_cut_number(cells[column], layout.mark))):
        return ()
    cited, cells[column].texts[-1] = cells[column].cite(-1), ""
    note = f"The file seems to break off inside {cited}. If it is whole, end it with a line break."
    return (note,) if column in (chosen.close, chosen.adjusted) else ()


def _is_cut_date(cells: Cells) -> bool:
    *above, last = cells[-_COMPARED:].tolist()
    if len(above) < _HABIT or last[-4:] == above[-1][-4:]:  # it still ends in its year
        return False
    return len(last) < min(map(len, above))


def _is_cut_number(cells: Cells, mark: str | None) -> bool:
    cells = cells[-_COMPARED:]
    if not any(map(str.isdecimal, cells.texts[-1])):
        return False
    values = read_numbers(cells[:-1], mark, strict=False)
    known = is_price(values)
    if not known.any():
        return False
    above, last = cells[:-1][known].tolist(), str(cells.texts[-1])
    size = abs(read_numbers(cells[-1:], mark, strict=False)[0])
    near = np.abs(values[np.isfinite(values)][-_NEAR:])
    if np.isnan(size) or last[-1] in ".,":
        return last[-1] != above[-1][-1]
    if "e" in above[-1].lower() and not near.min() / _FAR <= size <= near.max() * _FAR:
        return len(last) < len(above[-1]) or "e" not in last.lower()  # it lost its exponent
    decimals = [_decimals(text, mark or ".") for text in (*above, last)]
    if not decimals[-1] and size * _FAR < near.min() and len(last) < len(above[-1]):
        return True
    return _lacks_decimals(above, decimals)


def _lacks_decimals(above: list[str], decimals: list[int]) -> bool:
    """Where trailing zeros are not written, one number in ten is a digit short by chance."""
    *usual, last = decimals
    if len(above) < _HABIT or last >= min(usual):
        return False
    padded = min(usual) == max(usual) and any(text.endswith("0") for text in above)
    chance = 0.1 ** float(np.median(usual) - last)
    return padded or bool(chance * (1 - chance) ** len(above) <= _RARE)


def _decimals(text: str, mark: str) -> int:
    return sum(map(str.isdecimal, text.partition(mark)[2]))
