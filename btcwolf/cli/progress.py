"""Progress bars, on a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from btcwolf.cli import interrupted
from btcwolf.cli.output import say
from btcwolf.cli.streams import results_only
from btcwolf.engine.backtest.events import Compiling, Event, Failed, Finished, Progressed, Started
from btcwolf.engine.methods import System
from btcwolf.jobs.execution import Execution
from btcwolf.prices.wording import counted
from btcwolf.runs import Run

COMPILING = "Compiling the numerical kernels. This takes a few seconds, once."


class _Bars:
    """One bar for all the systems, and one for each that is under way."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._overall = progress.add_task("Starting", total=None)
        self._active: dict[System, TaskID] = {}
        self._planned = self._ended = 0
        self._compiled = False
        self.reused = 0

    def listen(self, run: Run, event: Event) -> None:
        progress = self._progress
        if isinstance(event, Compiling) and not self._compiled:
            self._compiled = True
            say(COMPILING, "muted")
        elif isinstance(event, Started):
            self._planned += len(run.systems)
        elif isinstance(event, Progressed) and not progress.disable:
            if event.system not in self._active:
                self._active[event.system] = progress.add_task("", total=1)
            text = f"{event.system.label}: {event.stage}"
            progress.update(self._active[event.system], description=text, completed=event.done)
        elif isinstance(event, Finished | Failed):
            self._ended += 1
            self.reused += isinstance(event, Finished) and event.reused
            system = event.result.system if isinstance(event, Finished) else event.system
            if system in self._active:
                progress.remove_task(self._active.pop(system))
        done = self._ended + sum(task.completed for task in progress.tasks[1:])
        text = f"{self._ended} of {counted(self._planned, 'system')}"
        progress.update(self._overall, description=text, completed=done, total=self._planned)


@contextmanager
def working(execution: Execution) -> Iterator[Execution]:
    console = Console(stderr=True)
    columns = TextColumn("{task.description:<26}"), BarColumn(30), TaskProgressColumn()
    hidden = not console.is_interactive
    progress = Progress(
        *columns,
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=hidden,
        redirect_stdout=False,
    )
    bars = _Bars(progress)
    with nullcontext() if hidden else progress, results_only():
        yield replace(execution, listen=bars.listen, cancel=interrupted)
    if bars.reused:
        say(f"Reused {counted(bars.reused, 'saved result')}; --fresh computes anew.", "muted")
