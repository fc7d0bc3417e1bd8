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
    assert [root.tag.rpartition("}")[2] for root in roots] == ["svg"] * 5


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


def test_compare_gives_the_settings_that_differ_and_each_change(cli, study):
    a = cli.json("run", *study, "--model", "knn,rt")
    b = cli.json("run", *study, "--model", "knn", "--seed", 1, "--fee", 0.5)
    both = cli.json("runs", "compare", 1, "latest")
    assert both["settings"] == {
        "model": {"a": "knn,rt", "b": "knn"},
        "seed": {"a": 0, "b": 1},
        "fee": {"a": 0.1, "b": 0.5},
    }
    knn = next(each for each in both["forecasters"] if each["name"] == "VMD + kNN")
    for key in ("rmse", "strategy_return"):
        assert knn[key]["change"] == b["systems"][0][key] - a["systems"][0][key] != 0
    assert "rmse_ratio" in cli("runs", "compare", 1, 2, "--format", "csv").stdout
    cli("run", *study, "--model", "rt", "--test-size", 50)
    shown = cli("runs", "compare", 2, "latest").stdout
    assert "VMD + kNN to VMD + RT" in shown
    assert "Their tests differ" in shown


def test_latest_names_a_run_wherever_a_number_does(cli, study):
    assert "No runs are saved" in cli("runs", "show", "latest", code=2).stderr
    for seed in (0, 1):
        cli("run", *study, "--seed", seed)
    assert cli.json("runs", "export", "latest")["id"] == 2
    cli("runs", "delete", "latest", 2)
    assert cli.json("runs", "show", "latest")["id"] == 1
    assert "or latest" in cli("runs", "show", "first", code=2).stderr
