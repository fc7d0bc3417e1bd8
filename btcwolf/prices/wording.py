"""Small pieces of the sentences in notes and errors."""

from collections.abc import Sequence

from btcwolf.engine.arrays import Times

MOST_CHOICES = 20
LONGEST_QUOTE = 40


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def dated(times: Times) -> str:
    first = times[0].astype("datetime64[D]")
    return f"on {first}" + (
        f" and {counted(len(times) - 1, 'later bar')}" if len(times) > 1 else ""
    )


def one_line(text: str) -> str:
    """A file's own text, made short and safe for one line of a terminal."""
    text = "".join(char if char.isprintable() else " " for char in text[: LONGEST_QUOTE + 1])
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def quoted(text: str) -> str:
    return f"'{one_line(text)}'"


def listed(choices: Sequence[str]) -> str:
    shown = ", ".join(map(one_line, choices[:MOST_CHOICES]))
    hidden = len(choices) - MOST_CHOICES
    return f"{shown} and {hidden:,} more" if hidden > 0 else shown
