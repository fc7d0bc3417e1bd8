"""One request for a chart, through a yfinance connection that leaves the caller's as it is."""

import copy
import logging
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from time import monotonic
from typing import Any

from yfinance.const import _BASE_URL_
from yfinance.data import SingletonMeta, YfData, new_session

from btcwolf.prices import clock
from btcwolf.prices.yahoo.failures import Refusal, Unreachable

_CHART = f"{_BASE_URL_}/v8/finance/chart/"
_CENTURY = 99 * 365 * 86_400
_CHART_SECONDS = 10
_COOKIE_SECONDS = 3  # yfinance goes on without a cookie, so it is not worth a long wait
_WANTS_COOKIE = (401, 403)
_THREAD = "btcwolf-yahoo"


class _Private(YfData):  # type: ignore[misc]
    """Its cookie stays in memory: yfinance's files are the caller's, and may be damaged."""

    def _load_cookie_curlCffi(self) -> bool:
        return False

    def _save_cookie_curlCffi(self) -> bool:
        self._cookie = True  # yfinance's sign that the session holds one
        return True


class Client:
    """For one thread at a time. `Ticker` is of no use here: it obeys process-wide settings."""

    def __init__(self) -> None:
        self.route = callers_session()
        self._yahoo: YfData | None = None
        self._deadline = 0.0

    def chart(self, symbol: str, seconds: float) -> str:
        """The reply's body. A thread does the waiting, as no timeout covers a name lookup."""
        self._deadline = monotonic() + seconds
        body: Future[str] = Future()

        def work() -> None:
            try:
                body.set_result(self._get(symbol))
            except BaseException as error:
                body.set_exception(error)

        threading.Thread(target=work, name=_THREAD, daemon=True).start()
        return body.result(seconds)

    def _get(self, symbol: str) -> str:
        now = int(clock.now().astype(int))
        query = {
            "period1": now - _CENTURY,
            "period2": now,
            "interval": "1d",
            "includePrePost": False,
            "events": "div,splits,capitalGains",
        }
        with _unlogged():
            self._yahoo = self._yahoo or self._connect()
            response = self._yahoo.get(_CHART + symbol, query)
        if response.status_code >= 400:
            raise Refusal(response.status_code, response.text)
        return str(response.text)

    def _connect(self) -> YfData:
        session = new_session() if self.route is None else copy.copy(self.route)
        session.cookies = type(session.cookies)()
        send = session.request

        def request(method: str, url: str, **options: Any) -> Any:
            """yfinance answers every error status by asking again, with a new cookie."""
            for_chart = url.startswith(_CHART)
            left = self._deadline - monotonic()
            if left <= 0:
                raise TimeoutError
            options["timeout"] = min(left, _CHART_SECONDS if for_chart else _COOKIE_SECONDS)
            try:
                response = send(method, url, **options)
            except OSError as error:
                if for_chart:  # or the caller's `network.retries` would multiply our attempts
                    raise Unreachable from error
                raise
            status = response.status_code
            if for_chart and status >= 400 and status not in _WANTS_COOKIE:
                raise Refusal(status, response.text)
            return response

        session.request = request
        return type.__call__(_Private, session)  # past the metaclass, which keeps one for all


def callers_session() -> Any:
    """The session that a program gave yfinance, as for a proxy. Only a copy of it is used."""
    return getattr(SingletonMeta._instances.get(YfData), "_session", None)


@contextmanager
def _unlogged() -> Iterator[None]:
    """yfinance's warnings would write over the screen. Those of other threads still pass."""

    def is_foreign(_: logging.LogRecord) -> bool:
        return threading.current_thread().name != _THREAD

    logger = logging.getLogger("yfinance")
    logger.addFilter(is_foreign)
    try:
        yield
    finally:
        logger.removeFilter(is_foreign)
