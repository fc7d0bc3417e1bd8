"""The files outside the project, against their recorded answers."""

import csv

import pytest

from btcwolf.errors import InputError
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from tests.support import SHARED, needs_shared

REFUSED = {
    "investing-tr-mangled-usdtry.csv": "spreadsheet",
    "chart-aapl-no-bars.json": "without a list of dates and prices",
    "slipped-names.csv": "seldom between the low and the high",
}


def answers():
    for folder in (SHARED, SHARED / "cases") if SHARED.is_dir() else ():
        lines = (folder / "answers.tsv").read_text("utf-8").splitlines()
        for row in csv.DictReader(lines, delimiter="\t"):
            yield pytest.param(folder / row["file"], row, id=row["file"])


@needs_shared
@pytest.mark.parametrize(("path", "answer"), list(answers()))
def test_real_files(path, answer):
    source = Source(str(path), symbol="bitcoin" if "multicoin" in path.name else None)
    if path.name in REFUSED:
        with pytest.raises(InputError, match=REFUSED[path.name]):
            load(source)
        return
    found = load(source).describe()
    for key in ("rows", "first", "last", "first_close", "last_close"):
        assert str(found[key]) == answer[key]
