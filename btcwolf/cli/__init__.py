"""The commands. Modules here import heavy libraries inside functions, to keep --help quick."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from btcwolf.cli.streams import secure_streams

interrupted = threading.Event()


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the engine brings its own threads
    gc.set_threshold(10_000, 100)  # importing makes many objects and no garbage
    sys.setswitchinterval(0.0005)  # how long drawing, or a finished kernel, waits for the GIL
    signal.signal(signal.SIGINT, _interrupt)
    secure_streams()
    code: object = 0
    try:
        from btcwolf.cli.app import app

        app(prog_name="btcwolf")
    except SystemExit as stop:
        code = stop.code
    except KeyboardInterrupt:
        code = 130
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Everything is saved by now. A normal exit would wait for a thread that is still compiling.
    os._exit(code if isinstance(code, int) else int(code is not None))


def _interrupt(*_: object) -> None:
    interrupted.set()  # libraries may swallow the exception, or turn it into another
    raise KeyboardInterrupt
