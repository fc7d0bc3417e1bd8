"""LaTeX tables and PDF figures, with whatever names users give their files and methods."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.methods import Method, System
from btcwolf.jobs.placings import placings
from btcwolf.views.report import figures, latex
from btcwolf.views.report.escaping import slug
from btcwolf.views.report.text import latex_tables
from btcwolf.views.table import Column, Row, Table
from tests.support import completed, random_walk
from tests.typesetting import faults_in, needs_latex

NAMES = ("VMD + RGP", r"*[x] my_dir/$\frac{$.py:make + 比特币 & more", "W" * 120, "long name " * 9)


def grid(rows, columns, name):
    headers = [Column("System", left=True), *(Column(name) for _ in range(columns))]
    cells = [[name, *(f"{1 + (r + c) / 7:.4f}" for c in range(columns))] for r in range(rows)]
    return Table("Errors", headers, [Row(row) for row in cells], [name])


@needs_latex
def test_tables_of_any_size_fit_two_columns_with_booktabs_alone(tmp_path):
    every_character = "".join(map(chr, range(0x250)))
    floats = [latex.table(grid(1, 1, "x"), "letters", [every_character[:0x180]], {})]
    for name in NAMES:
        for rows, columns in ((1, 1), (20, 3), (47, 7), (120, 1), (3, 30)):
            label = f"table{len(floats)}"
            floats.append(latex.table(grid(rows, columns, name), label, [name], {name: min}))
    body = latex.fragment([each + r"\clearpage" for each in floats], [every_character])
    opening = r"\documentclass[twocolumn,a4paper]{article}\usepackage{booktabs}"
    (tmp_path / "a.tex").write_text(f"{opening}\\begin{{document}}\n{body}\\end{{document}}")
    assert faults_in(tmp_path / "a.tex") == []


@given(st.integers(1, 70), st.integers(1, 12), st.sampled_from(NAMES))
def test_a_table_in_parts_keeps_every_figure_once(rows, columns, name):
    table = grid(rows, columns, name)
    text = latex.table(table, "t", ["A fact."], {name: min})
    cells = [cell for row in table.rows for cell in row.cells[1:]]
    assert sorted(re.findall(r"\d+\.\d{4}", text)) == sorted(cells)
    assert re.findall(r"textbf\{(.*?)\}", text) == [*table.rows[0].cells[1:]] * (rows > 1)
    labels = re.findall(r"\\label\{(.*?)\}", text)
    assert len(set(labels)) == text.count(r"\caption")


def test_the_best_is_bold_by_value_and_ties_are_marked_alike():
    rows = [["a", "1,000.5", "-3.0%", "0%"], ["b", "999.9", "-12.0%", "0%"]]
    rows += [["c", "999.9", "-", "0%"]]
    table = Table("T", [*map(Column, ("Name", "Low", "High", "Same"))], [*map(Row, rows)])
    text = latex.table(table, "t", ["A fact."], {"Low": min, "High": max, "Same": max})
    assert re.findall(r"textbf\{(.*?)\}", text) == [r"$-$3.0\%", "999.9", "999.9"]


@given(st.text("".join(NAMES) + "\0\n.éß"))
def test_any_name_makes_a_plain_file_name(name):
    assert re.fullmatch("[a-z0-9-]{0,40}", slug(name))


@pytest.mark.filterwarnings("error::UserWarning")  # a missing glyph, or a layout that collapses
def test_a_method_of_any_name_and_without_a_search_is_drawn_and_set():
    run = completed(random_walk(200), "none", "linear", save=False)
    (result,), method = run.results.values(), Method(NAMES[1], NAMES[1])
    system = System(method, method)
    result = replace(result, system=system, params={}, hunt=())
    run = replace(run, systems=(system,), results={system: result})
    pictures = figures.pictures(run)
    assert "convergence" not in pictures
    for picture in (pictures["ratios"], figures.ranks_picture([run], placings([run]))):
        assert picture.pdf().startswith(b"%PDF-")
    assert r"my\_dir/\$\textbackslash{}frac\{\$" in latex_tables(run).replace(r"\allowbreak{}", "")
