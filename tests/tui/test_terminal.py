"""The real command, in a pseudo-terminal."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("termios")

from benchmarks.terminal import Terminal


def test_without_a_terminal_it_says_so():
    command = [sys.executable, "-m", "btcwolf", "tui"]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout) == (2, "")
    assert "needs a terminal" in done.stderr


def test_the_first_pane_needs_no_heavy_library():
    code = "import sys, btcwolf.cli.app, btcwolf.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"scipy", "numba", "pandas", "sklearn"} & {*loaded}


def test_piped_prices_can_be_read_again_and_copying_uses_osc_52(small):
    prices = Path(small.pop("data")).read_bytes()
    flags = [word for name, text in small.items() for word in (f"--{name}", text)]
    with Terminal(["--data", "-", *flags], piped=prices) as app:
        app.wait_for("260 days")
        app.press("c")
        app.wait_for("\x1b]52;c;")
        app.press("5")
        app.wait_for("Value at risk")
        app.press("f")
        app.wait_for("The record of")
        app.press("q")
        app.wait_for_exit()
        assert app.process.returncode == 0


def test_without_colour_none_is_sent_and_idle_nothing_is(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with Terminal() as app:
        app.wait_for("Close")
        app.press("7")
        app.wait_for("No saved runs")  # so every pane has been loaded
        app.press("1\t\t")
        app.wait_for("The first date to use")
        while app.listen(0.7):
            assert len(app.output) < 100_000
        assert b"8;2;" not in app.output
        assert app.listen(0.7) == 0


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_during_a_run_leaves_no_process(ending):
    with Terminal(["--wolves", "200", "--iterations", "500"]) as app:
        app.wait_for("Close")
        app.press("r")
        app.wait_for("Run 1")
        if ending == signal.SIGHUP:
            app.disconnect()
        app.process.send_signal(ending)
        app.wait_for_exit()
        assert app.process.returncode == 128 + ending
        assert ending == signal.SIGHUP or b"\x1b[?1049l" in app.output  # the screen is given back


def test_moving_the_crosshair_sends_a_fraction_of_the_chart():
    with Terminal(size=(200, 60)) as app:
        app.wait_for("Close")
        app.press("3")
        app.wait_for("remainder")
        sent = []
        for key, word in ("l", "(log)"), (",", "14 Apr 2025"), ("[", "3"):
            app.press(key)
            app.wait_for(word)
            while app.listen(0.3):
                pass
            sent.append(len(app.output))
        assert max(sent[1:]) < sent[0] / 3
