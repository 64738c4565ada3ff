"""The one place that wires things up: a home's parts, and the tutor that is built from them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from tutor_app.parts import Parts

if TYPE_CHECKING:
    from agents_lib.tutor import Tutor


class Home(Parts):
    @cached_property
    def tutor(self) -> Tutor:
        from tutor_app.team_wiring import build_tutor

        return build_tutor(self)
