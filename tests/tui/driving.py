"""Driving the app as a user would, and reading what it shows."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual.events import Key

from btcwolf.tui.app import WolfApp

PATIENCE = 90  # seconds; kernels may have to be compiled


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.session = pilot, pilot.app, pilot.app.session

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.screen
            await asyncio.sleep(0.005)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def settle(self):
        await self.pilot.pause(0)
        await self.until(lambda: all(worker.is_finished for worker in self.app.workers))
        await self.pilot.pause(0)

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.until(lambda: not self.app.keys.busy)

    async def burst(self, *keys):
        """All at once, as over a slow link."""
        for key in keys:
            self.app.post_message(Key(key, {"space": " "}.get(key, key if len(key) == 1 else None)))
        await self.pilot.pause(0)
        await self.do()

    async def do(self, *keys):
        """Press keys, and wait for the work that they start."""
        await self.press(*keys)
        await self.settle()

    async def click(self, text, across=0):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text) + across, y))
        await self.settle()

    async def enter(self, field, text):
        control = self.app.query_one(f"#{field}")
        self.app.screen.set_focus(control)
        control.value = text
        await self.do("enter")


@asynccontextmanager
async def opened(given=None, size=(80, 24), **options):
    async with WolfApp(given, **options).run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.until(lambda: len(user.app.panes) > 1)
        await user.settle()
        yield user
