"""Random series, written in random dialects, come back as they were."""

import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from btcwolf.errors import InputError

reusing_the_file = settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=120
)

DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%m-%d-%y",
    "%Y%m%d",
    "%d-%b-%y",
    "%B %d, %Y",
]
CLOCKS = [" %H:%M", " %H:%M:%S+05:30", " %I:%M %p", " %H:%M:%S UTC"]
HEADERS = [("Date", "Close"), ("Datum", "Schlusskurs"), ("Fecha", "Último"), ("日期", "收盘价")]


@st.composite
def files(draw):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    rng = np.random.default_rng(draw(st.integers(0, 999)))
    step = pick("D", "B", "W-MON", "6h")
    start = pd.Timestamp("1995-01-01") + pd.Timedelta(days=draw(st.integers(0, 9000)))
    times = pd.date_range(start, periods=draw(st.integers(70, 150)), freq=step)
    level, places = pick((3e-5, 10), (1.0, 4), (900.0, 2), (4e6, 1))
    closes = (level * np.exp(rng.normal(0, 0.03, len(times)).cumsum())).round(places)

    if unit := pick(None, None, None, "s", "ms", "us"):
        dates = times.as_unit(unit).asi8.tolist()
    else:
        dates = times.strftime(
            pick(*DATES) + (pick(*CLOCKS) if step == "6h" else pick("", *CLOCKS))
        )
    gap, mark = pick(("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), ("\u00a0", ","))
    dress = pick("{}", "${}", "€{}", "{} €", " {} ")
    cells = [dress.format(f"{c:,.{places}f}".translate({44: gap, 46: mark})) for c in closes]
    blank = rng.random(len(times)) < pick(0, 0.05)
    rows = [
        [d, pick("", "null", "0") if b else c, 7]
        for d, c, b in zip(dates, cells, blank, strict=True)
    ]
    rows = pick(rows, rows[::-1], [rows[i] for i in rng.permutation(len(rows))])
    order = pick((0, 1, 2), (0, 2, 1), (2, 1, 0))

    text = io.StringIO()
    quoting = pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    writer = csv.writer(
        text, delimiter=pick(*",;\t|"), quoting=quoting, lineterminator=pick("\n", "\r\n")
    )
    writer.writerows(pick([], [["Prices, as of 2024"], []]))
    writer.writerows([row[i] for i in order] for row in [[*pick(*HEADERS), "Volume"], *rows])
    writer.writerows(pick([], [[], ["Source: an exchange"]]))
    return (
        text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16")),
        times[~blank],
        closes[~blank],
        blank.sum(),
    )


@reusing_the_file
@given(files())
def test_any_dialect_reads_the_same(read, file):
    content, times, closes, blanks = file
    series = read(content)
    np.testing.assert_array_equal(series.bars.times, times)
    np.testing.assert_allclose(series.bars.close, closes, rtol=1e-12)
    assert series.dropped == blanks


PIECES = [*',;\t\n\n"-:. ', "Date", "Close", "High", "2024-01-", "13", "5", "1e999", "1704067200"]


@reusing_the_file
@given(
    st.sampled_from(["", "Date,Close\n2024-01-01,5\n"]),
    st.lists(st.sampled_from(PIECES), max_size=40),
)
def test_a_jumble_gives_sound_bars_or_a_refusal(read, start, pieces):
    with suppress(InputError):
        bars = read(start + "".join(pieces)).bars
        assert (np.diff(bars.times) > np.timedelta64(0, "s")).all()
        assert np.isfinite(bars.close).all() and bars.close.all()
