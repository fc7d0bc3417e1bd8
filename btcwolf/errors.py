"""Failures that users can act on. Each message is a whole sentence, shown as it is."""

import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import dropwhile

_OURS = __file__.removesuffix("errors.py")
_NAMED = re.compile(r"\0(\w+)\0")


def named(field: str) -> str:
    """An option's place in a message. Each interface fills it with its own word for the option."""
    return f"\0{field}\0"


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def worded(message: str, name: Callable[[str], str]) -> str:
    return _NAMED.sub(lambda found: name(found[1]), message)


class BtcwolfError(Exception):
    """Any failure that is reported without a traceback of ours."""

    traceback = ""  # through a user's code

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, name: Callable[[str], str]) -> str:
        return worded(super().__str__(), name)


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


class PluginError(BtcwolfError):
    """A user's decomposition or model failed, or gave what cannot be used."""


@contextmanager
def users_code(who: str, kind: type[BtcwolfError] = PluginError) -> Iterator[None]:
    """Report whatever goes wrong inside as `kind`, with the frames that are not ours."""
    try:
        yield
    except Cancelled:
        raise
    except (Exception, SystemExit) as error:
        failure = kind(f"{who} failed with {type(error).__name__}: {error}")
        shown = traceback.TracebackException.from_exception(error)
        shown.stack[:] = dropwhile(lambda frame: frame.filename.startswith(_OURS), shown.stack)
        failure.traceback = "".join(shown.format()).rstrip()
        raise failure from error
