"""The conversation. Its id is in the address and its turns are in the API, so a refresh loses nothing."""

from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core_lib.markup import escape
from tutor_app.web.client import ApiError, Json
from tutor_app.web.display import count, lines, run_script
from tutor_app.web.staff.traces import trace_button
from tutor_app.web.student.controls import NEXT, Said, offer, say, show_controls
from tutor_app.web.student.replies import show_reply
from tutor_app.web.visit import Visit, show_failure

PAGE, THREAD, QUOTED, THINKING, THOUGHT = "chat page", "thread", "only quote", "show thinking", "thought"
SCROLL = Path(__file__).with_name("scroll.js")  # So that a long answer is read from its start.
EXCHANGES_SHOWN = 20
LONGEST_TOPIC = 45
AFTER_STEP = {"understand": "Looking through the course", "relevancer": "Putting the answer together"}


def ask_elsewhere(message: str) -> None:
    """From another page, start a conversation with this message."""
    say(message)
    st.switch_page(st.session_state[PAGE])


def show(visit: Visit) -> None:
    typed = st.chat_input("Ask about the course", submit_mode="disable")
    said = Said(typed) if typed else st.session_state.pop(NEXT, None)
    exchanges = _exchanges(visit)
    opening = st.empty()
    if not (exchanges or said):
        with opening.container():
            _welcome(visit)
    elif (hidden := len(exchanges) - EXCHANGES_SHOWN) > 0 and not opening.toggle(
        f"Show {count(hidden, 'earlier message')}", key="earlier"
    ):
        exchanges = exchanges[hidden:]
    for exchange in exchanges:
        _student(exchange["message"])
        with _tutor():
            _show_thought(exchange["reply"]["trace_id"])
            show_reply(visit.api, exchange["reply"])
            if visit.me["role"] == "staff":
                trace_button(visit, exchange["reply"]["trace_id"])
            controls = st.empty()
    if said:
        _take_turn(visit, said)
    elif exchanges:
        run_script(SCROLL, exchanges[-1]["reply"]["trace_id"])
    if exchanges:
        with controls.container(gap="xsmall"):
            show_controls(visit, [exchange["reply"] for exchange in exchanges])


def _exchanges(visit: Visit) -> list[Json]:
    """A thread of someone else's, or of another course, gives way to a new one."""
    if THREAD not in st.query_params:
        return []
    try:
        thread = visit.api.get(f"threads/{quote(st.query_params[THREAD], safe='')}")
    except ApiError as error:
        if error.status not in (404, 422):
            raise
        thread = None
    if thread and thread["course"] in (visit.api.course, ""):
        return thread["exchanges"]
    del st.query_params[THREAD]
    return []


def _welcome(visit: Visit) -> None:
    st.title(f"Hello, {escape(visit.me['name'].split()[0])}")
    if not visit.outline:
        remedy = (
            "Create one under Material." if visit.me["role"] == "staff" else "Ask its staff to enrol you."
        )
        st.info(f"You are in no course yet. {remedy}")
        return
    st.markdown(f"Ask me anything about **{escape(visit.outline['title'])}**. I will show you the page.")
    if visit.me["role"] == "staff":
        st.caption("You get the answers that a student would, so locked files stay out of them.")
    topics = [topic for topic in visit.outline["topics"] if len(topic) <= LONGEST_TOPIC]
    topics = topics[1:] or topics  # A first lecture is seldom more than an introduction.
    spread = list(dict.fromkeys(topics[len(topics) * step // 4] for step in range(4))) if topics else []
    groups = {
        "Understand": [f"Explain {topic}" for topic in spread[:3]],
        "Practise": [*(f"Quiz me on {topic}" for topic in spread[-1:]), "Give me a 20-minute mock exam"],
        "Plan": ["What should I revise?", "When is the exam?", "Book a session with a tutor"],
    }
    for heading, messages in groups.items():
        if messages:
            with st.container(gap="xsmall"):
                st.caption(heading)
                offer([(escape(message), message) for message in messages], heading)


def _take_turn(visit: Visit, said: Said) -> None:
    """If it fails, the message stays on the page, with a button that sends it again."""
    thread = st.query_params.get(THREAD) or uuid4().hex
    st.query_params[THREAD] = thread
    _student(said.text)
    run_script(SCROLL, uuid4().hex)
    with _tutor():
        try:
            if said.approval:
                with st.spinner("Working on it"):
                    verdict = {"approval_id": said.approval, "approve": said.text == "Yes"}
                    visit.api.send("POST", "approvals", verdict, thread_id=thread)
            else:
                _stream(visit, said.text, thread)
        except ApiError as error:
            show_failure(error)
            if error.status in (409, 429) or error.status >= 500:
                st.button("Send it again", on_click=say, args=[said.text, said.approval])
            return
    st.rerun()


def _stream(visit: Visit, message: str, thread: str) -> None:
    thinking, answer = st.empty(), st.empty()
    answer.markdown(":shimmer[Reading your message]")
    options = {
        "quoted": st.session_state.get(QUOTED, False),
        "thinking": st.session_state.get(THINKING, True),
    }
    text = thought = ""
    try:
        for name, event in visit.api.chat(message=message, thread_id=thread, **options):
            if name == "text":
                text += event["text"]
                answer.markdown(text)
            elif name == "thinking":
                thought += event["text"]
                thinking.expander("Thinking", type="compact").caption(lines(thought))
            elif name == "node" and event["node"] in AFTER_STEP and not text:
                answer.markdown(f":shimmer[{AFTER_STEP[event['node']]}]")
            elif name == "reply":
                st.session_state[THOUGHT] = {event["trace_id"]: thought}
    except ApiError:
        answer.empty()
        raise


def _show_thought(trace_id: str) -> None:
    """Only the latest is kept, and only in this tab: it is unchecked, and no part of the answer."""
    if thought := st.session_state.get(THOUGHT, {}).get(trace_id):
        st.expander("Thinking", type="compact").caption(lines(thought))


def _student(message: str) -> None:
    st.chat_message("user", avatar=":material/person:").markdown(lines(message))


def _tutor() -> DeltaGenerator:
    return st.chat_message("assistant", avatar=":material/school:")
