"""`batch --report`: the folder, and the command that fills it again."""

import shlex
from collections.abc import Callable
from pathlib import Path

from typer import Context

from btcwolf.cli.output import say
from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError
from btcwolf.jobs.batch import Batch
from btcwolf.jobs.periods import with_default_size
from btcwolf.jobs.report_folder import ReportFolder
from btcwolf.views.flags import as_flags

_NO_BEARING = "jobs", "fresh", "scheduler", "format"  # on the numbers


def prepare_report(
    path: Path, planned: Batch, settings: Settings, ctx: Context
) -> Callable[[Batch], None]:
    """Raises InputError before the work is done. Returns what writes the report after it."""
    try:
        from btcwolf.views.report.manuscript import Manuscript
    except ModuleNotFoundError as error:
        message = f"--report needs {error.name}: install btcwolf with its `report` extra."
        raise InputError(message, "report") from error
    command = _command(planned, settings, ctx)
    folder = ReportFolder(path, ctx.params["data"] or ())
    folder.prepare(Manuscript(planned, command).names())

    def write(done: Batch) -> None:
        say("Drawing the report.", "muted")
        folder.write(Manuscript(done, command).files())
        say(f"Wrote {path}. Begin with {path / 'summary.md'}.", "muted")

    return write


def _command(batch: Batch, settings: Settings, ctx: Context) -> str:
    """Defaults are spelled out, as a settings file or a later version may have others."""
    sources = [asset.source for asset in batch.assets]  # one left out would change the correction
    values = ctx.params | {
        "data": [source.data for source in sources],
        "ticker": [source.ticker for source in sources],
        "end": ctx.params["end"] or _last_fetched_day(batch),
        "test_size": with_default_size(settings, ctx.params["windows"]).test_size,
    }
    names = (option.name or "" for option in ctx.command.params)
    typed = {name: values[name] for name in names if name in values and name not in _NO_BEARING}
    return shlex.join(["btcwolf", "batch", *as_flags(typed)])


def _last_fetched_day(batch: Batch) -> str | None:
    """A ticker has more bars tomorrow."""
    if not any(asset.source.ticker for asset in batch.assets):
        return None
    return str(max(asset.series.bars.times[-1] for asset in batch.assets).astype("datetime64[D]"))
