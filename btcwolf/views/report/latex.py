"""Tables and figures in LaTeX. The tables need no package but booktabs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from btcwolf.views import numbers
from btcwolf.views.report.escaping import latex_text, spelled_out
from btcwolf.views.report.fitting import GAP, Part, parts
from btcwolf.views.table import Column, Row, Table

Best = Callable[[Iterable[float]], float]  # min or max

MOST_FLOATS = 16  # LaTeX holds only so many back for a later page
_TYPE = rf"\smallskip\fontsize{{8}}{{9.5}}\selectfont\tabcolsep={GAP / 2}em"
_SMALLER_ON_A_NARROW_PAGE = r"\ifdim\linewidth<45em \fontsize{7}{8}\selectfont\tabcolsep=0.2em \fi"
_NUMBER = re.compile(r"-?[\d,]+(\.\d+)?(e[-+]\d+)?%?")


def fragment(floats: Iterable[str], comments: Iterable[str] = ()) -> str:
    """A file to \\input."""
    lines = (f"% {spelled_out(line)}" for line in (r"Needs \usepackage{booktabs}.", *comments))
    return "\n".join([*lines, *floats]) + "\n"


def document(text: str, floats: Iterable[str]) -> str:
    packages = r"\usepackage{booktabs,graphicx}\extrafloats{500}"  # an input may hold many
    body = r"\sloppy", latex_text(text, breakable=True), _in_turn(floats)
    opening = r"\documentclass[twocolumn]{article}", packages, r"\begin{document}"
    return "\n".join([*opening, *body, r"\end{document}"]) + "\n"


def figure(file: str, label: str, caption: str) -> str:
    size = r"width=\linewidth,height=0.8\textheight,keepaspectratio"
    return "\n".join(
        [
            rf"\begin{{figure*}}[tp]\centering\includegraphics[{size}]{{{file}}}",
            rf"\caption{{{latex_text(caption, breakable=True)}}}\label{{fig:{label}}}",
            r"\end{figure*}",
        ]
    )


def table(content: Table, label: str, facts: Sequence[str], best: Mapping[str, Best]) -> str:
    """One float, or several if it is too large. `best` says by header which figure is bold."""
    caption = " ".join([f"{content.title}.", *facts])
    content = _with_best(content, best)
    return _in_turn(
        _float(part, caption, label)
        if number == 1
        else _float(part, f"{content.title}, continued. {facts[0]}", f"{label}-part{number}")
        for number, part in enumerate(parts(content, caption), 1)
    )


def _in_turn(floats: Iterable[str]) -> str:
    numbered = enumerate(floats, 1)
    return "\n".join(each + "\n\\clearpage" * (n % MOST_FLOATS == 0) for n, each in numbered)


class _Bold(str):
    """A cell that keeps its mark however the table is cut."""


def _with_best(content: Table, best: Mapping[str, Best]) -> Table:
    """As printed, so that figures which look equal are marked alike."""
    rows = [[*row.cells] for row in content.rows]
    for i, column in enumerate(content.columns):
        figures = {row[i]: _value(row[i]) for row in rows if _NUMBER.fullmatch(row[i])}
        if column.header in best and len(figures) > 1:
            top = best[column.header](figures.values())
            for row in rows:
                row[i] = _Bold(row[i]) if figures.get(row[i]) == top else row[i]
    key = ["The best of a column is in bold."] * bool(best)
    return replace(content, rows=[Row(row) for row in rows], notes=[*content.notes, *key])


def _value(cell: str) -> float:
    return float(cell.replace(",", "").removesuffix("%"))


def _float(part: Part, caption: str, label: str) -> str:
    kind, content = "table*" if part.wide else "table", part.table
    notes = latex_text(" ".join(content.notes), breakable=True)
    return "\n".join(
        [
            rf"\begin{{{kind}}}[tp]\centering",
            rf"\caption{{{latex_text(caption, breakable=True)}}}\label{{tab:{label}}}",
            _TYPE,
            *[_SMALLER_ON_A_NARROW_PAGE] * part.wide,
            rf"\begin{{tabular}}{{{_alignment(part)}}}\toprule",
            " & ".join(map(_header, content.columns)) + r" \\ \midrule",
            *(_row(row, part) for row in content.rows),
            r"\bottomrule\end{tabular}",
            rf"\par\smallskip\parbox{{\linewidth}}{{{notes}}}",
            rf"\end{{{kind}}}",
        ]
    )


def _alignment(part: Part) -> str:
    rest = rf"\dimexpr\linewidth-{part.fixed:.1f}em\relax"
    kinds = []
    for i, column in enumerate(part.table.columns):
        text = f"p{{{part.shares[i]:.3f}{rest}}}" if i in part.shares else "l"
        apart = r"@{\quad}" if i else ""  # or it would run on from the figures before it
        kinds.append(apart + text if column.left else "r")
    return "".join(kinds)


def _header(column: Column) -> str:
    header = re.sub(r"\bx(?= (naive|HAR)$)", "×", column.header)
    *upper, last = map(latex_text, header.split("\n"))
    if not upper:
        return last
    return r"\begin{tabular}[b]{@{}r@{}}" + r"\\".join([*upper, last]) + r"\end{tabular}"


def _row(row: Row, part: Part) -> str:
    cells = [
        rf"\raggedright {latex_text(cell, breakable=True)}" if i in part.shares else _cell(cell)
        for i, cell in enumerate(row.cells)
    ]
    # \raggedright takes \\ for its own.
    return " & ".join(cells) + (r" \tabularnewline" if len(cells) - 1 in part.shares else r" \\")


def _cell(cell: str) -> str:
    text = "--" if cell == numbers.MISSING else latex_text(cell)
    if _NUMBER.fullmatch(cell) and cell.startswith("-"):
        text = f"$-${text[1:]}"
    return rf"\textbf{{{text}}}" if isinstance(cell, _Bold) else text
