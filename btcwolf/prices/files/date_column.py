"""Which column holds the dates, judged from a table's first rows."""

from dataclasses import dataclass

import numpy as np

from btcwolf.prices.files import steps
from btcwolf.prices.files.cells import Row
from btcwolf.prices.files.clocks import holds_clocks
from btcwolf.prices.files.dates import Kind, as_number, kind_of, usual_kind
from btcwolf.prices.files.refusal import USE_ISO, Unreadable
from btcwolf.prices.files.shapes import has_digit, is_number
from btcwolf.prices.files.words import Role, role_of
from btcwolf.prices.wording import one_line, quoted

_MANGLED = "A spreadsheet has turned the dates into numbers and lost digits: download them again."


@dataclass(frozen=True)
class _Dates:
    """A column that could be dates. `count` says how many of them differ.

    Numbers are `believable` where they step like a calendar; a `counter` rises by ones.
    """

    column: int
    kind: Kind
    count: int
    titled: bool
    believable: bool
    counter: bool


def date_column(columns: list[Row]) -> tuple[int, Kind]:
    """The first written dates, unless numbers tell far more rows apart."""
    dated = [dates for i, cells in enumerate(columns) if (dates := _dates_in(i, cells))]
    sound = [d for d in dated if d.believable]
    epochs = sorted((d for d in sound if d.kind is Kind.EPOCH), key=lambda d: d.counter)
    # Numbers need a date's name or, as epochs, a calendar's steps. The first rows of a shuffled
    # file show no steps, so a name or the first place earns them a look at the whole column.
    found = (
        [d for d in sound if d.kind is Kind.WRITTEN or d.titled]
        or [d for d in dated if d.titled]
        or epochs[:1]
        or [d for d in dated if d.column == 0 and d.kind is not Kind.SERIAL]
    )
    if not found:
        raise _no_dates(columns)
    if any(holds_clocks(cells, bare=bool(_title(cells))) for cells in columns):
        found = [d for d in found if d.kind is Kind.WRITTEN] or found
    most = max(d.count for d in found)
    best = min((d for d in found if d.count * 1.5 >= most), key=lambda d: d.kind.value)
    return best.column, best.kind


def _dates_in(column: int, cells: Row) -> _Dates | None:
    kind = usual_kind(cells)
    dates = [cell for cell in cells if kind_of(cell) is kind]
    if kind is None or len(dates) * 2 < sum(map(has_digit, cells)):
        return None
    titled, numbers = bool(_title(cells)), np.array(list(map(as_number, dates)))
    if np.isnan(numbers).any() or (titled and kind is Kind.WRITTEN):
        return _Dates(column, kind, len(set(dates)), titled, believable=True, counter=False)
    believable = steps.is_calendar(numbers) and (
        titled or column == 0 or kind is Kind.WRITTEN or len(set(dates)) > 2
    )
    counter = bool((np.abs(np.diff(numbers)) == 1).all())
    return _Dates(column, kind, len(set(dates)), titled, believable, counter)


def _title(cells: Row) -> str | None:
    return next((c for c in cells if not has_digit(c) and role_of(c) is Role.DATE), None)


def _no_dates(columns: list[Row]) -> Unreadable:
    if not any(has_digit(cell) for cells in columns for cell in cells[1:]):
        return Unreadable("has no rows of prices.")
    for cells in columns:
        title = _title(cells)
        example = next(filter(has_digit, cells[cells.index(title) :]), None) if title else None
        if title and example:
            cause = _MANGLED if is_number(example) and not example.isdigit() else USE_ISO
            return Unreadable(f"has {quoted(example)} in {one_line(title)}: not a date. {cause}")
    return Unreadable("has no column of dates. It needs a date and a close on each row.")
