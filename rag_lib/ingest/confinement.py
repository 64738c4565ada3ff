"""A process that reads files has a cap on its memory, and does not outlive the one that it reads for."""

import gc
import os
import sys
import time
from threading import Thread
from typing import Any

from core_lib.priority import give_way
from rag_lib.readers import has_ocr

# NumPy reserves some for every core, and OCR reads a page on every core.
MEMORY_MB = 2048 + (os.cpu_count() or 1) * (1024 if has_ocr() else 128)


def confined() -> dict[str, Any]:
    """Options for a process pool."""
    return {"initializer": _confine, "initargs": (MEMORY_MB * 2**20, os.getpid())}


def _confine(limit: int, parent: int) -> None:
    give_way()
    gc.set_threshold(100_000)  # A page is many small objects, and none of them in a cycle.
    if sys.platform != "linux":  # Other systems do not enforce the cap.
        return
    import resource

    Thread(target=_follow, args=[parent], daemon=True).start()
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > limit:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
