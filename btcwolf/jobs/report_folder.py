"""A folder of files, written as one. Only what an earlier report wrote, unedited, is replaced."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from btcwolf.errors import InputError, named
from btcwolf.jobs.output_files import check_target, explained, write_output

CHECKSUMS = "btcwolf-report.sha256"  # as `sha256sum --check` reads it

_ENTRY = re.compile(r"([0-9a-f]{64})  ((?:[a-z]+/)?[a-z0-9-]+\.[a-z]+)")

Entry = tuple[str, str]  # a checksum, and a file's name in the folder


@dataclass(frozen=True)
class ReportFolder:
    """`sources` are the files that the command reads."""

    path: Path
    sources: Sequence[str | None] = ()

    def prepare(self, names: Collection[str]) -> None:
        """Make the folder. Raises InputError unless all these files may be written in it."""
        with explained(self.path):
            ours = {name for _, name in self._untouched()}
            for name in names:
                if name not in ours and os.path.lexists(self.path / name):
                    raise InputError(_in_the_way(self.path / name), "report")
            for folder in sorted({(self.path / name).parent for name in names}):
                _make(folder)
        for name in {*names, *ours, CHECKSUMS}:
            check_target(self.path / name, *self.sources)

    def write(self, files: Mapping[str, bytes]) -> None:
        self.prepare(files)  # anew, as the work may have taken hours
        earlier = self._untouched()
        entries = {(_checksum(content), name) for name, content in files.items()}
        self._list(earlier | entries)  # so that an interruption leaves no file unaccounted for
        for name, content in files.items():
            if (_checksum(content), name) not in earlier:
                write_output(self.path / name, content)
        for stale in {name for _, name in earlier} - files.keys():
            (self.path / stale).unlink()
        self._list(entries)

    def _list(self, entries: Iterable[Entry]) -> None:
        lines = (f"{checksum}  {name}\n" for checksum, name in sorted(entries, key=lambda e: e[1]))
        write_output(self.path / CHECKSUMS, "".join(lines))

    def _untouched(self) -> set[Entry]:
        """The files of an earlier report that are as it left them."""
        listing = self.path / CHECKSUMS
        if not os.path.lexists(listing):
            return set()
        lines = listing.read_text("ascii", "replace").splitlines() if _is_plain(listing) else [""]
        entries = [(found[1], found[2]) for line in lines if (found := _ENTRY.fullmatch(line))]
        if len(entries) < len(lines):
            raise InputError(_in_the_way(listing), "report")
        return {
            (checksum, name)
            for checksum, name in entries
            if _is_plain(file := self.path / name) and _checksum(file.read_bytes()) == checksum
        }


def _make(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"A report needs the folder {folder}, but that is a file.", "report")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write in {folder}: it is read-only.", "report")


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _in_the_way(path: Path) -> str:
    return (
        f"A report would replace {path}, which btcwolf did not write or which was edited since. "
        f"Move it, or give {named('report')} another folder."
    )
