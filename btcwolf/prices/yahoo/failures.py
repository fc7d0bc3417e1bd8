"""Saying plainly why a request failed."""

from collections.abc import Iterator
from dataclasses import dataclass

from btcwolf.errors import InputError
from btcwolf.prices.wording import one_line

_LIMITED = (429, 999)
_BARRED = (401, 403, 451)
_PROXY_LOGIN = 407


class Refusal(Exception):
    """An HTTP error status."""

    def __init__(self, status: int, body: str) -> None:
        super().__init__(status)
        self.status, self.body = status, body


class Unreachable(Exception):
    """No reply came. The reason is this exception's cause."""


class NoPrices(Exception):
    """A sound reply without a finished bar."""


@dataclass(frozen=True)
class Failure:
    """`general`: other symbols would fare no better. `passing`: another attempt might."""

    message: str
    general: bool = False
    passing: bool = True


def diagnose(error: Exception, symbol: str) -> Failure:
    """Raises `InputError` if the symbol is at fault."""
    if isinstance(error, Refusal):
        return _refused(error, symbol)
    if isinstance(error, NoPrices):
        return Failure(f"Yahoo sent no prices for {symbol}. Check the symbol, or try again later.")
    for cause in _chain(error):
        if isinstance(cause, OSError):
            return Failure(_unreachable(cause), general=True)
    reason = one_line(str(error) or type(error).__name__)
    return Failure(f"Yahoo's reply could not be read ({reason}). Try again later.")


def _refused(refusal: Refusal, symbol: str) -> Failure:
    status = refusal.status
    if status < 500 and "delisted" in refusal.body:  # a bare 404 may be anyone's
        raise InputError(
            f"Yahoo does not know the symbol {symbol}. Symbols look like BTC-USD, AAPL or ^GSPC.",
            "ticker",
        )
    if status in _LIMITED or "Too Many Requests" in refusal.body:
        message = "Yahoo is limiting requests. Try again in a few minutes."
    elif status in _BARRED:
        message = f"Yahoo, or a firewall on the way, denies access (HTTP {status})."
    elif status == _PROXY_LOGIN:
        message = "The proxy wants a login (HTTP 407). Check HTTPS_PROXY."
    else:
        return Failure(f"Yahoo failed to send {symbol} (HTTP {status}). Try again later.")
    return Failure(message, general=True, passing=False)


def _unreachable(error: OSError) -> str:
    """curl_cffi and requests name their exceptions alike, but some causes show only in the text."""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    text = str(error).lower()
    if "CertificateVerifyError" in kinds or "certificate" in text or "trust anchors" in text:
        return (
            "Yahoo's certificate could not be verified. Check this machine's clock or, if the "
            "network inspects traffic, name its root certificate in REQUESTS_CA_BUNDLE."
        )
    if "ProxyError" in kinds or any(word in text for word in ("proxy", "tunnel", "socks")):
        reason = "the proxy failed. Check HTTPS_PROXY"
    elif "SSLError" in kinds:
        reason = "the secure connection (TLS) failed. Check for a firewall"
    elif kinds & {"Timeout", "TimeoutError"}:
        reason = "the request timed out. Check the network connection"
    elif "DNSError" in kinds or "resolve" in text:
        reason = "its name was not found (DNS). Check the network connection"
    else:
        reason = "the connection failed. Check the network connection"
    return f"Yahoo cannot be reached: {reason}."


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """Without curl_cffi, yfinance trips over its own handler, which hides the network's error."""
    while error is not None:
        yield error
        error = error.__context__
