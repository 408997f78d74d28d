"""Runs commands as a user would, and measures them."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


@dataclass(frozen=True, slots=True)
class Cost:
    """`cpu` counts the command's child processes too; `megabytes` is the peak of its largest process."""

    wall: float
    cpu: float
    megabytes: float
    output: str


def measure(*command: object) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=os.environ | _ONE_THREAD)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.monotonic() - started, status
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{errors.read()}")
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, output.read())


def ske(*arguments: object) -> Cost:
    return measure(Path(sys.executable).with_name("ske"), *arguments)


def peer(environment: Path, name: str, file: Path) -> Cost:
    return measure(environment / "bin" / "python", "-P", Path(__file__).with_name("peers.py"), name, file)
