"""Whether a file without a last line break stops inside its last cell.

Many whole files end so too, so the cell must differ from those above it as only a stump would.
"""

import numpy as np

from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.numbers import read_numbers

_COMPARED, _NEAR = 1_000, 20
_HABIT = 10  # rows that it takes to show how many decimals a column has
_FAR = 5
_RARE = 0.001  # of whole files may end in a number that is rounder than any before it


def is_cut_date(cells: Cells) -> bool:
    *above, last = cells[-_COMPARED:].tolist()
    if len(above) < _HABIT or last[-4:] == above[-1][-4:]:  # it still ends in its year
        return False
    return len(last) < min(map(len, above))


def is_cut_number(cells: Cells, mark: str | None) -> bool:
    cells = cells[-_COMPARED:]
    if not any(map(str.isdecimal, cells.texts[-1])):
        return False
    values = read_numbers(cells[:-1], mark, strict=False)
    known = np.isfinite(values) & (values != 0)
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
