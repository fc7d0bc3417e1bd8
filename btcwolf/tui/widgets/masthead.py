"""The two lines above every pane: the tabs, and how the run and any work stand."""

import math

from rich.text import Text

from btcwolf.prices.wording import counted
from btcwolf.store.run import Run
from btcwolf.tui.job import Job
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.text import clickable, meter, solid
from btcwolf.views import numbers
from btcwolf.views.look import Look
from btcwolf.views.table import plain

TAGLINE = "grey wolves, signal modes and an honest yardstick "
DOING = {"run": "Hunting", "follow": "Following", "forecast": "Forecasting", "audit": "Auditing"}


def tabs(labels: dict[str, str], current: str, width: int, look: Look) -> Text:
    """Where room is short, only the current tab keeps its name."""
    pad = " " * (1 + (width >= 110))
    named = width >= 79
    line = Text.assemble(
        (" btcwolf ", look.style("price", bold=True) + clickable("app.command_palette"))
    )
    for digit, (name, label) in enumerate(labels.items(), 1):
        click, here = clickable(f"app.show({name!r})"), name == current
        key = solid(look, "price") if here else look.style("muted")
        line.append(f"{pad}{digit}", key + click)
        words = f" {label}{pad}" if named or here else pad
        line.append(words, (key if here else look.style("ink")) + click)
    tagline = TAGLINE if width - line.cell_len > len(TAGLINE) + 8 else ""
    return _ends(line, plain(tagline, look, "muted"), width)


def status(session: Session, subject: Run | str, width: int, look: Look) -> Text:
    """`subject` is what the pane below shows."""
    left, right, shown = Text(" "), Text(), session.run
    if isinstance(subject, str):
        left += plain(subject if shown else f"No run yet · {subject}", look, "muted")
    else:
        if subject.settings.look_ahead:
            left.append(" LOOK-AHEAD ", solid(look, "warning")).append(" ")
        name = f"Run {subject.id}" if subject.id else "Run"
        words = f"{name} · {subject.settings.protocol} · {subject.series.name}"
        left += plain(words, look, "muted")
        if session.shown and shown and shown.id == subject.id:
            right = _outcome(session.shown, look)
    if session.active:
        right = _progress(session.active, 24 if width >= 110 else 10, look)
    return _ends(left, right + " ", width)


def time_left(job: Job) -> str:
    if job.compiling:
        return "compiling, once"
    seconds = job.seconds_left
    if seconds is None:
        return ""
    return f"{math.ceil(seconds)} s left" if seconds < 10 else f"{numbers.duration(seconds)} left"


def _progress(job: Job, cells: int, look: Look) -> Text:
    words = f" {job.done:4.0%} {time_left(job):>9}"
    return Text.assemble(
        plain(f"{DOING[job.kind]} ", look, "forecast", bold=True),
        meter(job.done, cells, look),
        plain(words, look, "muted"),
    )


def _outcome(job: Job, look: Look) -> Text:
    if job.run is None:
        return Text()
    run = job.run
    ended = len(run.results) + len(run.failures)
    if job.error or ended < len(run.systems):
        how = "Failed" if job.error else "Stopped" if job.cancel.is_set() else "Unfinished"
        return plain(f"{how} at {ended} of {len(run.systems)}", look, "warning")
    line = plain(f"Done: {counted(len(run.results), 'system')}", look, "good")
    if job.reused:
        line += plain(f", {job.reused} reused", look, "muted")
    elif job.seconds is not None and job.kind == "run":
        line += plain(f" in {numbers.duration(job.seconds)}", look, "muted")
    if run.failures:
        line += plain(f", {len(run.failures)} failed", look, "bad")
    return line + plain(", not saved", look, "bad") if run.unsaved else line


def _ends(left: Text, right: Text, width: int) -> Text:
    left.truncate(max(width - right.cell_len - bool(right), 1), overflow="ellipsis")
    gap = " " * (width - left.cell_len - right.cell_len)
    return Text.assemble(left, gap, right, no_wrap=True, overflow="crop")
