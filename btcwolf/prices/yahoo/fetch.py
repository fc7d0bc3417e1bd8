"""How often and how long Yahoo is asked, so that ten tickers fail as quickly as one."""

import threading
from time import monotonic, sleep

import numpy as np

from btcwolf.errors import SourceError
from btcwolf.prices import clock
from btcwolf.prices.yahoo.client import Client, callers_session
from btcwolf.prices.yahoo.failures import Failure, NoPrices, diagnose
from btcwolf.prices.yahoo.history import History
from btcwolf.prices.yahoo.reply import Reply

PAUSES = (1.0, 3.0)  # seconds before the second and the third attempt
PATIENCE = 14.0  # seconds for all attempts together
_SHORTEST_ATTEMPT = 1.0
_REST = np.timedelta64(30, "s")
_REST_IF_REFUSED = np.timedelta64(120, "s")


class Fetcher:
    """After a failure it rests: other symbols get one attempt, or none if they would fail too."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._client = Client()
        self._failure: Failure | None = None
        self._failed_at = clock.now()

    def fetch(self, symbol: str) -> History:
        with self._lock:
            if self._client.route is not callers_session():
                self._client, self._failure = Client(), None
            recent = self._recent_failure()
            if recent is not None and recent.general:
                raise SourceError(recent.message)
            return self._ask(symbol, [] if recent else list(PAUSES))

    def _recent_failure(self) -> Failure | None:
        if self._failure is None:
            return None
        rest = _REST if self._failure.passing else _REST_IF_REFUSED
        return self._failure if abs(clock.now() - self._failed_at) < rest else None

    def _ask(self, symbol: str, pauses: list[float]) -> History:
        deadline = monotonic() + PATIENCE
        while True:
            try:
                return self._attempt(symbol, deadline - monotonic())
            except Exception as error:  # a garbled reply can raise anything
                failure = diagnose(error, symbol)
                if failure.general:
                    self._client = Client()  # the old one may hang, or hold a refused cookie
                spare = deadline - monotonic() - _SHORTEST_ATTEMPT
                if not (failure.passing and pauses and pauses[0] < spare):
                    self._failure, self._failed_at = failure, clock.now()
                    raise SourceError(failure.message) from error
            sleep(pauses.pop(0))

    def _attempt(self, symbol: str, seconds: float) -> History:
        asked = clock.now()  # before the request: a bar that ends meanwhile may be unfinished
        history = History.of(Reply.parse(self._client.chart(symbol, seconds), asked))
        if not len(history.finished):
            raise NoPrices
        return history


fetcher = Fetcher()
