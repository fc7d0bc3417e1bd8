"""How kernels are compiled: without the GIL, once, and kept on disk."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import wraps
from typing import ParamSpec, TypeVar, cast

import numba
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")

# Reordering sums is what lets loops vectorise; NaN and infinity keep their meaning.
_jit = numba.njit(nogil=True, fastmath={"reassoc", "contract", "nsz", "arcp"}, error_model="numpy")


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """A function that only kernels call. Keep it in their file: the cache watches no other."""
    return cast("Callable[P, R]", _jit(function))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A compiled function that Python calls."""
    compiled = _jit(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        compiled.enable_caching()

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return compiled(*args, **kwargs)
        except OSError:  # compiled, but a full disk refused the copy
            return compiled(*args, **kwargs)

    return call


class _CompileListener(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._notify: Callable[[], None] | None = notify

    def on_start(self, _: event.Event) -> None:
        if self._notify:
            self._notify()
            self._notify = None

    def on_end(self, _: event.Event) -> None:
        pass


def on_compile(notify: Callable[[], None]) -> AbstractContextManager[object]:
    """Within this context, call `notify` once if any kernel has to be compiled."""
    installed = event.install_listener("numba:compile", _CompileListener(notify))
    return cast("AbstractContextManager[object]", installed)
