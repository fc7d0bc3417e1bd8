"""A run as a file: the formats, for the command and the app alike."""

from collections.abc import Callable
from typing import NamedTuple

from btcwolf.errors import InputError
from btcwolf.runs import Run
from btcwolf.views import records
from btcwolf.views.report.text import latex_tables, markdown


class Export(NamedTuple):
    label: str
    suffixes: tuple[str, ...]
    holds: str
    render: Callable[[Run], str]


def _csv(run: Run) -> str:
    return records.runs_csv([run])


def _json(run: Run) -> str:
    return records.to_json(records.run_record(run, pairs=True))


def _html(run: Run) -> str:
    try:
        from btcwolf.views.report.page import html
    except ModuleNotFoundError as error:
        message = f"An HTML report needs {error.name}: install btcwolf with its `report` extra."
        raise InputError(message) from error
    return html(run)


EXPORTS = {
    "csv": Export("CSV", (".csv",), "One row for each system.", _csv),
    "json": Export("JSON", (".json",), "Figures, settings and pairwise tests.", _json),
    "predictions": Export(
        "Forecasts", ("-forecasts.csv",), "Every test forecast.", records.predictions_csv
    ),
    "markdown": Export("Markdown", (".md", ".markdown"), "The verdict and the tables.", markdown),
    "latex": Export("LaTeX", (".tex", ".latex"), "The tables, for a paper.", latex_tables),
    "html": Export("HTML", (".html", ".htm"), "One page, with tables and figures.", _html),
}


def export_named(kind: str) -> str:
    """The key in EXPORTS for a format's name or a file's suffix."""
    word = kind.lower().removeprefix(".")
    for name, export in EXPORTS.items():
        if word == name or f".{word}" in export.suffixes:
            return name
    known = ", ".join(each.suffixes[0] for each in EXPORTS.values() if each.suffixes[0][0] == ".")
    raise InputError(f"Cannot export as {kind!r}. The formats are {known}.")
