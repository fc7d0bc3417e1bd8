"""A batch as a folder of files for a manuscript."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from btcwolf.engine.settings import PRICE
from btcwolf.errors import PluginError, flag
from btcwolf.jobs.batch import Asset, Batch
from btcwolf.jobs.placings import placings
from btcwolf.runs import Run
from btcwolf.views import batch as views
from btcwolf.views import records, results
from btcwolf.views.report import latex
from btcwolf.views.report.drawing import Picture
from btcwolf.views.report.escaping import slug
from btcwolf.views.report.figures import RUN_PICTURES, pictures, ranks_picture
from btcwolf.views.report.provenance import provenance_markdown, provenance_record
from btcwolf.views.report.text import latex_tables, markdown_table, markdown_text
from btcwolf.views.table import Table

OVERVIEW = "summary.md", "summary.csv", "scores.csv", "provenance.json", "report.tex"
FORECAST_FIELDS = *records.PREDICTION_FIELDS, "name", "seed", "period"


@dataclass(frozen=True)
class _Test:
    """One period of one series. Its own tables and figures are those of the first seed."""

    stem: str
    name: str
    period: int
    seeds: Sequence[Run]
    last: bool

    def forecasts_file(self, run: Run) -> str:
        return f"forecasts/{self.stem}-seed{run.settings.seed}.csv"


@dataclass(frozen=True)
class Manuscript:
    batch: Batch
    command: str

    def names(self) -> list[str]:
        """Every file that it may have. A batch need only be planned to tell."""
        tests = self._tests
        tables = ["summary", "series", *self._by_period, *(test.stem for test in tests)]
        figures = ["ranks", *(f"{test.stem}-{kind}" for test in tests for kind in RUN_PICTURES)]
        return [
            *OVERVIEW,
            *(f"tables/{stem}.tex" for stem in tables),
            *(f"figures/{stem}.pdf" for stem in figures),
            *(test.forecasts_file(run) for test in tests for run in test.seeds),
        ]

    def files(self) -> dict[str, bytes]:
        return {
            name: content if isinstance(content, bytes) else content.encode(errors="replace")
            for name, content in self._contents()
        }

    def _contents(self) -> Iterator[tuple[str, str | bytes]]:
        drawn, omissions = [], []
        for stem, picture in self._pictures.items():
            try:
                yield f"figures/{stem}.pdf", picture.pdf()
                drawn.append(stem)
            except PluginError as error:  # a user's decomposition may take only a window
                omissions.append(f"Left out the figure {stem}: {error}")
        overview = (
            self._markdown(omissions),
            records.to_csv(views.placing_rows(self._placed), views.PLACING_FIELDS),
            views.batch_csv(self.batch),
            records.to_json(provenance_record(self.batch, self.command)),
            self._document(drawn),
        )
        yield from zip(OVERVIEW, overview, strict=True)
        for stem, table in self._tables.items():
            yield f"tables/{stem}.tex", self._latex(stem, table)
        for test in self._tests:
            yield f"tables/{test.stem}.tex", latex_tables(test.seeds[0], self._label(test.stem))
            for run in test.seeds:
                yield test.forecasts_file(run), _forecasts_csv(test, run)

    @cached_property
    def _assets(self) -> dict[str, tuple[str, Asset]]:
        """By the stem of their files, whose number keeps like names apart."""
        named = zip(views.asset_names(self.batch), self.batch.assets, strict=True)
        return {_stem(number, each[1]): each for number, each in enumerate(named, 1)}

    @cached_property
    def _by_period(self) -> dict[str, tuple[str, Asset]]:
        several = len(self.batch.assets[0].periods) > 1
        return {f"{stem}-periods": each for stem, each in self._assets.items() if several}

    @cached_property
    def _tests(self) -> list[_Test]:
        count = len(self.batch.assets[0].periods)
        return [
            _Test(f"{stem}-p{period}" if count > 1 else stem, name, period, seeds, period == count)
            for stem, (name, asset) in self._assets.items()
            for period, seeds in enumerate(asset.periods, 1)
        ]

    @cached_property
    def _placed(self) -> views.Placed:
        return placings(self.batch.runs)

    @cached_property
    def _tables(self) -> dict[str, Table]:
        by_series = [(name, asset.runs) for name, asset in self._assets.values()]
        tables = {
            "summary": views.placings_table(self._placed, self.batch.runs),
            "series": views.ratios_table("by series", self._placed, by_series),
        }
        for stem, (name, asset) in self._by_period.items():
            groups = [
                ("\nto ".join(views.tested_dates(seeds[0])), seeds) for seeds in asset.periods
            ]
            tables[stem] = views.ratios_table(f"by test period of {name}", self._placed, groups)
        return tables

    @cached_property
    def _pictures(self) -> dict[str, Picture]:
        found = {"ranks": ranks_picture(self.batch.runs, self._placed)}
        for test in self._tests:
            run = test.seeds[0]
            where = f"{test.name}, seed {run.settings.seed}. {results.describe_test(run)}."
            for kind, picture in pictures(run).items():
                if kind != "modes" or test.last:  # only the last period has the whole series
                    found[f"{test.stem}-{kind}"] = Picture(
                        f"{picture.caption} {where}", picture.draw
                    )
        return found

    @cached_property
    def _facts(self) -> list[str]:
        return views.describe_batch(self.batch)

    def _label(self, stem: str) -> str:
        """One manuscript may hold reports on several targets, horizons and protocols."""
        settings = self.batch.runs[0].settings
        words = [settings.target] * (settings.target != PRICE)
        words += [f"h{settings.horizon}"] * (settings.horizon > 1)
        return "-".join([*words, *[settings.protocol] * settings.look_ahead, stem])

    def _latex(self, stem: str, table: Table) -> str:
        best = {column.header: min for column in table.columns[1:]}
        if stem == "summary":
            lowest = {column.header: min for column in table.columns[1:4]}
            best = lowest | {"Ahead": max, "Win rate": max}
        facts = self._facts if stem == "summary" else self._facts[:1]
        return latex.fragment([latex.table(table, self._label(stem), facts, best)])

    def _markdown(self, omissions: Sequence[str]) -> str:
        problems = [f"Left out {name}: {error.worded(flag)}" for name, error in self.batch.problems]
        parts = [
            "# btcwolf batch",
            *map(markdown_text, [*self._facts, *problems, *omissions]),
            *map(markdown_table, [*self._tables.values(), views.runs_table(self.batch)]),
            *provenance_markdown(self.batch, self.command),
        ]
        return "\n\n".join(parts) + "\n"

    def _document(self, figures: Sequence[str]) -> str:
        """Every table and figure, to look through and to copy from."""
        tables = [*self._tables, *(test.stem for test in self._tests)]
        floats = [rf"\input{{tables/{stem}}}" for stem in tables]
        floats += [
            latex.figure(f"figures/{stem}.pdf", self._label(stem), self._pictures[stem].caption)
            for stem in figures
        ]
        return latex.document(" ".join(self._facts), floats)


def _stem(number: int, asset: Asset) -> str:
    name = PurePath(asset.source.data).stem if asset.source.data else asset.source.ticker
    return f"{number}-{slug(name or 'sample') or 'series'}"


def _forecasts_csv(test: _Test, run: Run) -> str:
    shared = {"name": test.name, "seed": run.settings.seed, "period": test.period}
    rows = (row | shared for row in records.prediction_rows(run, others=True))
    return records.to_csv(rows, FORECAST_FIELDS)
