"""The paper's tables, with our three runs beside its figures."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from btcwolf.engine.evaluate.scores import Errors
from btcwolf.engine.methods import MODELS, Method, System
from btcwolf.engine.settings import CAUSAL, SAME_DAY
from btcwolf.runs import Run
from btcwolf.views import numbers, published
from btcwolf.views.report import contents, latex
from btcwolf.views.table import Column, Row, Table

PROTOCOLS = SAME_DAY, "whole", CAUSAL
HEADERS = ("Published\n(quoted)", "Reproduced\n(look-ahead)", "Whole\n(look-ahead)", "Causal")
TITLES = {"rmse": "Table 1. RMSE", "mae": "Table 2. MAE", "mape": "Table 3. MAPE, percent"}
UNITS_NOTES = (
    "The published RMSE is below the published MAE, which cannot be.",
    "Outside kNN, it fits if it is read in thousands of dollars.",
)
READING = (
    "Reproduced: the inputs are the target day's own modes, which sum to its price.",
    "The paper does not say how inputs and target align; that is our inference.",
    "Whole: earlier days' modes, but of one decomposition that saw every day.",
    "Causal: every input comes from earlier days.",
)


def paper_tables(runs: dict[str, Run]) -> list[Table]:
    """For a terminal of 80 columns."""
    tables = _tables(runs)
    return list((tables | {"dm": _paired(tables["dm"])}).values())


def paper_latex(runs: dict[str, Run], remarks: Sequence[str]) -> str:
    facts = [*contents.summary(runs[CAUSAL])[:2], *remarks]
    floats = []
    for name, table in _tables(runs).items():
        # LaTeX gives the tables numbers of its own.
        title = re.sub(r"(Table \d)\. (.*)", r"\2 (the paper's \1)", table.title)
        table = replace(table, title=title, notes=[*table.notes, *READING])
        best = {} if name == "dm" else dict.fromkeys(HEADERS, min)
        floats.append(latex.table(table, f"paper-{name}", facts, best))
    return latex.fragment(floats, contents.provenance(runs[CAUSAL]))


def _tables(runs: dict[str, Run]) -> dict[str, Table]:
    ours = [runs[protocol] for protocol in PROTOCOLS]
    return {
        **{measure: _errors_table(measure, ours) for measure in TITLES},
        "dm": _tests_table(ours),
        "models": _means_table("model", lambda system: system.model, ours),
        "decompositions": _means_table("decomposition", lambda system: system.decomp, ours),
    }


def _paired(tests: Table) -> Table:
    """Each statistic shares a column with its p value, which leaves room for the headers."""
    widths, rows = tests.widths(), []
    for row in tests.rows:
        label, *figures = row.cells
        pairs = zip(figures[::2], figures[1::2], widths[2::2], strict=True)
        rows.append(Row([label, *(f"{statistic} {p:>{width}}" for statistic, p, width in pairs)]))
    return replace(tests, columns=_columns("System"), rows=rows)


def _errors_table(measure: str, ours: Sequence[Run]) -> Table:
    naive = numbers.error(getattr(ours[0].board.naive, measure))
    rows = [Row(["Naive", numbers.MISSING, *[naive] * len(ours)], "naive")]
    for system in _by_model(ours[0]):
        figures = (numbers.error(getattr(_errors(run, system), measure)) for run in ours)
        rows.append(Row([system.label, _quoted(published.ERRORS[measure].get(system)), *figures]))
    notes = UNITS_NOTES if measure == "rmse" else ()
    return Table(TITLES[measure], _columns("System"), rows, notes)


def _tests_table(ours: Sequence[Run]) -> Table:
    rows = []
    for system in _by_model(ours[0]):
        if system != published.BEST:
            cells = [_quoted(published.DM_STATISTIC.get(system)), _p(published.DM_P.get(system))]
            rows.append(
                Row([system.label, *cells, *(c for run in ours for c in _test(run, system))])
            )
    columns = [Column("System", left=True)]
    columns += [Column(header) for name in HEADERS for header in (name, "p")]
    title = f"Table 4. Diebold-Mariano statistic and p against {published.BEST.label}"
    note = "Ours is positive where the row errs more. The paper's CWT is quoted as EWT."
    return Table(title, columns, rows, [note])


def _means_table(what: str, part: Callable[[System], Method], ours: Sequence[Run]) -> Table:
    rows = []
    for method in dict.fromkeys(map(part, ours[0].systems)):
        group = [system for system in ours[0].systems if part(system) == method]
        means = (float(np.mean([_errors(run, system).rmse for system in group])) for run in ours)
        rows.append(
            Row(
                [
                    method.label,
                    _quoted(published.MEAN_RMSE.get(method.name)),
                    *map(numbers.error, means),
                ]
            )
        )
    return Table(f"Mean RMSE by {what}", _columns(what.capitalize()), rows)


def _columns(first: str) -> list[Column]:
    return [Column(first, left=True), *map(Column, HEADERS)]


def _by_model(run: Run) -> list[System]:
    return sorted(run.systems, key=lambda system: list(MODELS).index(system.model.name))


def _errors(run: Run, system: System) -> Errors:
    if system not in run.results:
        return Errors(math.nan, math.nan, math.nan)
    return run.board.scores[system]


def _test(run: Run, system: System) -> list[str]:
    if not {system, published.BEST} <= run.results.keys():
        return [numbers.MISSING] * 2
    test = run.board.compare(run.results[system].forecasts, run.results[published.BEST].forecasts)
    return [f"{test.statistic:z.2f}", _p(test.p)]


def _p(p: float | None) -> str:
    return f"{p:.0e}" if p is not None and p < 0.001 else numbers.p_value(p)


def _quoted(figure: float | None) -> str:
    return numbers.MISSING if figure is None else f"{figure:,}"
