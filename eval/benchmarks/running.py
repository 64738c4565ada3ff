"""Programs run as a user would run them, with their time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread

import numpy as np
import psutil

from eval.homes import ROOT

TUTOR = (sys.executable, "-m", "tutor_app")

Row = tuple[str, str]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def environment(home: Path, **variables: str) -> dict[str, str]:
    """Default settings, whatever the researcher's own are, and bytecode kept as an installation keeps it."""
    dropped = ("TUTOR_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return {**kept, "TUTOR_HOME": str(home), **variables}


def run(command: Sequence[object], home: Path, stdin: str = "", **variables: str) -> Run:
    """`megabytes` is the peak of the resident memory of the process and its children together."""
    with TemporaryFile("w+") as errors:
        started, ended, peaks = time.perf_counter(), Event(), [0.0]
        pipe, env = subprocess.PIPE, environment(home, **variables)
        process = subprocess.Popen(
            list(map(str, command)), stdin=pipe, stdout=pipe, stderr=errors, env=env, text=True, cwd=ROOT
        )

        def watch() -> None:
            while not ended.wait(0.5):
                peaks.append(megabytes(process.pid))

        Thread(target=watch, daemon=True).start()
        output, _ = process.communicate(stdin)
        ended.set()
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{command} failed:\n{errors.read()[-2000:]}")
    return Run(time.perf_counter() - started, max(peaks), output)


def megabytes(pid: int) -> float:
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            total += process.memory_info().rss
    return total / 2**20


def spread(values: Sequence[float], digits: int = 1) -> str:
    """The median, and the least and the most."""
    low, middle, high = np.percentile(values, [0, 50, 100])
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def milliseconds(seconds: Sequence[float]) -> str:
    middle, high = 1000 * np.percentile(seconds, [50, 95])
    return f"median {middle:.1f} ms, p95 {high:.0f} ms"
