"""The chosen columns as bars, once their numbers have borne out their names."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Times
from btcwolf.engine.bars import Bars
from btcwolf.prices.files import agreement, steps
from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.columns import Columns, misnamed
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.numbers import read_amounts, read_numbers
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.words import Role
from btcwolf.prices.span import Span
from btcwolf.prices.splits import adjust, choose_close
from btcwolf.prices.wording import one_line

_ROWS_TO_CHECK = 20_000


@dataclass(frozen=True)
class Dated:
    """The cells of one asset's dated rows. `odd` rows have more or fewer cells than most."""

    times: Times
    cells: dict[int, Cells]
    odd: Mask


def read_bars(
    layout: Layout, chosen: Columns, rows: Dated, span: Span, *, asked: bool
) -> tuple[Bars, str, tuple[str, ...]]:
    """The bars, the name of their close, and notes. What was `asked` for is not doubted."""
    times, cells, odd = rows.times, rows.cells, rows.odd

    def numbers(column: int | None) -> Floats:
        if column is None:
            return np.broadcast_to(np.nan, len(times))
        read = read_amounts if layout.roles[column] is Role.VOLUME else read_numbers
        values = read(cells[column], layout.mark, strict=column == chosen.close)
        values[np.isinf(values)] = np.nan
        return values

    plain = chosen.close if chosen.plain is None else chosen.plain
    title, judged = one_line(layout.names[plain]), steps.latest_rows(times, _ROWS_TO_CHECK)
    bars = Bars(times, *map(numbers, (plain, chosen.high, chosen.low, chosen.open, chosen.volume)))
    if not asked:
        _check_names(bars[judged], layout, title)
        _check_odd_rows(bars[odd], cells[plain][odd], bars[judged])

    other = chosen.adjusted if chosen.plain is None else chosen.close
    if other is None:
        return bars, title, ()
    adjusted, other_title = numbers(other), one_line(layout.names[other])
    if not (asked or agreement.moves_with(adjusted[judged], bars.close[judged])):
        return bars, title, (f"Used {title}: {other_title} does not move with it.",)
    if other == chosen.close:
        return adjust(bars, adjusted), other_title, ()
    evidence = np.where(agreement.lone_quarrels(bars, adjusted), np.nan, adjusted)
    taken, title, notes = choose_close(bars, evidence, (title, other_title), span)
    return bars if taken is bars else adjust(bars, adjusted), title, notes


def _check_names(bars: Bars, layout: Layout, title: str) -> None:
    if not agreement.fits_its_range(bars):
        problem = f"{title} is seldom between the low and the high"
    elif agreement.is_backwards(bars):
        problem = f"{title} behaves as an open, and the open as a close"
    else:
        return
    raise misnamed(problem, layout)


def _check_odd_rows(odd: Bars, closes: Cells, usual: Bars) -> None:
    """In a row that has lost or gained a cell, another number may stand where the close does."""
    slipped = agreement.beyond_range(odd.close, odd.high, odd.low) > 0
    if slipped.any() and not agreement.share_outside(usual.close, usual.high, usual.low) > 0.2:
        raise Unreadable(
            f"has {closes.cite(int(np.argmax(slipped)))}, outside its low and high, in a row with "
            "another number of cells. Correct or delete it."
        )
