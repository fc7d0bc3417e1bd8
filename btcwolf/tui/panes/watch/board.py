"""The saved list, and what is known of each asset on it. Yahoo is asked only on request."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from btcwolf.errors import BtcwolfError, InputError
from btcwolf.jobs import watchlist
from btcwolf.jobs.watch import Row, Unusable, Watched
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.tui.assessment import Assessment
from btcwolf.tui.fields import told
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread


@dataclass(frozen=True, eq=False)
class Asset:
    """Prices that were once read stay when a later reading fails, beside its `problem`."""

    source: Source
    name: str
    watched: Watched | None = None
    assessment: Assessment | None = None
    notes: tuple[str, ...] = ()
    problem: BtcwolfError | None = None
    saved: bool = True

    @property
    def refused(self) -> bool:
        return not self.saved and self.problem is not None

    @property
    def row(self) -> Row:
        if self.watched:
            return replace(self.watched, name=self.name)
        return Unusable(self.name, "", self.problem or BtcwolfError())

    def read(self, *, offline: bool) -> "Asset":
        try:
            return self.with_prices(load(self.source, offline=offline))
        except BtcwolfError as error:
            return replace(self, problem=error)

    def with_prices(self, series: PriceSeries) -> "Asset":
        """Its figures are worked out again only if the prices differ."""
        known = self.assessment
        if known is None or not _same(known.series, series):
            known = Assessment(series)
        return Asset(self.source, self.name, known.watched(), known, series.notes)


class Board:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.assets: dict[Source, Asset] = {}
        self.problem = ""  # with the list itself
        self.waiting: dict[Source, bool] = {}  # to be read, and whether Yahoo may be asked
        self._readers: set[bool] = set()
        self._turn = asyncio.Lock()  # at the list's file

    def look(self, *, fetch: bool = False) -> None:
        """Read the list, and then the files and the cache; with `fetch`, Yahoo too."""
        self._session.spawn(f"watchlist {fetch}", partial(self._look, fetch))

    def add(self, source: Source) -> Asset:
        """It has a row at once, and is saved unless reading it shows a mistake."""
        self.assets = {key: each for key, each in self.assets.items() if not each.refused}
        key = watchlist.absolute(source)
        (name,) = watchlist.by_name([source])
        asset = self.assets.setdefault(key, Asset(key, name, saved=False))
        self._session.spawn(f"add {key}", partial(self._add, asset))
        return asset

    async def remove(self, asset: Asset) -> None:
        try:
            if asset.saved:
                await self._list(partial(watchlist.remove, [asset.name]))
            self.assets.pop(asset.source, None)
        except BtcwolfError as error:
            self._session.tell(told(error), bad=True)
        self._session.changed()

    async def _add(self, asset: Asset) -> None:
        """A ticker that cannot be reached today is still worth keeping."""
        source = asset.source
        try:
            await in_thread(partial(watchlist.check_savable, [source]))
            await self._read(asset, online=True)
            if (read := self.assets.get(source)) and not isinstance(read.problem, InputError):
                await self._list(partial(watchlist.add, [source]))
        except BtcwolfError as error:
            self.assets[source] = replace(asset, problem=error)
        self._session.changed()

    async def read_list(self) -> None:
        try:
            await self._list()
        except BtcwolfError as error:
            self.assets, self.problem = {}, told(error)

    async def _look(self, fetch: bool) -> None:
        await self.read_list()
        for source in (source for source, asset in self.assets.items() if asset.saved):
            online = fetch and source.ticker is not None
            self.waiting[source] = online or self.waiting.get(source, False)
        self._session.changed()
        # Files and the cache have a reader of their own, so that a silent Yahoo holds none up.
        for online in {*self.waiting.values()} - self._readers:
            self._readers.add(online)
            self._session.spawn(f"watch {online}", partial(self._read_waiting, online))

    async def _list(self, change: Callable[[], None] = lambda: None) -> None:
        async with self._turn:
            await in_thread(change)
            listed = await in_thread(lambda: watchlist.by_name(watchlist.saved()))
        saved = {
            source: replace(self.assets.get(source, Asset(source, name)), name=name, saved=True)
            for name, source in listed.items()
        }
        new = {key: each for key, each in self.assets.items() if not (each.saved or key in saved)}
        self.assets, self.problem = saved | new, ""

    async def _read_waiting(self, online: bool) -> None:
        while source := next((s for s, kind in self.waiting.items() if kind == online), None):
            if before := self.assets.get(source):
                await self._read(before, online)
            if self.waiting[source] == online:
                del self.waiting[source]
            self._session.changed()
        self._readers.remove(online)

    async def _read(self, before: Asset, online: bool) -> None:
        try:
            asset = await in_thread(partial(before.read, offline=not online))
        except BtcwolfError as error:
            asset = replace(before, problem=error)
        now = self.assets.get(asset.source)
        if now is None or (not online and now.assessment is not before.assessment):
            return  # removed, or fetched, in the meantime
        self.assets[asset.source] = replace(asset, name=now.name, saved=now.saved)
        if asset.assessment and (online or self._session.prices.series):
            self._session.adopt(asset.source, asset.assessment.series)
            if self._session.prices.series is asset.assessment.series:
                self._session.assessment = asset.assessment


def _same(ours: PriceSeries, theirs: PriceSeries) -> bool:
    columns = zip(vars(ours.bars).values(), vars(theirs.bars).values(), strict=True)
    return all(np.array_equal(*pair, equal_nan=True) for pair in columns)
