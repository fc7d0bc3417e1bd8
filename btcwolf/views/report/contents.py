"""What every kind of report says."""

from btcwolf.runs import Run
from btcwolf.views import results
from btcwolf.views.findings import describe_findings
from btcwolf.views.flags import as_flags
from btcwolf.views.records import settings_of
from btcwolf.views.table import Table, printable
from btcwolf.views.trading import trading_tables
from btcwolf.views.verdict import verdict


def summary(run: Run) -> list[str]:
    lines = [results.describe_source(run.series) + ".", results.describe_test(run) + "."]
    if run.settings.look_ahead:
        lines.append(results.LOOK_AHEAD[run.settings.protocol])
    if run.missing:
        lines.append(f"Only {len(run.results)} of {len(run.systems)} systems finished.")
    return [
        printable(line).replace("\n", " ")
        for line in (*lines, *describe_findings(run), verdict(run))
    ]


def tables(run: Run, *, roomy: bool = True) -> list[Table]:
    errors = results.results_table(run, roomy=roomy)
    return [errors, results.comparison_table(run), *trading_tables(run)]


def provenance(run: Run) -> list[str]:
    """What it takes to repeat the run."""
    options = " ".join(as_flags(settings_of(run)))
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    return [f"Settings: {options}", f"Versions: {versions}"]
