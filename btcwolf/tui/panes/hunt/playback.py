"""Which hunt is being watched, and at which iteration. The engine never waits for it."""

from itertools import combinations

from btcwolf.engine.methods import System
from btcwolf.engine.search.gwo import Snapshot
from btcwolf.engine.search.spaces import Space
from btcwolf.runs import Run
from btcwolf.tui.activity import Activity

MOST_FRAMES = 60  # a longer hunt plays several iterations a frame


class Playback:
    """Until the user picks a system, it goes on to a newer hunt whenever one has been shown."""

    def __init__(self, activity: Activity, run: Run) -> None:
        self.activity, self._planned = activity, run
        self.system = run.systems[0]
        self.at = 0
        self.playing = self._roaming = True
        self._pair = 0
        self._seen: set[System] = set()

    @property
    def run(self) -> Run:
        return self.activity.run or self._planned

    @property
    def hunt(self) -> tuple[Snapshot, ...]:
        return self.activity.hunt(self.system)

    @property
    def last(self) -> int:
        return self.run.settings.iterations

    @property
    def snapshot(self) -> Snapshot | None:
        hunt = self.hunt
        return hunt[min(self.at, len(hunt) - 1)] if hunt else None

    @property
    def space(self) -> Space:
        result = self.run.results.get(self.system)
        return result.space if result else self.system.model.space_under(self.run.settings.protocol)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The ways to choose the axes across and up. A lone axis is drawn against the error."""
        plain = list(combinations(range(len(self.space)), 2))
        return plain + [(y, x) for x, y in plain] or [(0, 1)]

    @property
    def pair(self) -> tuple[int, int]:
        return self.pairs[self._pair % len(self.pairs)]

    def turn_axes(self) -> None:
        self._pair = (self._pair + 1) % len(self.pairs)

    def watch(self, system: System) -> None:
        self.system, self.at, self.playing, self._roaming = system, 0, True, False

    def seek(self, iteration: int) -> None:
        self.at = max(0, min(iteration, len(self.hunt) - 1))
        self.playing = self._roaming = False

    def toggle(self) -> None:
        if not self.playing and self.at >= len(self.hunt) - 1:
            self.at = 0
        self.playing = not self.playing

    def advance(self, *, live: bool) -> None:
        known = len(self.hunt) - 1
        if self._roaming and self.at == 0 and self.run.results and not live:
            best = min(self.run.results.values(), key=lambda result: result.validation_ratio)
            self.watch(best.system)
        elif self.at < known:
            self.at = min(self.at + 1 + self.last // MOST_FRAMES, known)
        elif not live:
            self.playing = False
        elif known in (-1, self.last) or not self.space or self.system in self.run.failures:
            self._move_on(unborn=known < 0)

    def _move_on(self, unborn: bool) -> None:
        if not self._roaming:
            self.playing = unborn
            return
        self._seen.add(self.system)
        begun = [s for s in self.run.systems if s not in self._seen and self.activity.hunt(s)]
        if begun:
            self.system, self.at = begun[-1], 0
