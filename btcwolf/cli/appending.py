"""CSV that a scheduled job appends to one file."""

import os
import stat
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from btcwolf.views.records import to_csv

LEADING = 6
SEARCHED = 65_536  # bytes; messages sent to the same file may come before the header


def appendable_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> str:
    """Without a header if standard output is a file that has one, and then in that one's columns.

    A header is a line that starts with the first few columns, as every version's does.
    """
    start = ",".join(columns[:LEADING])
    header = next((line for line in _written(columns) if line.startswith(start)), None)
    if header is None:
        return to_csv(rows, columns)
    return to_csv(rows, header.split(",")).partition("\n")[2]


def _written(columns: Sequence[str]) -> list[str]:
    """The first lines. A file that cannot be read back is taken to start with these columns."""
    with suppress(OSError):
        descriptor = sys.stdout.fileno()
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and status.st_size:
            with suppress(OSError), Path(f"/proc/self/fd/{descriptor}").open("rb") as file:
                return file.read(SEARCHED).decode("utf-8-sig", "replace").splitlines()
            return [",".join(columns)]
    return []
