"""One column of a file, as text that remembers where it came from."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from btcwolf.engine.arrays import Flags, Ints
from btcwolf.prices.wording import printable, quoted

Texts: TypeAlias = np.ndarray[tuple[int, ...], np.dtypes.StringDType]


class Unreadable(Exception):
    """What is wrong with a file, as the rest of a sentence that starts with its name."""

    def __init__(self, message: str, field: str = "data") -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    texts: Texts
    lines: Ints

    def __getitem__(self, rows: Flags) -> "Cells":
        return Cells(self.name, self.texts[rows], self.lines[rows])

    def tolist(self) -> list[str]:
        return list(self.texts.tolist())

    def cite(self, row: int) -> str:
        return f"{quoted(self.texts[row])} in {printable(self.name)} on line {self.lines[row]:,}"


def distinct(texts: list[str]) -> tuple[list[str], Ints]:
    """Each text once, in order of appearance, and each row's place among them."""
    places: dict[str, int] = {}
    rows = np.fromiter((places.setdefault(t, len(places)) for t in texts), np.int64, len(texts))
    return list(places), rows
