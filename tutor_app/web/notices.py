"""Bookings, moves and cancellations that someone else made."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import lines, paged, row
from tutor_app.web.visit import Visit, acting_at_once

BADGES = {"book": ":green-badge[Booked]", "move": ":orange-badge[Moved]", "cancel": ":red-badge[Cancelled]"}


def show_notices(visit: Visit, notices: list[Json], key: str) -> None:
    listing = st.container(gap="xsmall")
    for notice in paged(notices, f"notices-{key}"):
        text = f"{BADGES[notice['kind']]} {escape(notice['text'])}"
        note = f"  \nTheir note: “{lines(notice['note'])}”" if notice["note"] else ""
        detail = " · ".join(filter(None, [visit.when(notice["at"]), escape(notice["topic"])]))
        with listing, row(text + note, detail):
            if not notice["seen"]:
                st.button(
                    "Got it",
                    key=f"seen-{notice['id']}",
                    size="small",
                    on_click=_mark_seen,
                    args=[visit, [notice]],
                )
    if sum(not notice["seen"] for notice in notices) > 2:
        st.button("Mark all as seen", type="tertiary", on_click=_mark_seen, args=[visit, notices])


def _mark_seen(visit: Visit, shown: list[Json]) -> None:
    with acting_at_once():
        visit.api.send("POST", "notices/seen", {"ids": [notice["id"] for notice in shown]})
