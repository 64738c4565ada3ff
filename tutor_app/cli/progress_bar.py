import sys
from typing import Any


class ProgressBar:
    """A bar on standard error for each stage. Off a terminal it is redrawn rarely, to keep logs short."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(
                desc=stage, total=total, unit="file", mininterval=0.1 if sys.stderr.isatty() else 10
            )
        self._bar.update(done - self._bar.n)
        if done == total:
            self._bar.close()
            self._bar = None
