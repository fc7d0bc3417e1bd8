"""How kernels are compiled: without the GIL, once, and kept on disk."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

P = ParamSpec("P")
R = TypeVar("R")

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    # Reordering sums is what lets loops vectorise; NaN and infinity keep their meaning.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,  # kernels allocate nothing, so no references need counting
}
_jit = numba.njit(**_OPTIONS)


def inner(function: Callable[P, R]) -> Callable[P, R]:
    """A function that only kernels call. Keep it in their folder: the cache watches no other."""
    return cast("Callable[P, R]", _jit(function))


@cache
def _digest(folder: Path) -> str:
    sources = [Path(__file__), *sorted(folder.glob("*.py"))]
    return sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own, for which a damaged file or a full disk costs only a compilation."""

    def _index_key(self, sig: object, codegen: object) -> object:
        folder = Path(self._py_func.__code__.co_filename).parent
        return super()._index_key(sig, codegen), _digest(folder)

    def load_overload(self, sig: object, target_context: object) -> object:
        try:
            # Numba would first import all that it can compile, which loading does not need.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a cut file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A compiled function that Python calls."""
    compiled = _jit(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        compiled._cache = _Cache(function)
    return cast("Callable[P, R]", compiled)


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
