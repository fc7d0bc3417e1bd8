"""One column of a file, as text that remembers where it came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Flags, Ints
from btcwolf.prices.wording import printable, quoted

Row: TypeAlias = list[str]
Texts: TypeAlias = NDArray[Any]  # of StringDType, which has no scalar type to name


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    texts: Texts
    lines: Ints

    def __getitem__(self, rows: Flags | Ints) -> "Cells":
        return Cells(self.name, self.texts[rows], self.lines[rows])

    def tolist(self) -> list[str]:
        return list(self.texts.tolist())

    def cite(self, row: int) -> str:
        return f"{quoted(self.texts[row])} in {printable(self.name)} on line {self.lines[row]:,}"


def tidy(texts: Iterable[str]) -> list[str]:
    """Without padding, and with full-width digits and unusual spaces made plain."""
    return [normalize("NFKC", text).strip() for text in texts]


def distinct(texts: list[str]) -> tuple[list[str], Ints]:
    """Each text once, in order of appearance, and each row's place among them."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))
