"""pdflatex as the judge of our LaTeX, where it is installed."""

import re
import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def faults_in(document):
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", document.name]
    subprocess.run(command, cwd=document.parent, capture_output=True, timeout=120)
    log = document.with_suffix(".log").read_text(errors="replace")
    assert "Output written" in log
    return re.findall(r"^!.*|Overfull.*|Float too large.*|Missing character.*", log, re.MULTILINE)
