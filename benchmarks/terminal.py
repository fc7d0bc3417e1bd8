"""The app in a pseudo-terminal: keys go in, bytes come out."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

import psutil

ESCAPES = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]")
PATIENCE = 60  # seconds


class Terminal:
    def __init__(
        self,
        arguments: Sequence[str] = (),
        size: tuple[int, int] = (80, 24),
        piped: bytes = b"",
        program: Sequence[str] = ("-m", "btcwolf", "tui"),
    ) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        kept = {name: text for name, text in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.output = b""
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *program, *arguments],
            stdin=subprocess.PIPE if piped else slave,
            stdout=slave,
            stderr=slave,
            env=kept | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONUTF8": "1"},
            start_new_session=True,
        )
        os.close(slave)
        if self.process.stdin:
            with self.process.stdin:
                self.process.stdin.write(piped)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self.disconnect()

    def press(self, keys: str) -> None:
        self.output, self.began = b"", time.perf_counter()
        os.write(self._master, keys.encode())

    def shows(self, text: str) -> bool:
        """Whether it has been drawn since the last key."""
        return text.encode() in ESCAPES.sub(b"", self.output)

    def wait_for(self, text: str) -> float:
        """Seconds from the last key, or from the start, until `text` is drawn."""
        while not self.shows(text):
            if time.perf_counter() - self.began > PATIENCE or self.process.poll() is not None:
                raise TimeoutError(f"{text!r} did not appear in {self.output[-2000:]!r}")
            self._read(0.1)
        return time.perf_counter() - self.began

    def listen(self, seconds: float) -> int:
        """The number of bytes that arrive."""
        before, end = len(self.output), time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)
        return len(self.output) - before

    def cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))

    def disconnect(self) -> None:
        """As when an SSH connection drops."""
        if self._master >= 0:
            os.close(self._master)
            self._master = -1

    def wait_for_exit(self) -> float:
        """Seconds until no process of the app's session is left."""
        began = time.perf_counter()
        while self.process.poll() is None or self._has_survivors():
            if time.perf_counter() - began > PATIENCE:
                raise TimeoutError("a process is left behind")
            self._read(0.005)
        return time.perf_counter() - began

    def _has_survivors(self) -> bool:
        for pid in psutil.pids():
            with suppress(OSError):
                if os.getsid(pid) == self.process.pid:
                    return True
        return False

    def _read(self, seconds: float) -> None:
        if select.select([self._master] * (self._master >= 0), [], [], seconds)[0]:
            with suppress(OSError):  # the app has closed its end
                self.output += os.read(self._master, 1 << 20)
