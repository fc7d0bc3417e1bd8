"""A run in Markdown and in LaTeX."""

import re
from collections.abc import Iterable

from btcwolf.runs import Run
from btcwolf.views import scores
from btcwolf.views.report import contents, latex
from btcwolf.views.table import Table, printable

_BEST = {
    **dict.fromkeys(("rmse", "mae", "mape", "rmse_ratio", "qlike", "qlike_ratio"), min),
    **{"interval_score": min, "direction": max, "strategy_return": max, "sharpe": max},
}


def markdown(run: Run) -> str:
    # After a word of ours, no name can open a heading, a list or a quotation.
    source, *others = map(markdown_text, contents.summary(run))
    parts = ["# btcwolf run", f"Source: {source}", *others]
    parts += [markdown_table(table) for table in contents.tables(run)]
    return "\n\n".join([*parts, *map(markdown_text, contents.provenance(run))]) + "\n"


def latex_tables(run: Run, label: str | None = None) -> str:
    """Tables to \\input into a paper."""
    label = label or f"run{run.id or ''}"
    best = {each.header: _BEST[each.key] for each in scores.every_figure(run) if each.key in _BEST}
    names = "errors", "comparison", "trading"
    tables = zip(names, contents.tables(run, roomy=False), strict=False)
    facts = contents.summary(run)
    floats = [latex.table(table, f"{label}-{name}", facts, best) for name, table in tables]
    return latex.fragment(floats, contents.provenance(run))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(text).replace("\n", " "))


def markdown_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(map(markdown_text, cells)) + " |"

    lines = [line(column.header for column in table.columns)]
    lines += [line(":--" if column.left else "--:" for column in table.columns)]
    lines += [line(row.cells) for row in table.rows]
    return "\n\n".join(
        [f"## {markdown_text(table.title)}", "\n".join(lines), *map(markdown_text, table.notes)]
    )
