"""Keys that arrive together, as over a slow link, act one after another.

Textual sends every waiting key to the widget that has the focus now, although the first of them
may move the focus, open a dialog or change what the second one means.
"""

import asyncio
import threading
from collections import deque
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

PATIENCE = 0.25  # seconds, for a widget that is being removed and will never answer
MOST_ROUNDS = 6
LONGEST_PAUSE = 0.05  # seconds


class KeyOrder:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._waiting: deque[events.Event] = deque()
        self._released: events.Event | None = None
        self._task: asyncio.Task[None] | None = None
        self._answered = threading.Event()
        self._answered.set()

    @property
    def busy(self) -> bool:
        return self._released is not None

    def give_way(self) -> None:
        """For the engine's threads: wait until the latest key's answer is on the screen."""
        self._answered.wait(LONGEST_PAUSE)

    def admits(self, key: events.Event) -> bool:
        """If not, it is posted again when its turn comes."""
        if self.busy and key is not self._released:
            self._waiting.append(key)
            return False
        self._released = key
        self._answered.clear()
        self._task = asyncio.create_task(self._release_next())
        return True

    def put_back(self, keys: list[events.Event]) -> None:
        """Keys that were admitted before anything could answer them come first."""
        self._waiting.extendleft(reversed(keys))
        if keys and not self.busy:
            self._released = self._waiting.popleft()
            self._app.post_message(self._released)

    async def _release_next(self) -> None:
        for _ in range(MOST_ROUNDS):
            before = self._chain()
            with suppress(TimeoutError):
                await asyncio.wait_for(_heard_by(before), PATIENCE)
            if before == self._chain() and not any(node.message_queue_size for node in before):
                break
        self._app.call_after_refresh(self._answered.set)
        self._released = self._waiting.popleft() if self._waiting else None
        if self._released:
            self._app.post_message(self._released)

    def _chain(self) -> list[MessagePump]:
        """The way that a key, and whatever it causes, bubbles up."""
        if not self._app.screen_stack:
            return []
        return [self._app, *(self._app.focused or self._app.screen).ancestors_with_self]


async def _heard_by(nodes: list[MessagePump]) -> None:
    for node in nodes:
        heard = asyncio.Event()
        if node.call_later(heard.set):
            await heard.wait()
