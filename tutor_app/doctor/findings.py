from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from tutor_app.home import Home

Status = Literal["ok", "warning", "failed"]
Finding = tuple[Status, str]


@dataclass(frozen=True)
class Check:
    """It is left out when one that it `needs` has failed, so that each fault is told once."""

    name: str
    run: Callable[[Home], Iterator[Finding]]
    needs: tuple[str, ...] = ()
