"""The report as one HTML page that loads nothing else."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader

from btcwolf.errors import PluginError
from btcwolf.runs import Run
from btcwolf.views.report import contents
from btcwolf.views.report.figures import pictures


def html(run: Run) -> str:
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    *facts, verdict = contents.summary(run)
    figures = []
    for picture in pictures(run).values():
        try:
            figures.append((picture.caption, b64encode(picture.svg()).decode()))
        except PluginError as error:  # a user's decomposition may take only a window
            facts.append(f"Left out a figure: {error}")
    return templates.get_template("page.html").render(
        facts=facts,
        verdict=verdict,
        look_ahead=run.settings.look_ahead,
        tables=contents.tables(run),
        figures=figures,
        provenance=contents.provenance(run),
    )
