"""Running the app on a real terminal, and leaving it whatever happens."""

import asyncio
import os
import signal
import sys
from concurrent.futures import Future, wait
from io import BytesIO, TextIOWrapper
from threading import Timer
from typing import TYPE_CHECKING

from rich.console import Console

from btcwolf.errors import InputError
from btcwolf.prices.source import Source
from btcwolf.tui.choices import Choices, source_of
from btcwolf.tui.memory import opening_choices
from btcwolf.tui.threads import started
from btcwolf.views.skin import Skin

if TYPE_CHECKING:
    from btcwolf.prices.series import PriceSeries

GRACE_SECONDS = 0.6
READING_SECONDS = 0.3  # prices that come so soon are in the first paint, which spares a second
NO_TERMINAL = (
    "btcwolf tui needs a terminal. In a script or a pipe use `btcwolf run`; over SSH, `ssh -t`."
)


def launch(given: Choices, presets: Choices, *, ascii: bool) -> int:
    """Returns the exit code."""
    piped = given.get("data") == "-" and not os.isatty(0)
    if not all(map(os.isatty, (1, 2) if piped else (0, 1, 2))) or os.environ.get("TERM") == "dumb":
        raise InputError(NO_TERMINAL)
    if piped:
        _keep_piped_prices()
    ahead = _read_ahead(given)
    from btcwolf.tui.app import WolfApp

    terminal = Skin.of(Console(stderr=True))
    app = WolfApp(given, presets, ascii=ascii or terminal.ascii, fine=terminal.fine)
    wait(ahead.values(), READING_SECONDS)
    app.session.ahead = ahead
    loop = asyncio.new_event_loop()

    def leave(number: int, _: object) -> None:
        # A terminal that has gone can block the app for good as it tries to tidy the screen.
        last_resort = Timer(GRACE_SECONDS, os._exit, [128 + number])
        last_resort.daemon = True
        last_resort.start()
        loop.call_soon_threadsafe(app.exit, None, 128 + number)

    for name in ("SIGHUP", "SIGINT", "SIGTERM"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave)
    app.run(loop=loop)
    return app.return_code or 0


def _read_ahead(given: Choices) -> "dict[Source, Future[PriceSeries]]":
    """A file is read while Textual loads, and the sample too. A ticker waits for the screen."""

    def read() -> "PriceSeries":
        from btcwolf.prices.load import load

        return load(source)

    try:
        source = source_of(opening_choices(given))
    except InputError:  # the form says what is missing
        return {}
    return {} if source.ticker else {source: started(read)}


class _Repeating(BytesIO):
    """Begins again once it has been read to its end."""

    def read(self, size: int | None = -1, /) -> bytes:
        if not (block := super().read(size)):
            self.seek(0)
        return block


def _keep_piped_prices() -> None:
    """Let every reader find the piped file whole, and take the keys from the terminal instead."""
    from btcwolf.prices.files.refusal import MOST_BYTES

    sys.stdin = TextIOWrapper(_Repeating(sys.stdin.buffer.read(MOST_BYTES + 1)))
    try:
        os.dup2(os.open(os.ttyname(2), os.O_RDWR), 0)
    except (OSError, AttributeError):
        raise InputError("The keyboard cannot be read beside a pipe here. Give a file.") from None
