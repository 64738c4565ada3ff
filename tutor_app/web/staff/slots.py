"""The times that an instructor offers, and who has booked them."""

from datetime import datetime, time, timedelta

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import count, lines, paged, row
from tutor_app.web.time_zone import show_zone
from tutor_app.web.visit import Visit, acting, announce, with_shown


def show(visit: Visit) -> None:
    st.title("Slots")
    show_zone(visit, "slots")
    slots = visit.api.get("slots")
    bookings = {booking["slot"]["id"]: booking for booking in visit.api.get("bookings")}
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        if st.button("Offer a time", icon=":material/add:", type="primary"):
            _offer(visit)
        st.link_button("Calendar file", visit.api.address("bookings.ics"), icon=":material/download:")
        if st.toggle(f"Only booked ({len(bookings)})", key="only booked"):
            slots = [slot for slot in slots if slot["id"] in bookings]
    if not slots:
        st.markdown("There are none.")
    listing = st.container(gap="xsmall")
    for slot in paged(slots, "slots"):
        with listing:
            _slot(visit, slot, bookings.get(slot["id"]))


def _slot(visit: Visit, slot: Json, booking: Json | None) -> None:
    state = ":green-badge[Booked]" if booking else ":gray-badge[Free]"
    detail = escape(" · ".join(filter(None, [booking["student"], booking["topic"]]))) if booking else ""
    with row(f"**{visit.span(slot)}** {state}", detail):
        if booking and booking["meeting_link"]:
            st.link_button("Join", booking["meeting_link"], size="small")
        if booking and booking["plan"]:
            st.popover("Plan", size="small").markdown(lines(booking["plan"]))
        for label, dialog in (("Move", _move), ("Remove", _remove)):
            press = with_shown(dialog, visit, slot, booking)
            st.button(label, key=f"{label}-{slot['id']}", size="small", on_click=press)


@st.dialog("Offer a time")
def _offer(visit: Visit) -> None:
    tomorrow = datetime.combine(datetime.now(visit.zone).date() + timedelta(days=1), time(17))
    with st.form("offer", border=False):
        offer = _time_fields(tomorrow, 60) | {"weeks": st.number_input("For how many weeks", 1, 104, 1)}
        if st.form_submit_button("Offer it", type="primary"):
            with acting():
                announce(f"Added {count(len(visit.api.send('POST', 'slots', offer)), 'slot')}.")


@st.dialog("Move a slot")
def _move(visit: Visit, slot: Json, booking: Json | None) -> None:
    if booking:
        st.warning(
            f"{escape(booking['student'])} has booked it. Their session moves with it, and they are told."
        )
    start, end = (datetime.fromisoformat(slot[edge]) for edge in ("start", "end"))
    with st.form("move", border=False):
        moved = _time_fields(visit.local(slot["start"]), (end - start) // timedelta(minutes=1))
        if st.form_submit_button("Move it", type="primary"):
            with acting():
                done = visit.api.send("PUT", f"slots/{slot['id']}", moved | {"version": slot["version"]})
                announce(done["text"], done["mail"])


@st.dialog("Remove this slot?")
def _remove(visit: Visit, slot: Json, booking: Json | None) -> None:
    st.markdown(f"**{visit.span(slot)}**")
    if booking:
        st.warning(f"{escape(booking['student'])} has booked it, and that booking will be cancelled.")
    if st.button("Remove it", type="primary"):
        with acting():
            done = visit.api.send(
                "DELETE", f"slots/{slot['id']}", cancel_booking=bool(booking), version=slot["version"]
            )
            announce(done["text"], done["mail"])


def _time_fields(start: datetime, minutes: int) -> Json:
    day, clock = (
        st.date_input("Day", start.date(), required=True),
        st.time_input("Time", start.time(), required=True),
    )
    return {
        "start": datetime.combine(day, clock).isoformat(),
        "minutes": st.number_input("Minutes", 1, 720, minutes, 15),
    }
