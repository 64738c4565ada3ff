"""What every page is given, and how it reports what it did."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

import streamlit as st

from campus_lib.delivery.models import UNFINISHED
from core_lib.markup import escape
from tutor_app.web.client import Api, ApiError, Json
from tutor_app.web.display import lines

NEWS, PRESSED = "news", "pressed"


@dataclass(frozen=True)
class Visit:
    api: Api
    me: Json
    outline: Json | None  # None for someone who is in no course.

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.me["time_zone"])

    def local(self, moment: str) -> datetime:
        return datetime.fromisoformat(moment).astimezone(self.zone)

    def when(self, moment: str) -> str:
        local = self.local(moment)
        return f"{local:%a} {local.day} {local:%b, %H:%M}"

    def span(self, slot: Json) -> str:
        return f"{self.when(slot['start'])}–{self.local(slot['end']):%H:%M}"

    def hours(self, slot: Json) -> str:
        return f"{self.local(slot['start']):%H:%M}–{self.local(slot['end']):%H:%M}"


def with_shown(action: Callable[..., None], *shown: Any) -> Callable[[], None]:
    """An `on_click` that runs `action`, such as a dialog, on what the page showed beside the button.

    A press redraws the page before `if st.button` is reached, and by then the row may be another, or gone.
    """
    return lambda: st.session_state.update({PRESSED: partial(action, *shown)})


def run_pressed() -> None:
    if action := st.session_state.pop(PRESSED, None):
        action()


@contextmanager
def acting(keep_typed: bool = False) -> Iterator[None]:
    """Around a change. Success redraws the page, and a refusal is shown in place, with what was typed kept.

    If what was shown has changed, the page is redrawn too, unless that would lose a text worth keeping.
    """
    try:
        yield
    except ApiError as error:
        if keep_typed or not error.stale:
            show_failure(error)
            return
        warn(str(error))
    st.rerun()


@contextmanager
def acting_at_once() -> Iterator[None]:
    """Around a change in an `on_click`, which has no place on the page in which to show a refusal."""
    try:
        yield
    except ApiError as error:
        warn(str(error))


def announce(text: str, *deliveries: str | None) -> None:
    """Plain text, shown once the page has been redrawn. It gets no tick while a delivery is unfinished."""
    st.session_state[NEWS] = (text, not any(state in UNFINISHED for state in deliveries))


def warn(text: str) -> None:
    st.session_state[NEWS] = (text, False)


def show_news() -> None:
    text, is_good = st.session_state.pop(NEWS, ("", True))
    if text:
        icon = ":material/check_circle:" if is_good else ":material/warning:"
        st.toast(lines(text), icon=icon, duration="long" if is_good else "infinite")


def show_failure(error: Exception) -> bool:
    if not isinstance(error, ApiError):
        st.error("Something went wrong on this page. Reload it, and tell staff if it happens twice.")
    elif error.status == 401:
        st.title("You are signed out")
        st.html('<a href="/sign-in">Sign in again</a>')
    else:
        st.error(escape(str(error)))
    return True
