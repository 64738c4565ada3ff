"""A student's booked sessions, and the free times."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import row
from tutor_app.web.visit import Visit, acting, announce

FREE_SHOWN = 10


def show(visit: Visit) -> None:
    st.title("Sessions with a tutor")
    st.caption(f"Times are in {escape(visit.me['time_zone'])}.")
    bookings = visit.api.get("bookings")
    if bookings:
        st.header("Booked")
        for booking in bookings:
            _booked(visit, booking)
        st.link_button("Add to my calendar", visit.api.address("bookings.ics"), icon=":material/download:")
    st.header("Free times")
    free = visit.api.get("slots/free", limit=FREE_SHOWN)
    if not free["slots"]:
        st.markdown("No times are free. Ask in the chat, and I will pass it on to staff.")
    elif not free["calendars_checked"]:
        st.warning("A tutor's calendar could not be read, so one of these times may turn out to be taken.")
    for slot in free["slots"]:
        if row(f"**{visit.span(slot)}**", escape(slot["teacher"] or "")).button(
            "Book", key=f"book-{slot['id']}"
        ):
            _book(visit, slot)


def _booked(visit: Visit, booking: Json) -> None:
    slot = booking["slot"]
    with row(
        f"**{visit.span(slot)}**", escape(" · ".join(filter(None, [slot["teacher"], booking["topic"]])))
    ):
        if booking["meeting_link"]:
            st.link_button("Join", booking["meeting_link"])
        if st.button("Cancel", key=f"cancel-{slot['id']}"):
            _cancel(visit, slot)


@st.dialog("Book this session?")
def _book(visit: Visit, slot: Json) -> None:
    st.markdown(f"**{visit.span(slot)}**" + (f" with {escape(slot['teacher'])}" if slot["teacher"] else ""))
    with st.form("book", border=False):
        wish = {
            "topic": st.text_input("What would you like to go over?"),
            "mail": st.checkbox("Mail me an invitation"),
        }
        if st.form_submit_button("Book it", type="primary"):
            with acting():
                announce(visit.api.send("POST", f"slots/{slot['id']}/booking", wish)["text"])


@st.dialog("Cancel this session?")
def _cancel(visit: Visit, slot: Json) -> None:
    st.markdown(f"**{visit.span(slot)}**")
    with st.form("cancel", border=False):
        note = st.text_input("A note for your tutor, if you like")
        if st.form_submit_button("Cancel the session", type="primary"):
            with acting():
                announce(visit.api.send("DELETE", f"slots/{slot['id']}/booking", note=note)["text"])
