"""The two lines above every pane: the tabs, and how the run and any work stand."""

import math

from rich.text import Text

from btcwolf.prices.wording import counted
from btcwolf.runs import Run
from btcwolf.tui.activity import Activity
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.text import clickable, meter, solid
from btcwolf.views import numbers
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain

BRAND = " btcwolf "
TAGLINE = "grey wolves, signal modes and an honest yardstick "
DOING = {"run": "Hunting", "follow": "Following", "forecast": "Forecasting", "audit": "Auditing"}


def tabs(labels: dict[str, str], current: str, width: int, skin: Skin) -> Text:
    """Where room is short, the program's name goes first, and then all but the current tab's."""
    pad = " " * (1 + (width >= 110))
    needed = sum(len(label) + 4 for label in labels.values())
    named, brand = width >= needed, "" if needed <= width < needed + len(BRAND) else BRAND
    line = Text.assemble((brand, skin.style("price", bold=True) + clickable("app.command_palette")))
    for digit, (name, label) in enumerate(labels.items(), 1):
        click, here = clickable(f"app.show({name!r})"), name == current
        key = solid(skin, "price") if here else skin.style("muted")
        line.append(f"{pad}{digit}", key + click)
        words = f" {label}{pad}" if named or here else pad
        line.append(words, (key if here else skin.style("ink")) + click)
    tagline = TAGLINE if width - line.cell_len > len(TAGLINE) + 8 else ""
    return _ends(line, plain(tagline, skin, "muted"), width)


def status(session: Session, subject: Run | str, width: int, skin: Skin) -> Text:
    """`subject` is what the pane below shows."""
    left, right, shown = Text(" "), Text(), session.run
    if isinstance(subject, str):
        left += plain(subject if shown else f"No run yet · {subject}", skin, "muted")
    else:
        if subject.settings.look_ahead:
            left.append(" LOOK-AHEAD ", solid(skin, "warning")).append(" ")
        name = f"Run {subject.id}" if subject.id else "Run"
        words = f"{name} · {subject.settings.protocol} · {subject.series.name}"
        left += plain(words, skin, "muted")
        if session.shown and shown and shown.id == subject.id:
            right = _outcome(session.shown, skin)
    if session.active:
        right = _progress(session.active, 24 if width >= 110 else 10, skin)
    return _ends(left, right + " ", width)


def time_left(activity: Activity) -> str:
    if activity.compiling:
        return "compiling, once"
    seconds = activity.seconds_left
    if seconds is None:
        return ""
    return f"{math.ceil(seconds)} s left" if seconds < 10 else f"{numbers.duration(seconds)} left"


def _progress(activity: Activity, cells: int, skin: Skin) -> Text:
    words = f" {activity.done:4.0%} {time_left(activity):>9}"
    return Text.assemble(
        plain(f"{DOING[activity.kind]} ", skin, "forecast", bold=True),
        meter(activity.done, cells, skin),
        plain(words, skin, "muted"),
    )


def _outcome(activity: Activity, skin: Skin) -> Text:
    if activity.run is None:
        return Text()
    run = activity.run
    ended = len(run.results) + len(run.failures)
    if activity.error or ended < len(run.systems):
        how = (
            "Failed" if activity.error else "Stopped" if activity.cancel.is_set() else "Unfinished"
        )
        return plain(f"{how} at {ended} of {len(run.systems)}", skin, "warning")
    line = plain(f"Done: {counted(len(run.results), 'system')}", skin, "good")
    if activity.reused:
        line += plain(f", {activity.reused} reused", skin, "muted")
    elif activity.seconds is not None and activity.kind == "run":
        line += plain(f" in {numbers.duration(activity.seconds)}", skin, "muted")
    if run.failures:
        line += plain(f", {len(run.failures)} failed", skin, "bad")
    return line + plain(", not saved", skin, "bad") if run.unsaved else line


def _ends(left: Text, right: Text, width: int) -> Text:
    left.truncate(max(width - right.cell_len - bool(right), 1), overflow="ellipsis")
    gap = " " * (width - left.cell_len - right.cell_len)
    return Text.assemble(left, gap, right, no_wrap=True, overflow="crop")
