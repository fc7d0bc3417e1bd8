"""What the panes share: the choices, the prices, the run on show and the work under way."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from textual.app import App

from btcwolf.errors import BtcwolfError, InputError
from btcwolf.jobs.execution import Execution
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from btcwolf.tui import blocking
from btcwolf.tui.activity import Activity
from btcwolf.tui.choices import Choices, as_text, plan_of, source_of
from btcwolf.tui.fields import told
from btcwolf.tui.threads import in_thread, started
from btcwolf.views.table import printable

if TYPE_CHECKING:  # the first paint must not wait for SciPy
    from btcwolf.tui.assessment import Assessment

T = TypeVar("T")


@dataclass(frozen=True)
class Prices:
    """With a source and nothing else, a ticker that waits for the user's word."""

    source: Source | None = None
    series: PriceSeries | None = None
    error: BtcwolfError | None = None
    loading: bool = False

    @property
    def name(self) -> str:
        source = self.source or Source()
        return self.series.name if self.series else source.ticker or source.data or "No prices"

    def are(self, series: PriceSeries) -> bool:
        """Whether `series` is these very prices, though read at another time."""
        if self.series is None or self.series.name != series.name:
            return False
        ours, theirs = self.series.bars, series.bars
        return np.array_equal(ours.close, theirs.close) and np.array_equal(ours.times, theirs.times)


class Session:
    def __init__(
        self,
        app: App[None],
        choices: Choices,
        presets: Choices,
        changed: Callable[[], None],
        pause: Callable[[], object],
    ) -> None:
        self._app, self.changed, self._pause = app, changed, pause
        self.choices, self.presets = dict(choices), presets
        self.prices = Prices(loading=True)
        self.ahead: dict[Source, Future[PriceSeries]] = {}  # begun before the app was
        self.assessment: Assessment | None = None  # the latest, perhaps of other prices
        self.shown: Activity | None = None  # whose run the Hunt and Results panes show
        self.active: Activity | None = None

    @property
    def run(self) -> Run | None:
        return self.shown.run if self.shown else None

    @property
    def running(self) -> bool:
        """Whether the run on show is still growing."""
        return self.active is not None and self.active is self.shown

    def choose(self, choices: Choices) -> None:
        self.choices |= choices
        self.changed()

    def planned(self) -> Run | None:
        """The run that the form describes, or None without prices. Raises its mistake."""
        plan = plan_of(self.choices)
        if self.prices.series is None:
            return None
        return Run.plan(self.prices.series, plan.systems, plan.settings, plan.fee)

    def read(self, *, asked: bool, then: Callable[[], None] = lambda: None) -> None:
        """Load the chosen source. Unless `asked`, only a new one, and never over the network."""
        try:
            source = source_of(self.choices)
        except InputError as error:
            self._settle(Prices(error=error))
            then()
            return
        if asked or source != self.prices.source:
            fetch = asked or source.ticker is None
            self._settle(Prices(source, loading=fetch))
            if fetch:
                self._load(source, then)

    def switch(self, source: Source, assessment: "Assessment | None") -> None:
        """Make it Set-up's source. Prices that are not at hand come from the file or the cache."""
        self.choices |= as_text(asdict(source)) | {"kind": "ticker" if source.ticker else "file"}
        self.assessment = assessment
        source = source_of(self.choices)
        self._settle(
            Prices(source, assessment.series if assessment else None, None, not assessment)
        )
        if assessment is None:
            self._load(source, lambda: None, offline=True)

    def adopt(self, source: Source, series: PriceSeries) -> None:
        """A job has read the chosen source anew."""
        if source == self.prices.source and not self.prices.are(series):
            self._settle(Prices(source, series))

    def with_prices(self, then: Callable[[], None]) -> None:
        """Call `then` once the chosen source has been loaded, or has failed to."""
        self.read(asked=False)
        if self.prices.series:
            then()
        else:
            self.read(asked=True, then=then)

    def backtest(self, run: Run, *, fresh: bool) -> None:
        activity = Activity("run", run)
        self.launch(
            activity,
            partial(blocking.complete, run),
            partial(self._conclude, activity),
            fresh=fresh,
        )

    def follow(self, run: Run) -> None:
        activity = Activity("follow", run)
        self.launch(
            activity, lambda _: blocking.follow(run, activity), partial(self._conclude, activity)
        )

    def open(self, run: Run) -> None:
        if self.running:
            self.stop()
        self.shown = Activity("run", run)
        self.changed()

    def launch(
        self,
        activity: Activity,
        task: Callable[[Execution], T],
        done: Callable[[T], None],
        fresh: bool = False,
    ) -> None:
        """Start engine work in place of any that is under way."""
        cores = int(self.choices["jobs"]) if self.choices["jobs"] else None

        how = Execution(
            jobs=cores,
            fresh=fresh,
            listen=activity.listen,
            cancel=activity.cancel,
            pause=self._pause,
        )

        def work() -> T:
            how.pause()
            return task(how)

        async def carry_out() -> None:
            try:
                outcome = await in_thread(work)
                activity.catch_up()
                activity.finish()
                done(outcome)
            except BtcwolfError as error:
                activity.catch_up()
                activity.error = told(error)
                if activity is self.shown:
                    self.tell(activity.error, bad=True)
            self.active = None
            self.changed()

        self.stop()
        self.active = activity
        if activity.kind in ("run", "follow"):
            self.shown = activity
        self.spawn("job", carry_out)
        self.changed()

    def stop(self) -> None:
        """The engine's threads drop out in their own time; nothing waits for them."""
        if self.active:
            self.active.cancel.set()
            self.active.catch_up()
            self.active = None
            self._app.workers.cancel_group(self._app, "job")
            self.changed()

    def spawn(self, group: str, work: Callable[[], Awaitable[None]]) -> None:
        """Run `work` in place of the last of its group."""
        self._app.run_worker(work, group=group, exclusive=True, description=group)

    def copy(self, what: str, text: str) -> None:
        self._app.copy_to_clipboard(printable(text))
        self.tell(f"{what} is on the clipboard.")

    def tell(self, message: str, *, bad: bool = False) -> None:
        self._app.notify(
            printable(message),
            severity="error" if bad else "information",
            timeout=8 if bad else 3,
            markup=False,
        )

    def _load(self, source: Source, then: Callable[[], None], offline: bool = False) -> None:
        reading = self.ahead.pop(source, None) or started(partial(load, source, offline=offline))

        def take() -> None:
            try:
                self.prices = Prices(source, reading.result())
            except BtcwolfError as error:
                self.prices = Prices(source, error=error)
            self.changed()
            then()

        async def take_later() -> None:
            with suppress(BtcwolfError):
                await asyncio.wrap_future(reading)
            take()

        if reading.done():
            take()
        else:
            self.spawn("prices", take_later)

    def _settle(self, prices: Prices) -> None:
        self._app.workers.cancel_group(self._app, "prices")
        self.prices = prices
        self.changed()

    def _conclude(self, activity: Activity, run: Run) -> None:
        activity.run = run
        if run.unsaved:
            self.tell(f"Not saved. {run.unsaved}", bad=True)
