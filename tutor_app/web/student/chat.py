"""The conversation. Its id is in the address and its turns are in the API, so a refresh loses nothing."""

from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agents_lib.understanding import intents as i
from core_lib.markup import escape
from tutor_app.web.client import UNREACHABLE, ApiError, Json
from tutor_app.web.display import count, lines, run_script
from tutor_app.web.staff.traces import trace_button
from tutor_app.web.student.controls import NEXT, Said, control_for, offer, press, say, show_controls
from tutor_app.web.student.replies import show_reply
from tutor_app.web.visit import Visit, run_pressed, show_failure

PAGE, THREAD, QUOTED, THINKING, THOUGHT = "chat page", "thread", "only quote", "show thinking", "thought"
SCROLL = Path(__file__).with_name("scroll.js")  # So that a long answer is read from its start.
BOX, TYPED, TAIL = "box", "typed", "after the last reply"
EXCHANGES_SHOWN, MOST_ADDED = 20, 20  # Then the page is drawn afresh.
LONGEST_TOPIC = 45


def ask_elsewhere(control: i.Control) -> None:
    """From another page, start a conversation with this."""
    press(control)
    st.switch_page(st.session_state[PAGE])


def show(visit: Visit) -> None:
    with st.bottom:
        _box()
    st.session_state.pop(TAIL, None)
    thread = _thread(visit)
    exchanges = thread["exchanges"] if thread else []
    opening = st.empty()
    if not (exchanges or NEXT in st.session_state):
        with opening.container():
            _welcome(visit)
    elif thread and thread["earlier"]:
        with opening.container():
            _earlier(visit, thread["earlier"])
    for exchange in exchanges:
        _exchange(visit, exchange)
    if exchanges:
        _go_on(visit, [exchange["reply"] for exchange in exchanges])
    elif (said := st.session_state.pop(NEXT, None)) and _take_turn(visit, said):
        st.rerun()  # The menu has a new conversation to list.


@st.fragment(key=BOX)
def _box() -> None:
    st.chat_input("Ask about the course", submit_mode="disable", key=TYPED, on_submit=_send_typed)


def _send_typed() -> None:
    """It answers what this tab shows, even if the conversation has gone on in another."""
    key, shown = st.session_state.get(TAIL, (None, None))
    say(Said(st.session_state[TYPED], shown=i.Shown(**shown) if shown else i.NOTHING if key else None))
    st.rerun([BOX, key] if key else "app")  # The box stays disabled until a run that includes it has ended.


def _go_on(visit: Visit, replies: list[Json]) -> None:
    """What follows the last reply is a fragment, and the next is within it. So a turn draws only itself."""
    key = f"after-{replies[-1]['trace_id']}"
    st.session_state[TAIL] = key, replies[-1]["shown"]
    st.fragment(_tail, key=key)(visit, replies, key)


def _tail(visit: Visit, replies: list[Json], key: str) -> None:
    if st.session_state[TAIL][0] != key:  # A second press of a button that has gone.
        st.rerun()
    said = st.session_state.pop(NEXT, None)
    if said and (reply := _take_turn(visit, said)):
        if reply["stale"] or len(replies) >= EXCHANGES_SHOWN + MOST_ADDED:
            st.rerun()
        _go_on(visit, [*replies, reply])
        return
    if not said:
        run_script(SCROLL, replies[-1]["trace_id"])
    with st.container(gap="xsmall", key="controls"):
        show_controls(replies)


def _thread(visit: Visit) -> Json | None:
    """A thread of someone else's, or of another course, gives way to a new one."""
    if THREAD not in st.query_params:
        return None
    try:
        thread = _read(visit)
    except ApiError as error:
        if error.status not in (404, 422):
            raise
        thread = None
    if thread and thread["course"] in (visit.api.course, ""):
        return thread
    del st.query_params[THREAD]
    return None


def _read(visit: Visit, before: int | None = None) -> Json:
    route = f"threads/{quote(st.query_params[THREAD], safe='')}"
    return visit.api.get(route, limit=EXCHANGES_SHOWN, before=before)


def _earlier(visit: Visit, earlier: int) -> None:
    if not st.toggle(f"Show {count(earlier, 'earlier message')}", key="earlier"):
        return
    pages = -(-earlier // EXCHANGES_SHOWN)
    page = (
        st.pagination(pages, default=pages, key=f"earlier-{pages}", max_visible_pages=5) if pages > 1 else 1
    )
    for exchange in _read(visit, before=earlier - (pages - page) * EXCHANGES_SHOWN)["exchanges"]:
        _exchange(visit, exchange)
    if page < pages:
        st.divider()


def _exchange(visit: Visit, exchange: Json) -> None:
    _student(exchange["message"])
    with _tutor():
        _reply(visit, exchange["reply"])


@st.fragment
def _reply(visit: Visit, reply: Json) -> None:
    _show_thought(reply["trace_id"])
    show_reply(visit.api, reply)
    if visit.me["role"] == "staff":
        trace_button(visit, reply["trace_id"])
    run_pressed()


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
    about = {topic: i.Subject(topic=topic) for topic in spread}
    groups: dict[str, dict[str, i.Intent]] = {
        "Understand": {
            f"Explain {topic}": i.Explain(question=f"Explain {topic}", subject=about[topic])
            for topic in spread[:3]
        },
        "Practise": {
            **{f"Quiz me on {topic}": i.Practise(subject=about[topic], quick=True) for topic in spread[-1:]},
            "Flashcards": i.Flashcards(),
            "Give me a 20-minute mock exam": i.StartExam(minutes=20),
        },
        "Plan": {
            "What should I revise?": i.ShowProgress(),
            "When is the exam?": i.AskCourse(question="When is the exam?"),
            "Book a session with a tutor": i.Book(),
        },
    }
    for heading, intents in groups.items():
        if intents:
            with st.container(gap="xsmall"):
                st.caption(heading)
                offer([control_for(label, intent) for label, intent in intents.items()], heading)


def _take_turn(visit: Visit, said: Said) -> Json | None:
    """The reply. If it fails, the message stays on the page, with a button that sends it again."""
    if not (thread := st.query_params.get(THREAD)):
        st.query_params[THREAD] = thread = uuid4().hex
    _student(said.text)
    run_script(SCROLL, uuid4().hex)
    with _tutor():
        try:
            if said.approval:
                with st.spinner("Working on it"):
                    verdict = {"approval_id": said.approval, "approve": said.text == "Yes"}
                    reply = visit.api.send("POST", "approvals", verdict, thread_id=thread)
            else:
                _press_next(said, reply := _stream(visit, said, thread))
        except ApiError as error:
            show_failure(error)
            if error.status in (409, 429) or error.status >= 500:
                st.button("Send it again", on_click=say, args=[said])
            return None
        _reply(visit, reply)
    return reply


def _press_next(said: Said, reply: Json) -> None:
    offered = [] if reply["stale"] else [i.Control(**each) for each in reply["controls"]]
    if control := next((each for each in offered if each.intent == said.then), None):
        press(control)


def _stream(visit: Visit, said: Said, thread: str) -> Json:
    thinking, answer = st.empty(), st.empty()
    answer.markdown(":shimmer[Looking through the course]")
    options = {
        "quoted": st.session_state.get(QUOTED, False),
        "thinking": st.session_state.get(THINKING, True),
    }
    if said.control:
        options["control"] = said.control.model_dump(mode="json")
    else:
        options |= {"message": said.text, "shown": said.shown and said.shown.model_dump()}
    text = thought = ""
    try:
        for name, event in visit.api.chat(thread_id=thread, **options):
            if name in ("text", "redraft"):
                text = text * (name == "text") + event["text"]
                answer.markdown(text)
            elif name == "thinking":
                thought += event["text"]
                thinking.expander("Thinking", type="compact").caption(lines(thought))
            elif name == "reply":
                st.session_state[THOUGHT] = {event["trace_id"]: thought}
                return event
    finally:
        answer.empty()
        if thought:
            thinking.empty()
    raise ApiError(503, UNREACHABLE)


def _show_thought(trace_id: str) -> None:
    """Only the latest is kept, and only in this tab: it is unchecked, and no part of the answer."""
    if thought := st.session_state.get(THOUGHT, {}).get(trace_id):
        st.expander("Thinking", type="compact").caption(lines(thought))


def _student(message: str) -> None:
    st.chat_message("user", avatar=":material/person:").markdown(lines(message))


def _tutor() -> DeltaGenerator:
    return st.chat_message("assistant", avatar=":material/school:")
