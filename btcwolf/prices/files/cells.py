"""One column of a file, as text that remembers where it came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Ints, Mask
from btcwolf.prices.wording import one_line, quoted

Row: TypeAlias = list[str]
Texts: TypeAlias = NDArray[Any]  # of StringDType, which has no scalar type to name


@dataclass(frozen=True, eq=False)
class Cells:
    """`place` puts one of `lines` into words."""

    name: str
    texts: Texts
    lines: Ints
    place: Callable[[int], str]

    def __getitem__(self, rows: slice | Mask | Ints) -> "Cells":
        return replace(self, texts=self.texts[rows], lines=self.lines[rows])

    def where(self, rows: Mask) -> "Cells":
        """Without a copy where the rows are one run, as in nearly every file."""
        first = int(np.argmax(rows))
        run = slice(first, first + int(rows.sum()))
        return self[run if rows[run].all() else rows]

    def tolist(self) -> list[str]:
        return list(self.texts.tolist())

    def cite(self, row: int) -> str:
        place = self.place(self.lines[row])
        return f"{quoted(self.texts[row])} in {one_line(self.name)} on {place}"


def tidy(texts: Iterable[str]) -> list[str]:
    """Without padding, and with full-width digits and unusual spaces made plain."""
    texts = list(texts)
    if not "".join(texts).isascii():
        # JSON can spell half of a character, which no array or terminal takes.
        texts = [normalize("NFKC", text).encode(errors="replace").decode() for text in texts]
    return list(map(str.strip, texts))


def padded(row: Row, width: int) -> Row:
    return row + [""] * (width - len(row))


def distinct(texts: list[str]) -> tuple[list[str], Ints]:
    """Each text once, in order of appearance, and each row's place among them."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))
