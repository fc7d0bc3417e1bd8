"""The worked page runs as written."""

import re
import shlex
import sys
from pathlib import Path

from typer.testing import CliRunner

from btcwolf.cli.app import app

PAGE = Path(__file__).parents[1] / "docs" / "own-method.md"


def test_your_own_method(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    monkeypatch.setenv("BTCWOLF_ITERATIONS", "2")
    codes = []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(), re.DOTALL):
        if language == "sh":
            lines = block.splitlines()
            codes += [CliRunner().invoke(app, shlex.split(line)[1:]).exit_code for line in lines]
        elif block.startswith("# my.py"):
            Path("my.py").write_text(block)
        else:
            exec(block, {})
    assert codes == [0, 0, 0, 4, 0]
    assert "too good to be true" in capsys.readouterr().out
    assert Path("study/summary.md").exists()
