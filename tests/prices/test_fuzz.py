"""Damaged files give a refusal, or closes from the right column. Never a traceback."""

import gzip
import random
from contextlib import suppress

import numpy as np
import pytest

from btcwolf.errors import InputError
from tests.prices.candles import FRAME, feather, sheet_rows, workbook, zipped

ROUNDS = 25
FLAT = FRAME.reset_index()
EPOCHS = FRAME.set_axis(FRAME.index.as_unit("ms").asi8)
TEXTS = {
    "named": FRAME.assign(**{"Adj Close": FRAME.Close * 0.9}).to_csv(),
    "unnamed": EPOCHS.to_csv(header=False),
    "unfamiliar": FRAME.to_csv(header=["Avaus", "Ylin", "Alin", "Päätös", "Vaihto"]),
    "german": FRAME[::-1].to_csv(sep=";", decimal=",", date_format="%d.%m.%Y"),
    "two prices": FRAME[["Open", "Close"]].assign(Symbol="X").to_csv(),
    "printed": FRAME.to_string() + "\n",
    "json": FLAT.to_json(orient="records", date_format="iso", indent=1),
    "json lines": FLAT.to_json(orient="records", date_format="iso", lines=True),
    "json arrays": EPOCHS.reset_index().to_json(orient="values").replace("],", "],\n"),
    "json columns": FRAME.to_json(date_format="iso", indent=1),
}
BINARIES = {
    "parquet": FRAME.to_parquet(compression=None),
    "feather": feather(FLAT, compression="uncompressed"),
    "xlsx": workbook(Prices=sheet_rows(FRAME)),
    "gz": gzip.compress(TEXTS["named"].encode(), mtime=0),
    "zip": zipped({"a": TEXTS["json"]}),
}
PIECES = [
    *',,,;;\t  "[]{}:-',
    *("Date", "Close", "Price", "High", "Total", "null", "n/a", "Last update", "\\ud800", "é"),
    *("2023-03-14", "14.03.2023", "12:30", "1678752000000", "0", "7", "1501.5", "1e999", "-3"),
]


def with_a_stray_line(text, rng):
    lines = text.splitlines()
    delimiter = rng.choice(",,; ")
    stray = rng.choice(
        [
            "".join(rng.choices(PIECES, k=rng.randint(1, 12))),
            delimiter.join(rng.choices(PIECES[15:], k=rng.randint(1, 7))),
            rng.choice(lines),
            rng.choice(lines)[: rng.randint(1, 40)],
            rng.choice(lines)[rng.randint(1, 40) :],
        ]
    )
    lines.insert(rng.choice([0, 1, 2, 3, len(lines), rng.randrange(len(lines))]), stray)
    return "\n".join(lines) + "\n"


def with_damaged_bytes(data, rng):
    place = rng.randrange(len(data))
    patch = rng.choice([rng.randbytes(1), rng.choice(PIECES).encode(), b""])
    rest = rng.choice([place, place + 1, place + len(patch), place + len(patch), len(data)])
    return data[:place] + patch + data[rest:]


@pytest.mark.parametrize("name", TEXTS)
def test_one_stray_line_neither_changes_the_column_nor_hides_a_row(read, name):
    for seed in range(ROUNDS):
        with suppress(InputError):
            series = read(text := with_a_stray_line(TEXTS[name], random.Random(seed)))
            assert (~np.isin(series.bars.close, FRAME.Close)).sum() <= 1, (seed, text)
            assert len(series.bars) + series.dropped >= len(FRAME), (seed, text)


@pytest.mark.parametrize("name", TEXTS | BINARIES)
def test_damaged_bytes_do_not_change_the_column(read, name):
    data = BINARIES.get(name) or TEXTS[name].encode()
    for seed in range(ROUNDS):
        with suppress(InputError):
            series = read(damaged := with_damaged_bytes(data, random.Random(seed)))
            others = FRAME[["Open", "High", "Low", "Volume"]]
            assert np.isin(series.bars.close, others).sum() <= 2, (seed, damaged)
