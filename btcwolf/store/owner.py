"""Which process is working on a run, so that others can tell running from abandoned.

A home folder may be shared by several hosts, whose processes cannot be looked up from here.
"""

import platform
import time

import psutil

CLOCK_SLACK = 5  # seconds; a start time shifts when the clock is set
SILENCE = 15 * 60  # seconds without a result, after which another host's run counts as abandoned


def this_process() -> str:
    process = psutil.Process()
    return f"{process.pid} {process.create_time()} {_host()} "


def signature() -> str:
    """This process, and when it was last heard of."""
    return f"{this_process()}{time.time():.0f}"


def is_alive(owner: str) -> bool:
    pid, started, *where = owner.split()  # store format 1 names no host
    if where and where[0] != _host():
        return time.time() - float(where[1]) < SILENCE
    try:
        process = psutil.Process(int(pid))
        same = abs(process.create_time() - float(started)) < CLOCK_SLACK
        return same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _host() -> str:
    return "".join(platform.node().split()) or "unnamed"
