"""The command as a real process, to be watched and killed."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

SKE = [sys.executable, "-m", "pipelines"]


@contextmanager
def running(*command, **settings):
    """In a process group of its own, which ends with the block."""
    settings = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "text": True,
        "start_new_session": True,
    } | settings
    with subprocess.Popen(list(map(str, command)), **settings) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)


def wait_for(condition, process=None, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert process is None or process.poll() is None, f"it ended first: {process.stderr and process.stderr.read()}"
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return result


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
