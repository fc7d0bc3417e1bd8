"""No write costs a user a file, and no reader of the output changes the exit code."""

import shlex
import subprocess
import sys

import pytest

from tests.support import SMALL_FLAGS

LEAKY = "def build(close):\n    return close.shift(-1)\n"


@pytest.fixture
def shell(tmp_path, prices):
    """Runs a line in the folder of prices.csv; `$B` is btcwolf and `$S` a small study."""

    def run(line):
        names = f"B={shlex.quote(sys.executable + ' -m btcwolf')}; S='{' '.join(SMALL_FLAGS)}'"
        command = ["bash", "-o", "pipefail", "-c", f"{names}; {line}"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.mark.parametrize(
    "args",
    [
        ("runs", "export", 1, "--output"),
        ("runs", "show", 1, "--predictions"),
        ("run", "--data", "-", *SMALL_FLAGS, "--predictions"),
        ("run", *SMALL_FLAGS, "--predictions"),
    ],
)
def test_no_write_replaces_prices(cli, study, prices, args):
    cli("run", *study)
    before, link = prices.read_text(), prices.with_name("link.csv")
    link.symlink_to(prices)
    for target in (prices, link):
        assert "would destroy" in cli(*args, target, code=2, input=before).stderr
    assert prices.read_text() == before


def test_a_file_of_several_assets_is_kept_too(cli, study, tmp_path):
    rows = "".join(f"2020-01-{day:02},{n},{day}.5\n" for n in "AB" for day in range(1, 29))
    (tmp_path / "many.csv").write_text("Date,Symbol,Close\n" + rows)
    assert "destroy" in cli("run", *study, "--predictions", tmp_path / "many.csv", code=2).stderr


@pytest.mark.parametrize("kind", ["csv", "json", "predictions", "markdown", "latex"])
def test_earlier_exports_and_other_files_are_replaced(cli, study, tmp_path, kind):
    cli("run", *study)
    (tmp_path / "out").write_text("an old draft")
    for _ in range(2):
        cli("runs", "export", 1, "--format", kind, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text() == cli("runs", "export", 1, "--format", kind).stdout


def test_a_read_only_file_is_not_replaced(cli, study, tmp_path):
    kept = tmp_path / "kept.csv"
    kept.write_text("mine")
    kept.chmod(0o444)
    assert "read-only" in cli("run", *study, "--predictions", kept, code=2).stderr
    assert kept.read_text() == "mine"


@pytest.mark.parametrize("target", ["- >> log", "/dev/fd/7 7>> log", "log >> log"])
def test_a_log_that_the_shell_opened_is_appended_to(shell, tmp_path, target):
    (tmp_path / "log").write_text("earlier\n")
    assert shell(f"$B run --data prices.csv $S --predictions {target}").returncode == 0
    lines = (tmp_path / "log").read_text().splitlines()
    assert lines[0] == "earlier"
    assert sum(",vmd,rgp,causal," in line for line in lines) == 60


@pytest.mark.parametrize("ending", ["| true", "2>&1 | true", ">&- 2>&- <&-", "2> /dev/full"])
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("audit --data prices.csv --features leaky.py:build", 4),
        ("batch --data prices.csv --data absent.csv $S --model knn --format json", 2),
    ],
)
def test_the_verdict_does_not_depend_on_who_is_listening(shell, tmp_path, command, code, ending):
    (tmp_path / "leaky.py").write_text(LEAKY)
    assert shell(f"$B {command} {ending}").returncode == code


def test_output_that_does_not_fit_on_the_disk_is_a_failure(shell):
    done = shell("$B data --data prices.csv --format csv > /dev/full")
    assert (done.returncode, "No space" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["--data", "--ticker", "--model", "--predictions"])
def test_a_second_name_is_refused_rather_than_dropped(cli, name):
    assert f"{name} takes one value" in cli("run", name, "a", f"{name}=b", code=2).stderr
