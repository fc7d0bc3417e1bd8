"""Reports in Markdown and LaTeX."""

import re
from collections.abc import Iterable

from btcwolf.runs import Run
from btcwolf.views.report import contents
from btcwolf.views.table import Table

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
)


def markdown(run: Run) -> str:
    # After a word of ours, no name can open a heading, a list or a quotation.
    source, *others = map(_markdown_text, contents.summary(run))
    parts = ["# btcwolf run", f"Source: {source}", *others]
    parts += [_markdown_table(table) for table in contents.tables(run)]
    return "\n\n".join([*parts, *map(_markdown_text, contents.provenance(run))]) + "\n"


def latex(run: Run) -> str:
    """Tables to \\input into a paper."""
    caption = " ".join(contents.summary(run)).translate(_LATEX)
    comments = [
        f"% {line}" for line in (r"Needs \usepackage{booktabs}.", *contents.provenance(run))
    ]
    tables = (_latex_table(table, caption) for table in contents.tables(run, roomy=False))
    return "\n".join([*comments, *tables]) + "\n"


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text)


def _markdown_table(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(map(_markdown_text, cells)) + " |"

    lines = [line(column.header for column in table.columns)]
    lines += [line(":--" if column.left else "--:" for column in table.columns)]
    lines += [line(row.cells) for row in table.rows]
    return "\n\n".join([f"## {table.title}", "\n".join(lines), *map(_markdown_text, table.notes)])


def _latex_table(table: Table, caption: str) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    alignment = "".join("l" if column.left else "r" for column in table.columns)
    return "\n".join(
        [
            r"\begin{table}[htbp]\centering\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{table.title}. {caption} {' '.join(table.notes).translate(_LATEX)}}}",
            rf"\begin{{tabular}}{{{alignment}}}\toprule",
            line(column.header for column in table.columns) + r" \midrule",
            *(line(row.cells) for row in table.rows),
            r"\bottomrule\end{tabular}\end{table}",
        ]
    )
