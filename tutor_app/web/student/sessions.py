"""A student's booked sessions, and the free times."""

from collections import defaultdict
from datetime import date, datetime

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import row
from tutor_app.web.time_zone import show_zone
from tutor_app.web.visit import Visit, acting, announce, warn, with_shown

MOVING, FROM_DAY = "session to move", "free from"
MOST_FREE, DAYS_SHOWN = 200, 7


def show(visit: Visit) -> None:
    st.title("Sessions with a tutor")
    show_zone(visit, "sessions")
    bookings = visit.api.get("bookings")
    if bookings:
        st.header("Booked")
        for booking in bookings:
            _booked(visit, booking)
        st.link_button("Add to my calendar", visit.api.address("bookings.ics"), icon=":material/download:")
    moving = next((each["slot"] for each in bookings if each["id"] == st.session_state.get(MOVING)), None)
    st.header("Choose a new time" if moving else "Free times")
    _free_times(visit, moving)


def _booked(visit: Visit, booking: Json) -> None:
    slot, is_moving = booking["slot"], booking["id"] == st.session_state.get(MOVING)
    with row(
        f"**{visit.span(slot)}**", escape(" · ".join(filter(None, [slot["teacher"], booking["topic"]])))
    ):
        if booking["meeting_link"]:
            st.link_button("Join", booking["meeting_link"])
        st.button(
            "Keep this time" if is_moving else "Move",
            key=f"move-{booking['id']}-{is_moving}",
            on_click=st.session_state.update,
            args=[{MOVING: None if is_moving else booking["id"]}],
        )
        st.button("Cancel", key=f"cancel-{booking['id']}", on_click=with_shown(_cancel, visit, slot))


def _free_times(visit: Visit, moving: Json | None) -> None:
    today = datetime.now(visit.zone).date()
    first = st.date_input("From", None, min_value=today, key=FROM_DAY, width=200)
    free = visit.api.get("slots/free", limit=MOST_FREE, from_day=first)
    if not free["slots"]:
        st.markdown(
            f"No times are free{' from then on' * bool(first)}. Ask in the chat, and I will pass it on to staff."
        )
    elif not free["calendars_checked"]:
        st.warning("A tutor's calendar could not be read, so one of these times may turn out to be taken.")
    by_day: dict[date, list[Json]] = defaultdict(list)
    for slot in free["slots"]:
        by_day[visit.local(slot["start"]).date()].append(slot)
    days = list(by_day)
    shown = days[: min(DAYS_SHOWN, max(len(days) - (len(free["slots"]) == MOST_FREE), 1))]  # Whole days only.
    for day in shown:
        _day(visit, day, by_day[day], moving)
    if later := days[len(shown) :]:
        st.button(
            "Later times",
            icon=":material/arrow_forward:",
            on_click=st.session_state.update,
            args=[{FROM_DAY: later[0]}],
        )


def _day(visit: Visit, day: date, slots: list[Json], moving: Json | None) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{day:%A} {day.day} {day:%B}**")
        for teacher in dict.fromkeys(slot["teacher"] for slot in slots):
            if teacher:
                st.caption(escape(teacher))
            with st.container(horizontal=True, gap="xsmall"):
                for slot in (each for each in slots if each["teacher"] == teacher):
                    st.button(
                        f"{'Move to' if moving else 'Book'} {visit.hours(slot)}",
                        key=f"take-{slot['id']}-{slot['version']}",
                        on_click=with_shown(_choose, visit, slot, moving),
                    )


def _choose(visit: Visit, slot: Json, moving: Json | None) -> None:
    free = visit.api.get("slots/free", limit=MOST_FREE, from_day=visit.local(slot["start"]).date())["slots"]
    if not any((each["id"], each["version"]) == (slot["id"], slot["version"]) for each in free):
        warn(f"{visit.span(slot)} has just been taken or withdrawn. Choose another time.")
        st.rerun()
    elif moving:
        _move(visit, moving, slot)
    else:
        _book(visit, slot)


@st.dialog("Book this session?")
def _book(visit: Visit, slot: Json) -> None:
    st.markdown(_named(visit, slot))
    with st.form("book", border=False):
        wish = {
            "topic": st.text_input("What would you like to go over?"),
            "mail": st.checkbox("Mail me an invitation"),
            "version": slot["version"],
        }
        if st.form_submit_button("Book it", type="primary"):
            with acting():
                _report(visit.api.send("POST", f"slots/{slot['id']}/booking", wish))


@st.dialog("Move this session?")
def _move(visit: Visit, old: Json, new: Json) -> None:
    st.markdown(f"From {_named(visit, old)}  \nto {_named(visit, new)}")
    with st.form("move", border=False):
        move = {"to": new["id"], "note": _note(), "version": old["version"], "to_version": new["version"]}
        if st.form_submit_button("Move it", type="primary"):
            with acting():
                _report(visit.api.send("PUT", f"slots/{old['id']}/booking", move))
                st.session_state[MOVING] = None


@st.dialog("Cancel this session?")
def _cancel(visit: Visit, slot: Json) -> None:
    st.markdown(_named(visit, slot))
    with st.form("cancel", border=False):
        note = _note()
        if st.form_submit_button("Cancel the session", type="primary"):
            with acting():
                _report(
                    visit.api.send(
                        "DELETE", f"slots/{slot['id']}/booking", note=note, version=slot["version"]
                    )
                )


def _named(visit: Visit, slot: Json) -> str:
    return f"**{visit.span(slot)}**" + (f" with {escape(slot['teacher'])}" if slot["teacher"] else "")


def _note() -> str:
    return st.text_input("A note for your tutor, if you like")


def _report(receipt: Json) -> None:
    announce(receipt["text"], receipt["mail"], receipt["tutor_mail"], receipt["calendar"])
