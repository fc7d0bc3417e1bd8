"""Exit codes, and the failures that lead to them."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

import typer

from btcwolf.cli import interrupted
from btcwolf.errors import BtcwolfError, InputError, SourceError, StoreError, flag


class Exit(IntEnum):
    DONE = 0
    FAULT = 1
    BAD_INPUT = 2
    UNREACHABLE = 3
    LOOK_AHEAD = 4
    INTERRUPTED = 130


def code_of(error: BtcwolfError | OSError) -> Exit:
    if isinstance(error, InputError | StoreError | OSError):
        return Exit.BAD_INPUT
    return Exit.UNREACHABLE if isinstance(error, SourceError) else Exit.FAULT


@contextmanager
def reported() -> Iterator[None]:
    """Turn any failure into one message and an exit code."""
    try:
        yield
    except (typer.Exit, typer.BadParameter):
        raise
    except (Exception, KeyboardInterrupt) as error:
        from btcwolf.cli.output import say

        if interrupted.is_set() or isinstance(error, KeyboardInterrupt):
            say("Interrupted.")
            raise typer.Exit(Exit.INTERRUPTED) from None
        if isinstance(error, BtcwolfError | OSError):
            why = error.worded(flag) if isinstance(error, BtcwolfError) else error
            if theirs := getattr(error, "traceback", ""):
                say(theirs, "muted")
            say(f"Error: {why}", "bad")
            raise typer.Exit(code_of(error)) from None
        say(f"{traceback.format_exc()}This is a fault in btcwolf, not in your input.", "bad")
        raise typer.Exit(Exit.FAULT) from None
