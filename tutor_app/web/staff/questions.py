"""What students ask, what went unanswered, and the answers that staff have pinned."""

import streamlit as st

from core_lib.markup import escape
from tutor_app.web.client import Json
from tutor_app.web.display import bars, count, lines, paged, row
from tutor_app.web.staff.traces import trace_button
from tutor_app.web.visit import Visit, acting, acting_at_once, announce, with_shown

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
        st.markdown("No question is waiting for an answer.")
    listing = st.container(gap="xsmall")
    for question in paged(questions, "unanswered"):
        key, when = question["trace_id"], visit.when(question["at"])
        asked = f"Asked {question['times']} times, last on {when}" if question["times"] > 1 else when
        with listing, row(lines(question["message"]), asked):
            trace_button(visit, key)
            pin = with_shown(_pin, visit, {"question": question["message"]})
            st.button("Pin an answer", key=f"pin-{key}", size="small", on_click=pin)
            st.button("Dismiss", key=f"dismiss-{key}", size="small", on_click=_dismiss, args=[visit, key])


def _dismiss(visit: Visit, trace_id: str) -> None:
    with acting_at_once():
        visit.api.send("DELETE", f"questions/{trace_id}")
        announce("Dismissed, until it is asked again.")


def _pinned(visit: Visit) -> None:
    st.caption("When a student asks one of these, the tutor gives your answer in place of its own.")
    st.button("Pin a new answer", icon=":material/push_pin:", on_click=with_shown(_pin, visit, {}))
    for pin in visit.api.get("pins"):
        with row(f"**{escape(pin['question'])}**", lines(pin["answer"])):
            key = f"{pin['id']}-{pin['version']}"
            st.button("Edit", key=f"edit-{key}", size="small", on_click=with_shown(_pin, visit, pin))
            st.button("Unpin", key=f"unpin-{key}", size="small", on_click=_unpin, args=[visit, pin])


def _unpin(visit: Visit, pin: Json) -> None:
    with acting_at_once():
        visit.api.send("DELETE", f"pins/{pin['id']}", version=pin["version"])
        announce("Unpinned.")


@st.dialog("Pin an answer")
def _pin(visit: Visit, shown: Json) -> None:
    """`shown` is a pin to edit, or as much as is known of a new one."""
    with st.form("pin", border=False):
        pin = {
            "question": st.text_input("The question, as a student would ask it", shown.get("question", "")),
            "answer": st.text_area(
                "Your answer", shown.get("answer", ""), placeholder="Maths goes between dollar signs."
            ),
        }
        if st.form_submit_button("Pin it", type="primary"):
            with acting(keep_typed=True):
                if "id" in shown:
                    visit.api.send("PUT", f"pins/{shown['id']}", pin | {"version": shown["version"]})
                else:
                    visit.api.send("POST", "pins", pin)
                announce("Pinned. Students get it from now on.")
