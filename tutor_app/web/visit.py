"""What every page is given, and how it reports what it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Api, ApiError, Json

NEWS = "news"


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


@contextmanager
def acting() -> Iterator[None]:
    """Around a change. A refusal is shown in place, with what was typed kept; success redraws the page."""
    try:
        yield
    except ApiError as error:
        show_failure(error)
    else:
        st.rerun()


def announce(text: str) -> None:
    """Plain text, shown once the page has been redrawn."""
    st.session_state[NEWS] = text


def show_news() -> None:
    if text := st.session_state.pop(NEWS, None):
        st.toast(escape(text), icon=":material/check_circle:", duration="long")


def show_failure(error: Exception) -> bool:
    if not isinstance(error, ApiError):
        st.error("Something went wrong on this page. Reload it, and tell staff if it happens twice.")
    elif error.status == 401:
        st.title("You are signed out")
        st.html('<a href="/sign-in">Sign in again</a>')
    else:
        st.error(escape(str(error)))
    return True
