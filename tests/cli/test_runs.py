import base64
import json
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.support import completed, random_walk, small

NAME = r"=<script>alert(1)</script> [a](b) *c* \input{x} 5% & $y$_|.csv"


@pytest.fixture
def run_id():
    return completed(random_walk(200), "vmd,none", "rgp,knn", name=NAME).id


def test_list_show_and_delete(cli, study):
    made = cli.json("run", *study)
    (listed,) = cli.json("runs", "list")["runs"]
    assert (listed["id"], listed["status"]) == (made["id"], "done")
    assert "prices.csv" in cli("runs", "list").stdout
    assert cli.json("runs", "show", made["id"]) == made
    cli("runs", "delete", made["id"])
    assert "no saved run" in cli("runs", "show", made["id"], code=2).stderr
    assert "No runs" in cli("runs", "list").stderr


def test_the_page_is_self_contained_and_names_stay_text(cli, run_id, tmp_path):
    cli("runs", "export", run_id, "-o", tmp_path / "r.html")
    page = BeautifulSoup((tmp_path / "r.html").read_text(), "html.parser")
    assert NAME in page.header.text
    assert not page.select("script, link, [href]")
    images = [image["src"].removeprefix("data:image/svg+xml;base64,") for image in page("img")]
    roots = [ElementTree.fromstring(base64.b64decode(image)) for image in images]
    assert [root.tag.rpartition("}")[2] for root in roots] == ["svg"] * 4


def test_names_stay_text_in_markdown_latex_and_csv(cli, run_id):
    def exported(kind):
        return cli("runs", "export", run_id, "--format", kind).stdout

    page = BeautifulSoup(MarkdownIt().enable("table").render(exported("markdown")), "html.parser")
    assert NAME in page.text
    assert len(page.table("tr")) == 9
    assert r"\textbackslash{}input\{x\} 5\% \& \$y\$\_\textbar{}" in exported("latex")
    assert exported("csv").splitlines()[1].startswith("'=<script>")
    assert json.loads(exported("json"))["data"]["name"] == NAME


@pytest.mark.parametrize("kind", ["md", "tex", "html"])
def test_reports_carry_the_look_ahead_label(cli, kind):
    run = completed(random_walk(200), settings=small(protocol="same-day"))
    assert "LOOK-AHEAD" in cli("runs", "export", run.id, "--format", kind).stdout


def test_a_refused_export_leaves_files_as_they_were(cli, run_id, tmp_path, home):
    (tmp_path / "r.docx").write_text("mine")
    cli("runs", "export", run_id, "-o", tmp_path / "r.docx", code=2)
    cli("runs", "export", run_id, "-o", home / "store.sqlite", "--format", "csv", code=2)
    assert (tmp_path / "r.docx").read_text() == "mine"
    assert cli.json("runs", "show", run_id)["systems"]
