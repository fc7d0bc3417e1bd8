"""Failures name their cause, end the asking soon, and leave the caller's yfinance alone."""

import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import curl_cffi.requests as curl
import pytest
import requests
import yfinance
from curl_cffi.requests import exceptions as curls
from yfinance.data import SingletonMeta, YfData

import btcwolf
from btcwolf.errors import BtcwolfError, InputError, SourceError
from btcwolf.prices.yahoo import fetch
from btcwolf.prices.yahoo.failures import diagnose
from tests.yahoo_replay import OFFLINE, RATE_LIMITED, SILENCE, chart, replay, ticker, until

GOOD = chart(until("2024-03-14"))
TEN = [f"S{number}" for number in range(10)]
INTERNAL = {"code": "Internal Server Error", "description": "Something went wrong"}


@pytest.fixture
def yahoo(monkeypatch):
    return replay(monkeypatch, dict.fromkeys(["X", *TEN], GOOD), now="2024-03-15T12:00")


@pytest.fixture(params=[curl, requests], ids=["curl_cffi", "requests"])
def backend(request, monkeypatch):
    monkeypatch.setattr(yfinance.data, "requests", request.param)
    return request.param


def altered(**parts):
    return {"chart": {"result": [GOOD["chart"]["result"][0] | parts], "error": None}}


def fail_all(message):
    for symbol in TEN:
        with pytest.raises(SourceError, match=message):
            ticker(symbol)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (OFFLINE, "cannot be reached: the connection failed"),
        (curls.DNSError("curl: (6)"), "DNS"),
        (requests.ConnectionError("Failed to resolve 'query2.finance.yahoo.com'"), "DNS"),
        (curls.Timeout("curl: (28)"), "timed out"),
        (requests.ReadTimeout(), "timed out"),
        (curls.CertificateVerifyError("curl: (60)"), "certificate"),
        (requests.exceptions.SSLError("[SSL: CERTIFICATE_VERIFY_FAILED]"), "certificate"),
        (curls.ProxyError("curl: (5)"), "proxy failed"),
        (requests.exceptions.ProxyError(), "proxy failed"),
        ((500, {"chart": {"result": None, "error": INTERNAL}}), "HTTP 500"),
        ((503, "<html>Will be right back</html>"), "HTTP 503"),
        ((404, "<html>Not found on this gateway</html>"), "HTTP 404"),
        ({"chart": {"result": None, "error": INTERNAL}}, "Something went wrong"),
        (altered(timestamp=[], indicators={"quote": [{}]}), "sent no prices"),
        (altered(indicators={"quote": [{"close": [None] * 60}]}), "sent no prices"),
        (altered(indicators={"quote": [{"close": [1, 2]}]}), "could not be read"),
        ("<html>Sign in to the hotel's network</html>", "could not be read"),
        ({"chart": {"result": [{}]}}, "could not be read"),
    ],
)
def test_each_failure_has_its_message_after_three_attempts(yahoo, reply, message):
    yahoo.replies["X"] = reply
    with pytest.raises(SourceError, match=message):
        ticker()
    assert (yahoo.pauses, yahoo.requests) == ([1, 3], ["X"] * 3)


def test_a_passing_failure_is_retried(yahoo):
    yahoo.replies["X"] = [OFFLINE, GOOD]
    assert len(ticker().bars) == 60
    assert yahoo.pauses == [1]


@pytest.mark.parametrize("symbol", ["NOPE", "^N0PE", "A B", "../x", "X?range=1d"])
def test_a_bad_symbol_is_not_retried_and_holds_up_no_other(yahoo, symbol):
    with pytest.raises(InputError, match="symbol") as caught:
        ticker(symbol)
    assert (caught.value.field, yahoo.pauses) == ("ticker", [])
    assert len(ticker().bars) == 60


def test_ten_tickers_share_one_cookie(yahoo):
    for symbol in TEN:
        ticker(symbol)
    assert len(yahoo.urls) == 2 + 10
    assert "crumb=crumb" in yahoo.urls[-1]


@pytest.mark.parametrize("cookies", [OFFLINE, SILENCE, RATE_LIMITED])
def test_prices_come_without_a_cookie_and_without_a_word(yahoo, monkeypatch, caplog, cookies):
    monkeypatch.setattr(yfinance.data, "requests", curl)
    yahoo.cookies = cookies
    assert len(ticker().bars) == 60
    assert caplog.records == []


def test_a_rejected_cookie_is_replaced(yahoo):
    yahoo.replies["X"] = [(401, "Invalid Crumb"), GOOD]
    assert (len(ticker().bars), yahoo.pauses) == (60, [])


@pytest.mark.parametrize(
    ("reply", "message", "most"),
    [(RATE_LIMITED, "limiting requests", 3), ((403, "No"), "HTTP 403", 7), ((407, ""), "proxy", 3)],
)
def test_a_refusal_stops_the_asking_for_two_minutes(yahoo, reply, message, most):
    yahoo.everything = reply
    fail_all(message)
    yahoo.everything = None
    yahoo.set_clock("2024-03-15T12:01:59")
    fail_all(message)
    assert len(yahoo.urls) <= most
    yahoo.set_clock("2024-03-15T12:02")
    assert len(ticker().bars) == 60


@pytest.mark.parametrize("failure", [OFFLINE, SILENCE])
def test_no_network_ends_ten_tickers_within_15_seconds(yahoo, backend, monkeypatch, failure):
    monkeypatch.setitem(yfinance.config.network.data, "retries", 5)
    yahoo.everything = failure
    fail_all("cannot be reached")
    assert yahoo.waited <= 15
    assert len(yahoo.urls) <= 9
    yahoo.everything = None
    yahoo.set_clock("2024-03-15T12:00:30")
    assert len(ticker().bars) == 60


def test_after_a_server_error_other_symbols_get_one_attempt(yahoo):
    yahoo.replies.update(dict.fromkeys(TEN, (500, "")))
    fail_all("HTTP 500")
    assert (len(yahoo.requests), yahoo.pauses) == (3 + 9, [1, 3])
    assert len(ticker().bars) == 60


def test_a_request_that_ignores_its_timeout_is_left_behind(yahoo, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(yahoo, "send", lambda *_, **__: answered.wait(5))
    monkeypatch.setattr(fetch, "PATIENCE", 0.1)
    began = time.monotonic()
    fail_all("timed out")
    assert time.monotonic() - began < 2
    (worker,) = (thread for thread in threading.enumerate() if thread.name == "btcwolf-yahoo")
    answered.set()
    worker.join()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def answer_once(server, response):
    def serve():
        with suppress(OSError), server.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(response)

    threading.Thread(target=serve, daemon=True).start()


@pytest.mark.parametrize(
    ("proxied", "response", "message"),
    [
        (False, None, "connection failed"),
        (False, b"HTTP/1.1 200 OK\r\n\r\n", "TLS"),
        (True, None, "proxy failed"),
        (True, b"HTTP/1.1 407 Login\r\n\r\n", "proxy failed"),
        (True, b"HTTP/1.1 502 Bad Gateway\r\n\r\n", "proxy failed"),
    ],
)
def test_the_errors_that_each_backend_really_raises(backend, listener, proxied, response, message):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    answer_once(listener, response) if response else listener.close()
    with backend.Session() as session, pytest.raises(OSError) as caught:
        session.trust_env = False
        proxies = {"https": f"http://{address}" if proxied else ""}
        session.get(f"https://{address}/", proxies=proxies, timeout=5)
    assert message in diagnose(caught.value, "X").message


def state_of_yfinance():
    logger, shared = logging.getLogger("yfinance"), YfData()
    return (
        repr(yfinance.config),
        yfinance.cache._TzDBManager.get_location(),
        yfinance.cache._CookieDBManager.get_location(),
        (
            yfinance.cache._TzCacheManager._tz_cache,
            yfinance.cache._CookieCacheManager._Cookie_cache,
        ),
        (logger.level, list(logger.filters), list(logger.handlers)),
        (dict(SingletonMeta._instances), dict(vars(shared)), YfData.cache_get.cache_info()),
    )


def test_the_callers_yfinance_stays_as_it_was(yahoo, monkeypatch, caplog):
    monkeypatch.setattr(SingletonMeta, "_instances", {})
    caplog.set_level(logging.INFO, "yfinance")
    yfinance.utils.get_yf_logger()
    callers = YfData(session=yahoo.session())
    callers._crumb = callers._cookie = "the caller's"
    callers.cache_get("https://example.invalid/")
    before, during, send = state_of_yfinance(), [], yahoo.send

    def watched(*args, **kwargs):
        during.append(repr(yfinance.config))
        return send(*args, **kwargs)

    def visit(symbol):
        logging.getLogger("yfinance").info("The caller's own line")
        with suppress(BtcwolfError):
            return len(btcwolf.load_prices(ticker=symbol))

    monkeypatch.setattr(yahoo, "send", watched)
    yahoo.replies["BROKEN"] = (500, "")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(visit, ["NOPE", "BROKEN", *TEN])) == [None, None, *[60] * 10]
    assert state_of_yfinance() == before
    assert set(during) == {before[0]}
    assert len(caplog.records) == 12


def test_damaged_files_of_yfinance_are_neither_read_nor_touched(yahoo, home, tmp_path, monkeypatch):
    monkeypatch.setattr(yfinance.cache._CookieCacheManager, "_Cookie_cache", None)
    monkeypatch.setattr(yfinance.cache._CookieDBManager, "_db", None)
    monkeypatch.setattr(yfinance.cache._CookieDBManager, "_cache_dir", str(tmp_path))
    files = [
        folder / name
        for folder in (tmp_path, home / "cache" / "yfinance")
        for name in ("cookies.db", "tkr-tz.db")
    ]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("nonsense" * 99)
    assert len(ticker().bars) == 60
    assert {file.read_text() for file in files} == {"nonsense" * 99}


def test_a_session_that_the_caller_gave_yfinance_is_the_way_out(yahoo, monkeypatch):
    monkeypatch.setattr(SingletonMeta, "_instances", {})
    monkeypatch.setattr("btcwolf.prices.yahoo.client.new_session", None)
    session = yahoo.session()
    session.cookies.set("mine", "kept")
    YfData(session=session)
    assert len(ticker().bars) == 60
    assert (dict(session.cookies), "request" in vars(session)) == ({"mine": "kept"}, False)
