"""Which process is working on a run, so that others can tell running from abandoned."""

import psutil

CLOCK_SLACK = 5  # seconds; a start time shifts when the clock is set


def this_process() -> str:
    process = psutil.Process()
    return f"{process.pid} {process.create_time()}"


def is_alive(owner: str) -> bool:
    pid, started = owner.split()
    try:
        process = psutil.Process(int(pid))
        same = abs(process.create_time() - float(started)) < CLOCK_SLACK
        return same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
