"""The report as one HTML page that loads nothing else."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader

from btcwolf.runs import Run
from btcwolf.views.report import contents
from btcwolf.views.report.figures import pictures


def html(run: Run) -> str:
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    *facts, verdict = contents.summary(run)
    figures = [(each.caption, b64encode(each.svg()).decode()) for each in pictures(run).values()]
    return templates.get_template("page.html").render(
        facts=facts,
        verdict=verdict,
        look_ahead=run.settings.look_ahead,
        tables=contents.tables(run),
        figures=figures,
        provenance=contents.provenance(run),
    )
