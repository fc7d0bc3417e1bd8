"""The animation clock. It stops when nothing moves, and slows down to spare a working engine."""

import time
from collections.abc import Callable

from textual.message_pump import MessagePump

FRAME_SECONDS = 0.125
SLOWEST_SECONDS = 0.6
# Drawing holds the interpreter's lock, which the engine's threads need between their kernels.
DRAWING_SHARE = 0.04


class Frames:
    def __init__(self, owner: MessagePump, draw: Callable[[], None]) -> None:
        self._owner, self._draw = owner, draw
        self._pending = False
        self._cpu = time.thread_time()
        self._cost = 0.0  # of the last frame, from one tick to the next

    def request(self, *, spare_engine: bool) -> None:
        if not self._pending:
            self._pending = True
            fair = self._cost / DRAWING_SHARE if spare_engine else 0
            self._cpu = time.thread_time() if not self._cost else self._cpu
            self._owner.set_timer(min(max(FRAME_SECONDS, fair), SLOWEST_SECONDS), self._tick)

    def _tick(self) -> None:
        now = time.thread_time()
        self._pending, self._cost, self._cpu = False, now - self._cpu, now
        self._draw()
        if not self._pending:
            self._cost = 0.0
