"""A run as a document."""

from collections.abc import Callable

from btcwolf.errors import InputError
from btcwolf.store.run import Run
from btcwolf.views import records
from btcwolf.views.report.text import latex, markdown


def _html(run: Run) -> str:
    try:
        from btcwolf.views.report.page import html
    except ModuleNotFoundError as error:
        message = f"An HTML report needs {error.name}: install btcwolf with its `report` extra."
        raise InputError(message) from error
    return html(run)


EXPORTERS: dict[str, Callable[[Run], str]] = {
    "csv": lambda run: records.runs_csv([run]),
    "json": lambda run: records.to_json(records.run_record(run, pairs=True)),
    "markdown": markdown,
    "latex": latex,
    "html": _html,
}
_SUFFIXES = {"md": "markdown", "tex": "latex", "htm": "html"}


def exporter(kind: str) -> Callable[[Run], str]:
    """`kind` is a format's name or a file's suffix."""
    name = kind.lower().removeprefix(".")
    if (found := EXPORTERS.get(_SUFFIXES.get(name, name))) is None:
        raise InputError(f"Cannot export as {kind!r}: give --format {', '.join(EXPORTERS)}.")
    return found
