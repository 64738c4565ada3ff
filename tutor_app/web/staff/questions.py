"""What students ask, what went unanswered, and the answers that staff have pinned."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import bars, count, lines, paged, row
from tutor_app.web.staff.traces import trace_button
from tutor_app.web.visit import Visit, acting, announce

TOPICS_SHOWN = 20


def show(visit: Visit) -> None:
    st.title("Questions")
    asked = visit.api.get("questions")
    by_topic, unanswered, pinned = st.tabs(["By topic", "Unanswered", "Pinned answers"])
    with by_topic:
        _by_topic(asked["topics"][:TOPICS_SHOWN])
    with unanswered:
        _unanswered(visit, asked["unanswered"])
    with pinned:
        _pinned(visit)


def _by_topic(topics: list[Json]) -> None:
    if not topics:
        st.markdown("Nobody has asked anything yet.")
        return
    st.caption("How often each topic has come up. Orange ones had a question that went unanswered.")
    most = topics[0]["asked"]
    bars([(each["topic"], each["asked"] / most, _figure(each), each["unanswered"] > 0) for each in topics])


def _figure(topic: Json) -> str:
    return f"{count(topic['asked'], 'time')}, by {count(topic['students'], 'student')}"


def _unanswered(visit: Visit, questions: list[Json]) -> None:
    if not questions:
        st.markdown("The tutor has had an answer to every question.")
    listing = st.container(gap="xsmall")
    for position, question in enumerate(paged(questions, "unanswered")):
        with listing, row(lines(question["message"]), visit.when(question["at"])):
            trace_button(visit, question["trace_id"], key=str(position))
            if st.button("Pin an answer", key=f"pin-{position}", size="small"):
                _pin(visit, question["message"])


def _pinned(visit: Visit) -> None:
    st.caption("When a student asks one of these, the tutor gives your answer in place of its own.")
    if st.button("Pin a new answer", icon=":material/push_pin:"):
        _pin(visit)
    for pin in visit.api.get("pins"):
        with row(f"**{escape(pin['question'])}**", lines(pin["answer"])):
            if st.button("Edit", key=f"edit-{pin['id']}", size="small"):
                _pin(visit, pin["question"], pin["answer"])
            unpin = st.button("Unpin", key=f"unpin-{pin['id']}", size="small")
        if unpin:
            with acting():
                visit.api.send("DELETE", f"pins/{pin['id']}")


@st.dialog("Pin an answer")
def _pin(visit: Visit, question: str = "", answer: str = "") -> None:
    with st.form("pin", border=False):
        pin = {
            "question": st.text_input("The question, as a student would ask it", question),
            "answer": st.text_area("Your answer", answer, placeholder="Maths goes between dollar signs."),
        }
        if st.form_submit_button("Pin it", type="primary"):
            with acting():
                visit.api.send("POST", "pins", pin)
                announce("Pinned. Students get it from now on.")
