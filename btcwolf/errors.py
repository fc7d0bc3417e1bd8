"""Failures that users can act on. Each message is a whole sentence, shown as it is."""


class BtcwolfError(Exception):
    """Any failure that is reported without a traceback."""


class InputError(BtcwolfError, ValueError):
    """A bad option or bad data. `field` names the option at fault, where there is one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class SourceError(BtcwolfError):
    """A service is unreachable, or its prices are stale."""


class StoreError(BtcwolfError):
    """Saved runs and forecasts cannot be read or written."""


class Cancelled(BtcwolfError):
    """The work was stopped on request."""
