"""Why a file is refused, and the limits past which it is."""

MOST_BYTES = 500_000_000
MOST_ROWS = 5_000_000


class Unreadable(Exception):
    """What is wrong with a file, as the rest of a sentence that starts with its name."""

    def __init__(self, message: str, field: str = "data") -> None:
        super().__init__(message)
        self.field = field


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Unreadable(f"is over the limit of {MOST_BYTES / 1e6:g} MB. Save a part of it.")


def check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise Unreadable(f"is over the limit of {MOST_ROWS:,} rows. Save a part of it.")
