"""What surrounds every page: the choice of course, the menu, past conversations and the account."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core_lib.markup import escape
from tutor_app.web.client import Api
from tutor_app.web.display import run_script
from tutor_app.web.notices import show_notices
from tutor_app.web.staff import inbox, material, practice, questions, slots, students, traces
from tutor_app.web.student import chat, grades, progress, sessions, timetable
from tutor_app.web.time_zone import adopt_device_zone, show_zone
from tutor_app.web.visit import Visit, acting, announce, run_pressed, show_news

STYLE = Path(__file__).with_name("style.css")
MENU_SCRIPT = Path(__file__).with_name("menu.js")
THREADS_SHOWN, THREADS_FETCHED, LISTED = 8, 50, "threads listed"

# Each page's title, icon and body. The first is the home page.
Entry = tuple[str, str, Callable[[Visit], None]]
ASK: Entry = ("Ask", "forum", chat.show)
STUDENT_PAGES: list[Entry] = [
    ASK,
    ("Progress", "trending_up", progress.show),
    ("Timetable", "calendar_month", timetable.show),
    ("Sessions", "event_available", sessions.show),
    ("Grades", "grading", grades.show),
]
STAFF_PAGES: list[Entry] = [
    ("Material", "folder_open", material.show),
    ("Questions", "insights", questions.show),
    ("Practice", "fact_check", practice.show),
    ("Inbox", "inbox", inbox.show),
    ("Slots", "event_available", slots.show),
    ("Students", "group", students.show),
    ("Traces", "timeline", traces.show),
    ASK,
]
NEED_NO_COURSE = ("Material", "Inbox", "Slots", "Ask")


def draw(api: Api) -> None:
    st.set_page_config("Course tutor", "🎓", initial_sidebar_state="auto")
    st.html(STYLE)
    run_script(MENU_SCRIPT, "menu")
    me = adopt_device_zone(api, api.get("me"))
    if len(me["courses"]) > 1:
        chosen = st.sidebar.selectbox("Course", me["courses"], key="course", bind="query-params")
    else:
        chosen = next(iter(me["courses"]), None)
    api = replace(api, course=chosen)
    visit = Visit(api, me, api.get("outline") if chosen else None)
    entries = STAFF_PAGES if me["role"] == "staff" else STUDENT_PAGES
    if me["role"] == "staff" and not chosen:
        entries = [entry for entry in entries if entry[0] in NEED_NO_COURSE]
    pages = {
        title: st.Page(
            partial(body, visit),
            title=title,
            icon=f":material/{icon}:",
            url_path=title.lower(),
            default=position == 0,
        )
        for position, (title, icon, body) in enumerate(entries)
    }
    st.session_state[chat.PAGE] = pages["Ask"]
    current = st.navigation(list(pages.values()), position="hidden")
    with st.sidebar:
        _menu(visit, pages)
        _conversations(visit, pages["Ask"])
        _account(visit)
    show_news()
    with st.container():  # Always there, or a notice's coming would draw the page's fields afresh.
        if me["role"] == "student" and (notices := api.get("notices")):
            show_notices(visit, notices, "student")
    current.run()
    run_pressed()


def _menu(visit: Visit, pages: dict[str, StreamlitPage]) -> None:
    if len(visit.me["courses"]) < 2:
        st.subheader(escape(visit.outline["title"]) if visit.outline else "Course tutor", anchor=False)
    waiting = inbox.count_waiting(visit) if "Inbox" in pages else 0
    with st.container(gap="xxsmall"):
        for title, page in pages.items():
            badge = f" :orange[({waiting})]" if title == "Inbox" and waiting else ""
            label = "New conversation" if title == "Ask" else f"{title}{badge}"
            elsewhere = title == "Ask" and chat.THREAD in st.query_params
            st.container(key="unmarked" if elsewhere else None).page_link(page, label=label, width="stretch")


def _conversations(visit: Visit, page: StreamlitPage) -> None:
    most = st.session_state.get(LISTED, THREADS_FETCHED)
    threads = visit.api.get("threads", limit=most)
    if not threads:
        return
    st.caption("Conversations")
    with st.container(gap="xxsmall", key="threads"):
        recent = st.container(gap="xxsmall")
        older = st.expander("Older", type="compact") if len(threads) > THREADS_SHOWN else recent
        for position, thread in enumerate(threads):
            place, title = (
                recent if position < THREADS_SHOWN else older,
                escape(thread["title"]) or "Untitled",
            )
            is_open = thread["id"] == st.query_params.get(chat.THREAD)
            label = f"**{title}**" if is_open else title
            place.page_link(page, label=label, query_params={chat.THREAD: thread["id"]}, width="stretch")
        if len(threads) == most:
            more = {LISTED: most + THREADS_FETCHED}
            older.button("More", type="tertiary", on_click=st.session_state.update, args=[more])
    thread_id = st.query_params.get(chat.THREAD)
    if thread_id and st.button("Delete this conversation", icon=":material/delete:", type="tertiary"):
        _delete_conversation(visit, thread_id)


@st.dialog("Delete this conversation?")
def _delete_conversation(visit: Visit, thread_id: str) -> None:
    st.markdown("Its messages go for good. Your progress, bookings and notes to staff stay.")
    if st.button("Delete", type="primary"):
        with acting():
            visit.api.send("DELETE", f"threads/{quote(thread_id, safe='')}")
            del st.query_params[chat.THREAD]
            announce("The conversation is deleted.")


def _account(visit: Visit) -> None:
    with st.popover(escape(visit.me["name"]), icon=":material/account_circle:", width="stretch"):
        show_zone(visit, "account")
        if visit.me["written"]:
            st.toggle("Only quote the course", key=chat.QUOTED)
            st.toggle("Show the model's thinking", key=chat.THINKING, value=True)
        for label, everywhere in (("Sign out", False), ("Sign out on every device", True)):
            if st.button(label, width="stretch"):
                with acting():
                    visit.api.send("POST", "sign-out", everywhere=everywhere)
