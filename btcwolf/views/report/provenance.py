"""What it takes to repeat a batch: its command, its data and the versions behind it."""

from btcwolf.errors import flag
from btcwolf.jobs.batch import Batch
from btcwolf.store.identity import prices_digest, versions
from btcwolf.views.batch import asset_names, tested_dates
from btcwolf.views.records import Record
from btcwolf.views.report.text import markdown_text
from btcwolf.views.results import describe_source
from btcwolf.views.table import printable


def provenance_record(batch: Batch, command: str) -> Record:
    data = [
        {
            **asset.series.describe(),
            "file": asset.source.data,
            "ticker": asset.source.ticker,
            "file_sha256": asset.file_hash,
            "prices_hash": prices_digest(asset.series.bars),
            "periods": [tested_dates(seeds[0]) for seeds in asset.periods],
        }
        for asset in batch.assets
    ]
    errors = [{"source": name, "error": error.worded(flag)} for name, error in batch.problems]
    record: Record = {"command": command, "versions": _versions(batch), "plugins": _plugins(batch)}
    return record | {"data": data, "errors": errors}


def provenance_markdown(batch: Batch, command: str) -> list[str]:
    """Paragraphs."""
    data = []
    for name, asset in zip(asset_names(batch), batch.assets, strict=True):
        span = describe_source(asset.series).removeprefix(asset.series.name)
        file = f" SHA-256 of the file: `{asset.file_hash}`." if asset.file_hash else ""
        hashes = f"{file} Hash of the prices as read: `{prices_digest(asset.series.bars)}`."
        data.append(f"Data: {markdown_text(name + span)}.{hashes}")
    listed = ", ".join(f"{name} {version}" for name, version in _versions(batch).items())
    return [
        "## To repeat it",
        "\n".join(f"    {line}" for line in printable(command).split("\n")),
        "Paths are as they were typed. Add `--fresh` to reuse no saved result.",
        *data,
        *(
            markdown_text(f"Code: {name}, fingerprint {of}.")
            for name, of in _plugins(batch).items()
        ),
        markdown_text(f"Versions: {listed}."),
    ]


def _plugins(batch: Batch) -> dict[str, str]:
    methods = (method for system in batch.runs[0].systems for method in system)
    return {method.name: method.fingerprint for method in methods if method.fingerprint}


def _versions(batch: Batch) -> dict[str, str]:
    """A run that was resumed after an upgrade names two, and one that was not saved names none."""
    found: dict[str, list[str]] = {}
    for run in batch.runs:
        for name, version in (run.versions or versions(run.settings.backend)).items():
            found.setdefault(name, []).extend(version.split(" and "))
    return {name: " and ".join(dict.fromkeys(each)) for name, each in found.items()}
