"""Timetables on disk. One atlas of all exchanges is bundled, so that no load waits for them."""

import gzip
import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from btcwolf.paths import write_atomically
from btcwolf.prices.exchanges.timetable import Timetable

BUNDLED = Path(__file__).with_name("atlas.json.gz")


@dataclass(frozen=True)
class Atlas:
    """`version` is that of the library which computed the timetables."""

    version: str
    timetables: list[Timetable]

    @classmethod
    def read(cls, path: Path) -> "Atlas":
        saved = json.loads(gzip.decompress(path.read_bytes()))
        return cls(saved["version"], [Timetable(**fields) for fields in saved["timetables"]])

    def save(self, path: Path) -> None:
        write_atomically(path, gzip.compress(json.dumps(asdict(self)).encode(), mtime=0))

    def find(self, name: str) -> Timetable | None:
        """By MIC or alias, in capitals."""
        return next((t for t in self.timetables if name == t.name or name in t.aliases), None)


@cache
def bundled() -> Atlas:
    return Atlas.read(BUNDLED)
